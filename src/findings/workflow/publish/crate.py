"""A filed version as an RO-Crate."""

import io
import json
import zipfile
from pathlib import PurePosixPath
from urllib.parse import quote

from findings.archive.dossier import Dossier
from findings.archive.gathering import gather
from findings.base.files import sha256
from findings.base.problems import MistakeError
from findings.record import nodes
from findings.record.licences import licence_url
from findings.record.nodes import find, plain
from findings.study.listings import top_of
from findings.study.origins import ELSEWHERE
from findings.workspace.folder import Study

# Not from `mimetypes`, whose answers differ between machines and releases of Python.
_MEDIA_TYPES = {
    ".csv": "text/csv",
    ".tsv": "text/tab-separated-values",
    ".json": "application/json",
    ".ipynb": "application/x-ipynb+json",
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".py": "text/x-python",
    ".toml": "application/toml",
    ".parquet": "application/vnd.apache.parquet",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    **dict.fromkeys((".jpg", ".jpeg"), "image/jpeg"),
    **dict.fromkeys((".yaml", ".yml"), "application/yaml"),
    **dict.fromkeys((".md", ".qmd", ".rmd"), "text/markdown"),
    **dict.fromkeys((".txt", ".log", ".jsonl", ".r", ".jl", ".m", ".do", ".sh", ".sql", ".tex"), "text/plain"),
}


def crate(study: Study) -> bytes:
    timeline, ledger = study.timeline, study.ledger
    if not (version := timeline.latest) or not (document := timeline.document(version)):
        raise MistakeError("a crate holds a filed version", f"Run `findings file {study.number}` first.")
    dossier = gather(timeline, study.number, document, max(timeline.versions), cited=True)
    stored = {"paper.md": version.data.paper, "document.json": ledger.standing_for(version.data.document)}
    stored |= {f"{study.number}.pdf": version.data.pdf, "receipt.json": version.data.receipt}
    stored |= document.plan_files | ({"manuscript.pdf": document.author_pdf} if document.author_pdf else {})
    stored |= {image.path: image.sha256 for image in find(document.prose, nodes.Image)}
    for output, run in document.results.values():
        stored |= {file.path: file.sha256 for file in run.inputs if file.stored}
        if folder := dossier.folders.get(output.name):
            top = f"results/{output.name}" if output.path.startswith(ELSEWHERE) else top_of(output.path)
            stored |= {f"{top}/{member.path}": member.sha256 for member in folder.open.values()}
        elif output.sha256 not in dossier.closed:
            stored[output.path] = output.sha256
    files = {_in_crate(study.number, path): ledger.object(h) for path, h in stored.items() if h not in ledger.withdrawn}
    files["ro-crate-metadata.json"] = _metadata(dossier, files, document.authors, document.licence)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in sorted(files.items()):
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _in_crate(number: str, path: str) -> str:
    """As in the workspace, so that code shared between studies still finds its neighbours."""
    parts = ["studies", number]
    for part in PurePosixPath(path).parts:
        parts = parts[:-1] if part == ".." else [*parts, part.strip("/") or "_"]
    return "/".join(parts)


def _media_type(name: str) -> str:
    suffix = PurePosixPath(name).suffix.lower()
    return _MEDIA_TYPES.get(suffix, "application/octet-stream")


def _metadata(dossier: Dossier, files: dict[str, bytes], authors: list[str], licence: str) -> bytes:
    document, filing, specification = dossier.document, dossier.filings[-1], "https://w3id.org/ro/crate/1.1"
    people = [{"@id": f"#author-{at}", "@type": "Person", "name": name} for at, name in enumerate(authors, 1)]
    parts = [
        {
            "@id": quote(name),
            "@type": "File",
            "name": name,
            "encodingFormat": _media_type(name),
            "contentSize": str(len(data)),
            "identifier": f"sha256:{sha256(data)}",
        }
        for name, data in files.items()
    ]
    name = licence or "No licence is stated."
    terms = {"@id": licence_url(licence) or "#licence", "@type": "CreativeWork", "name": name, "description": name}
    dataset = {
        "@id": "./",
        "@type": "Dataset",
        "name": plain(document.title),
        "description": plain(document.summary or document.title),
        "datePublished": filing.time[:10],
        "version": str(filing.version),
        "identifier": f"{dossier.number}, ledger checkpoint {filing.checkpoint}",
        "creativeWorkStatus": dossier.standing,
        "license": {"@id": terms["@id"]},
        "keywords": ", ".join(document.fields),
        "author": [{"@id": person["@id"]} for person in people],
        "hasPart": [{"@id": part["@id"]} for part in parts],
    }
    about = {
        "@id": "ro-crate-metadata.json",
        "@type": "CreativeWork",
        "about": {"@id": "./"},
        "conformsTo": {"@id": specification},
    }
    return json.dumps(
        {"@context": f"{specification}/context", "@graph": [about, dataset, terms, *people, *parts]}, indent=1
    ).encode()
