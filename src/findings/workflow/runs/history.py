"""Recording a finding's past as another place reported it."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from findings.base.files import read_text, sha256
from findings.base.forms import Form, WebAddress, validate
from findings.base.problems import refusal
from findings.base.stored import to_json
from findings.base.yaml import load
from findings.record import history as reported
from findings.record.events import AdoptedHistory
from findings.record.words import CorrectionType, Standing
from findings.workflow.runs.adopting import past_day
from findings.workspace.folder import Where, Workspace


def _hash(text: str) -> str:
    if not re.fullmatch("[0-9a-fA-F]{64}", text):
        raise ValueError("a SHA-256 hash is 64 hexadecimal digits")
    return text.lower()


PastDay = Annotated[str, AfterValidator(past_day)]


class VersionForm(Form):
    version: Annotated[int, Field(ge=1, le=10**6)]
    date: PastDay
    note: str = ""


class CorrectionForm(Form):
    date: PastDay
    type: CorrectionType
    reason: str
    found_by: str = ""
    now: str = ""


class TreatmentForm(Form):
    date: PastDay
    finding: str
    standing: Standing = Field(alias="as")
    scope: str = ""
    note: str = ""


class HistoryForm(Form):
    source: str
    url: WebAddress | None = None
    versions: list[VersionForm] = []
    corrections: list[CorrectionForm] = []
    treatments: list[TreatmentForm] = []
    hashes: dict[str, Annotated[str, AfterValidator(_hash)]] = {}


def adopt_history(number: str, file: str | Path, *, workspace: Where = None) -> int:
    """Record versions, corrections and treatments reported from elsewhere, and return the next version's number."""
    place, shown = Workspace(workspace), str(file)
    source = Path(file) if Path(file).exists() else place.study(number).folder / file
    form = validate(HistoryForm, load(read_text(source, shown), shown))
    history = reported.History(
        form.source,
        form.url,
        [reported.ReportedVersion(**vars(version)) for version in form.versions],
        [reported.ReportedCorrection(**vars(correction)) for correction in form.corrections],
        [reported.ReportedTreatment(**vars(treatment)) for treatment in form.treatments],
        form.hashes,
    )
    data, last = to_json(history, 1, defaults=False), max((version.version for version in form.versions), default=0)
    named = [treatment.finding for treatment in form.treatments if re.fullmatch(r"F\d+", treatment.finding)]
    with place.writing():
        study = place.study(number)
        if all(event.data.history != sha256(data) for event in study.timeline.events(AdoptedHistory)):
            if last and study.timeline.versions:
                hint = "Leave out `versions`; corrections and treatments can still be adopted."
                raise refusal(shown, f"{study.number} is filed, so its versions cannot be numbered anew", hint)
            study.record(AdoptedHistory(sha256(data), last, named), [data])
        return place.study(number).timeline.next_version
