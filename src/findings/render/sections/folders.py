"""A folder's open files on a site: where each stands, and how the folder is described."""

import re

from findings.archive.dossier import Dossier
from findings.record.events import Output
from findings.record.nodes import Break, Fact, Inline, Inlines, Link
from findings.record.reading import Member
from findings.record.words import counted, listed
from findings.render.sections.pieces import hashed, joined, muted, object_url

_MOST_LISTED = 12


def _places(dossier: Dossier, name: str) -> dict[str, str]:
    """By key, from the finding's folder. The key keeps apart names that differ only in case or in odd characters."""
    places: dict[str, str] = {}
    top = f"results/{list(dossier.results).index(name) + 1}-{name.lower()}"
    for key, member in dossier.folders[name].open.items():
        plain = re.sub(r"[^a-z0-9._-]+", "-", member.path.lower())[-100:]
        places[key] = f"{top}/{key[:8]}-{plain}"
    return places


def open_files(dossier: Dossier) -> dict[str, Member]:
    """Those of all of its own folders, by their places."""
    own = (name for name in dossier.folders if name in dossier.results)
    return {file: dossier.folders[name].open[key] for name in own for key, file in _places(dossier, name).items()}


def suffix_of(member: Member) -> str:
    return found[0].lower() if (found := re.search(r"\.[A-Za-z]{1,7}$", member.path)) else ""


def file_urls(dossier: Dossier, name: str) -> dict[str, str]:
    """By key, from the site's root. An old version's files are in the ledger alone."""
    if dossier.is_old:
        return {key: object_url(m.sha256) for key, m in dossier.folders[name].open.items()}
    return {key: f"{dossier.number}/{file}" for key, file in _places(dossier, name).items()}


def files_in(dossier: Dossier, output: Output) -> str:
    folder = dossier.folders[output.name]
    if output.sha256 in dossier.withdrawals:
        return "evidence withdrawn"
    closed = "closed, hashed but not named" if dossier.version else "not public before it is filed"
    kinds = {"open": len(folder.open), closed: len(folder.closed), "withdrawn": len(folder.withdrawn)}
    total = counted(sum(kinds.values()), "file")
    if len(present := {kind: count for kind, count in kinds.items() if count}) == 1:
        return f"{total}, {next(iter(present))}"
    return f"{total}, of which {listed([f'{count:,} {kind}' for kind, count in present.items()])}"


def folder_fact(dossier: Dossier, output: Output) -> Fact:
    folder, urls = dossier.folders[output.name], file_urls(dossier, output.name)
    lines: list[Inlines] = [[f"{output.path}: {files_in(dossier, output)}"], [muted(hashed(output.sha256))]]
    for key, member in list(folder.open.items())[:_MOST_LISTED]:
        lines.append([Link(urls[key], [member.path]), " ", muted(hashed(member.sha256[:16]))])
    if (more := len(folder.open) - _MOST_LISTED) > 0:
        where: Inline = "the ledger" if dossier.is_old else Link(f"{dossier.number}/record.json", ["record.json"])
        lines.append([f"and {more:,} more, listed in ", where])
    return Fact(f"Result {output.name}", joined(lines, Break()))
