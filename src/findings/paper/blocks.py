"""A paper's body to checked blocks."""

import re
from collections import Counter
from typing import Literal, cast

from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from findings.base.problems import FindingsError, MistakeError
from findings.base.yaml import load
from findings.manuscript.markdown.syntax import MAX_NESTING, parser
from findings.paper.formulas import formula
from findings.paper.inlines import Passage
from findings.paper.scope import Scope, Yaml
from findings.paper.source import Region
from findings.record import nodes
from findings.record.nodes import Blocks, Inlines, plain

_ATTRIBUTES = re.compile(r"\s*(?<!\])\{((?:[#.-]|[\w-]+=)[^{}]*)\}\s*$")
_CAPTION = re.compile(r"(?:Table)?:\s+")
_HEADING_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})*\.\s+|\d(?:\.\d)*\s+(?=[A-Z][a-z])")
_NOUNS = {"fig": "Figure", "tbl": "Table", "eq": "Equation"}


class Body:
    def __init__(self, scope: Scope, start: int) -> None:
        self.scope = scope
        self.source = scope.source
        self.counts: Counter[str] = Counter()
        self.heading_levels: list[int] = []
        # Blank lines stand in for the front matter, so that the parser counts lines as the file does.
        self.tokens = parser().parse("\n" * self.source.text.count("\n", 0, start) + self.source.text[start:])
        self.position = 0

    def blocks(self) -> Blocks:
        blocks: Blocks = []
        while self.position < len(self.tokens) and (token := self._next()).nesting >= 0:
            if token.level >= MAX_NESTING - 2:
                self.scope.error(self._line(token), "lists and quotations are nested too deeply here", "Flatten them.")
            try:
                blocks += self._block(token)
            except (MistakeError, FindingsError) as error:
                fault = self.scope.fault(self._line(token), error, ["This block could not be drawn."])
                blocks.append(nodes.Paragraph([fault]))
        return blocks

    def _next(self) -> Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def _line(self, token: Token) -> int:
        return token.map[0] + 1 if token.map else 1

    def _region(self, token: Token) -> Region:
        first, last = token.map or (0, 0)
        starts = self.source.line_starts
        start, end = starts[min(first, len(starts) - 1)], starts[min(last, len(starts) - 1)]
        # Skip a list's marker, whose digits are not the paragraph's.
        opening = (
            self.source.text.find(token.content.partition("\n")[0], start, end) if token.type == "inline" else start
        )
        return Region(self.source, max(start, opening), end)

    def _inline(self) -> Token:
        """The content of the block just opened, which this closes."""
        self.position += 2
        return self.tokens[self.position - 2]

    def _block(self, token: Token) -> Blocks:
        match token.type:
            case "paragraph_open":
                return self._paragraph(self._inline())
            case "heading_open":
                return [self._heading(int(token.tag[1]), self._inline())]
            case "bullet_list_open" | "ordered_list_open":
                items = []
                while self._next().nesting > 0:
                    items.append(self.blocks())
                return [nodes.List(items, int(token.attrs.get("start", 1)) if token.tag == "ol" else None)]
            case "blockquote_open":
                return [nodes.Quote(self.blocks())]
            case "table_open":
                return [self._table(None)]
            case "equation":
                return [self._equation(token)]
            case "footnote_reference_open":
                label, blocks = token.meta["label"], self.blocks()
                if self.scope.footnotes.setdefault(label, blocks) is not blocks:
                    raise MistakeError(f"the footnote [^{label}] is written twice", "Give one another label.")
                return []
            case "hr":
                return [nodes.Divider()]
            case "fence" if (kind := token.info.strip("{}. \t").lower()) in ("chart", "table"):
                return [self._generated(kind, token)]
            case "fence" if re.match(r"\{(r|python|julia|ojs)\b", token.info):
                hint = "Move it to analysis/ and adopt its results; to show it as text, drop the braces."
                raise MistakeError("a code chunk does not run here, and would be published as it is", hint)
        return [nodes.Listing(token.content.rstrip("\n"), self._paragraph_id())]

    def _paragraph_id(self) -> str:
        self.counts["paragraph"] += 1
        return f"p{self.counts['paragraph']}"

    def _paragraph(self, inline: Token) -> Blocks:
        children = inline.children or []
        if re.search(r"^:::|\{\{<", re.sub("`.*?`", "", inline.content), re.MULTILINE):
            hint = "Delete the ::: lines and keep their text (> sets it apart); paste in what is included."
            self.scope.error(self._line(inline), "Quarto's ::: blocks and {{< shortcodes >}} mean nothing here", hint)
        following = self.tokens[self.position : self.position + 1]
        if _CAPTION.match(inline.content) and following and following[0].type == "table_open":
            self.position += 1
            return [self._table(inline)]
        rest = "".join(token.content or "?" for token in children[1:])
        if children and children[0].type == "image" and not _ATTRIBUTES.sub("", rest).strip():
            return [self._image(children[0], inline)]
        content = Passage(self.scope, self._region(inline)).of_tokens(children)
        return [nodes.Paragraph(content, self._paragraph_id())]

    def _heading(self, depth: int, inline: Token) -> nodes.Heading:
        # Levels follow the nesting, whatever number of # the author starts from or skips.
        self.heading_levels = [*(outer for outer in self.heading_levels if outer < depth), depth]
        text, attributes = _split_attributes(inline.content)
        region, number = self._region(inline), _HEADING_NUMBER.match(text)
        region.read(prefix := number[0] if number else "")
        words = [*filter(None, [prefix]), *Passage(self.scope, region).of_text(text[len(prefix) :])]
        self.scope.section = plain(words)
        slug = "sec-" + "-".join(re.findall("[a-z0-9]+", self.scope.section.lower()))
        self.counts[slug] += 1
        anchor = _id_in(attributes) or (slug if self.counts[slug] == 1 else f"{slug}-{self.counts[slug]}")
        self._claim_id(anchor, "sec", self.scope.section, self._line(inline))
        return nodes.Heading(cast(Literal[2], min(len(self.heading_levels) + 1, 6)), words, anchor)

    def _claim_id(self, anchor: str, prefix: str, label: str, line: int) -> None:
        if not re.fullmatch(rf"{prefix}-[A-Za-z0-9_.-]*", anchor):
            self.scope.error(
                line, f"{anchor} cannot be this block's id", f"Write {prefix}- and then letters or digits."
            )
        elif anchor in self.scope.targets:
            self.scope.error(line, f"the id {anchor} is used twice", "Rename one of them.")
        self.scope.targets.setdefault(anchor, label)

    def _numbered(self, prefix: str, anchor: str, line: int) -> tuple[str, int]:
        self.counts[prefix] += 1
        number = self.counts[prefix]
        anchor = anchor or f"{prefix}-.{number}"
        self._claim_id(anchor, prefix, f"{_NOUNS[prefix]}\xa0{number}", line)
        return re.sub(r"[^A-Za-z0-9_.-]", "_", anchor), number

    def _equation(self, token: Token) -> nodes.Block:
        maths = formula(Passage(self.scope, self._region(token)), token.content, display=True)
        anchor = _id_in(token.info)
        label = self._numbered("eq", anchor, self._line(token)) if anchor else (self._paragraph_id(), None)
        return nodes.Paragraph([maths], label[0]) if isinstance(maths, nodes.Fault) else nodes.Equation(maths, *label)

    def _image(self, image: Token, inline: Token) -> nodes.Image:
        from urllib.parse import unquote

        attributes = _split_attributes(inline.content)[1]
        label = self._numbered("fig", _id_in(attributes), self._line(inline))
        caption = Passage(self.scope, self._region(inline)).of_tokens(image.children or [])
        alt = re.search(r"""alt=(["'])(.*?)\1""", attributes)
        described = plain(Passage(self.scope, self._region(inline)).of_text(alt[2])) if alt else ""
        path = unquote(str(image.attrs["src"]))
        digest, result = self.scope.library.figure(path)
        return nodes.Image(caption, path, digest, described, result, *label)

    def _table(self, caption: Token | None) -> nodes.Table:
        table = nodes.Table([], [], [])
        while (token := self._next()).type != "table_close":
            if token.type != "tr_open":
                continue
            cells = []
            while (cell := self._next()).nesting > 0:
                cells.append(self._inline())
                if not table.header:
                    table.align.append(cast(nodes.Alignment, str(cell.attrs.get("style", ":left")).partition(":")[2]))
            if table.header and _CAPTION.match(cells[0].content) and not any(cell.content for cell in cells[1:]):
                caption = cells[0]
            elif table.header:
                table.rows.append(self._row(token, cells, table.header))
            else:
                table.header = self._row(token, cells, [])
        following = self.tokens[self.position : self.position + 2]
        if not caption and following and following[0].type == "paragraph_open" and _CAPTION.match(following[1].content):
            self.position += 1
            caption = self._inline()
        table.id = self._paragraph_id()
        if caption:
            text, attributes = _split_attributes(_CAPTION.sub("", caption.content, count=1))
            table.caption = Passage(self.scope, self._region(caption)).of_text(text)
            table.id, table.number = self._numbered("tbl", _id_in(attributes), self._line(caption))
        return table

    def _row(self, row: Token, cells: list[Token], header: list[Inlines]) -> list[Inlines]:
        region = self._region(row)
        written = escapedSplit(self.source.text[region.start : region.end].strip("> \t\n").removeprefix("|"))
        if any(cell.strip() for cell in written[len(cells) :]):
            self.scope.error(self._line(row), "this row has more cells than its table", r"Write a | in a cell as \|.")
        built: list[Inlines] = []
        for column, cell in enumerate(cells):
            heads = [plain(earlier) for earlier in built if not re.fullmatch(r"[^A-Za-z]*", plain(earlier))]
            heads += [plain(header[column])] if header else []
            built.append(Passage(self.scope, region, headings=heads).of_tokens(cell.children or []))
        return built

    def _generated(self, kind: str, token: Token) -> nodes.Block:
        line, region = self._line(token), self._region(token)
        start = self.source.line_starts[line]
        loaded = load(token.content, self.source.shown, line + 1)
        yaml = Yaml(loaded, self.source, start, region.end, self.source.text.startswith(token.content, start))
        anchor = loaded.data.get("id", "") if isinstance(loaded.data, dict) else ""
        # Numbered first, so that a fault in the block does not also break each reference to it.
        label = self._numbered("fig" if kind == "chart" else "tbl", str(anchor), line)
        block: nodes.Chart | nodes.Table
        if kind == "chart":
            from findings.document.charts import chart

            block = chart(self.scope, yaml)
        else:
            from findings.document.tables import table

            block = table(self.scope, yaml)
        block.id, block.number = label
        return block


def _split_attributes(text: str) -> tuple[str, str]:
    match = _ATTRIBUTES.search(text)
    return (text[: match.start()], match[1]) if match else (text, "")


def _id_in(attributes: str) -> str:
    match = re.search(r"(?:^|[\s{])#([^\s}]+)", attributes)
    return match[1] if match else ""
