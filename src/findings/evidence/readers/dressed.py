"""What edition 3 makes of a table's column: identifiers are text, and more of the ways to dress a number are read."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from findings.base.patterns import lazy
from findings.base.problems import MistakeError
from findings.evidence.readers.identifiers import are_identifiers, may_be_identifiers
from findings.evidence.readers.long_values import Column, Converted, values_in
from findings.evidence.readers.values import StackedCell, number

_NUMBER = r"[-−+]?(?:[0-9]*\.[0-9]+|[0-9]+)(?:[eE][-+]?[0-9]+)?"
_LEVEL = r"(?:\*{1,4}|[+†‡])"
_RAISED = str.maketrans("−⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "--+0123456789")
_OF_ONE = lazy(
    # Without decimals, 65+ is a group of ages; and without a sign or a caret, 2×100 is a product.
    rf"(?=.*\.)(?P<size>{_NUMBER})[+†‡]"
    rf"|(?P<mantissa>{_NUMBER}) ?[×x] ?10(?:\^|(?=[-−+⁻⁺⁰¹²³⁴-⁹]))(?P<power>[-−+⁻⁺]?[0-9⁰¹²³⁴-⁹]{{1,3}}){_LEVEL}?"
    rf"|(?:np\.(?:float|u?int)[0-9]+|tensor)\((?P<wrapped>{_NUMBER})\.?(?:, [a-z_]+=[^,()]+)*\)"
)
_DRESS = lazy(r"[+†‡×x(\n]")
_OF_TWO = lazy(rf"({_NUMBER}){_LEVEL}? *\n *(?:\(({_NUMBER})\)|\[({_NUMBER})\])")


def reread(name: str, cells: Sequence[Any], column: Column) -> list[Any] | None:
    """`column` is what earlier editions make of the cells. None if that stands."""
    if isinstance(column, Converted) and not may_be_identifiers(name):
        return None
    values = values_in(column)
    texts = {value for value in values if type(value) is str}
    if texts or may_be_identifiers(name):
        spelled = [None if value is None else str(cell) for cell, value in zip(cells, values, strict=True)]
        if are_identifiers(name, set(filter(None, spelled))):
            return spelled if spelled != values else None
    read = {text: value for text in filter(_DRESS.search, texts) if (value := _undressed(text)) is not None}
    return [read.get(value, value) if type(value) is str else value for value in values] if read else None


def _undressed(text: str) -> Any:
    with suppress(MistakeError):  # One that is too large stays text.
        if found := _OF_ONE.fullmatch(text):
            return _number(found["size"] or found["wrapped"] or f"{found['mantissa']}e{found['power']}")
        if found := _OF_TWO.fullmatch(text):
            return StackedCell(map(_number, filter(None, found.groups())))
    return None


def _number(spelled: str) -> Any:
    return number(spelled.translate(_RAISED))
