"""Which digits in prose are measurements that need a source, and which only name something."""

import re
from collections.abc import Iterator
from decimal import Decimal

from findings.evidence.printed import Printed, in_digits
from findings.record.statements import DecimalMark

_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?"
    r"|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_DAY = r"(?<![\d.])(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?(?![.,]?\d|\s?%)"
_YEAR = r"(?:1[5-9]|20)\d\d"
_PART = r"[1-9]\d{0,3}(?:\.\d{1,2})*[a-zA-Z]?\b(?!\s?%|[.,]\d)"
_WHOLE = r"\d{1,4}[a-z]?\b(?!\s?%|[.,]\d)"
_PARTS_OF_A_TEXT = (
    "fig(?:ure)?|table|section|sec|chapter|appendix|eq(?:uation|n)?|theorem|lemma|algorithm|page|footnote"
)
_NUMBERED_THINGS = (
    "Study|Studie|Experiment|Hypothesis|Hypothese|Claim|Chart|Diagram|Panel|Box|Step|Part|Model|Group|Cohort|Arm|Wave|Round"
    "|Day|Week|Session|Run|Trial|Task|Item|Question|Aim|Level|Grade|Class|Site|Participant|Subject|Reviewer|Condition"
    "|Definition|Proposition|Corollary|Listing|Line|Column|Row|Layer|Tier|Article|Rule|Example|Case"
    "|Trace|Variant|Scenario|Prompt|Assumption|Remark|Finding|Observation|Setting|Specification|Cluster|Visit|Band"
)
_SOFTWARE = (
    "Python|R|Julia|MATLAB|Stata|SPSS|SAS|JASP|Java|Node|CUDA|PyTorch|TensorFlow|JAX|NumPy|SciPy|pandas|scikit-learn"
    "|statsmodels|lme4|brms|Stan|Prism|ImageJ|Excel|Ubuntu|Debian|Windows|macOS|iOS|Android"
    "|RFC|ISO|IEC|IEEE|Apache|GPL|BY|SA|NC|ND|CC0|Horizon"
)
_MODELS = "GPT|Llama|LLaMA|Gemini|Gemma|Claude|Opus|Sonnet|Haiku|Qwen|Grok|Mistral|Phi|OLMo|Diffusion"
_NAMES = rf"""
    # addresses, and identifiers of works and people
      (?:https?://|www\.|doi:\s?)\S+ | \b10\.\d{{4,9}}/\S+ | [\w.+-]{{1,64}}@[\w-]+\.[\w.-]+
    | \b(?:\d{{4}}-){{3}}\d{{3}}[\dX]\b | \b(?:ISBN|ISSN|PMID|arXiv|RRID)[\w-]*:?\s?\d[\d.X-]+(?:v\d+)?
    # dates, decades and spans of years
    | \b\d{{4}}-\d\d-\d\d(?:[T\ ]\d\d:\d\d(?::\d\d)?Z?)? | \b{_YEAR}[/.]\d\d?[/.]\d\d?\b
    | \b\d\d?([/.])\d\d?\1{_YEAR}\b | \b\d\d?/\d\d?/\d\d\b(?!/)
    | {_DAY}(?:(?:\s?[-–]{{1,2}}\s?|\ to\ |\ and\ ){_DAY})?\ (?:of\ )?{_MONTH}(?:,?\ {_YEAR}\b)?
    | \b{_MONTH}(?:\ {_DAY}(?:[-–]{{1,2}}{_DAY})?)?(?:,?\ {_YEAR}\b)?
    | \b{_YEAR}(?:s\b|[a-h]\b|[-–/]{{1,2}}(?:{_YEAR}|\d\d)\b(?!\s?%|[.,]\d|\ (?:ms|s|Hz|nm|m|g)\b))
    # times of day
    | \b(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d)?(?=\ ?(?:UTC|GMT|[A-Z]{{1,3}}T\b|[ap]\.?m))
    | \b(?:at|from|until|to|and)\ (?:[01]\d|2[0-3]):[0-5]\d\b | \b(?:1[0-2]|[1-9])\ ?[ap]\.?m\b
    # ordinals
    | \b\d+(?:st|nd|rd|th)\b | \b\d+\.\d+th\b
    # versions
    | \b(?:v|[Vv]ersions?\ |[Rr]elease\ )\d+(?:\.\w+)* | \b\d+(?:\.\d+){{2,}}\b
    | \b(?:{_SOFTWARE})\ [1-9]\d*(?:\.\d+)*\b(?!\s?%)
    | \b(?:{_MODELS})\ [1-9](?:\.\d)?\b(?!\s?%|[.,]\d)
    # strains, a metric's cut-off, and the numbers that offices give
    | \b[A-Z]+\d+[A-Z]+/\d\b(?![.,]\d) | (?<=[A-Za-z])@\d+
    | \b(?i:(?:approval|grant|project|protocol|registration|accession|award|contract)\ (?:numbers?|nos?\.|ID):?\ )
      (?:[A-Z]+[\ -])?\d[\w/.-]*
    # labels, pages and numbered citations
    | \b(?i:(?:{_PARTS_OF_A_TEXT})s\.?|pp\.)\ ?{_PART}(?:,\ {_PART})*(?:(?:,?\ and\ |\ to\ |\s?[-–]{{1,2}}\s?){_PART})?
    | (?:\b(?i:(?:{_PARTS_OF_A_TEXT})\.?\ |(?:p|vol|no)\.\ ?)|§\ ?){_PART}(?:[-–]{{1,2}}{_PART})?
    | \b(?:{_NUMBERED_THINGS})s\ {_WHOLE}(?:,\ {_WHOLE})*(?:(?:,?\ and\ |\ to\ |[-–]{{1,2}}){_WHOLE})?
    | \b(?:{_NUMBERED_THINGS}|(?i:type|phase|stage))\ {_WHOLE}
    | \b(?:items|questions|waves)\ \d\d?(?:(?:,\ \d\d?)+,?\ and|\ and|(?:,\ \d\d?)+,)\ {_WHOLE}
    | (?<!each\ )(?<!per\ )\b(?:wave|variant)s?\ \d\d?(?:[-–]{{1,2}}\d\d?)?(?=[.,;:)](?!\d))
    | \b\d+\(\d+\)[:,]\ ?\d+(?:[-–]{{1,2}}\d+)? | (?<!\w)\#\d+ | \[\d{{1,3}}\]
    # the level of an interval, a design, a scale, a legend of stars
    | \b(?:50|68|80|89|9[0459]|99\.9)(?:\ ?%|\ per\ ?cent)[\ -]
      (?:\w+\ )?(?:CIs?|CrIs?|HDIs?|HPDI?|PIs?|UIs?|confidence|credible|intervals?)\b
    | \b\d(?:\ ?[×x]\ ?\d)+\ (?:[\w-]+\ ){{0,2}}(?:design|ANOVA|factorial|table)\b | \b\d\d?-point\ (?:Likert|scale)
    | [*†]\ ?[pP]\ ?<\ ?0?\.(?:10?|05|01|001)\b
    # the length of an error bar; a standard distribution; a model's size at the end of its name
    | (?<![\d%])(?<![\d%]\ )±\ ?[12]\ (?:S[DE]M?\b|s\.[de]\.|std\b|standard\ (?:dev|err))
    | \b(?:[NU]|Normal|Uniform|Gumbel|Logistic|Cauchy|Laplace)\(0,\ ?1\)
    | \b[A-Z][\w.]{{1,20}}(?:-[\w.]{{1,20}}){{0,4}}-\d+(?:\.\d+)?B\b
    # hashes
    | \b(?=[0-9a-f]*[a-df][0-9a-f]*\b)[0-9a-f]{{7,}}\b
"""
# No name starts at a space or inside a word, and not trying there makes the search several times quicker.
_NAME_AT_A_WORD = rf"(?!\ |(?<=[A-Za-z])[a-z])(?:{_NAMES})"
_UNIT = re.compile(
    r"(?:[nµμumckKMGT]?(?:s|m|g|l|L|Hz|B|iB|b|W|V|J|Pa|mol|M|bp)|[µμum]S|x|X|k|K|h|hrs?|min|sec|d|yrs?|ft|lbs?|dB|fps|pp|px|IU|AU|C|F)\b"
)
# As in 3D, 16S, 1a, 5-HT and 5HT2A. Other letters after digits are taken for a unit.
_REST_OF_A_NAME = re.compile(r"(?:[A-Z]{1,3}|[a-f])\b|-[A-Z]|_|[A-Za-z]+\d[A-Za-z]")
_NOT_PLURAL = {"is", "was", "has", "as", "thus", "this", "its", "across", "versus", "vs", "plus", "onwards", "shows"}
_BEFORE_A_YEAR = re.compile(r"(?:\b(?:in|since|until|during|before|after)|©|\bal\.,?) $", re.IGNORECASE)
_DETERMINER = re.compile(r"\b(?:the|by|our|their|its|his|her|a) $", re.IGNORECASE)
_IN_A_WORD = re.compile(r"(?<=[^\W\d])\d{1,40}(?:\.\d{1,40})?")
_ENDS_AN_OPERAND = re.compile(r"[\w%)]")
_HEADS_LABELS = re.compile(r"(?i:(?:random )?seed|run|arm|replicate)(?: [#]| [Nn]o\.)?|(?:\w+ )?ID")
_MARKER = re.compile(r"(?<![\w(])\(?([1-9])\)(?= \w)")


def all_digits(text: str, before: str = "", mark: DecimalMark = ".") -> list[tuple[Printed, bool]]:
    """Each number, and whether it is part of a word, as in D10. `before` is the character before the text."""
    # After a word or a number, a dash joins and is no sign, though markup came between them.
    joins = _ENDS_AN_OPERAND.match(before) and text.startswith(("-", "–"))
    found = [(printed, False) for printed in in_digits(f"'{text[1:]}" if joins else text, mark)]
    if words := list(_IN_A_WORD.finditer(text)):
        taken = {at for printed, _ in found for at in range(printed.start, printed.end)}
        found += [
            (Printed(*digits.span(), digits[0], Decimal(digits[0]), digits=digits[0]), True)
            for digits in words
            if digits.start() not in taken
        ]
        found.sort(key=lambda pair: pair[0].start)
    return found


def is_label(cell: str, heading: str) -> bool:
    """Whether a cell only tells its row from the others, as a seed does."""
    return cell.isdigit() and bool(_HEADS_LABELS.fullmatch(heading))


def classified(text: str, before: str, mark: DecimalMark) -> Iterator[tuple[Printed, bool]]:
    """Each number in `text`, and whether it is only a name, a date or a label. `before` is what leads up to it."""
    whole, shift = (before[-60:] + text).replace("\xa0", " "), len(before[-60:])
    named = None
    for printed, is_in_a_word in all_digits(text, before[-1:], mark):
        if is_in_a_word:
            yield printed, True
            continue
        first_digit = shift + printed.start + len(printed.before + printed.sign + printed.currency)
        left, right = (
            whole[max(0, first_digit - 60) : first_digit],
            whole[shift + printed.end : shift + printed.end + 40],
        )
        if _is_identifier(printed, left, right) or _is_year(printed, left, right):
            yield printed, True
        else:
            named = named or _named(whole)
            yield printed, bool(named[first_digit])


def _named(text: str) -> bytearray:
    """A flag for each character that is part of a name, a date, a label or a list's marker."""
    markers = list(_MARKER.finditer(text))
    in_order = [marker[1] for marker in markers] == [str(count) for count in range(1, len(markers) + 1)]
    listed = markers if in_order and (len(markers) > 1 or text.startswith("(1)")) else []
    named = bytearray(len(text))
    for match in (*re.finditer(_NAME_AT_A_WORD, text, re.VERBOSE), *listed):
        named[match.start() : match.end()] = b"\1" * len(match[0])
    return named


def _is_identifier(printed: Printed, left: str, right: str) -> bool:
    if printed.shift == -2:
        return False
    if re.search(r"[^\W\d_][\w.]*[-‑]$|[^\W\d_]\w*[\d_][-‑/]$", left) and not printed.digits.startswith(("0.", ".")):
        return not re.search(r"(?:\d[a-z]*|\bto|\bof|\bin)-$", left) or bool(re.search(r"[A-Z]\S*$", left))
    return printed.digits.isdigit() and bool(_REST_OF_A_NAME.match(right)) and not _UNIT.match(right)


def _is_year(printed: Printed, left: str, right: str) -> bool:
    """2000 is a year unless it is counting something."""
    if printed.relation or printed.sign or printed.currency or printed.after or printed.exponent:
        return False
    if not re.fullmatch(_YEAR, printed.digits) or re.search(
        r"(?:[=≈]|\b(?:was|were|totall?ing|mean of|(?:[Tt]otal|[Nn]|[Cc]ount|[Ss]ize):)) ?$", left
    ):
        return False
    following = re.match(r"[ -]?([^\W\d]+)", right)
    word = following[1] if following else ""
    counts = (word.islower() and word.endswith("s") and word not in _NOT_PLURAL) or _UNIT.fullmatch(word)
    starts_a_clause = re.search(r"(?:^|\b[a-z]+, |\b(?:and|only|which|whom) )$", left)
    is_subject = starts_a_clause and re.fullmatch(r"[a-z]+ed|were|had", word)
    # Papers seldom speak of years this early, so a plural after one more word is enough.
    counts_later = printed.size < 1900 and re.match(r" [a-z-]{4,} [a-z]{3,}s\b", right)
    if counts or counts_later or is_subject or word in ("people", "children", "men", "women", "mice", "fish"):
        # "The 2020 results" are of a year; "the 2000 draws" are counted.
        return bool(_BEFORE_A_YEAR.search(left) or (_DETERMINER.search(left) and not printed.digits.endswith("00")))
    return True
