"""What a paper reports, as the rules are given it."""

from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from findings.checks.statistics.distributions import Distribution
from findings.evidence.printed import Printed
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Passage
from findings.manuscript.text import Range


@dataclass(eq=False)
class Reported:
    """One printed number, which stands for any value that rounds to it."""

    passage: Passage
    start: int
    end: int
    """In the passage's text."""
    printed: Printed
    relation: str = "="

    @property
    def range(self) -> Range:
        return self.passage.text.range(self.start, self.end)

    def is_at(self, mention: Mention) -> bool:
        return mention.passage is self.passage and mention.start < self.end and self.start < mention.end

    @property
    def size(self) -> Decimal:
        return self.printed.size

    @property
    def slack(self) -> Decimal:
        return Decimal(5).scaleb(int(self.size.as_tuple().exponent) - 1)

    @property
    def text(self) -> str:
        return self.printed.text

    @property
    def stated(self) -> str:
        return f"{self.relation} {self.text}"


@dataclass(kw_only=True, eq=False)
class Report:
    context: str = ""
    """Its sentence; or its table's caption and note, and the headings of its row and column."""
    is_sure: bool = True
    """The paper says that its numbers belong together, and they do not just stand together."""
    points_to_note: bool = False
    """Its row or its cell has a dagger or a raised letter."""
    column: object = None
    """What it shares with the others of a table that were read in the same way."""

    @property
    def numbers(self) -> list[Reported]:
        return [each for each in vars(self).values() if isinstance(each, Reported)]


@dataclass(eq=False)
class Test(Report):
    name: str
    """As in t(28)."""
    distribution: Distribution
    statistic: Reported
    freedoms: list[tuple[float, ...]]
    """The degrees of freedom at either end of their rounding, for each way in which they can be read."""
    p: Reported | None
    """None for "ns"."""


@dataclass(eq=False)
class IntervalEstimate(Report):
    value: Reported
    low: Reported
    high: Reported
    others: list[Decimal] = field(default_factory=list)
    """The sentence's other numbers that the interval might be of."""
    may_lack_sign: bool = False
    """Words may give its direction, as in "fell by"."""
    may_be_of: str = ""
    """What else the interval that follows such an estimate is often of."""


@dataclass(eq=False)
class Share(Report):
    part: Reported
    whole: Reported
    percent: Reported
    has_own_total: bool = True
    """Otherwise it is that of its column, of which a row may leave some out."""
    may_be_a_name: bool = False
    """Its counts follow a noun, as in "exons 19/21"."""

    @property
    def fits(self) -> bool:
        return abs(100 * self.part.size - self.percent.size * self.whole.size) <= self.percent.slack * self.whole.size


@dataclass(eq=False)
class SignificanceClaim(Report):
    """A result is called significant, or not significant."""

    is_significant: bool
    p: Reported


@dataclass
class Reports:
    tests: list[Test] = field(default_factory=list)
    estimates: list[IntervalEstimate] = field(default_factory=list)
    shares: list[Share] = field(default_factory=list)
    judgements: list[SignificanceClaim] = field(default_factory=list)
    sentences: list[str] = field(default_factory=list)
    """Of the whole paper, which may state its methods far from its results."""

    @cached_property
    def words(self) -> str:
        return "\n".join(self.sentences)

    @property
    def all(self) -> list[Report]:
        return [*self.tests, *self.estimates, *self.shares, *self.judgements]
