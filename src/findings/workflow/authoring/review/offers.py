"""A source as an author reads it: its value, its file, and the labels that lead to it there."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Context, Decimal
from typing import Any

from findings.evidence.syntax import parse
from findings.evidence.values import describe
from findings.study.evidence import Evidence
from findings.study.resting import files_asked

_SHORT = Context(prec=8)
_SIGNS = {ast.Add: "+", ast.Sub: "−", ast.Mult: "×", ast.Div: "÷"}
_UNTELLING = ("one", "abs", "numbers", "float")


@dataclass
class Offer:
    expression: str
    value: str
    labels: list[str]
    files: list[str]
    reason: str = ""
    is_rejected: bool = False


def offer_of(evidence: Evidence, expression: str, value: Any, sources: Iterable[str], reason: str = "") -> Offer:
    """Each source is the name of a result or a plan and then, in a folder, perhaps a slash and a file's path."""
    files, keys = [], set[str]()
    for source in sources:
        name, _, member = source.partition("/")
        if not (output := evidence.results.get(name)):
            files.append(evidence.plans[name].file if name in evidence.plans else name)
        elif output.files is None:
            files.append(output.path)
        else:
            members = [member] if member else sorted(files_asked(expression, name, {}) or ())
            files += [f"{name}/{member}" for member in members] or [f"{name}/"]
            keys.update(members)
    shown = describe(_SHORT.plus(value) if isinstance(value, Decimal) else value)
    return Offer(expression, shown, [label for label in _labels(parse(expression)) if label not in keys], files, reason)


def _labels(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.BinOp(ast.Constant(), ast.Mult(), inner) | ast.BinOp(inner, ast.Div(), ast.Constant()):
            yield from _labels(inner)  # Only the unit changes.
        case ast.BinOp():
            yield from (*_labels(node.left), _SIGNS.get(type(node.op), "…"), *_labels(node.right))
        case ast.UnaryOp(ast.USub(), inner):
            yield from ("the negative of", *_labels(inner))
        case ast.Compare():
            written = ast.unparse(node).replace(" == ", ": ").replace("'", "")
            yield written.partition(".")[2] if isinstance(node.left, ast.Attribute) else written
        case ast.Attribute():
            yield from (*_labels(node.value), node.attr)
        case ast.Subscript(slice=ast.Constant(int(index))):
            yield from (*_labels(node.value), f"item {index + 1}")
        case ast.Call(func=ast.Name(name)):
            yield from () if name in _UNTELLING else ["count" if name == "len" else name]
            yield from (label for argument in node.args for label in _labels(argument))
        case ast.Constant():
            yield str(node.value)
        case _:
            yield from (label for child in ast.iter_child_nodes(node) for label in _labels(child))
