"""A drawing of fixed width that grows downward, and its SVG. Users' text enters only as outlines."""

from collections.abc import Iterable
from typing import NamedTuple

from findings.record.plot import Point
from findings.render.charts.lettering import MIDLINE, Block, Lettering, Style
from findings.render.charts.palette import Colour
from findings.render.charts.typeface import EM, Glyphs

WIDTH, NARROW_WIDTH, COLUMNS_WIDTH = 460, 300, 680
LEFT = 1.0
_BETWEEN_COLUMNS = 22
START, MIDDLE, END = 0.0, 0.5, 1.0


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def moved(self, by: float) -> "Box":
        return Box(self.left + by, self.top, self.right + by, self.bottom)

    def meets(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )


def short(number: float) -> str:
    return f"{number:.1f}".removesuffix(".0")


def polyline(points: Iterable[tuple[float, float]]) -> str:
    return "M" + " ".join(f"{short(x)} {short(y)}" for x, y in points)


class Canvas:
    """Places are measured from the left of the current column."""

    def __init__(self, lettering: Lettering, width: int = WIDTH, columns: int = 1) -> None:
        self.lettering, self.width, self.columns = lettering, width, columns
        self.column = 0
        self._pitch = (width + _BETWEEN_COLUMNS) // columns
        self.right = self._pitch - _BETWEEN_COLUMNS - LEFT
        self.full = self.right - LEFT
        self.share = (self.right + LEFT) / WIDTH
        """Of the usual width, that a column has."""
        self.y = 2.0
        """Where the next thing goes."""
        self.text_boxes: list[Box] = []
        self.spots: list[tuple[Box, Point]] = []
        """Where each point is drawn. These and the text's boxes are measured from the left of the drawing."""
        self._glyphs: dict[str, None] = {}
        self._behind: list[str] = []
        self._marks: list[str] = []
        self._text: list[tuple[str, Glyphs]] = []

    @property
    def _shift(self) -> int:
        return self.column * self._pitch

    def kept_inside(self, centre: float, width: float) -> float:
        """The left edge of something centred as nearly as the margins allow."""
        return max(LEFT, min(centre - width / 2, self.right - width))

    def spot(self, box: Box, point: Point) -> None:
        self.spots.append((box.moved(self._shift), point))

    def stroke(
        self, path: str, colour: Colour, width: float = 1, dash: str = "", *, opacity: float = 1, behind: bool = False
    ) -> None:
        dashes = f' stroke-dasharray="{dash}"' if dash else ""
        self._path(path, f'fill="none" stroke="{colour.light}" stroke-width="{width:g}"{dashes}', opacity, behind)

    def fill(
        self, path: str, colour: Colour, *, opacity: float = 1, edge: Colour | None = None, behind: bool = False
    ) -> None:
        outline = f' stroke="{edge.light}"' if edge else ""
        self._path(path, f'fill="{colour.light}"{outline}', opacity, behind)

    def rectangle(
        self,
        box: Box,
        colour: Colour,
        *,
        radius: float = 0,
        opacity: float = 1,
        edge: Colour | None = None,
        behind: bool = False,
    ) -> None:
        radius = min(radius, (box.right - box.left) / 2, (box.bottom - box.top) / 2)
        across, down, r = (
            short(box.right - box.left - 2 * radius),
            short(box.bottom - box.top - 2 * radius),
            short(radius),
        )
        if radius:
            arc = f"a{r} {r} 0 0 1"
            sides = f"h{across}{arc} {r} {r}v{down}{arc}-{r} {r}h-{across}{arc}-{r}-{r}v-{down}{arc} {r}-{r}z"
        else:
            sides = f"h{across}v{down}h-{across}z"
        self.fill(polyline([(box.left + radius, box.top)]) + sides, colour, opacity=opacity, edge=edge, behind=behind)

    def upright(self, x: float, top: float, bottom: float) -> str:
        """The path of a vertical line, broken where it would strike through text already placed."""
        path, at = "", x + self._shift
        crossed = (
            box
            for box in self.text_boxes
            if box.left - 2 < at < box.right + 2 and box.bottom > top and box.top < bottom
        )
        for start, end in [*sorted((box.top, box.bottom) for box in crossed), (bottom, bottom)]:
            if start - top > 3:
                path += polyline([(x, top), (x, start)])
            top = max(top, end)
        return path

    def write(self, block: Block, x: float, top: float, anchor: float = START) -> None:
        style = block.style
        for number, line in enumerate(block.lines):
            width = line.width * style.size / EM
            left, line_top = x - anchor * width, top + number * style.leading
            place = f"translate({short(left + self._shift)} {short(line_top + _baseline(style))})"
            self._letter(line.glyphs, style, place, Box(left, line_top, left + width, line_top + style.leading))

    def write_beside(self, block: Block, x: float, middle: float, anchor: float = START) -> None:
        self.write(block, x, middle - block.height / 2, anchor)

    def write_upward(self, block: Block, centre: float, bottom: float) -> None:
        style = block.style
        left = centre - style.leading / 2
        for line in block.lines:
            place = f"translate({short(left + self._shift + _baseline(style))} {short(bottom)})rotate(-90)"
            self._letter(line.glyphs, style, place, Box(left, bottom - block.width, left + style.leading, bottom))

    def paragraph(self, text: str, style: Style, *, left: float = LEFT, after: float = 0) -> None:
        """Write wrapped text at the foot of the drawing; no text takes no room."""
        if text:
            block = self.lettering.wrap(text, style, self.right - left)
            self.write(block, left, self.y)
            self.y += block.height + after

    def svg(self, beside: "Canvas | None" = None) -> str:
        """A drawing that stands `beside` another in one page uses the letters which that one defines."""
        borrowed = beside._glyphs if beside else {}
        ids = {path: f"g{number}" for number, path in enumerate(borrowed | self._glyphs)}
        glyphs = "".join(f'<path id="{name}" d="{path}"/>' for path, name in ids.items() if path not in borrowed)
        text = (f"{opening}{''.join(_use(ids[path], x, y) for path, x, y in line)}</g>" for opening, line in self._text)
        width, height = self.width, round(self.y + 3)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
            f' stroke-linecap="round" stroke-linejoin="round"><defs>{glyphs}</defs>'
            f"{''.join([*self._behind, *self._marks, *text])}</svg>\n"
        )

    def _path(self, path: str, paint: str, opacity: float, behind: bool) -> None:
        if path:
            # Opacity on the paint, unlike on the element, needs no transparency group in a PDF.
            painted = "stroke" if paint.startswith('fill="none"') else "fill"
            faded = f' {painted}-opacity="{opacity:.2f}"' if opacity < 1 else ""
            moved = f' transform="translate({self._shift})"' if self.column else ""
            (self._behind if behind else self._marks).append(f'<path d="{path}" {paint}{faded}{moved}/>')

    def _letter(self, glyphs: Glyphs, style: Style, place: str, box: Box) -> None:
        self._glyphs |= dict.fromkeys(path for path, _, _ in glyphs)
        self._text.append((f'<g fill="{style.colour.light}" transform="{place}scale({style.size / EM:g})">', glyphs))
        self.text_boxes.append(box.moved(self._shift))


def _use(name: str, x: int, y: int) -> str:
    return f'<use href="#{name}" x="{x}" y="{y}"/>' if y else f'<use href="#{name}" x="{x}"/>'


def _baseline(style: Style) -> float:
    """The drop from a line's top that centres its digits and capitals."""
    return style.leading / 2 + MIDLINE / EM * style.size
