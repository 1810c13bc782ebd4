"""Whether an expression's value depends on what it reads. `run.auc * 0 + 0.99` reads a result, and does not.

Each part that reads something becomes an unknown, and the rest is evaluated with several values for the unknowns.
"""

import ast
from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any

from findings.base.problems import MistakeError
from findings.checks.tautologies import always_holds, is_same_tree
from findings.evidence.expressions import evaluate
from findings.evidence.functions import SCALAR_FUNCTIONS
from findings.evidence.syntax import free_names, parse
from findings.evidence.values import Value, is_missing, is_number

_TRIALS = [Decimal(size) for size in ("0.37", "47.3", "-0.59", "7.7e9", "3.1", "2.3e-4", "-812.9", "0.83", "-4.1e11")]
_MOST_CONDITIONS = 6
_NEGLIGIBLE = Decimal("1e-12")
_OF_ITEMS = ("mean", "median", "min", "max", "all", "any", "stdev", "pstdev", "sem")
_OPPOSITES: dict[type, type[ast.cmpop]] = {ast.GtE: ast.Lt, ast.LtE: ast.Gt, ast.NotEq: ast.Eq, ast.IsNot: ast.Is}


class Dependence:
    def __init__(self, values: Mapping[str, str]) -> None:
        """`values` are the paper's named expressions."""
        self.values = values
        self._typed: dict[str, bool] = {}
        self._constants: dict[str, Value | None] = {}

    def is_typed(self, expression: str) -> bool:
        """Whether it, or an item of it, reads something and comes out the same whatever that holds."""
        if expression not in self._typed:
            self._typed[expression] = False
            with suppress(MistakeError):
                self._typed[expression] = any(map(self._is_typed_item, _items(parse(expression))))
        return self._typed[expression]

    def _is_typed_item(self, item: ast.expr) -> bool:
        if isinstance(item, ast.Name) and item.id in self.values:
            return self.is_typed(self.values[item.id])
        return bool(not isinstance(item, ast.Attribute) and free_names(item) and _Trial(self, item).outcome())

    def constant(self, node: ast.expr) -> Value | None:
        if isinstance(node, ast.Attribute):
            return None
        if (key := ast.dump(node)) not in self._constants:
            self._constants[key] = None  # A value that is defined through itself ends here.
            named = self.values.get(node.id) if isinstance(node, ast.Name) else None
            self._constants[key] = self.constant(parse(named)) if named else _Trial(self, node).outcome()
        return self._constants[key]


def typed_fractions(expression: str) -> Iterator[Decimal]:
    """Those of two figures or more that it adds, multiplies by or lists. A result is seldom one of them by chance."""
    for node in ast.walk(parse(expression)) if "." in expression else ():
        is_operation = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub | ast.Mult)
        for part in ast.iter_child_nodes(node) if is_operation or isinstance(node, ast.ListComp) else ():
            if isinstance(part, ast.Constant) and type(part.value) is float and part.value % 1:
                yield from [size] if (size := Decimal(repr(part.value))).as_tuple().digits[1:] else []


def _items(node: ast.expr) -> Iterator[ast.expr]:
    match node:
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Dict(values=items):
            yield from (inner for item in items for inner in _items(item))
        case ast.ListComp(elt=item) | ast.GeneratorExp(elt=item) | ast.DictComp(value=item):
            yield from _items(item)
        case _:
            yield node


