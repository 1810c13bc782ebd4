"""Comparisons that hold whatever the evidence is, such as `abs(run.p) >= 0`."""

import ast
from math import inf
from typing import Any

_NEVER_NEGATIVE = ("abs", "len", "sqrt", "exp", "stdev", "pstdev", "sem")
_IN_ORDER = {"min": 0, "mean": 1, "median": 1, "max": 2}


def always_holds(left: ast.expr, relation: ast.cmpop, right: ast.expr) -> bool:
    if isinstance(relation, ast.In):
        return isinstance(right, ast.List | ast.Tuple) and any(is_same_tree(left, item) for item in right.elts)
    if isinstance(relation, ast.Gt | ast.GtE):
        left, right = right, left
    (least, most), (low, high) = _limits(left), _limits(right)
    if isinstance(relation, ast.LtE | ast.GtE):
        return most <= low or _are_in_order(left, right)
    if isinstance(relation, ast.NotEq):
        return most < low or high < least
    return isinstance(relation, ast.Lt | ast.Gt) and most < low


def is_same_tree(one: Any, other: Any) -> bool:
    if type(one) is not type(other):
        return False
    if isinstance(one, ast.AST):
        return all(is_same_tree(getattr(one, name), getattr(other, name)) for name in one._fields)
    return len(one) == len(other) and all(map(is_same_tree, one, other)) if isinstance(one, list) else one == other


def _are_in_order(lower: ast.expr, upper: ast.expr) -> bool:
    """As the least and the mean of one list are."""
    match lower, upper:
        case ast.Call(ast.Name(first), [items]), ast.Call(ast.Name(second), [same]) if {first, second} <= set(
            _IN_ORDER
        ):
            return _IN_ORDER[first] < _IN_ORDER[second] and is_same_tree(items, same)
    return False


def _limits(node: ast.expr) -> tuple[float, float]:
    """The least and the most that it can be."""
    match node:
        case ast.Constant(int(size) | float(size)) if abs(size) < 1e300:
            return size, size
        case ast.UnaryOp(ast.USub(), operand):
            low, high = _limits(operand)
            return -high, -low
        case ast.BinOp(left, ast.Add(), right):
            (least, most), (low, high) = _limits(left), _limits(right)
            return least + low, most + high
        case ast.BinOp(_, ast.Pow(), ast.Constant(int(power))) if not power % 2:
            return 0, inf
        case ast.BinOp(left, ast.Mult() | ast.Div(), right):
            if is_same_tree(left, right) or min(_limits(left)[0], _limits(right)[0]) >= 0:
                return 0, inf
        case ast.Call(ast.Name("min" | "max" as name), [_, _, *_] as items):
            pick, ends = min if name == "min" else max, [_limits(item) for item in items]
            return pick(low for low, _ in ends), pick(high for _, high in ends)
        case ast.Call(ast.Name(name)) if name in _NEVER_NEGATIVE:
            return 0, inf
    return -inf, inf
