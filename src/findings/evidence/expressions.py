"""Evaluating expressions, within a budget, while keeping track of what each value was read from."""

import ast
import decimal
import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any

from findings.base.problems import MistakeError, suggest
from findings.evidence import cell_text, functions, rows
from findings.evidence.functions import number, truth
from findings.evidence.lookup import rows_to_try
from findings.evidence.syntax import CONSTANTS, Comprehension, free_names, parse
from findings.evidence.values import NO_SOURCES, Lazy, Sources, Value, describe, is_missing, spell

MAX_STEPS = 20_000_000
_STEPS_BEFORE_PROJECTING = 100_000
_SLOW_FUNCTION_STEPS = 100
_WORTH_SHARING_STEPS = 100

Roots = Mapping[str, Value]
Variables = dict[str, Value]

_IN_ONE_PASS = frozenset((*functions.SUMMARIES, "min", "max", "len"))
_LOOKUPS: dict[str, tuple[Callable[..., Value], int]] = {
    "numbers": (cell_text.numbers, 1),
    "fields": (cell_text.fields, 1),
    "below": (rows.below, 2),
    "key_of": (functions.key_of, 1),
}


class SharedRoots(Lazy):
    """Roots whose expressions share their work, as the cells of a table do.

    A plan's rules are given none: one that ran out of steps was filed as untestable, and must stay so.
    """

    def __init__(self, makers: dict[str, Callable[[], Any]]) -> None:
        super().__init__(makers)
        self.computed: dict[str, Value] = {}


@lru_cache(maxsize=4096)
def _spelling(node: ast.AST) -> str:
    return ast.dump(node)


def evaluate(expression: str | ast.expr, roots: Roots, variables: Variables | None = None) -> Value:
    try:
        tree = parse(expression) if isinstance(expression, str) else expression
        with decimal.localcontext(functions.ARITHMETIC):
            return _Evaluation(roots).value(tree, variables or {})
    except decimal.Overflow:
        message = f"the expression reaches a number beyond 1e{functions.MAX_EXPONENT}"
        raise MistakeError(message, "Check its powers.", "bad-expression") from None
    except MistakeError as mistake:
        raise MistakeError(mistake.message, mistake.hint, "bad-expression") from None


def _sources(values: list[Value]) -> Sources:
    return NO_SOURCES.union(*{value.sources for value in values})


