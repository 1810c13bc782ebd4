"""Where in a sweep a value stands, and which numbers of its sentence could say so."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from findings.base.deferred import dataclass
from findings.base.patterns import lazy
from findings.evidence.values import Value, is_number, step
from findings.manuscript.mentions import Mention
from findings.manuscript.sentence_breaks import SENTENCE_BREAK

SIZE = lazy(r"-?(?:\d{1,30}(?:\.\d{1,30})?)(?:e[-+]?\d{1,3})?")
_FILTER = lazy(rf"""\w(?:\.(\w+)|\["([^"]+)"\]) == ({SIZE.pattern})(?![\w.])""")
_PICK = lazy(r"""(?<=^one\()(\w+)(?:\.\w+|\["[^"]+"\])(?= for )""")
_PLACES_A_POINT = lazy(
    r"(?:\b[Aa]t (?!least|most|and |or )(?:[^\s\d,;()]+ ){0,4}(?:\w{1,20}=)?"
    r"|\b[Oo]n (?:day|week) |\d \([a-z]+ (?:= |of )?|\b(?:[Ff]or|[Ww]ith|[Ww]hen) [^\d,;]{1,20}(?:=|of|was|is) ?)\Z"
)
_GIVES = lazy(r" (?:gave|gives|yield(?:s|ed)|produce[sd])\b")


@dataclass
class Coordinate:
    size: Decimal
    sweep: Value
    column: str | None
    """Of a table; a mapping has its keys instead."""
    expression: str
    """That gives it."""
    read: frozenset[Decimal]
    """Every number in the point's own expression. Each may be its place on another axis."""

    @property
    def axis(self) -> tuple[str, str | None]:
        return self.sweep.path, self.column


def coordinates_of(value: Value, expression: str) -> Iterator[Coordinate]:
    """The numbers by which its row was picked, and the keys on its path that are numbers."""
    row, read = value.parent, frozenset(map(Decimal, SIZE.findall(expression)))
    if row and row.parent and isinstance(row.parent.data, list) and isinstance(row.data, Mapping):
        for found in _FILTER.finditer(expression):
            if is_number(size := row.data.get(column := found[1] or found[2])) and size == Decimal(found[3]):
                picked = _PICK.search(expression)
                own = expression.replace(picked[0], picked[1] + step(column), 1) if picked else row[column].path
                yield Coordinate(Decimal(found[3]), row.parent, column, own, read)
    while value.parent:
        if isinstance(value.parent.data, dict) and SIZE.fullmatch(str(value.key)) and value.path:
            yield Coordinate(Decimal(value.key), value.parent, None, f"key_of({value.path})", read)
        value = value.parent


def sizes_of(mention: Mention) -> tuple[Decimal, Decimal]:
    """A key of 20 or of 0.2 may be printed as 20%."""
    return mention.printed.value, mention.printed.size


def places_a_point(mention: Mention) -> bool:
    """As in "at a ratio of 100", "with k = 5" and "a ratio of 100 gave"."""
    return bool(_PLACES_A_POINT.search(mention.before(60)) or _GIVES.match(mention.after(12)))


def share_a_sentence(one: Mention, other: Mention) -> bool:
    start, end = sorted((one.start, other.start))
    return one.passage is other.passage and not SENTENCE_BREAK.search(one.passage.text.value, start, end)
