"""Numbers as papers print them: reading one, holding it to a value, and printing a value in its style."""

import decimal
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from typing import Any

from findings.base.patterns import NOT_WITHIN_A_WORD, lazy
from findings.evidence.functions import Number
from findings.evidence.values import Inequality, is_number
from findings.record.statements import DecimalMark

# Wide enough that no comparison or rounding here is itself rounded.
_EXACT = decimal.Context(prec=25_000, rounding=decimal.ROUND_HALF_UP, traps=[])

_UNITS = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_NAMES = _UNITS + [tens + (f"-{unit}" if at else "") for tens in _TENS for at, unit in enumerate(_UNITS[:10])]
_WORDS = {name: size for size, name in enumerate(_NAMES)} | {"no": 0, "none": 0, "both": 2, "twice": 2}
_SCALES = {"hundred": 2, "thousand": 3, "k": 3, "K": 3, "million": 6, "M": 6, "billion": 9, "B": 9, "trillion": 12}
_RELATIONS = {"<": "<", ">": ">", "≤": "≤", "≥": "≥", "<=": "≤", ">=": "≥"}
_BOUNDS = {
    **dict.fromkeys(
        ("less than", "fewer than", "lower than", "smaller than", "below", "under", "beneath", "＜", "≪"), "<"
    ),
    **dict.fromkeys(("short of", "shy of"), "<"),
    **dict.fromkeys(("more than", "greater than", "higher than", "larger than", "above", "over", "＞", "≫"), ">"),
    **dict.fromkeys(("exceeding", "exceeded", "exceeds", "exceed", "in excess of", "surpassed", "surpassing"), ">"),
    **dict.fromkeys(("at most", "up to", "within", "less than or equal to", "at or below", "⩽", "≦"), "≤"),
    **dict.fromkeys(("at least", "upwards of", "greater than or equal to", "at or above", "⩾", "≧"), "≥"),
}
OPPOSITES = {"<": "≥", ">": "≤", "≤": ">", "≥": "<"}
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"
_FROM_SUPERSCRIPT = str.maketrans(_SUPERSCRIPTS + "−", "0123456789-+-")
_TO_SUPERSCRIPT = str.maketrans("0123456789-+", _SUPERSCRIPTS)

HEDGE = r"(?i:\b(?:about|around|roughly|approximately|approx\.|nearly|almost|some|circa)\s+|[~≈]\s*)"
_ANY_BOUND = "|".join(rf"\b{re.escape(words)}\b" if words.isascii() else words for words in _BOUNDS)
BOUND = rf"(?ai:(?P<negation>\b(?:no|not|never)\ )?(?P<bound>{_ANY_BOUND}))\s*"
"""A relation in words, or in a sign that few papers use."""
_AFFIXES = rf"""
    (?:(?P<relation><=|>=|[<>≤≥])\s*|(?P<hedge>{HEDGE}){{bound}})?
    (?:{{number}})
    (?P<scale>\s(?:hundred|thousand|million|billion|trillion)\b|[kKMB]\b)?
    (?P<percent>\s?%|\s(?:per\s?cent|percentage\spoints?|pp)\b)?
"""
_POWER = rf"10(?:\^\{{?[-−+]?\d{{1,4}}[}}^]?|[⁻⁺]?[{_SUPERSCRIPTS[:10]}]{{1,4}})"
_WHOLE = r"(?:[1-9]\d{{0,2}}(?:[{}\u202f\u2009\xa0]\d{{3}})+(?!\d)|\d+)"
_FRACTION = rf"(?:\.|·(?!{_POWER}))\d+"
_FIGURES: dict[DecimalMark, str] = {
    ".": rf"{_WHOLE.format(',')}(?:\.\d+)?",
    "·": rf"{_WHOLE.format(',')}(?:{_FRACTION})?",
    # Three numbers in a row, as in 1,2,3, are a list.
    ",": rf"(?<!\d,){_WHOLE.format('.')},\d+(?![.,]?\d)|{_WHOLE.format('.')}(?:{_FRACTION})?",
}
_IN_THOUSANDS = lazy(r"[1-9]\d{0,2}(?:\.\d{3})+")
_ANY_WORD = "|".join(name.replace("-", r"[-\ ]") for name in sorted(_WORDS, key=len, reverse=True))
_HUNDREDS = rf"(?:a|{'|'.join(_UNITS[1:10])})\ hundred\ (?:and\ )?(?!no|both|twice|\w+\ hundred)"
_MAY_BE_BOUND = lazy("[A-Za-z]{4}|[Uu]p to|[Ss]hy of|[＜＞≪≫⩽⩾≦≧]")
_DIGIT = lazy(r"\d")
_GROUPING = {point: re.compile(rf"[^\d{point}]") for point in _FIGURES}
_JOINS_A_RANGE = lazy(r"\s?(?:[-–—±]|to|and)\s?")


