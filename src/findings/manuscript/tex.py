"""The few TeX commands that numbers are printed with."""

import re

_WRITTEN = {r"\%": "%", r"\times": "×", r"\pm": "±", r"\leq": "≤", r"\geq": "≥", r"\approx": "≈", r"{\cdot}": "·"}
SYMBOLS = _WRITTEN | {"{,}": ",", r"\cdot": "·", r"\,": "\u2009", r"\sim": "~", r"\lt": "<", r"\gt": ">"}
SYMBOLS |= {r"\le": "≤", r"\ge": "≥", r"\leqslant": "≤", r"\geqslant": "≥", r"{\times}": "×"}
SYMBOL_PATTERN = "|".join(re.escape(command) + "(?![a-zA-Z])" * command[-1].isalpha() for command in SYMBOLS)
ARGUMENTS = r"\*?(?:\[[^][]{0,200}\]){0,2}(?:\{[^{}]{0,500}\})"
"""A pattern for what follows a command's name."""


def to_tex(text: str) -> str:
    text = re.sub(r"(?<=\d),(?=\d)", "{,}", text).replace("−", "-").replace("~", r"\sim ")
    for command, symbol in _WRITTEN.items():
        text = re.sub(f"{symbol}(?=[a-zA-Z])", f"{symbol} ", text).replace(symbol, command)
    return re.sub(r"\^(-?\d+)", r"^{\1}", text)
