"""The zip archive that an Excel workbook is, opened safely and rewritten without what it says about its author."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from zipfile import ZipFile

from findings.evidence.readers.limits import check_size, refusing_damage

_PRIVATE = re.compile(
    r"<(?:\w+:)?absPath\b[^<>]*/>"
    r"|<(dc:creator|cp:lastModifiedBy|Manager)\b[^<>]*>(?!openpyxl<)[^<]+</\1>"
    r'|(?<=<author>)[^<]+|(?<= userName=")[^"]+'
)
# Other attributes name parts of the archive itself, such as /xl/workbook.xml, and must stay.
_TEXT = re.compile(r'(?<=>)[^<]*[/\\][^<]*|(?<= Target=")(?:file:|[A-Za-z]:\\|\\\\|/(?!xl/|docProps/|customXml/))[^"]*')


@contextmanager
def opened_archive(data: bytes, shown: str) -> Iterator[ZipFile]:
    with refusing_damage(shown, "an xlsx workbook"), ZipFile(BytesIO(data)) as archive:
        check_size(unpacked_bytes=sum(member.file_size for member in archive.infolist()))
        yield archive


def rewrite_workbook(data: bytes, shown: str, change: Callable[[str], str]) -> bytes:
    """The workbook with `change` applied to its text, and without its folder and its authors' names."""
    with opened_archive(data, shown) as archive:
        changed = {}
        for name in archive.namelist():
            if name.endswith((".xml", ".rels")):
                before = archive.read(name).decode(errors="surrogateescape")
                after = _TEXT.sub(lambda text: change(text[0]), _PRIVATE.sub("", before))
                if after != before:
                    changed[name] = after.encode(errors="surrogateescape")
        if not changed:
            return data
        output = BytesIO()
        with ZipFile(output, "w") as copy:
            for member in archive.infolist():
                copy.writestr(member, changed.get(member.filename) or archive.read(member))
    return output.getvalue()
