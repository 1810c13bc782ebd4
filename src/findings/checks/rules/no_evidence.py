from collections.abc import Iterator

from findings.base.problems import MistakeError
from findings.checks.evaluation import Evaluated
from findings.checks.rule import Breach, rule
from findings.evidence.values import Value

HINT = "Bind it to a result, declare it under `given`, or mark it {from @source}."


@rule("no-evidence", "error", wrong="It scored [0.97]{= 0.97}.", right="It scored [0.97]{= run.auc}.")
def check(passage: Evaluated) -> Iterator[Breach]:
    """An expression reads no result and no plan, so a typed value would pass for a checked one."""
    typed = {bound.binding for bound in passage.numbers if not bound.value.sources}
    for binding, value in passage.values.items():
        if binding in typed or not (value.sources or isinstance(value.data, list)):
            yield Breach(binding, f"`{binding.argument}` reads no result and no plan", HINT)


def require_evidence(value: Value, expression: str) -> None:
    """For the cells and points of generated tables and charts, which have no span."""
    if not value.sources:
        raise MistakeError(f"`{expression}` reads no result and no plan", HINT, check.code.name)
