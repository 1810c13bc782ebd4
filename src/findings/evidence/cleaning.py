"""Cutting absolute paths to their file names, so that a published result does not show where its author works."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from heapq import merge
from pathlib import Path
from typing import Any

from findings.base.patterns import lazy
from findings.base.problems import FindingsError, refusal
from findings.evidence.images import bare_pdf, without_metadata
from findings.evidence.readers import is_readable, needing_extra, read_result, suffix_of
from findings.record.reading import ReadAs

_ROOTS = lazy(
    r"/(?:home|Users|root|tmp|scratch|data|mnt|media|gpfs|lustre|nfs|afs|net|cluster|projects?|work|workspaces?|var|opt"
    r"|usr|etc|srv|private|Volumes|Library|Applications|content|kaggle|dbfs|fsx|storage|export|global|cygdrive)[0-9]*/"
)
# A user's name may hold a dot, but deeper down, as in /data/users/list.csv, that is a file.
_HOME = lazy(
    r"(?:file:)?/*(?:[a-z]:)?[/\\]+(?:home[0-9]*|users|documents and settings)[/\\]+[^/\\]+"
    r"|.*[/\\](?-i:home[0-9]*|Users)[/\\]+[^/\\.]+|/root",
    re.IGNORECASE,
)
_EXTENSION = lazy(r"\.[A-Za-z][A-Za-z0-9]{0,11}[.)\]}]*$")
# A URL is matched only to be stepped over. A path starts after a space, a quote, punctuation or a flag such as -o.
_START = lazy(
    r"(?P<url>\b(?!file:)[a-z][a-z0-9+]{1,15}:(?://|\\/\\/)(?!/)[^\s\"'<>,;|]*)"
    r"|(?:(?<![^\s\"'`=(\[{,;>|:@“‘])|(?<=\s-\w)|(?<=\\[nt]))"
    r"(?:(?P<scheme>file:/*(?=/)/|[a-z]{2,15}:///+)(?:[A-Za-z]:[/\\])?"
    r"|(?P<drive>(?:\\\\\?\\)?[A-Za-z]:(?:\\+|/(?!/)))"
    r"|(?P<share>\\\\[\w.$-]+\\(?!\\)|\\{4}[\w.$-]+\\\\)"
    r"|(?P<tilde>~(?:[a-z][\w-]*)?[/\\])|/)"
)
_WORD = r"(?:&\w+;|(?<=\w)'(?=\w)|[^\s/\\\"'`<>|?:,;”’])++"
_NAME = lazy(_WORD)
_SPACED_NAME = lazy(rf"{_WORD}(?:,? {_WORD}){{1,7}}(?=[/\\])")
_SURNAME = lazy(r"(?: [A-Z][\w-]*)+(?![^\"',;\t\r\n])")
# What shows words between two slashes to be a sentence or a command line, and not one folder's name.
_PROSE = lazy(r"\.[A-Za-z]\w*,? | --?\w|=|[ (\[{]~?$|[(\[{][^)\]}]*$| (?:to|and|or|from|in|into|at|with|as) [a-z.]\S*$")
_ESCAPED_STRING = lazy(r'("[^"\\\n]*+(?:\\.[^"\\\n]*+)++")')
# Each begins with a literal, which the regex engine finds many times faster than it can try `_START`.
_SIGNS = (
    rb"/(?:(?<![\w./<]/)(?=[^\s/>])|(?<=\\[nrt]/)|(?<=\s-\w/)|(?<=file:/)|(?<=:///))",
    rb"\\(?:(?<=[:~]\\)|\\|u00(?:2[fF]|5[cC]))",
    rb"~[a-z][\w-]*/",
)


def cut_paths(data: bytes, shown: str, read_as: ReadAs = ReadAs()) -> bytes:  # noqa: B008 (ReadAs is frozen)
    """The file with each absolute path cut to its last name; the same bytes if it has none."""
    cleaned = _clean(data, shown, cutter := _Cutter(numbered=False))
    if cleaned == data or not is_readable(shown):
        return cleaned
    if (not cutter.has_clash and _reads(cleaned, shown, read_as)) or not _reads(data, shown, read_as):
        return cleaned
    # Values that differed must still differ, and keys must stay distinct.
    cleaned = _clean(data, shown, _Cutter(numbered=True))
    if not _reads(cleaned, shown, read_as):
        raise refusal(shown, "the file would not read once its absolute paths were cut", "Write relative paths in it.")
    return cleaned


def _reads(data: bytes, shown: str, read_as: ReadAs) -> bool:
    try:
        read_result(data, shown, read_as)
    except FindingsError:
        return False
    return True


def _clean(data: bytes, shown: str, cutter: "_Cutter") -> bytes:
    match suffix_of(shown):
        case ".xlsx":
            from findings.evidence.readers.archive import rewrite_workbook

            return rewrite_workbook(data, shown, cutter.in_value)
        case ".parquet":
            with needing_extra("tables", shown):
                from findings.evidence.readers.parquet import rewrite_parquet
            return rewrite_parquet(data, shown, cutter.in_value)
        case ".json" | ".jsonl" | ".ndjson" | ".ipynb" | ".geojson":
            return _rewrite(data, _string_around, cutter.in_escaped_text)
        case ".yaml" | ".yml":
            return _rewrite(data, lambda whole, _: (0, len(whole)), cutter.in_yaml)
        case ".toml":
            return _rewrite(data, _line_around, cutter.in_escaped_text)
    return _rewrite(data, _line_around, cutter.in_text)


def _rewrite(data: bytes, around: Callable[[bytes, int], tuple[int, int]], change: Callable[[str], str]) -> bytes:
    """Apply `change` to just the pieces of a text file that may hold a path."""
    if b"\0" in data or data.startswith((b"%PDF", b"%!PS")):
        return data
    pieces, copied, seen = [], 0, 0
    for place in merge(*(_places(sign, data) for sign in _SIGNS)):
        if place >= seen:
            start, seen = around(data, place)
            start = max(start, copied)
            before = data[start:seen].decode(errors="surrogateescape")
            if (after := change(before)) != before:
                pieces += [data[copied:start], after.encode(errors="surrogateescape")]
                copied = seen
    return b"".join([*pieces, data[copied:]]) if pieces and _is_utf8(data) else data


def _places(sign: bytes, data: bytes) -> Iterator[int]:
    return (found.start() for found in re.finditer(sign, data))


def _is_utf8(data: bytes) -> bool:
    return data.isascii() or data.decode(errors="ignore").encode() == data


def _line_around(data: bytes, place: int) -> tuple[int, int]:
    start = data.rfind(b"\n", 0, place) + 1 or (3 if data.startswith(b"\xef\xbb\xbf") else 0)
    return start, data.find(b"\n", place) + 1 or len(data)


def _string_around(data: bytes, place: int) -> tuple[int, int]:
    start = data.rfind(b'"', 0, place)
    while start > 0 and data[start - 1] == ord("\\"):
        start = data.rfind(b'"', 0, start)
    string = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"').match(data, max(start, 0))
    return string.span() if string and string.end() > place else _line_around(data, place)


class _Cutter:
    def __init__(self, numbered: bool) -> None:
        self._numbers: dict[str, int] | None = {} if numbered else None
        self._first_path: dict[str, str] = {}
        self.has_clash = False
        """Whether two different paths were cut to one name."""
        self._home = Path.home().as_posix()
        self._own_folders = tuple(f"{folder}/" for folder in (self._home, Path.cwd().as_posix()) if folder != "/")

    def in_value(self, value: str) -> str:
        return self.in_text(f'"{value}"')[1:-1] if "/" in value or "\\" in value else value

    def in_escaped_text(self, text: str) -> str:
        """For formats in which a backslash between double quotes is an escape."""
        parts = _ESCAPED_STRING.split(text)
        return "".join(self._in_literal(part) if place % 2 else self.in_text(part) for place, part in enumerate(parts))

    def in_yaml(self, text: str) -> str:
        """By scalars, since a long path is folded over lines, and a bare ~ or 10 would no longer be text."""
        import yaml

        if text.startswith("\ufeff"):
            return text[0] + self.in_yaml(text.lstrip("\ufeff"))
        pieces, copied = [], 0
        with suppress(yaml.YAMLError, UnicodeError):  # what cannot be scanned is cut as plain text
            token: Any
            for token in yaml.scan(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
                if token.id == "<scalar>":
                    spelled = text[token.start_mark.index : token.end_mark.index]
                    if (cut := self.in_value(token.value)) != token.value:
                        spelled = json.dumps(cut, ensure_ascii=False) + spelled[len(spelled.rstrip()) :]
                    pieces += [self.in_text(text[copied : token.start_mark.index]), spelled]
                    copied = token.end_mark.index
        return "".join([*pieces, self.in_text(text[copied:])])

    def _in_literal(self, literal: str) -> str:
        try:
            value = json.loads(literal)
        except ValueError:
            return self.in_text(literal)
        cut = self.in_value(value)
        return literal if cut == value else json.dumps(cut, ensure_ascii=literal.isascii() or not cut.isprintable())

    def in_text(self, text: str) -> str:
        # Cutting one path can uncover another that was joined to it.
        while (cut := self._cut_once(text)) != text:
            text = cut
        return text

    def _cut_once(self, text: str) -> str:
        pieces, copied, place = [], 0, 0
        while start := _START.search(text, place):
            place = start.end()
            if start["url"]:
                continue
            names, end = _walk(text, start)
            path = text[start.start() : end].rstrip("/\\")
            if names and self._is_path(start, path, names):
                pieces += [text[copied : start.start()], self._short(path, names[-1])]
                copied = end
            place = end
        return "".join([*pieces, text[copied:]])

    def _is_path(self, start: re.Match[str], path: str, names: list[str]) -> bool:
        has_extension = bool(_EXTENSION.search(names[-1]))
        if start["drive"]:  # "Q:\nWhy" in a logged prompt is not on drive Q
            return has_extension or not re.match(r"[ABD-Za-z]:\\[nt]", path) or (path[0] in "DEZ" and len(names) > 1)
        if start["tilde"]:  # in LaTeX, ~\cite is a space and a command
            return start["tilde"].endswith("/") or (has_extension and "{" not in path)
        if start["scheme"] or start["share"]:
            return True
        is_known = _ROOTS.match(path) or path == "/root" or f"{path}/".startswith(self._own_folders)
        return bool(is_known) or (has_extension and len(names) > 1)

    def _short(self, path: str, name: str) -> str:
        short = "~" if path == self._home or _HOME.fullmatch(path) else name
        self.has_clash |= self._first_path.setdefault(short, path) != path
        if self._numbers is None:
            return short
        return f"path{self._numbers.setdefault(path, len(self._numbers) + 1)}-{short}"


def _walk(text: str, start: re.Match[str]) -> tuple[list[str], int]:
    """The names along the path that begins at `start`, and where it ends."""
    on_windows = not start[0].endswith("/") or start["drive"] or start["scheme"]
    separator = re.compile(r"[/\\]+" if on_windows else "/+")
    names: list[str] = []
    end = start.end()
    while name := _spaced_folder(text, end, start, separator) or _NAME.match(text, end):
        if after := separator.match(text, name.end()):
            names.append(name[0])
            end = after.end()
            continue
        last = name[0].rstrip(".)]}!")  # the sentence's punctuation
        end += len(last)
        if last and names and names[-1].lower() == "users" and (surname := _SURNAME.match(text, end)):
            last, end = last + surname[0], surname.end()
        return [*names, last] if last else names, end
    return names, end


def _spaced_folder(text: str, place: int, start: re.Match[str], separator: re.Pattern[str]) -> re.Match[str] | None:
    """A folder with spaces in its name, as opposed to a path, some words and then another slash."""
    folder = _SPACED_NAME.match(text, place)
    if not folder or _PROSE.search(folder[0]) or not (after := separator.match(text, folder.end())):
        return None
    is_quoted = start.start() > 0 and text[start.start() - 1] in "\"'"
    if "," in folder[0] and not is_quoted:
        return None
    rest = re.compile(r"[^\"',;\t\r\n]{0,255}").match(text, after.end())
    leads_on = rest and re.search(r"^\S*[/\\]|\.[A-Za-z]", rest[0])
    is_measure = re.search(r" [0-9.]+ \S+$| [0-9]+$", folder[0]) and rest and re.match(r"[0-9]+\b|\w{1,3}\b", rest[0])
    return folder if leads_on or not is_measure else None


def as_published(data: bytes, shown: str, read_as: ReadAs = ReadAs(), pages: int | None = None) -> bytes:  # noqa: B008
    """The copy of a result or a figure that may be stored: no absolute paths, and of a picture only the picture."""
    if data.startswith(b"%PDF"):
        return bare_pdf(data, shown, pages)
    return cut_paths(without_metadata(data, shown), shown, read_as)
