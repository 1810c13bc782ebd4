"""Giving each cell of a generated table or chart an expression that leads to it alone.

A version stores `row.a - row.b` for every cell of a column, and says in its statements which row each was.
"""

import ast
import json
import re
from collections.abc import Iterator
from functools import lru_cache

from findings.base.problems import MistakeError
from findings.evidence.syntax import Comprehension, free_names, parse
from findings.evidence.values import step
from findings.kernel.marks import marks_of
from findings.record import nodes
from findings.record.document import Document
from findings.record.statements import OF_NUMBERS, Key, Statement, Statements

_PATH = re.compile(r'(?!row\b|key\b)\w+(?:\.\w+|\[(?:\d+|"(?:[^"\\]|\\.)*")\])*')
_NEEDS_NO_BRACKETS = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.List, ast.Dict, ast.ListComp, ast.DictComp)


def spell_out_rows(document: Document, statements: Statements | None) -> None:
    """For readers only: the document is not to be stored afterwards."""
    marks = [mark for mark in marks_of(document) if isinstance(mark, nodes.Number | nodes.Assertion)]
    stated = [s for s in statements.statements if s.kind in (*OF_NUMBERS, "assertion")] if statements else []
    for mark, statement in zip(marks, stated, strict=True) if len(marks) == len(stated) else ():
        if statement.kind != "number" and (statement.row or statement.steps) and not _is_its_path(mark, statement):
            try:
                mark.expression = _in_full(statement)
            except MistakeError:
                continue  # `verify` reports a statement that cannot be read.


def _is_its_path(mark: nodes.Number | nodes.Assertion, stated: Statement) -> bool:
    wholes = (stated.expression, stated.row and stated.row.expression)
    return mark.expression not in wholes and bool(_PATH.fullmatch(mark.expression))


def _in_full(stated: Statement) -> str:
    expression, row = stated.expression, stated.row
    if row:
        rows = _enclosed(row.expression)
        key = json.dumps(stated.key, ensure_ascii=False)
        names = {
            "row": rows + _steps(row.steps, stated.by_position),
            "key": f"{rows}.keys()[{row.steps[0]}]" if stated.by_position and row.steps else key,
        }
        filled = "".join(names[piece] if at % 2 else piece for at, piece in enumerate(_around_names(expression)))
    else:
        filled = expression
    if stated.steps and not isinstance(parse(expression), _NEEDS_NO_BRACKETS):
        filled = f"({filled})"
    return filled + _steps(stated.steps, stated.by_position)


def _steps(steps: list[Key], by_position: bool) -> str:
    return "".join(f".values()[{key}]" if by_position else step(key) for key in steps)


def _enclosed(expression: str) -> str:
    return expression.strip() if isinstance(parse(expression), _NEEDS_NO_BRACKETS) else f"({expression.strip()})"


@lru_cache(maxsize=1024)
def _around_names(expression: str) -> tuple[str, ...]:
    """Its text, cut so that every second piece is `row` or `key`."""
    # Offsets in the tree count bytes, of the text as it was parsed.
    text, pieces, done = " ".join(expression.strip().split("\n")).encode(), list[str](), 0
    for name in sorted(_uses(parse(expression), {"row", "key"}), key=lambda name: name.col_offset):
        pieces += [text[done : name.col_offset].decode(), name.id]
        done = name.col_offset + len(name.id)
    return (*pieces, text[done:].decode())


def _uses(node: ast.AST, names: set[str]) -> Iterator[ast.Name]:
    """A comprehension's own `row` is another one."""
    if isinstance(node, ast.Name) and node.id in names:
        yield node
    elif isinstance(node, Comprehension):
        for loop in node.generators:
            yield from _uses(loop.iter, names)
            names = names - free_names(loop.target)
            yield from (use for condition in loop.ifs for use in _uses(condition, names))
        parts = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        yield from (use for part in parts for use in _uses(part, names))
    else:
        yield from (use for child in ast.iter_child_nodes(node) for use in _uses(child, names))
