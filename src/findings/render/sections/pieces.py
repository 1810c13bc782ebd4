"""The small pieces that the parts of a finding are made of."""

import re

from findings.archive.catalogue import Remark
from findings.archive.dossier import Dossier
from findings.base.deferred import dataclass
from findings.record.names import claim_label
from findings.record.nodes import (
    Blocks,
    Inline,
    Inlines,
    Link,
    List,
    Paragraph,
    Styled,
)


@dataclass
class Section:
    """A computed part of the page. It is made of the paper's own nodes, so that page and PDF draw it alike."""

    id: str
    title: str
    blocks: Blocks


def muted(*children: Inline) -> Styled:
    return Styled("muted", list(children))


def hashed(digest: str) -> Styled:
    return Styled("hash", [digest])


def moment(time: str) -> str:
    return f"{time[:10]} {time[11:16]} UTC"


def claim_mark(claim: str) -> str:
    return f"C{label}" if (label := claim_label(claim)).isdigit() else label


def is_elsewhere(url: str) -> bool:
    """Any other address is a path from the top of the site."""
    return url.lower().startswith(("http://", "https://", "mailto:"))


def joined(parts: list[Inlines], separator: Inline = ", ") -> Inlines:
    return [node for part in parts for node in (separator, *part)][1:]


def plainly_spaced(text: str) -> str:
    """Each control character and each kind of space is a plain one, but for those that are typeset."""
    return text if text.isprintable() else re.sub(r"[\s\x00-\x1f\x7f-\x9f](?<![\xa0\u202f\u2009])", " ", text)


def sentence(text: str) -> str:
    return text if not text or text.endswith((".", "?", "!")) else f"{text}."


def finding_link(dossier: Dossier, said: Remark) -> Inline:
    """With no badge, which a sentence about standings could be taken to speak of."""
    other = dossier.neighbours.get(said.study or "")
    return Link(f"{other.number}/index.html", [other.number]) if other else Styled("strong", [said.number])


def bullets(items: list[Inlines], start: int | None = None) -> Blocks:
    return [List([[Paragraph(item)] for item in items], start)] if items else []


def slug(text: str) -> str:
    """Distinct for distinct texts, and safe in an id or a file name."""
    return re.sub("[^a-z0-9 ]", lambda match: f"_{ord(match[0]):x}_", text.lower()).replace(" ", "-")


def object_url(digest: str) -> str:
    """From the site's root."""
    return f"ledger/objects/{digest[:2]}/{digest}"
