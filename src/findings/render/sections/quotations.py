"""Saying where unchecked numbers come from without breaking their sentence."""

import re
from dataclasses import replace

from findings.record.nodes import (
    Assertion,
    Break,
    Citation,
    Claim,
    FootnoteMark,
    Inline,
    Inlines,
    Link,
    Maths,
    Quoted,
    Styled,
    Term,
    plain,
)
from findings.record.sentences import SENTENCE_END

_SIGNS = "†‡§¶"
_ENCLOSING = (Styled, Link, Claim, Term, Assertion)


def sources_last(inlines: Inlines) -> Inlines:
    """Quoted words in mid-sentence get a sign, and their source follows the sentence under the same sign.

    The words are then a `Quoted` with no source, and the note one with no words.
    """
    if not any(map(_has_source, inlines)):
        return inlines
    return [node for sentence in _sentences(inlines) for node in _with_notes(sentence)]


def _has_source(node: Inline) -> bool:
    if isinstance(node, Quoted):
        return bool(node.source and node.children)
    if isinstance(node, Maths):
        return any(map(_has_source, node.checked))
    return isinstance(node, _ENCLOSING) and any(map(_has_source, node.children))


def _sentences(inlines: Inlines) -> list[Inlines]:
    sentences: list[Inlines] = [[]]
    for at, node in enumerate(inlines):
        if isinstance(node, Break):
            sentences.append([node])
        elif isinstance(node, str):
            # A claim may hold the full stop, and a number may start the next sentence.
            before = plain(sentences[-1][-3:])[-4:]
            ends = SENTENCE_END.finditer(before + node + plain(inlines[at + 1 : at + 2])[:1])
            cuts = [end.start() - len(before) for end in ends if 0 <= end.start() - len(before) < len(node)]
            first, *others = (node[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True))
            sentences[-1] += [first] * bool(first)
            sentences += [[words] for words in others]
        else:
            sentences[-1].append(node)
    return sentences


def _with_notes(sentence: Inlines) -> Inlines:
    if _only_ends_with_one(sentence):
        return sentence
    sources: list[Inlines] = []
    marked = _signed(sentence, sources)
    return marked + [node for at, source in enumerate(sources) for node in (" ", _sign(at), Quoted([], source))]


def _only_ends_with_one(sentence: Inlines) -> bool:
    at = next((at for at, node in enumerate(sentence) if _has_source(node)), None)
    if at is None or not all(map(_is_closing, sentence[at + 1 :])):
        return at is None
    node = sentence[at]
    return _only_ends_with_one(node.children) if isinstance(node, _ENCLOSING) else True


def _is_closing(node: Inline) -> bool:
    return not re.search(r"\w", node) if isinstance(node, str) else isinstance(node, Citation | FootnoteMark)


def _signed(inlines: Inlines, sources: list[Inlines]) -> Inlines:
    """Adds each source to `sources`, once."""
    signed: Inlines = []
    for node in inlines:
        if not _has_source(node):
            signed.append(node)
        elif isinstance(node, Quoted):
            sources += [node.source] * (node.source not in sources)
            sign = _sign(sources.index(node.source))
            signed += [Quoted(_signed(node.children, sources), []), sign]
        elif isinstance(node, Maths):
            inside = _signed(node.checked, sources)
            signs = [sign for sign in inside if isinstance(sign, Styled)]
            signed += [replace(node, checked=[each for each in inside if each not in signs]), *signs]
        elif isinstance(node, _ENCLOSING):
            signed.append(replace(node, children=_signed(node.children, sources)))
    return signed


def _sign(at: int) -> Styled:
    return Styled("raised", [_SIGNS[at % len(_SIGNS)] * (at // len(_SIGNS) + 1)])
