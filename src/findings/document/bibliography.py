"""BibTeX and biblatex entries as plain text, decoded only when they are cited."""

import re
from collections import defaultdict
from collections.abc import KeysView
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from findings.base.patterns import lazy
from findings.base.problems import MistakeError, refusal, suggest
from findings.document.bib_text import plain_text
from findings.record.work import Bibliographic, Person, Work

_MAX_FIELD_CHARACTERS = 500_000  # room for a consortium of thousands of authors
_MAX_STRING_DEPTH = 20
_CONTAINERS = ("journal", "journaltitle", "booktitle", "school", "institution", "publisher", "organization")
_USED_FIELDS = frozenset(
    (*_CONTAINERS, "title", "subtitle", "author", "editor", "year", "date", "volume", "number", "issue", "pages")
) | {"doi", "url", "howpublished", "eprint", "eprinttype", "archiveprefix", "arxivid", "crossref"}
_ORGANISATION = lazy(r" (?:Consortium|Collaboration|Team|Group|Network|Committee|Organi[sz]ation)$")
# A line that starts with % is a comment to biber and to most authors, but not to the parser.
_COMMENT = lazy(r"^[ \t]*%(?=[ \t%]*+(?:@|[\w-]+ *=|[^{}\n]*$|\}[ \t]*$)).*", re.MULTILINE)
_NAME_PART = lazy(r"""([\w-]+) *= *((?:\{(?:[^{}]|\{[^{}]*\})*\}|(?<!\\)"[^"]*"|[^,{}])*)""")
_IN_A_LINK = {
    "textasciitilde": "~", "sim": "~", "textunderscore": "_", "textless": "<", "textgreater": ">",
    "textendash": "-", "slash": "/", "url": "", "href": "", "doi": "", "allowbreak": "",
}  # fmt: skip
_ARXIV_ID = lazy(r"(?:arxiv:)?([0-9]{4}\.[0-9]{4,5}(?:v[0-9]+)?|[a-z.-]+/[0-9]{7}(?:v[0-9]+)?)", re.IGNORECASE)


class Bibliography:
    def __init__(self, text: str, shown: str) -> None:
        import logging

        from bibtexparser import model
        from bibtexparser.entrypoint import parse_string

        logging.getLogger("bibtexparser").setLevel(logging.ERROR)  # a broken entry is reported when it is cited
        self._shown = shown
        self._blocks: dict[str, list[Any]] = defaultdict(list)
        self._strings: dict[str, str] = {}
        self._expanded: dict[str, str] = {}
        for found in parse_string(_COMMENT.sub("", text), parse_stack=[]).blocks:
            block: Any = found
            while getattr(block, "ignore_error_block", None) is not None:
                block = block.ignore_error_block
            if isinstance(block, model.String):
                self._strings[block.key.lower()] = block.value
            elif isinstance(block, model.Entry):
                self._blocks[block.key].append(block)
            elif isinstance(block, model.ParsingFailedBlock) and (
                key := re.match(r"@(?!string|comment|preamble)\w+\s*[{(]\s*([^\s,{}=]+)", block.raw or "", re.I)
            ):
                self._blocks[key[1]].append(block)

    def keys(self) -> KeysView[str]:
        return self._blocks.keys()

    def work(self, key: str) -> Work:
        if key not in self._blocks:
            raise refusal(self._shown, f"there is no entry {key}", suggest(key, self._blocks))
        first, *others = self._blocks[key]
        work = self._decode(key, first)
        for other in others:
            if self._decode(key, other) != work:
                message = f"{key} is defined differently here and on line {first.start_line + 1}"
                raise refusal(self._shown, message, "Remove one, or give it another key.", other.start_line + 1)
        return work

    def _decode(self, key: str, block: Any) -> Work:
        try:
            fields = self._fields(block)
            if parents := self._blocks.get(fields.get("crossref", "")):
                parent = self._fields(parents[0])
                fields = {"booktitle": parent.pop("title", "")} | parent | {"doi": "", "url": ""} | fields
            return _work(key, fields, block.entry_type.lower())
        except MistakeError as mistake:
            raise refusal(
                self._shown, f"the entry {key} {mistake.message}", mistake.hint, block.start_line + 1
            ) from None

    def _fields(self, block: Any) -> dict[str, str]:
        if not hasattr(block, "fields"):
            raise MistakeError("cannot be read", "Look for an unclosed brace or quote, or a missing comma.")
        fields: dict[str, str] = {}
        for field in block.fields:
            name = field.key.lower()
            if not re.fullmatch(r"[^\s,]+", name):
                raise MistakeError(f"has stray text in {name[:40]!r}", "Write each field as name = {value},")
            if name in _USED_FIELDS:
                value = " ".join(self._expand(field.value, name).split())
                if value and fields.setdefault(name, value) != value:
                    raise MistakeError(f"has two different {name} fields", "Remove one.")
        return fields

    def _expand(self, value: str, field: str, within: tuple[str, ...] = ()) -> str:
        """Join the parts of `"text" # name # {text}`; the parser resolves only a name that stands alone."""
        text = ""
        for part in _parts(value, field):
            name = part.lower()
            if part.startswith(("{", '"')):
                text += part[1:-1]
            elif name in self._strings and name not in within and len(within) < _MAX_STRING_DEPTH:
                if name not in self._expanded:
                    self._expanded[name] = self._expand(self._strings[name], field, (*within, name))
                text += self._expanded[name]
            elif not part[:1].isalpha():
                text += part
            else:
                raise MistakeError(f"has the undefined name {part[:40]} in its {field}", "Add its @string, or braces.")
            if len(text) > _MAX_FIELD_CHARACTERS:
                raise MistakeError(f"has more than {_MAX_FIELD_CHARACTERS:,} characters in its {field}", "Shorten it.")
        return text


