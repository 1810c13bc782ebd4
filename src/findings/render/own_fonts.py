"""The fonts that a workspace brings, in its fonts/ folder."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from findings.base.deferred import dataclass
from findings.base.files import inside
from findings.base.problems import MistakeError, refusal

_SUFFIXES = (".ttf", ".otf", ".ttc")


@dataclass
class OwnFont:
    path: Path
    asset: str
    """Where the site carries it."""
    family: str
    weight: str
    """As CSS writes it: one number, or the two ends of a variable font's range."""
    is_italic: bool


def own_fonts(root: Path) -> list[OwnFont]:
    fonts = []
    # Typst looks in subfolders too.
    for path in sorted((root / "fonts").rglob("[!.]*")):
        if path.suffix.lower() in _SUFFIXES:
            name = path.relative_to(root).as_posix()
            try:
                inside(root, root, name)
                fonts.append(_read(path, "assets/" + re.sub(r"[^A-Za-z0-9./_-]+|(?<=/)[.-]", "_", name)))
            except MistakeError as mistake:
                raise refusal(name, mistake.message, "Put the font's own .ttf or .otf file here.") from None
    return fonts


def open_font(file: Path) -> Any:
    """The first font in a file, for HarfBuzz."""
    return _opened(file, file.stat().st_mtime_ns)


@cache
def _opened(file: Path, _changed: int) -> Any:
    import uharfbuzz

    return uharfbuzz.Font(uharfbuzz.Face(file.read_bytes()))


def has_glyph(file: Path, character: str) -> bool:
    return bool(open_font(file).get_nominal_glyph(ord(character)))


def _read(path: Path, asset: str) -> OwnFont:
    from uharfbuzz import OTNameIdPredefined, StyleTag

    face = (font := open_font(path)).face
    if not face.glyph_count or not {"head", "cmap"} <= set(face.table_tags):
        raise MistakeError("this cannot be read as a font")
    ranges = [f"{axis.min_value:.0f} {axis.max_value:.0f}" for axis in face.axis_infos if axis.tag == "wght"]
    weight = ranges[0] if ranges else f"{font.get_style_value(StyleTag.WEIGHT):.0f}"
    names = (OTNameIdPredefined.WWS_FAMILY, OTNameIdPredefined.TYPOGRAPHIC_FAMILY, OTNameIdPredefined.FONT_FAMILY)
    family = next(filter(None, map(face.get_name, names)), "")
    return OwnFont(path, asset, family, weight, bool(font.get_style_value(StyleTag.ITALIC)))


def font_css(family: str, fonts: list[OwnFont]) -> str:
    """Rules for a style sheet in assets/ that set body text in this family."""
    faces = (
        f'@font-face{{font-family:"{family}";font-weight:{font.weight};'
        f"font-style:{'italic' if font.is_italic else 'normal'};font-display:swap;"
        f'src:url("{font.asset.removeprefix("assets/")}")}}\n'
        for font in fonts
        if font.family.casefold() == family.casefold()
    )
    return f':root{{--own-font:"{family}"}}\n{"".join(faces)}' if family else ""
