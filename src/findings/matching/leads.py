"""A source that a number may have, and what has been concluded of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, NamedTuple

from findings.matching.facts.index import FactIndex
from findings.matching.formulas import Formula, computed
from findings.matching.places import Place

State = Literal["matches", "disagrees", "possible", "unsourced"]


class Operation(NamedTuple):
    name: str
    template: str
    apply: Callable[[Any, Any], Any]
    """To two floats, or two arrays."""
    keeps_unit: bool


DIFFERENCE = Operation("difference", "{0} - {1}", lambda a, b: a - b, True)
SUM = Operation("sum", "{0} + {1}", lambda a, b: a + b, True)
RATIO = Operation("ratio", "{0} / {1}", lambda a, b: a / b, False)
CHANGE = Operation("relative change", "{0} / {1} - 1", lambda a, b: a / b - 1, False)


@dataclass(slots=True)
class Lead:
    stored: float
    power: int
    """The power of ten that takes the stored value to the printed number's units."""
    formula: Callable[[], Formula]
    files: list[str]
    why: str
    fact: int = -1
    probability: float = 0
    is_echo: bool = False
    """The paper prints it elsewhere."""
    older: list[str] = field(default_factory=list)
    from_rounded: float | None = None
    """What the same arithmetic gives on the numbers as the paper prints them, in the same units."""

    @property
    def value(self) -> float:
        return self.stored * 10.0**self.power

    def echoed(self, extra: int, why: str, probability: float) -> "Lead":
        """As the source of a number that repeats its own, in units so many powers of ten smaller."""
        own = self.formula, self.files, why, self.fact, probability
        return Lead(
            self.stored, self.power + extra, *own, is_echo=True, older=self.older, from_rounded=self.from_rounded
        )

    def as_worked_out(self, place: Place) -> float:
        """Its value, unless only the arithmetic on rounded numbers gives what is printed."""
        is_cause = self.from_rounded is not None and place.fits(self.from_rounded) and not place.fits(self.value)
        return self.from_rounded or 0 if is_cause else self.value


@dataclass
class Trace:
    state: State
    leads: list[Lead] = field(default_factory=list)
    is_firm: bool = False
    """It rests on a whole table or on the author's word, and is not weighed again."""
    stale_table: bool = False


Traces = dict[Place, Trace]


def lead_to(index: FactIndex, fact: int, power: int, why: str, probability: float = 0) -> Lead:
    return Lead(
        index.value.item(fact), power, partial(index.formula, fact), index.origin_of(fact).files, why, fact, probability
    )


def combined(operation: Operation, first: tuple[Place, Lead], second: tuple[Place, Lead], power: int) -> Lead:
    """Of two traced numbers that are stored in one unit."""
    (one, a), (other, b) = first, second
    printed = [(-1 if lead.stored < 0 else 1) * place.size / 10.0**lead.power for place, lead in (first, second)]
    lead = worked_out(operation, a, b, power)
    lead.why = f"the {operation.name} of the sources of {one.mention.printed.text} and {other.mention.printed.text}"
    lead.from_rounded = operation.apply(*printed) * 10.0**power if printed[1] else None
    return lead


def worked_out(operation: Operation, a: Lead, b: Lead, power: int) -> Lead:
    return Lead(
        operation.apply(a.stored, b.stored),
        power,
        lambda: computed(operation.template, a.formula(), b.formula()),
        list(dict.fromkeys(a.files + b.files)),
        f"the {operation.name} of two values that the words around it point to",
    )
