"""Fetching the files that a published site's manifest lists."""

from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

from findings.base.problems import Problems, refusal
from findings.workflow.verify.site_checks import read_manifest
from findings.workspace.manifest import MANIFEST, MANIFEST_SIGNATURES

MAX_DOWNLOAD_BYTES = 2_000_000_000

_HINT = "Give the site's top address."


def download_site(url: str, folder: Path) -> None:
    base = url.partition("#")[0].removesuffix("index.html").rstrip("/")

    def fetch(name: str) -> None:
        try:
            with urlopen(f"{base}/{name}", timeout=60) as response:
                data = response.read(MAX_DOWNLOAD_BYTES)
        except (OSError, HTTPException, ValueError) as error:
            if isinstance(error, HTTPError) and error.code in (403, 404) and name != MANIFEST:
                return  # The checks that follow name each missing file.
            raise refusal(f"{base}/{name}", f"this could not be fetched: {error}", _HINT) from None
        # Some hosts answer every unknown address with a page.
        if name in (MANIFEST, MANIFEST_SIGNATURES) and data.lstrip().startswith(b"<"):
            if name == MANIFEST:
                raise refusal(f"{base}/{name}", "this is a page, not a site's manifest", _HINT)
            return
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)

    fetch(MANIFEST)
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(fetch, [*read_manifest(folder, Problems()), MANIFEST_SIGNATURES]))
