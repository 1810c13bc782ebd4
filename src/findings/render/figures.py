"""The files that figures need: drawings, users' images, and the data behind each chart."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import field
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from findings.archive.dossier import Dossier
from findings.archive.exhibits import chart_file, table_files
from findings.base.deferred import dataclass
from findings.record import nodes
from findings.record.names import claim_label
from findings.record.nodes import find, plain
from findings.render.compiler import pdf_to_svg
from findings.render.sections.pieces import hashed, joined

if TYPE_CHECKING:
    from findings.render.charts.drawing import Drawing

ROWS_SHOWN = 200
"""Of a chart's data; its CSV file has them all."""

Fetch = Callable[[str], bytes]


@dataclass
class Figures:
    drawings: dict[str, "Drawing"] = field(default_factory=dict)
    """By each chart's id."""
    files: dict[str, bytes] = field(default_factory=dict)
    """By path in the finding's folder."""


def figure_file(figure: nodes.Chart | nodes.Image) -> str:
    suffix = PurePosixPath(figure.path).suffix.lower() if isinstance(figure, nodes.Image) else ""
    return f"figures/figure-{figure.number}{suffix if suffix in ('.png', '.jpg', '.jpeg') else '.svg'}"


def author_pdf_file(number: str) -> str:
    return f"{number}-manuscript.pdf"


def rows_shown(data: nodes.Table) -> str:
    """Words for how much of a chart's data a page or a PDF shows, if not all."""
    rows = len(data.rows)
    return f"the first {ROWS_SHOWN} of {rows:,} rows" if rows > ROWS_SHOWN else ""


def make_figures(dossier: Dossier, fetch: Fetch, fonts: Sequence[Path]) -> Figures:
    figures = Figures()
    for chart in dossier.every(nodes.Chart):
        if chart.data.rows and not (dossier.withdrawals and dossier.is_withdrawn(sources_of(chart))):
            from findings.render.charts.drawing import Drawing

            figures.drawings[chart.id] = Drawing(chart, fonts)
            figures.files[figure_file(chart)] = _signed(figures.drawings[chart.id].svg, dossier, chart)
            figures.files[chart_file(chart)] = as_csv(chart.data)
    for image in dossier.every(nodes.Image):
        if image.sha256 not in dossier.withdrawals:
            data = fetch(image.sha256)
            if image.path.lower().endswith(".pdf"):
                data = pdf_to_svg(data, image.path)
            figures.files[figure_file(image)] = data
    if (pdf := dossier.document.author_pdf) and pdf not in dossier.withdrawals:
        figures.files[author_pdf_file(dossier.number)] = fetch(pdf)
    if dossier.filings[1:]:
        figures.files |= {file: as_csv(table) for file, table in table_files(dossier.document).items()}
    return figures


def _signed(drawing: str, dossier: Dossier, chart: nodes.Chart) -> bytes:
    """With its sources' hashes, so that withdrawing the drawing of one result does not forbid the same of another."""
    hashes = " ".join(digest for name in chart.data.sources if (digest := dossier.source_hash(name)))
    return f"{drawing}<!-- {hashes} -->\n".encode() if hashes else drawing.encode()


def sources_of(tree: object) -> list[str]:
    return sorted({source for number in find(tree, nodes.Number) for source in number.sources})


def provenance(dossier: Dossier, figure: nodes.Chart | nodes.Image) -> nodes.Inlines:
    """The line under a figure that says which claims it supports and which files it comes from."""
    if isinstance(figure, nodes.Image):
        made = f"The result {figure.result}" if figure.result else "A file of the author’s"
        return [f"{made}, ", hashed(figure.sha256[:16])]
    claims: list[nodes.Inlines] = [
        [nodes.CrossReference(f"claim-{claim}", [f"claim {claim_label(claim)}"])] for claim in figure.claims
    ]
    hashes = {name: dossier.source_hash(name) for name in sources_of(figure)}
    read: list[nodes.Inlines] = [[f"{name} ", hashed(digest[:16])] for name, digest in hashes.items() if digest]
    lists = {"Supports ": claims, "Read from ": read}
    return joined([[lead, *joined(items)] for lead, items in lists.items() if items], " · ")


def as_csv(table: nodes.Table) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([map(_csv_cell, row) for row in (table.header, *table.rows)])
    return text.getvalue().encode()


def _csv_cell(cell: nodes.Inlines) -> str:
    unrounded = cell[0].value if len(cell) == 1 and isinstance(cell[0], nodes.Number) else ""
    text = re.sub(r"[\x00-\x1f]", " ", unrounded or plain(cell))
    if text == "–":
        return ""
    # A spreadsheet would run text that starts like a formula.
    is_formula = re.match(r"\s*[=+@-]", text) and not re.fullmatch(r"-?[\d.]+([eE][-+]?\d+)?", text)
    return f"'{text}" if is_formula else text
