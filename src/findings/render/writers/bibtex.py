"""Cited works as BibTeX again, with only the fields that a finding publishes."""

import re
from collections.abc import Callable

from findings.record.work import Bibliographic, Person, Work

# Each type that BibTeX's standard styles know, with the field that names where the work appeared.
_CONTAINERS = {
    "article": "journal", "book": "publisher", "inproceedings": "booktitle", "incollection": "booktitle",
    "phdthesis": "school", "mastersthesis": "school", "techreport": "institution", "misc": "howpublished",
}  # fmt: skip
_KIN = {
    "conference": "inproceedings", "inbook": "incollection", "thesis": "phdthesis", "report": "techreport",
    "proceedings": "book", "collection": "book",
}  # fmt: skip


def bib_entry(work: Work, key: str, escape: Callable[[str], str], others: str = "others") -> str:
    parts = work.parts or Bibliographic("misc", container=work.venue)
    kind = _KIN.get(parts.type, parts.type if parts.type in _CONTAINERS else "misc")
    authors, editors = ([_name(person, escape) for person in people] for people in (parts.authors, parts.editors))
    (authors or editors).extend([others] * work.and_others)
    words = {"publisher": parts.publisher, _CONTAINERS[kind]: parts.container, "volume": parts.volume}
    words |= {"publisher": ""} if kind in ("misc", "phdthesis", "mastersthesis", "techreport") else {}
    words |= {"number": parts.issue, "year": work.year}
    fields = {
        "author": " and ".join(authors),
        "editor": " and ".join(editors),
        # The braces that kept its capitals are gone, so all of them are kept.
        "title": work.title and f"{{{escape(work.title)}}}",
        **{name: escape(text) for name, text in words.items()},
        "pages": "--".join(map(escape, parts.pages.split("–"))),
        "doi": as_address(work.doi),
        "url": as_address(work.url),
    }
    return f"@{kind}{{{key},\n" + "".join(f"  {name} = {{{text}}},\n" for name, text in fields.items() if text) + "}\n"


def as_address(url: str) -> str:
    """Without the characters that TeX would act on even in an address."""
    return re.sub(r"[\\{}^$\s]|[^!-~]", lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), url)


def _name(person: Person, escape: Callable[[str], str]) -> str:
    if not person.given:
        return f"{{{escape(person.family)}}}"
    parts = map(escape, filter(None, (person.family, person.suffix, person.given)))
    return ", ".join(f"{{{part}}}" if re.search(r"(?i),|\band\b", part) else part for part in parts)
