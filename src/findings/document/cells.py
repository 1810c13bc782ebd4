"""The words, labels and printed numbers of one generated table or chart."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import field

from findings.base.deferred import dataclass
from findings.base.languages import with_decimal_comma
from findings.base.problems import FindingsError, MistakeError
from findings.base.yaml import KeyPath
from findings.checks.rules.no_evidence import require_evidence
from findings.document.draft import Draft, located
from findings.document.inlines import MISSING, Prepared, prepare, typeset
from findings.document.rows import DataRow, Derived
from findings.evidence.printed import Printed, in_digits, print_like, style_for
from findings.evidence.values import Value, describe, is_missing, is_number, is_p_value, spell
from findings.manuscript.markdown.passages import read_passage
from findings.manuscript.yaml_text import Yaml
from findings.record import nodes
from findings.record.nodes import Inlines


def style(like: str, values: list[Value]) -> Printed:
    if not like:
        return style_for([value.data for value in values if is_number(value.data)])
    # The style says how many digits there are, and the paper's language which marks part them.
    found = in_digits(like) if len(in_digits(like)) == 1 else in_digits(with_decimal_comma(like))
    if len(found) != 1 or found[0].relation:
        raise MistakeError(f"like: {like} does not show how to print a number", "Write 0.000, 0%, 1,000 or 0.0e0.")
    return found[0]


@dataclass
class Cells:
    draft: Draft
    yaml: Yaml
    labels: dict[str, str]
    """The author's names for keys of the data."""
    sources: set[str] = field(default_factory=set)
    """Of all that the rows show."""
    _prepared: dict[tuple[str, KeyPath], Prepared] = field(default_factory=dict)

    @contextmanager
    def at(self, *path: str | int) -> Iterator[None]:
        """A mistake within stops the block, and is reported at this key."""
        try:
            yield
        except MistakeError as mistake:
            raise FindingsError(*located(mistake, self.yaml.range(*path), "bad-block")) from None

    def text(self, markdown: str, *path: str | int, row: DataRow | None = None) -> Inlines:
        """Text of the block. With a row, its spans are filled in for that row."""
        if not markdown:
            return []
        if (markdown, path) not in self._prepared:
            passage = read_passage(self.yaml.text(markdown, *path).stripped())
            self._prepared[markdown, path] = prepare(self.draft, passage)
        words = typeset(self.draft, self._prepared[markdown, path], row)
        if not row:
            return words
        numbers = list(nodes.find(words, nodes.Number))
        self.sources.update(*(number.sources for number in numbers))
        # Words around nothing but missing values, such as "– to –", say no more than one dash.
        return [MISSING] if not numbers and MISSING in nodes.find(words, str) else words

    def label(self, value: Value, *path: str | int) -> Inlines:
        """Words from a result stay as they are; words that the author typed are checked like prose."""
        self.sources |= value.sources
        self.draft.shown.append(value)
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

    def number(self, derived: Derived, shown: str, like: Printed) -> Inlines:
        """`shown` is the expression that readers are given for a value that has no path."""
        value = derived.value
        self.sources |= value.sources
        if is_missing(value.data):
            return [MISSING]
        require_evidence(value, shown)
        for expression in (derived.expression, *([derived.row.selection.expression] if derived.row else [])):
            require_evidence(value, expression, self.draft.grounds.dependence)
        stated = self.draft.in_its_marks(derived.statement(print_like(value.data, like, is_p=is_p_value(value.key))))
        node = nodes.Number(
            stated.text, self.draft.roots.origin(value.sources), value.path or shown, stated.value, stated.sources
        )
        self.draft.shown.append(value)
        self.draft.drawn.append((node, derived))
        return [self.draft.stating(node, stated)]


def is_numeric(cells: list[Inlines]) -> bool:
    return any(isinstance(node, nodes.Number) for cell in cells for node in cell[:1])