class _Evaluation:
    def __init__(self, roots: Roots) -> None:
        self.roots = roots
        self.steps = 0
        self.invariant: dict[ast.AST, Value] = {}
        self.shared = roots.computed if isinstance(roots, SharedRoots) else None

    def value(self, node: ast.expr, variables: Variables) -> Value:
        self.steps += 1
        return _VISITORS[type(node)](self, node, variables)

    def spend(self, steps: int, projected: int = 0) -> None:
        self.steps += steps
        if max(self.steps, projected) > MAX_STEPS:
            hint = "Compute this in the analysis and save it as a result."
            raise MistakeError(f"the expression would take more than {MAX_STEPS:,} steps", hint)

    def items(self, value: Value) -> list[Value]:
        items = iter(value)
        self.spend(len(value.data))
        return list(items)

    def name(self, node: ast.Name, variables: Variables) -> Value:
        if node.id in variables:
            return variables[node.id]
        if node.id in self.roots:
            return self.roots[node.id]
        if node.id in CONSTANTS:
            return Value(CONSTANTS[node.id])
        hint = suggest(node.id, [*variables, *self.roots], "If it is a result, record it: `findings run` or `adopt`.")
        raise MistakeError(f"no recorded result, locked plan or value is called {node.id}", hint)

    def constant(self, node: ast.Constant, _: Variables) -> Value:
        return Value(Decimal(repr(node.value)) if type(node.value) is float else node.value)

    def attribute(self, node: ast.Attribute, variables: Variables) -> Value:
        return self.value(node.value, variables)[node.attr]

    def subscript(self, node: ast.Subscript, variables: Variables) -> Value:
        whole = self.value(node.value, variables)
        if not isinstance(node.slice, ast.Slice):
            return whole[self.key(node.slice, variables)]
        ends = [
            self.key(end, variables) if end else None for end in (node.slice.lower, node.slice.upper, node.slice.step)
        ]
        if ends[2] == 0 or any(end is not None and type(end) is not int for end in ends):
            raise MistakeError("a slice takes whole numbers", "Write it as [1:3].")
        return Value(self.items(whole)[slice(*ends)], whole.sources)

    def key(self, node: ast.expr, variables: Variables) -> Any:
        key = self.value(node, variables).data
        if isinstance(key, list | Mapping):
            raise MistakeError(f"{describe(key)} cannot be a key", "Use text or a number.")
        return key

    def stray_slice(self, *_: object) -> Value:
        raise MistakeError("a slice stands alone in its brackets", "Write it as [1:3].")

    def sequence(self, node: ast.List | ast.Tuple, variables: Variables) -> Value:
        # A typed list has no sources of its own, so len([a, b]) does not pass for evidence.
        return Value([self.value(item, variables) for item in node.elts])

    def mapping(self, node: ast.Dict, variables: Variables) -> Value:
        pairs = zip(node.keys, node.values, strict=True)
        return Value(_unique([(self.key(key, variables), self.value(item, variables)) for key, item in pairs if key]))

    def binary(self, node: ast.BinOp, variables: Variables) -> Value:
        left, right = self.value(node.left, variables), self.value(node.right, variables)
        sources = left.sources | right.sources
        if isinstance(node.op, ast.Add) and isinstance(left.data, list) and isinstance(right.data, list):
            return Value(self.items(left) + self.items(right), sources)
        if isinstance(node.op, ast.Pow):
            self.spend(_SLOW_FUNCTION_STEPS)
        return Value(functions.arithmetic(type(node.op), left, right), sources)

    def unary(self, node: ast.UnaryOp, variables: Variables) -> Value:
        operand = self.value(node.operand, variables)
        if isinstance(node.op, ast.Not):
            return Value(None if (held := truth(operand)) is None else not held, operand.sources)
        size = number(operand)
        return Value(-size if size and isinstance(node.op, ast.USub) else size, operand.sources)

    def boolean(self, node: ast.BoolOp, variables: Variables) -> Value:
        decisive, operands = isinstance(node.op, ast.Or), []
        for part in node.values:
            operands.append(self.value(part, variables))
            if truth(operands[-1]) is decisive:
                break
        combine = functions.some if decisive else functions.every
        return Value(combine([truth(operand) for operand in operands]), _sources(operands))

    def comparison(self, node: ast.Compare, variables: Variables) -> Value:
        left = self.value(node.left, variables)
        sources, truths = left.sources, []
        for operator, operand in zip(node.ops, node.comparators, strict=True):
            right = self.value(operand, variables)
            if isinstance(right.data, list):
                sources |= _sources(self.items(right))
            truths.append(functions.compare(functions.RELATIONS[type(operator)], left, right))
            left, sources = right, sources | right.sources
        return Value(functions.every(truths), sources)

    def choice(self, node: ast.IfExp, variables: Variables) -> Value:
        test = self.value(node.test, variables)
        if (held := truth(test)) is None:
            return Value(None, test.sources)
        chosen = self.value(node.body if held else node.orelse, variables)
        # Words may be chosen by a result; a typed number stays a typed number.
        is_word = type(chosen.data) is bool or (isinstance(chosen.data, str) and not re.search(r"\d", chosen.data))
        return Value(chosen.data, chosen.sources | test.sources) if is_word else chosen

    def once(self, node: ast.Call | Comprehension, variables: Variables) -> Value:
        """Work that no loop variable affects is done once, which keeps `x == max(…)` in a filter linear."""
        if node in self.invariant:
            return self.invariant[node]
        shared = self.shared if self.shared is not None and free_names(node).isdisjoint(variables) else None
        if not shared or (value := shared.get(_spelling(node))) is None:
            before = self.steps
            value = self.call(node, variables) if isinstance(node, ast.Call) else self.comprehension(node, variables)
            # A list may be as large as its result, so it is kept only where each row will ask for it.
            is_kept = variables or not isinstance(value.data, list | Mapping)
            if shared is not None and is_kept and self.steps - before > _WORTH_SHARING_STEPS:
                shared[_spelling(node)] = value
        if variables and free_names(node).isdisjoint(variables):
            self.invariant[node] = value
        return value

    def comprehension(self, node: Comprehension, variables: Variables) -> Value:
        sources: set[str] = set()
        rounds = self.loop(node.generators, dict(variables), sources)
        if isinstance(node, ast.DictComp):
            data: Any = _unique([(self.key(node.key, bound), self.value(node.value, bound)) for bound in rounds])
        else:
            data = [self.value(node.elt, bound) for bound in rounds]
        return Value(data, frozenset(sources))

    def loop(self, loops: list[ast.comprehension], variables: Variables, sources: set[str]) -> Iterator[Variables]:
        loop, source = loops[0], self.value(loops[0].iter, variables)
        value_of = None if self.shared is None else partial(self.value, variables=variables)
        (places, passed_over), after_first = rows_to_try(loop, source, value_of), 0
        sources.update(source.sources, passed_over)
        items = iter(source) if places is None else map(source.child, places)
        for done, item in enumerate(items):
            self.bind(loop.target, item, variables)
            for condition in loop.ifs:
                test = self.value(condition, variables)
                sources.update(test.sources)
                if not truth(test):
                    break
            else:
                yield from self.loop(loops[1:], variables, sources) if loops[1:] else [variables]
            # The first round also pays for invariant work, so the pace is taken from later ones.
            after_first = after_first or self.steps
            spent = self.steps - after_first
            self.spend(
                1,
                spent * len(source.data if places is None else places) // done
                if spent > _STEPS_BEFORE_PROJECTING and done > 2
                else 0,
            )

    def bind(self, target: ast.expr, item: Value, variables: Variables) -> None:
        if isinstance(target, ast.Name):
            variables[target.id] = item
            return
        assert isinstance(target, ast.Tuple)
        if not isinstance(item.data, list) or len(item.data) != len(target.elts):
            hint = "To loop over keys and values, write x.items()."
            raise MistakeError(f"{describe(item.data)} does not unpack into {ast.unparse(target)}", hint)
        for name, part in zip(target.elts, item, strict=True):
            self.bind(name, part, variables)

    def call(self, node: ast.Call, variables: Variables) -> Value:
        if isinstance(node.func, ast.Attribute):
            return self.method(node.func.attr, self.value(node.func.value, variables))
        assert isinstance(node.func, ast.Name)
        name, first = node.func.id, node.args[0]
        if name in _IN_ONE_PASS and len(node.args) == 1 and isinstance(first, ast.GeneratorExp | ast.ListComp):
            self.steps += 1
            sources: set[str] = set()
            items = (self.value(first.elt, bound) for bound in self.loop(first.generators, dict(variables), sources))
            return self.summary(name, items, sources)
        arguments = [self.value(argument, variables) for argument in node.args]
        function, most = functions.SCALAR_FUNCTIONS.get(name) or _LOOKUPS.get(name) or (None, 1)
        if len(arguments) > most and name not in ("min", "max", "zip"):
            raise MistakeError(f"{name}() has too many arguments", f"To give it several values, write {name}([a, b]).")
        if function and name in _LOOKUPS:
            self.spend(len(arguments[0].data) if isinstance(arguments[0].data, str) else 1)
            return function(*arguments)
        if function:
            self.spend(_SLOW_FUNCTION_STEPS if name in ("exp", "log", "sqrt") else 1)
            return Value(function(*arguments), _sources(arguments))
        if name == "zip":
            return self.zipped(arguments)
        whole = arguments[0] if len(arguments) == 1 else Value(arguments)
        if is_missing(whole.data):
            return Value(None, whole.sources)
        if name == "len":
            iter(whole)
            return Value(len(whole.data), whole.sources)
        reverse = any(truth(self.value(keyword.value, variables)) for keyword in node.keywords)
        if name == "one":
            return _one(self.items(whole))
        if name == "sorted":
            return self.ordered(whole, reverse)
        if isinstance(whole.data, Mapping):
            self.items(whole)
            raise MistakeError(f"{name}() was given a mapping", f"Write {name}(x.values()) or {name}(x.keys()).")
        each = iter(whole)
        self.spend(0, self.steps + len(whole.data))
        return self.summary(name, each, set(whole.sources))

    def summary(self, name: str, items: Iterator[Value], sources: set[str]) -> Value:
        """No item is held. `sources` are those of the whole, once all of its items have come."""
        if name == "len":
            return Value(sum(1 for _ in items), frozenset(sources))
        count, seen = 0, set[Sources]()

        def passing() -> Iterator[Value]:
            nonlocal count
            for item in items:
                count += 1
                seen.add(item.sources)
                yield item

        try:
            found = self.extreme(name, passing()) if name in ("min", "max") else functions.SUMMARIES[name](passing())
        except MistakeError:
            deque(items, 0)  # What keeps a later item from being made is said first: it may be closed evidence.
            raise
        self.spend(count)
        read = frozenset(sources).union(*seen)
        if not isinstance(found, Value):
            return Value(found, read)
        # Which item is the extreme is evidence too, but a number typed into max() is not.
        return Value(found.data, read, found.parent, found.key) if found.sources else found

    def extreme(self, name: str, items: Iterator[Value]) -> Value | None:
        """The first of them, if none is null."""
        best, best_key, has_null = None, None, False
        for item in items:
            if (key := self.sort_key(item)) is None:
                has_null = True
            elif best is None or (key > best_key if name == "max" else key < best_key):
                best, best_key = item, key
        return None if has_null else best

    def ordered(self, whole: Value, reverse: bool) -> Value:
        items = self.items(whole)
        sources, keys = whole.sources | _sources(items), [self.sort_key(item) for item in items]
        if None in keys:
            return Value(None, sources)
        return Value([items[at] for at in sorted(range(len(keys)), key=keys.__getitem__, reverse=reverse)], sources)

    def sort_key(self, item: Value) -> Any:
        if isinstance(item.data, list):
            keys = [self.sort_key(part) for part in self.items(item)]
            return None if None in keys else (2, keys)
        if isinstance(item.data, Mapping):
            return (3, 0)
        if isinstance(item.data, str):
            return (1, item.data)
        return None if (size := number(item)) is None else (0, size)

    def zipped(self, arguments: list[Value]) -> Value:
        columns = [self.items(argument) for argument in arguments]
        if len({len(column) for column in columns}) > 1:
            raise MistakeError("zip() was given lists of different lengths", "Check that they are parallel.")
        return Value([Value(list(row)) for row in zip(*columns, strict=True)], _sources(arguments))

    def method(self, name: str, whole: Value) -> Value:
        if not isinstance(whole.data, Mapping | list):
            raise MistakeError(f"{whole.name} is {describe(whole.data)}, which has no .{name}()", "Leave that out.")
        keys = self.items(whole)
        keys = [Value(at, whole.sources) for at in range(len(keys))] if isinstance(whole.data, list) else keys
        if name == "keys":
            return Value(keys, whole.sources)
        values = [whole.child(key.data) for key in keys]
        pairs = (Value(list(pair)) for pair in zip(keys, values, strict=True))
        return Value(values if name == "values" else list(pairs), whole.sources)


