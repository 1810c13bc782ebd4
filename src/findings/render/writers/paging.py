"""What the PDF keeps together. Lengths are estimated from the text, since Typst lays out its pages later."""

from findings.record import nodes
from findings.record.nodes import Blocks, find, plain

_LETTERS_IN_A_LINE = 95
_LINES_AFTER_A_FLOAT = 25


def closing_figures(blocks: Blocks) -> list[int]:
    """Where those are that have so little text after them that, afloat, they would land among the closing sections."""
    closing, left = list[int](), 0
    for at, block in reversed(list(enumerate(blocks))):
        if isinstance(block, nodes.Chart | nodes.Image):
            closing.append(at)
        elif (left := left + _lines_of(block)) > _LINES_AFTER_A_FLOAT:
            break
    return closing[::-1]


def leads_into(block: nodes.Block, following: nodes.Block) -> bool:
    """Whether a paragraph must be on the page of what follows it."""
    if not isinstance(block, nodes.Paragraph):
        return False
    is_short = _lines_of(block) <= 2 and isinstance(following, nodes.Table | nodes.List | nodes.Facts)
    # Typst would leave the footnote of a block that moves on the page before.
    is_short &= not any(nodes.find(block, nodes.Term)) and not any(nodes.find(block, nodes.FootnoteMark))
    return is_short or isinstance(following, nodes.Equation)


def _lines_of(block: nodes.Block) -> int:
    """Roughly."""
    if isinstance(block, nodes.Table):
        return 3 + len(block.all_rows)
    return sum(1 + len(plain(part.children)) // _LETTERS_IN_A_LINE for part in find(block, nodes.Paragraph)) or 2
