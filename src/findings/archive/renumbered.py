"""The numbers of the running text that a correction changed, each once however often it is printed."""

from findings.archive.changes import Pair
from findings.archive.redlines import around, swapped
from findings.archive.revision import Reworded
from findings.kernel.account import Line
from findings.record.nodes import Maths, Number


def changed_numbers(pairs: list[Pair], shown: list[Pair], new: list[Line]) -> tuple[list[Reworded], list[Pair]]:
    """Those that were replaced or are gone, unless `shown` has that; and the pairs that differ in nothing else."""
    told = {(before.text, after.text, after.value) for was, now in shown for before, after in _replaced(was, now)}
    rows, only_numbers = [], list[Pair]()
    for was, now in pairs:
        for before, after in _replaced(was, now):
            if now and (key := (before.text, after.text, after.value)) not in told:
                told.add(key)
                rows.append(_row(now, before, after))
        if was and now and was.kind == "sentence" and _frame(was) == _frame(now):
            only_numbers.append((was, now))
    known = {text for text, _, _ in told} | {number.text for line in new for number in _numbers(line)}
    known |= {number.text for was, _ in shown for number in _numbers(was)}
    sourced = {n.expression: (line, n) for line in new[::-1] if not line.is_row for n in _numbers(line) if n.sources}
    for line, before in ((was, number) for was, _ in pairs if was for number in _numbers(was)):
        if before.text not in known:
            known.add(before.text)
            if moved := sourced.get(before.expression):
                rows.append(_row(moved[0], before, moved[1]))
            else:
                rows.append(Reworded("Number", around(line, before, swapped(before.text, "")), line.where))
    return rows, only_numbers


def _row(line: Line, before: Number, after: Number) -> Reworded:
    return Reworded("Number", around(line, after, swapped(before.text, after.text)), line.where, line.anchor)


def _inside(node: Maths | Number) -> list[Number]:
    return [each for each in (node.checked if isinstance(node, Maths) else [node]) if isinstance(each, Number)]


def _numbers(line: Line | None) -> list[Number]:
    return [number for _, _, node in line.placed for number in _inside(node)] if line else []


def _replaced(was: Line | None, now: Line | None) -> list[tuple[Number, Number]]:
    """By their places where the words are the same, and otherwise by their sources."""
    old, new = _numbers(was), _numbers(now)
    if was and now and _frame(was) == _frame(now):
        pairs = list(zip(old, new, strict=True))
    else:
        kept = {(number.expression, number.text) for number in old} & {(n.expression, n.text) for n in new}
        others = {n.expression: n for n in new if n.expression and (n.expression, n.text) not in kept}
        pairs = [
            (n, others[n.expression]) for n in old if n.expression in others and (n.expression, n.text) not in kept
        ]
    return [(before, after) for before, after in pairs if before.text != after.text]


def _frame(line: Line) -> tuple[list[str], int]:
    """Its words with each number left out, and how many it has."""
    pieces, done = [], 0
    for start, end, node in line.placed:
        own = line.text[start:end] if isinstance(node, Maths) else ""
        for number in _inside(node):
            own = own.replace(f"{{{number.text}}}", "{}", 1)
        pieces += [line.text[done:start], own]
        done = end
    return [*pieces, line.text[done:]], len(_numbers(line))
