"""A .docx as an archive of XML parts, opened within limits."""

import copy
import io
import posixpath
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from lxml import etree

from findings.base.problems import FindingsError, refusal
from findings.base.snapshot import Snapshot

MAX_FILE_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_PART_BYTES = 30_000_000
MAX_MEMBERS = 10_000

Element = etree._Element
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"

# "Strict Open XML" is the same vocabulary under other names.
_STRICT = {
    "http://purl.oclc.org/ooxml/wordprocessingml/main": W[1:-1],
    "http://purl.oclc.org/ooxml/officeDocument/math": M[1:-1],
}
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
SAVE_AGAIN = "Open it in Word and save it again as a .docx."
_SHRINK = "Compress its pictures, or move long tables to a file of their own."


def setting(element: Element | None, path: str) -> str | None:
    """The w:val of a descendant: "" if it has none, and None if there is no such descendant."""
    found = None if element is None else element.find(path)
    return None if found is None else found.get(W + "val", "")


def is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off", "none")


class WordArchive:
    def __init__(self, snapshot: Snapshot, path: str) -> None:
        self.path = path
        data = snapshot.read(path, MAX_FILE_BYTES)
        if data.startswith(_COMPOUND_FILE):
            if "EncryptedPackage".encode("utf-16-le") in data:
                raise self._refusal("the document is encrypted", "Save a copy without its password.")
            raise self._refusal("this is a .doc, in the format of Word 97 to 2003")
        with self._unpacking():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._check(self._zip.infolist())
        self._members = {member.filename.lower(): member for member in self._zip.infolist()}

    def _refusal(self, message: str, hint: str = SAVE_AGAIN) -> FindingsError:
        return refusal(self.path, message, hint, code="unreadable-file")

    @contextmanager
    def _unpacking(self) -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError):
            raise self._refusal("the file is damaged, or is not a Word document") from None

    def _check(self, members: list[zipfile.ZipInfo]) -> None:
        """Sizes can be taken on trust, since no member is unpacked beyond the size that it declares."""
        if len(members) > MAX_MEMBERS:
            raise self._refusal(f"the document has more than the limit of {MAX_MEMBERS:,} parts")
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            message = f"the document unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6:,} MB"
            raise self._refusal(message, _SHRINK)
        if any(member.flag_bits & 1 for member in members):
            raise self._refusal("the document is encrypted", "Save a copy without its password.")
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise self._refusal("the document is packed in a way that Word does not use")
        if len({member.filename.lower() for member in members}) < len(members):
            raise self._refusal("two parts of the document have one name")

    def content(self, part: str) -> bytes:
        if not (member := self._members.get(part.lower())):
            raise self._refusal(f"the document has no part {part}")
        if member.file_size > MAX_PART_BYTES:
            raise self._refusal(f"{part} unpacks to more than the limit of {MAX_PART_BYTES // 10**6} MB", _SHRINK)
        with self._unpacking(), self._zip.open(member) as stream:
            return stream.read(member.file_size + 1)

    def tree(self, part: str) -> Element:
        data = self.content(part)
        for strict, usual in _STRICT.items():
            data = data.replace(f'"{strict}"'.encode(), f'"{usual}"'.encode())
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
        try:
            root = etree.fromstring(data, parser)
        except etree.XMLSyntaxError as error:
            raise self._refusal(f"{part} is damaged: {error.msg}") from None
        if root.getroottree().docinfo.doctype:
            raise self._refusal(f"{part} declares a document type, which Word never does")
        return root

    def related(self, part: str) -> dict[str, str]:
        """The parts that a part refers to, by their kind. The part "" is the archive itself."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        found = {}
        for link in self.tree(listing) if listing.lower() in self._members else ():
            target = posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
            if target.lower() in self._members:
                found[link.get("Type", "").rpartition("/")[2]] = target
        return found

    def body(self) -> tuple[str, Element]:
        """The main part's name, and its w:body."""
        part = self.related("").get("officeDocument", "word/document.xml")
        if (body := self.tree(part).find(W + "body")) is None:
            raise self._refusal("this is not a Word document")
        return part, body

    def replaced(self, parts: dict[str, bytes]) -> bytes:
        """The archive with new contents for these parts, and its members in the same order."""
        new, packed = {self._members[part.lower()]: data for part, data in parts.items()}, io.BytesIO()
        with self._unpacking(), zipfile.ZipFile(packed, "w") as archive:
            archive.comment = self._zip.comment
            for member in self._zip.infolist():
                if member in new:
                    archive.writestr(copy.copy(member), new[member])
                else:
                    with self._zip.open(member) as old, archive.open(copy.copy(member), "w") as kept:
                        shutil.copyfileobj(old, kept)
        return packed.getvalue()
