import re
from collections.abc import Iterator

from findings.checks.evaluation import Evaluated
from findings.checks.rule import Breach, rule

_SCALE = re.compile(
    r"(?:[\s~-]|\\[,; ]|\\(?:text|mathrm)\{)*"
    r"(?i:dozen|hundred|thousand|[mb]illion|trillion|lakh|crore|[bt]n|mln|bln)s?\b"
    r"|[kMB]\b|\s?[KMB](?= (?:[a-z]+s|people)\b)|‰"
    r"|\s?(?:[×x·*✕⨯]|\\times|\\cdot)\s?10(?:\^|[⁻⁺⁰¹²³⁴-⁹]|[-−]\d)|[eE][-−+]?\d"
)
_TIMES_TEN = re.compile(r"\s?[×x·]\s?10(?=\d)")
_IS_IN_THAT_UNIT = re.compile(
    r"(?i)thousand|illion|_(?:k|m|b|bn|mn)\b|[/*] ?1(?:e-?\d|[_0]{3})|\b1(?:e-?\d+|[_0]{3,}) ?\*"
)


@rule(
    "scale-outside-span",
    "error",
    wrong="It cost [12]{= run.mean} million.",
    right="It cost [12 million]{= run.mean * 1e6}.",
)
def check(passage: Evaluated) -> Iterator[Breach]:
    """A word or a power of ten after a number multiplies it, and nothing says that its value is in that unit."""
    for bound in passage.numbers:
        mention, after = bound.mention, bound.mention.after(30)
        is_raised = (ten := _TIMES_TEN.match(after)) and any(
            (mark.kind, mark.start) == ("raised", mention.end + ten.end()) for mark, _ in passage.passage.walk()
        )
        if (is_raised or _SCALE.match(after)) and bound.agrees and not _IS_IN_THAT_UNIT.search(bound.expression):
            message = f"what follows {mention.printed.text} multiplies it, and is not checked with it"
            yield Breach(mention, message, "Make it part of the number, as in [1.2 million]{= …} or [3.7 × 10⁻⁴]{= …}.")
