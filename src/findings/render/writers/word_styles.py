"""Pandoc's styles for Word, made into those of a manuscript: one black serif, ruled tables and hanging references."""

import re
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from findings.base.problems import refusal

_FONT = '<w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:cs="Times New Roman"/>'
_RULE = 'w:val="single" w:sz="6" w:space="0" w:color="000000"'
_SMALL = '<w:rPr><w:i w:val="0"/><w:sz w:val="20"/></w:rPr>'
_PARAGRAPHS = {
    "Compact": ("Compact", f'<w:pPr><w:spacing w:before="36" w:after="36"/></w:pPr>{_SMALL}'),
    "Abstract": (
        "Abstract",
        '<w:pPr><w:spacing w:before="120" w:after="120"/><w:ind w:left="360" w:right="360"/></w:pPr>',
    ),
    "TableCaption": ("Table Caption", f'<w:pPr><w:keepNext/><w:spacing w:before="240" w:after="120"/></w:pPr>{_SMALL}'),
    "ImageCaption": ("Image Caption", f'<w:pPr><w:keepLines/><w:spacing w:after="240"/></w:pPr>{_SMALL}'),
    "CaptionedFigure": ("Captioned Figure", '<w:pPr><w:keepNext/><w:jc w:val="center"/></w:pPr>'),
    "Bibliography": ("Bibliography", '<w:pPr><w:spacing w:after="80"/><w:ind w:left="360" w:hanging="360"/></w:pPr>'),
}


def check_reference(reference: bytes, shown: str) -> None:
    try:
        ZipFile(BytesIO(reference)).getinfo("word/styles.xml")
    except (BadZipFile, KeyError):
        raise refusal(shown, "this is not a Word file with styles", "Save it from Word as .docx.") from None


def for_a_manuscript(reference: bytes) -> bytes:
    made = BytesIO()
    with ZipFile(BytesIO(reference)) as old, ZipFile(made, "w") as new:
        for name in old.namelist():
            new.writestr(name, _restyled(old.read(name).decode()) if name == "word/styles.xml" else old.read(name))
    return made.getvalue()


def _restyled(styles: str) -> str:
    styles = re.sub(r"<w:color [^>]*/>", "", re.sub(r"<w:rFonts [^>]*Theme[^>]*/>", _FONT, styles))
    for key, (name, look) in _PARAGRAPHS.items():
        style = f'<w:name w:val="{name}"/><w:basedOn w:val="Normal"/><w:qFormat/>{look}'
        styles = re.sub(rf'(?s)(<w:style [^>]*w:styleId="{key}"[^>]*>).*?(?=</w:style>)', rf"\1{style}", styles)
    borders = f"<w:tblBorders><w:top {_RULE}/><w:bottom {_RULE}/></w:tblBorders>"
    return re.sub(r'(?s)(w:styleId="Table".*?)(?=<w:tblCellMar>)', rf"\1{borders}", styles, count=1)
