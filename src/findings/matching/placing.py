"""From mentions to places: the words that speak for each number, in a sentence or in a table."""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from findings.manuscript.mentions import Mention
from findings.manuscript.model import Manuscript, Passage, grids_in
from findings.matching.places import Place, Role
from findings.matching.tables.layout import lay_out
from findings.matching.words import initials, located_words, words_of

_SENTENCE_END = re.compile(r"(?<!\bvs)(?<!\bal)(?<!e\.g)(?<!i\.e)(?<!Fig)[.!?]\s+(?=[A-Z(\[“\"])")
_REACH = 50
"""Characters over which a word's claim on a number falls to about half."""
_LATER = 1.7
"""Words after a number count as so much further away."""
_OWN_NAME, _OWN_NEAR, _OWN_FAR = 1.3, 1.25, 0.5
_OTHERS_NEAR, _OTHERS_FAR, _LAST_SENTENCE, _SECTION = 0.6, 0.4, 0.25, 0.15
"""How strongly a word speaks for a number, by where it stands."""
_OWN_ITEM, _OWN_BLOCK = 0.9, 0.5
_LONGEST_BLOCK = 3_000
_OTHERS_LATER = 0.7
_BREAK = re.compile(r"[,;]|\b(?:and|but|versus|vs|against|while|whereas|than|compared)\b")
_NAMED_AS = re.compile(r"([^\W\d][\w²-]*)(?:\([\d., ]+\))?\s*[=<>≤≥≈:]\s*$")
_COUNTED = re.compile(r" ([a-z]{3,})")
_ROLE_WORDS: dict[Role, dict[str, float]] = {
    "": {},
    "centre": {"mean": 0.55, "est": 0.55},
    "spread": {"sd": 1.0, "se": 0.9, "ci": 0.55, "half": 0.55},
    "low": {"lo": 1.1, "min": 1.1, "ci": 1.1, "#0": 1.1},
    "high": {"hi": 1.1, "max": 1.1, "ci": 1.1, "#1": 1.1},
}
_BEFORE_SPREAD = re.compile(r"\s*(?:±|\+/-)\s*|\s*[(,]\s*(?:SD|SE|s\.d\.)\s*[=:]?\s*")
_BEFORE_INTERVAL = re.compile(r"\s*(?:[a-z]+ ){0,2}[(\[,;]\s*(?:\d\d ?% ?)?(?:\w{2,3}[:,=]? ?)?[(\[]?")
_IN_LIST = re.compile(r"\s*(?:/|→|,|,? and|,? or|to|vs\.?|versus)\s*")
_DEFINED_AS = re.compile(r"\\([A-Za-z]+)\}?\s?\{[^{}]{0,8}$")


def places_of(manuscript: Manuscript, mentions: list[Mention]) -> list[Place]:
    places = [Place(mention, order) for order, mention in enumerate(mentions)]
    within: dict[Passage, list[Place]] = {}
    for place in places:
        within.setdefault(place.mention.passage, []).append(place)
    for own in within.values():
        _give_roles(own)
    for number, grid in enumerate(grids_in([*manuscript.abstract, *manuscript.blocks])):
        lay_out(number, grid, within)
    written = dict.fromkeys(manuscript.passages())
    rarity = _rarity([*written, *within])
    first_sentence = 0
    for passage, own in within.items():
        first_sentence += _hear_sentences(passage, [place for place in own if not place.at], rarity, first_sentence)
    typed = Counter(
        size for size, _ in {(p.mention.printed.size, p.mention.digits_range.in_source()) for p in places if not p.at}
    )
    for place in places:
        place.is_repeated = typed[place.mention.printed.size] > 1
        for word, strength in _ROLE_WORDS[place.role].items():
            # A caption may say which kind of spread it is.
            place.hear([word], strength + place.words.get(word, 0) * (place.role == "spread"))
        place.hear(words_of("threshold alpha") * place.sets_a_bar, 1)
        place.hear(("pct",) * place.is_percent, 0.4)
        source, start, _ = place.mention.digits_range.in_source()
        if place.mention.passage not in written:
            _hear_block(place, source.value, start)
        # A macro's name says what its number is.
        if (defined := _DEFINED_AS.search(source.value, max(0, start - 70), start)) and re.search(
            r"command|\\def", source.value[max(0, defined.start() - 16) : defined.start()]
        ):
            place.hear(words_of(defined[1]), 1)
    return places


def _hear_block(place: Place, source: str, at: int) -> None:
    """A chart's words are about what it plots, and a note in a list of its rows is about that row."""
    opening, line = source.rfind("\n```", 0, at), source.rfind("\n", 0, at) + 1
    if opening >= 0 and source[opening + 4].isalpha():
        place.hear(
            [*filter(str.isalpha, words_of(source[opening : source.find("\n```", at)][:_LONGEST_BLOCK]))], _OWN_BLOCK
        )
        if source[line:at].lstrip().startswith("- "):
            place.hear([*filter(str.isalpha, words_of(source[line : source.find("\n", at)]))], _OWN_ITEM)


