"""Front matter, of which only the title, the authors and the abstract are text."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from findings.base.patterns import lazy
from findings.base.problems import FindingsError
from findings.manuscript.model import Manuscript, Piece
from findings.manuscript.plain.outline import authors_in
from findings.manuscript.quarto.words import passage_of
from findings.manuscript.text import Source, Text
from findings.manuscript.yaml_text import Yaml

_FRONT = lazy(r"\s*---[ \t]*\n(?=[ \t]*(?:#|[^\n:]+:|---))(.*?)^(?:---|\.\.\.)[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_ENTRY = lazy(r"^(title|authors?|abstract)[ \t]*:.*\n(?:(?![\w.-]+[ \t]*:).*\n)*", re.MULTILINE)
_PARTS_OF_A_NAME = (
    "given", "first", "middle", "dropping-particle", "non-dropping-particle", "family", "last", "sur", "suffix",
)  # fmt: skip
_ABOUT_AN_AUTHOR = ("affiliation", "affiliations", "institute", "email", "orcid", "url", "corresponding", "id", "note")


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
                name for each in author_names(value) for name in authors_in(passage_of(Source(each, ""), {}))
            ]
        elif isinstance(value, str) and value and key == "title":
            manuscript.title = passage_of(yaml.text(value, key), {})
        elif isinstance(value, str) and value:
            manuscript.abstract = blocks_of(yaml.text(value, key))


def author_names(authors: Any) -> list[str]:
    """From a name, a list, the parts of a name, or a mapping from each name to its affiliation."""
    if isinstance(authors, list):
        return [name for author in authors for name in author_names(author)]
    if not isinstance(authors, dict):
        return [authors] if isinstance(authors, str) and authors else []
    if whole := authors.get("name") or authors.get("literal"):
        return author_names(whole)
    parts = {re.sub(r"[-_ ]?names?$", "", key.lower()): value for key, value in authors.items()}
    if words := [word for part in _PARTS_OF_A_NAME for word in author_names(parts.get(part))]:
        return [" ".join(words)]
    return [
        name
        for key, about in authors.items()
        if key.lower() not in _ABOUT_AN_AUTHOR
        for name in author_names(about["name"] if isinstance(about, dict) and "name" in about else key)
    ]