def _one(items: list[Value]) -> Value:
    if len(items) != 1:
        hint = "Add a condition on another column." if items else "Check the spelling and case of its values."
        raise MistakeError(f"one() needs exactly one match, and found {len(items)}", hint)
    return items[0]


def _unique(pairs: list[tuple[Any, Value]]) -> dict[str, Value]:
    mapping: dict[str, Value] = {}
    for key, value in pairs:
        if (name := spell(key)) in mapping:
            raise MistakeError(f"the key {name!r} comes twice", "Use a key that is different for each item.")
        mapping[name] = value
    return mapping


_VISITORS: dict[type, Callable[[_Evaluation, Any, Variables], Value]] = {
    ast.Name: _Evaluation.name,
    ast.Constant: _Evaluation.constant,
    ast.Attribute: _Evaluation.attribute,
    ast.Subscript: _Evaluation.subscript,
    ast.Slice: _Evaluation.stray_slice,
    ast.List: _Evaluation.sequence,
    ast.Tuple: _Evaluation.sequence,
    ast.Dict: _Evaluation.mapping,
    ast.BinOp: _Evaluation.binary,
    ast.UnaryOp: _Evaluation.unary,
    ast.BoolOp: _Evaluation.boolean,
    ast.Compare: _Evaluation.comparison,
    ast.IfExp: _Evaluation.choice,
    ast.Call: _Evaluation.once,
    ast.ListComp: _Evaluation.once,
    ast.GeneratorExp: _Evaluation.once,
    ast.DictComp: _Evaluation.once,
}
