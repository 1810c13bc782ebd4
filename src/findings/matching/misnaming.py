"""A sentence that names one thing is not matched to another that happens to have its digits."""

from findings.matching.facts.index import FactIndex
from findings.matching.facts.likelihoods import Likelihoods
from findings.matching.facts.naming import Naming
from findings.matching.leads import Lead
from findings.matching.places import Place
from findings.matching.words import words_in, words_of

_HINTED = 0.4
_PLAINLY = 0.5
_SAID, _UNSAID = 0.7, 0.2
"""How strongly a word must speak for a number to name its source, and how faintly to be absent."""


def names_record(index: FactIndex, place: Place, fact: int) -> bool:
    record, measure = index.record_of(fact), index.measure_of(fact)
    labels = [label for label in (*record.labels, *record.described) if label != "all"] or measure.labels
    is_overall = "all" in record.labels and place.words.get(measure.part.partition(" ")[0], 0) < _HINTED
    return not is_overall and any(place.words.get(word, 0) >= _HINTED for label in labels for word in words_of(label))


def names_measure(index: FactIndex, place: Place, fact: int) -> bool:
    labels = [*filter(None, index.measure_of(fact).labels)] or [index.origin_of(fact).name]
    words = [word for label in labels for word in words_of(label)]
    words = [word for word in words if len(word) > 2] or words
    return 2 * sum(place.words.get(word, 0) >= _SAID for word in words) >= len(words) > 0


def names_another_measure(naming: Naming, place: Place, lead: Lead) -> bool:
    """Whether the words say nothing of this lead, and plainly name a value that no number here prints."""
    index = naming.index
    if lead.fact < 0 or any(place.words.get(word, 0) >= _UNSAID for word in words_in(index.labels(lead.fact))):
        return False
    likelihoods = Likelihoods(index, naming.named(place))
    return any(
        probability > _PLAINLY
        and all(place.words.get(word, 0) >= _SAID for word in words_in(index.labels(fact)))
        and not any(other.fits(index.value[fact] * 10.0**lead.power) for other in (place, *place.beside))
        for fact, probability in likelihoods.foremost(1)
    )


def names_a_sibling(index: FactIndex, place: Place, lead: Lead) -> bool:
    """Whether the words have all that tells another record from this lead's, and nothing that tells this from that."""
    if lead.fact < 0:
        return False
    record = index.record_of(lead.fact)
    own, described = words_in(record.labels), words_in(record.described)
    allowed = own.union(word for word, strength in place.words.items() if strength >= _SAID)
    needed = {word for word in own | described if place.words.get(word, 0) >= _UNSAID}
    for sibling in index.siblings(lead.fact):
        its = words_in(index.record_of(sibling).labels)
        if not (needed <= its <= allowed and its - own and own - its):
            continue
        # If it has a number of its own here, the words are about that.
        if not any(other.fits(index.value[sibling] * 10.0**lead.power) for other in (place, *place.beside)):
            return True
    return False
