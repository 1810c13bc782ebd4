"""A document's charts and tables, each with the file of its data, and which of another version's each one is."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator

from findings.archive.changes import OUTSIDE_THE_TEXT, Pair
from findings.kernel.account import Exhibit, Line
from findings.record.document import Document
from findings.record.nodes import Chart, Image, Number, Table, find, plain
from findings.record.words import counted

Successive = tuple[Exhibit | None, Exhibit | None]
"""One as it was and as it is."""


def chart_file(chart: Chart) -> str:
    return f"figures/figure-{chart.number}.csv"


def table_files(document: Document) -> dict[str, Table]:
    """Those that have rows, by path in a version's folder."""
    drawn = {id(chart.data) for chart in find(document.prose, Chart)}
    tables = [table for table in find(document.prose, Table) if id(table) not in drawn and table.rows]
    unnumbered = enumerate((table for table in tables if not table.number), 1)
    numbered = {f"tables/table-{table.number}.csv": table for table in tables if table.number}
    return numbered | {f"tables/unnumbered-{at}.csv": table for at, table in unnumbered}


def data_files(document: Document) -> dict[int, str]:
    """By the `id()` of each chart and table that has one."""
    files = {id(chart): chart_file(chart) for chart in find(document.prose, Chart) if chart.data.rows}
    return files | {id(table): file for file, table in table_files(document).items()}


def name_of(exhibit: Exhibit, *, capital: bool = False) -> str:
    if exhibit.number:
        return f"{'Table' if isinstance(exhibit, Table) else 'Figure'} {exhibit.number}"
    kind = exhibit.of_plans if isinstance(exhibit, Table) else None
    return (kind or "table").capitalize() if capital else f"the table of {kind}" if kind else "a table"


def paired_exhibits(old: list[Exhibit], new: list[Exhibit]) -> Iterator[Successive]:
    """Numbers and ids shift when one is put in, so they decide last."""
    keys: list[Callable[[Exhibit], Hashable]] = [
        lambda each: (_caption(each), tuple(_data(each))),
        lambda each: _caption(each) or id(each),
        lambda each: tuple(_data(each)),
        lambda each: (_sources(each), tuple(_data(each)[:1])),
        lambda each: each.id or id(each),
    ]
    earlier: dict[int, Exhibit] = {}
    for key in keys:
        waiting: dict[Hashable, list[Exhibit]] = {}
        for exhibit in old[::-1]:
            waiting.setdefault((exhibit.kind, key(exhibit)), []).append(exhibit)
        for exhibit in (each for each in new if id(each) not in earlier):
            if alike := waiting.get((exhibit.kind, key(exhibit))):
                earlier[id(exhibit)] = alike.pop()
        taken = set(map(id, earlier.values()))
        if not (old := [exhibit for exhibit in old if id(exhibit) not in taken]):
            break
    yield from ((earlier.get(id(exhibit)), exhibit) for exhibit in new)
    yield from ((exhibit, None) for exhibit in old)


def moved_exhibits(paired: list[Successive], old: list[Line], new: list[Line]) -> Iterator[Pair]:
    """Those that now stand elsewhere among the sentences that both versions have once."""
    counts = [Counter(line.text for line in lines if _is_running_text(line)) for lines in (old, new)]
    kept = {text for text, count in counts[0].items() if count == 1 == counts[1][text]}
    before, after = _places(old, kept), _places(new, kept)
    for was, now in paired:
        if was and now and before[id(was)] != after[id(now)]:
            where = name_of(now, capital=True)
            yield (
                Line("layout", f"It stands {before[id(was)]}", where, now.id),
                Line("layout", f"It stands {after[id(now)]}", where, now.id),
            )


def _is_running_text(line: Line) -> bool:
    return line.kind == "sentence" and not line.exhibit and line.anchor not in OUTSIDE_THE_TEXT


def _places(lines: list[Line], kept: set[str]) -> dict[int, str]:
    places, place = {}, "at the start"
    for line in lines:
        if line.exhibit:
            places[id(line.exhibit)] = place
        elif _is_running_text(line) and line.text in kept:
            place = f"after “{line.text}”"
    return places


def what_differs(was: Exhibit, now: Exhibit) -> str:
    """In their data, if anything."""
    before, after = _data(was), _data(now)
    if isinstance(now, Image):
        return "" if before == after else "The picture was replaced."
    headings = f"Its {'labels' if isinstance(now, Chart) else 'column headings'} changed." * (before[0] != after[0])
    return f"{headings} {_in_rows(before, after)}".strip()


def _in_rows(before: list[tuple[str, ...]], after: list[tuple[str, ...]]) -> str:
    if before[1:] == after[1:]:
        return ""
    rows, new = counted(len(after) - 1, "row"), (Counter(after[1:]) - Counter(before[1:])).total()
    if len(before) != len(after):
        return f"It had {counted(len(before) - 1, 'row')} and has {len(after) - 1:,}, of which {new:,} changed or came."
    return f"{new:,} of {rows} changed." if new else "Its rows are in another order."


def _caption(exhibit: Exhibit) -> str:
    return plain(exhibit.title if isinstance(exhibit, Chart) else exhibit.caption)


def _sources(exhibit: Exhibit) -> Hashable:
    if isinstance(exhibit, Image):
        return exhibit.path
    return frozenset(source for number in find(exhibit, Number) for source in number.sources)


def _data(exhibit: Exhibit) -> list[tuple[str, ...]]:
    """Its head and its rows. A chart draws its values unrounded."""
    if isinstance(exhibit, Image):
        return [(exhibit.sha256,)]
    if isinstance(exhibit, Table):
        return [tuple(map(plain, row)) for row in (exhibit.header, *exhibit.rows)]
    rows = (exhibit.data.header, *exhibit.data.rows)
    return [tuple(plain([n.value or n if isinstance(n, Number) else n for n in cell]) for cell in row) for row in rows]