def _give_roles(places: list[Place]) -> None:
    text = places[0].mention.passage.text.value
    if text[: places[0].mention.start].strip() == "±":
        places[0].role = "spread"
    pairs = [(first, second, text[first.mention.end : second.mention.start]) for first, second in pairwise(places)]
    for first, second, between in pairs:
        if _BEFORE_SPREAD.fullmatch(between):
            first.role, second.role = first.role or "centre", "spread"
        elif not first.role and _are_ends(first.mention, second.mention, between or second.mention.printed.sign):
            first.role, second.role = "low", "high"
    for first, second, between in pairs:
        if second.role == "low" and not first.role and _BEFORE_INTERVAL.fullmatch(between):
            first.role = "centre"
    for first, second, _ in pairs:
        if second.role in ("spread", "low", "high") and first.role == "centre":
            second.centre = first
        elif second.role == "high":
            second.centre = first.centre
    # A unit is said once for an estimate with its interval, a range or a list.
    for first, second, between in pairs:
        is_one_estimate = second.role in ("spread", "high") or (first.role, second.role) == ("centre", "low")
        if is_one_estimate or _IN_LIST.fullmatch(between):
            first.shares_unit_with.append(second)
            second.shares_unit_with.append(first)


def _are_ends(first: Mention, second: Mention, between: str) -> bool:
    """Of an interval or a range, and not of a change "from 3 to 5"."""
    if first.before(6).endswith("from ") and "rang" not in first.before(25):
        return False
    if first.printed.size > second.printed.size > 0 and between.strip() == "to":
        return False
    is_bracketed = re.search(r"(?:[\[(]|CI[:,=]? ?)$", first.before(6)) and second.after(1) in ("]", ")", ";")
    return between.strip() in ("-", "–", "—", "to") or bool(is_bracketed and between.strip() in (",", ";"))


def _rarity(passages: list[Passage]) -> dict[str, float]:
    """From 0 for a word in every sentence to 1 for a word in few."""
    sentences = [
        part
        for passage in dict.fromkeys(passages)
        for part in _SENTENCE_END.split(passage.text.value)
        if len(part) > 30
    ]
    counts = Counter(word for sentence in sentences for word in {word for word, _ in located_words(sentence)})
    total = len(sentences) + 20
    return {word: min(1, math.log(total / count) / math.log(total / 4)) for word, count in counts.items()}


def _hear_sentences(passage: Passage, places: list[Place], rarity: dict[str, float], first: int) -> int:
    """Returns how many sentences the passage has."""
    text = passage.text.value
    starts = [0, *(end.end() for end in _SENTENCE_END.finditer(text))] if places else [0]
    sentences = [text[start:end] for start, end in pairwise([*starts, len(text)])]
    heard: dict[int, list[tuple[str, int, float]]] = {}

    def words_in(at: int) -> list[tuple[str, int, float]]:
        if at not in heard:
            plain = [(word, start, _worth(word, rarity)) for word, start in located_words(sentences[at])]
            heard[at] = plain + [(word, start, 0.45) for word, start in initials(sentences[at])]
        return heard[at]

    for at, together in groupby(places, lambda place: bisect_right(starts, place.mention.start) - 1):
        groups = _tied_groups(list(together))
        spans = [(group[0].mention.start - starts[at], group[-1].mention.end - starts[at]) for group in groups]
        for number, group in enumerate(groups):
            words = list(_claims(sentences[at], words_in(at), spans, number))
            for place in group:
                place.sentence = first + at
                place.beside = [
                    other for near in groups[max(0, number - 6) : number + 7] for other in near if other is not place
                ]
                place.hear(words_of(passage.section), _SECTION)
                for earlier in range(max(0, at - 3), at):
                    share = _LAST_SENTENCE if earlier == at - 1 else _SECTION
                    place.hear_each([(word, worth * share) for word, _, worth in words_in(earlier) if word.isalpha()])
                place.hear_each(words)
                if named := _NAMED_AS.search(place.mention.before(30) + place.mention.printed.relation):
                    place.hear(words_of(named[1]), _OWN_NAME)
                if (
                    not place.has_fraction
                    and not place.is_percent
                    and (counted := _COUNTED.match(place.mention.after(30)))
                ):
                    place.hear(words_of(counted[1]), _OWN_NAME)
    return len(starts)


def _tied_groups(places: list[Place]) -> list[list[Place]]:
    """A value and its interval or its spread share their words."""
    groups: list[list[Place]] = []
    for place in places:
        if groups and (place.role in ("spread", "high") or (place.role == "low" and groups[-1][-1].role == "centre")):
            groups[-1].append(place)
        else:
            groups.append([place])
    return groups


def _claims(
    sentence: str, words: list[tuple[str, int, float]], spans: list[tuple[int, int]], own: int
) -> Iterator[tuple[str, float]]:
    """How strongly each word of a sentence speaks for one of its numbers. Those beyond another speak less."""
    start, end = spans[own]
    previous = spans[own - 1][1] if own else 0
    following = spans[own + 1][0] if own + 1 < len(spans) else len(sentence)
    # In "3 for A and 4 for B", the words up to the break go with the number before.
    opening = cut.start() if own and (cut := _BREAK.search(sentence, previous, start)) else previous
    closing = cut.start() if (cut := _BREAK.search(sentence, end, following)) else following
    for word, position, worth in words:
        distance = start - position if position < start else _LATER * (position - end)
        if start <= position < end or distance > 20 * _REACH:
            continue
        nearness = math.exp(-distance / _REACH)
        if opening <= position < closing:
            yield word, worth * (_OWN_FAR + (_OWN_NEAR - _OWN_FAR) * nearness)
        else:
            yield (
                word,
                worth
                * (_OTHERS_FAR + (_OTHERS_NEAR - _OTHERS_FAR) * nearness)
                * (1 if position < start else _OTHERS_LATER),
            )


def _worth(word: str, rarity: dict[str, float]) -> float:
    is_slight = word[0].isdigit() or (len(word) == 1 and word not in "pqnrdtfz")
    return (0.45 + 0.55 * rarity.get(word, 1)) * (0.45 if is_slight else 1)
