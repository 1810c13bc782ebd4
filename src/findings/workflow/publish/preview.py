"""The working papers as a site of drafts, with their errors in place."""

from dataclasses import replace
from functools import partial
from typing import Any

from findings.base.problems import Problem, Problems
from findings.base.progress import Progress
from findings.workflow.publish.assembly import Assembly, Part, current_part
from findings.workspace.folder import Workspace


def add_drafts(assembly: Assembly, problems: Problems, progress: Progress, made_from: list[str]) -> list[str]:
    place, cards = assembly.workspace, []
    numbers = place.numbers()
    for done, number in enumerate(numbers):
        progress(done, len(numbers))
        extra = assembly.part(number, _draft, number)
        problems.extend(map(Problem.from_data, extra["problems"]))
        cards.append(extra["card"])
        made_from += extra["made_from"]
    assembly.part("listings", _listings, cards)
    return numbers


def _draft(place: Workspace, number: str) -> Part:
    from findings.archive.catalogue import card_of, describe
    from findings.archive.gathering import gather
    from findings.base.stored import to_data
    from findings.record.document import Document
    from findings.render.figures import make_figures
    from findings.workflow.authoring.examining import examine
    from findings.workflow.filing.edits import has_unfiled_edits
    from findings.workflow.publish.row_expressions import spell_out_rows

    examined = examine(study := place.study(number))
    document = examined.analysis.document if examined.analysis else Document([f"{study.number} could not be read"])
    if examined.analysis and not examined.problems.errors:
        spell_out_rows(document, examined.analysis.statements)
    dossier = gather(study.timeline, study.number, document, None)
    dossier.problems = [str(problem) for problem in examined.problems.errors]
    figures = make_figures(dossier, examined.fetch, place.theme.fonts)
    card, standing = describe(document, dossier.study, study.number), "draft"
    if study.timeline.latest:
        filed = card_of(place.ledger, dossier.study)
        dossier.has_unfiled_edits = bool(dossier.problems) or has_unfiled_edits(place, filed)
        if not dossier.has_unfiled_edits:
            card, standing = filed, dossier.standing
    if errors := examined.problems.errors:
        from findings.render.page import finding_page
        from findings.workflow.publish.marking import mark_errors

        # The trial page has a copy of the dossier, so that the real one sees the marks that are added after it.
        page = partial(finding_page, replace(dossier), figures, place.settings, place.theme, archived=False)
        mark_errors(document, examined.analysis, errors, page)
    part = current_part(place, dossier, examined.fetch, figures)
    part.extra = {
        "problems": [to_data(problem) for problem in examined.problems],
        "made_from": examined.made_from,
        "card": [to_data(card), standing],
    }
    return part


def _listings(place: Workspace, cards: list[Any]) -> Part:
    from findings.archive.catalogue import Card
    from findings.base.stored import from_data
    from findings.render.listings import Listings

    findings = [(from_data(Card, card, ".findings"), standing) for card, standing in cards]
    return Part(Listings(place.settings, place.theme, findings, draft=True).pages)
