"""Rows, labels and printed cells of generated tables and charts."""

from collections.abc import Mapping
from dataclasses import dataclass

from findings.base.problems import MistakeError
from findings.evidence.expressions import Variables
from findings.evidence.printed import Printed, in_digits, print_like, style_for
from findings.evidence.values import Value, describe, is_missing, is_number, spell
from findings.paper.inlines import Passage
from findings.paper.scope import Scope, Yaml
from findings.paper.spans import number_node, require_evidence
from findings.record import nodes
from findings.record.nodes import Inlines

MISSING = "–"


def rows_of(data: Value, most: int) -> list[Variables]:
    """`key` and `row` for each item of a list or a mapping."""
    if not isinstance(data.data, list | Mapping):
        raise MistakeError(f"{data.name} is {describe(data.data)}", "Give a list or a mapping.")
    if not 0 < len(data.data) <= most:
        raise MistakeError(f"{data.name} has {len(data.data):,} items", f"Select between 1 and {most:,} of them.")
    return [{"key": Value(key, data.sources), "row": row} for key, row in data.items()]


def style(like: str, values: list[Value]) -> Printed:
    if not like:
        return style_for([value.data for value in values if is_number(value.data)])
    if len(found := in_digits(like)) != 1 or found[0].relation:
        raise MistakeError(f"like: {like} does not show how to print a number", "Write 0.000, 0%, 1,000 or 0.0e0.")
    return found[0]


@dataclass
class Cells:
    scope: Scope
    yaml: Yaml
    labels: dict[str, str]
    """The author's names for keys of the data."""

    def text(self, markdown: str, *path: str | int, variables: Variables | None = None) -> Inlines:
        """Text of the block. With a row's variables, its spans are filled in for that row."""
        passage = Passage(self.scope, self.yaml.region(*path), variables or {}, generate=variables is not None)
        words = passage.of_text(markdown) if markdown else []
        # Words around nothing but missing values, such as "– to –", say no more than one dash.
        is_missing_throughout = {number.text for number in nodes.find(words, nodes.Number)} == {MISSING}
        return [MISSING] if is_missing_throughout else words

    def label(self, value: Value, *path: str | int) -> Inlines:
        """Words from a result stay as they are; words that the author typed are checked like prose."""
        if isinstance(value.data, list | Mapping):
            raise MistakeError(f"{value.name} is {describe(value.data)}", "A cell or a label holds one value.")
        if is_missing(value.data):
            return [MISSING]
        if type(value.data) is bool:
            require_evidence(value, spell(value.data))
            return ["yes" if value.data else "no"]
        if (word := spell(value.data)) in self.labels:
            return self.text(self.labels[word], "labels", word)
        return [word] if value.sources else self.text(word, *path)

    def number(self, value: Value, expression: str, like: Printed) -> Inlines:
        if is_missing(value.data):
            return [MISSING]
        require_evidence(value, value.path or expression)
        return [number_node(self.scope, print_like(value.data, like), value, value.path or expression)]


def is_numeric(cells: list[Inlines]) -> bool:
    return any(isinstance(node, nodes.Number) for cell in cells for node in cell[:1])
