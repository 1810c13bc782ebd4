"""JSON and JSON Lines, with NaN and Infinity as Python writes them."""

import json
import re
from contextlib import suppress
from decimal import Decimal, DecimalException
from typing import Any

from findings.base.files import decode
from findings.base.problems import FindingsError, MistakeError, refusal
from findings.evidence.readers import limits
from findings.evidence.readers.limits import MAX_DEPTH, too_deep
from findings.evidence.readers.values import exact_decimal, number, quoted

_FAULTS = (ValueError, DecimalException, RecursionError)
_CONTAINERS = frozenset((dict, list))
_SURROGATE = r"\\u[dD][89a-fA-F]"
_TOKEN = r'("[^"\\]*+(?:\\.[^"\\]*+)*+")(\s*:)?|[\[\]{}]|-?[0-9][0-9.eE+-]*'


def read_json(data: bytes, shown: str) -> Any:
    if len(data) > limits.LONG_BYTES:
        from findings.evidence.readers.json_pieces import in_pieces

        with suppress(*_FAULTS):
            return in_pieces(data, _decoded)
    return _parse(decode(data, shown), shown, 1)


def read_json_lines(data: bytes, shown: str) -> list[Any]:
    if len(data) > limits.LONG_BYTES:
        from findings.evidence.readers.json_pieces import lines_in_pieces

        with suppress(FindingsError):
            return lines_in_pieces(data, lambda piece: _lines(piece, shown))
    return _lines(data, shown)


def _lines(data: bytes, shown: str) -> list[Any]:
    lines = enumerate(decode(data, shown).split("\n"), 1)
    return [_parse(text, shown, line) for line, text in lines if text.strip()]


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        raise ValueError("a key is repeated")
    return mapping


_DECODER = json.JSONDecoder(parse_float=exact_decimal, parse_constant=Decimal, object_pairs_hook=_unique)


def _decoded(text: str) -> Any:
    value = _DECODER.decode(text)
    if "\\u" in text and re.search(_SURROGATE, text):
        json.dumps(value, ensure_ascii=False, default=str).encode()  # fails on half of a surrogate pair
    return value


def _parse(text: str, shown: str, first_line: int) -> Any:
    try:
        value = _decoded(text)
        if text.count("[") + text.count("{") > MAX_DEPTH:
            _check_depth(value)
    except json.JSONDecodeError as error:
        message = f"this is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
        raise refusal(shown, message, _syntax_hint(error), first_line + error.lineno - 1) from None
    except _FAULTS:
        raise _locate_fault(text, shown, first_line) from None
    return value


def _check_depth(value: Any) -> None:
    level = [value] if type(value) in _CONTAINERS else []
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) in _CONTAINERS
        ]
    if level:
        raise RecursionError


def _syntax_hint(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos : error.pos + 40].strip()
    if not rest or error.msg.startswith("Unterminated"):
        return "It stops short. Write the file again, with each record on one line if it is JSON Lines."
    if rest.startswith(("//", "/*", "#")):
        return "Remove the comment: JSON has none."
    if error.msg == "Extra data" and rest.startswith(("{", "[")):
        return "A file with one record on each line must be named .jsonl."
    if rest.startswith(("}", "]")):
        return "Look for a trailing comma or a missing value before the bracket."
    return f"The fault is at {quoted(rest)}. JSON takes straight double quotes, and true, false and null in lower case."


def _locate_fault(text: str, shown: str, first_line: int) -> FindingsError:
    """The decoder's hooks are told no position, so a second and slower pass finds the line."""
    open_keys: list[set[str]] = []
    for token in re.finditer(_TOKEN, text):
        try:
            _check_token(token, open_keys)
        except MistakeError as mistake:
            return refusal(shown, mistake.message, mistake.hint, first_line + text.count("\n", 0, token.start()))
    return refusal(shown, too_deep().message, too_deep().hint, first_line)


def _check_token(token: re.Match[str], open_keys: list[set[str]]) -> None:
    if token[0] in ("[", "{"):
        open_keys.append(set())
        if len(open_keys) > MAX_DEPTH:
            raise too_deep()
    elif token[0] in ("]", "}"):
        open_keys.pop()
    elif token[1] is None:
        number(token[0])
    else:
        string = json.loads(token[1]) if "\\" in token[1] else token[1][1:-1]
        if not string.isascii() and re.search("[\ud800-\udfff]", string):
            raise MistakeError(f"{quoted(string)} holds half of a character (a lone surrogate)", "Remove that escape.")
        if token[2]:
            if string in open_keys[-1]:
                raise MistakeError(f"the key {quoted(string)} appears twice in one object", "Rename or remove one.")
            open_keys[-1].add(string)
