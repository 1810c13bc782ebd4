"""A filed version's own terms, references and figures, for reading its source again."""

from typing import TypeVar

from findings.base.problems import MistakeError
from findings.record import nodes
from findings.record.document import Definition, Document
from findings.record.nodes import find
from findings.record.work import Work

T = TypeVar("T")


class StoredLibrary:
    """A version stores only the terms and references that it uses, so the rest of their files stays private."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.terms = {term.name.casefold(): term for term in document.terms}
        self.works = {reference.work.key: reference.work for reference in document.references}
        self.images = {image.path: image for image in find(document.prose, nodes.Image)}
        self.studies = {link.number: link.study for link in find(document.prose, nodes.FindingLink)}
        self.studies |= {treatment.number: treatment.study for treatment in document.treats}

    def definition(self, name: str) -> Definition:
        return _stored(next((self.terms[key] for key in term_keys(name) if key in self.terms), None), name)

    def work(self, key: str) -> Work:
        return _stored(self.works.get(key), key)

    def style_citations(self, style: str, document: Document) -> None:
        """Its works come with their entries. The style's file is not stored, so the citations are as they were."""
        for new, old in zip(*(find(each.prose, nodes.Citation) for each in (document, self.document)), strict=False):
            new.printed = old.printed if new.keys == old.keys else []

    def figure(self, path: str) -> tuple[str, str | None]:
        image = _stored(self.images.get(path), path)
        return image.sha256, image.result

    def study(self, number: str) -> str:
        return _stored(self.studies.get(number), number)

    def latest_version(self, number: str) -> str:
        return _stored(self.document.pins.get(number), number).version


def term_keys(name: str) -> list[str]:
    """The glossary entries that these words may mean: in any letter case, and in the singular."""
    folded = name.casefold()
    return [folded, folded.replace("’", "'"), folded.removesuffix("s")]


def _stored(found: T | None, name: str) -> T:
    if found is None:
        raise MistakeError(f"the stored document lacks {name}", "The version does not match its own source.")
    return found
