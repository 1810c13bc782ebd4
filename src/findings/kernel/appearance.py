"""What a reader sees besides the words, put into words: links, emphasis, sources, axes and guides."""

import re
from collections.abc import Iterator

from findings.base.patterns import lazy
from findings.record import nodes
from findings.record.nodes import Inlines, plain
from findings.record.plot import Axis

_STYLES = {"emphasis": "in italics", "strong": "in bold", "struck": "struck out"}
_NUMBER_OF_A_WORK = lazy(r"(?<![\d.])\d{1,3}(?!\.?\d)")
_WRITTEN_FROM_DATA = lazy(r"(?:\w+ chart|Flow diagram)[:.] ")


def of_words(inlines: Inlines, before: str = "") -> Iterator[str]:
    for node in inlines:
        if isinstance(node, nodes.Citation) and node.items:
            yield from of_words(node.spelled_out, before)
            if node.printed:  # Without the works' own numbers, which shift whenever another is cited.
                yield f"A citation reads “{_NUMBER_OF_A_WORK.sub('#', plain(node.as_printed))}”"
        elif not isinstance(node, str):
            if said := _of_node(node):
                yield f"{_named(plain([node]), before)} {said}"
            yield from of_words(getattr(node, "children", []), before)
            yield from of_words(node.source) if isinstance(node, nodes.Quoted) else ()
            yield from of_words(node.checked) if isinstance(node, nodes.Maths) else ()
        before += plain([node])


def _named(words: str, before: str) -> str:
    """The words, or the word that something without any follows; with which of them it is, if not the first."""
    lead, words = ("", words) if words.strip() else ("After ", "".join(before[-200:].split()[-1:]))
    may_recur = words and words in before
    earlier = len(re.findall(rf"(?<!\w){re.escape(words)}(?!\w)", before)) - bool(lead) if may_recur else 0
    return f"{lead}“{' '.join(words.split())}”" + (f" (time {earlier + 1})" if earlier > 0 else "")


def _of_node(node: nodes.Inline) -> str:
    match node:
        case nodes.Styled() if node.style != "muted":
            return f"is {_STYLES.get(node.style, node.style)}"
        case nodes.Link():
            return f"links to {node.url}"
        case nodes.CrossReference():
            return f"points to {node.target}"
        case nodes.FindingLink():
            return "links to that finding"
        case nodes.Quoted():
            cited = [key for citation in nodes.find(node.source, nodes.Citation) for key in citation.keys]
            return f"is from {' '.join([plain(node.source), *(f'[{key}]' for key in cited)]).strip()}"
        case nodes.Assertion():
            return f"stands on {node.expression}"
        case nodes.Claim():
            return f"{'repeats' if node.repeat else 'is'} claim {node.id}"
        case nodes.Term():
            return f"is the term {node.name}"
        case nodes.Citation():
            return f"stands the citation [{'; '.join(node.keys)}]"
        case nodes.FootnoteMark():
            return f"stands footnote {node.number}"
        case nodes.Break():
            return "the line breaks"
    return {nodes.Code: "is code", nodes.Maths: "is maths"}.get(type(node), "")


def of_block(block: nodes.Block) -> Iterator[str]:
    if isinstance(block, nodes.Divider):
        yield "A dividing line"
    if isinstance(block, nodes.Image | nodes.Chart) and block.alt and not _is_written_from_data(block):
        yield f"Described as “{block.alt}”"
    if isinstance(block, nodes.Image) and block.width:
        yield f"{block.width:.0%} wide"
    if not isinstance(block, nodes.Chart):
        return
    plot = block.plot
    yield f"Drawn as {plot.form}"
    yield from (
        f"{name}: {said}" for name, axis in (("Axis", plot.axis), ("X axis", plot.x_axis)) if (said := _of_axis(axis))
    )
    for guide in plot.guides:
        place = f"Line at {guide.at!r}" if guide.end is None else f"Region from {guide.at!r} to {guide.end!r}"
        yield f"{place}{' on the x axis' * (guide.axis == 'x')}{f', “{guide.label}”' * bool(guide.label)}"
    if plot.diagonal is not None:
        yield f"The diagonal{f', “{plot.diagonal}”' * bool(plot.diagonal)}"
    if plot.panels[1:]:
        yield f"{len(plot.panels)} panels" + f", {plot.columns} across" * (plot.columns > 1)
    for step in plot.steps:
        yield from [f"“{step.title}” follows the step before it"] * step.follows
        yield from [f"“{step.title}” is marked {step.state} by {step.verdict or 'the author'}"] * bool(step.state)
    yield from (f"Supports claim {claim}" for claim in block.claims)


def _is_written_from_data(figure: nodes.Image | nodes.Chart) -> bool:
    if isinstance(figure, nodes.Image) or not _WRITTEN_FROM_DATA.match(figure.alt):
        return False
    return f". {', '.join(map(plain, figure.data.header))}: " in figure.alt


def _of_axis(axis: Axis) -> str:
    ends = [f"{word} {end!r}" for word, end in (("from", axis.low), ("to", axis.high)) if end is not None]
    return ", ".join(
        [*[f"“{axis.label}”"] * bool(axis.label), *ends, *["logarithmic"] * axis.log, *["in per cent"] * axis.percent]
    )
