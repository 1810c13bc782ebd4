"""The subset of Python that an expression may use."""

import ast
import keyword
import re
import warnings
from functools import lru_cache

from findings.base.problems import MistakeError, suggest
from findings.evidence.functions import FUNCTIONS, METHODS, OPERATOR_NODES
from findings.ledger.entry import NUMBER_PATTERN
from findings.record.events import NAME_PATTERN

MAX_LENGTH = 4_000
MAX_DEPTH = 60

CONSTANTS = {"true": True, "false": False, "null": None}
Comprehension = ast.ListComp | ast.GeneratorExp | ast.DictComp

_ALLOWED = {
    *OPERATOR_NODES,
    *(ast.Name, ast.Constant, ast.Attribute, ast.Subscript, ast.Slice, ast.Call, ast.keyword, ast.Load, ast.Store),
    *(ast.BinOp, ast.UnaryOp, ast.UAdd, ast.USub, ast.Not, ast.BoolOp, ast.And, ast.Or, ast.Compare, ast.IfExp),
    *(ast.List, ast.Tuple, ast.Dict, ast.ListComp, ast.GeneratorExp, ast.DictComp, ast.comprehension),
}
_MAY_BE_ODD = {ast.Constant, ast.Dict, ast.comprehension, ast.Compare}
_SUBSET = "Use paths, arithmetic, comparisons, and/or/not, comprehensions and the listed functions."


@lru_cache(maxsize=4096)
def parse(text: str) -> ast.expr:
    if len(text) > MAX_LENGTH:
        raise MistakeError(f"the expression is longer than {MAX_LENGTH:,} characters", "Name its parts under `values`.")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(" ".join(text.strip().split("\n")), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        hint = 'Write a key that is not a plain word in brackets, as in run["f1-score"]; compare with ==.'
        if set(text) & set("“”‘’−≤≥"):
            hint = "Use straight quotes and plain - <= >= in an expression."
        raise MistakeError(f"`{text[:80]}` is not an expression", hint) from None
    _check(tree, 0)
    return tree


def _check(node: ast.AST, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise MistakeError(f"the expression is nested deeper than {MAX_DEPTH}", "Name its parts under `values`.")
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitXor):
        raise MistakeError("^ is not a power here", "Write x ** 2.")
    if type(node) not in _ALLOWED or (type(node) in _MAY_BE_ODD and _is_odd(node)):
        raise MistakeError(f"an expression cannot hold {ast.unparse(node).strip()[:60] or 'this operator'}", _SUBSET)
    if isinstance(node, ast.Attribute) and node.attr.startswith("__"):
        raise MistakeError(f"an expression cannot read .{node.attr}", f'For a key of that name, write ["{node.attr}"].')
    if isinstance(node, ast.Call):
        _check_call(node)
    for child in ast.iter_child_nodes(node):
        _check(child, depth + 1)


def _is_odd(node: ast.AST) -> bool:
    match node:
        case ast.Constant():
            return not isinstance(node.value, int | float | str | None) or _is_unprintable(node.value)
        case ast.Dict():
            return None in node.keys
        case ast.comprehension():
            targets = (ast.Name, ast.Tuple, ast.Store)
            return bool(node.is_async) or not all(isinstance(part, targets) for part in ast.walk(node.target))
        case ast.Compare():
            pairs = zip(node.ops, node.comparators, strict=True)
            return any(isinstance(op, ast.Is | ast.IsNot) and not _is_null(right) for op, right in pairs)
    return False


def _is_unprintable(value: object) -> bool:
    if isinstance(value, str):
        return not value.isascii() and any("\ud800" <= character <= "\udfff" for character in value)
    return isinstance(value, int) and value.bit_length() > 1_000


def _is_null(node: ast.expr) -> bool:
    return (isinstance(node, ast.Constant) and node.value is None) or (isinstance(node, ast.Name) and node.id == "null")


def _check_call(call: ast.Call) -> None:
    name = call.func.id if isinstance(call.func, ast.Name) else ast.unparse(call.func).rpartition(".")[2]
    if isinstance(call.func, ast.Attribute) and name in METHODS:
        if call.args or call.keywords:
            raise MistakeError(f".{name}() takes no arguments", f"Write .{name}().")
    elif not isinstance(call.func, ast.Name) or name not in FUNCTIONS:
        hint = suggest(name, FUNCTIONS, f"The functions are {', '.join(FUNCTIONS)}.")
        raise MistakeError(f"there is no function {name[:60]}()", hint)
    elif not call.args or any((name, keyword.arg) != ("sorted", "reverse") for keyword in call.keywords):
        raise MistakeError(f"{name}() cannot take these arguments", f"Write {name}(x), with no named argument.")


@lru_cache(maxsize=4096)
def free_names(node: ast.AST) -> frozenset[str]:
    """The names that an expression takes from outside itself."""
    if isinstance(node, ast.Name):
        return frozenset() if node.id in CONSTANTS else frozenset([node.id])
    if isinstance(node, Comprehension):
        parts = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        names = frozenset[str]().union(*map(free_names, parts))
        for loop in reversed(node.generators):
            names = names.union(*map(free_names, loop.ifs)) - free_names(loop.target) | free_names(loop.iter)
        return names
    called = node.func if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else None
    return frozenset[str]().union(*(free_names(child) for child in ast.iter_child_nodes(node) if child is not called))


def is_name(text: str) -> bool:
    """Whether a result, plan or value can be called this."""
    taken = keyword.iskeyword(text) or text in (*CONSTANTS, "row", "key") or re.fullmatch(NUMBER_PATTERN, text)
    return bool(re.fullmatch(NAME_PATTERN, text)) and not taken
