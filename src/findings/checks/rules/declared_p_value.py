import re
from collections.abc import Iterator

from findings.checks.evaluation import Evaluated
from findings.checks.phrases import ends_in_p
from findings.checks.rule import Breach, rule

_SETS_A_LEVEL = re.compile(r"threshold|level|alpha|α|criteri|consider|cut-?off|set at|[*†]", re.IGNORECASE)


@rule(
    "declared-p-value",
    "note",
    wrong='given: {"0.05": the level}\n---\nThe effect was clear, p < 0.05.',
    right='given: {"0.05": the level}\n---\nThe effect was clear, p [< 0.05]{= run.p}.',
)
def check(passage: Evaluated) -> Iterator[Breach]:
    """A p value passes only because its digits are declared under `given`, so nothing checks it."""
    for mention in (binding.mentions[0] for binding in passage.bindings if binding.kind == "given"):
        text, before = mention.printed.text, mention.before(50)
        if mention.printed.relation and ends_in_p(before) and not _SETS_A_LEVEL.search(before):
            hint = f"If it reports a result, bind {text} to it."
            yield Breach(mention, f"p {text} is only declared under `given`, so nothing checks it", hint)
