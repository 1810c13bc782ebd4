"""Whether a result file has parts that reading its values passes over."""

import re

from findings.base.files import decode
from findings.base.patterns import lazy
from findings.record.reading import Layout

_QUOTED_OR_COMMENT = lazy(r"""(?<!\w)(?:"(?:\\.|[^"\\\n])*"|'[^'\n]*')|(?P<comment>#.*)""")
_WORKBOOK_EXTRAS = lazy(r"xl/(?:comments|threadedComments|drawings|media|embeddings|pivotCache|externalLinks|vba)")


def skipped_parts(data: bytes, shown: str, layout: Layout | None) -> str:
    """What they are, in a few words; nothing if there are none."""
    suffix = shown.lower().rpartition(".")[2]
    if suffix in ("yaml", "yml", "toml"):
        return "comments" if any(found["comment"] for found in _QUOTED_OR_COMMENT.finditer(decode(data, shown))) else ""
    if suffix == "xlsx" and (extras := _of_workbook(data, shown)):
        return extras
    if suffix in ("rds", "dta", "sav"):
        return "labels and attributes that are not read"
    if layout and layout.header is not None:
        above = [] if suffix == "xlsx" else decode(data, shown).split("\n")[: max(0, layout.header - 1)]
        has_title = any(re.search(r"\w", re.sub('(?i)^"?sep=', "", line)) for line in above)
        if layout.skipped or has_title or (suffix == "xlsx" and layout.header > 1):
            return "lines that are not part of its table"
    return ""


def _of_workbook(data: bytes, shown: str) -> str:
    from findings.evidence.readers.archive import opened_archive

    with opened_archive(data, shown) as archive:
        names = archive.namelist()
        sheets = [archive.read(name) for name in names if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)]
    if sum(bool(re.search(rb"<(?:\w+:)?(?:v|is)\b", sheet)) for sheet in sheets) > 1:
        return "more than one sheet"
    if any(re.search(rb'hidden="(?:1|true)"', sheet) for sheet in sheets):
        return "hidden rows or columns"
    return "comments or embedded objects" if any(map(_WORKBOOK_EXTRAS.match, names)) else ""
