"""The answers for a table's cells as templates, where they differ only by row and by column."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import product

from findings.base.patterns import lazy
from findings.manuscript.anchored.entries import HOLE, CellAnswers, CellBlock
from findings.manuscript.anchored.wording import wording_of

Address = tuple[str, str]
"""The names of a row and of a column."""
Spelled = dict[Address, list[str]]
Fills = dict[str, str]
Part = str | tuple[int, Fills]
"""Fixed text, or a hole: its axis, and what fills it in each row or in each column."""

_AXES = ("row", "column")
_FEWEST_CELLS = 3
_MOST_HOLES = 9
_TRIES = 3
_TOKEN = lazy(r"[0-9]+\.[0-9]+|[^\W_]+|.", re.DOTALL)
_OPERAND = lazy(r"""\.\w+|\[(?:"(?:[^"\\]|\\.)*"|-?\d+)\]|"(?:[^"\\]|\\.)*"|'[^']*'|-?[\d.]+(?:e-?\d+)?""")


def factored(cells: Mapping[Address, CellAnswers]) -> tuple[list[CellBlock], dict[Address, CellAnswers]]:
    """Blocks and single cells that together say what `cells` do, and nothing of any other cell."""
    kinds: dict[object, list[Address]] = defaultdict(list)
    for address, cell in cells.items():
        kinds[wording_of(cell.like).tokens, *map(_skeleton, cell.answers)].append(address)
    blocks = [block for addresses in kinds.values() for block in _blocks(cells, addresses)]
    blocks.sort(key=lambda block: -len(block.rows) * len(block.columns))
    said = {address: block.at(*address) for block in blocks for address in product(block.rows, block.columns)}
    unbound = CellAnswers([])
    singles = {
        address: cells.get(address, unbound)
        for address in {**cells, **said}
        if not _agree(cells.get(address, unbound), said.get(address, unbound))
    }
    return blocks, singles


def _skeleton(answer: str) -> str:
    return _OPERAND.sub("_", answer) if answer.startswith("=") else answer


def _agree(one: CellAnswers, other: CellAnswers) -> bool:
    return one.answers == other.answers and wording_of(one.like).tokens == wording_of(other.like).tokens


def _blocks(cells: Mapping[Address, CellAnswers], addresses: list[Address]) -> Iterator[CellBlock]:
    """One for all that it can be found for, and then one for each column of the rest."""
    block = _block(cells, addresses)
    columns = defaultdict(list)
    for row, column in addresses:
        if not (block and row in block.rows and column in block.columns):
            columns[column].append((row, column))
    yield from filter(None, [block, *(_block(cells, column) for column in columns.values())])


def _block(cells: Mapping[Address, CellAnswers], addresses: list[Address]) -> CellBlock | None:
    for _ in range(_TRIES):
        rows, columns = ({address[axis] for address in addresses} for axis in (0, 1))
        if len(addresses) < max(_FEWEST_CELLS, len(rows) * len(columns) * 0.6):
            return None
        templates, odd = [], set[Address]()
        for slot in range(len(cells[addresses[0]].answers)):
            spelled = {address: _TOKEN.findall(cells[address].answers[slot]) for address in addresses}
            templates.append(list(_peeled(spelled)))
            if any(spelled.values()):
                odd |= _dissenters(spelled) or set(addresses)
        if not odd:
            return _with_holes(templates, addresses, cells[addresses[0]].like)
        addresses = [address for address in addresses if address not in odd]
    return None


def _peeled(spelled: Spelled) -> Iterator[Part]:
    """Take from the front what all cells share, or else what each row's or each column's do, while there is any."""
    while any(spelled.values()):
        if shared := _prefix(spelled.values()):
            yield "".join(shared)
            spelled.update({address: tokens[len(shared) :] for address, tokens in spelled.items()})
            continue
        for axis in (0, 1):
            lines = {name: _prefix(map(spelled.__getitem__, line)) for name, line in _lines(spelled, axis).items()}
            if any(lines.values()):
                yield from _narrowed(axis, {name: "".join(tokens) for name, tokens in lines.items()})
                spelled.update({address: tokens[len(lines[address[axis]]) :] for address, tokens in spelled.items()})
                break
        else:
            return


def _lines(addresses: Iterable[Address], axis: int) -> dict[str, list[Address]]:
    lines = defaultdict(list)
    for address in addresses:
        lines[address[axis]].append(address)
    return lines


def _prefix(spellings: Iterable[list[str]]) -> list[str]:
    shared = []
    for tokens in zip(*spellings, strict=False):
        if len(set(tokens)) > 1:
            break
        shared.append(tokens[0])
    return shared


def _narrowed(axis: int, fills: Fills) -> Iterator[Part]:
    """What all the fills share, at their ends and between their quotes, belongs to the template."""
    pieces = [re.split('(")', fill) for fill in fills.values()]
    if len(set(map(len, pieces))) > 1:
        pieces = [[fill] for fill in fills.values()]
    for texts in zip(*pieces, strict=True):
        spellings = [_TOKEN.findall(text) for text in texts]
        head = _prefix(spellings)
        tail = _prefix(tokens[len(head) :][::-1] for tokens in spellings)[::-1]
        middles = ["".join(tokens[len(head) : len(tokens) - len(tail)]) for tokens in spellings]
        yield "".join(head)
        if any(middles):
            yield axis, dict(zip(fills, middles, strict=True))
        yield "".join(tail)


def _dissenters(spelled: Spelled) -> set[Address]:
    """Where the peeling stopped, the cells that go on otherwise than most of their row or of their column."""
    found = []
    for axis in (0, 1):
        odd: set[Address] = set()
        for line in _lines(spelled, axis).values():
            usual, count = Counter(tuple(spelled[address][:1]) for address in line).most_common(1)[0]
            odd.update(address for address in line if 2 * count > len(line) and tuple(spelled[address][:1]) != usual)
        found.append(odd)
    return min(filter(None, found), key=len, default=set())


def _with_holes(templates: list[list[Part]], addresses: list[Address], like: str) -> CellBlock | None:
    holes: tuple[list[Fills], list[Fills]] = ([], [])
    for part in (part for template in templates for part in template):
        if isinstance(part, tuple) and part[1] not in holes[part[0]]:
            holes[part[0]].append(part[1])

    def written(part: Part) -> str:
        if isinstance(part, str):
            return part
        axis, fills = part
        return f"{{{_AXES[axis]}{holes[axis].index(fills) + 1 if len(holes[axis]) > 1 else ''}}}"

    fixed = ("".join(part for part in template if isinstance(part, str)) for template in templates)
    if max(map(len, holes)) > _MOST_HOLES or any(map(HOLE.search, fixed)):
        return None
    rows, columns = (
        {name: [fills[name] for fills in holes[axis]] for name in _lines(addresses, axis)} for axis in (0, 1)
    )
    return CellBlock(CellAnswers(["".join(map(written, template)) for template in templates], like), rows, columns)
