import ast
from collections.abc import Iterator

from findings.base.problems import MistakeError
from findings.checks.evaluation import Evaluated
from findings.checks.rule import Breach, rule
from findings.evidence.expressions import evaluate
from findings.evidence.functions import truth
from findings.evidence.syntax import parse
from findings.evidence.values import describe


@rule(
    "false-assertion",
    "error",
    wrong="It was [below the ceiling]{? run.auc < run.ceiling}.",
    right="It was [above the ceiling]{? run.auc > run.ceiling}.",
)
def check(passage: Evaluated) -> Iterator[Breach]:
    """Words stand on a condition that is false, or that cannot be decided."""
    for binding, value in passage.values.items():
        if binding.kind != "assertion" or value.data is True or not (value.sources or isinstance(value.data, list)):
            continue
        try:
            held = truth(value)
        except MistakeError as mistake:
            yield Breach(binding, mistake.message, mistake.hint)
            continue
        why = "is false" if held is False else "cannot be decided: a value is null or NaN, or a list is empty"
        message = f'"{binding.words[:80]}" needs `{binding.argument}`, which {why}'
        yield Breach(binding, message, f"{_sides(passage, binding.argument)}Say what holds.")


def _sides(passage: Evaluated, expression: str) -> str:
    tree = parse(expression)
    operands = [tree.left, *tree.comparators] if isinstance(tree, ast.Compare) else []
    named = [operand for operand in operands if not isinstance(operand, ast.Constant)]
    values = ((operand, evaluate(operand, passage.grounds.roots, passage.row)) for operand in named)
    return "".join(f"{ast.unparse(operand)} is {describe(value.data)}. " for operand, value in values)
