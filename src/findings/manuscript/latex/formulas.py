"""Which numbers in maths are a formula's own, like the 1 of 1 − γ, and which are reported, like the 2 of γ = 2."""

from collections.abc import Iterator, Mapping

from findings.base.patterns import lazy

RELATIONS = "=<>≤≥≠≈≡∝∈∉≪≫→←⇒↦"
# In "r = 0.62 p = 0.01" only a space parts two statements.
_NEXT_STATEMENT = rf"(?<=[\d%])\s(?=\(?[^\W\d][^-−+×·/*(\[{RELATIONS}]{{0,30}}(?:\([\d., ]+\)\s?)?[{RELATIONS}])"
_PARTS = lazy(rf"[{RELATIONS}~]|[,;:]|[(\[{{]|[)\]}}]|{_NEXT_STATEMENT}")
_SMALL_WHOLE = lazy(r"(?<![\d.^])(?<!\d[,\u2009\xa0])(?<!\^-)\d{1,2}(?![.,\u2009\xa0]?\d|\s?%|\s?×\s?10\^)")
_DOMAIN = lazy(r"\S [<>≤≥≠] ([01])(?![.,]?\d|\s?[%×/^]|\w)")
_ONLY_NUMBERS = lazy(r"[\W\d]{1,60}")
_LOOK_AHEAD = 8
_VARIABLE = lazy(r"[^\W\d_]|[∑∏∫…]")
_WITH_A_UNIT = lazy(r"[\W\d_]*\d\s?(?:[kKMBGx]|[mnμµ]?s|[mck]?[mg]|[kMG]?(?:Hz|B)|pp|e[-−+]?\d+)\W*")
_DEGREES_OF_FREEDOM = lazy(r"\s*(?:[tFrHQUWZz]|χ\^?2)_?\s?\([\d., ]+(?:\)\s*|N\s*)")


Looks = Mapping[str, list[tuple[int, int]]]
"""Where the text is a formula, is in maths, is upright, and is raised or lowered."""


def constants(text: str, looks: Looks) -> Iterator[tuple[int, int]]:
    """Small whole numbers in a term that has a variable, and the bound in x > 0."""
    for formula in looks.get("formula", ()):
        yield from (bound.span(1) for bound in _DOMAIN.finditer(text, *formula))
    for start, end in terms_with_a_variable(text, looks):
        numbers = _SMALL_WHOLE.finditer(text, start, end + _LOOK_AHEAD)
        yield from (number.span() for number in numbers if number.end() <= end)


def terms_with_a_variable(text: str, looks: Looks) -> Iterator[tuple[int, int]]:
    if "formula" not in looks:
        return
    is_variable = bytearray(len(text))
    for kind, flag in (("maths", b"\1"), ("upright", b"\0"), ("script", b"\0")):
        for start, end in looks.get(kind, ()):
            is_variable[start:end] = flag * (end - start)
    for formula in looks["formula"]:
        for start, end in _terms(text, *formula):
            if _WITH_A_UNIT.fullmatch(text, start, end) or _DEGREES_OF_FREEDOM.fullmatch(text, start, end):
                continue
            if any(is_variable[letter.start()] for letter in _VARIABLE.finditer(text, start, end)):
                yield start, end


def _terms(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The sides of each relation, and the items of a list that is not in brackets."""
    depth = 0
    for part in _PARTS.finditer(text, start, end):
        if part[0] in "([{)]}":
            depth += 1 if part[0] in "([{" else -1
        elif part[0].isspace() and not _ONLY_NUMBERS.fullmatch(text, start, part.start()):
            continue
        elif part[0] not in ",;:" or depth <= 0:
            yield start, part.start()
            start = part.end()
    yield start, end
