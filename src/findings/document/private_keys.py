"""Keeping a result's keys out of the paths that are published, unless the paper shows them anyway.

A key may be a person's name or a file's. One that the author typed, or that labels a row, is public already.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from findings.document.draft import Draft
from findings.document.rows import Derived
from findings.evidence.values import Value
from findings.record import nodes
from findings.record.statements import MEASURES, Statement


class PublicWords:
    def __init__(self, draft: Draft, typed: str) -> None:
        self._typed = typed
        self._known = dict.fromkeys(
            (*MEASURES, *(value.data for value in draft.shown if isinstance(value.data, str))), True
        )

    def __contains__(self, key: object) -> bool:
        if isinstance(key, str) and key not in self._known:
            self._known[key] = bool(re.search(rf"(?<!\w){re.escape(key)}(?!\w)", self._typed))
        return not isinstance(key, str) or self._known[key]


def keys_to(value: Value) -> Iterator[object]:
    while value.parent is not None:
        yield value.key
        value = value.parent


def hide_keys(draft: Draft, words: PublicWords) -> None:
    positions: dict[int, dict[object, int]] = {}
    for node, derived in draft.drawn:
        (stated,) = draft.stated_by(node)
        is_path = isinstance(node, nodes.Number) and node.expression == derived.value.path != derived.expression
        has_private_path = is_path and any(key not in words for key in keys_to(derived.value))
        has_private_steps = any(key not in words for key in (stated.key, *stated.steps))
        if (has_private_path or has_private_steps) and not draft.roots.were_recorded_open(stated.sources):
            node.expression = derived.expression if has_private_path else node.expression
            if has_private_steps:
                _count_instead(stated, derived, positions)


def _count_instead(stated: Statement, derived: Derived, positions: dict[int, dict[object, int]]) -> None:
    stated.by_position = True
    if derived.row and stated.row and stated.row.steps:
        stated.row, stated.key = replace(stated.row, steps=[derived.row.position]), derived.row.position
    for at, holder in enumerate(derived.holders):
        if isinstance(holder.data, Mapping):
            if id(holder.data) not in positions:
                positions[id(holder.data)] = {key: place for place, key in enumerate(holder.data)}
            stated.steps[at] = positions[id(holder.data)][str(stated.steps[at])]
