"""Holding back a match whose sentence names another value, since once it is written a wrong number looks checked."""

import re

from findings.base.problems import FindingsError, MistakeError
from findings.evidence.expressions import Roots, evaluate
from findings.evidence.values import Value, is_number, leaves
from findings.matching.matcher import Match

_SUBJECT = re.compile(r"(\w+) (?:was|is|of|=|reached) (?:about |only )?\Z")
_WORD = re.compile(r"[a-z]+")
_MOST_VALUES = 2_000


def unless_misnamed(proposal: Match, roots: Roots) -> Match:
    """In "the AUC was 0.912", a file's `auc` is the better source than its `ceiling`, whatever their digits."""
    mention = proposal.mention
    if proposal.state != "matches" or not (subject := _SUBJECT.search(mention.before(60).lower())):
        return proposal
    try:
        file = evaluate(proposal.candidates[0].expression, roots)
    except (MistakeError, FindingsError):
        return proposal
    labels = set[str]()
    while file.parent and isinstance(file.parent.data, dict):
        labels, file = labels | _stems(str(file.key)), file.parent
    named = _named(file, subject[1]) if labels and labels.isdisjoint(_stems(mention.sentence)) else []
    if named and not any(mention.printed.is_true_of(value.data * scale) for value in named for scale in (1, 100)):
        proposal.state = "possible"
    return proposal


def _stems(words: str) -> set[str]:
    return {word[:3] for word in _WORD.findall(words.lower())}


def _named(file: Value, word: str) -> list[Value]:
    return [leaf for leaf in leaves(file, _MOST_VALUES) if str(leaf.key).lower() == word and is_number(leaf.data)]
