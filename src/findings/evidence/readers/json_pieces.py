"""Cutting a long JSON text between its items, so that it is parsed a piece at a time.

Only the cuts are made here. Whatever is not plainly sound raises ValueError, and is left to a reading of the whole.
"""

import re
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

from findings.evidence.readers.limits import MAX_DEPTH
from findings.evidence.readers.long_values import LongList, LongMapping, Piece

PIECE_BYTES = 2**16

_DEEPEST_IN_A_PIECE = 12
_SPACE = rb"[ \t\r\n]*+"
_STRING = rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_BETWEEN = rb'[^"\[\]{}]*'
_IN_ONE_ITEM = rb'[^"\[\]{},]*+'


def _enclosed(depth: int) -> bytes:
    """A string, or all that a pair of brackets holds."""
    inner = _enclosed(depth - 1) if depth > 1 else _STRING
    return rb"(?:%s|[\[{]%s+(?:%s%s+)*+[\]}])" % (_STRING, _BETWEEN, inner, _BETWEEN)


_ITEM = rb"(?:%s%s)*+" % (_IN_ONE_ITEM, _enclosed(_DEEPEST_IN_A_PIECE))
# These end with the comma after an item, or with the bracket after the last.
_ITEMS = re.compile(rb"(?:%s%s,)*+(?:%s%s[\]}])?" % (_ITEM, _BETWEEN, _ITEM, _IN_ONE_ITEM))
_ONE_TEXT = re.compile(rb"(?:%s%s)*+%s[,\]}]" % (_IN_ONE_ITEM, _STRING, _IN_ONE_ITEM))
_AFTER = re.compile(rb"%s[,\]}]" % _SPACE)
_OPENING = re.compile(rb"(?:%s%s%s:)?%s(?=[\[{])" % (_SPACE, _STRING, _SPACE, _SPACE))
_START = re.compile(rb"(?:\xef\xbb\xbf)?%s(?=[\[{])" % _SPACE)
_CLOSING = {b"[": b"]", b"{": b"}"}

Parse = Callable[[str], Any]


def in_pieces(data: bytes, parse: Parse) -> Any:
    value, end = _container(data, _end_of(_START.match(data)), parse, 1)
    if not re.compile(_SPACE).fullmatch(data, end):
        raise ValueError("more follows the value")
    return value


def _end_of(found: re.Match[bytes] | None) -> int:
    if not found:
        raise ValueError("this is not where an item ends or starts")
    return found.end()


def _container(data: bytes, start: int, parse: Parse, depth: int) -> tuple[Any, int]:
    """The list or mapping that opens at `start`, and where it ends."""
    if depth + _DEEPEST_IN_A_PIECE > MAX_DEPTH:
        raise ValueError("a piece could be too deep")
    opening, at = data[start : start + 1], start + 1
    pieces, keys = list[Piece](), list[str]()

    def parsed(text: bytes) -> Any:
        if not (items := parse((opening + text + _CLOSING[opening]).decode())):
            raise ValueError("a comma stands alone")
        return items

    def made(first: int, end: int) -> list[Any]:
        return list(items.values()) if isinstance(items := parsed(data[first:end]), dict) else items

    while at == start + 1 or data[at - 1] == ord(","):
        end = _end_of(_ITEMS.match(data, at, at + PIECE_BYTES))
        if end == at and (inner := _OPENING.match(data, at)):
            items = parsed(inner[0] + b"0")
            value, end = _container(data, inner.end(), parse, depth + 1)
            pieces.append(Piece(1, [value].copy))
            at = _end_of(_AFTER.match(data, end))
        else:
            end = end if end > at else _end_of(_ONE_TEXT.match(data, at))
            items = parsed(data[at : end - 1])
            pieces.append(Piece(len(items), partial(made, at, end - 1)))
            at = end
        keys += items if opening == b"{" else ()
    if data[at - 1 : at] != _CLOSING[opening]:
        raise ValueError("the brackets do not match")
    is_long = len(pieces) > 1 and at - start > PIECE_BYTES
    return _joined(LongList(pieces), keys if opening == b"{" else None, is_long=is_long), at


def _joined(values: LongList, keys: list[str] | None, *, is_long: bool) -> Any:
    if keys is None:
        return values if is_long else list(values)
    mapping = LongMapping(zip(keys, count()), values) if is_long else dict(zip(keys, values, strict=True))
    if len(mapping) < len(keys):
        raise ValueError("a key is repeated")
    return mapping


def lines_in_pieces(data: bytes, parse_lines: Callable[[bytes], list[Any]]) -> LongList:
    def made(start: int, end: int) -> list[Any]:
        return parse_lines(data[start:end])

    pieces, at = [], 0
    while at < len(data):
        # A piece starts with the line end, so that only the first can start with a byte order mark.
        end = found if (found := data.find(b"\n", at + PIECE_BYTES)) > 0 else len(data)
        if length := len(made(at, end)):
            pieces.append(Piece(length, partial(made, at, end)))
        at = end
    return LongList(pieces)
