"""A paper's front matter, and a glossary, as authors write them."""

from typing import Annotated, Any, Literal

from findings.base.days import past_day
from findings.base.forms import Form, Key, Several, WebAddress
from findings.base.schemas import Through
from findings.record.words import Depth, Outcome, Rung, Standing, Tier
from findings.study.plan import Name


class Treats(Form):
    finding: str
    standing: Annotated[Standing, Key("as")]
    scope: str = ""
    note: str = ""


class ClaimForm(Form):
    outcome: Outcome | None = None
    bound: str = ""
    verdicts: Several[str] = []

    @classmethod
    def expand(cls, data: Any) -> Any:
        return {"outcome": data} if isinstance(data, str) else data


class Read(Form):
    depth: Depth
    note: str = ""

    @classmethod
    def expand(cls, data: Any) -> Any:
        return {"depth": data} if isinstance(data, str) else data


class Data(Form):
    name: str
    url: WebAddress | None = None
    licence: str = ""

    @classmethod
    def expand(cls, data: Any) -> Any:
        return {"name": data} if isinstance(data, str) else data


class FrontMatter(Form):
    title: str = ""
    """A tracked manuscript has its own."""
    manuscript: str = ""
    pdf: str = ""
    """Paths from the top of the workspace."""
    summary: str = ""
    authors: Several[str] = []
    fields: Several[str] = []
    tier: Tier | None = None
    rung: Rung | None = None
    outcome: Outcome | None = None
    found: Annotated[str, Through(past_day)] | None = None
    claims: dict[str, ClaimForm] = {}
    values: dict[Name, str] = {}
    given: dict[str, str] = {}
    unsourced: Literal["refuse", "show"] = "refuse"
    """With `show`, a native paper is filed with its unsourced numbers marked as not checked."""
    citation_style: str = ""
    """The name of one of Typst's styles, or the path of a .csl file."""
    open: Several[str] = []
    closed: Several[str] = []
    """Results whose files are to be published, and results of which only the hash is."""
    treats: Several[Treats] = []
    reading: dict[str, Read] = {}
    data: Several[Data] = []

    credit: str = ""
    meaning: str = ""
    bound: str = ""
    objection: str = ""
    would_change: str = ""
    tier_reason: str = ""
    rival: str = ""
    cost: str = ""
    verified: str = ""
    not_checked: str = ""

    lowers: Several[str] = []
    supports: Several[str] = []
    steps: Several[str] = []


class GlossaryEntry(Form):
    definition: str
    field: str = ""
    excludes: str = ""

    @classmethod
    def expand(cls, data: Any) -> Any:
        return {"definition": data} if isinstance(data, str) else data
