"""A cited work, holding only what may be published."""

from dataclasses import dataclass, field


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
