"""Where a working paper's terms, references, figures and other findings come from."""

from functools import cache, cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from findings.base.files import sha256
from findings.base.forms import validate
from findings.base.problems import MistakeError, Problems, suggest
from findings.base.snapshot import remembered
from findings.base.yaml import Loaded, load
from findings.document.front import GlossaryEntry
from findings.document.stored_library import term_keys
from findings.record.document import Definition, Document
from findings.record.work import Work
from findings.study.evidence import Evidence
from findings.study.timeline import Timeline
from findings.workspace.folder import Study, Workspace

if TYPE_CHECKING:
    from findings.document.bibliography import Bibliography


MAX_FIGURE_BYTES = 50_000_000


@lru_cache(maxsize=8)
def _bibliography(text: str, shown: str) -> "Bibliography":
    from findings.document.bibliography import Bibliography

    return Bibliography(text, shown)


@lru_cache(maxsize=8)
def _glossary(text: str, shown: str) -> dict[str, tuple[str, Loaded]]:
    """Each entry's name and YAML, by its name in any letter case."""
    loaded, problems, entries = load(text, shown), Problems(), {}
    if not isinstance(loaded.data or {}, dict):
        problems.error(shown, "a glossary maps each term to its definition", "Write `term: its definition`.", 1)
    places: dict[str | int, dict[tuple[str | int, ...], tuple[int, int, int]]] = {}
    for path, place in loaded.places.items():
        places.setdefault(path[0] if path else 0, {})[path[1:]] = place
    for name, data in loaded.data.items() if isinstance(loaded.data, dict) else ():
        if name.casefold() in entries:
            problems.error(shown, f"{name} is defined twice", "Keep one.", loaded.line(name))
        entries[name.casefold()] = (name, Loaded(shown, data, places[name]))
    problems.stop_on_errors()
    return entries


def _definition(name: str, field: str, meaning: str, excludes: str) -> Definition:
    from findings.document.definitions import unchecked

    return Definition(name, field, unchecked(meaning), unchecked(excludes))


class WorkingLibrary:
    def __init__(self, study: Study, evidence: Evidence) -> None:
        self.own = study
        self.evidence = evidence
        self.snapshot = study.snapshot
        self.figures: dict[str, bytes] = {}
        self._definition = cache(_definition)

    def _texts(self, name: str) -> list[tuple[str, str]]:
        """The study's own file, then the one that all studies share."""
        paths = filter(self.snapshot.exists, (f"{self.own.shown}/{name}", f"studies/{name}"))
        return [(text, shown) for shown in paths if (text := self.snapshot.text(shown))]

    @cached_property
    def _glossaries(self) -> list[dict[str, tuple[str, Loaded]]]:
        return [_glossary(*file) for file in self._texts("glossary.yaml")]

    @cached_property
    def _bibliographies(self) -> list["Bibliography"]:
        return [_bibliography(*file) for file in self._texts("references.bib")]

    def definition(self, name: str) -> Definition:
        for key in term_keys(name):
            for glossary in self._glossaries:
                if key in glossary:
                    entry = validate(GlossaryEntry, glossary[key][1])
                    return self._definition(glossary[key][0], entry.field, entry.definition, entry.excludes)
        names = (term for glossary in self._glossaries for term, _ in glossary.values())
        raise MistakeError(f'no glossary defines "{name}"', suggest(name, names, "Add it to studies/glossary.yaml."))

    def work(self, key: str) -> Work:
        known = [bibliography.keys() for bibliography in self._bibliographies]
        for bibliography, keys in zip(self._bibliographies, known, strict=True):
            if key in keys:
                return bibliography.work(key)
        hint = suggest(key, chain(*known), r"Add it to studies/references.bib, or write \@ for an @.")
        raise MistakeError(f"no bibliography has the key {key}", hint)

    def style_citations(self, style: str, document: Document) -> None:
        if style and document.references:
            from findings.workflow.authoring.citation_styles import apply_style

            apply_style(self.own, style, document)

    def figure(self, path: str) -> tuple[str, str | None]:
        from findings.evidence.cleaning import as_published
        from findings.evidence.images import FIGURE_SUFFIXES

        if "://" in path or not path.lower().endswith(FIGURE_SUFFIXES):
            raise MistakeError(
                f"{path[:80]} cannot be a figure", "Use a PNG, JPEG, SVG or PDF file in the study's folder."
            )
        self.snapshot.require_inside(self.own.shown, path)
        shown = f"{self.own.shown}/{path}"
        outputs = [output for output in self.evidence.results.values() if Path(output.path) == Path(path)]
        if outputs:
            data = self.evidence.bytes_of(outputs[-1])
        elif self.snapshot.exists(shown):
            data = as_published(self.snapshot.read(shown, MAX_FIGURE_BYTES), path, pages=1)
        else:
            raise MistakeError(f"there is no file {path}", "Give its path from the study's folder.")
        _is_drawable(self.own.workspace, shown, path, data)
        self.figures[digest := sha256(data)] = data
        return digest, outputs[-1].name if outputs else None

    def study(self, number: str) -> str:
        return self._filed(number).study or ""

    def latest_version(self, number: str) -> str:
        latest = self._filed(number).latest
        assert latest
        return latest.hash

    def _filed(self, number: str) -> Timeline:
        timeline = Timeline(self.own.ledger, self.own.ledger.study_numbered(number))
        if not timeline.latest:
            raise MistakeError(f"{number} is not a filed finding", f"File it first, or write {number} as plain text.")
        return timeline


@remembered
def _is_drawable(place: Workspace, shown: str, path: str, data: bytes) -> bool:
    from findings.render.compiler import check_image

    check_image(data, path, place.theme.fonts)
    return True
