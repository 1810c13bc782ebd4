"""Which files of a folder an expression rests on, told from its text, since they may not be to hand."""

import ast
from collections.abc import Mapping

from findings.base.problems import MistakeError
from findings.evidence.syntax import free_names, parse


def files_asked(expression: str, result: str, values: Mapping[str, str]) -> set[str] | None:
    """The keys by which it picks files of this result; None if it may need any of them."""
    asked, pending, seen = set[str](), [expression], set[str]()
    root, _, own = result.partition(".")
    while pending:
        try:
            tree = parse(pending.pop())
        except MistakeError:
            return None
        if free_names(tree) & {"row", "key"}:
            return None
        picks = [
            node.slice.value
            for node in ast.walk(tree)
            if isinstance(node, ast.Subscript) and _is_result(node.value, root, own)
            if isinstance(node.slice, ast.Constant) and isinstance(node.slice.value, str)
        ]
        if len(picks) != sum(isinstance(node, ast.Name) and node.id == root for node in ast.walk(tree)):
            return None
        asked.update(picks)
        named = (free_names(tree) & values.keys()) - seen
        seen |= named
        pending += [values[name] for name in named]
    return asked or None


def _is_result(node: ast.expr, root: str, own: str) -> bool:
    """`own` is its name within the finding `root`, where it is quoted."""
    if own:
        return isinstance(node, ast.Attribute) and node.attr == own and _is_result(node.value, root, "")
    return isinstance(node, ast.Name) and node.id == root
