from collections.abc import Iterator

from findings.checks.evaluation import Evaluated
from findings.checks.rule import Breach, rule


@rule("unsourced-number", "error", wrong="It scored 0.97.", right="It scored [0.97]{= run.auc}.")
def check(passage: Evaluated) -> Iterator[Breach]:
    """A quantity has no span and is not declared under `given`, so nothing says where it comes from."""
    for mention in passage.unbound:
        text = mention.printed.text
        hint = f"Write [{text}]{{= path}} (`findings bind` may find it), or list it under `given`."
        yield Breach(mention, f"{text} has no source", hint)
