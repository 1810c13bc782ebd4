"""Each entry of `numbers.yaml` given to its numbers, or reported."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import field

from findings.base.deferred import dataclass
from findings.base.problems import Problem, Problems
from findings.base.yaml import KeyPath
from findings.manuscript.anchored.alignment import aligned
from findings.manuscript.anchored.anchorage import Anchorage
from findings.manuscript.anchored.entries import CellAnswers, SentenceEntry, TableEntry, read_numbers
from findings.manuscript.anchored.grids import NamedGrid, NamedLines
from findings.manuscript.anchored.locating import Whereabouts
from findings.manuscript.anchored.sentences import Quotable
from findings.manuscript.anchored.wording import wording_of
from findings.manuscript.mentions import Mention

_MEND = "Copy its present words here, or delete this and run `findings bind` again."


@dataclass
class Placement:
    answers: dict[Mention, str] = field(default_factory=dict)
    """Each is "= EXPRESSION", "given MEANING", "from SOURCE" or "name"."""
    problems: list[Problem] = field(default_factory=list)
    drifted: list[Mention] = field(default_factory=list)
    """Those whose words have changed since their entry was written."""
    lines: dict[Mention, int] = field(default_factory=dict)
    """Where the file gives each answer."""


def place(text: str, shown: str, anchorage: Anchorage) -> Placement:
    """`text` is that of `numbers.yaml`."""
    return Placer(text, shown, anchorage).placement


class Placer:
    def __init__(self, text: str, shown: str, anchorage: Anchorage) -> None:
        self.problems = Problems()
        self.file = read_numbers(text, shown, self.problems)
        self.faults = list(self.problems)
        """Those of the file's form."""
        self.sentences, self.grids, self.titles = anchorage.sentences, anchorage.grids, anchorage.titles

        self.placement = Placement()
        self.slots: dict[SentenceEntry, dict[str, Mention]] = {}
        self.troubled: set[int] = set()
        """The entries that have lost something."""
        self._contested: set[Mention] = set()
        self.found = self.sentences.locate([entry.quote for entry in self.file.sentences])
        self.found |= self.titles.locate([rule.quote for rule in self.file.tables])
        self._find_by_labels()
        for entry in self.file.sentences:
            self._sentence(entry, self.found[entry.quote])
        for rule in self.file.tables:
            self._table(rule, self.found[rule.quote])
        for mention in self._contested:
            del self.placement.answers[mention], self.placement.lines[mention]
        self.placement.drifted = [mention for mention in self.placement.drifted if mention not in self._contested]
        self.placement.problems = list(self.problems)

    def _find_by_labels(self) -> None:
        """A table keeps its label when its caption is written anew."""
        taken = {self.found[rule.quote].stretch for rule in self.file.tables}
        labelled = defaultdict(list)
        for title, grid in self.grids.items():
            labelled[grid.grid.anchor].append(title)
        for rule in self.file.tables:
            titles = labelled[rule.label] if rule.label and not self.found[rule.quote].stretch else []
            if len(titles) == 1 and titles[0] not in taken:
                self.found[rule.quote] = Whereabouts(titles[0])

    def _lose(self, path: KeyPath, message: str, hint: str = _MEND) -> None:
        self.troubled.add(int(path[0]))
        self.problems.error(self.file.loaded.shown, message, hint, self.file.loaded.line(*path), code="lost-binding")

    def _give(self, mention: Mention, answer: str, path: KeyPath, is_exact: bool) -> None:
        placement = self.placement
        if mention not in placement.answers:
            placement.answers[mention], placement.lines[mention] = answer, self.file.loaded.line(*path)
            placement.drifted += [] if is_exact else [mention]
        elif placement.answers[mention] != answer:
            self._contested.add(mention)
            message = (
                f"line {placement.lines[mention]} says something else of the {mention.printed.text} at {_at(mention)}"
            )
            self._lose(path, message, "Keep one.")

    def _sentence(self, entry: SentenceEntry, where: Whereabouts) -> None:
        slots, wording = entry.quote.wording.slots, entry.quote.wording
        if not (sentence := where.stretch):
            if entry.answers:
                places = [_at(other.mentions[0]) for other in where.candidates[:3]]
                self._lose((entry.index,), _nowhere(f"the sentence {_short(entry.quote.text)}", places))
            return
        if where.is_exact:
            self.slots[entry] = dict(zip(slots, sentence.forms[wording.tokens], strict=True))
        else:
            numbers = sentence.slots()
            self.slots[entry] = {slots[was]: numbers[now] for was, now in aligned(wording, sentence.wording).items()}
        for slot, answer in entry.answers.items():
            if mention := self.slots[entry].get(slot):
                self._give(mention, answer, (entry.index, slot), where.is_exact)
            else:
                message = (
                    f"the sentence at {_at(sentence.mentions[0])} has changed, and {{{slot}}} has no sure place in it"
                )
                self._lose((entry.index, slot), message)

    def _table(self, rule: TableEntry, where: Whereabouts) -> None:
        if not where.stretch:
            if rule.blocks or rule.cells:
                ranges = [self.grids[title].grid.range for title in where.candidates[:3]]
                places = [f"{found.in_source()[0].shown}:{found.line}" for found in ranges]
                self._lose((rule.index,), _nowhere(f"the table {_short(rule.quote.text)}", places))
            return
        grid = self.grids[where.stretch]
        said = {grid.cell(*at): (name, answers, path) for at, name, answers, path in self._cells(rule, grid)}
        for cell, (name, answers, path) in said.items():
            if cell and _fits(answers, cell):
                for mention, answer in zip(cell.mentions, answers.answers, strict=True):
                    if answer:
                        self._give(mention, answer, path, where.is_exact)
            elif any(answers.answers):
                expected = f"numbers like {_short(answers.like)}" if answers.like else "one number"
                hint = "Under `cells`, say what it holds now, or `unbound`."
                self._lose(path, f"the cell of {name} does not hold {expected}", hint)

    def _cells(self, rule: TableEntry, grid: NamedGrid) -> Iterator[tuple[tuple[int, int], str, CellAnswers, KeyPath]]:
        for block in rule.blocks:
            rows = {name: self._line(grid.rows, "row", name, (*block.path, "rows", name)) for name in block.rows}
            columns = {
                name: self._line(grid.columns, "column", name, (*block.path, "columns", name)) for name in block.columns
            }
            for row, down in rows.items():
                for column, across in columns.items():
                    if down is not None and across is not None:
                        yield (down, across), f"{row} and {column}", block.at(row, column), (*block.path, "each")
        for (row, column), answers in rule.cells.items():
            path = (rule.index, "cells", row, column)
            down, across = (
                self._line(grid.rows, "row", row, path[:-1]),
                self._line(grid.columns, "column", column, path),
            )
            if down is not None and across is not None:
                yield (down, across), f"{row} and {column}", answers, path

    def _line(self, axis: NamedLines, kind: str, name: str, path: KeyPath) -> int | None:
        if len(places := axis.places(name)) == 1:
            return min(places)
        count = f"{len(places)} {kind}s" if places else f"no {kind}"
        self._lose(
            path, f"the table has {count} called {_short(name)}", f"Give the {kind}'s present name, or delete this."
        )
        return None


def _fits(answers: CellAnswers, cell: Quotable) -> bool:
    if len(cell.mentions) != len(answers.answers):
        return False
    return len(cell.mentions) < 2 or wording_of(answers.like).tokens == wording_of(cell.quoted(cell.mentions)).tokens


def _at(mention: Mention) -> str:
    return f"{mention.range.in_source()[0].shown}:{mention.range.line}"


def _short(words: str) -> str:
    return f"“{words[:70]}…”" if len(words) > 70 else f"“{words}”"


def _nowhere(what: str, places: list[str]) -> str:
    if not places:
        return f"{what} is no longer in the manuscript"
    return f"{what} could be the one at {' or '.join(places)}, but that is not sure"
