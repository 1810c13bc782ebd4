"""Fetching the files that a published site's manifest lists, and telling a faltering host from an altered site."""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

from findings.base.files import sha256_file
from findings.base.lfs import file_points_at
from findings.base.problems import FindingsError, MistakeError, Problem, Problems, refusal
from findings.ledger.notes import Note
from findings.record.words import counted
from findings.workflow.verify.host import CONNECTIONS, AbsentError, FalteredError, Host, NotFetchedError
from findings.workflow.verify.site_checks import read_manifest
from findings.workspace.manifest import MANIFEST, MANIFEST_SIGNATURES

_PAGE = re.compile(rb"(?is)(?:\xef\xbb\xbf)?\s*(?:<!--.*?-->\s*)?<(?:!doctype html|html|head|body)")
_LATER = "This says nothing against the site. Try later, or verify a downloaded copy."


def download_site(url: str, folder: Path) -> dict[str, str]:
    """Returns the files that could not be fetched, each with why. One that the host says it lacks is simply missing."""
    base = re.split("[#?]", url)[0].removesuffix("index.html").rstrip("/")
    try:
        host = Host(base)
    except ValueError:
        raise refusal(url, "this address, or the proxy's, is not well formed", "Give the site's top address.") from None
    with closing(host):
        manifest = _fetch_manifest(host, folder)
        files = read_manifest(folder, Problems())
        with ThreadPoolExecutor(CONNECTIONS) as threads:
            try:
                outcomes = list(threads.map(partial(_fetch_listed, host, folder), files, files.values()))
            except BaseException:
                host.has_failed = True
                raise
        reasons = dict(zip(files, outcomes, strict=True)) | {MANIFEST_SIGNATURES: _fetch_signatures(host, folder)}
        if not host.has_failed and _fetch_manifest(host, folder) != manifest:
            raise FindingsError(_not_fetched(base, "the site changed while it was being fetched"))
    return {name: reason for name, reason in reasons.items() if reason}


def not_fetched(reasons: dict[str, str]) -> list[Problem]:
    """One problem for each reason, since a host that is down fails every file alike."""
    names: dict[str, list[str]] = {}
    for name, reason in reasons.items():
        names.setdefault(reason, []).append(name)
    return [
        _not_fetched(first, f"{reason} (and so for {counted(len(others), 'other file')})" if others else reason)
        for reason, (first, *others) in names.items()
    ]


def _not_fetched(shown: str, reason: object, hint: str = _LATER) -> Problem:
    return Problem(shown, None, f"this could not be fetched: {reason}", hint, code="not-fetched")


def _is_page(file: Path) -> bool:
    with file.open("rb") as stream:
        return bool(_PAGE.match(stream.read(2000)))


def _fetch_manifest(host: Host, folder: Path) -> bytes:
    file = folder / MANIFEST

    def inspect(is_whole: bool) -> None:
        if _is_page(file):
            raise AbsentError("this is a page, not a site's manifest")
        _refuse_pointer(file)
        if not is_whole and not file.read_bytes().endswith(b"\n"):
            raise FalteredError("the reply was cut short")

    try:
        host.fetch(MANIFEST, file, lambda: False, inspect)
    except NotFetchedError as error:
        hint = "Give the site's top address." if isinstance(error, AbsentError) else _LATER
        raise FindingsError(_not_fetched(f"{host.base}/{MANIFEST}", error, hint)) from None
    return file.read_bytes()


def _refuse_pointer(file: Path) -> None:
    if file_points_at(file):
        raise NotFetchedError("the host sent a Git LFS pointer in its place")


def _fetch_listed(host: Host, folder: Path, name: str, digest: str) -> str:
    file, is_page = folder / name, name.endswith(".html")

    def inspect(is_whole: bool) -> None:
        if file_points_at(file) == digest:
            _refuse_pointer(file)
        if not is_page and _is_page(file):
            raise NotFetchedError("the host sent a page in its place")
        if not is_whole and not (is_page and b"</html>" in file.read_bytes()):
            raise FalteredError("the reply gave no length and lacks its hash, so it may have been cut short")

    return _why_not(host, name, file, lambda: sha256_file(file) == digest, inspect)


def _fetch_signatures(host: Host, folder: Path) -> str:
    """Most sites have none, and some hosts answer every unknown address with a page."""
    file = folder / MANIFEST_SIGNATURES

    def inspect(is_whole: bool) -> None:
        _refuse_pointer(file)
        if file.read_bytes().lstrip().startswith(b"<"):
            raise NotFetchedError("the host sent a page in its place")
        try:
            Note.parse(file.read_bytes())
        except MistakeError:
            if not is_whole:
                raise FalteredError("the reply was cut short") from None

    return _why_not(host, MANIFEST_SIGNATURES, file, lambda: False, inspect)


def _why_not(host: Host, name: str, file: Path, is_right: Callable[[], bool], inspect: Callable[[bool], None]) -> str:
    """Fetch a file. Gives nothing if it came, or if the host says that it has none."""
    try:
        host.fetch(name, file, is_right, inspect)
    except NotFetchedError as error:
        file.unlink(missing_ok=True)
        return "" if isinstance(error, AbsentError) else str(error)
    return ""
