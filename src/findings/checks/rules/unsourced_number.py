from collections.abc import Iterator

from findings.base.patterns import lazy
from findings.checks.evaluation import Evaluated
from findings.checks.phrases import is_p
from findings.checks.rule import Breach, rule
from findings.manuscript.bindings import Given
from findings.manuscript.mentions import Mention

_MAY_START_A_NAME = lazy(r"(?:(?<=[a-z,] )[A-Z][\w&-]*|\b[A-Z][\w&]*[A-Z]\w*) \Z")


@rule("unsourced-number", "error", wrong="It scored 0.97.", right="It scored [0.97]{= run.auc}.")
def check(passage: Evaluated) -> Iterator[Breach]:
    """A quantity, in prose or reported by a formula, has no span and is not declared, so nothing says what it is.

    With `unsourced: show` in the front matter it is a note, `unchecked-number`, and is published as not checked.
    """
    for mention in () if passage.grounds.shows_unsourced else passage.unbound:
        yield Breach(mention, f"{mention.printed.text} has no source", _hint(mention, passage.grounds.given))


def _hint(mention: Mention, given: Given) -> str:
    text = mention.printed.text
    if (key := next(given.keys_at(mention), None)) and not is_p(mention):
        return (
            f'`given` has {key} as "{given.declared[key]}", which the words here do not say. '
            f"If it is that, write [{text}]{{given {given.declared[key]}}}; if not, bind it."
        )
    hint = f"Write [{text}]{{= path}} (`findings bind` may find it), or list it under `given`."
    if text.isdigit() and (word := _MAY_START_A_NAME.search(mention.before(30))):
        hint += f" If it is a name, write [{word[0]}{text}]{{name}}, or list it under `names` in findings.toml."
    return hint
