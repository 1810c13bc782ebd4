"""Finding each number's source. docs/audit.md gives the method."""

from collections import defaultdict
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

import numpy as np

from findings.base.problems import FindingsError, MistakeError
from findings.evidence.expressions import evaluate
from findings.evidence.values import Value
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Manuscript
from findings.matching.arithmetic import compares
from findings.matching.company import offer_other_end
from findings.matching.deciding import are_related, decide
from findings.matching.echoes import Echoes, PlaceWords
from findings.matching.facts.index import FactIndex
from findings.matching.facts.naming import Naming
from findings.matching.facts.origins import origins_of
from findings.matching.facts.sheets import as_float
from findings.matching.facts.tags import FactTags
from findings.matching.formulas import Formula
from findings.matching.habits import Habits
from findings.matching.leads import Lead, Trace, Traces, lead_to
from findings.matching.matches import Candidate, Match, matches_of
from findings.matching.neighbours import Neighbourhood
from findings.matching.places import Place
from findings.matching.placing import places_of
from findings.matching.shortlists import Shortlists
from findings.matching.tables.blocks import TableTracing
from findings.matching.tables.completion import complete
from findings.matching.tables.derived import derive
from findings.matching.tables.renaming import nearest_power
from findings.matching.tables.stale import mark_if_stale, trace_by_headings
from findings.matching.weighing import Weighing

__all__ = ["Candidate", "Match", "match"]

_CLEAN_BLOCK = 0.75
"""The share of its cells that must fit for a block to be taken before anything else is tried."""
_OPERANDS = 14
"""So many of the likeliest values are tried in pairs, for a number that compares."""
_MOST_TRUST_IN_USE = 0.75
"""However many numbers come from a few files, the others keep the rest of their odds."""


def match(
    manuscript: Manuscript,
    mentions: list[Mention],
    roots: Mapping[str, Any],
    known: Mapping[Mention, str] = MappingProxyType({}),
) -> list[Match]:
    """One match for each mention that is no name and is not known.

    `roots` are results by name: a file's data, or a folder's mapping from paths to data. `known` gives expressions that
    the author has chosen, which teach the rest.
    """
    wanted = [mention for mention in mentions if not mention.is_name and mention not in known]
    origins = origins_of(roots) if wanted else []
    if not any(np.isfinite(sheet.values).any() for origin in origins for sheet in origin.sheets):
        return [Match(mention, "unsourced") for mention in wanted]
    places = places_of(manuscript, _in_reading_order(manuscript, [*wanted, *known]))
    tracing = _Tracing(FactIndex(origins), places)
    tracing.learn({place: known[place.mention] for place in places if place.mention in known}, roots)
    tracing.run()
    traces = {place: trace for place, trace in tracing.traces.items() if place.mention not in known}
    found = matches_of(tracing.index, traces)
    return [found[mention] for mention in wanted]


def _in_reading_order(manuscript: Manuscript, mentions: list[Mention]) -> list[Mention]:
    passages = dict.fromkeys([*manuscript.passages(), *(mention.passage for mention in mentions)])
    order = {passage: at for at, passage in enumerate(passages)}
    return sorted(mentions, key=lambda mention: (order[mention.passage], mention.start))


