"""The working papers as a site of drafts, with their errors in place."""

from functools import partial
from typing import Any

from findings.base.problems import Problem, Problems
from findings.base.progress import Progress
from findings.workflow.publish.assembly import Assembly, Part, current_part
from findings.workflow.watching import Watch, is_unchanged, ledger_state
from findings.workspace.folder import Study, Workspace


def add_drafts(assembly: Assembly, problems: Problems, progress: Progress) -> list[str]:
    place, cards = assembly.workspace, []
    ledger, numbers = place.ledger, place.numbers()
    shared = ledger_state(ledger)
    for done, number in enumerate(numbers):
        progress(done, len(numbers))
        study = place.study(number)
        extra = assembly.part(
            number, (shared, study.timeline.hashes), partial(_draft, study), partial(is_unchanged, study)
        )
        problems.extend(Problem(**problem) for problem in extra["problems"])
        cards.append(extra["card"])
    assembly.part("listings", cards, partial(_listings, place, cards))
    return numbers


def _draft(study: Study) -> Part:
    from findings.archive.catalogue import describe
    from findings.archive.gathering import Archive
    from findings.base.stored import to_data
    from findings.record.document import Document
    from findings.render.figures import make_figures
    from findings.workflow.authoring.examining import examine

    watch, examined = Watch(study), examine(study)
    document = examined.checked.document if examined.checked else Document([f"{study.number} could not be read"])
    dossier = Archive(study.ledger).dossier(study.timeline, study.number, document, None)
    dossier.problems = [str(problem) for problem in examined.problems.errors]
    figures = make_figures(dossier, examined.fetch, study.workspace.theme.fonts)
    part = current_part(study.workspace, study.ledger, dossier, examined.fetch, figures)
    part.extra = watch.seen(examined.paths()) | {
        "problems": [vars(problem) for problem in examined.problems],
        "card": to_data(describe(document, dossier.study, study.number)),
    }
    return part


def _listings(place: Workspace, cards: list[Any]) -> Part:
    from findings.archive.catalogue import Card
    from findings.base.stored import from_data
    from findings.render.listings import Listings

    findings = [(from_data(Card, card, ".findings"), "draft") for card in cards]
    return Part(Listings(place.settings, place.theme, findings, draft=True).pages)
