from collections.abc import Iterator

from findings.checks.evaluation import Evaluated
from findings.checks.phrases import is_zero_p
from findings.checks.rule import Breach, rule


@rule("zero-p-value", "error", wrong="p = [0.000]{= run.p}", right="p [< 0.001]{= run.p}")
def check(passage: Evaluated) -> Iterator[Breach]:
    """A p value is printed as zero, or as less. It never is, even where a program has stored it so."""
    bounds = {bound.mention: bound for bound in passage.numbers}
    quoted = {mention for binding in passage.bindings if binding.kind == "from" for mention in binding.mentions}
    for mention in passage.mentions if passage.row is None else ():
        bound = bounds.get(mention)
        if is_zero_p(mention, bound.value if bound else None) and mention not in quoted and (not bound or bound.agrees):
            message = f"a p value is never zero, and this is {mention.printed.text}"
            yield Breach(mention, message, "Write an inequality such as < 0.001.")