def _parts(value: str, field: str) -> list[str]:
    parts, start, depth, in_quotes = [], 0, 0, False
    for mark in re.finditer(r'\\.|[{}"#=]', value):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if depth == 0 and mark[0] == '"':
            in_quotes = not in_quotes
        elif depth == 0 and not in_quotes and mark[0] == "=":
            raise MistakeError(f"has no comma after its {field}", "Add the comma.")
        elif depth == 0 and not in_quotes and mark[0] == "#":
            parts.append(value[start : mark.start()].strip())
            start = mark.end()
    return [*parts, value[start:].strip()]


def _work(key: str, fields: dict[str, str], kind: str) -> Work:
    people, and_others = _people(fields.get("author") or fields.get("editor", ""))
    authors = list(map(_as_listed, people))
    if "author" not in fields:
        authors = [f"{name} (ed.)" if "," in name else name for name in authors]
    title = ": ".join(plain_text(fields[name]) for name in ("title", "subtitle") if name in fields)
    if not title and not authors:
        raise MistakeError("has neither a title nor an author", "Add them.")
    year = plain_text(fields.get("year") or fields.get("date", ""))
    year = dated[0] if (dated := re.match(r"[0-9]{4}(?=[-/])", year)) else year
    url = _url(fields.get("url", "")) or _url(fields.get("howpublished", ""))
    doi = _doi(fields.get("doi", ""))
    if re.match(r"https?://(?:dx\.)?doi\.org/", url) and _doi(url).lower() == (doi or _doi(url)).lower():
        doi, url = doi or _doi(url), "" if _doi(url) else url
    arxiv = _arxiv_id(fields)
    if arxiv and not url and not doi:
        url = f"https://arxiv.org/abs/{arxiv}"
    parts = _parts_of(kind, fields, arxiv)
    parts.authors, parts.editors = (people, []) if "author" in fields else ([], people)
    if "author" in fields and "editor" in fields:
        with suppress(MistakeError):  # Few styles print the editors beside the authors, so they stop nothing.
            parts.editors = _people(fields["editor"])[0]
    return Work(key, title, authors, and_others, year, _venue(parts), doi, url, parts)


def _parts_of(kind: str, fields: dict[str, str], arxiv: str) -> Bibliographic:
    container = next((plain_text(fields[name]) for name in _CONTAINERS if name in fields), "")
    if not container and not re.search(r"\\url|\\href|://", fields.get("howpublished", "")):
        container = plain_text(fields.get("howpublished", ""))
    if arxiv and container.lower() in ("", "arxiv"):
        container = f"arXiv:{arxiv}"
    volume, number = plain_text(fields.get("volume", "")), plain_text(fields.get("number") or fields.get("issue", ""))
    pages = re.sub(r"\s*[-–—]+\s*", "–", plain_text(fields.get("pages", "")))
    publisher = plain_text(fields.get("publisher", ""))
    return Bibliographic(kind, [], [], container.rstrip(",;"), publisher, volume, number, pages.rstrip("."))


