"""Where a paper's terms, references, figures and other findings come from: the workspace, or a stored version."""

from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from findings.base.files import inside, read_limited, read_text, sha256
from findings.base.forms import validate
from findings.base.problems import MistakeError, Problems, suggest
from findings.base.yaml import Loaded, load
from findings.document.front import GlossaryEntry
from findings.document.typography import unchecked
from findings.evidence.values import Lazy, Value
from findings.ledger.store import Ledger
from findings.paper.checker import Roots
from findings.record import nodes
from findings.record.document import Definition, Document, Pin
from findings.record.events import Version
from findings.record.nodes import find
from findings.record.work import Work
from findings.study.evidence import Evidence
from findings.study.timeline import Timeline, read_event, read_object
from findings.study.verdicts import Verdicts
from findings.workspace.folder import Study

if TYPE_CHECKING:
    from findings.document.bibliography import Bibliography

T = TypeVar("T")

MAX_FIGURE_BYTES = 50_000_000
_FIGURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".svg", ".pdf")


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


def quote_version(ledger: Ledger, number: str, entry: str) -> tuple[Pin, Value]:
    """Another finding's results, plans and values, as one of its versions had them."""
    study = ledger.entry(entry).study
    assert study
    version = read_event(ledger, entry, Version).data
    evidence = Evidence(Timeline(ledger, study).until(version.evidence or entry), f"studies/{number}", f"{number}.")
    document = read_object(ledger, version.document, Document) or Document([])
    roots = Roots(Verdicts(evidence), document.values, StoredLibrary(ledger, document))
    makers = {name: partial(roots.__getitem__, name) for name in roots}
    return Pin(study, entry, list(evidence.results.values())), Value(Lazy(dict(makers)), key=number)


class WorkingLibrary:
    def __init__(self, study: Study, evidence: Evidence) -> None:
        self.own = study
        self.evidence = evidence
        self.root = study.workspace.root
        self.watched: dict[str, str] = {}
        """The hash of each file that was read, by its path from the study's folder."""
        self.figures: dict[str, bytes] = {}

    def _texts(self, name: str) -> list[tuple[str, str]]:
        """The study's own file, then the one that all studies share."""
        found = []
        for path, shown in ((name, f"{self.own.shown}/{name}"), (f"../{name}", f"studies/{name}")):
            text = read_text(inside(self.root, self.root, shown), shown) if (self.root / shown).exists() else ""
            self.watched[path] = sha256(text.encode())
            found += [(text, shown)] if text else []
        return found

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
                    return Definition(
                        glossary[key][0], entry.field, unchecked(entry.definition), unchecked(entry.excludes)
                    )
        names = (term for glossary in self._glossaries for term, _ in glossary.values())
        raise MistakeError(f'no glossary defines "{name}"', suggest(name, names, "Add it to studies/glossary.yaml."))

    def work(self, key: str) -> Work:
        keys = [(known, bibliography) for bibliography in self._bibliographies for known in bibliography.keys()]  # noqa: SIM118
        if bibliography := next((bibliography for known, bibliography in keys if known == key), None):
            return bibliography.work(key)
        hint = suggest(key, (known for known, _ in keys), r"Add it to studies/references.bib, or write \@ for an @.")
        raise MistakeError(f"no bibliography has the key {key}", hint)

    def figure(self, path: str) -> tuple[str, str | None]:
        from findings.evidence.cleaning import cut_paths

        if "://" in path or not path.lower().endswith(_FIGURE_SUFFIXES):
            raise MistakeError(
                f"{path[:80]} cannot be a figure", "Use a PNG, JPEG, SVG or PDF file in the study's folder."
            )
        file = inside(self.root, self.own.folder, path)
        outputs = [output for output in self.evidence.results.values() if Path(output.path) == Path(path)]
        self.watched[path] = sha256(b"")
        if outputs:
            data = self.own.ledger.object(outputs[-1].sha256)
            del self.watched[path]
        elif file.is_file():
            self.watched[path] = sha256(data := read_limited(file, f"{self.own.shown}/{path}", MAX_FIGURE_BYTES))
            data = cut_paths(data, path)
        else:
            raise MistakeError(f"there is no file {path}", "Give its path from the study's folder.")
        _check_figure(self.own, data, path)
        self.figures[digest := sha256(data)] = data
        return digest, outputs[-1].name if outputs else None

    def study(self, number: str) -> str:
        return self._filed(number).study or ""

    def quote(self, number: str) -> tuple[Pin, Value]:
        latest = self._filed(number).latest
        assert latest
        return quote_version(self.own.ledger, number, latest.hash)

    def _filed(self, number: str) -> Timeline:
        timeline = Timeline(self.own.ledger, self.own.ledger.study_numbered(number))
        if not timeline.latest:
            raise MistakeError(f"{number} is not a filed finding", f"File it first, or write {number} as plain text.")
        return timeline


def _check_figure(study: Study, data: bytes, path: str) -> None:
    def is_drawable() -> bool:
        from findings.render.pdf import check_image

        check_image(data, path, study.workspace.theme.fonts)
        return True

    study.workspace.cache.remember(
        f"figure {sha256(data)} {Path(path).suffix}", study.workspace.fingerprint, is_drawable
    )


class StoredLibrary:
    """A version stores only the terms and references that it uses, so the rest of their files stays private."""

    def __init__(self, ledger: Ledger, document: Document) -> None:
        self.ledger = ledger
        self.document = document

    def definition(self, name: str) -> Definition:
        terms = {term.name.casefold(): term for term in self.document.terms}
        return _stored(next((terms[key] for key in term_keys(name) if key in terms), None), name)

    def work(self, key: str) -> Work:
        return _stored(next((ref.work for ref in self.document.references if ref.work.key == key), None), key)

    def figure(self, path: str) -> tuple[str, str | None]:
        image = _stored(
            next((image for image in find(self.document.prose, nodes.Image) if image.path == path), None), path
        )
        return image.sha256, image.result

    def study(self, number: str) -> str:
        studies = {link.number: link.study for link in find(self.document.prose, nodes.FindingLink)}
        studies |= {treatment.number: treatment.study for treatment in self.document.treats}
        return _stored(studies.get(number), number)

    def quote(self, number: str) -> tuple[Pin, Value]:
        return quote_version(self.ledger, number, _stored(self.document.pins.get(number), number).version)


def term_keys(name: str) -> list[str]:
    """The glossary entries that these words may mean: in any letter case, and in the singular."""
    folded = name.casefold()
    return [folded, folded.replace("’", "'"), folded.removesuffix("s")]


def _stored(found: T | None, name: str) -> T:
    if found is None:
        raise MistakeError(f"the stored document lacks {name}", "The version does not match its own source.")
    return found
