from collections.abc import Iterator

from findings.base.patterns import lazy
from findings.checks.evaluation import Evaluated
from findings.checks.rule import Breach, rule
from findings.manuscript.mentions import Mention
from findings.manuscript.model import NOT_PROSE

_SCALE = lazy(
    r"(?:[\s~-]|\\[,; ]|\\(?:text|mathrm)\{)*"
    r"(?i:dozen|hundred|thousand|[mb]illion|trillion|lakh|crore|[bmt]n|mln|bln|per mille)(?:th)?s?\b"
    r"|[kMB]\b|\s?[KMB](?= (?:[a-z]+s|people)\b)|‰"
    r"|\s?(?:[×x·*✕⨯]|\\times|\\cdot)\s?10(?:\^|[⁻⁺⁰¹²³⁴-⁹]|[-−]\d)|[eE][-−+]?\d"
)
_GOES_ON = lazy(r"\.?\d|[¼-¾⅐-⅞]| and a half\b")
# The 1 of x_1 and of \frac12 is no part of the number after it.
_HAS_BEGUN = lazy(r"(?:(?<![_^])(?<!\\frac)\d|\d\.|(?<![^\s=(])\.)\Z")
_TIMES_TEN = lazy(r"\s?[×x·]\s?10(?=\d)")
_IS_IN_THAT_UNIT = lazy(r"(?i)thousand|illion|_(?:k|m|b|bn|mn)\b|[/*] ?1(?:e-?\d|[_0]{3})|\b1(?:e-?\d+|[_0]{3,}) ?\*")


@rule(
    "scale-outside-span",
    "error",
    wrong="It cost [12]{= run.mean} million.",
    right="It cost [12 million]{= run.mean * 1e6}.",
)
def check(passage: Evaluated) -> Iterator[Breach]:
    """A word or a power of ten after a number multiplies it, and nothing says that its value is in that unit.

    So do digits that touch its span.
    """
    for bound in passage.numbers:
        mention, after = bound.mention, bound.mention.after(30)
        if _is_part_of_a_number(mention):
            message = f"{mention.printed.text} is only part of the number that readers see"
            yield Breach(mention, message, "Put the whole number inside the span.")
        is_raised = (ten := _TIMES_TEN.match(after)) and any(
            (mark.kind, mark.start) == ("raised", mention.end + ten.end()) for mark, _ in passage.passage.walk()
        )
        if (is_raised or _SCALE.match(after)) and bound.agrees and not _IS_IN_THAT_UNIT.search(bound.expression):
            message = f"what follows {mention.printed.text} multiplies it, and is not checked with it"
            yield Breach(mention, message, "Make it part of the number, as in [1.2 million]{= …} or [3.7 × 10⁻⁴]{= …}.")


def _is_part_of_a_number(mention: Mention) -> bool:
    """A raised citation beside it is not, nor is a lowered index."""
    text, beside = mention.printed.text, []
    if text[0].isdigit() and _HAS_BEGUN.search(mention.before(8)):
        beside.append(mention.start - 1)
    if text[-1].isdigit() and (more := _GOES_ON.match(mention.after(12))):
        beside.append(mention.end + more.end() - 1)
    marks = [mark for mark, _ in mention.passage.walk() if mark.kind in NOT_PROSE] if beside else []
    return any(all((mark.start <= at < mark.end) == (mark in mention.within) for mark in marks) for at in beside)
