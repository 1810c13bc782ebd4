"""A correction's changes on a terminal."""

import click

from findings.archive.revision import ROW, Revised, Reworded
from findings.cli.output import coloured, safe, say
from findings.record.nodes import Break, Inlines, Maths, Styled, plain
from findings.record.words import counted

_MOST_LISTED = 20
_MARKS = {"deleted": ("[-", "-]", "red"), "inserted": ("{+", "+}", "green")}


def print_revision(revision: Revised, way_to_all: str) -> None:
    """With no way to them all, none is left out."""
    is_folded = way_to_all and len(revision.rest) > _MOST_LISTED
    for row in revision.substance + ([] if is_folded else revision.rest):
        _print(row)
    if is_folded:
        say(f"{counted(len(revision.rest), 'other change' if revision.substance else 'change')}; {way_to_all}.")


def _print(row: Reworded) -> None:
    place = f", {row.where}" if row.label in ("Sentence", "Number", "Layout", ROW) and row.where else ""
    click.echo(f"{safe(row.label + place)}: {_text(row.words)}")


def _text(inlines: Inlines) -> str:
    pieces = []
    for node in inlines:
        if isinstance(node, Styled):
            left, right, colour = _MARKS[node.style]
            pieces.append(coloured(f"{left}{_text(node.children)}{right}", colour))
        elif isinstance(node, Break):
            pieces.append("\n  ")
        else:
            pieces.append(safe(f"${node.tex}$" if isinstance(node, Maths) else plain([node])))
    return "".join(pieces)
