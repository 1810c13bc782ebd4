"""The working papers as a site of drafts, with their errors in place."""

import os
import time
from functools import partial
from pathlib import Path
from typing import Any

from findings.base.cache import fingerprint
from findings.base.problems import Problem, Problems
from findings.workflow.assembly import Assembly, Part, Progress, current_part
from findings.workflow.workspace import Study, Workspace

_SHARED_KINDS = ("version", "withdraw", "stamp")
_CLOCK_TICK_NS = 20_000_000


def add_drafts(assembly: Assembly, problems: Problems, progress: Progress) -> list[str]:
    place, cards = assembly.workspace, []
    ledger, numbers = place.ledger, place.numbers()
    shared = fingerprint([ledger.of_kind(kind) for kind in _SHARED_KINDS], ledger.index.retired, numbers)
    for done, number in enumerate(numbers):
        progress(done, len(numbers))
        study = place.study(number)
        extra = assembly.part(
            number, (shared, study.timeline.hashes), partial(_draft, study), partial(_is_fresh, study)
        )
        problems.extend(Problem(**problem) for problem in extra["problems"])
        cards.append(extra["card"])
    assembly.part("listings", cards, partial(_listings, place, cards))
    return numbers


def _files(study: Study, paths: list[str]) -> list[Path]:
    found = []
    for path in paths:
        found.append(study.folder / path)
        for parent, folders, names in os.walk(study.folder / path):
            folders[:] = sorted(name for name in folders if name[0] != "." and name != "__pycache__")
            found += [Path(parent, name) for name in sorted(names)]
    return [file for file in found if file.is_file()]


def _state(study: Study, files: list[Path]) -> str:
    return fingerprint([(str(file), study.workspace.cache.file_hash(file)) for file in files])


def _is_fresh(study: Study, extra: dict[str, Any]) -> bool:
    return bool(extra["state"] == _state(study, _files(study, extra["paths"])))


def _draft(study: Study) -> Part:
    from findings.base.stored import to_data
    from findings.record.catalogue import describe
    from findings.record.document import Document
    from findings.render.figures import make_figures
    from findings.workflow.checking import examine
    from findings.workflow.dossiers import Archive

    began, examined = time.time_ns() - _CLOCK_TICK_NS, examine(study)
    document = examined.checked.document if examined.checked else Document([f"{study.number} could not be read"])
    dossier = Archive(study.ledger).dossier(study.timeline, study.number, document, None)
    dossier.problems = [str(problem) for problem in examined.problems.errors]
    figures = make_figures(dossier, examined.fetch, study.workspace.theme.fonts)
    part = current_part(study.workspace, study.ledger, dossier, examined.fetch, figures)
    paths = ["paper.md", *examined.library.watched, *(output.path for output in examined.evidence.results.values())]
    for locked in examined.evidence.plans.values():
        paths += [locked.file, *locked.plan.inputs, *locked.plan.code]
    files = _files(study, paths)
    state = _state(study, files)
    # A file saved while the draft was being made may not be the one that was read.
    is_settled = all(file.stat().st_ctime_ns < began for file in files)
    part.extra = {
        "paths": paths,
        "state": state if is_settled else "",
        "problems": [vars(problem) for problem in examined.problems],
        "card": to_data(describe(document, dossier.study, study.number)),
    }
    return part


def _listings(place: Workspace, cards: list[Any]) -> Part:
    from findings.base.stored import from_data
    from findings.record.catalogue import Card
    from findings.render.listings import Listings

    findings = [(from_data(Card, card, ".findings"), "draft") for card in cards]
    return Part(Listings(place.settings, place.theme, findings, draft=True).pages())
