"""The fonts that a workspace brings, in its fonts/ folder."""

import re
from dataclasses import dataclass
from pathlib import Path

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


def _read(path: Path, asset: str) -> OwnFont:
    from fontTools.ttLib import TTFont

    try:
        with TTFont(path, fontNumber=0, lazy=True) as font:
            axes = font["fvar"].axes if "fvar" in font else []
            ranges = [f"{axis.minValue:.0f} {axis.maxValue:.0f}" for axis in axes if axis.axisTag == "wght"]
            weight = ranges[0] if ranges else str(font["OS/2"].usWeightClass)
            return OwnFont(path, asset, font["name"].getBestFamilyName() or "", weight, bool(font["head"].macStyle & 2))
    except Exception as error:  # A damaged font can raise anything.
        raise MistakeError(f"this cannot be read as a font: {error}", "") from None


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
