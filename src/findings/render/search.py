"""The search index, made by Pagefind from the findings' pages."""

from collections.abc import Iterable
from pathlib import Path

from findings.base.problems import refusal

_SMALLEST_BATCH = 5
_MOST_INDEXES = 32


def index_batches(numbers: list[str]) -> dict[str, list[str]]:
    """The findings in each index, by its folder. There are several, so that a correction remakes only one."""
    size = _SMALLEST_BATCH
    while size * _MOST_INDEXES < len(numbers):
        size *= 2
    return {f"pagefind{start // size or ''}": numbers[start : start + size] for start in range(0, len(numbers), size)}


def search_index(name: str, pages: Iterable[tuple[str, bytes]]) -> dict[str, bytes]:
    import subprocess
    import tempfile

    from pagefind_bin import get_executable

    from findings.render.search_text import for_index

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for path, data in pages:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(for_index(data, path.partition("/")[0]))
        done = subprocess.run([get_executable(), "--silent", "--site", "."], cwd=folder, capture_output=True)
        if done.returncode:
            hint = "If you have a templates/finding.html of your own, keep its data-pagefind-body attribute."
            raise refusal(
                "templates/finding.html",
                f"the search index failed: {done.stderr.decode(errors='replace').strip()[-300:]}",
                hint,
            )
        # The site has a search page of its own, which uses neither Pagefind's ready-made ones nor its worker.
        files = (path for path in sorted((folder / "pagefind").rglob("*")) if path.is_file())
        wanted = (path for path in files if not any(word in path.name for word in ("-ui", "highlight", "worker")))
        # The first index brings the code that reads them all.
        wanted = (path for path in wanted if name == "pagefind" or path.suffix not in (".js", ".pagefind"))
        return {f"{name}/{path.relative_to(folder / 'pagefind').as_posix()}": path.read_bytes() for path in wanted}
