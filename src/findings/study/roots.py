"""The names that a paper's expressions start from: results, plans, its `values`, and other findings."""

import re
from collections.abc import Callable
from functools import partial

from findings.base.problems import MistakeError
from findings.evidence.expressions import SharedRoots, evaluate
from findings.evidence.values import Lazy, Value
from findings.ledger.entry import NUMBER_PATTERN
from findings.ledger.store import Ledger, withdrawn_error
from findings.record.document import Document, Pin
from findings.record.events import Output, Version
from findings.record.nodes import Origin
from findings.study.evidence import Evidence
from findings.study.timeline import Timeline, read_event, read_object
from findings.study.verdicts import Verdicts

_MAX_VALUE_DEPTH = 10


class Roots(SharedRoots):
    def __init__(self, verdicts: Verdicts, values: dict[str, str], quoted_entry: Callable[[str], str]) -> None:
        """`quoted_entry` gives the entry of the version that a finding's number stands for."""
        super().__init__({name: partial(self._value, name) for name in values} | verdicts.makers())
        self.verdicts = verdicts
        self.expressions = values
        self.pins: dict[str, Pin] = {}
        self._quoted_entry = quoted_entry
        self._open: list[str] = []

    @classmethod
    def of_version(cls, verdicts: Verdicts, document: Document) -> "Roots":
        def pinned(number: str) -> str:
            if number not in document.pins:
                raise MistakeError(f"the version does not say which version of {number} it quotes")
            return document.pins[number].version

        return cls(verdicts, document.values, pinned)

    def __contains__(self, name: object) -> bool:
        if name not in self.makers and re.fullmatch(NUMBER_PATTERN, number := str(name)):
            evidence = self.verdicts.evidence
            self.pins[number], root = _quote(evidence.timeline.ledger, number, self._quoted_entry(number))
            self.makers[number] = lambda: root
        return name in self.makers

    def _value(self, name: str) -> Value:
        if name in self._open or len(self._open) > _MAX_VALUE_DEPTH:
            raise MistakeError(f"the value {name} is defined through itself, or through too many others", "Shorten it.")
        self._open.append(name)
        try:
            return evaluate(self.expressions[name], self)
        finally:
            self._open.pop()

    def were_recorded_open(self, sources: frozenset[str] | list[str]) -> bool:
        """Whether all of these were public from the start. What a later filing opens does not change a document."""
        plans = self.verdicts.evidence.plans
        return all(source in plans or bool((output := self._output(source)) and output.stored) for source in sources)

    def _output(self, source: str) -> Output | None:
        number, _, name = source.rpartition(".")
        if not number:
            return self.verdicts.evidence.results.get(name)
        return next((o for o in self.pins[number].outputs if o.name == name), None) if number in self.pins else None

    def origin(self, sources: frozenset[str] | list[str]) -> Origin:
        return "plan" if all(source in self.verdicts.evidence.plans for source in sources) else "result"


class _WithoutItsText(Lazy):
    """A finding whose text, and so whose `values`, were withdrawn: any other name may have been one of them."""

    document = ""

    def __contains__(self, key: object) -> bool:
        if key not in self.makers:
            raise withdrawn_error(self.document)
        return True


def _quote(ledger: Ledger, number: str, entry: str) -> tuple[Pin, Value]:
    """Another finding's results, plans and values, as one of its versions had them."""
    study = ledger.entry(entry).study
    assert study
    timeline, version = Timeline(ledger, study), read_event(ledger, entry, Version)
    evidence = Evidence.of_version(timeline, version, number, f"{number}.")
    document = timeline.stored_document(version)
    roots = Roots.of_version(Verdicts(evidence), document or Document([]))
    names = (Lazy if document else _WithoutItsText)({name: partial(roots.__getitem__, name) for name in roots})
    if isinstance(names, _WithoutItsText):
        names.document = version.data.document
    return Pin(study, entry, list(evidence.results.values())), Value(names, key=number)


def quoted_documents(ledger: Ledger, document: Document) -> list[Document]:
    """This document and those that it quotes, directly or through others, as far as they can still be read."""
    found, seen = [document], set[str]()
    for current in found:
        for entry in {pin.version for pin in current.pins.values()} - seen:
            seen.add(entry)
            quoted = read_object(ledger, read_event(ledger, entry, Version).data.document, Document)
            found += [quoted] if quoted else []
    return found


def results_behind(ledger: Ledger, document: Document) -> list[Output]:
    """Every result, superseded ones too, that a document could have drawn on."""
    documents = quoted_documents(ledger, document)
    return [output for each in documents for output in (*each.outputs, *each.named_results.values())]
