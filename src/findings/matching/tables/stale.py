"""Tracing a table by its headings alone. In one from another run, only those and near values say what it is."""

from collections import Counter, defaultdict
from statistics import median

from findings.matching.facts.likelihoods import Likelihoods
from findings.matching.leads import Lead, Trace, Traces, lead_to
from findings.matching.places import Place
from findings.matching.precision import is_too_coarse
from findings.matching.tables.blocks import TableTracing
from findings.matching.tables.lookalikes import has_other_reading
from findings.matching.tables.renaming import nearest_power
from findings.matching.words import words_in, words_of

_FEWEST_CELLS = 6
_FEWEST_IN_COLUMN = 3
_LEAST_NEAR = 0.55
_MOST_PRINTED_ELSEWHERE = 0.75
"""If the paper prints these facts rightly in another table, this one is of another experiment, and not stale."""
_ELSEWHERE = 20.0
"""A cell far from its value is left alone if it fits another so many times better than chance."""
_UNSAID = frozenset(words_of("mean ci sd se score pct rate final"))
"""Words of a measure that a heading may leave out. Any other, such as `val`, may make it a different measure."""
_WHY = "its row and column name this value, and the column's other numbers are at or near theirs"


def trace_by_headings(tracing: TableTracing, places: list[Place]) -> None:
    """Hold the open cells to the facts that their headings name, in the columns where most cells are near those."""
    open_places = {place for place in places if place not in tracing.traces and place not in tracing.doubts}
    if not open_places:
        return
    named = {place: lead for place in places if not place.is_bound and (lead := _named(tracing, place))}
    uses = Counter(lead.fact for lead in named.values())
    leads = _in_near_columns({place: lead for place, lead in named.items() if uses[lead.fact] == 1})
    fitting = {place.size for place, lead in leads.items() if place.fits(lead.value) and place.figures > 2}
    differing = [place for place, lead in leads.items() if not place.fits(lead.value) and place in open_places]
    printed = {trace.leads[0].stored for trace in tracing.traces.values() if trace.leads and trace.state == "matches"}
    is_own = sum(leads[place].stored in printed for place in differing) <= _MOST_PRINTED_ELSEWHERE * len(differing)
    is_stale = (is_own or len(fitting) >= _FEWEST_IN_COLUMN) and len(differing) >= max(_FEWEST_CELLS, len(leads) / 3)
    if not is_stale and len(fitting) < max(_FEWEST_IN_COLUMN, len(differing)):
        return
    # A spread is too short to be near anything, so it goes with the value before it.
    records = {place.order + 1: set(tracing.index.labels(lead.fact)) for place, lead in leads.items()}
    for place, lead in named.items() if is_stale else ():
        own = tracing.index.record_of(lead.fact).labels
        if place.role != "spread" and uses[lead.fact] == 1 and place.is_like(lead.value):
            leads[place] = lead
            records[place.order + 1] = set(tracing.index.labels(lead.fact))
        if place.role == "spread" and records.get(place.order, set()).issuperset(own):
            leads[place] = lead
    borne_out = {_measure(tracing, place, lead) for place, lead in leads.items() if place.fits(lead.value)}
    for place, lead in leads.items():
        if place in open_places and (is_stale or _measure(tracing, place, lead) in borne_out):
            _judge(tracing, place, lead, is_stale=is_stale)


def _measure(tracing: TableTracing, place: Place, lead: Lead) -> object:
    return place.at and place.at.column, tracing.index.measure_of(lead.fact)[:2]


def _in_near_columns(named: dict[Place, Lead]) -> dict[Place, Lead]:
    columns: dict[object, dict[Place, Lead]] = defaultdict(dict)
    for place, lead in named.items():
        if place.role != "spread" and place.at:
            columns[place.at.column][place] = lead
    return {place: lead for column in columns.values() if _is_near(column) for place, lead in column.items()}


def _judge(tracing: TableTracing, place: Place, lead: Lead, *, is_stale: bool) -> None:
    shortlist, is_near = tracing.shortlists[place], place.is_near(lead.value)
    fits_elsewhere = shortlist.probabilities[: shortlist.fitting].sum() > _ELSEWHERE * shortlist.luck
    if place.fits(lead.value):
        tracing.traces[place] = Trace("matches", [lead], is_firm=True)
    elif is_too_coarse(tracing.index, place, lead):
        tracing.traces[place] = Trace("possible", [lead], is_firm=True)
    elif is_stale and (is_near or not fits_elsewhere):
        tracing.traces[place] = Trace("disagrees", [lead], is_firm=True, stale_table=True)
    elif is_near and not has_other_reading(
        tracing.index, place, tracing.row_of(place), lead.fact, shortlist.fitting_facts
    ):
        tracing.doubts[place] = lead


def _named(tracing: TableTracing, place: Place) -> Lead | None:
    """The likeliest fact by words alone, if the cell's row and its column both name it."""
    index = tracing.index
    assert place.at
    if not (foremost := Likelihoods(index, tracing.naming.named(place)).foremost(1)):
        return None
    fact = foremost[0][0]
    words, headings = index.words(fact), tracing.headings[place.at.table]
    measure = words_in(index.measure_of(fact).labels)
    in_row = words.intersection(place.row_words) & headings.telling
    in_column = words.intersection(place.column_words) - in_row - _UNSAID
    if not in_row or not in_column or measure - _UNSAID - set(place.words) or headings.is_anothers(place, fact):
        return None
    powers = [power for power, readiness in place.powers.items() if readiness >= 0.5]
    return lead_to(index, fact, nearest_power(place, index.value[fact], powers), _WHY)


def _is_near(column: dict[Place, Lead]) -> bool:
    """Near by the measure of each number, or of how widely the column ranges."""
    sizes = [place.size for place in column]
    reach = min(max(sizes) - min(sizes), median(sizes)) / 5
    near = sum(
        (place.figures > 1 and place.is_near(lead.value)) or abs(abs(lead.value) - place.size) <= reach
        for place, lead in column.items()
    )
    return len(column) >= _FEWEST_IN_COLUMN and near >= _LEAST_NEAR * len(column)


def mark_if_stale(places: list[Place], traces: Traces) -> None:
    """However they were found, so many disagreements in one table are one fault."""
    states = Counter(traces[place].state for place in places)
    is_stale = any(traces[place].stale_table for place in places)
    if is_stale or states["disagrees"] >= max(_FEWEST_CELLS, states["matches"]):
        for place in places:
            traces[place].stale_table = True
