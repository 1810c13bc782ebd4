"""The search index, made by Pagefind from the findings' pages."""

from collections.abc import Iterable
from pathlib import Path

from findings.base.problems import refusal

_PAGES_AN_INDEX = 40


def index_batches(numbers: list[str]) -> dict[str, list[str]]:
    """The findings in each index, by its folder. There are several, so that a correction remakes only one."""
    starts = range(0, len(numbers), _PAGES_AN_INDEX)
    return {f"pagefind{at or ''}": numbers[start : start + _PAGES_AN_INDEX] for at, start in enumerate(starts)}


def search_index(name: str, pages: Iterable[tuple[str, bytes]]) -> dict[str, bytes]:
    import subprocess
    import tempfile

    from pagefind_bin import get_executable

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for path, data in pages:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
        done = subprocess.run([get_executable(), "--silent", "--site", "."], cwd=folder, capture_output=True, text=True)
        if done.returncode:
            hint = "If you have a templates/finding.html of your own, keep its data-pagefind-body attribute."
            raise refusal("templates/finding.html", f"the search index failed: {done.stderr.strip()[-300:]}", hint)
        # The site has a search page of its own, so Pagefind's ready-made ones are left out.
        files = (path for path in sorted((folder / "pagefind").rglob("*")) if path.is_file())
        wanted = (path for path in files if "-ui" not in path.name and "highlight" not in path.name)
        return {f"{name}/{path.relative_to(folder / 'pagefind').as_posix()}": path.read_bytes() for path in wanted}
