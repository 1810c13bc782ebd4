"""`numbers.yaml` read into its entries, with a located problem for each that is not well formed."""

import re
from collections.abc import Iterable
from dataclasses import field
from typing import Any

from findings.base import yaml
from findings.base.deferred import dataclass
from findings.base.patterns import lazy
from findings.base.problems import FindingsError, Problems, refusal, suggest
from findings.base.yaml import KeyPath, Loaded
from findings.manuscript.anchored.locating import AnchorWords
from findings.manuscript.anchored.wording import wording_of

UNBOUND = "unbound"
HOLE = lazy(r"\{(row|column)([1-9][0-9]?)?\}")
CONTEXT = ("beside", "section", "nth")

_ANSWER = lazy(r"=\s*(\S.*)|(given|from)\s+(\S.*)|name|unbound|", re.DOTALL)
_BLOCK_KEYS = ("each", "rows", "columns")


@dataclass
class CellAnswers:
    answers: list[str]
    """One for each number in the cell; empty text for one that is unbound. None at all for a cell left alone."""
    like: str = ""
    """How several numbers stand in the cell, as in {1} ± {2}."""


@dataclass
class CellBlock:
    """A template, and what fills its holes in each row and each column."""

    each: CellAnswers
    rows: dict[str, list[str]]
    columns: dict[str, list[str]]
    path: KeyPath = ()

    def at(self, row: str, column: str) -> CellAnswers:
        fills = {"row": self.rows[row], "column": self.columns[column]}
        filled = [HOLE.sub(lambda hole: fills[hole[1]][int(hole[2] or 1) - 1], text) for text in self.each.answers]
        return CellAnswers(filled, self.each.like)


@dataclass(eq=False)
class SentenceEntry:
    index: int
    quote: AnchorWords
    answers: dict[str, str]
    """By slot."""


@dataclass(eq=False)
class TableEntry:
    index: int
    quote: AnchorWords
    label: str
    blocks: list[CellBlock] = field(default_factory=list)
    """Where they overlap, the later holds."""
    cells: dict[tuple[str, str], CellAnswers] = field(default_factory=dict)


@dataclass
class NumbersFile:
    loaded: Loaded
    sentences: list[SentenceEntry] = field(default_factory=list)
    tables: list[TableEntry] = field(default_factory=list)


def read_numbers(text: str, shown: str, problems: Problems) -> NumbersFile:
    file = NumbersFile(Loaded(shown))
    with problems.catching():
        file.loaded = yaml.load(text, shown)
        reader = _EntryReader(file.loaded)
        for index, entry in enumerate(reader.listed(file.loaded.data or [], ())):
            with problems.catching():
                if "table" in reader.mapping(entry, (index,)):
                    file.tables.append(reader.table(entry, index))
                else:
                    file.sentences.append(reader.sentence(entry, index))
    return file


def tidy_answer(text: str) -> str | None:
    """In its one spelling, with empty text for `unbound`. None if it is no answer."""
    if not (found := _ANSWER.fullmatch(text.strip())):
        return None
    return f"= {found[1]}" if found[1] else f"{found[2]} {found[3]}" if found[2] else found[0].removeprefix(UNBOUND)


