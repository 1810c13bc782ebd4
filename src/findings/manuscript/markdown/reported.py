"""Which numbers of a native paper's formula need a source. They would stop its filing, so algebra is left free."""

import re
from collections.abc import Iterator

from findings.base.patterns import lazy
from findings.evidence.printed import Printed, in_digits
from findings.manuscript.counting import UNIT
from findings.manuscript.latex.formulas import RELATIONS, constants, terms_with_a_variable
from findings.manuscript.model import MarkKind
from findings.manuscript.names import Names, is_uncertainty
from findings.manuscript.plain.formulas import spelled
from findings.manuscript.tex import SYMBOL_PATTERN, SYMBOLS
from findings.manuscript.text import Text, TextBuilder

_COMMA_OF_A_LIST = r"(?<=\d),(?=\d+(?:,\s?\d+){0,20}(?:[)\]]|\}\s?=))"
_COMMAND = lazy(rf"{SYMBOL_PATTERN}|\\[a-zA-Z]+|\\.|[~_]|\s+|{_COMMA_OF_A_LIST}", re.DOTALL)
_ALGEBRA = lazy(r"[+×·/√∑∏∫…∞]|\S\s?[-−]")
_ARRAY = lazy(r"\\begin\{(?:\w?matrix|smallmatrix|cases)")
_MAY_HAVE_A_NAME = lazy(r"[*†@]|CI|\d{4}")
_WORD = lazy(r"[A-Za-z]{3}|S[DE]|CI")
_WELL_KNOWN = lazy(r"0?\.\d|0?\.[27]5|[1-9]\.[05]|1\.96|1\.645?|2\.58|2\.576|3\.14\d*|2\.718\d*|10+|1000|180|360")
_STATISTIC = lazy(r"(?:\b(?:[pPnNr]|[A-Z]{2,}|[a-z]{4,})|R2|χ2|\d\))\s?[=≈]\s?\Z|\d%?\s?±\s?\Z")
# As 1 does in F(1, 210) = 4.2, χ²(1) = 4.2, 1/40 and 1 ± 0.2.
_OPENS_A_RESULT = lazy(r"(?:,\s?(?:N\s?=\s?)?[\d.]+)?\)\s?=\s?\d*\.\d|/\d\d(?<!10)(?!0)|\s?±\s?\d")
_OF_GEOMETRY = lazy(
    r"(?<![\d.])\d(?:/(?:\d|10)|(?:\s?×\s?\d)+)(?![\d.])|√\d(?![\d.])|(?<=\b[i-m] ≥ )[23](?![\d.])"
    r"|\{(?:0, ?)?1, ?2(?:, ?3(?:, ?4(?:, ?5)?)?)?\}|π\s?[=≈]\s?3\.14\d*|\be\s?[=≈]\s?2\.7\d+"
)
_FREEDOM_BELOW = lazy(r"(?<![A-Za-z])[tF](\d{2,}|\d+,\s?\d+)\s?=\s?[-−]?\d*\.\d")
# Whether this is one number or two is for the paper's language to say.
_DECIMAL_COMMA = lazy(r"(?<=\d)\{,\}(?!\d{3}(?!\d))|(?<=(?<![\d,(\[{])0)(?:\{,\}|,)(?=\d+(?![\d,)\]]))")


def numbers_of(tex: Text) -> Iterator[tuple[int, int, MarkKind]]:
    """Where each stands in `tex`, and whether it is reported or only a coefficient."""
    if not re.search(r"\d", tex.value):
        return
    (pointed := TextBuilder(tex)).substitute(0, len(tex.value), _DECIMAL_COMMA, lambda _: ".")
    tex = pointed.done()
    formula, typed = _Formula(tex), TextBuilder(tex)
    typed.substitute(0, len(tex.value), _COMMAND, lambda command: SYMBOLS.get(command, " " if command != "," else ";"))
    text = typed.done()
    for printed in in_digits(text.value, "·"):
        # A power without braces of its own has taken those of what holds it.
        end = printed.end - (printed.text.endswith("}") and "{" not in printed.text)
        if kind := formula.kind_of(printed, text.in_parent(printed.digits_start, printed.digits_start + 1)[0]):
            yield *tex.in_parent(*text.in_parent(printed.start, end)), kind


class _Formula:
    """As a reader sees it."""

    def __init__(self, tex: Text) -> None:
        looks = spelled(words := TextBuilder(tex), 0, len(tex.value)).looks()
        seen = words.done()
        self.text = text = seen.value
        self.places = {seen.in_parent(at.start(), at.end())[0]: at.start() for at in re.finditer(r"[\d.]", text)}
        scripts = [script for script in looks.get("script", ()) if not is_uncertainty(text, *script)]
        self.scripts = {start for start, _ in scripts}
        # The pattern of names is slow to compile, and plain algebra has none.
        may_name = "upright" in looks or _MAY_HAVE_A_NAME.search(text)
        found = Names(text, "·").classified(0, len(text)) if may_name else ()
        named = [printed for printed, is_name in found if is_name]
        free = [*scripts, *constants(text, looks), *((printed.start, printed.end) for printed in named)]
        free += [fraction.span() for fraction in _OF_GEOMETRY.finditer(text)]
        self.free = {at for start, end in free for at in range(start, end)}
        self.freedom = {at for found in _FREEDOM_BELOW.finditer(text) for at in range(*found.span(1))}
        terms = list(terms_with_a_variable(text, looks))
        self.terms = {at: term for start, end in terms for term in [text[start:end]] for at in range(start, end)}
        unscripted = list(text)
        for start, end in looks.get("script", ()):
            unscripted[start:end] = " " * (end - start)
        is_worked = any(_ALGEBRA.search("".join(unscripted[start:end])) for start, end in terms)
        self.is_array = bool(_ARRAY.search(tex.value))
        self.is_algebra = is_worked or self.is_array
        self.is_related = any(relation in text for relation in RELATIONS)

    def kind_of(self, printed: Printed, first_digit: int) -> MarkKind | None:
        if (at := self.places.get(first_digit)) in self.freedom:
            return "reported"
        if at is None or at in self.free:
            return None
        before, end = self.text[max(0, at - 30) : at], at + len(printed.digits)
        is_bare = not (printed.after or printed.exponent)
        after, is_constant = self.text[end : end + 30], _WELL_KNOWN.fullmatch(printed.digits)
        if is_bare and end in self.scripts and after[:1] not in "°*†" and (is_constant or not printed.decimals):
            return None
        if after.startswith("\u2009") and UNIT.match(after, 1):
            return "reported"
        if ((term := self.terms.get(at, "")) or self.is_array) and printed.shift != -2:
            if is_constant or len(printed.digits) == 1:
                return None
            return "coefficient" if self.is_algebra or (self.is_related and not _WORD.search(term)) else "reported"
        is_statistic = (_STATISTIC.search(before) and not re.match(r"\s?[-−+]", after)) or _OPENS_A_RESULT.match(after)
        if not is_bare or printed.decimals or (is_statistic and not self.is_algebra):
            return "reported"
        if abs(printed.size) <= 1:
            return None
        return "reported" if not self.is_algebra else "coefficient" if abs(printed.size) > 10 else None
