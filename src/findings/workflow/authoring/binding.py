"""Binding a paper's typed numbers to its results."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from findings.base.files import read_text, replace
from findings.base.forms import Form, validate
from findings.base.problems import REFUSED, MistakeError, Problem, Problems
from findings.base.yaml import Loaded, load
from findings.document.analysis import Analysis
from findings.evidence.values import spell
from findings.matching.matcher import Match
from findings.workflow.authoring.answering import Insistence, answering_edit, checked_answer
from findings.workflow.authoring.proposing import proposals_for
from findings.workflow.authoring.rejections import without_rejected
from findings.workflow.authoring.telling import Telling
from findings.workspace.folder import Study, Where, Workspace
from findings.workspace.git import Repository
from findings.workspace.ignoring import hide_from_git, ignored_among, show_to_git

BINDINGS_FILE = "bindings.yaml"
SHOWN_CANDIDATES = 5
_IF_PRIVATE = "If that tells who someone is, take the binding out before you commit or file."
_LEFT_OUT = "      # One from a file that is not public is left out, since git tracks this file."
_HEADER = """\
# For each number, set `bind` to the number of the right candidate or to your own expression,
# to `given window length` for a design constant, to `from @key` for someone else's number,
# or to `name` if it is no quantity. Leave it empty to skip.
# Then run `findings bind {number} --apply`. Each choice improves the other candidates, so their order may change.
"""


@dataclass
class BindReport:
    bound: list[tuple[int, str, str]]
    """The line, the number, and what it was bound to: `= run.auc`, `from @key` or `given its meaning`."""
    left: list[Match]
    file: Path | None
    """Where the rest were written, to be confirmed."""
    disagreeing: list[Match] = field(default_factory=list)
    """Those of a tracked manuscript that were bound to a source which does not round to them."""
    numbers_file: str = ""
    """Where a tracked manuscript's bindings are."""
    problems: list[Problem] = field(default_factory=list)
    """A note for each new binding that names a part of a file that is not public."""


class Choice(Form):
    number: str
    file: str = ""
    line: int = 0
    words: str
    occurrence: int = 1
    candidates: dict[str, str] = {}
    bind: str = ""


class Choices(Form):
    numbers: list[Choice] = []


def _proposals(study: Study) -> tuple[Analysis, list[Match]]:
    analysis, matches = proposals_for(study)
    return analysis, without_rejected(study, analysis, matches)


def words_around(proposal: Match) -> str:
    number = proposal.mention
    heads = f"({', '.join(number.passage.headings)}) " if number.passage.headings else ""
    return heads + number.among_words(50, 40)


def _keyed(proposals: list[Match]) -> dict[tuple[str, int], Match]:
    """By their words, which survive edits elsewhere in the paper as line numbers do not."""
    seen: Counter[str] = Counter()
    keyed = {}
    for proposal in proposals:
        seen[words := words_around(proposal)] += 1
        keyed[words, seen[words]] = proposal
    return keyed


def bind(
    number: str,
    *,
    write: bool = False,
    apply: bool = False,
    choose: Callable[[Match, str], str | None] | None = None,
    workspace: Where = None,
) -> BindReport:
    """Propose bindings for typed numbers.

    `write` applies the sure ones, `apply` those confirmed in bindings.yaml, and `choose` is asked about the rest, with
    what was wrong with its last answer. It answers as `bind:` does in that file, or with None to stop.
    """
    study = Workspace(workspace).study(number)
    (analysis, proposals), file = _proposals(study), study.folder / BINDINGS_FILE
    chosen = _confirmed(study, analysis, proposals, apply=apply) if apply or file.exists() else {}
    for proposal in proposals:
        # One that disagrees is bound too in a tracked manuscript, where an unbound number would not stop filing.
        if write and (proposal.state == "matches" or (proposal.state == "disagrees" and analysis.tracking)):
            chosen.setdefault(id(proposal), f"= {proposal.candidates[0].expression}")
    if choose:
        chosen |= _asked(analysis, [proposal for proposal in proposals if id(proposal) not in chosen], choose)
    tracking, taken = analysis.tracking, [proposal for proposal in proposals if id(proposal) in chosen]
    picked = [(p.mention, chosen[id(p)]) for p in taken if tracking or p.mention.range.is_editable]
    wrong = [p for p in taken if p.state == "disagrees" and chosen[id(p)] == f"= {p.candidates[0].expression}"]
    bound = [(typed.range.line, typed.printed.text, tail) for typed, tail in picked]
    telling = Telling(study, analysis)
    notes = [
        typed.range.problem(REFUSED, f"{typed.printed.text} is bound to {tail[2:]}: {warning}", _IF_PRIVATE, "note")
        for typed, tail in picked
        if tail.startswith("= ") and (warning := telling.warning(tail[2:]))
    ]
    if picked or (write and tracking and tracking.placement.drifted):
        answering_edit(study, analysis, dict(picked)).write()
        study.snapshot.forget()
        proposals = [p for p in proposals if id(p) not in chosen] if tracking else _proposals(study)[1]
    if proposals and not choose:
        # Candidates may hold the labels and values of private rows. Git ignores no file that it already tracks.
        hide_from_git(file)
        file.touch()
        is_tracked = bool(Repository.around(study.folder)) and not ignored_among(study.folder, [BINDINGS_FILE])
        replace(file, _as_yaml(study.number, proposals, telling if is_tracked else None).encode())
    else:
        file.unlink(missing_ok=True)
        show_to_git(file)
    return BindReport(
        bound, proposals, file if file.exists() else None, wrong, tracking.numbers_file if tracking else "", notes
    )


