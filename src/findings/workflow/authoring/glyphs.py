"""Whether the fonts can show all of a paper, so that what passes the check can be built."""

from collections.abc import Iterator

from findings.base.problems import Problem
from findings.base.snapshot import remembered
from findings.manuscript.text import Source
from findings.record import nodes
from findings.record.document import Document
from findings.record.nodes import find
from findings.render.compiler import FONT_HINT, UNUSUAL, missing_glyphs
from findings.workspace.folder import Study, Workspace


@remembered
def _missing_from_pdf(place: Workspace, number: str, characters: list[str]) -> list[str]:
    return missing_glyphs(characters, place.theme.fonts)


def missing_glyph_problems(study: Study, source: Source, document: Document) -> Iterator[Problem]:
    place, lacking = study.workspace, dict[str, str]()
    for chart in find(document.body, nodes.Chart):
        from findings.render.charts import missing_characters

        lacking |= dict.fromkeys(missing_characters(chart.plot, place.theme.fonts), "a chart")
    around = [document.authors, document.fields, document.plans, place.settings.title, document.licence]
    texts = find([document.prose, around], str)
    if unusual := sorted({character for text in texts if not text.isascii() for character in UNUSUAL.findall(text)}):
        lacking |= dict.fromkeys(_missing_from_pdf(place, study.number, unusual), "the PDF")
    for character, where in list(lacking.items())[:3]:
        message = f"no font of {where} can show {character} (U+{ord(character):04X})"
        if (at := source.value.find(character)) >= 0:
            yield source.range(at, at + 1).problem("missing-glyph", message, FONT_HINT)
        else:
            message += ", which comes from a reference, a term, a result or findings.toml"
            yield Problem(study.paper, None, message, FONT_HINT, code="missing-glyph")
