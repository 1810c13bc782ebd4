"""An equation as one line of plain text."""

from collections.abc import Callable, Iterator

from findings.manuscript.model import MarkKind
from findings.manuscript.word.archive import Element, M, W

Spelled = Iterator[tuple[str, frozenset[MarkKind]]]

_SCRIPTS: dict[str, MarkKind] = {M + "sup": "raised", M + "deg": "raised", M + "sub": "lowered", M + "lim": "lowered"}
# What is drawn before, between and after the arguments of a construction, and the properties that may say otherwise.
_DRAWN = {
    M + "d": (("(", "begChr"), ("|", "sepChr"), (")", "endChr")),
    M + "f": (("", ""), ("/", ""), ("", "")),
    M + "rad": (("√", ""), ("", ""), ("", "")),
    M + "nary": (("∫", "chr"), ("", ""), ("", "")),
    M + "func": (("", ""), (" ", ""), ("", "")),
    M + "eqArr": (("", ""), ("; ", ""), ("", "")),
    M + "m": (("", ""), ("; ", ""), ("", "")),
    M + "mr": (("", ""), (", ", ""), ("", "")),
}


def spelled_out(
    element: Element, is_hidden: Callable[[Element], bool], kinds: frozenset[MarkKind] = frozenset()
) -> Spelled:
    """Its characters, each with whether it is raised or lowered."""
    tag = str(element.tag)
    if tag in (M + "t", W + "t"):
        yield element.text or "", kinds
    elif tag not in (W + "del", W + "moveFrom", M + "phant") and not is_hidden(element):
        opening, between, closing = (_drawn(element, *each) for each in _DRAWN.get(tag, [("", "")] * 3))
        inner = frozenset([_SCRIPTS[tag]]) if tag in _SCRIPTS and not kinds else kinds
        arguments = [child for child in element if not str(child.tag).endswith("Pr")]
        for at, child in enumerate(arguments):
            if drawn := between if at else opening:
                yield drawn, kinds
            yield from spelled_out(child, is_hidden, inner)
        if closing:
            yield closing, kinds


def _drawn(element: Element, usual: str, name: str) -> str:
    if usual and element.find(f"{element.tag!s}Pr/{M}ctrlPr/{W}del") is not None:
        return ""
    chosen = element.find(f"{element.tag!s}Pr/{M}{name}") if name else None
    return usual if chosen is None else chosen.get(M + "val", usual)
