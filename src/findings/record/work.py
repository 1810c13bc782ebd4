"""A cited work, holding only what may be published."""

from dataclasses import field

from findings.base.deferred import dataclass
from findings.record.nodes import Inlines


@dataclass
class Person:
    family: str
    """Or the name of an organisation."""
    given: str = ""
    suffix: str = ""


@dataclass
class Bibliographic:
    """A work part by part, as a citation style needs it."""

    type: str
    """As BibTeX names it."""
    authors: list[Person] = field(default_factory=list)
    editors: list[Person] = field(default_factory=list)
    container: str = ""
    publisher: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""


@dataclass
class StyledEntry:
    """A work as a citation style listed it."""

    style: str
    place: int
    label: str
    """Empty in an author–year style."""
    words: Inlines


@dataclass
class Work:
    key: str
    title: str = ""
    authors: list[str] = field(default_factory=list)
    """Each as it is listed: "Smyth, G. K." or an organisation's name."""
    and_others: bool = False
    year: str = ""
    venue: str = ""
    """The journal, book, conference, school or publisher, with volume, number and pages."""
    doi: str = ""
    url: str = ""
    parts: Bibliographic | None = field(default=None, compare=False)
    """None in format 1."""
    styled: StyledEntry | None = field(default=None, compare=False)
