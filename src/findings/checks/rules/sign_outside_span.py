import re
from collections.abc import Iterator

from findings.base.patterns import lazy
from findings.checks.bounds import claimed_bound
from findings.checks.evaluation import Bound, Evaluated
from findings.checks.phrases import is_p
from findings.checks.rule import Breach, rule

_LOOSE_MINUS = lazy(r"(?:^|[^\w\s%)\]}]|[^\d%\s]\s)[-−–][$€£]?\Z|[=≈(]\s?[-−]\s\Z")
_MINUS_IN_MATHS = lazy(r"(?:^|[=<>(\[,&]|\\(?:approx|sim|to|[lg]eq?))\s*\{?-\}?\s*(?:\\\w+\{)?\Z")
_OTHER_DASH = lazy(r"[‐‑‒—﹣－˗⁻](?<![^\s=≈(\[].)\Z")
_MINUS_IN_WORDS = lazy(
    r"(?:^|[=(:]\s?|\b(?:was|were|is|are|of|to|at|by|from|and|between|reached|only|about"
    r"|gave|averaged|scored|yielded|had|became|remained)\s)(?:minus|negative)\s\Z"
    r"|\b(?:an?|the)\sminus\s\Z",
    re.IGNORECASE,
)


@rule("sign-outside-span", "note", "error", wrong="BF > [12]{= run.mean}", right="BF [> 12]{= run.mean}")
def check(passage: Evaluated) -> Iterator[Breach]:
    """A sign before a number changes what it says, and is not checked with it.

    It is an error for a minus, as a sign or a word, and for `<` or `>` before a p value.
    """
    for bound in passage.numbers:
        if _has_loose_minus(bound):
            message = "the minus sign is outside the span, where it is not checked"
            yield Breach(bound.binding, message, "Move it inside.", severity="error")
    for bound in passage.exact:
        mention, text = bound.mention, bound.mention.printed.text
        if bound.value.data > 0 and _has_other_minus(mention.before(30)) and not bound.expression.startswith("-"):
            hint = f"If the value is negative in its file, write −{text}, or bind it with a minus: = -path."
            yield Breach(mention, f"this reads as −{text}, but its value is positive", hint, severity="error")
        elif bound.binding.mark and (relation := claimed_bound(passage, bound)) and not relation.is_in_words:
            yield Breach(
                mention,
                f"the sign before {text} is outside the span, which checks that the value equals it",
                "Write = before it, or move the sign inside the brackets.",
                severity="error" if is_p(mention) else "note",
            )


def _has_other_minus(before: str) -> bool:
    is_in_words = before[:-1].lower().endswith(("minus", "negative"))
    return bool((_MINUS_IN_WORDS if is_in_words else _OTHER_DASH).search(before))


def _has_loose_minus(bound: Bound) -> bool:
    mention, span = bound.mention, bound.binding.mark
    if not span or mention is not bound.binding.mentions[0] or bound.binding.words[0] in "-−":
        return False
    text = mention.passage.text.value
    if maths := next((mark for mark in mention.within if mark.kind == "maths"), None):
        return bool(_MINUS_IN_MATHS.search(text[max(maths.start, span.start - 30) : span.start]))
    return bool(_LOOSE_MINUS.search(text[max(0, span.start - 4) : span.start]))
