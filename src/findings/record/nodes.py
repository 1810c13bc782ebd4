"""The tree of a checked paper. Plain text is a plain string."""

from collections.abc import Iterable, Iterator
from dataclasses import field
from typing import Annotated, Any, Literal, TypeVar, get_args

from findings.base.deferred import dataclass
from findings.base.schemas import Constrained
from findings.ledger.entry import Hash
from findings.record.plot import Plot
from findings.record.words import Basis

Anchor = Annotated[str, Constrained(pattern="[A-Za-z0-9_.-]*")]
Alignment = Literal["left", "center", "right"]
Origin = Literal["result", "plan", "given", "unsourced"]
CHECKED: tuple[Origin, ...] = ("result", "plan")


@dataclass
class Number:
    text: str
    origin: Origin
    expression: str = ""
    """For a given number, what the author says it is."""
    value: str = ""
    """Unrounded."""
    sources: list[str] = field(default_factory=list)
    """The results and plans that the expression read."""
    kind: Literal["number"] = "number"


@dataclass
class Assertion:
    children: "Inlines"
    expression: str
    sources: list[str]
    kind: Literal["assertion"] = "assertion"


@dataclass
class Quoted:
    """Numbers from elsewhere, which nothing here checks."""

    children: "Inlines"
    source: "Inlines"
    numbers: int = 0
    """How many quantities it holds."""
    kind: Literal["quoted"] = "quoted"


@dataclass
class Claim:
    id: Anchor
    children: "Inlines"
    basis: Basis = "observed"
    repeat: bool = False
    kind: Literal["claim"] = "claim"

    @property
    def sentence(self) -> "Inlines":
        """The claim as it is said again elsewhere, which leaves its footnotes behind."""
        return [node for node in self.children if not isinstance(node, FootnoteMark)]


@dataclass
class Term:
    name: str
    children: "Inlines"
    kind: Literal["term"] = "term"


@dataclass
class Cited:
    key: str
    before: "Inlines" = field(default_factory=list)
    locator: "Inlines" = field(default_factory=list)


@dataclass
class Citation:
    keys: list[str]
    items: list[Cited] = field(default_factory=list)
    """Each work with the words around its key. In format 1 those words stand beside the citation instead."""
    names: str = ""
    """For a citation that is part of its sentence: the authors, as in Smith et al."""
    printed: "list[Inline | int]" = field(default_factory=list)
    """As a citation style set it. 0 stands for the words before the first work, 1 for its locator, and so on."""
    kind: Literal["citation"] = "citation"

    @property
    def spelled_out(self) -> "Inlines":
        """In the numeric style: words, and citations that are only keys."""
        inlines: Inlines = [f"{self.names}\xa0"] if self.names else []
        for at, item in enumerate(self.items):
            if at and isinstance(previous := inlines[-1], Citation) and not item.before:
                previous.keys += [item.key] * (item.key not in previous.keys)
            else:
                inlines += [*(["; "] if at else []), *item.before, Citation([item.key])]
            inlines += [" (", *item.locator, ")"] if item.locator else []
        return inlines

    @property
    def as_printed(self) -> "Inlines":
        """Without brackets of some kind, the "e.g." of [e.g., @key] would run on from its sentence."""
        if self.printed:
            own = dict(enumerate(words for item in self.items for words in (item.before, item.locator)))
            return [node for part in self.printed for node in (own.get(part, []) if isinstance(part, int) else [part])]
        return ["(", *self.spelled_out, ")"] if self.items[0].before else self.spelled_out


@dataclass
class CrossReference:
    target: Anchor
    children: "Inlines"
    kind: Literal["reference"] = "reference"


@dataclass
class FindingLink:
    study: str
    number: str
    """As it was when this was filed."""
    kind: Literal["finding"] = "finding"


@dataclass
class FootnoteMark:
    number: int
    kind: Literal["footnote"] = "footnote"


@dataclass
class Styled:
    style: Literal[
        "emphasis", "strong", "struck", "underlined", "smallcaps", "raised", "lowered",
        "inserted", "deleted", "muted", "hash", "online",
    ]  # fmt: skip
    """Words marked online are left out of a PDF whose site has no address."""
    children: "Inlines"
    kind: Literal["styled"] = "styled"


@dataclass
class Link:
    url: str
    children: "Inlines"
    kind: Literal["link"] = "link"


@dataclass
class Code:
    text: str
    kind: Literal["code"] = "code"


@dataclass
class Maths:
    tex: str
    checked: "Inlines" = field(default_factory=list)
    """The spans that were written inside it."""
    kind: Literal["maths"] = "maths"

    @property
    def origin(self) -> Origin | None:
        """That of its least checked number."""
        origins = {number.origin for number in find(self.checked, Number)}
        origins |= {"unsourced" for node in self.checked if isinstance(node, Quoted | Fault)}
        return next((origin for origin in reversed(get_args(Origin)) if origin in origins), None)

    @property
    def quotations(self) -> "Inlines":
        """Where its quoted numbers are from, to be said after it."""
        return [Quoted([], node.source) for node in self.checked if isinstance(node, Quoted)]


