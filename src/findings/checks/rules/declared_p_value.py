import re
from collections.abc import Iterator

from findings.base.patterns import lazy
from findings.checks.evaluation import Evaluated
from findings.checks.phrases import is_p
from findings.checks.rule import Breach, rule
from findings.manuscript.mentions import Mention

_SETS_A_LEVEL = lazy(
    r"(?:(?:threshold|significance|alpha|α|criteri\w+|cut-?off|\bset|defined)(?: level)?|\bthe level)"
    r"(?: was| is)?(?: of| at| as| to|:| ?=)? \(?(?:[\w-]+ )?[pq]\b|(?:significance|FDR) (?:threshold|level)"
    r"|(?:consider|regard|deem|treat|count|call|declar|tak|accept)\w* (?:\S+ ){0,7}significan"
    r"|\b(?:if|when|whenever|requir\w+) (?:\S+ ){0,3}[pq]\b",
    re.IGNORECASE,
)
_OTHER_P = lazy(r"(?i)dropout|probabilit|sampling|nucleus|quantile|bernoulli|binomial|proportion|mask|norm\b")


@rule(
    "declared-p-value",
    "error",
    wrong='given: {"p < 0.05": the level}\n---\nThe effect was clear, p < 0.05.',
    right='given: {"p < 0.05": the level}\n---\nThe threshold was p < 0.05, and it gave p [< 0.001]{= run.p}.',
)
def check(passage: Evaluated) -> Iterator[Breach]:
    """A p value is declared as a constant, so nothing checks it. A sentence that sets the level may declare that."""
    for binding in passage.bindings:
        mention = binding.mentions[0] if binding.kind == "given" else None
        if mention and is_p(mention) and not _is_a_setting(mention, binding.argument):
            text = mention.printed.text
            hint = f"Bind {text} to its result. If it is the level of significance, say so in its sentence."
            yield Breach(mention, f"this p value, {text}, is only declared, so nothing checks it", hint)


def _is_a_setting(mention: Mention, meaning: str) -> bool:
    before = re.split(r"[.;] ", mention.before(90))[-1]
    is_equal = not mention.printed.relation and before.rstrip().endswith(("=", "of", "was"))
    if is_equal and _OTHER_P.search(f"{meaning} {before}"):
        return True
    if is_equal and re.search(r"\([^()]*\Z", before):
        return False
    # In brackets or after a comma it is the evidence for what was just said, unless that is the word for a level.
    is_evidence = is_equal or re.search(r"[(,] ?\S+ ?\Z", before)
    return bool(_SETS_A_LEVEL.search(before[-35:] if is_evidence else mention.sentence))
