from collections.abc import Container, Iterator
from decimal import Decimal
from itertools import pairwise

from findings.base.patterns import lazy
from findings.checks.coordinates import Coordinate, coordinates_of, places_a_point, share_a_sentence, sizes_of
from findings.checks.evaluation import Bound, Evaluated
from findings.checks.rule import Breach, rule
from findings.evidence.values import spell
from findings.manuscript.mentions import Mention
from findings.manuscript.names import all_digits

_MAY_PLACE_IT = lazy(r"\b(?:[Ff]or|[Ww]ith|[Aa]fter|[Oo]n|[Bb]y|[Uu]sing) (?:[^\s\d,;]+ )?\Z")
_NEAREST = 12

Points = dict[Mention, Coordinate]


@rule(
    "wrong-coordinate",
    "error",
    "note",
    wrong='It was [0.48]{= run.curve["400"]} at a ratio of [100]{given a ratio that was tried}.',
    right='It was [0.48]{= run.curve["400"]} at a ratio of [400]{= key_of(run.curve["400"])}.',
)
def check(passage: Evaluated) -> Iterator[Breach]:
    """A point of a sweep is said to stand at another of the sweep's keys, by its sentence or by its row or column.

    It is a note where that number could be something else.
    """
    axes: dict[object, Points] = {}
    for bound in passage.numbers if passage.row is None else ():
        for own in coordinates_of(bound.value, bound.expression) if bound.agrees else ():
            if not _is_a_key(bound, own):
                axes.setdefault(own.axis, {})[bound.mention] = own
    measured = {mention for points in axes.values() for mention in points}
    measured |= {bound.mention for bound in passage.numbers if axes and not _may_be_a_key(passage, bound)}
    for points in axes.values():
        for point, own in points.items():
            on_axis = passage.grounds.sizes.on_axis(own)
            yield from _in_its_cell(point, own, on_axis)
            at = passage.places[point]
            near = [m for m in passage.mentions[max(0, at - _NEAREST) : at + _NEAREST] if share_a_sentence(m, point)]
            keys = [m for m in near if m not in measured and not on_axis.isdisjoint(sizes_of(m))]
            is_placed = any(own.size in sizes_of(m) for m in near if m not in points and m not in keys)
            if not is_placed and not point.is_within("assertion"):
                yield from _in_its_sentence(point, {m: points[m] for m in near if m in points}, keys)


def _is_a_key(bound: Bound, own: Coordinate) -> bool:
    return own.column is not None and own.column == bound.value.key


def _may_be_a_key(passage: Evaluated, bound: Bound) -> bool:
    if "key_of(" in bound.expression or passage.grounds.roots.origin(bound.value.sources) == "plan":
        return True
    return any(_is_a_key(bound, own) for own in coordinates_of(bound.value, bound.expression))


def _in_its_sentence(point: Mention, points: Points, keys: list[Mention]) -> Iterator[Breach]:
    own, order = points[point], sorted([*keys, *points], key=lambda mention: mention.start)
    if len(keys) == len(points) > 1 and all((a in keys) != (b in keys) for a, b in pairwise(order)):
        keys = [keys[list(points).index(point)]]
    elif any(own.size in sizes_of(key) for key in keys):
        return
    else:
        keys = [key for key in keys if all(other.size not in sizes_of(key) for other in points.values())]
    for key in keys:
        is_sure = places_a_point(key)
        if {own.size, *own.read}.isdisjoint(sizes_of(key)) and (is_sure or _MAY_PLACE_IT.search(key.before(30))):
            yield _breach(point, own, key.printed.text, is_sure=is_sure)
            return


def _in_its_cell(point: Mention, own: Coordinate, on_axis: Container[Decimal | int]) -> Iterator[Breach]:
    cell = point.passage
    heads = [*cell.headings[-1:], cell.row_head.text.value] if cell.row_head and cell.row_head is not cell else []
    found = [printed for head in heads for printed, _ in all_digits(head)]
    if all(own.size not in (printed.value, printed.size) for printed in found):
        for printed in [printed for printed in found if printed.size not in own.read and printed.value in on_axis][:1]:
            is_sure = printed.text in heads or any(head.endswith(f"= {printed.text}") for head in heads)
            yield _breach(point, own, printed.text, is_sure=is_sure)


def _breach(point: Mention, own: Coordinate, said: str, *, is_sure: bool) -> Breach:
    message = f"{point.printed.text} is the value at {spell(own.size)}, but the paper puts it at {said}"
    hint = f"Mend the number or its source. The key can be checked too, as = {own.expression}."
    return Breach(point, message, hint, severity="error" if is_sure else "note")
