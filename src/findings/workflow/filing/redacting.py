"""A filed version without the labels and values that it drew from withdrawn results."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import field

from findings.archive.changes import opening
from findings.archive.gathering import public_folders
from findings.base.deferred import dataclass
from findings.base.problems import FindingsError
from findings.document.rereading import reread
from findings.kernel.account import account
from findings.kernel.marks import marks_of, verdict_statements
from findings.record import nodes
from findings.record.correction import Correction
from findings.record.document import Document
from findings.record.events import Output, Version
from findings.record.nodes import find, plain
from findings.record.plot import Guide, Plot
from findings.record.statements import EDITION, Statement, Statements
from findings.study.closed import contents_of
from findings.study.members import hashes_within
from findings.study.resting import files_asked
from findings.study.roots import quoted_documents
from findings.study.timeline import Event, Timeline, read_object

_GONE = "Evidence withdrawn."


@dataclass
class Redaction:
    document: Document
    statements: Statements | None = None
    removed: list[str] = field(default_factory=list)
    """The tables, charts and verdicts that lost what they showed."""
    charts: list[nodes.Chart] = field(default_factory=list)
    remaining: list[str] = field(default_factory=list)
    """The typed numbers and words that rested on the result, and stay."""


def redact(timeline: Timeline, version: Event[Version], gone: set[str]) -> Redaction | None:
    """None if the version drew nothing from these results, or from the files of folders that have these records."""
    ledger, filed = timeline.ledger, timeline.stored_document(version)
    if not filed:
        return None
    named = (
        item
        for each in quoted_documents(ledger, filed)
        for item in each.named_results.items()
        if each is filed or "." in item[0]
    )
    hit = {name: output for name, output in named if gone.intersection(hashes_within(ledger, output))}
    own = {output.sha256 for output in filed.outputs if gone.intersection(hashes_within(ledger, output))}
    if not (names := set(hit)) and not own:
        return None
    rests_on_it = _resting(timeline, filed, hit, gone)
    document = deepcopy(filed)
    stated = read_object(ledger, version.data.statements, Statements) if version.data.statements else None
    said_by = _statements_by_mark(document, stated.statements if stated else [])
    redaction = Redaction(document)
    _empty_generated(redaction, names, _generated(timeline, version, filed))
    _empty_plan_cells(redaction, own)
    for mark in marks_of(document):
        if isinstance(mark, nodes.Number) and mark.value and rests_on_it(mark):
            redaction.remaining.append(mark.text)
            mark.value = ""
            for statement in said_by.get(id(mark), []):
                statement.value = ""
        elif isinstance(mark, nodes.Assertion) and rests_on_it(mark):
            redaction.remaining.append(f"“{plain(mark.children)}”")
    if stated:
        kept = [statement for mark in marks_of(document) for statement in said_by[id(mark)]]
        redaction.statements = Statements(stated.results, kept + verdict_statements(document))
    return redaction if document != filed else None


def _resting(
    timeline: Timeline, document: Document, hit: dict[str, Output], gone: set[str]
) -> Callable[[nodes.Number | nodes.Assertion], bool]:
    """What picks only other files of a folder does not rest on the one that goes."""
    folders = public_folders(timeline.ledger, timeline.study, document)
    keys = {
        name: {file.key for file in contents_of(timeline.ledger, output).files if file.member in gone}
        for name, output in hit.items()
        if name in folders and output.sha256 not in gone
    }
    for name, going in keys.items():
        folders[name].open = {key: member for key, member in folders[name].open.items() if key not in going}

    def rests(mark: nodes.Number | nodes.Assertion) -> bool:
        return any(
            name not in keys or folders[name].needs(files_asked(mark.expression, name, document.values), keys[name])
            for name in hit.keys() & mark.sources
        )

    return rests


def _statements_by_mark(document: Document, statements: list[Statement]) -> dict[int, list[Statement]]:
    remaining = iter(statements)
    counts = ((mark, 1 + (isinstance(mark, Guide) and mark.end is not None)) for mark in marks_of(document))
    return {id(mark): [next(remaining) for _ in range(count)] for mark, count in counts} if statements else {}


def _generated(timeline: Timeline, version: Event[Version], filed: Document) -> dict[str, set[str]]:
    """The sources of each generated table and chart, by its id. For format 1 they are found again."""
    documents = [filed]
    if not version.data.statements:
        try:
            documents.append(reread(timeline, version, timeline.ledger.number_of(timeline.study or ""), filed).document)
        except FindingsError:
            # Then no table is known to be typed, and all that have a number of the result go.
            return {block.id: _numbers_sources(block) for block in _blocks(filed)}
    sources: dict[str, set[str]] = {}
    for block in (block for document in documents for block in _blocks(document)):
        table = block.data if isinstance(block, nodes.Chart) else block
        sources.setdefault(block.id, set()).update(table.sources, _numbers_sources(table) if table is not block else ())
    return sources


def _blocks(document: Document) -> list[nodes.Chart | nodes.Table]:
    tables = [table for table in find(document.prose, nodes.Table) if table.id and not table.of_plans]
    return [*find(document.prose, nodes.Chart), *tables]


def _numbers_sources(tree: object) -> set[str]:
    return {source for number in find(tree, nodes.Number) for source in number.sources}


def _empty_generated(redaction: Redaction, names: set[str], sources: dict[str, set[str]]) -> None:
    for block in _blocks(redaction.document):
        if not names.isdisjoint(sources.get(block.id, ())):
            _empty(redaction, block)


def _empty(redaction: Redaction, block: nodes.Chart | nodes.Table) -> None:
    if isinstance(block, nodes.Chart):
        block.plot, block.data, block.alt = Plot(block.plot.form), nodes.Table([], [], []), _GONE
        redaction.charts.append(block)
    else:
        block.header, block.rows, block.align = [[_GONE]], [], ["left"]
    redaction.removed.append(f"{'Figure' if isinstance(block, nodes.Chart) else 'Table'} {block.number}")


def _empty_plan_cells(redaction: Redaction, results: set[str]) -> None:
    """A verdict keeps its state, and a forecast what it expected."""
    document, hashes, names_at = redaction.document, dict[str, str](), {}
    for run in document.runs:
        hashes |= {output.name: output.sha256 for output in run.outputs}
        names_at[run.entry] = {name for name, known in hashes.items() if known in results}
    gone: set[tuple[str, str | None]] = set()
    for verdict in document.verdicts:
        for part in verdict.comparisons:
            sides = (
                (part.expression, part.value, part.value_sources),
                (part.bar_expression, part.bar, part.bar_sources),
            )
            gone |= {side[:2] for side in sides if not names_at[verdict.run].isdisjoint(side[2])}
    for verdict in document.verdicts:
        if any({(part.expression, part.value), (part.bar_expression, part.bar)} & gone for part in verdict.comparisons):
            verdict.comparisons = []
    latest = {run.plan: run.entry for run in document.runs if run.outputs}
    for forecast in document.forecasts:
        if not names_at.get(latest.get(forecast.plan, ""), set()).isdisjoint(forecast.sources):
            gone.add((forecast.expression, forecast.outcome))
            forecast.outcome, forecast.score = None, None

    def shows_it(tree: object) -> bool:
        return any((number.expression, number.value) in gone for number in find(tree, nodes.Number))

    for chart in find(document.prose, nodes.Chart):
        if chart.data.of_plans and shows_it(chart.data):
            _empty(redaction, chart)
    for table in find(document.prose, nodes.Table):
        for row in filter(shows_it, table.rows if table.of_plans else []):
            for cell in row if table.of_plans == "verdicts" else row[-1:]:
                cell[:] = ["–"] if next(find(cell, nodes.Number), None) else cell
            redaction.removed.append(f"the values of its {table.of_plans}")


def still_true_of(correction: Correction, documents: list[Document]) -> Correction:
    """Without the changes that quote what these documents no longer have."""
    said = {
        "",
        *(
            line.text
            for each in documents
            for edition in range(1, EDITION + 1)
            for lines in account(each, edition)
            for line in lines
        ),
    }
    openings = {opening(text) for text in said} - {""}
    layouts = (
        text for change in correction.changes if change.kind == "layout" for text in (change.before, change.after)
    )
    said |= {text for text in layouts if text[1:].rpartition("” is ")[0] in openings}
    kept = [
        change for change in correction.changes if change.kind == "evidence" or {change.before, change.after} <= said
    ]
    return Correction(correction.type, correction.reason, correction.found_by, kept)
