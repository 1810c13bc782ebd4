"""A row or a column that is arithmetic on others which have been traced: a gain over a baseline, a share, a mean."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise, permutations

from findings.matching.arithmetic import says_derived
from findings.matching.formulas import Formula, computed
from findings.matching.leads import CHANGE, DIFFERENCE, RATIO, SUM, Lead, Operation, Trace, Traces, combined
from findings.matching.places import Place

_Sourced = tuple[Place, Lead]
_Line = dict[Hashable, _Sourced]
_Rule = dict[Hashable, tuple[float, Callable[[], Lead]]]
"""What each cell of a line would be, in its printed units."""

_MOST_LINES = 16
_MOST_BASELINES = 14
_MOST_FOR_GAPS = 6
_LEAST_GAIN = 2.0


def derive(places: list[Place], traces: Traces, doubts: dict[Place, Lead]) -> None:
    for by_column in (True, False):
        lines: dict[Hashable, dict[Hashable, Place]] = defaultdict(dict)
        for place in places:
            assert place.at
            row, column = place.at[1:]
            lines[column if by_column else row][row if by_column else column] = place
        for line, cells in lines.items():
            open_cells = {
                at: place
                for at, place in cells.items()
                if not place.is_bound and place not in doubts and not (place in traces and traces[place].is_firm)
            }
            if len(open_cells) > 1:
                # Any line is the difference of two later ones if one of those is a difference itself.
                is_said = any(says_derived(place) for place in open_cells.values())
                others = [
                    _sourced(other, traces, doubts)
                    for name, other in lines.items()
                    if name != line and (is_said or not by_column or name < line)  # type: ignore[operator]
                ]
                traced = [other for other in others if len(other) > 1][:_MOST_LINES]
                _fit(open_cells, list(_rules(traced, list(open_cells))), traces, doubts)


def _sourced(cells: dict[Hashable, Place], traces: Traces, doubts: dict[Place, Lead]) -> _Line:
    matched = {
        at: (place, traces[place].leads[0])
        for at, place in cells.items()
        if place in traces and traces[place].state == "matches" and traces[place].leads
    }
    return {
        at: found
        for at, place in cells.items()
        if not place.is_bound and (found := (place, doubts[place]) if place in doubts else matched.get(at))
    }


def _rules(lines: list[_Line], positions: list[Hashable]) -> Iterator[_Rule]:
    for first, second in permutations(lines, 2):
        yield from _applied({at: (first[at], second[at]) for at in positions if at in first and at in second})
    for line in lines:
        order = list(line)
        for base in order if len(order) <= _MOST_BASELINES else order[:3] + order[-2:]:
            yield from _applied({at: (line[at], line[base]) for at in positions if at in line and at != base})
        yield from _applied({at: (line[at], line[above]) for above, at in pairwise(order) if at in positions})
        if len(line) > 2 and len({lead.power for _, lead in line.values()}) == 1:
            whole = _total("sum", [lead for _, lead in line.values()])
            for power in (0, 2) if whole.stored else ():
                shares = {at: _share(line[at][1], whole, power) for at in positions if at in line}
                yield {at: (lead.value, partial(replace, lead)) for at, lead in shares.items()}
    plain = [line for line in lines if next(iter(line.values()))[0].role not in ("spread", "low", "high")]
    for three in permutations(plain, 3) if len(plain) <= _MOST_FOR_GAPS else ():
        ends = {at: [line[at][1] for line in three] for at in positions if all(at in line for line in three)}
        ends = {at: e for at, e in ends.items() if e[0].stored != e[2].stored and len({x.power for x in e}) == 1}
        if len(ends) > 2:
            gaps = {at: _gap_closed(*leads) for at, leads in ends.items()}
            yield {at: (lead.value, partial(replace, lead)) for at, lead in gaps.items()}
    for start, end in {(0, len(plain)), (0, len(plain) - 1), (1, len(plain))}:
        if end - start > 1:
            rows = {
                at: [line[at][1] for line in plain[start:end]]
                for at in positions
                if all(at in line for line in plain[start:end])
            }
            for name in ("sum", "mean"):
                totals = {at: _total(name, leads) for at, leads in rows.items()}
                yield {at: (lead.value, partial(_total, name, rows[at])) for at, lead in totals.items()}


def _applied(pairs: dict[Hashable, tuple[_Sourced, _Sourced]]) -> Iterator[_Rule]:
    pairs = {at: (a, b) for at, (a, b) in pairs.items() if a[1].power == b[1].power}
    ways: list[tuple[Operation, int]] = [
        (DIFFERENCE, 0),
        (DIFFERENCE, 2),
        (SUM, 0),
        (RATIO, 0),
        (RATIO, 2),
        (CHANGE, 0),
        (CHANGE, 2),
    ]
    for operation, extra in ways if len(pairs) > 1 else ():
        rule: _Rule = {}
        for at, (a, b) in pairs.items():
            if operation.keeps_unit or b[1].stored:
                power = extra + a[1].power * operation.keeps_unit
                rule[at] = (
                    operation.apply(a[1].stored, b[1].stored) * 10.0**power,
                    partial(combined, operation, a, b, power),
                )
        yield rule


def _total(name: str, leads: list[Lead]) -> Lead:
    def formula() -> Formula:
        parts = [lead.formula() for lead in leads]
        listed = Formula(f"[{', '.join(part.expression for part in parts)}]", [part.value for part in parts])
        return computed(name + "({0})", listed)

    stored = sum(lead.stored for lead in leads) / (len(leads) if name == "mean" else 1)
    files = list(dict.fromkeys(file for lead in leads for file in lead.files))
    return Lead(stored, leads[0].power, formula, files, f"the {name} of the {len(leads)} cells in line with it")


def _gap_closed(start: Lead, reached: Lead, goal: Lead) -> Lead:
    def formula() -> Formula:
        return computed("({0} - {1}) / ({0} - {2})", start.formula(), reached.formula(), goal.formula())

    files = list(dict.fromkeys(start.files + reached.files + goal.files))
    stored = (start.stored - reached.stored) / (start.stored - goal.stored)
    return Lead(stored, 2, formula, files, "the share of the way from one cell in line with it to another")


def _share(part: Lead, whole: Lead, power: int) -> Lead:
    def formula() -> Formula:
        return computed(RATIO.template, part.formula(), whole.formula())

    return Lead(part.stored / whole.stored, power, formula, whole.files, "its share of the total of another line")


def _fit(cells: dict[Hashable, Place], rules: list[_Rule], traces: Traces, doubts: dict[Place, Lead]) -> None:
    def gain(rule: _Rule) -> float:
        hits = [at for at, (value, _) in rule.items() if cells[at].fits(value)]
        if len(hits) < max(2, len(rule) / 2):
            return -math.inf
        information = {cells[at].size: -math.log(min(0.5, 4 * cells[at].chance)) for at in hits}
        misses = sum(
            0.3 if cells[at].units_from(value) < 2 else 1.5 for at, (value, _) in rule.items() if at not in hits
        )
        signs = sum((rule[at][0] < 0) == (cells[at].mention.printed.size < 0) for at in hits) / len(hits)
        return sum(information.values()) - misses - 0.8 * math.log(len(rules)) + 0.1 * signs

    best = max(rules, key=gain, default=None)
    if not best or gain(best) < _LEAST_GAIN:
        return
    hits = sum(cells[at].fits(value) for at, (value, _) in best.items())
    for at, (value, lead) in best.items():
        if cells[at].fits(value):
            traces[cells[at]] = Trace("matches", [lead()], is_firm=True)
        elif (hits >= 3 or gain(best) > 2 * _LEAST_GAIN) and cells[at].is_near(value):
            doubts[cells[at]] = lead()
