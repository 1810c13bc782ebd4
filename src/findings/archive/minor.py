"""The smaller changes of a correction: each once, and none that only follows from another."""

import re
from collections import Counter
from itertools import groupby

from findings.archive.changes import Pair, line_of, texts_of
from findings.archive.redlines import redline
from findings.archive.revision import ROW, Reworded
from findings.kernel.account import Line
from findings.record.nodes import Fault, Inline, Inlines, plain

_KEY = "[\"']#[0-9a-f]+[\"']"
_HIDDEN = re.compile(rf"\[(?:{_KEY}\]|hidden\()")
_DIGITS = re.compile(r"[-−+]?[.,]?\d+(?:[.,]\d+)*")
_OF_WHOLE_WORDINGS = re.compile(r"” (is maths|(?:is|repeats) claim \S+|stands on .+)$")


def unimplied(pairs: list[Pair], lines: list[Line]) -> list[Pair]:
    """Without the links and emphasis of passages that came or went whole, or the marks around a rewording."""
    kept = Counter(id(line.passage) for line in lines if line.kind == "sentence")
    kept -= Counter(id(line_of(pair).passage) for pair in pairs if None in pair and line_of(pair).kind == "sentence")
    reworded = {id(line_of(pair).passage) for pair in pairs if line_of(pair).kind == "sentence"}

    def is_implied(pair: Pair) -> bool:
        if (line := line_of(pair)).kind != "layout" or not line.passage:
            return False
        if None in pair:
            return id(line.passage) not in kept
        if _follows_its_digits(pair):
            return True
        was, now = (_OF_WHOLE_WORDINGS.findall(text) for text in texts_of(pair))
        return bool(was) and was == now and id(line.passage) in reworded

    return [pair for pair in pairs if not is_implied(pair)]


def _follows_its_digits(pair: Pair) -> bool:
    """Emphasis or the like that stayed in its place while the number under it changed."""
    was, now = (_without_digits(line.passage.content) if line and line.passage else None for line in pair)
    (words, said), (new_words, new_said) = (text.rpartition("”")[::2] for text in texts_of(pair))
    return (
        was == now
        and said == new_said
        and words != new_words
        and _DIGITS.sub("0", words) == _DIGITS.sub("0", new_words)
    )


def _without_digits(inlines: Inlines) -> list[object]:
    def of(node: Inline) -> object:
        if isinstance(node, Fault) or not hasattr(node, "children"):
            return _DIGITS.sub("0", plain([node]))
        return getattr(node, "style", type(node)), _without_digits(node.children)

    return list(map(of, inlines))


def without_hidden_sources(pairs: list[Pair]) -> list[Pair]:
    """A paper that cannot be filed yet still has the names that filing would hide, which are no change."""
    return [(was, now) for was, now in pairs if not (was and now and _HIDDEN.search(was.text))]


def without_new_keys(pairs: list[Pair], replaced: list[str]) -> list[Pair]:
    """A closed file goes by a key that changes with its bytes, which the line on replaced results has told."""
    key = re.compile(rf"(?<![\w.])({'|'.join(map(re.escape, replaced))})\[{_KEY}\]")

    def differs(pair: Pair) -> bool:
        was, now = texts_of(pair)
        return was == now or key.sub(r"\1[]", was) != key.sub(r"\1[]", now)

    return list(filter(differs, pairs)) if replaced else pairs


def keeps_its_digits(pair: Pair) -> bool:
    """A number that is printed as before, from another source."""
    was, now = (text.partition(" (")[0] for text in texts_of(pair))
    return was == now


def as_rows(pairs: list[Pair]) -> list[Reworded]:
    """The sentences that came or went together are one row."""
    first = {(line_of(pair).kind, *texts_of(pair)): pair for pair in pairs[::-1]}

    def run(pair: Pair) -> object:
        is_whole = None in pair and line_of(pair).kind == "sentence"
        return (pair[0] is None, id(line_of(pair).passage)) if is_whole else id(pair)

    rows = []
    for _, group in groupby((pair for pair in pairs if first[line_of(pair).kind, *texts_of(pair)] is pair), run):
        together = list(group)
        words = [node for pair in together for node in (" ", *redline(*pair))][1:]
        line = line_of(together[0])
        label = ROW if line.is_row and line.kind == "sentence" else line.kind.capitalize()
        where = line.where * (line.kind != "evidence")
        rows.append(Reworded(label, words, where, line.anchor if together[0][1] and where else ""))
    return rows
