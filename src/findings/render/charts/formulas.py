"""Maths in a chart's text. In the text that is laid out, each formula is one private character."""

from dataclasses import replace
from typing import Any

from findings.record import nodes
from findings.record.nodes import Inlines, find, plain
from findings.record.plot import Plot, Series

_FIRST = 0xF0000
_SCRIPTS = {"raised": "^", "lowered": "_"}
_SPECIAL_IN_TEX = {"\\": r"\textbackslash ", "^": "ˆ", "~": "˜"} | {sign: f"\\{sign}" for sign in "{}$%&#_"}

Formulas = tuple[str, ...]
"""The TeX of each, in the order of the characters that stand for them."""


def formula_for(character: str, formulas: Formulas) -> str:
    at = ord(character) - _FIRST
    return formulas[at] if 0 <= at < len(formulas) else ""


def with_formulas(chart: nodes.Chart) -> tuple[Plot, Formulas]:
    """A plot holds plain words, so its maths is found again in the checked text that those words came from."""
    known: dict[str, int] = {}
    texts = (*chart.labels, *chart.data.header, *(cell for row in chart.data.rows for cell in row))
    marked = {plain(text): _marked(text, known) for text in texts if _has_formula(text)}
    return (_reworded(chart.plot, marked) if marked else chart.plot), tuple(known)


def _has_formula(text: Inlines) -> bool:
    if all(type(node) in (str, nodes.Number) for node in text):
        return False
    return any(find(text, nodes.Maths)) or any(node.style in _SCRIPTS for node in find(text, nodes.Styled))


def _marked(text: Inlines, known: dict[str, int]) -> str:
    pieces = []
    for node in text:
        if tex := _tex(node):
            pieces.append(chr(_FIRST + known.setdefault(tex, len(known))))
        else:
            pieces.append(_marked(node.children, known) if hasattr(node, "children") else plain([node]))
    return "".join(pieces)


def _tex(node: nodes.Inline) -> str:
    if isinstance(node, nodes.Styled) and node.style in _SCRIPTS:
        words = "".join(_SPECIAL_IN_TEX.get(character, character) for character in plain(node.children))
        return rf"{{}}{_SCRIPTS[node.style]}{{\text{{{words}}}}}"
    return node.tex if isinstance(node, nodes.Maths) else ""


def _reworded(plot: Plot, marked: dict[str, str]) -> Plot:
    def part(old: Any, *names: str, **others: Any) -> Any:
        return replace(old, **{name: marked.get(words := getattr(old, name), words) for name in names}, **others)

    def series(old: Series) -> Any:
        return part(old, "name", points=[part(point, "label", "group", "note") for point in old.points])

    return replace(
        plot,
        panels=[part(panel, "title", series=list(map(series, panel.series))) for panel in plot.panels],
        axis=part(plot.axis, "label"),
        x_axis=part(plot.x_axis, "label"),
        guides=[part(guide, "label") for guide in plot.guides],
        diagonal=plot.diagonal and marked.get(plot.diagonal, plot.diagonal),
        steps=[part(step, "title", "text") for step in plot.steps],
    )
