"""A finding's page as the search index is to read it."""

import json
import re
from typing import Any

from lxml import html

_NOT_IN_XML = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_NUMBER = re.compile(r"(?:(?<![\w)%])([-−+]))?(?<![\w.])((?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.\d+)?)")
_PER_CENT = re.compile(r"\s*(?:%|per ?cent\b)")


def for_index(page: bytes, number: str) -> bytes:
    """With its definitions and its charts' words, and with filters for its own number and the numbers in it.

    Pagefind drops signs and points from words, so that it would take −0.21 for 0.21 and 2.1 for 21.
    """
    tree: Any = html.document_fromstring(page, html.HTMLParser(encoding="utf-8", huge_tree=True))
    for body in tree.xpath("//*[@data-pagefind-body]")[:1]:
        for terms in tree.xpath("//*[@id='terms']"):
            body.extend(terms.iter("p"))
        for drawing in body.xpath(".//svg"):
            words = html.Element("p")
            words.text = _NOT_IN_XML.sub(" ", ". ".join(json.loads(drawing.get("data-words", "[]"))))
            drawing.getparent().replace(drawing, words)
        texts = body.xpath(".//text()[not(ancestor::*[@data-pagefind-ignore] or ancestor::math)]")
        for name, values in (("finding", [number]), ("figure", _numbers_in(" ".join(texts)))):
            for value in values:
                body.append(html.Element("span", {"data-pagefind-filter": f"{name}:{value}"}))
    return bytes(html.tostring(tree, encoding="utf-8", doctype="<!doctype html>"))


def _numbers_in(text: str) -> list[str]:
    """Each without its sign, and a negative one with it too; a percentage also with its own."""
    found = set[str]()
    for number in _NUMBER.finditer(text):
        sign, digits = number.groups("")
        size = "0" * digits.startswith(".") + digits.replace(",", "")
        spellings = {size, f"-{size}" if sign.strip("+") else size}
        found |= spellings | {f"{each}%" for each in spellings if _PER_CENT.match(text, number.end())}
    return sorted(found)
