from collections.abc import Iterator

from findings.checks.evaluation import Evaluated
from findings.checks.phrases import is_p
from findings.checks.rule import Breach, rule
from findings.manuscript.model import BY_THE_AUTHOR


@rule("result-as-name", "error", wrong="It scored [97%]{name}.", right="It ran on a [Blue 9000]{name}.")
def check(passage: Evaluated) -> Iterator[Breach]:
    """What is marked as a name is a percentage, a bound, a p value or a bare fraction, and would pass unmarked."""
    for mention in passage.mentions:
        span = next((mark for mark in mention.within if (mark.kind, mark.argument) == ("name", BY_THE_AUTHOR)), None)
        if not span or not mention.is_name:
            continue
        printed, is_bare = mention.printed, not any(map(str.isalpha, passage.passage.text.value[span.start : span.end]))
        is_fraction = is_bare and 0 < abs(printed.size) < 1 and not mention.is_within("maths")
        if is_fraction or printed.shift == -2 or printed.relation or (printed.decimals and is_p(mention)):
            hint = "Bind it, or declare it with {given MEANING}."
            yield Breach(mention, f"{printed.text} is a quantity, not a name", hint)
