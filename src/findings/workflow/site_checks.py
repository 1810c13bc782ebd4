"""What `verify` holds a published site to, beyond its ledger."""

import html
import json
import re
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from findings.base.files import sha256, sha256_file
from findings.base.problems import MistakeError, Problems, refusal
from findings.ledger import merkle
from findings.ledger.checkpoint import Checkpoint
from findings.ledger.log import log_line
from findings.ledger.notes import Note, Verifier
from findings.ledger.signed import signers, stored_keys
from findings.ledger.store import Ledger
from findings.record import nodes
from findings.record.document import Document
from findings.record.nodes import find
from findings.record.timeline import Timeline
from findings.render.sources import result_files
from findings.workflow.publishing import MANIFEST, MANIFEST_LINE, MANIFEST_SIGNATURES

MAX_DOWNLOAD_BYTES = 2_000_000_000

_ALTERED = "The site was altered after it was built; build it again, or tell its authors."
_NUMBER = re.compile(r'<span class="num \w+" data-value="([^"]*)"[^>]*>([^<]*)</span>')


def manifest_note(origin: str, manifest: bytes) -> bytes:
    """What a signature on a site covers. Its first line keeps it from passing for a checkpoint."""
    return f"findings site manifest\n{origin}\n{sha256(manifest)}\n".encode()


def read_manifest(folder: Path, problems: Problems) -> dict[str, str]:
    files = {}
    lines = (folder / MANIFEST).read_bytes().decode("ascii", "replace").split("\n")
    for number, line in enumerate(lines, 1):
        if (match := MANIFEST_LINE.fullmatch(line)) and match[2] not in files and number < len(lines):
            files[match[2]] = match[1]
        elif line or number < len(lines):
            problems.error(MANIFEST, "this line does not list a file by its hash", _ALTERED, number)
    if list(files) != sorted(files):
        problems.error(MANIFEST, "the lines are out of order", _ALTERED)
    return files


def check_files(folder: Path, files: dict[str, str], problems: Problems) -> None:
    for name, digest in files.items():
        if not (folder / name).is_file():
            problems.error(name, f"{MANIFEST} lists this file, but it is missing", _ALTERED)
        elif sha256_file(folder / name) != digest:
            problems.error(name, f"this file does not have the hash that {MANIFEST} gives", _ALTERED)
    own = {name.partition("/")[0] for name in files if "/" in name}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        is_known = name in files or name in (MANIFEST, MANIFEST_SIGNATURES, "CNAME") or "/." in f"/{name}"
        if not is_known and path.is_file():
            report = problems.error if name.partition("/")[0] in own else problems.note
            report(name, f"{MANIFEST} does not list this file", "Nothing vouches for it.")


def manifest_signers(folder: Path, ledger: Ledger, problems: Problems) -> list[Verifier]:
    if not (folder / MANIFEST_SIGNATURES).is_file():
        return []
    with problems.catching(MANIFEST_SIGNATURES):
        note = Note.parse((folder / MANIFEST_SIGNATURES).read_bytes())
        if note.text != manifest_note(ledger.origin, (folder / MANIFEST).read_bytes()):
            raise MistakeError(f"this signs something other than {MANIFEST}", _ALTERED)
        return signers(note, stored_keys(ledger, problems))
    return []


def check_finding(folder: Path, files: dict[str, str], timeline: Timeline, number: str, problems: Problems) -> None:
    """The pages and downloads against the ledger, which an altered manifest cannot hide."""
    expected, pages = {}, {}
    for count, version in timeline.versions.items():
        expected[f"{number}/v{count}/{number}.pdf"] = version.data.pdf
        pages[f"{number}/v{count}/index.html"] = document = timeline.document(version) or Document([])
    pages[f"{number}/index.html"] = document
    expected |= {f"{number}/{file}": document.results[name][0].sha256 for name, file in result_files(document).items()}
    expected |= {f"{number}/plans/{plan.name}.md": plan.sha256 for plan in document.plans}
    for name, digest in expected.items():
        if files.get(name) != (None if digest in timeline.ledger.withdrawn else digest):
            problems.error(name, "this is not the file that the ledger records", _ALTERED)
    for name, shown in pages.items():
        with problems.catching(name):
            _check_page(folder / name, shown, is_whole=not timeline.ledger.withdrawn)
    with problems.catching(f"{number}/record.json"):
        _check_proofs(folder / number / "record.json", timeline)


def _check_page(file: Path, document: Document, *, is_whole: bool) -> None:
    page = file.read_text("utf-8", "replace") if file.is_file() else ""
    shown = {(html.unescape(text), html.unescape(value)) for value, text in _NUMBER.findall(page)}
    paragraphs = list(find(document.body, nodes.Paragraph))
    filed, needed = ({(n.text, n.value) for n in find(part, nodes.Number)} for part in (document.prose, paragraphs))
    if wrong := (shown - filed) or (needed - shown if is_whole else None):
        raise MistakeError(f"the page and the filed version differ at the number {min(wrong)[0]}", _ALTERED)


def _check_proofs(file: Path, timeline: Timeline) -> None:
    """The checkpoints that readers cite must each end with their version."""
    try:
        for filing, version in zip(json.loads(file.read_bytes())["versions"], timeline.versions.values(), strict=True):
            cited = Checkpoint.parse(filing["checkpoint"].replace(" ", "\n").encode() + b"\n", file.name)
            leaf, proof = merkle.leaf_hash(log_line(version.hash)), [b64decode(node) for node in filing["proof"]]
            if not merkle.check_inclusion(leaf, cited.size - 1, cited.size, proof, cited.root):
                raise ValueError
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        raise MistakeError("its checkpoints do not prove its versions", _ALTERED) from None


def download_site(url: str, folder: Path, problems: Problems) -> None:
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.request import urlopen

    base = url.removesuffix("index.html").rstrip("/")

    def fetch(name: str) -> None:
        try:
            with urlopen(f"{base}/{name}", timeout=60) as response:
                data = response.read(MAX_DOWNLOAD_BYTES)
        except (OSError, HTTPException, ValueError) as error:
            if isinstance(error, HTTPError) and error.code in (403, 404) and name != MANIFEST:
                return  # The checks that follow name each missing file.
            raise refusal(
                f"{base}/{name}", f"this could not be fetched: {error}", "Give the site's top address."
            ) from None
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)

    fetch(MANIFEST)
    names = [*read_manifest(folder, problems), MANIFEST_SIGNATURES]
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(fetch, names))
    # Some hosts answer every unknown address with a page.
    if (signatures := folder / MANIFEST_SIGNATURES).exists() and signatures.read_bytes().lstrip().startswith(b"<"):
        signatures.unlink()