@cache
def _pattern(mark: DecimalMark | None, bound: str = "") -> re.Pattern[str]:
    """Of numbers in digits or, with no mark, in words."""
    number = rf"\b(?P<digits>(?ai:(?:{_HUNDREDS})?(?:{_ANY_WORD})|a(?=\ (?:hundred|thousand|[mb]illion)\b)))\b"
    if mark:
        number = rf"""
            (?P<sign>(?<![\w%)\]-])(?<![\d%]\ )[-−–+]|(?<=[\d%]\ )[-−+])?(?P<currency>[$€£])?
            (?<![\w.])
            (?:(?P<power>{_POWER})
              |(?P<digits>{_FIGURES[mark]}|\.\d+)(?P<exponent>[eE][-−+]?\d{{1,4}}(?!\d)|\s?[×x·]\s?{_POWER})?)
        """
    return re.compile(NOT_WITHIN_A_WORD + _AFFIXES.format(number=number, bound=bound and f"|{bound}"), re.VERBOSE)


@dataclass(frozen=True)
class Printed:
    start: int
    end: int
    text: str
    size: Decimal
    """The number as printed, before its percent sign or scale word; its exponent marks the last digit shown."""
    shift: int = 0
    """The power of ten that takes the printed size to the value."""
    relation: str = ""
    hedged: bool = False
    before: str = ""
    sign: str = ""
    currency: str = ""
    digits: str = ""
    exponent: str = ""
    after: str = ""
    point: DecimalMark = "."
    """What stands before its decimals, or would."""
    mark: DecimalMark = "."
    """With which its text must be read to give this number."""

    @property
    def digits_start(self) -> int:
        return self.start + len(self.before + self.sign + self.currency)

    @property
    def decimals(self) -> int:
        return len(self.digits.partition(self.point)[2])

    @property
    def value(self) -> Decimal:
        return self.size.scaleb(self.shift, _EXACT)

    @property
    def is_placeholder(self) -> bool:
        return not self.size and not self.relation and not self.in_words

    @property
    def in_words(self) -> bool:
        return self.digits[:1].isalpha()

    @property
    def figures(self) -> int:
        shown = "".join(map(str, self.size.as_tuple().digits))
        return max(len(shown.rstrip("0")), min(len(shown), 2)) if self.hedged and not self.decimals else len(shown)

    def rounded(self, value: Number, rounding: str = decimal.ROUND_HALF_UP) -> Decimal:
        """The value in this number's units, to this number's precision."""
        size = Decimal(value).scaleb(-self.shift, _EXACT)
        last = int(self.size.as_tuple().exponent)
        if self.exponent and not self.size:
            last = size.adjusted() - self.decimals
        elif self.exponent:
            last = size.adjusted() - self.figures + 1
        elif self.hedged and self.size and not self.decimals:
            last = max(last, size.adjusted() - self.figures + 1)
        return size.quantize(Decimal(1).scaleb(last, _EXACT), rounding, _EXACT)

    def matches(self, value: Number) -> bool:
        if self.relation == "≤" and self.before.lower().startswith("up to"):  # It also says that this was reached.
            return self.rounded(value, decimal.ROUND_UP) == self.size
        if self.relation:
            value = Decimal(value).copy_abs() if "within" in self.before.lower() else value
            below, above = value < self.value, value > self.value
            return {"<": below, ">": above, "≤": not above, "≥": not below}[self.relation]
        return any(self.rounded(value, tie) == self.size for tie in (decimal.ROUND_HALF_UP, decimal.ROUND_HALF_DOWN))

    def is_true_of(self, data: Any) -> bool:
        """Whether a value of any type bears this out. A result's `<0.001` does so for `< 0.01`, never for `0.001`."""
        if isinstance(data, str) and len(found := in_digits(data)) == 1 and found[0].text == data and found[0].relation:
            data = Inequality(found[0].relation, found[0].value)
        if isinstance(data, Inequality):
            return bool(self.relation) and data.implies(self.relation, self.value)
        return is_number(data) and self.matches(data)

    def restyle(self, value: Number) -> str:
        """The value, which must be finite, printed as this number is."""
        size, exponent = self.rounded(value), ""
        magnitude = size.copy_abs()
        if self.exponent:
            power = magnitude.adjusted() if magnitude else 0
            decimals = self.decimals if not self.size else self.figures - 1
            digits, exponent = f"{magnitude.scaleb(-power, _EXACT):.{decimals}f}", self._restyle_exponent(power)
            digits = digits.replace(".", self.point)
        elif self.in_words and 0 <= size < len(_NAMES):
            digits = _NAMES[int(magnitude)].capitalize() if self.digits[0].isupper() else _NAMES[int(magnitude)]
        else:
            separator = re.search(rf"[^\w{self.point}-]", "" if self.in_words else self.digits)
            digits = f"{magnitude:,f}".translate({ord(","): separator[0] if separator else "", ord("."): self.point})
            digits = digits.removeprefix("0") if self.digits.startswith(".") else digits
        sign = (self.sign.strip("+") or "−") if size < 0 else "+" if self.sign == "+" and size else ""
        return f"{self.before}{sign}{self.currency}{digits}{exponent}{self.after}"

    def _restyle_exponent(self, power: int) -> str:
        if self.exponent[0] in "eE":
            return f"{self.exponent[0]}{power}"
        times = self.exponent.partition("10")[0] or " × "
        if "^" in self.exponent:
            return f"{times}10^{{{power}}}" if "{" in self.exponent else f"{times}10^{power}"
        return f"{times}10{str(power).translate(_TO_SUPERSCRIPT)}"