@dataclass
class _EntryReader:
    loaded: Loaded

    def refuse(self, path: KeyPath, message: str, hint: str) -> FindingsError:
        return refusal(self.loaded.shown, message, hint, self.loaded.line(*path), "invalid-key")

    def listed(self, data: Any, path: KeyPath) -> list[Any]:
        if not isinstance(data, list):
            raise self.refuse(path, "this must be a list", "Start each item with a dash, as in `- at: It scored {1}.`")
        return data

    def mapping(self, data: Any, path: KeyPath, keys: Iterable[str] | None = None) -> dict[str, Any]:
        if not isinstance(data, dict):
            raise self.refuse(path, "this must be keys with values", "Write `key: value` on indented lines below it.")
        known = dict.fromkeys(data if keys is None else keys)
        for key in data:
            if key not in known:
                raise self.refuse((*path, key), f"{key} is not a key here", suggest(key, known))
        return data

    def text(self, data: Any, path: KeyPath) -> str:
        if not isinstance(data, str):
            raise self.refuse(path, "this must be text", 'Put it in "double quotes" if it starts with [ or {.')
        return str(data)

    def answer(self, data: Any, path: KeyPath) -> str:
        if (answer := tidy_answer(self.text(data, path))) is None:
            hint = "Write `= EXPRESSION`, `given MEANING`, `from SOURCE`, `name` or `unbound`."
            raise self.refuse(path, f"{data[:60]!r} does not say what the number is", hint)
        return answer

    def slots(self, entry: dict[str, Any], path: KeyPath, key: str) -> list[str]:
        if key not in entry:
            raise self.refuse(
                path, f"{key} is missing", f"Add `{key}:` with the words, and {{1}} for the first number."
            )
        slots = list(wording_of(self.text(entry[key], (*path, key))).slots)
        if len(set(slots)) < len(slots):
            raise self.refuse((*path, key), "two numbers have one slot", "Write them as {1}, {2} and so on.")
        return slots

    def quote(self, entry: dict[str, Any], index: int, key: str) -> AnchorWords:
        context = {name: self.text(entry[name], (index, name)) for name in CONTEXT if name in entry}
        nth = re.fullmatch("([1-9][0-9]{0,8}) of ([0-9]{1,9})", context.get("nth", "1 of 1"))
        if not nth or int(nth[1]) > int(nth[2]):
            raise self.refuse((index, "nth"), "nth does not say which of how many", "Write it as `2 of 3`.")
        return AnchorWords(self.text(entry[key], (index, key)), context)

    def sentence(self, entry: dict[str, Any], index: int) -> SentenceEntry:
        slots = self.slots(entry, (index,), "at")
        self.mapping(entry, (index,), ["at", *slots, *CONTEXT])
        answers = {slot: answer for slot in slots if (answer := self.answer(entry.get(slot, ""), (index, slot)))}
        quote = self.quote(entry, index, "at")
        quote.answers = " ".join(answers.values())
        return SentenceEntry(index, quote, answers)

    def table(self, entry: dict[str, Any], index: int) -> TableEntry:
        self.mapping(entry, (index,), ["table", "id", *CONTEXT, *_BLOCK_KEYS, "also", "cells"])
        rule = TableEntry(index, self.quote(entry, index, "table"), self.text(entry.get("id", ""), (index, "id")))
        if entry.keys() & _BLOCK_KEYS:
            rule.blocks.append(self.block(entry, (index,)))
        for at, block in enumerate(self.listed(entry.get("also") or [], (index, "also"))):
            rule.blocks.append(self.block(self.mapping(block, (index, "also", at), _BLOCK_KEYS), (index, "also", at)))
        for row, cells in self.mapping(entry.get("cells") or {}, (index, "cells")).items():
            for column, cell in self.mapping(cells, (index, "cells", row)).items():
                rule.cells[row, column] = self.cell(cell, (index, "cells", row, column))
        said = [*(block.each for block in rule.blocks), *rule.cells.values()]
        rule.quote.answers = " ".join(answer for cell in said for answer in cell.answers)
        return rule

    def cell(self, data: Any, path: KeyPath) -> CellAnswers:
        if not isinstance(data, dict):
            return CellAnswers([answer] if (answer := self.answer(data, path)) else [])
        slots = self.slots(data, path, "like")
        self.mapping(data, path, ["like", *slots])
        return CellAnswers([self.answer(data.get(slot, ""), (*path, slot)) for slot in slots], data["like"])

    def block(self, data: dict[str, Any], path: KeyPath) -> CellBlock:
        if lacking := next((key for key in _BLOCK_KEYS if key not in data), None):
            raise self.refuse(path, f"{lacking} is missing", "A template needs `each`, `rows` and `columns`.")
        each = self.cell(data["each"], (*path, "each"))
        holes = [hole for answer in each.answers for hole in HOLE.finditer(answer)]
        rows, columns = (
            self.fills(
                data[f"{axis}s"], (*path, f"{axis}s"), max([0, *(int(h[2] or 1) for h in holes if h[1] == axis)])
            )
            for axis in ("row", "column")
        )
        return CellBlock(each, rows, columns, path)

    def fills(self, data: Any, path: KeyPath, needed: int) -> dict[str, list[str]]:
        """Where the template has no hole for them, the rows or columns may be a plain list."""
        if isinstance(data, list) and not needed:
            return {self.text(name, (*path, at)): [] for at, name in enumerate(data)}
        fills = {}
        for name, fill in self.mapping(data, path).items():
            fills[name] = [self.text(part, (*path, name)) for part in (fill if isinstance(fill, list) else [fill])]
            if len(fills[name]) < needed:
                message = f"the template needs {needed} values for {name}"
                raise self.refuse((*path, name), message, "Write them as [first, second].")
        return fills
