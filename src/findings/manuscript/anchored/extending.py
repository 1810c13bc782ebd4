"""`numbers.yaml` with more answers in it, and with its entries in the manuscript's present words."""

from collections.abc import Iterator, Mapping
from typing import Any

from findings.base.problems import FindingsError, MistakeError, refusal
from findings.manuscript.anchored.anchorage import Anchorage
from findings.manuscript.anchored.entries import UNBOUND, CellAnswers, CellBlock, SentenceEntry, TableEntry, tidy_answer
from findings.manuscript.anchored.factoring import Address, factored
from findings.manuscript.anchored.grids import NamedGrid
from findings.manuscript.anchored.locating import ByWords
from findings.manuscript.anchored.placing import Placer
from findings.manuscript.anchored.sentences import Quotable
from findings.manuscript.anchored.writing import HEADING, EntryEditor, Remarks, entry_text, is_plain_list
from findings.manuscript.mentions import Mention

Data = dict[str, Any]

_BODY = ("each", "rows", "columns", "also", "cells")


def extended(text: str, shown: str, anchorage: Anchorage, new: Mapping[Mention, str]) -> str:
    """A new answer replaces any that its number had, and `unbound` removes it. What is lost stays, to be reported."""
    text = text.removesuffix("\n") + "\n" if text.strip() else HEADING
    placer = Placer(text, shown, anchorage)
    if placer.faults:
        raise FindingsError(*placer.faults)
    loaded = placer.file.loaded
    if not is_plain_list(text, loaded):
        hint = "Start each entry with a dash, write out what & and * repeat, and leave out any last line of dots."
        raise refusal(shown, "entries cannot be added to the file as it is laid out", hint, loaded.line())
    return _Extension(placer, EntryEditor(text, loaded), {m: _answer(said) for m, said in new.items()}).text()


def _answer(said: str) -> str:
    if (answer := tidy_answer(said)) is None:
        raise MistakeError(f"{said[:60]!r} does not say what a number is", "Start it with =, given, from or name.")
    return answer


