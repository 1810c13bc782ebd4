"""The parts around the author's text, in order. A part with nothing to say is left out."""

from findings.archive.dossier import Dossier
from findings.base.deferred import dataclass
from findings.base.settings import Settings
from findings.record.document import Topic
from findings.record.nodes import Blocks, Fact, Inlines, Number
from findings.render.sections import assessment, sources, trail
from findings.render.sections.claims import Front, around_the_abstract
from findings.render.sections.notices import Notice, notices
from findings.render.sections.pieces import Section
from findings.render.sections.status import status

_OPENING: dict[Topic, str] = {
    "meaning": "What this means for a reader",
    "bound": "What is ruled out",
    "objection": "Objection",
    "would_change": "What would change the call",
}


@dataclass
class Apparatus:
    authors: list[str]
    notices: list[Notice]
    status: list[Fact]
    credit: Inlines
    opening: list[tuple[str, str, Inlines]]
    """Each statement's id, title and words."""
    text: Front
    sections: list[Section]
    has_numbers: bool

    @property
    def body(self) -> Blocks:
        """The author's text, with the parts that stand in it."""
        return [*self.text.before, *self.text.abstract, *self.text.evidence, *self.text.after]


def apparatus(dossier: Dossier, settings: Settings) -> Apparatus:
    statements = dossier.document.statements
    parts = (
        *(assessment.verdicts, assessment.forecasts, trail.runs),
        *(assessment.lowers, assessment.supports, assessment.rung, trail.trail, trail.cited_by),
        *(sources.references, sources.terms, sources.reproduce, assessment.checked),
    )
    sections = [*(part(dossier) for part in parts), sources.report(dossier, settings)]
    return Apparatus(
        authors=dossier.document.authors,
        notices=notices(dossier),
        status=status(dossier),
        credit=statements.get("credit", []),
        opening=[(key, title, statements[key]) for key, title in _OPENING.items() if key in statements],
        text=around_the_abstract(dossier),
        sections=[section for section in sections if section.blocks],
        has_numbers=bool(dossier.every(Number)),
    )
