"""What a finding rests on, and how to redo it."""

import re
from collections import Counter
from datetime import datetime

from findings.archive.dossier import Dossier
from findings.base.settings import Settings
from findings.record import nodes
from findings.record.document import Document, Reference, Run
from findings.record.events import Output
from findings.record.nodes import (
    Blocks,
    Break,
    Code,
    Fact,
    Facts,
    Heading,
    Inlines,
    Link,
    Paragraph,
    Styled,
    find,
    plain,
)
from findings.record.words import Depth, counted, listed
from findings.render.sections.folders import folder_fact
from findings.render.sections.pieces import Section, bullets, hashed, is_elsewhere, joined, muted, object_url, slug
from findings.render.sections.references import reference_list

_DEPTHS: dict[Depth, str] = {
    "run": "Run or used here",
    "read": "Read in full",
    "abstract": "Abstract or summary read",
    "recall": "Cited from memory",
    "not read": "Not read",
    "unrecorded": "Depth of reading not recorded",
}
_MOST_INPUTS = 8


def result_url(dossier: Dossier, output: Output) -> str:
    """From the site's root. Only the current results have files of their own; the ledger holds the rest."""
    if dossier.is_old or dossier.results.get(output.name) is not output:
        return object_url(output.sha256)
    return f"{dossier.number}/{dossier.result_files[output.name]}"


def references(dossier: Dossier) -> Section:
    used: dict[str, dict[str, Inlines]] = {}
    place: tuple[str, Inlines] = ("top", ["the opening"])
    for block in dossier.document.body:
        if isinstance(block, Heading) and block.level == 2:
            place = (block.id, [plain(block.children)])
        for citation in find(block, nodes.Citation):
            for key in citation.keys:
                used.setdefault(key, {})[place[0]] = [nodes.CrossReference(*place)]
    entries = reference_list(dossier.document, lambda cited: _about(cited, list(used.get(cited.work.key, {}).values())))
    return Section("references", "References", entries)


def _about(reference: Reference, used: list[Inlines]) -> Inlines:
    about: list[Inlines] = [[_DEPTHS[reference.depth], *([": ", *reference.note] if reference.note else [])]]
    about += [["Used in ", *joined(used)]] if used else []
    return [Break(), muted(*joined(about, " · "))]


def terms(dossier: Dossier) -> Section:
    blocks: Blocks = []
    for term in sorted(dossier.document.terms, key=lambda term: term.name.casefold()):
        name = Styled("strong", [Link(f"glossary.html#term-{slug(term.name)}", [term.name])])
        excludes: Inlines = [" ", muted("Excludes: ", *term.excludes)] if term.excludes else []
        blocks.append(Paragraph([name, ". ", *term.definition, *excludes], f"term-{slug(term.name)}"))
    return Section("terms", "Terms", blocks)


def reproduce(dossier: Dossier) -> Section:
    document, facts = dossier.document, []
    for data in document.datasets:
        name: Inlines = [Link(data.url, data.name)] if data.url else data.name
        facts.append(Fact("Data", [*name, *([". ", data.licence] if data.licence else [])]))
    facts += [_result(dossier, output) for output, _ in document.results.values()]
    for number, pin in document.pins.items():
        facts.append(
            Fact("Quotes", [nodes.FindingLink(pin.study, number), ", as filed in entry ", hashed(pin.version[:16])])
        )
    current = [run for run in document.runs if run.state == "finished" and not run.superseded]
    facts += [fact for run in current for fact in _how_it_ran(document, run)]
    if current:
        command = Code(f"findings reproduce {dossier.number}")
        facts.append(Fact("Run it again", [command, " in the workspace or in a copy of the site"]))
    for time, again in dossier.reproductions:
        numbers = f"{again.numbers_same} of {again.numbers_same + again.numbers_different} numbers"
        verdicts = f"{again.verdicts_same} of {again.verdicts_same + again.verdicts_different} verdicts"
        said = f"{time[:10]}: running {listed(again.plans)} again gave the same {numbers} and {verdicts}."
        said += f" {counted(again.inputs_different, 'input')} differed." if again.inputs_different else ""
        said += f" Not run: {listed(again.plans_not_run)}." if again.plans_not_run else ""
        version = next((filing.version for filing in dossier.filings if filing.entry == again.version), "?")
        facts.append(Fact("Reproduction", [f"{said} Of version {version}."]))
    if cost := document.statements.get("cost"):
        facts.append(Fact("Cost", cost))
    hashes = [item for _, past in dossier.histories for item in past.hashes.items()]
    if hashes:
        lines: list[Inlines] = [[name, Break(), muted(hashed(digest))] for name, digest in hashes]
        facts.append(Fact("Reported hashes", joined(lines, Break())))
    steps = bullets(document.enumerations.get("steps", []), 1)
    return Section("reproduce", "Reproduce", [*([Facts(facts)] if facts else []), *steps])


