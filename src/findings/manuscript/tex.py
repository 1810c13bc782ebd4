"""The few TeX commands that numbers are printed with."""

import re

_WRITTEN = {r"\%": "%", "{,}": ",", r"\times": "×", r"\pm": "±", r"\leq": "≤", r"\geq": "≥", r"\approx": "≈"}
SYMBOLS = _WRITTEN | {r"\le": "≤", r"\ge": "≥", r"\cdot": "·", r"\,": "\u2009"}
SYMBOL_PATTERN = "|".join(map(re.escape, SYMBOLS))


def to_tex(text: str) -> str:
    text = re.sub(r"(?<=\d),(?=\d{3})", "{,}", text).replace("−", "-")
    for command, symbol in _WRITTEN.items():
        text = text if symbol == "," else text.replace(symbol, command)
    return re.sub(r"\^(-?\d+)", r"^{\1}", text)
