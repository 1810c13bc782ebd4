from collections.abc import Iterator

from findings.checks.evaluation import Evaluated
from findings.checks.rule import Breach, rule


@rule("number-in-formula", "note", wrong="It is $y = 12.1 x + 1$.", right="It is $y = [12.1]{= run.mean} x + 1$.")
def check(passage: Evaluated) -> Iterator[Breach]:
    """A coefficient of a formula has more figures than a constant usually has, and is not checked.

    A number that a formula reports, as in `$t(28) = 9.2$`, needs a source like any other.
    """
    for mention in passage.mentions:
        is_loose = mention.is_within("coefficient") and not any(map(mention.is_within, ("from", "given", "name")))
        if is_loose and passage.grounds.given.meaning(mention) is None:
            text = mention.printed.text
            hint = f"If it was fitted, write [{text}]{{= path}}; if it is a constant, [{text}]{{given its meaning}}."
            yield Breach(mention, f"{text} in this formula is not checked", hint)