def _venue(parts: Bibliographic) -> str:
    volume, number = parts.volume, parts.issue
    issue = f"{volume}({number})" if volume and number else volume or (number and f"no. {number}")
    if not parts.container and not issue:
        return ""  # Zotero keeps a PDF's page count in `pages`
    return ", ".join(filter(None, (parts.container, issue, parts.pages)))


def _arxiv_id(fields: dict[str, str]) -> str:
    archive = fields.get("archiveprefix") or fields.get("eprinttype") or "arxiv"
    stated = _ARXIV_ID.fullmatch(fields.get("eprint") or fields.get("arxivid", ""))
    if stated and "arxiv" in archive.lower():
        return stated[1]
    in_journal = re.search(f"(?=arxiv:){_ARXIV_ID.pattern}", fields.get("journal", ""), re.IGNORECASE)
    return in_journal[1] if in_journal else ""


def _verbatim(value: str) -> str:
    """A link with its TeX escapes undone. Decoding it as text would lose its ~, % and --."""
    value = re.sub(r"\$(\\sim|[<>])\$", r"{\1}", value)
    value = re.sub(r"\\([a-z]+)\s*", lambda command: _IN_A_LINK.get(command[1], command[0]), value)
    return re.sub(r"\\(?=[_%&#~$])|[{}]", "", value)


def _url(value: str) -> str:
    """The first web address in a field. Mendeley joins several with a space or an escaped line end."""
    command = re.search(r"\\(?:url|href)\{((?:[^{}]|\{[^{}]*\})*)\}", value)
    first = re.split(r"(?:[,;]? |%0A)(?=\w+://)", _verbatim(command[1] if command else value))[0].strip("<> ")
    return first.replace(" ", "%20") if re.fullmatch(r'(?i)https?://[^<>"]+', first) else ""


def _doi(value: str) -> str:
    doi = re.search(r"10\.[0-9]{4,9}/\S+", unquote(_verbatim(value)))
    if doi and "\\" in doi[0]:
        raise MistakeError(f"has TeX in its DOI: {doi[0][:60]}", "Write the DOI as it is.")
    return doi[0] if doi else ""


def _people(value: str) -> tuple[list[Person], bool]:
    from bibtexparser.middlewares.names import split_multiple_persons_names

    names = split_multiple_persons_names(value)
    listed = [name for name in names if name.strip("{}").lower() not in ("others", "et al.", "et al")]
    return [person for person in map(_person, listed) if _as_listed(person)], len(listed) < len(names)


def _person(name: str) -> Person:
    from bibtexparser.middlewares.names import InvalidNameError, parse_single_name_into_parts

    parts_by_name = {
        key.lower(): plain_text(part.strip().removeprefix('"').removesuffix('"'))
        for key, part in _NAME_PART.findall(name)
    }
    if "family" in parts_by_name:  # biblatex's family=Berg, given=Jan, prefix=van den
        part = defaultdict(str, parts_by_name)
        return Person(f"{part['prefix']} {part['family']}".strip(), part["given"] or part["given-i"], part["suffix"])
    if "," not in name and _ORGANISATION.search(name):
        return Person(plain_text(name))
    name = re.sub(r"^([^\s,]*[a-z][^\s,.]*) ((?:[A-Z]\.?){1,2})$", r"\1, \2", name)  # PubMed's "Smith JA"
    try:
        parts = parse_single_name_into_parts(name.rstrip(", "))
    except InvalidNameError as error:
        hint = "Put `and` between names, and braces around the name of an organisation."
        raise MistakeError(f"has a name that cannot be read: {name[:60]!r}", hint) from error
    return Person(*(plain_text(" ".join(words)) for words in (parts.von + parts.last, parts.first, parts.jr)))


def _as_listed(person: Person) -> str:
    initials = _initials(person.given, run_together=not person.family.isupper())
    return ", ".join(filter(None, (person.family, initials, person.suffix)))


def _initials(given: str, run_together: bool) -> str:
    initials = []
    for word in re.findall(r"(?:[^\s.]|\.(?=-))+", given):
        if run_together and word.isalpha() and word.isupper() and len(word) <= 4:  # Google Scholar's "Austin, MP"
            initials += [f"{letter}." for letter in word]
        elif word.islower() and word.isalpha() and len(word) > 1 and initials:  # a particle: "Ludwig van"
            initials.append(word)
        elif letters := re.findall(r"(?:^|[-‐])\W*([^\W\d])", word):
            initials.append("-".join(f"{letter.upper()}." for letter in letters))
    return " ".join(initials)