def in_digits(text: str, mark: DecimalMark = ".") -> list[Printed]:
    """`mark` may stand for the decimal point."""
    return _found(_pattern(mark), text, mark) if _DIGIT.search(text) else []


def in_words(text: str) -> list[Printed]:
    return _found(_pattern(None), text, ".")


def numbers_in(text: str, mark: DecimalMark = ".", *, hedged: bool = False) -> list[Printed]:
    """The numbers in a span's text, where a relation may be in words. Number words count only if it has no digits."""
    bound = BOUND if _MAY_BE_BOUND.search(text) else ""
    found = _found(_pattern(mark, bound), text, mark) or _found(_pattern(None, bound), text, ".")
    return [replace(printed, hedged=True) for printed in found] if hedged else found


def relation_in(found: re.Match[str]) -> str:
    """Of a match of `BOUND`."""
    relation = _BOUNDS[found["bound"].lower()]
    return OPPOSITES[relation] if found["negation"] else relation


def _found(pattern: re.Pattern[str], text: str, mark: DecimalMark) -> list[Printed]:
    return list(_share_units(text, [_printed(match, mark) for match in pattern.finditer(text) if len(match[0]) < 400]))


def _share_units(text: str, found: list[Printed]) -> Iterator[Printed]:
    """In 10–20% and 12 ± 3%, the percent sign belongs to both numbers."""
    for printed, following in zip(found, [*found[1:], None], strict=False):
        shares = following and following.shift and not printed.after
        if following and shares and _JOINS_A_RANGE.fullmatch(text, printed.end, following.start):
            yield replace(
                printed, shift=following.shift, mark=printed.mark if following.mark == "." else following.mark
            )
        else:
            yield printed


