"""Front matter, of which only the title, the authors and the abstract are text."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from findings.base.problems import FindingsError
from findings.manuscript.model import Manuscript, Piece
from findings.manuscript.plain.outline import authors_in
from findings.manuscript.quarto.words import passage_of
from findings.manuscript.text import Source, Text
from findings.manuscript.yaml_text import Yaml

_FRONT = re.compile(
    r"\s*---[ \t]*\n(?=[ \t]*(?:#|[^\n:]+:|---))(.*?)^(?:---|\.\.\.)[ \t]*$\n?", re.DOTALL | re.MULTILINE
)
_ENTRY = re.compile(r"^(title|authors?|abstract)[ \t]*:.*\n(?:(?![\w.-]+[ \t]*:).*\n)*", re.MULTILINE)


def split_front(text: Text) -> tuple[Text | None, Text]:
    match = _FRONT.match(text.value)
    return (text.slice(*match.span(1)), text.slice(match.end(), len(text.value))) if match else (None, text)


def take_front(manuscript: Manuscript, front: Text, blocks_of: Callable[[Text], list[Piece]]) -> None:
    """Each entry is loaded alone, so that the settings of other programs, and their R code, cannot be in the way."""
    for entry in _ENTRY.finditer(front.value):
        try:
            yaml = Yaml(front.slice(*entry.span()))
        except FindingsError as error:
            manuscript.problems += [replace(problem, severity="note") for problem in error.problems]
            continue
        key, data = entry[1], yaml.loaded.data
        value = data.get(key) if isinstance(data, dict) else None
        if key.startswith("author"):
            manuscript.authors = [
                name for each in _names(value) for name in authors_in(passage_of(Source(each, ""), {}))
            ]
        elif isinstance(value, str) and value and key == "title":
            manuscript.title = passage_of(yaml.text(value, key), {})
        elif isinstance(value, str) and value:
            manuscript.abstract = blocks_of(yaml.text(value, key))


def _names(authors: Any) -> list[str]:
    if isinstance(authors, list):
        return [name for author in authors for name in _names(author)]
    if isinstance(authors, dict):
        parts = [name for part in ("given", "family") for name in _names(authors.get(part))]
        return _names(authors.get("name") or authors.get("literal") or " ".join(parts))
    return [authors] if isinstance(authors, str) else []