def _tail(
    analysis: Analysis, proposal: Match, answer: str, offered: dict[str, str], insistence: Insistence | None = None
) -> str:
    if answer.isdigit() and answer not in offered:
        raise MistakeError(f"there is no candidate {answer}", "Give an expression, `given MEANING` or `from SOURCE`.")
    accused = proposal.candidates[0].expression if proposal.state == "disagrees" else ""
    return checked_answer(analysis, proposal.mention, offered.get(answer, answer), accused, insistence)


def _asked(analysis: Analysis, proposals: list[Match], choose: Callable[[Match, str], str | None]) -> dict[int, str]:
    chosen, insistence = {}, Insistence()
    for proposal in proposals:
        offered, complaint = {str(at): found.expression for at, found in enumerate(proposal.candidates, 1)}, ""
        while answer := choose(proposal, complaint):
            try:
                chosen[id(proposal)] = _tail(analysis, proposal, answer, offered, insistence)
                break
            except MistakeError as mistake:
                complaint = f"{mistake.message}. {mistake.hint}"
        if answer is None:
            break
    return chosen


def _confirmed(study: Study, analysis: Analysis, proposals: list[Match], *, apply: bool) -> dict[int, str]:
    shown, problems, keyed, chosen = f"{study.shown}/{BINDINGS_FILE}", Problems(), _keyed(proposals), {}
    loaded: Loaded = load(read_text(study.folder / BINDINGS_FILE, shown), shown)
    for at, choice in enumerate(validate(Choices, loaded).numbers):
        with problems.catching(shown, loaded.line("numbers", at, "bind")):
            if choice.bind and not apply:
                raise MistakeError("this choice has not been applied", "Run with --apply, or delete the file.")
            if choice.bind:
                if not (proposal := keyed.get((choice.words, choice.occurrence))):
                    raise MistakeError(f"the paper no longer has {choice.number} in these words", "Clear this choice.")
                chosen[id(proposal)] = _tail(analysis, proposal, choice.bind, choice.candidates)
    problems.stop_on_errors()
    return chosen


def _as_yaml(number: str, proposals: list[Match], telling: Telling | None) -> str:
    """With `telling`, it leaves out the candidates that must not be committed."""
    lines = ["numbers:"]
    for (words, occurrence), proposal in _keyed(proposals).items():
        lines += [f"  - number: {json.dumps(proposal.mention.printed.text, ensure_ascii=False)}"]
        lines += [f"    file: {json.dumps(proposal.mention.range.in_source()[0].shown, ensure_ascii=False)}"]
        lines += [f"    line: {proposal.mention.range.line}", f"    words: {json.dumps(words, ensure_ascii=False)}"]
        lines += [f"    occurrence: {occurrence}"] * (occurrence > 1)
        lines += ["    # The first seems to be its source, and does not round to it."] * (proposal.state == "disagrees")
        lines.append("    candidates:" if proposal.candidates else "    # No source was found.")
        for at, candidate in enumerate(proposal.candidates[:SHOWN_CANDIDATES], 1):
            quoted = candidate.expression.replace("'", "''")
            is_left_out = telling and telling.reads_private(candidate.expression)
            lines.append(f"      {at}: '{quoted}'  # {spell(candidate.value)}" if not is_left_out else _LEFT_OUT)
        lines.append("    bind:")
    return _HEADER.format(number=number) + "\n".join(lines) + "\n"
