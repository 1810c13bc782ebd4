"""The data of a line or scatter chart with a column for each series, where the series share their x."""

from collections import Counter

from findings.record import nodes
from findings.record.nodes import Inlines, plain
from findings.render.charts.marks import all_points

_MOST_ROWS_LEFT = 0.75


def widened(chart: nodes.Chart) -> nodes.Table:
    """It is stored with a row for each point, since each states its own x. This only rearranges those cells."""
    plot, table, points = chart.plot, chart.data, all_points(chart.plot)
    names = {series.name for panel in plot.panels for series in panel.series}
    if not plot.has_x or len(names) < 2 or "" in names or len(points) != len(table.rows):
        return table
    series_at = int(any(panel.title for panel in plot.panels))
    value_at = series_at + 2 + any(point.group for point in points) + any(point.label for point in points)
    shared = [at for at in range(value_at) if at != series_at]
    owners = [
        (at, series.name) for at, panel in enumerate(plot.panels) for series in panel.series for _ in series.points
    ]
    rows: dict[object, dict[str, list[Inlines]]] = {}
    repeats: Counter[object] = Counter()
    for (panel, name), point, cells in zip(owners, points, table.rows, strict=True):
        repeats[name, key := (panel, point.group, point.label, point.x)] += 1
        rows.setdefault((key, repeats[name, key]), {})[name] = cells
    if len(rows) > _MOST_ROWS_LEFT * len(points):
        return table
    headings = {name: cells[series_at] for (_, name), cells in zip(owners, table.rows, strict=True)}
    filled = {(name, at) for row in rows.values() for name, cells in row.items() for at, c in enumerate(cells) if c}
    own = [(name, at) for name in headings for at in range(value_at, len(table.header)) if (name, at) in filled]
    header = [table.header[at] for at in shared]
    header += [[*headings[name], f", {plain(table.header[at]).lower()}" * (at > value_at)] for name, at in own]
    body = [
        [next(iter(row.values()))[at] for at in shared] + [row[name][at] if name in row else [] for name, at in own]
        for row in rows.values()
    ]
    return nodes.Table(header, body, [table.align[at] for at in (*shared, *(at for _, at in own))])
