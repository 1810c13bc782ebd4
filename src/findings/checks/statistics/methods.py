"""What a paper's words say of how its statistics were made."""

import re
from decimal import Decimal

USUAL_LEVEL = Decimal("0.05")

_RAISING = (
    r"Bonferroni|\bHolm\b|Hochberg|Benjamini|Yekutieli|Hommel|[SŠ]id[aá]k|Tukey|Scheff[eé]|Dunnett|\bDunn\b"
    r"|Games.Howell|\bFDR\b|\bFWER?\b|false.discovery|family.?wise|Greenhouse|Huynh|Yates|continuity.correct"
    r"|multiple.(?:comparison|test|hypothes)|multiplicity|\b(?:adjusted|corrected).p\b|\bp_?.?(?:adj|corr)"
    r"|\bp.?values? (?:\w+ ){0,2}(?:adjusted|corrected)"
)
_OTHER_METHOD = (
    r"\bcorrect(?:ed|ions?)\b|\bpermut|randomi[sz]ation.(?:test|inference)|bootstrap|Monte.Carlo|simulated p|\bexact\b"
    r"|Spearman|Kendall|Mantel test|\bPERMANOVA|pseudo.?F|Dickey|\bADF\b|unit.root|Ljung|Lo.Mendell"
    r"|\bTOST\b|equivalence|non.?inferiority|sphericity|\bGG\b|\bHSD\b|ε|cluster.level|threshold\)|\badjusted(?=[),;.])"
)
_ONE_SIDED = r"(?i)\b(?:one|1|single|left|right|upper|lower)[- ‐–]?(?:tail|sided)|\bdirectional (?:test|hypothes)"
_TWO_SIDED = r"(?i)\b(?:two|2)[- ‐–]?(?:tail|sided)"
_IN_GENERAL = r"(?i)\b(?:tests|p[- ]?values|ps|hypotheses|comparisons|analyses|throughout|every test)\b"
_LEVEL = r"(?<![\d.,])(0?\.\d{1,9}(?![\d%])|\d{1,2}(?:\.\d)? ?(?:%|per ?cent))"
_GAP = r"(?:(?!\. )[^;()])"
_ALPHA = rf"(?:α|\balpha)(?:[- ]level)? ?(?:[=<≤]|of|at|(?:was|is)(?: set (?:at|to))?) ?{_LEVEL}"
_OF_TESTS = r"significan|\btests\b|tailed|sided|type I error|(?:α|alpha)[- ]level"
_DECLARED = (
    rf"significance(?: level| threshold| criterion)?{_GAP}{{0,30}}?\b(?:set|defined|accepted|assumed|taken|declared)\b"
    rf"{_GAP}{{0,40}}?{_LEVEL}",
    rf"(?:significance (?:level|threshold|criterion)|(?:level|threshold) (?:of|for) (?:statistical )?significance)"
    rf"[^\d;.]{{0,20}}{_LEVEL}",
    rf"(?:[<≤]|less than|below|under) ?{_LEVEL}\)?{_GAP}{{0,30}}?"
    rf"\b(?:consider|deem|regard|indicat|denot|taken|treated|accepted){_GAP}{{0,35}}significan",
    rf"\b(?:consider|deem|regard|call|declar){_GAP}{{0,40}}significant{_GAP}{{0,40}}?{_LEVEL}",
)
_IN_PASSING = (
    rf"{_LEVEL}[- ](?:significance|level)",
    rf"significan\w+(?: [a-z]+){{0,4}} at (?:the |an? )?(?:p ?[<≤] ?)?{_LEVEL}",
    rf"(?:\bFDR|false.discovery.rate)(?: of| at| ?[<≤])? ?{_LEVEL}",
    rf"[*∗] ?p ?[<≤] ?{_LEVEL}",
)
_MAY_STATE_LEVEL = re.compile(r"(?i)significan|level|α|alpha|FDR|discovery|[*∗] ?p")
_HIGHEST_LEVEL = Decimal("0.25")


def raising_correction(words: str) -> str:
    """The name of a correction that can only make a p value larger."""
    return _named(_RAISING, words)


def correction(words: str) -> str:
    """The name of anything by which a p value need not be that of its statistic's usual distribution."""
    return raising_correction(words) or _named(_OTHER_METHOD, words)


def _named(pattern: str, words: str) -> str:
    found = re.search(rf"(?:{pattern})\w*", words, re.IGNORECASE)
    return found[0] if found else ""


def says_one_sided(words: str) -> bool:
    return bool(re.search(_ONE_SIDED, words))


def says_all_one_sided(sentences: list[str]) -> bool:
    """Of its tests in general, as in "p values are one-tailed". That one test was says nothing of the others."""
    general = [sentence for sentence in sentences if says_one_sided(sentence) and re.search(_IN_GENERAL, sentence)]
    return bool(general) and not any(re.search(_TWO_SIDED, sentence) for sentence in sentences)


def says_two_sided(words: str) -> bool:
    return bool(re.search(_TWO_SIDED, words)) and not says_one_sided(words)


def levels_of_sentence(words: str) -> set[Decimal]:
    return _levels(words, _ALPHA, *_DECLARED, *_IN_PASSING) if _MAY_STATE_LEVEL.search(words) else set()


def levels_of_paper(sentences: list[str]) -> set[Decimal]:
    """Of significance. That one result is "significant at the 1% level" does not hold the others to it."""
    levels: set[Decimal] = set()
    for sentence in filter(_MAY_STATE_LEVEL.search, sentences):
        levels |= _levels(sentence, *_DECLARED, *[_ALPHA] * bool(_named(_OF_TESTS, sentence)))
        levels |= {level for level in _levels(sentence, *_IN_PASSING) if level >= USUAL_LEVEL}
    return levels


def _levels(words: str, *patterns: str) -> set[Decimal]:
    written = {found for pattern in patterns for found in re.findall(pattern, words, re.IGNORECASE)}
    levels = {Decimal(re.sub(r"[^\d.]", "", level)) / (1 if level[-1].isdigit() else 100) for level in written}
    return {level for level in levels if 0 < level <= _HIGHEST_LEVEL}
