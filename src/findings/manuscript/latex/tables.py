"""A tabular's tokens as rows of cells, with what each cell spans and where the rules are."""

import re
from dataclasses import dataclass, field

from findings.manuscript.latex.tokens import TexToken, Tokens, TokenStream, spelled
from findings.manuscript.latex.vocabulary import SKIPPED, TABULARS

MAX_COLUMNS = 200
_RULES = {"hline", "midrule", "toprule", "bottomrule", "Xhline", "specialrule", "hdashline", "colrule", "startdata"}
_PARTIAL_RULES = {"cline", "cmidrule", "cdashline", "hhline", "Xcline", "addlinespace", "noalign"}
_ROW_ENDS = ("\\", "tabularnewline", "cr")
_PAGE_PARTS = ("endfirsthead", "endhead", "endfoot", "endlastfoot")


@dataclass
class TexCell:
    place: TexToken
    nodes: list[TexToken] = field(default_factory=list)

    def spans(self) -> tuple[int, int]:
        """How many columns, and how many rows: upwards if negative."""
        counts = {"c": 1, "r": 1}
        pending = [self.nodes]
        while pending:
            stream = TokenStream(pending.pop())
            while token := stream.take():
                if token.is_command("multicolumn", "multirow", "multirowcell"):
                    stream.optional()
                    if count := re.match(r"-?\d{1,4}", spelled(stream.argument())):
                        counts[token.value[5]] = int(count[0])
                elif token.kind == "group":
                    pending.append(list(token.children))
        return min(max(counts["c"], 1), MAX_COLUMNS), counts["r"]


@dataclass
class TexRow:
    cells: list[TexCell]
    rule: str = ""
    """The rule across the table above it."""


def columns_and_rows(table: TexToken) -> tuple[str, list[TexRow]]:
    """Each column is the letter of its type."""
    stream = TokenStream(table.children)
    stream.skip(TABULARS[table.value])
    columns = _columns(stream.argument())
    rows, kept = [TexRow([TexCell(table)])], 0
    while stream.waiting:
        token, row = stream.waiting.pop(), rows[-1]
        if token.kind == "&":
            row.cells.append(TexCell(token))
        elif token.is_command(*_ROW_ENDS):
            # Only what follows at once is its option: the next row may start with an interval.
            if stream.waiting and stream.waiting[-1].kind != "space":
                stream.skip("*[")
            rows.append(TexRow([TexCell(token)]))
        elif token.kind == "command" and (token.value in _RULES or token.value in _PARTIAL_RULES):
            stream.skip(SKIPPED.get(token.value, ""))
            row.rule = token.value if token.value in _RULES else row.rule
        elif token.is_command(*_PAGE_PARTS):
            # A long table repeats its head and foot on each page.
            if token.value == "endfoot" or (token.value == "endhead" and kept):
                rows[kept:] = [TexRow([TexCell(token)], rows[kept].rule)]
            kept = len(rows) - 1
        else:
            row.cells[-1].nodes.append(token)
    return columns, rows


def _columns(specification: Tokens) -> str:
    stream, letters = TokenStream(specification), ""
    while stream.peek() and len(letters) < MAX_COLUMNS:
        if stream.take_text(r"[ |]*\*"):
            count = re.fullmatch(r"\d{1,3}", spelled(stream.argument()))
            letters += _columns(stream.argument()) * (int(count[0]) if count else 1)
        elif letter := stream.take_text(r"[^A-Za-z*]+|."):
            letters += letter * letter.isalpha()
        elif stream.optional() is None:
            stream.take()
    return letters[:MAX_COLUMNS]
