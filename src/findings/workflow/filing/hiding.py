"""Taking out of a version what it holds of closed results and its paper does not print.

Names stand in three kinds of expression, and each is stored so that the kernel still gets the same value:

- a closed file's name, in what an author typed, as the file's key (`closed_names.py`);
- a label, in what `bind` wrote for a tracked manuscript, as `hidden(result, n)` (here);
- a key, in the steps of a generated cell or point, as its position (`document/private_keys.py`).
"""

import ast
import re
from collections.abc import Iterator

from findings.document.analysis import Analysis
from findings.evidence.expressions import evaluate
from findings.evidence.labels import labels_of
from findings.evidence.syntax import free_names, parse
from findings.evidence.values import Lazy
from findings.kernel.account import Excerpt, excerpts
from findings.kernel.evaluating import printed_of
from findings.record import nodes
from findings.record.nodes import CHECKED, find, plain
from findings.record.statements import EDITION, Statement


def hide_labels(analysis: Analysis, closed: set[str]) -> None:
    """`bind` writes a tracked manuscript's expressions, and may have learnt that "Patient 1" is a row with a name."""
    document = analysis.document
    hider = _Hider(analysis, closed, published_words(analysis))
    for number, stated in _on_closed_results(analysis, [document.title, document.body], closed):
        number.expression = stated.expression = hider.without_labels(stated.expression)


def hide_exact_values(analysis: Analysis, closed: set[str]) -> None:
    """A paper that says "> 100,000" or "about 900,000" of a closed result does not print its value."""
    for number, stated in _on_closed_results(analysis, analysis.document.prose, closed):
        if stated.kind in ("number", "cell") and (said := printed_of(stated)) and (said.relation or said.hedged):
            number.value = stated.value = ""


def _on_closed_results(analysis: Analysis, tree: object, closed: set[str]) -> Iterator[tuple[nodes.Number, Statement]]:
    for number in find(tree, nodes.Number):
        if number.origin in CHECKED and not closed.isdisjoint(number.sources):
            yield from ((number, stated) for stated in analysis.stated_by(number))


def published_words(analysis: Analysis) -> str:
    """As `words_of` gives them."""
    parts = [part.content for part in excerpts(analysis.document, EDITION) if isinstance(part, Excerpt)]
    # Piece by piece too, since a note's mark may be glued to a heading.
    return words_of(" ".join([analysis.published, *map(plain, parts), *find(parts, str)]))


def words_of(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])


class _Hider:
    def __init__(self, analysis: Analysis, closed: set[str], public: str) -> None:
        self.roots = analysis.roots
        self.closed = closed
        self.public = public
        self._places: dict[str, dict[str, int]] = {}

    def without_labels(self, expression: str) -> str:
        # Offsets in the tree count bytes, of the text as it was parsed.
        text, tree = " ".join(expression.strip().split("\n")).encode(), parse(expression)
        files, pieces, done = list(self._files(tree)), [], 0
        for start, end, label, form in sorted(_labels_in(tree, text)):
            places = ((file, self._places_in(file).get(label)) for file in files)
            if words_of(label) not in self.public and (found := next((p for p in places if p[1] is not None), None)):
                pieces += [text[done:start].decode(), form.format(f"hidden({found[0]}, {found[1]})")]
                done = end
        return "".join([*pieces, text[done:].decode()])

    def _files(self, tree: ast.expr) -> Iterator[str]:
        """An expression for each closed file that it reads."""
        for name in sorted(free_names(tree) & self.closed):
            if not isinstance(self.roots[name].data, Lazy):
                yield name
                continue
            texts = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
            picked = [text for text in texts if isinstance(text, str) and text in self.roots[name].data]
            yield from (f"{name}[{text!r}]" for text in picked)
            if not picked or re.search(rf"\b{name}\b(?!\[)", ast.unparse(tree)):
                yield name

    def _places_in(self, file: str) -> dict[str, int]:
        if file not in self._places:
            self._places[file] = {label: at for at, label in enumerate(labels_of(evaluate(file, self.roots).data))}
        return self._places[file]


def _labels_in(tree: ast.expr, text: bytes) -> Iterator[tuple[int, int, str, str]]:
    """Where each stands, and how another expression is written in its place."""
    methods = {id(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    for node in ast.walk(tree):
        match node:
            case ast.Constant(value=str(label), end_col_offset=int(end)):
                yield node.col_offset, end, label, "{}"
            case ast.Attribute(attr=label, end_col_offset=int(end)) if id(node) not in methods:
                yield text.rindex(b".", 0, end), end, label, "[{}]"
