"""What the number panel and the hash button know of each result and plan."""

from typing import Any

from findings.archive.dossier import Dossier
from findings.record.document import LockedPlan, Pin, Run
from findings.record.events import Output
from findings.render.sections.folders import file_urls, files_in
from findings.render.sections.pieces import moment, object_url
from findings.render.sections.sources import result_url

_CLOSED = "Closed: only its hash is published, so you can check this number only if you have the file."
_CLOSED_FILE = "It needs a closed file of this folder, so you can check it only if you have that file."

Traced = dict[str, Any]
"""Its `facts` are each a label, words and perhaps a link. With an `entry`, it has files that can be hashed."""


def traced_sources(dossier: Dossier, root: str) -> dict[str, Traced]:
    """By the names that numbers give as their sources, and by the number of each finding that is quoted."""
    document, found = dossier.document, dict[str, Traced]()
    plans = {plan.name: _plan_fact(dossier, plan, root) for plan in document.plans}
    for plan in document.plans:
        found[plan.name] = {"facts": [plans[plan.name], ("Plan’s SHA-256", plan.sha256)]}
    for name, (output, run) in document.results.items():
        found[name] = _own_result(dossier, output, run, root)
        found[name]["facts"].append(plans.get(run.plan or "", ("Plan", "none")))
    for number, pin in document.pins.items():
        found[number] = _quoted_finding(dossier, number, pin, root)
        for output in pin.outputs:
            found[f"{number}.{output.name}"] = _quoted_result(dossier, number, output, root)
    return found


def _plan_fact(dossier: Dossier, plan: LockedPlan, root: str) -> tuple[str, ...]:
    words = f"{plan.name}, locked {moment(plan.time)}"
    url = object_url(plan.sha256) if dossier.is_old else f"{dossier.number}/plans/{plan.name}.md"
    return ("Plan", words, root + url) if dossier.has_file(plan.sha256) else ("Plan", words)


def _file(dossier: Dossier, name: str, output: Output, entry: str, url: str) -> Traced:
    if dossier.has_file(output.sha256):
        facts = [("File", output.path, url), ("SHA-256", output.sha256)]
        return {"facts": facts, "name": output.name, "file": output.path, "entry": entry, "url": url}
    access = [("Access", _CLOSED)] if dossier.is_closed([name]) else []
    return {"facts": [("File", output.path), *access, ("SHA-256", output.sha256)], "is_closed": bool(access)}


def _folder(dossier: Dossier, name: str, output: Output, entry: str, urls: dict[str, str]) -> Traced:
    """Without its facts. `urls` are those of its open files, by key."""
    folder = dossier.folders[name]
    traced: Traced = {"closed": _CLOSED_FILE} if folder.closed else {}
    traced["is_closed"] = bool(folder.closed and not folder.open)
    if folder.open:
        files = [[folder.records[key], url] for key, url in urls.items()]
        traced |= {"name": output.name, "file": output.path, "entry": entry, "files": files}
    return traced


def _own_result(dossier: Dossier, output: Output, run: Run, root: str) -> Traced:
    name = output.name
    if name in dossier.folders:
        urls = {key: root + url for key, url in file_urls(dossier, name).items()}
        facts = [("Folder", f"{output.path}: {files_in(dossier, output)}", "#reproduce"), ("SHA-256", output.sha256)]
        traced = _folder(dossier, name, output, run.entry, urls) | {"facts": facts}
    else:
        traced = _file(dossier, name, output, run.entry, root + result_url(dossier, output))
    traced["facts"].append(("Run", f"{run.state} {moment(run.ended or run.started)}", "#runs"))
    return traced


def _quoted_finding(dossier: Dossier, number: str, pin: Pin, root: str) -> Traced:
    quoted, other = dossier.quoted[number], dossier.neighbours.get(pin.study)
    facts = [
        ("Finding", quoted.number + (f". {other.title}" if other else ""), f"{root}{quoted.number}/index.html"),
        ("As quoted", f"version {quoted.version}", f"{root}{quoted.number}/v{quoted.version}/index.html"),
    ]
    return {"facts": facts, "warning": quoted.warning, "is_grave": quoted.is_grave}


def _quoted_result(dossier: Dossier, number: str, output: Output, root: str) -> Traced:
    """Its files are linked in the ledger, which keeps them whatever becomes of the other finding."""
    name, entry = f"{number}.{output.name}", dossier.document.pins[number].version
    if name in dossier.folders:
        urls = {key: root + object_url(member.sha256) for key, member in dossier.folders[name].open.items()}
        traced = _folder(dossier, name, output, entry, urls)
        traced["facts"] = [("Folder", output.path), ("SHA-256", output.sha256)]
    else:
        traced = _file(dossier, name, output, entry, root + object_url(output.sha256))
    return traced | {"quoted": number}
