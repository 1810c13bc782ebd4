"""What `verify` holds a published site to, beyond its ledger."""

import json
from base64 import b64decode
from pathlib import Path

from findings.archive.dossier import Dossier, result_files
from findings.archive.gathering import access_of, checkpoint_of, closed_results
from findings.base import lfs
from findings.base.files import sha256_file
from findings.base.patterns import lazy
from findings.base.problems import MistakeError, Problems
from findings.ledger import merkle
from findings.ledger.checkpoint import Checkpoint
from findings.ledger.entry import NUMBER_PATTERN
from findings.ledger.log import log_line
from findings.ledger.notes import Note, Verifier
from findings.ledger.signed import signers, stored_keys
from findings.ledger.store import Ledger
from findings.record import nodes
from findings.record.document import Document
from findings.record.nodes import find
from findings.record.words import counted
from findings.render.figures import author_pdf_file
from findings.render.sections.folders import open_files
from findings.study.timeline import Timeline
from findings.workspace.manifest import MANIFEST, MANIFEST_LINE, MANIFEST_SIGNATURES, manifest_note

_ALTERED = "The site was altered after it was built; build it again, or tell its authors."
_FINDING_FOLDER = lazy(rf"({NUMBER_PATTERN}(?:/v[0-9]+)?)/")
_HASHED_NAME = lazy(r"ledger/(?:entries|objects)/\w\w/(\w{64})(?:\.json)?")
_LONGEST_NAME, _LONGEST_PATH = 240, 1000
_NUMBERS = "//span[@data-value][contains(concat(' ', @class, ' '), ' num ')]"


def read_manifest(folder: Path, problems: Problems) -> dict[str, str]:
    if lfs.file_points_at(folder / MANIFEST):
        raise lfs.not_fetched(MANIFEST)
    files = {}
    lines = (folder / MANIFEST).read_bytes().decode("ascii", "replace").split("\n")
    for number, line in enumerate(lines, 1):
        if (match := MANIFEST_LINE.fullmatch(line)) and match[2] not in files and number < len(lines):
            files[match[2]] = match[1]
        elif line or number < len(lines):
            problems.error(MANIFEST, "this line does not list a file by its hash", _ALTERED, number)
    if list(files) != sorted(files):
        problems.error(MANIFEST, "the lines are out of order", _ALTERED)
    if impossible := [name for name in files if not _could_be_built(name, files)]:
        problems.error(MANIFEST, f"no site can hold the file {impossible[0][:200]}", _ALTERED)
    return {name: digest for name, digest in files.items() if _could_be_built(name, files)} if impossible else files


def _could_be_built(name: str, files: dict[str, str]) -> bool:
    parts = name.split("/")
    if len(name) > _LONGEST_PATH or max(map(len, parts)) > _LONGEST_NAME or parts[0] in (MANIFEST, MANIFEST_SIGNATURES):
        return False
    return not any("/".join(parts[:count]) in files for count in range(1, len(parts)))


def check_hashed_names(files: dict[str, str], problems: Problems) -> None:
    """The ledger names its entries and objects by their hashes, so the manifest alone can show that one is false."""
    for name, digest in files.items():
        if (named := _HASHED_NAME.fullmatch(name)) and named[1] != digest:
            problems.error(name, f"{MANIFEST} gives this file another hash than the one that names it", _ALTERED)


def rewritten_pages(folder: Path, files: dict[str, str], problems: Problems) -> set[str]:
    """Hosts add scripts to pages, minify them and hide addresses in them, none of which their authors did."""
    pages = [name for name in files if name.endswith(".html") and "/results/" not in name and (folder / name).is_file()]
    if rewritten := [name for name in pages if sha256_file(folder / name) != files[name]]:
        which = f"this and {counted(len(rewritten) - 1, 'other page')} are" if rewritten[1:] else "this page is"
        hint = "The host may rewrite HTML, or someone altered it. Rely on the filed PDFs, or tell the site's authors."
        problems.error(rewritten[0], f"{which} not as built", hint, code="rewritten-page")
    return set(rewritten)


def check_files(folder: Path, files: dict[str, str], problems: Problems) -> None:
    for name, digest in files.items():
        if not (folder / name).is_file():
            problems.error(name, f"{MANIFEST} lists this file, but it is missing", _ALTERED)
        elif sha256_file(folder / name) == digest:
            continue
        elif lfs.file_points_at(folder / name) == digest:
            problems.extend(lfs.not_fetched(name).problems)
        else:
            problems.error(name, f"this file does not have the hash that {MANIFEST} gives", _ALTERED)


def check_unlisted(folder: Path, files: dict[str, str], problems: Problems) -> None:
    own = {name.partition("/")[0] for name in files if "/" in name}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        is_known = name in files or name in (MANIFEST, MANIFEST_SIGNATURES, "CNAME") or "/." in f"/{name}"
        if not is_known and path.is_file():
            report = problems.error if name.partition("/")[0] in own else problems.note
            report(name, f"{MANIFEST} does not list this file", "Nothing vouches for it.")


def manifest_signers(folder: Path, ledger: Ledger, trusted: list[Verifier], problems: Problems) -> list[Verifier]:
    if not (folder / MANIFEST_SIGNATURES).is_file():
        return []
    with problems.catching(MANIFEST_SIGNATURES):
        note = Note.parse((folder / MANIFEST_SIGNATURES).read_bytes())
        if note.text != manifest_note(ledger.origin, (folder / MANIFEST).read_bytes()):
            raise MistakeError(f"this signs something other than {MANIFEST}", _ALTERED)
        return signers(note, [*stored_keys(ledger, problems), *trusted])
    return []


