"""What the matcher gives back. The search used floats; here each number is held to its exact value."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from findings.base.problems import MistakeError
from findings.evidence.functions import Number
from findings.evidence.syntax import MAX_LENGTH
from findings.evidence.values import Inequality, is_number
from findings.manuscript.mentions import Mention
from findings.matching.facts.index import FactIndex
from findings.matching.formulas import Formula, computed, literal
from findings.matching.leads import Lead, State, Trace, Traces
from findings.matching.people import people_in
from findings.matching.places import Place
from findings.matching.superseded import with_other_runs
from findings.matching.words import words_of

_MOST_CANDIDATES = 5
_WORD = re.compile(r"[^\W\d_]{4,}")
_BESIDE, _SENTENCE_START = 25, 30
_PARTS = {"spread": ["spread"], "low": ["lower end"], "high": ["upper end"]}
_RANKS: dict[State, int] = {"matches": 3, "disagrees": 2, "possible": 1, "unsourced": 0}


@dataclass
class Candidate:
    expression: str
    value: Number | Inequality
    """In the printed number's own terms: 0.694 for 69.4%, and 69.4 for 69.4."""
    reason: str
    files: list[str]
    """Each is a root's name and then, in a folder, a slash and the path."""
    older: list[str] = field(default_factory=list)
    """Superseded copies of those, which the paper agrees with."""

    @property
    def file(self) -> str:
        return self.files[0] if self.files else ""


@dataclass
class Match:
    mention: Mention
    state: State
    candidates: list[Candidate] = field(default_factory=list)
    """Best first. For a number that disagrees, the first is the source that it does not agree with."""
    is_in_stale_table: bool = False
    """Most of its table disagrees, as if it came from another run."""
    headings: tuple[str, ...] = ()
    """In a table, what heads its row and then its column."""


class _Occurrence(NamedTuple):
    match: Match
    is_firm: bool
    has_likely_fit: bool


def matches_of(index: FactIndex, traces: Traces) -> dict[Mention, Match]:
    uses: dict[object, list[_Occurrence]] = defaultdict(list)
    for place, trace in traces.items():
        has_fit = trace.state == "possible" and trace.leads[0].probability > 2 * place.chance
        uses[_definition(place.mention)].append(
            _Occurrence(_match(place, with_other_runs(index, place, trace)), trace.is_firm, has_fit)
        )
    found: dict[Mention, Match] = {}
    for own in uses.values():
        best = _agreed(own)
        found |= {use.mention: replace(best, mention=use.mention, headings=use.headings) for use, _, _ in own}
    _doubt_twins(list(found.values()))
    return found


def _agreed(uses: list[_Occurrence]) -> Match:
    """A macro's number is one number, however often it is used. What a whole table says of it counts first."""
    heard = [use for use, is_firm, _ in uses if is_firm and use.state != "possible"] or [use.match for use in uses]
    votes = Counter((use.state, use.candidates[0].value) for use in heard if use.candidates)
    best = max(heard, key=lambda use: (_RANKS[use.state], use.candidates and votes[use.state, use.candidates[0].value]))
    is_disputed = best.state == "matches" and any(use.state == "disagrees" for use in heard)
    # One sentence may mislead, so a value that fits another use of it is enough to clear it.
    is_disputed |= best.state == "disagrees" and any(use.has_likely_fit and use.match in heard for use in uses)
    return replace(best, state="possible") if is_disputed else best


def _doubt_twins(found: list[Match]) -> None:
    """In "fatigue (0.57) or hair loss (0.57)" one value is not both: only the number beside its label keeps it."""
    twins: dict[object, list[Match]] = {}
    for match in found:
        if match.state == "matches" and not match.mention.passage.headings:
            key = match.mention.passage, match.mention.sentence[:_SENTENCE_START], match.candidates[0].expression
            twins.setdefault(key, []).append(match)
    for alike in (alike for alike in twins.values() if alike[1:]):
        labels = set(_WORD.findall(alike[0].candidates[0].expression.lower()))
        named = [labels.intersection(_WORD.findall(match.mention.before(_BESIDE).lower())) for match in alike]
        for match, words in zip(alike, named, strict=True):
            match.state = "possible" if any(named) and not words else match.state


def _definition(mention: Mention) -> object:
    printed = mention.printed
    return mention.digits_range.in_source(), printed.size, printed.shift, printed.relation


def _match(place: Place, trace: Trace) -> Match:
    printed, state, candidates = place.mention.printed, trace.state, dict[str, Candidate]()
    for at, lead in enumerate(trace.leads[: 2 * _MOST_CANDIDATES]):
        if len(candidates) == (1 if state == "matches" and trace.is_firm else _MOST_CANDIDATES):
            break
        is_accused = state == "disagrees" and not at
        candidate = _candidate(place, lead, keeps_sign=is_accused and place.fits(lead.value))
        holds = candidate is not None and printed.is_true_of(candidate.value)
        if not at and (
            not candidate or holds == is_accused or (is_accused and isinstance(candidate.value, Inequality))
        ):
            state = "possible"
        if candidate and (holds or not at):
            candidates.setdefault(candidate.expression, candidate)
    ranked = list(candidates.values())
    strangers = [] if trace.is_firm else [each for each in ranked if _is_of_a_stranger(place, each)]
    if strangers and strangers[0] is ranked[0]:
        state, strangers = "possible", [each for each in strangers if printed.is_true_of(each.value)]
        ranked = [each for each in ranked if printed.is_true_of(each.value)]
    ranked = [each for each in ranked if each not in strangers] + strangers
    return Match(
        place.mention,
        state if ranked else "unsourced",
        ranked,
        trace.stale_table and state == "disagrees",
        (*place.headings, *_PARTS.get(place.role, ())) if place.at else place.headings,
    )


def _is_of_a_stranger(place: Place, candidate: Candidate) -> bool:
    """Among many people some value fits any number, so one whom the words do not name is the last resort."""
    return any(not set(words_of(key)) <= place.words.keys() for key in people_in(candidate.expression))


def _candidate(place: Place, lead: Lead, *, keeps_sign: bool) -> Candidate | None:
    try:
        formula = lead.formula()
        reasons = [lead.why]
        if is_number(formula.value):
            formula = _in_printed_units(formula, lead.power + place.mention.printed.shift)
            is_turned = place.size and formula.value and (formula.value < 0) != (place.mention.printed.size < 0)
            if keeps_sign:
                reasons.append("its sign differs")
            elif is_turned:
                formula = computed("abs({0})" if formula.value < 0 else "-{0}", formula)
                reasons.append("the file has the other sign")
    except MistakeError:
        return None
    if lead.as_worked_out(place) != lead.value:
        reasons.append("it seems to have been worked out from those rounded numbers")
    if len(formula.expression) > MAX_LENGTH or not (is_number(formula.value) or isinstance(formula.value, Inequality)):
        return None
    # Of pooled tables, only those that hold the group's rows.
    read = [file for file in lead.files if "/" not in file or literal(file.partition("/")[2]) in formula.expression]
    return Candidate(formula.expression, formula.value, "; ".join(reasons), read or lead.files, lead.older)


def _in_printed_units(formula: Formula, power: int) -> Formula:
    if not power:
        return formula
    factor = str(10 ** abs(power)) if abs(power) < 6 else f"1e{abs(power)}"
    return computed(f"{factor} * {{0}}" if power > 0 else f"{{0}} / {factor}", formula)