class _Extension:
    def __init__(self, placer: Placer, editor: EntryEditor, new: dict[Mention, str]) -> None:
        self.placer = placer
        self.editor = editor
        self.new = {mention: said for mention, said in new.items() if said != placer.placement.answers.get(mention, "")}
        self.answers = {mention: said for mention, said in (placer.placement.answers | new).items() if said}
        self.settled = placer.placement.answers.keys() | new.keys()
        self.listed: set[Quotable] = set()

    def text(self) -> str:
        placer = self.placer
        for entry in placer.file.sentences:
            self._refresh_sentence(entry)
        for rule in placer.file.tables:
            self._refresh_table(rule)
        entries = [*self._more_sentences(), *self._more_tables()]
        return self.editor.done([line for entry in entries for line in entry_text(entry, Remarks())])

    def _more_sentences(self) -> Iterator[Data]:
        sentences, entries = self.placer.sentences.all, self.placer.file.sentences
        answered = {sentence for sentence in sentences if not self.answers.keys().isdisjoint(sentence.mentions)}
        wordings = [*(s.wording for s in sentences if s in answered), *(e.quote.wording for e in entries if e.answers)]
        spoken_for = ByWords(enumerate(wordings))
        for sentence in sentences:
            is_look_alike = sentence not in answered and sentence.slots() and spoken_for.like(sentence.wording)
            if sentence not in self.listed and (sentence in answered or is_look_alike):
                yield self._sentence(sentence)

    def _more_tables(self) -> Iterator[Data]:
        grids, rules = self.placer.grids, self.placer.file.tables
        answered = [title for title, grid in grids.items() if self._cells(grid, self.answers)]
        wordings = [*(title.wording for title in answered), *(r.quote.wording for r in rules if r.blocks or r.cells)]
        spoken_for = ByWords(enumerate(wordings))
        for title, grid in grids.items():
            if title not in self.listed and (title in answered or spoken_for.like(title.wording)):
                yield self._table(grid)

    def _sentence(self, sentence: Quotable) -> Data:
        slots = sentence.slots(self.answers)
        quote = self.placer.sentences.quote(sentence, slots)
        answers = {str(at): self.answers[mention] for at, mention in enumerate(slots, 1) if mention in self.answers}
        return {"at": quote.text, **quote.context, **answers}

    def _refresh_sentence(self, entry: SentenceEntry) -> None:
        where = self.placer.found[entry.quote]
        if not (sentence := where.stretch):
            if not entry.answers:
                self.editor.replace(entry.index, [], self.editor.remarks(entry.index))
            return
        slots = self.placer.slots[entry]
        # What is lost, or is contradicted by another entry, stays under its old words.
        lost = {slot: said for slot, said in entry.answers.items() if slots.get(slot) not in self.settled}
        if lost and len(lost) == len(entry.answers):
            return
        is_first = sentence not in self.listed
        self.listed.add(sentence)
        if where.is_exact and self.new.keys().isdisjoint(sentence.mentions):
            return
        remarks, renumbered = self.editor.remarks(entry.index), Remarks()
        places = {mention: str(at) for at, mention in enumerate(sentence.slots(self.answers), 1)}
        moves = {"at": "at"} | {slot: places[m] for slot, m in slots.items() if m in places and slot not in lost}
        for old, now in moves.items() if is_first else ():
            renumbered.above[now,] = remarks.above.pop((old,), [])
            if (old,) in remarks.after:
                renumbered.after[now,] = remarks.after.pop((old,))
        lines = entry_text(self._sentence(sentence), renumbered) if is_first else []
        if lost:
            lines += entry_text({"at": entry.quote.text, **entry.quote.context, **lost}, remarks)
        self.editor.replace(entry.index, lines, remarks, renumbered)

    def _cells(self, grid: NamedGrid, answers: Mapping[Mention, str]) -> dict[Address, CellAnswers]:
        """The cells that have any of these answers, each with all that is said of it."""
        wanted = {cell for cell in grid.cells.values() if not answers.keys().isdisjoint(cell.mentions)}
        if not wanted:
            return {}
        own = (mention for cell in grid.cells.values() for mention in cell.mentions)
        rows, columns = grid.names({mention for mention in own if self.answers.get(mention, "").startswith("=")})
        cells = {}
        for down, row in enumerate(rows):
            for across, column in enumerate(columns):
                if (cell := grid.cell(down, across)) and cell in wanted:
                    wanted.remove(cell)
                    said = [self.answers.get(mention, "") for mention in cell.mentions]
                    cells[row, column] = CellAnswers(said, cell.quoted(cell.mentions) if len(said) > 1 else "")
        return cells

    def _title(self, grid: NamedGrid) -> Data:
        quote = self.placer.titles.quote(grid.title, grid.title.slots())
        return {"table": quote.text, **({"id": grid.grid.anchor} if grid.grid.anchor else {}), **quote.context}

    def _table(self, grid: NamedGrid) -> Data:
        blocks, singles = factored(self._cells(grid, self.answers))
        rule = self._title(grid) | (_block_data(blocks[0]) if blocks else {})
        return _with_cells(rule | ({"also": list(map(_block_data, blocks[1:]))} if blocks[1:] else {}), singles)

    def _refresh_table(self, rule: TableEntry) -> None:
        where, remarks = self.placer.found[rule.quote], self.editor.remarks(rule.index)
        if not where.stretch:
            if not (rule.blocks or rule.cells):
                self.editor.replace(rule.index, [], remarks)
            return
        grid, written = self.placer.grids[where.stretch], self.placer.file.loaded.data[rule.index]
        changed = self._cells(grid, self.new)
        self.listed.add(grid.title)
        if changed and rule.index not in self.placer.troubled:
            data = self._table(grid)
        elif changed or not where.is_exact:
            # Factoring it afresh would drop what is lost.
            data = _with_cells(self._title(grid) | {key: written[key] for key in written if key in _BODY}, changed)
        else:
            return
        self.editor.replace(rule.index, entry_text(data, remarks), remarks)


def _cell_data(cell: CellAnswers) -> str | Data:
    if len(cell.answers) < 2 or not any(cell.answers):
        return "".join(cell.answers) or UNBOUND
    return {"like": cell.like, **{str(at): answer for at, answer in enumerate(cell.answers, 1) if answer}}


def _block_data(block: CellBlock) -> Data:
    def filled(lines: dict[str, list[str]]) -> list[str] | Data:
        if not any(lines.values()):
            return list(lines)
        return {name: fills if fills[1:] else fills[0] for name, fills in lines.items()}

    return {"each": _cell_data(block.each), "rows": filled(block.rows), "columns": filled(block.columns)}


def _with_cells(rule: Data, singles: Mapping[Address, CellAnswers]) -> Data:
    cells = {row: dict(columns) for row, columns in (rule.get("cells") or {}).items()}
    for (row, column), cell in singles.items():
        cells.setdefault(row, {})[column] = _cell_data(cell)
    return rule | {"cells": cells} if cells else rule