@dataclass
class Break:
    kind: Literal["break"] = "break"


@dataclass
class Badge:
    """A word of a fixed vocabulary, such as a verdict's state."""

    text: str
    kind: Literal["badge"] = "badge"


@dataclass
class Fault:
    """What failed the check. Only a draft can hold one."""

    message: str
    children: "Inlines"
    id: Anchor = ""
    kind: Literal["fault"] = "fault"


Inline = (
    str
    | Annotated[
        Number
        | Assertion
        | Quoted
        | Claim
        | Term
        | Citation
        | CrossReference
        | FindingLink
        | FootnoteMark
        | Styled
        | Link
        | Code
        | Maths
        | Break
        | Badge
        | Fault,
        Constrained(tag="kind"),
    ]
)
Inlines = list[Inline]


@dataclass
class Paragraph:
    children: Inlines
    id: Anchor = ""
    kind: Literal["paragraph"] = "paragraph"


@dataclass
class Heading:
    level: Literal[2, 3, 4, 5, 6]
    children: Inlines
    id: Anchor = ""
    kind: Literal["heading"] = "heading"


@dataclass
class List:
    items: "list[Blocks]"
    start: int | None = None
    """None for bullets."""
    kind: Literal["list"] = "list"


@dataclass
class Quote:
    blocks: "Blocks"
    kind: Literal["quote"] = "quote"


@dataclass
class Listing:
    text: str
    id: Anchor = ""
    kind: Literal["listing"] = "listing"


@dataclass
class Divider:
    kind: Literal["divider"] = "divider"


@dataclass
class Equation:
    maths: Maths
    id: Anchor = ""
    number: int | None = None
    kind: Literal["equation"] = "equation"


@dataclass
class Table:
    header: list[Inlines]
    rows: list[list[Inlines]]
    align: list[Alignment]
    caption: Inlines = field(default_factory=list)
    id: Anchor = ""
    number: int | None = None
    of_plans: Literal["verdicts", "forecasts"] | None = None
    sources: list[str] = field(default_factory=list)
    """For a generated table, the results and plans that its words and numbers were drawn from."""
    upper_headers: list[list[Inlines]] = field(default_factory=list)
    merged: list[tuple[int, int, int, int]] = field(default_factory=list)
    """The rows above `header`, and each merged cell's row, column, height and width."""
    kind: Literal["table"] = "table"

    @property
    def all_rows(self) -> list[list[Inlines]]:
        """As `merged` counts them. What a merged cell covers is empty."""
        return [*self.upper_headers, self.header, *self.rows]


@dataclass
class Image:
    caption: Inlines
    path: str
    sha256: Hash
    alt: str = ""
    result: str | None = None
    """The output of a run that this file is."""
    id: Anchor = ""
    number: int | None = None
    width: float | None = None
    """As a share of the text's width."""
    kind: Literal["image"] = "image"


@dataclass
class Fact:
    label: str
    children: Inlines


@dataclass
class Facts:
    facts: list[Fact]
    kind: Literal["facts"] = "facts"


@dataclass
class Chart:
    title: Inlines
    takeaway: Inlines
    plot: Plot
    data: Table
    notes: Facts
    alt: str
    claims: list[Anchor]
    labels: list[Inlines]
    """The checked text of the axes, legend and guides."""
    id: Anchor = ""
    number: int | None = None
    kind: Literal["chart"] = "chart"


Block = Annotated[
    Paragraph | Heading | List | Quote | Listing | Divider | Equation | Table | Image | Facts | Chart,
    Constrained(tag="kind"),
]
Blocks = list[Block]

N = TypeVar("N")
_LEAVES = {str, Number, Plot, int, bool, type(None)}


def find(tree: object, kind: type[N]) -> Iterator[N]:
    """Every node of exactly this class, in reading order."""
    found: list[N] = []

    def visit(children: Iterable[Any]) -> None:
        for node in children:
            if (own := type(node)) is kind:
                found.append(node)
            if own in _LEAVES:
                continue
            if own is list:
                if node:
                    visit(node)
            elif own is dict:
                visit(node.values())
            elif hasattr(node, "__dict__"):
                visit(vars(node).values())

    visit([tree])
    return iter(found)


def plain(inlines: Inlines) -> str:
    """The words alone, without citation and footnote marks."""
    return "".join(map(_plain, inlines))


def _plain(node: Inline) -> str:
    match node:
        case str():
            return node
        case Number() | Code() | Badge():
            return node.text
        case Maths():
            return node.tex
        case FindingLink():
            return node.number
        case Break():
            return " "
        case Citation():
            return plain(node.spelled_out)
        case FootnoteMark():
            return ""
        case _:
            return plain(node.children)
