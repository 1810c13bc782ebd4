"""Whether a number that fits nothing likely is a slip for a value that was expected."""

import math

from findings.matching.company import facts_beside
from findings.matching.facts.index import RECORD
from findings.matching.leads import Lead
from findings.matching.misnaming import names_measure, names_record
from findings.matching.places import NEAR_UNITS, Place
from findings.matching.precision import is_too_coarse
from findings.matching.tables.blocks import TableTracing
from findings.matching.weighing import NAMED, Weighing
from findings.matching.words import words_of

_SLIP_ODDS, _STALE_ODDS, _SLIP_ODDS_IN_TABLE = 1.0, 1.8, 3.0
"""How much more probable its digits must be as a slip than otherwise, for a number to disagree."""
_LEAST_RIVAL, _LEAST_ECHO, _LEAST_RIVAL_IF_VOUCHED_FOR, _LEAST_RIVAL_IF_SHORT = 0.03, 0.06, 0.2, 0.35
"""How expected a value must be for a number to disagree with it."""
_GOOD_FIT = 10.0
"""A number that fits some value so many times better than chance is not called a slip for another."""
_CHANGES = frozenset(words_of("difference gain improvement effect estimate pp lift"))


def slip_for(tabled: TableTracing, place: Place, weighing: Weighing) -> Lead | None:
    is_precise = place.figures > 1 if place.at else place.figures > 2 and (place.has_fraction or not place.is_round)
    if place.is_vague or place.is_label or not is_precise or weighing.support > _GOOD_FIT * weighing.chance:
        return None
    rival = weighing.rival
    return rival if rival and _is_slip(place, weighing, rival) and _is_meant(tabled, place, rival) else None


def _is_slip(place: Place, weighing: Weighing, rival: Lead) -> bool:
    value = rival.value
    is_mistyped = place.units_from(value) <= NEAR_UNITS or abs(abs(value) - place.swapped) < place.unit / 2
    # It is common to be merely like another count, or like a round value such as chance.
    may_be_stale = place.has_fraction and abs(math.remainder(value, 100 * place.unit)) > place.unit / 1000
    if rival.probability < _least_rival(place, rival) or not (is_mistyped or may_be_stale):
        return False
    odds = _SLIP_ODDS_IN_TABLE if place.at else _SLIP_ODDS if is_mistyped else _STALE_ODDS
    return weighing.slip >= odds * (weighing.chance + weighing.support)


def _least_rival(place: Place, rival: Lead) -> float:
    if place.figures < 3:
        return 1 if place.is_beside_citation else _LEAST_RIVAL_IF_SHORT
    if place.is_repeated or place.is_beside_citation:
        return _LEAST_RIVAL_IF_VOUCHED_FOR
    return _LEAST_ECHO if rival.is_echo else _LEAST_RIVAL


def _is_meant(tabled: TableTracing, place: Place, rival: Lead) -> bool:
    """Nearness alone accuses no number: the words must name the rival's record, or a neighbour must come from it."""
    index = tabled.index
    if rival.fact < 0 or is_too_coarse(index, place, rival):
        return rival.fact < 0
    has_company = any(index.kin[RECORD, fact] == index.kin[RECORD, rival.fact] for fact in facts_beside(tabled, place))
    if place.mention.printed.sign == "+" and _CHANGES.isdisjoint(index.words(rival.fact)):
        # A change is no slip for the level that it is a change in.
        return has_company or rival.is_echo
    is_named = names_record(index, place, rival.fact) or names_measure(index, place, rival.fact)
    return has_company or rival.is_echo or is_named or rival.probability > NAMED
