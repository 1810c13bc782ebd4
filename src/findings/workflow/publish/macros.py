"""A paper's values as LaTeX macros, for a manuscript that is written elsewhere."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice

from findings.base.problems import MistakeError
from findings.document.analysis import Analysis
from findings.evidence.printed import print_like
from findings.evidence.values import Lazy, Value, is_number, spell
from findings.record import nodes
from findings.record.nodes import find
from findings.render.writers.latex.text import DEFINITIONS, Speller

_DIGIT_WORDS = ["Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"]
_SIGN_WORDS = {".": "Point", "-": "Minus", "+": "Plus", "_": "Under", " ": "Space", "%": "Percent", "/": "Slash"}
_MOST_MACROS = 2_000


def macros(analysis: Analysis, public: set[str]) -> bytes:
    """Each value as the paper first prints it, or else to three figures. `public` names the open results and plans."""
    printed = {number.value: number.text for number in reversed(list(find(analysis.document.prose, nodes.Number)))}
    values = list(_named_values(analysis, public))
    uses = Counter(_name(keys) for keys, value in values if value is not None)
    lines = {"": "% Written by `findings export`. Do not edit: export again."}
    for keys, value in values:
        if value is None:
            lines[f"% {keys[0]}"] = (
                f"% Left out of {keys[0]}: what the paper does not print, since its result is closed."
            )
            continue
        # Neither of two keeps the short name, or a new key could change what a macro in use means.
        macro = _name(keys) if uses[_name(keys)] == 1 else _long_name(keys)
        if macro in lines:
            raise MistakeError(f"two values would both be the macro \\{macro}", "Rename one of them.")
        said = printed.get(spell(value.data), "")
        text = (
            said if re.search(r"\d", said) else print_like(value.data) if is_number(value.data) else spell(value.data)
        )
        lines[macro] = f"\\newcommand{{\\{macro}}}{{{_as_tex(text)}}}"
    return "\n".join(lines.values()).encode() + b"\n"


def _name(keys: list[str]) -> str:
    words = [word for key in keys for word in re.findall("[A-Za-z]+|[0-9]", key)]
    return "val" + "".join(_DIGIT_WORDS[int(word)] if word.isdigit() else word[0].upper() + word[1:] for word in words)


def _long_name(keys: list[str]) -> str:
    """With every sign and capital of its keys spelled out."""

    def spelled(found: re.Match[str]) -> str:
        sign = found[0]
        return f" Cap{sign.lower()}" if "A" <= sign <= "Z" else f" {_SIGN_WORDS.get(sign, f'Sign{ord(sign)}')} "

    return _name([" At ".join(re.sub("[^a-z0-9]", spelled, key) for key in keys)])


def _as_tex(text: str) -> str:
    """This file has no pictures, so letters that pdfLaTeX lacks are left to the manuscript's own fonts."""
    speller = Speller()
    tex = speller.text(text, only_ascii=True)
    if any(f"\\{name}{{" in tex for name in DEFINITIONS):
        return "".join(speller.text(letter) if letter.isascii() else letter for letter in text)
    return tex


def _leaves(whole: Value) -> Iterator[tuple[list[str], Value]]:
    """Shallowest first, each with the keys that lead to it. An item of a computed list does not know its own."""
    pending = deque([(list[str](), whole)])
    while pending:
        keys, value = pending.popleft()
        if isinstance(value.data, dict | list):
            pending += (([*keys, spell(key)], item) for key, item in islice(value.items(), _MOST_MACROS))
        elif not isinstance(value.data, Lazy):
            yield keys, value


def _named_values(analysis: Analysis, public: set[str]) -> Iterator[tuple[list[str], Value | None]]:
    """None in place of a value that the paper does not print, of a result that filing would keep closed."""
    printed = {(value.path, spell(value.data)) for value in analysis.shown}
    for name in analysis.document.values:
        if isinstance((whole := analysis.roots[name]).data, Lazy):
            continue  # Another name for a folder.
        for keys, value in islice(_leaves(whole), _MOST_MACROS):
            is_printed = (value.path, spell(value.data)) in printed and all(
                key.isdigit() or key in analysis.words for key in keys
            )
            yield ([name, *keys], value) if is_printed or value.sources <= public else ([name], None)
