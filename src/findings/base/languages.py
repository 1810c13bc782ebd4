"""Which languages write a decimal comma, and a number as they write it."""

import re

_WITH_A_DECIMAL_COMMA = re.findall(
    r"\w+",
    """af az be bg bs ca cs da de el es et eu fi fr gl hr hu hy id is it ka kk lt lv mk nb nl nn no pl pt ro ru sk sl sq
    sr sv tr uk uz vi""",
)
_WITH_A_DECIMAL_POINT = ("CH", "DO", "GT", "HN", "LI", "MX", "NI", "PA", "PE", "PR", "SV", "US")
_SWAPPED_MARKS = str.maketrans(",.", ".,")


def has_decimal_comma(tag: str) -> bool:
    language, _, region = tag.partition("-")
    return language.lower() in _WITH_A_DECIMAL_COMMA and region.upper() not in _WITH_A_DECIMAL_POINT


def with_decimal_comma(text: str) -> str:
    """Of a number that is printed with a decimal point."""
    return re.sub(r"(?<!\d)(?=\.\d)", "0", text).translate(_SWAPPED_MARKS)