def _point_of(digits: str, mark: DecimalMark) -> DecimalMark:
    if "·" in digits:
        return "·"
    return "," if mark == "," and ("," in digits or "." not in digits or _IN_THOUSANDS.fullmatch(digits)) else "."


def _spelled(words: str) -> int:
    """The "a" of "a thousand" is one."""
    hundreds, _, rest = words.lower().rpartition(" hundred ")
    return 100 * _WORDS.get(hundreds, bool(hundreds)) + _WORDS.get("-".join(rest.removeprefix("and ").split()), 1)


def _printed(match: re.Match[str], mark: DecimalMark) -> Printed:
    parts = match.groupdict("")
    sign, currency, power = parts.get("sign", ""), parts.get("currency", ""), parts.get("power", "")
    digits, exponent = parts["digits"] or "1", power or parts.get("exponent", "")
    point = _point_of(digits, mark)
    spelled = _spelled(digits) if digits[0].isalpha() else _GROUPING[point].sub("", digits).replace(point, ".")
    tens = exponent[1:] if exponent[:1] in "eE" else exponent.partition("10")[2].strip("^{}")
    size = Decimal(f"{'-' if sign.strip('+') else ''}{spelled}e{tens.translate(_FROM_SUPERSCRIPT) or 0}")
    shift = _SCALES.get(parts["scale"].strip(), 0) - (2 if parts["percent"] else 0)
    number_starts = match.start("power" if power else "digits") - len(sign + currency)
    return Printed(
        *match.span(),
        text=match[0],
        size=size,
        shift=shift,
        relation=relation_in(match) if parts.get("bound") else _RELATIONS.get(parts["relation"], ""),
        hedged=bool(parts["hedge"]),
        before=match.string[match.start() : number_starts],
        sign=sign,
        currency=currency,
        digits=digits,
        exponent=exponent,
        after=parts["scale"] + parts["percent"],
        point=point,
        mark=mark if mark == "," else point,
    )


def print_like(value: Number, like: Printed | None = None, *, is_p: bool = False) -> str:
    """A value for a generated cell. One that is not zero never prints as zero, and nor does a p value."""
    size = Decimal(value)
    if not size.is_finite():
        return "∞" if size > 0 else "−∞"
    like = like or style_for([value])
    if (size or (is_p and like.decimals and not like.exponent)) and not like.rounded(size):
        smallest = Decimal(1).scaleb(int(like.size.as_tuple().exponent) + like.shift).copy_sign(size)
        return f"{'<' if size >= 0 else '>'} {like.restyle(smallest)}"
    return like.restyle(size)


def style_for(values: list[Number]) -> Printed:
    """One style for a column: three figures of its typical value, and no more decimals than its values have."""
    sizes = sorted(abs(size) for value in values if (size := Decimal(value)).is_finite() and size) or [Decimal(0)]
    typical = sizes[len(sizes) // 2]
    if sizes[-1] and not Decimal("1e-4") <= sizes[-1] < Decimal("1e15"):
        return in_digits("0.00 × 10⁰")[0]
    needed = max(-int(size.normalize().as_tuple().exponent) for size in sizes)
    decimals = max(0, min(needed, 2 - typical.adjusted(), 6))
    return in_digits(("0" if sizes[-1] < 10_000 else "1,000") + ("." + "0" * decimals if decimals else ""))[0]