def check_findings(
    folder: Path, files: dict[str, str], timelines: dict[str, Timeline], unread: set[str], problems: Problems
) -> None:
    """`timelines` are those of the filed findings, by number. Files that are `unread` are not here to be looked at."""
    versions = {f"{number}/v{count}" for number, timeline in timelines.items() for count in timeline.versions}
    for name in files:
        if (match := _FINDING_FOLDER.match(name)) and match[1] not in timelines and match[1] not in versions:
            problems.error(name, "the ledger records no such finding or version", _ALTERED)
    for number, timeline in timelines.items():
        _check_finding(folder, files, timeline, number, unread, problems)
        if (record := f"{number}/record.json") not in unread:
            with problems.catching(record):
                _check_proofs(folder / record, timeline)


def _check_finding(
    folder: Path, files: dict[str, str], timeline: Timeline, number: str, unread: set[str], problems: Problems
) -> None:
    """The pages and downloads against the ledger, which an altered manifest cannot hide."""
    expected, pages = {}, {}
    for count, version in timeline.versions.items():
        expected[f"{number}/v{count}/{number}.pdf"] = version.data.pdf
        expected[f"{number}/v{count}/receipt.json"] = version.data.receipt
        pages[f"{number}/v{count}/index.html"] = document = timeline.document(version) or Document([])
        expected |= {f"{number}/v{count}/{author_pdf_file(number)}": pdf for pdf in [document.author_pdf] if pdf}
    pages[f"{number}/index.html"] = document
    expected |= {f"{number}/{author_pdf_file(number)}": pdf for pdf in [document.author_pdf] if pdf}
    results = document.results
    expected |= {f"{number}/{file}": results[name][0].sha256 for name, file in result_files(document).items()}
    expected |= {f"{number}/plans/{plan.name}.md": plan.sha256 for plan in document.plans}
    unpublished = timeline.ledger.withdrawn | closed_results(timeline.ledger, timeline.study, document)
    for name, digest in expected.items():
        if files.get(name) != (None if digest in unpublished else digest):
            problems.error(name, "this is not the file that the ledger records", _ALTERED)
    withdrawals = dict.fromkeys(timeline.ledger.withdrawn, ("", ""))
    for name, shown in pages.items():
        dossier = access_of(timeline, Dossier("", number, shown, withdrawals=withdrawals))
        if name not in unread:
            with problems.catching(name):
                _check_page(folder / name, dossier)
    own = {f"{number}/{file}": member.sha256 for file, member in open_files(dossier).items()}
    served = (name for name in files if name.startswith(f"{number}/results/") and name.count("/") > 2)
    for name in {*own, *served}:
        if files.get(name) != own.get(name):
            problems.error(name, "this is not the file that the ledger records", _ALTERED)


def _elements(page: Path, xpath: str) -> list[tuple[str, str]]:
    """Each one's text and value. The page is parsed, since a host may have spelt its tags another way."""
    from lxml import etree

    tree = etree.fromstring(page.read_bytes() + b"<p>", etree.HTMLParser(encoding="utf-8", huge_tree=True))
    return [("".join(one.itertext()), one.get("data-value")) for one in ([] if tree is None else tree.xpath(xpath))]


def is_a_hosts_own(folder: Path, name: str, timelines: dict[str, Timeline]) -> bool:
    """Such as one that asks for a login: it has no marked number, and does not pass for the finding by its title."""
    if not (timeline := timelines.get(name.partition("/")[0])) or _elements(folder / name, _NUMBERS):
        return False
    headings = {_letters(text) for text, _ in _elements(folder / name, "//h1")}
    documents = filter(None, map(timeline.document, timeline.versions.values()))
    return headings.isdisjoint(_letters(nodes.plain(document.title)) for document in documents)


def _letters(title: str) -> str:
    """Without its numbers, which are what someone would alter."""
    return "".join(filter(str.isalpha, title))


def _check_page(file: Path, dossier: Dossier) -> None:
    """The page shows no number that was not filed, and its paragraphs show theirs in the filed order."""
    if not file.is_file():
        raise MistakeError("the page is missing", _ALTERED)
    shown, document = _elements(file, _NUMBERS), dossier.document
    wrong = sorted(set(shown) - {(number.text, number.value) for number in find(document.prose, nodes.Number)})
    in_maths = {id(number) for number in find(list(find(document.body, nodes.Maths)), nodes.Number)}
    remaining = iter(shown)
    for number in find(list(find(document.body, nodes.Paragraph)), nodes.Number):
        is_marked = id(number) not in in_maths and not dossier.is_withdrawn(number.sources, number.expression)
        if is_marked and (number.text, number.value) not in remaining:
            wrong.append((number.text, number.value))
    if wrong:
        raise MistakeError(f"the page and the filed version differ at the number {wrong[0][0]}", _ALTERED)


def _check_proofs(file: Path, timeline: Timeline) -> None:
    """The checkpoints that readers cite must be this log's, and each end with its version."""
    try:
        for filing, version in zip(json.loads(file.read_bytes())["versions"], timeline.versions.values(), strict=True):
            cited = Checkpoint.parse(filing["checkpoint"].replace(" ", "\n").encode() + b"\n", file.name)
            leaf, proof = merkle.leaf_hash(log_line(version.hash)), [b64decode(node) for node in filing["proof"]]
            is_proved = merkle.check_inclusion(leaf, cited.size - 1, cited.size, proof, cited.root)
            if not is_proved or str(cited) != checkpoint_of(timeline.ledger, version.hash)[0]:
                raise ValueError
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        raise MistakeError("its checkpoints do not prove its versions", _ALTERED) from None
