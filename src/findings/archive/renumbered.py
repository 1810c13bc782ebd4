"""The numbers of the running text that a correction changed, each once however often it is printed."""

from findings.archive.changes import Pair
from findings.archive.redlines import around, swapped
from findings.kernel.account import Line
from findings.record.nodes import Inlines, Maths, Number

NumberChange = tuple[Inlines, Line, str]
"""The number before and after among its words, the line that has it, and its anchor if it is still there."""


def changed_numbers(pairs: list[Pair], old: list[Line], new: list[Line]) -> tuple[list[NumberChange], list[Pair]]:
    """Those that were replaced or are gone; and the pairs of sentences that differ in nothing else."""
    found: dict[tuple[str, str, str], NumberChange] = {}
    only_numbers: list[Pair] = []
    for was, now in pairs:
        if was and now and was.kind == "sentence":
            for before, after in (replaced := _replaced(_numbers(was), _numbers(now))):
                words = around(now, after, swapped(before.text, after.text))
                found.setdefault((before.text, after.text, after.value), (words, now, now.anchor))
            only_numbers += [(was, now)] * (_frame(was) == _frame(now) and len(replaced) == _differences(was, now))
    told = {text for text, _, _ in found}
    printed = {number.text for line in new for number in _numbers(line)}
    sourced = {n.expression: (n, line) for line in new[::-1] if not line.exhibit for n in _numbers(line) if n.sources}
    for line, before in ((was, number) for was, _ in pairs if was for number in _numbers(was)):
        if before.text in told or before.text in printed:
            continue
        told.add(before.text)
        if before.expression in sourced:
            after, place = sourced[before.expression]
            change = around(place, after, swapped(before.text, after.text)), place, place.anchor
        else:
            change = around(line, before, swapped(before.text, "")), line, ""
        found[before.text, "", ""] = change
    return list(found.values()), only_numbers


def _numbers(line: Line) -> list[Number]:
    inner = (node.checked if isinstance(node, Maths) else [node] for _, _, node in line.placed)
    return [number for own in inner for number in own if isinstance(number, Number)]


def _replaced(old: list[Number], new: list[Number]) -> list[tuple[Number, Number]]:
    """By place in the sentence if it has as many as before and none moved, and otherwise by source."""
    places = {number.expression: at for at, number in enumerate(new)}
    in_order = all(
        new[at].expression == n.expression or n.expression not in places for at, n in enumerate(old[: len(new)])
    )
    if len(old) == len(new) and in_order:
        pairs = list(zip(old, new, strict=True))
    else:
        pairs = [(n, new[places[n.expression]]) for n in old if n.sources and n.expression in places]
    return [(before, after) for before, after in pairs if before.text != after.text]


def _differences(was: Line, now: Line) -> int:
    return sum(before.text != after.text for before, after in zip(_numbers(was), _numbers(now), strict=False))


def _frame(line: Line) -> list[str]:
    """The words between its numbers."""
    cuts = [
        0,
        *(at for start, end, node in line.placed if isinstance(node, Number) for at in (start, end)),
        len(line.text),
    ]
    return [line.text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