class _Tracing:
    def __init__(self, index: FactIndex, places: list[Place]) -> None:
        self.index, self.naming, self.places = index, Naming(index, places), places
        self.tags, self.wording = FactTags(index), PlaceWords(places)
        self.shortlists = Shortlists(self.naming)
        self.neighbourhood = Neighbourhood(index, places, self.shortlists)
        self.traces: Traces = {}
        self.weighings: dict[Place, Weighing] = {}
        """The latest of each."""
        self.tabled = TableTracing(self.naming, places, self.shortlists, self.traces)
        self.tables = list(self.tabled.tables.values())

    def learn(self, known: dict[Place, str], roots: Mapping[str, Any]) -> None:
        self.tabled.known.update(known)
        values = {name: Value(data) for name, data in roots.items()}
        for place, expression in known.items():
            try:
                formula = Formula(expression, evaluate(expression, values).data)
            except (MistakeError, FindingsError):
                formula = Formula(expression, None)
            self.traces[place] = Trace("matches", self._chosen(place, formula), is_firm=True)

    def _chosen(self, place: Place, formula: Formula) -> list[Lead]:
        """The fact that an author's expression reads, in whatever unit; or else its value alone."""
        if np.isnan(size := abs(as_float(formula.value))):
            return []
        found = [
            self.index.between(size * 10.0**power * (1 - 1e-12), size * 10.0**power * (1 + 1e-12))
            for power in (0, -2, 2, 3, 6, 9, -3)
        ]
        facts = np.concatenate(found)
        facts = facts[np.argsort(-self.naming.worth(self.naming.named(place), facts), kind="stable")][:200].tolist()
        spelled = [fact for fact in facts if self.index.formula(fact).expression in formula.expression]
        for fact in spelled or (found[0].tolist() if len(found[0]) == 1 else []):
            return [
                lead_to(self.index, fact, nearest_power(place, self.index.value[fact], [0, 2, -2, -3, -6, -9, 3]), "")
            ]
        return [Lead(as_float(formula.value), -place.mention.printed.shift, lambda: formula, [], "")]

    def run(self) -> None:
        # What fits well comes first, and a stale table is known as one before any of its cells can match by chance.
        for places in self.tables:
            self._hear([place for place in places if place not in self.traces], only_fitting=True)
            self.tabled.trace_blocks(places, _CLEAN_BLOCK)
            self.tabled.trace_lines(places, _CLEAN_BLOCK)
            derive(places, self.traces, self.tabled.doubts)
            self._drop_shortlists(places)
        for places in self.tables:
            trace_by_headings(self.tabled, places)
            self.tabled.trace_blocks(places, 0)
            self.tabled.trace_lines(places, 0)
        self._hear()
        if are_related(weighings := self._weighed(self._open()), self.traces):
            self._favour_used_files(weighings)
            self._hear()
            weighings = self._weighed(self._open())
        decide(weighings, self.tabled)
        for places in self.tables:
            complete(self.tabled, places)
            derive(places, self.traces, self.tabled.doubts)
        before = self._sourced()
        weighings = {place: weighing for place, weighing in weighings.items() if not self.traces[place].is_firm}
        weighings |= self._weighed_by_habit(self._unsure(weighings), before)
        decide(weighings, self.tabled)
        # Once more where that changed something, since each number tells of those beside it.
        sourced = self._sourced()
        changed = {place.sentence for place in dict(sourced).keys() ^ dict(before).keys()}
        again = [place for place in self._unsure(weighings) if place.sentence in changed and not place.at]
        decide(weighings | self._weighed_by_habit(again, sourced), self.tabled)
        for place in weighings:
            offer_other_end(self.tabled, place)
        for places in self.tables:
            mark_if_stale(places, self.traces)

    def _drop_shortlists(self, places: list[Place]) -> None:
        """Those of traced cells, which would otherwise take most of the memory."""
        for place in (self.traces.keys() & places) - self.tabled.known:
            del self.shortlists[place]
            self.neighbourhood.forget(place)

    def _sourced(self) -> list[tuple[Place, Lead]]:
        return [
            (place, trace.leads[0])
            for place, trace in self.traces.items()
            if trace.leads and not place.is_bound and (trace.state == "matches" or place in self.tabled.doubts)
        ]

    def _unsure(self, weighings: dict[Place, Weighing]) -> list[Place]:
        return [
            place
            for place, weighing in weighings.items()
            if not (self.traces[place].state == "matches" and weighing.is_beyond_doubt)
        ]

    def _open(self) -> list[Place]:
        return [place for place in self.places if not (place in self.traces and self.traces[place].is_firm)]

    def _hear(self, places: list[Place] | None = None, *, only_fitting: bool = False) -> None:
        """Bring these places up to date with their neighbours; or else all that are open."""
        settled = {
            place: trace.leads[0].fact if trace.leads else -1
            for place, trace in self.traces.items()
            if trace.is_firm or (trace.state == "matches" and self.weighings[place].is_strong)
        }
        self.neighbourhood.hear(settled, self._open() if places is None else places, only_fitting=only_fitting)

    def _weighed_by_habit(self, places: list[Place], sourced: list[tuple[Place, Lead]]) -> dict[Place, Weighing]:
        self._hear(places)
        habits, facts = Habits(self.naming, self.tags, sourced), {place: lead.fact for place, lead in sourced}
        for place in places if sourced else ():
            shortlist, heard = self.shortlists[place], self.neighbourhood.heard(place)
            likelihoods = habits.likelihoods(place, heard)
            claimed = {said.fact: said.claim for said in heard if said.claim}
            shortlist.expect(likelihoods, claimed, habits.has_unit(shortlist.facts, shortlist.powers))
            shortlist.beside = [facts[other] for other in place.beside if facts.get(other, -1) >= 0]
            shortlist.foremost = likelihoods.foremost(_OPERANDS) if compares(place) and not place.at else []
        return self._weighed(places, Echoes(self.index, self.wording, sourced))

    def _weighed(self, places: list[Place], echoes: Echoes | None = None) -> dict[Place, Weighing]:
        ties = self.neighbourhood.ties
        weighings = {
            place: Weighing(
                self.shortlists[place],
                echoes.leads(place, ties[place], self.shortlists[place].foremost) if echoes else [],
                ties[place],
            )
            for place in places
        }
        self.weighings |= weighings
        return weighings

    def _favour_used_files(self, weighings: dict[Place, Weighing]) -> None:
        """Learn which files this paper quotes. A file's best number is left out, so that none vouches for itself."""
        index, quoted = self.index, defaultdict[int, dict[float, float]](dict)
        sure = [(place, trace.leads[0].fact, 0.5) for place, trace in self.traces.items() if trace.leads]
        for place, weighing in weighings.items():
            if place.figures > 2 and weighing.score >= 3:
                shortlist = self.shortlists[place]
                sure += [(place, *belief) for belief in shortlist.beliefs(shortlist.probabilities)]
        for place, fact, probability in sure:
            if fact >= 0:
                own = quoted[index.source.item(fact)]
                own[place.size] = max(own.get(place.size, 0), probability)
        use = np.zeros(len(index.source_mass))
        for source, own in quoted.items():
            use[source] = (sum(own.values()) - 0.8 * max(own.values())) ** 0.7
        if use.sum():
            trust = min(_MOST_TRUST_IN_USE, use.sum() / (use.sum() + 2))
            favour = 1 - trust + trust * (use / use.sum()) / (index.source_mass + 1e-30)
            for place in weighings:
                self.shortlists[place].reweigh(self.naming, favour)
