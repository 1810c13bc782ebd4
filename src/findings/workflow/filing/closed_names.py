"""Keeping the names of closed files, and of the records in them, out of what a version publishes."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from findings.base.patterns import lazy
from findings.document.analysis import Analysis
from findings.ledger.entry import NUMBER_PATTERN
from findings.record import nodes
from findings.record.nodes import find
from findings.record.plot import MOST_NAMED_POINTS
from findings.study.closed import closed_sources
from findings.study.evidence import Evidence
from findings.study.folder import Folder
from findings.study.members import short_key
from findings.study.timeline import Timeline
from findings.workflow.authoring.examining import Examined, examine
from findings.workflow.filing.disclosures import Disclosure

# Within YAML, a quote may be escaped or doubled.
_TEXT = r"""(?P<quote>\\?"|'{1,2})(?P<text>(?:(?!(?P=quote))(?:\\.|[^\\\n]))+)(?P=quote)"""
_NAME = rf"(?<![\w.])(?P<name>(?:{NUMBER_PATTERN}\.)?[A-Za-z_]\w*)"
_PICK = lazy(rf"{_NAME}\s*\[\s*{_TEXT}\s*\]")
_PICK_IN_A_LOOP = lazy(rf"{_NAME}\[(?P<item>\w+)\][^\n]*?\bfor (?P=item) in [\[(](?P<names>[^\n]*?[\"'],?)[\])]")


class _ClosedNames:
    def __init__(self, evidence: Evidence, disclosures: list[Disclosure], aliases: dict[str, str]) -> None:
        self.evidence = evidence
        self.opening = {(result.name, key) for result in disclosures if result.is_opened for key in result.keys}
        self.aliases = aliases
        self._folders: dict[str, Folder | None] = {}

    def _folder(self, name: str) -> Folder | None:
        if name not in self._folders:
            evidence, (number, _, own) = self.evidence, self.aliases.get(name, name).strip().rpartition(".")
            ledger = evidence.timeline.ledger
            if number and (latest := (timeline := Timeline(ledger, ledger.study_numbered(number))).latest):
                evidence = Evidence.of_version(timeline, latest, number)
            output = evidence.results.get(own) if not number or evidence is not self.evidence else None
            is_folder = output and output.files is not None and output.sha256 not in ledger.withdrawn
            self._folders[name] = evidence.folder_of(output) if output and is_folder else None
        return self._folders[name]

    def _hidden(self, name: str, found: re.Match[str]) -> str:
        """All that was found, with a key in place of its text if that names a closed file."""
        folder = self._folder(name)
        key = folder and next(filter(None, map(folder.keys.get, _readings(found["text"]))), None)
        if not folder or not key or folder.is_public(key):
            return found[0]
        if folder.timeline is self.evidence.timeline and (folder.output.name, key) in self.opening:
            return found[0]
        return _with(found, "text", short_key(key))

    def _in_loop(self, found: re.Match[str]) -> str:
        return _with(found, "names", re.sub(_TEXT, partial(self._hidden, found["name"]), found["names"]))

    def __call__(self, text: str) -> str:
        return _PICK.sub(lambda found: self._hidden(found["name"], found), _PICK_IN_A_LOOP.sub(self._in_loop, text))


def _with(found: re.Match[str], group: str, text: str) -> str:
    return found.string[found.start() : found.start(group)] + text + found.string[found.end(group) : found.end()]


def _readings(spelled: str) -> Iterator[str]:
    yield spelled
    if "\\" in spelled:
        with suppress(SyntaxError, ValueError):
            yield ast.literal_eval(f'"""{spelled}"""')


def without_closed_names(
    expression: str, evidence: Evidence, disclosures: list[Disclosure], values: dict[str, str] | None = None
) -> str:
    """`runs["a/x.json"].acc` as `runs["#3fa9c1d2e4b5"].acc`, if that file stays closed. Both have the same value."""
    return _ClosedNames(evidence, disclosures, values or {})(expression)


def staying_closed(examined: Examined, disclosures: list[Disclosure]) -> set[str]:
    """Its own results and those that it quotes, by the names that its numbers give as their sources."""
    study, own = examined.study, examined.evidence.results
    quoted = closed_sources(study.ledger, study.timeline.study, examined.passed().document).difference(own)
    return quoted | {result.name for result in disclosures if result.is_current and not result.is_opened}


def _may_name_records(chart: nodes.Chart, closed: set[str]) -> bool:
    """Whether its points may have taken their names, unasked, from these results."""
    if not chart.plot.has_x or closed.isdisjoint(chart.data.sources):
        return False
    few = (s.points for panel in chart.plot.panels for s in panel.series if len(s.points) <= MOST_NAMED_POINTS)
    return any(point.label for points in few for point in points)


def analysis_to_publish(examined: Examined, disclosures: list[Disclosure]) -> Analysis:
    """The paper as if its author had written those keys, and had closed what stays closed."""
    analysis = examined.passed()
    reword = _ClosedNames(examined.evidence, disclosures, analysis.document.values)
    closed = staying_closed(examined, disclosures) - analysis.draft.closed
    charts = find(analysis.document.prose, nodes.Chart)
    if reword(analysis.published) != analysis.published or any(_may_name_records(chart, closed) for chart in charts):
        analysis = examine(examined.study, reword, closed).passed()
    if analysis.tracking:
        for number in find([analysis.document.title, analysis.document.body], nodes.Number):
            number.expression = reword(number.expression)
        for stated in analysis.statements.statements:
            stated.expression = reword(stated.expression) if stated.kind == "number" else stated.expression
    return analysis
