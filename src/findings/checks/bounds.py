"""When the words before a checked number make it a bound on its own value."""

import re

from findings.base.patterns import lazy
from findings.checks.evaluation import Bound, Evaluated
from findings.checks.phrases import Relation, is_p, relation_after, relation_before

_NAMES_A_LEVEL = lazy(
    r"(?i)thresh|cut|\bbar\b|limit|ceiling|floor|quantile|percentile|\b[pq]\d|critical|median|baseline|chance|alpha"
)
_ONLY_LINKS = lazy(r" ?[^\s,()]*[,)]? ?\(?(?:(?:is|was|which|that|still|well|just|far|slightly) )*")


def claimed_bound(passage: Evaluated, bound: Bound) -> Relation | None:
    """None where the value is what something else is held against, as in "0.90, below 0.91" or "above the cut-off"."""
    mention = bound.mention
    if not (relation := relation_before(mention) or relation_after(mention)) or mention.is_within("assertion"):
        return None
    if passage.grounds.roots.origin(bound.value.sources) == "plan" or _NAMES_A_LEVEL.search(str(bound.value.key)):
        return None
    if (
        is_p(mention)
        or relation.follows
        or re.match(r"at |within|no |up to", relation.words)
        or not (at := passage.places[mention])
    ):
        return relation
    earlier, start = passage.mentions[at - 1], mention.start - len(relation.words)
    is_compared = not earlier.is_name and _ONLY_LINKS.fullmatch(passage.passage.text.value, earlier.end, start)
    return None if is_compared else relation