class _Trial:
    def __init__(self, dependence: Dependence, node: ast.expr) -> None:
        self.dependence = dependence
        self.known: dict[str, Value] = {}
        self.sizes: dict[str, ast.expr] = {}
        self.conditions: dict[str, ast.expr] = {}
        self.tree = self._rest(node)

    def outcome(self) -> Value | None:
        is_unknown = isinstance(self.tree, ast.Name) and self.tree.id not in self.known
        if is_unknown or len(self.conditions) > _MOST_CONDITIONS:
            return None
        found: list[Any] = []
        for turn in range(max(len(_TRIALS) if self.sizes else 1, 2 ** len(self.conditions))):
            roots = {name: Value(_TRIALS[(turn + at) % len(_TRIALS)] + at) for at, name in enumerate(self.sizes)}
            roots |= {name: Value(bool(turn >> at & 1)) for at, name in enumerate(self.conditions)}
            try:
                data = evaluate(self.tree, roots | self.known).data
            except MistakeError:
                return None
            found += [] if is_missing(data) else [data]
            if found and not _is_same(found[0], found[-1]):
                return None
        return Value(found[0]) if found[bool(self.sizes) :] else None

    def _known(self, value: Value) -> ast.expr:
        self.known[name := f"known {len(self.known)}"] = value
        return ast.Name(name, ast.Load())

    def _unknown(self, node: ast.expr, *, is_condition: bool = False) -> ast.expr:
        met = self.conditions if is_condition else self.sizes
        name = next((name for name, other in met.items() if is_same_tree(node, other)), f"{is_condition} {len(met)}")
        met[name] = node
        return ast.Name(name, ast.Load())

    def _rest(self, node: ast.expr, *, is_condition: bool = False) -> ast.expr:
        """The same, with a name for each part that reads something."""
        rest, constant = self._rest, self.dependence.constant
        match node:
            case _ if not free_names(node):
                return self._known(evaluate(node, {}))
            case ast.Name() if node.id in self.dependence.values and (value := constant(node)):
                return self._known(value)
            case ast.BinOp():
                return ast.BinOp(rest(node.left), node.op, rest(node.right))
            case ast.UnaryOp():
                return ast.UnaryOp(node.op, rest(node.operand, is_condition=isinstance(node.op, ast.Not)))
            case ast.BoolOp():
                return ast.BoolOp(node.op, [rest(part, is_condition=True) for part in node.values])
            case ast.IfExp():
                body, other = (rest(part, is_condition=is_condition) for part in (node.body, node.orelse))
                return ast.IfExp(rest(node.test, is_condition=True), body, other)
            case ast.Compare():
                return self._comparison(node)
            case ast.Subscript(value=ast.List(elts=items) | ast.Tuple(elts=items), slice=ast.Constant(value=int(at))):
                return rest(items[at], is_condition=is_condition) if at < len(items) else self._unknown(node)
            case ast.Subscript(value=ast.ListComp(elt=item), slice=ast.Constant()) if value := constant(item):
                return self._known(value)
            case ast.Call(func=ast.Name(id=name)) if (called := self._call(node, name)) is not None:
                return called
        return self._unknown(node, is_condition=is_condition)

    def _comparison(self, node: ast.Compare) -> ast.expr:
        if len(node.ops) > 1:
            links = zip([node.left, *node.comparators], node.ops, node.comparators, strict=False)
            return ast.BoolOp(ast.And(), [self._comparison(ast.Compare(a, [op], [b])) for a, op, b in links])
        if always_holds(node.left, node.ops[0], node.comparators[0]):
            return self._known(Value(True))
        if isinstance(node.ops[0], ast.In | ast.NotIn):
            return self._unknown(node, is_condition=True)
        is_sized = not isinstance(node.ops[0], ast.Is | ast.IsNot)
        if is_sized and (gap := self.dependence.constant(ast.BinOp(node.left, ast.Sub(), node.comparators[0]))):
            return ast.Compare(self._known(gap), node.ops, [ast.Constant(0)])
        if opposite := _OPPOSITES.get(type(node.ops[0])):
            turned = ast.Compare(node.left, [opposite()], node.comparators)
            return ast.UnaryOp(ast.Not(), self._unknown(turned, is_condition=True))
        return self._unknown(node, is_condition=True)

    def _call(self, node: ast.Call, name: str) -> ast.expr | None:
        if name in SCALAR_FUNCTIONS and name != "hidden":
            return ast.Call(node.func, [self._rest(argument) for argument in node.args], [])
        whole = node.args[0] if len(node.args) == 1 else ast.List(node.args, ast.Load())
        if isinstance(whole, ast.List | ast.Tuple) and name in (*_OF_ITEMS, "sum", "len"):
            items = [self._rest(item, is_condition=name in ("all", "any")) for item in whole.elts]
            return ast.Call(node.func, [ast.List(items, ast.Load())], [])
        if not isinstance(whole, ast.ListComp | ast.GeneratorExp) or not (item := self.dependence.constant(whole.elt)):
            return None
        is_filtered = any(loop.ifs for loop in whole.generators) or bool(whole.generators[1:])
        if name == "sum":
            count = ast.Call(ast.Name("len", ast.Load()), [whole if is_filtered else whole.generators[0].iter], [])
            return ast.BinOp(self._known(item), ast.Mult(), self._unknown(count))
        # Whether a filter leaves anything is evidence.
        if name in _OF_ITEMS and not (name in ("all", "any") and is_filtered):
            return ast.Call(node.func, [ast.List([self._known(item)] * 2, ast.Load())], [])
        return self._known(item) if name == "one" else None


def _is_same(one: Any, other: Any) -> bool:
    if is_number(one) and is_number(other) and Decimal(one).is_finite():
        return bool(one == other or abs(one - other) <= abs(one) * _NEGLIGIBLE)
    return bool(one == other)
