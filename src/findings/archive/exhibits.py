"""A document's charts and tables, each with the file of its data."""

from findings.record.document import Document
from findings.record.nodes import Chart, Table, find


def chart_file(chart: Chart) -> str:
    return f"figures/figure-{chart.number}.csv"


def table_files(document: Document) -> dict[str, Table]:
    """Those that have rows, by path in a version's folder."""
    drawn = {id(chart.data) for chart in find(document.prose, Chart)}
    tables = [table for table in find(document.prose, Table) if id(table) not in drawn and table.rows]
    unnumbered = enumerate((table for table in tables if not table.number), 1)
    numbered = {f"tables/table-{table.number}.csv": table for table in tables if table.number}
    return numbered | {f"tables/unnumbered-{at}.csv": table for at, table in unnumbered}