def _result(dossier: Dossier, output: Output) -> Fact:
    if output.files is not None:
        return folder_fact(dossier, output)
    words: Inlines = [Link(result_url(dossier, output), [output.path])]
    if not dossier.has_file(output.sha256):
        closed = "closed, so only its hash is published" if dossier.version else "not public before it is filed"
        words = [f"{output.path}: {'evidence withdrawn' if output.sha256 in dossier.withdrawals else closed}"]
    words += [Break(), muted(hashed(output.sha256))]
    if output.original != output.sha256:
        words += [
            Break(),
            muted("This copy has no absolute paths or picture metadata. As written: ", hashed(output.original)),
        ]
    return Fact(f"Result {output.name}", words)


def _how_it_ran(document: Document, run: Run) -> list[Fact]:
    command = next((plan.command for plan in document.plans if plan.name == run.plan), "")
    about = [f"{name} {version}" for name, version in run.tools.items()]
    if run.commit:
        about.append(f"commit {run.commit[:12]}{'' if run.clean else ' with uncommitted changes'}")
    if run.ended:
        seconds = (datetime.fromisoformat(run.ended) - datetime.fromisoformat(run.started)).total_seconds()
        about.append(f"took {seconds / 60:,.0f} min" if seconds > 150 else f"took {max(seconds, 1):.0f} s or less")
    how: Inlines = [Code(command), Break()] if command and not run.bracketed else []
    facts = [Fact(f"Run {run.plan}", [*how, muted("; ".join(about))])]
    data = [file for file in run.inputs if not file.stored]
    named = [file for file in data if not file.in_folder]
    lines: list[Inlines] = [[f"{file.path} ", muted(hashed(file.sha256[:16]))] for file in named[:_MOST_INPUTS]]
    lines += [[f"and {len(named) - _MOST_INPUTS} more, each hashed in the ledger"]] if named[_MOST_INPUTS:] else []
    folders = Counter(file.path for file in data if file.in_folder)
    lines += [[f"{counted(count, 'file')} in {folder}/, hashed but not named"] for folder, count in folders.items()]
    if code := len(run.inputs) - len(data):
        lines.append([f"{counted(code, 'file')} of code, stored in the ledger"])
    return facts + ([Fact("Inputs", joined(lines, Break()))] if lines else [])


def page_url(dossier: Dossier, settings: Settings, *, versioned: bool = False) -> str:
    version = f"v{dossier.version}/" if versioned else ""
    return f"{settings.url.rstrip('/')}/{dossier.number}/{version}" if settings.url else ""


def report(dossier: Dossier, settings: Settings) -> Section:
    contact = settings.contact
    url = f"mailto:{contact}" if re.fullmatch(r"[^\s@:/]+@\S+", contact) else contact
    address: Inlines = [Link(url, [contact]) if is_elsewhere(url) else contact]
    words: Inlines = ["Tell ", *address] if contact else ["Tell the authors"]
    words.append(f". Name {dossier.number}, the claim or number, and your source. A correction joins the trail, dated.")
    return Section("report", "Report an error", [Paragraph(words)] if dossier.version else [])
