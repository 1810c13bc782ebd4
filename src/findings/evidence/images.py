"""A picture without what it says about its making: EXIF, XMP, text chunks and comments. Its pixels are not touched."""

import base64
import re
import struct
import zlib
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from findings.base.problems import MistakeError

FIGURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".svg", ".pdf")

_PNG = b"\x89PNG\r\n\x1a\n"
_JPEG = b"\xff\xd8"
# Those that say how the pixels look.
_PNG_KEPT = b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP mDCV cLLI sBIT bKGD pHYs acTL fcTL fdAT".split()
_JPEG_KEPT = (b"\xe2ICC_PROFILE\0", b"\xeeAdobe")
_JPEG_MARKER = re.compile(rb"\xff[^\0\xff\x01\xd0-\xd7]")
_ORIENTATION = 0x0112
_SVG_PRIVATE = re.compile(
    rb"(<!\[CDATA\[.*?\]\]>)|<!--.*?-->|<\?xpacket.*?\?>"
    rb"|<((?:\w+:)?metadata|sodipodi:namedview|i:(?:ai)?pgf)\b(?:[^>]*/>|.*?</\2\s*>)"
    rb"""|\s(?:sodipodi:(?:docname|docbase|absref)|inkscape:export-filename|content)=(?:"[^"]*"|'[^']*')""",
    re.DOTALL,
)
_EMBEDDED = re.compile(rb"(data:image/[\w+]+;base64,)((?:[A-Za-z0-9+/=\s]|&#\w+;)+)")
_PDF_PRIVATE = ("/Metadata", "/PieceInfo", "/Annots", "/AF", "/Thumb", "/PTEX.FileName", "/PTEX.InfoDict")


def without_metadata(data: bytes, name: str) -> bytes:
    """Any other kind of file is given back as it is."""
    try:
        if data.startswith(_PNG):
            return _PNG + b"".join(_png_chunks(data))
        if data.startswith(_JPEG):
            return _JPEG + b"".join(_jpeg_segments(data))
        if name.lower().endswith(".svg"):
            return _EMBEDDED.sub(_embedded, _SVG_PRIVATE.sub(lambda match: match[1] or b"", data))
    except (struct.error, ValueError):
        raise MistakeError(f"{name} cannot be drawn: it is cut short or damaged", "Export it again.") from None
    return data


def _png_chunks(data: bytes) -> Iterator[bytes]:
    at, kind = len(_PNG), b""
    while kind != b"IEND":
        size, kind = struct.unpack_from(">I4s", data, at)
        if kind in _PNG_KEPT:
            yield data[at : at + 12 + size]
        elif kind == b"eXIf" and (exif := _only_orientation(data[at + 8 : at + 8 + size])):
            yield struct.pack(">I", len(exif)) + kind + exif + struct.pack(">I", zlib.crc32(kind + exif))
        at += 12 + size


def _jpeg_segments(data: bytes) -> Iterator[bytes]:
    """Up to the end of the first image: phones put depth maps and videos after it."""
    at = len(_JPEG)
    while (marker := _JPEG_MARKER.search(data, at)) and (kind := marker[0][1]) != 0xD9:
        at = marker.end() + struct.unpack_from(">H", data, marker.end())[0]
        body = data[marker.end() + 2 : at]
        if kind == 0xDA:
            at = following.start() if (following := _JPEG_MARKER.search(data, at)) else len(data)
        if kind == 0xE0 and body.startswith(b"JFIF\0"):
            yield _segment(kind, body[:12] + b"\0\0")  # without its thumbnail
        elif kind == 0xE1 and body.startswith(b"Exif\0\0") and (exif := _only_orientation(body[6:])):
            yield _segment(kind, b"Exif\0\0" + exif)
        elif not (0xE0 <= kind <= 0xEF or kind == 0xFE) or (marker[0][1:] + body).startswith(_JPEG_KEPT):
            yield data[marker.start() : at]
    yield b"\xff\xd9"


def _segment(kind: int, body: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, kind, len(body) + 2) + body


def _only_orientation(tiff: bytes) -> bytes:
    """EXIF that says which way up the picture is, and no more; nothing if it is upright."""
    order = "<" if tiff.startswith(b"II") else ">"
    try:
        (start,) = struct.unpack_from(order + "I", tiff, 4)
        for at in range(struct.unpack_from(order + "H", tiff, start)[0]):
            tag, _, _, turn = struct.unpack_from(order + "HHIH", tiff, start + 2 + 12 * at)
            if tag == _ORIENTATION and turn > 1:
                return b"MM" + struct.pack(">HIHHHIHHI", 42, 8, 1, _ORIENTATION, 3, 1, turn, 0, 0)
    except struct.error:
        pass  # Viewers ignore damaged EXIF too.
    return b""


def _embedded(match: re.Match[bytes]) -> bytes:
    picture = base64.b64decode(re.sub(rb"&#\w+;", b"", match[2]))
    bare = without_metadata(picture, "a picture.svg" if b"svg" in match[1] else "a picture")
    return match[0] if bare == picture else match[1] + base64.b64encode(bare)


def bare_pdf(data: bytes, name: str, pages: int | None = None) -> bytes:
    """Its pages alone, or the first few: no properties, annotations, attachments or earlier revisions."""
    import logging

    from pypdf import PdfReader, PdfWriter

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    try:
        reader, writer = PdfReader(BytesIO(data)), PdfWriter()
        for page in reader.pages[:pages]:
            _strip(page, set())
            writer.add_page(page)
        # Layers that the file hides must stay hidden.
        if layers := reader.root_object.get("/OCProperties"):
            writer.root_object.update(
                {key: layers.clone(writer) for key in reader.root_object if key == "/OCProperties"}
            )
        writer.metadata = None
        writer.write(output := BytesIO())
    except Exception as error:  # A damaged PDF can raise anything.
        raise MistakeError(
            f"{name} cannot be read as a PDF: {str(error)[:120]}", "Export it again, with no password."
        ) from None
    return output.getvalue()


def pdf_text(data: bytes, name: str) -> str:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(data) as document:
            return "\n".join(page.get_textpage().get_text_range() for page in document)
    except pypdfium2.PdfiumError as error:
        raise MistakeError(f"{name} cannot be read: {error}", "Export it again, with no password.") from None


def _strip(node: Any, seen: set[int]) -> None:
    """A page, or a picture or drawing that is placed on it."""
    seen.add(id(node))
    for key in _PDF_PRIVATE:
        node.pop(key, None)
    if node.get("/Filter") in ("/DCTDecode", ["/DCTDecode"]):
        node._data = without_metadata(node._data, "a picture in it")
    resources = node["/Resources"] if "/Resources" in node else {}  # noqa: SIM401 - only indexing follows a reference
    for placed in (resources["/XObject"] if "/XObject" in resources else {}).values():  # noqa: SIM401
        if id(placed := placed.get_object()) not in seen:
            _strip(placed, seen)
