"""Recording a finding's past as another place reported it."""

import re
from pathlib import Path
from typing import Annotated

from findings.base.days import past_day
from findings.base.files import read_text, sha256
from findings.base.forms import Form, Key, Several, WebAddress, validate
from findings.base.problems import refusal, suggest
from findings.base.schemas import Constrained, Through
from findings.base.stored import to_json
from findings.base.yaml import Loaded, load
from findings.record import history as reported
from findings.record.events import AdoptedHistory
from findings.record.words import CorrectionType, Standing
from findings.study.evidence import Evidence
from findings.study.retractions import why_it_stays
from findings.study.verdicts import Verdicts
from findings.workspace.folder import Study, Where, Workspace


def _hash(text: str) -> str:
    if not re.fullmatch("[0-9a-fA-F]{64}", text):
        raise ValueError("a SHA-256 hash is 64 hexadecimal digits")
    return text.lower()


PastDay = Annotated[str, Through(past_day)]


class VersionForm(Form):
    version: Annotated[int, Constrained(ge=1, le=10**6)]
    date: PastDay
    note: str = ""


class CorrectionForm(Form):
    date: PastDay
    type: CorrectionType
    reason: str
    found_by: str = ""
    now: str = ""
    retracts: Several[str] = []


class TreatmentForm(Form):
    date: PastDay
    finding: str
    standing: Annotated[Standing, Key("as")]
    scope: str = ""
    note: str = ""


class HistoryForm(Form):
    source: str
    url: WebAddress | None = None
    versions: list[VersionForm] = []
    corrections: list[CorrectionForm] = []
    treatments: list[TreatmentForm] = []
    hashes: dict[str, Annotated[str, Through(_hash)]] = {}


def _require_retractable(study: Study, form: HistoryForm, loaded: Loaded) -> None:
    """A history is adopted for good, and a misspelt name would leave its claim standing."""
    if not (named := [(at, said) for at, said in enumerate(form.corrections) if said.retracts]):
        return
    verdicts = Verdicts(Evidence(study.timeline, study.number))
    known = {f"{name}.{rule}" for name, locked in verdicts.evidence.plans.items() for rule in locked.plan.verdicts}
    known |= set(re.findall(r"\]\{\s*claim\s+([\w-]+)", study.snapshot.text(study.paper)))
    for at, said in named:
        line = loaded.line("corrections", at, "retracts")
        if said.type != "retraction":
            raise refusal(loaded.shown, "only a retraction can have `retracts`", "Write `type: retraction`.", line)
        for name in said.retracts:
            if name not in known:
                hint = suggest(name, known, "Write the claim in the paper, or lock the plan, first.")
                raise refusal(loaded.shown, f"{study.number} has no claim or verdict {name}", hint, line)
            if why := why_it_stays(name, verdicts.counted):
                raise refusal(loaded.shown, why, "Give the correction another type, without `retracts`.", line)


def adopt_history(number: str, file: str | Path, *, workspace: Where = None) -> int:
    """Record versions, corrections and treatments reported from elsewhere, and return the next version's number."""
    place, shown = Workspace(workspace), str(file)
    source = Path(file) if Path(file).exists() else place.study(number).folder / file
    form = validate(HistoryForm, loaded := load(read_text(source, shown), shown))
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
            _require_retractable(study, form, loaded)
            study.record(AdoptedHistory(sha256(data), last, named), [data])
        return place.study(number).timeline.next_version
