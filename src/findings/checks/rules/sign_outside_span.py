import re
from collections.abc import Iterator
from itertools import pairwise

from findings.checks.evaluation import Evaluated
from findings.checks.rule import Breach, rule
from findings.evidence.values import is_p_value

_LOOSE_MINUS = re.compile(r"(?:^|[^\w\s%)\]]|[^\d%\s]\s)[-−–]\Z")
_RELATION = re.compile(r"(?:(?P<p>\b[pq])\s*)?(?:[<>≤≥]=?|\\[lg]eq?)\s*$", re.IGNORECASE)


@rule("sign-outside-span", "note", "error", wrong="BF > [12]{= run.mean}", right="BF [> 12]{= run.mean}")
def check(passage: Evaluated) -> Iterator[Breach]:
    """A sign before a span changes what the number says, and is not checked with it.

    It is an error for a minus sign, and for `<` or `>` before a p value.
    """
    text = passage.passage.text.value
    for binding in dict.fromkeys(bound.binding for bound in passage.numbers):
        start, in_maths = binding.mark.start if binding.mark else 0, binding.mentions[0].is_within("maths")
        if not in_maths and _LOOSE_MINUS.search(text[max(0, start - 4) : start]) and binding.words[0] not in "-−":
            message = "the minus sign is outside the span, where it is not checked"
            yield Breach(binding, message, "Move it inside.", severity="error")
    for earlier, bound in pairwise([None, *passage.exact]):
        assert bound
        mention = bound.mention
        is_compared = earlier and text[earlier.mention.end : mention.start].strip() in ("<", ">")
        sign = _RELATION.search(mention.before(12))
        is_excused = mention.is_within("assertion") or passage.grounds.roots.origin(bound.value.sources) == "plan"
        if sign and not is_compared and not is_excused:
            yield Breach(
                mention,
                f"the sign before {mention.printed.text} is outside the span, which checks that the value equals it",
                "Write = before it, or move the sign inside the brackets.",
                severity="error" if sign["p"] and is_p_value(bound.value.key) else "note",
            )
