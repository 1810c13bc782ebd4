"""A passage with each of its bindings evaluated. The rules judge what this finds."""

import re
from collections.abc import Callable
from dataclasses import field
from decimal import Context, Decimal
from functools import cached_property
from typing import Any

from findings.base.deferred import dataclass
from findings.base.problems import FindingsError, MistakeError
from findings.checks.dependence import Dependence
from findings.checks.phrases import is_p, relation_before
from findings.checks.sizes import Sizes
from findings.evidence.expressions import Variables, evaluate
from findings.evidence.printed import Printed, in_digits, numbers_in
from findings.evidence.readers.identifiers import are_identifiers, may_be_identifiers
from findings.evidence.values import Value, describe, is_number
from findings.manuscript.bindings import Binding, Given
from findings.manuscript.conventions import Conventions
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Passage
from findings.record.words import counted
from findings.study.roots import Roots


@dataclass
class Grounds:
    """What a paper is held to."""

    roots: Roots
    given: Given
    conventions: Conventions
    can_rewrite: Callable[[Mention, str], bool] = lambda mention, new: False
    """Whether a number of a tracked manuscript can be changed to this, and nothing else with it."""
    shows_unsourced: bool = False
    """A native paper may be filed with numbers that have no source."""
    sizes: Sizes = field(default_factory=Sizes)

    @cached_property
    def dependence(self) -> Dependence:
        return Dependence(self.roots.expressions)


@dataclass(eq=False)
class Bound:
    """One printed number with the value that its binding gives it."""

    mention: Mention
    binding: Binding
    value: Value
    item: int | None
    """Its place in the binding's value, where that is a list."""

    @cached_property
    def said(self) -> Printed:
        return _as_said(self.mention, self.value.data)

    @cached_property
    def agrees(self) -> bool:
        return self.said.is_true_of(self.value.data)

    @property
    def shortened(self) -> Any:
        """Its value for a message, without the endless digits of a quotient."""
        data, is_computed = self.value.data, not self.value.path
        is_long = isinstance(data, Decimal) and is_computed and self.mention.printed.figures < 10
        return Context(prec=12).plus(data) if is_long else data

    @property
    def expression(self) -> str:
        return (self.value.path if len(self.binding.mentions) > 1 else "") or self.binding.argument


@dataclass
class Evaluated:
    passage: Passage
    grounds: Grounds
    mentions: list[Mention]
    bindings: list[Binding]
    row: Variables | None = None
    """In a generated cell, whose spans give only the style of numbers that differ from row to row."""
    values: dict[Binding, Value] = field(default_factory=dict)
    numbers: list[Bound] = field(default_factory=list)
    texts: list[Binding] = field(default_factory=list)
    """Those whose words stand for a value that is text."""
    failures: dict[Binding, MistakeError | FindingsError] = field(default_factory=dict)

    @cached_property
    def binding_of(self) -> dict[Mention, Binding]:
        return {mention: binding for binding in self.bindings for mention in binding.mentions}

    @cached_property
    def bound_of(self) -> dict[Mention, Bound]:
        return {bound.mention: bound for bound in self.numbers}

    @cached_property
    def unbound(self) -> list[Mention]:
        return [mention for mention in self.mentions if not mention.is_name and mention not in self.binding_of]

    @cached_property
    def places(self) -> dict[Mention, int]:
        return {mention: at for at, mention in enumerate(self.mentions)}

    @cached_property
    def exact(self) -> list[Bound]:
        """The typed numbers that are their values, rounded: what the words around them can be held to."""
        agreeing = (bound for bound in self.numbers if self.row is None and bound.agrees and bound.value.sources)
        return [bound for bound in agreeing if not bound.said.relation and Decimal(bound.value.data).is_finite()]


def bears_out(mention: Mention, data: Any) -> bool:
    return _as_said(mention, data).is_true_of(data)


def _as_said(mention: Mention, data: Any) -> Printed:
    """With the words before it, if it holds only as their bound: "within 1.4%" of 1.326%.

    A bound that is far off, like "above 0.5" of 0.9, may be a stale threshold, so it holds only of a p value.
    """
    printed = mention.printed
    if printed.is_true_of(data) or not (relation := relation_before(mention)) or not relation.is_in_words:
        return printed
    if relation.is_denied or not mention.is_unmarked_from(mention.start - len(relation.words)):
        return printed
    step = Decimal(1).scaleb(int((printed.size if printed.decimals else printed.size.normalize()).as_tuple().exponent))
    is_near = is_number(data) and abs(Decimal(data).scaleb(-printed.shift) - printed.size) < step
    bounds = numbers_in(text := relation.words + printed.text, printed.mark)
    is_whole = [(bound.text, bound.shift) for bound in bounds] == [(text, printed.shift)]
    holds = is_whole and printed.size and (is_near or is_p(mention)) and bounds[0].is_true_of(data)
    return bounds[0] if holds else printed


def evaluate_bindings(
    passage: Passage, mentions: list[Mention], bindings: list[Binding], grounds: Grounds, row: Variables | None = None
) -> Evaluated:
    evaluated = Evaluated(passage, grounds, mentions, bindings, row)
    for binding in bindings:
        if binding.kind not in ("value", "assertion"):
            continue
        try:
            value = evaluate(binding.argument, grounds.roots, row)
            if binding.kind == "value" and _is_text(binding, value, row):
                evaluated.texts.append(binding)
            elif binding.kind == "value":
                evaluated.numbers += _paired(binding, value)
            evaluated.values[binding] = value
        except (MistakeError, FindingsError) as error:
            evaluated.failures[binding] = error
    return evaluated


def _is_text(binding: Binding, value: Value, row: Variables | None) -> bool:
    if not isinstance(value.data, str):
        return False
    # Version 3.10 is not 3.1.
    is_identifier = may_be_identifiers(key := str(value.key)) and are_identifiers(key, [value.data])
    return row is not None or is_identifier or value.data == binding.words or not in_digits(binding.words)


def _paired(binding: Binding, value: Value) -> list[Bound]:
    """A list of values takes as many numbers, as in a range."""
    mentions, named, is_list = binding.mentions, f"`{binding.argument}`", isinstance(value.data, list)
    values = list(value) if is_list else [value]
    if isinstance(value.data, dict) or any(isinstance(item.data, list | dict) for item in values):
        hint = "Go on to a number; `findings show` lists them."
        raise MistakeError(f"{named} is {describe(value.data)}", hint, "bad-span")
    if len(mentions) > len(values) and not mentions[0].printed.in_words:
        mentions = [mention for mention in mentions if not re.match(r"\s*(CI|interval)", mention.after(20))]
    if not mentions:
        hint = "Type the number, or zeros for `findings check --fix` to fill."
        raise MistakeError(f"[{binding.words}] holds no number", hint, "bad-span")
    if len(mentions) != len(values):
        message = f"[{binding.words}] has {counted(len(mentions), 'number')}, but {named} gives {len(values)}"
        raise MistakeError(message, "Give one value for each, as in [0.19–0.85]{= min(x), max(x)}.", "bad-span")
    return [Bound(mention, binding, values[at], at if is_list else None) for at, mention in enumerate(mentions)]
