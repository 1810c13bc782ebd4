from collections.abc import Iterator

from findings.checks.evaluation import Evaluated
from findings.checks.phrases import is_zero_p
from findings.checks.rule import Breach, rule


@rule("zero-p-value", "error", wrong="p = [0.000]{= run.p}", right="p [< 0.001]{= run.p}")
def check(passage: Evaluated) -> Iterator[Breach]:
    """A p value is printed as zero, or as less. It never is, even where a program has stored it so."""
    for mention in passage.mentions if passage.row is None else ():
        if mention.printed.size:
            continue
        bound, binding = passage.bound_of.get(mention), passage.binding_of.get(mention)
        is_quoted = binding and binding.kind == "from"
        if is_zero_p(mention, bound.value if bound else None) and not is_quoted and (not bound or bound.agrees):
            message = f"a p value is never zero, and this is {mention.printed.text}"
            yield Breach(mention, message, "Write an inequality such as < 0.001.")
