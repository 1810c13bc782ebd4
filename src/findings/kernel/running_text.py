"""A document's words and numbers in reading order, for the numbers whose meaning depends on what stands beside them."""

from collections.abc import Iterator
from typing import Any

from findings.record import nodes
from findings.record.plot import Plot

_WITHIN_A_LINE = (nodes.Styled, nodes.Link, nodes.Claim, nodes.Term, nodes.Assertion, nodes.CrossReference)


def words_and_numbers(tree: Any) -> Iterator[str | nodes.Number]:
    """A line break stands between blocks, and between cells."""
    if isinstance(tree, str | nodes.Number):
        yield tree
    elif isinstance(tree, list | dict):
        for item in tree.values() if isinstance(tree, dict) else tree:
            yield from ["\n"] * isinstance(item, list)
            yield from words_and_numbers(item)
    elif isinstance(tree, nodes.Maths):
        yield tree.tex
        for at, checked in enumerate(tree.checked):
            yield from ["–"] * bool(at)
            yield from words_and_numbers(checked)
    elif isinstance(tree, _WITHIN_A_LINE):
        yield from words_and_numbers(tree.children)
    elif hasattr(tree, "__dict__"):
        yield from words_and_numbers([part for part in vars(tree).values() if not isinstance(part, str | Plot)])
