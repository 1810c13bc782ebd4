from collections.abc import Iterator

from findings.checks.evaluation import Evaluated
from findings.checks.rule import Breach, rule


@rule("wrong-text", "error", wrong="[S3]{= run.best} did best.", right="[S2]{= run.best} did best.")
def check(passage: Evaluated) -> Iterator[Breach]:
    """A span's words are not the text that its expression gives."""
    for binding in passage.texts if passage.row is None else ():
        if (value := passage.values[binding]).data != binding.words and value.sources:
            message = f"the paper says {binding.words}, but `{binding.argument}` is {value.data}"
            yield Breach(binding, message, "Say what holds.")
