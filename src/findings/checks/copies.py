"""Where each number of a paper stands in a copy that someone has edited. One that is in doubt is not found."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from findings.base.deferred import dataclass
from findings.base.patterns import lazy
from findings.evidence.printed import Printed, numbers_in
from findings.manuscript.anchored import Anchorage, extended, place
from findings.manuscript.conventions import Conventions
from findings.manuscript.mentions import Mention, mentions_in
from findings.manuscript.model import Manuscript, Passage

_WORD = lazy(r"[^\W\d_]+(?:-[^\W\d_]+)?|\d+(?:\.\d+)?")
_in_word = lru_cache(maxsize=20_000)(numbers_in)
_POINTERS = ("citation", "narrative", "footnote", "note")


@dataclass
class Compared:
    same: list[Mention]
    changed: list[tuple[Mention, Mention]]
    """Each as the paper has it, and as the copy does."""
    lost: list[Mention]
    added: list[Mention]
    reworded: list[Mention]
    """Those of `same` whose words have changed."""
    unread: list[str]
    """Those that this format does not hold as text, as in a formula that became a picture."""


def compared(paper: Manuscript, copy: Manuscript, conventions: Conventions, marked: list[tuple[str, str]]) -> Compared:
    """`marked` has each of the paper's numbers as printed, after the words that lead to it.

    Those are followed even where they look like a name, a word or a citation.
    """
    keys = [(lead, text, _key(number)) for lead, text in marked for number in numbers_in(text, conventions.mark)]
    known, placed = {key for _, _, key in keys}, {(lead.rstrip()[-1:], key) for lead, _, key in keys}
    ours, theirs = (_numbers(each, conventions, known, placed) for each in (paper, copy))
    followed = {f"given {at}": mention for at, mention in enumerate(ours) if not mention.is_name}
    anchors = extended("", "copy", Anchorage(paper, ours), {mention: name for name, mention in followed.items()})
    placement = place(anchors, "copy", Anchorage(copy, theirs))
    places: dict[str, list[Mention]] = defaultdict(list)
    for mention, name in placement.answers.items():
        places[name].append(mention)
    pairs = [(mention, other) for name, mention in followed.items() for other in places[name]]
    same = [other for mention, other in pairs if _meaning(mention.printed) == _meaning(other.printed)]
    unseen = Counter(key for _, _, key in keys) - Counter(_key(mention.printed) for mention in followed.values())
    drifted = set(placement.drifted)
    return Compared(
        same,
        [(mention, other) for mention, other in pairs if _meaning(mention.printed) != _meaning(other.printed)],
        [mention for name, mention in followed.items() if not places[name]],
        [mention for mention in theirs if not mention.is_name and mention not in placement.answers],
        [mention for mention in same if mention in drifted],
        list(dict.fromkeys(text for _, text, key in keys if key in unseen)),
    )


def _key(printed: Printed) -> str:
    return printed.digits.casefold()


def _meaning(printed: Printed) -> tuple[Decimal, int, object, str, str]:
    """0.50 is not 0.5, which claims another precision; but .5 is."""
    return printed.size, printed.shift, printed.size.as_tuple().exponent, printed.relation, printed.currency


def _numbers(
    manuscript: Manuscript, conventions: Conventions, known: set[str], placed: set[tuple[str, str]]
) -> list[Mention]:
    found = []
    for passage in manuscript.passages():
        seen = mentions_in(passage, conventions)
        pointers = [mark for mark, _ in passage.walk() if mark.kind in _POINTERS]
        for mention in sorted([*seen, *_unseen(passage, seen, conventions)], key=lambda mention: mention.start):
            is_pointer = any(mark.start <= mention.start < mark.end for mark in pointers)
            if (key := _key(mention.printed)) in known:
                is_placed = (mention.before(12).rstrip()[-1:], key) in placed
                mention.is_name &= (is_pointer or _is_label(mention)) and not is_placed
            found.append(mention)
    return found


def _is_label(mention: Mention) -> bool:
    """As in Table 2, [2] and F2."""
    before = mention.before(12)
    is_cited = re.search(r"\[[\d,–\s]*\Z", before) and re.match(r"[\d,–\s]*\]", mention.after(20))
    return bool(is_cited or re.search(r"(?:Table|Figure|Equation|Version)\s\Z|[A-Za-z]\Z", before))


def _unseen(passage: Passage, seen: list[Mention], conventions: Conventions) -> list[Mention]:
    """Number words, and digits in formulas and code, which a reader of manuscripts passes over."""
    taken = {at for mention in seen for at in range(mention.start, mention.end)}
    found = []
    for word in _WORD.finditer(passage.text.value):
        if (numbers := _in_word(word[0], conventions.mark)) and taken.isdisjoint(range(*word.span())):
            for printed in numbers:
                start, end = word.start() + printed.start, word.start() + printed.end
                found.append(Mention(passage, start, end, replace(printed, start=start, end=end), (), True))
    return found
