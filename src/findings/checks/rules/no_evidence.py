from collections.abc import Iterator

from findings.base.problems import MistakeError
from findings.checks.dependence import Dependence, typed_fractions
from findings.checks.evaluation import Evaluated
from findings.checks.rule import Breach, rule
from findings.evidence.values import Value

HINT = "Bind it to a result, declare it under `given`, or mark it {from @source}."
_READS_NOTHING = "reads no result and no plan"
_IGNORES_IT = "gives the same whatever the evidence holds"


@rule("no-evidence", "error", wrong="It scored [0.99]{= run.auc * 0 + 0.99}.", right="It scored [0.97]{= run.auc}.")
def check(passage: Evaluated) -> Iterator[Breach]:
    """An expression reads no result and no plan, or gives the same whatever they hold.

    A typed value would then pass for a checked one.
    """
    typed = {bound.binding for bound in passage.numbers if not bound.value.sources}
    for binding, value in passage.values.items():
        if binding in typed or not (value.sources or isinstance(value.data, list)):
            yield Breach(binding, f"`{binding.argument}` {_READS_NOTHING}", HINT)
        elif not value.path and passage.grounds.dependence.is_typed(binding.argument):
            yield Breach(binding, f"`{binding.argument}` {_IGNORES_IT}", HINT)
    for bound in (bound for bound in passage.exact if not bound.value.path):
        printed, expression = bound.mention.printed, bound.binding.argument
        is_repeated = any(map(printed.matches, typed_fractions(expression)))
        if is_repeated and not passage.grounds.dependence.is_typed(expression):
            yield Breach(bound.binding, f"{printed.text} is typed into `{expression}`, and comes out again", HINT)


def require_evidence(value: Value, expression: str, dependence: Dependence | None = None) -> None:
    """For the cells and points of generated tables and charts, which have no span."""
    if not value.sources:
        raise MistakeError(f"`{expression}` {_READS_NOTHING}", HINT, check.code.name)
    if dependence and not value.path and dependence.is_typed(expression):
        raise MistakeError(f"`{expression}` {_IGNORES_IT}", HINT, check.code.name)
