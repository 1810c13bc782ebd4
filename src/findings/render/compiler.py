"""Running Typst on files of our own, with no others in reach."""

import json
import re
import tempfile
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from findings.base.patterns import lazy
from findings.base.problems import MistakeError

FONT_HINT = "Put a .ttf or .otf font that has it (Noto has most scripts) in a fonts/ folder beside findings.toml."


STANDARD = "a-3a"
# No font has the control characters.
_IN_A_STRING = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ") | {
    code: f"\\u{{{code:x}}}" for code in map(ord, '"\\\t\n\r\u2028\u2029')
}


# PDF/A needs a date.
_PROBE = "#set document(date: datetime(year: 2000, month: 1, day: 1))\n"


@cache
def _fonts(files: tuple[Path, ...]) -> Any:
    import typst

    return typst.Fonts(include_system_fonts=False, font_paths=sorted({file.parent for file in files}))


@cache
def package_version() -> str:
    import typst

    return str(vars(typst)["__version__"])


@cache
def typst_version() -> str:
    import typst

    return str(json.loads(typst.Compiler(font_paths=_fonts(())).eval("str(sys.version)")))


def compile_files(sources: dict[str, bytes], main: str, fonts: Sequence[Path], **options: Any) -> bytes:
    import typst

    # The folder is Typst's whole world, so that nothing in a paper or a template can read another file.
    with tempfile.TemporaryDirectory() as folder:
        for name, data in sources.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_bytes(data)
        try:
            compiler = typst.Compiler(Path(folder, main), Path(folder), _fonts(tuple(fonts)))
            compiled = compiler.compile(**options)
        except typst.TypstError as error:
            if re.search("could not be displayed|missing glyph", error.message):
                raise MistakeError(f"the PDF's fonts cannot show all of the text: {error.message}", FONT_HINT) from None
            place = re.search(r"([\w.-]+\.typ:\d+)", error.diagnostic)
            hint = "If you have a templates/style.typ of your own, look there first."
            raise MistakeError(f"Typst failed{f' at {place[1]}' if place else ''}: {error.message}", hint) from None
    assert isinstance(compiled, bytes)
    return compiled


def pdf_to_svg(data: bytes, name: str) -> bytes:
    """A PDF figure's first page, in a form that both a page and a PDF/A file can hold."""
    return draw_alone(data, name, (), format="svg")


def check_image(data: bytes, name: str, fonts: Sequence[Path] = ()) -> None:
    if name.lower().endswith(".svg"):
        from findings.render.svg_safety import require_sound

        require_sound(data, name)
    elif name.lower().endswith(".pdf"):
        data, name = pdf_to_svg(data, name), f"{name}.svg"
    draw_alone(data, name, fonts, pdf_standards=[STANDARD])


def draw_alone(data: bytes, name: str, fonts: Sequence[Path], **options: Any) -> bytes:
    file = f"figure{Path(name).suffix.lower()}"
    source = f'{_PROBE}#set page(width: auto, height: auto, margin: 0pt)\n#image("{file}", alt: "figure")'
    try:
        return compile_files({"main.typ": source.encode(), file: data}, "main.typ", fonts, **options)
    except MistakeError as mistake:
        reason = mistake.message.partition(": ")[2]
        raise MistakeError(f"{name} cannot be drawn: {reason}", "Export it again as PNG, JPEG, SVG or PDF.") from None


def draw_source(source: str, fonts: Sequence[Path]) -> bytes:
    """A PDF no larger than these words or this formula."""
    page = "#set document(date: none)\n#set page(width: auto, height: auto, margin: 0pt)\n#set text(size: 10pt)\n"
    return compile_files({"main.typ": with_known_glyphs(page + source, fonts).encode()}, "main.typ", fonts)


def missing_glyphs(characters: Iterable[str], fonts: Sequence[Path]) -> list[str]:
    """The characters that no font of the PDF has."""
    return list(_missing("".join(sorted(characters)), tuple(fonts)))


@lru_cache(maxsize=256)
def _missing(group: str, fonts: tuple[Path, ...]) -> str:
    source = f"{_PROBE}#{string(' '.join(group))}"
    try:
        if group:
            compile_files({"main.typ": source.encode()}, "main.typ", fonts, pdf_standards=[STANDARD])
    except MistakeError:
        half = len(group) // 2
        return _missing(group[:half], fonts) + _missing(group[half:], fonts) if half else group
    return ""


def with_known_glyphs(source: str, fonts: Sequence[Path]) -> str:
    """Typst source in which a character that no font has is named instead.

    A paper's own text is checked for those. A reason, a name or another finding's title must not stop a build.
    """
    missing = missing_glyphs(set(UNUSUAL.findall(source)), fonts)
    return source.translate({ord(character): f"‹U+{ord(character):04X}›" for character in missing})


def string(text: str) -> str:
    return f'"{text.translate(_IN_A_STRING)}"'


# What every built-in font has. Anything else is put to Typst itself.
UNUSUAL = lazy("[^\x00-\x7f\xa0-\u017f\u0391-\u03a1\u03a3-\u03a9\u03b1-\u03c9‐-—‘-„†‡•…‰′″€−×≈≠≤≥→←\u2009\u202f⁰ⁱ⁴-⁻]")
