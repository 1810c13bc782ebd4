"""Writing bindings into a native paper, and changing nothing else."""

import json
from collections.abc import Collection

from findings.base.patterns import lazy
from findings.manuscript.mentions import Mention
from findings.manuscript.text import Revision, Text
from findings.manuscript.yaml_text import Yaml

_COUNTED = lazy(r"[ -]?[^\W\d]+\b")


def revisions_for(
    front: Yaml, known: Collection[str], answers: list[tuple[Mention, str]]
) -> list[tuple[Text, Revision]]:
    """Each answer is "= EXPRESSION", "given MEANING", "from SOURCE" or "name". `known` are the keys of `given`."""
    declared = {
        mention: answer.removeprefix("given ")
        for mention, answer in answers
        if answer.startswith("given ") and _COUNTED.match(mention.after()) and not mention.is_within("maths")
    }
    revisions = [span_around(mention, answer) for mention, answer in answers if mention not in declared]
    return revisions + ([declaration(front, known, list(declared.items()))] if declared else [])


def span_around(mention: Mention, tail: str) -> tuple[Text, Revision]:
    """`tail` is what goes in the braces, such as `= run.auc`."""
    # A backslash that stood for itself before the digits would escape the bracket.
    opening = "\\[" if _follows_lone_backslash(mention) else "["
    return mention.passage.text, Revision(mention.start, mention.end, None, opening, f"]{{{tail}}}")


def _follows_lone_backslash(mention: Mention) -> bool:
    text = mention.passage.text
    if not text.parent or mention.before(1) != "\\":
        return False
    start = text.in_parent(mention.start, mention.end)[0]
    written = text.parent.value[max(0, start - 100) : start]
    return (len(written) - len(written.rstrip("\\"))) % 2 == 1


def declaration(front: Yaml, known: Collection[str], declared: list[tuple[Mention, str]]) -> tuple[Text, Revision]:
    """Add numbers to `given`, each with the word after it, so that it stands for no other use of that number."""
    given = {}
    for mention, meaning in declared:
        unit = _COUNTED.match(mention.after())
        given[mention.printed.text.removeprefix(mention.printed.before) + (unit[0] if unit else "")] = meaning
    pairs = [
        ": ".join(json.dumps(words, ensure_ascii=False) for words in pair)
        for pair in given.items()
        if pair[0] not in known
    ]
    text, start = front.whole.value, front.start("given")
    if not known:
        start, added = text.rindex("\n", 0, len(text) - 1) + 1, "given:\n" + "".join(f"  {pair}\n" for pair in pairs)
    elif text[start] == "{":
        start, added = start + 1, "".join(f"{pair}, " for pair in pairs)
    else:
        indent = text[text.rindex("\n", 0, start) + 1 : start]
        added = "".join(f"{pair}\n{indent}" for pair in pairs)
    return front.whole, Revision(start, start, added)
