"""The numbers and units of siunitx, as tokens that print them plainly. Options, such as rounding, are ignored."""

import re
from collections.abc import Iterator

from findings.manuscript.latex.tokens import TexToken, Tokens, TokenStream

# Each `n` is a number and each `u` a unit.
QUANTITIES = {"num": "n", "tablenum": "n", "numprint": "n", "ang": "n", "SI": "nu", "qty": "nu", "si": "u", "unit": "u"}
QUANTITIES |= {"numrange": "nn", "SIrange": "nnu", "qtyrange": "nnu", "numlist": "n", "SIlist": "nu", "qtylist": "nu"}
_UNITS = """
    percent:% per:/ squared:² cubed:³ pico:p nano:n micro:µ milli:m centi:c deci:d kilo:k mega:M giga:G tera:T metre:m
    meter:m second:s minute:min hour:h day:d gram:g kilogram:kg litre:L liter:L mole:mol kelvin:K celsius:°C
    degreeCelsius:°C degree:° hertz:Hz watt:W volt:V ampere:A joule:J newton:N pascal:Pa ohm:Ω tesla:T decibel:dB
    electronvolt:eV byte:B bit:bit kibi:Ki mebi:Mi gibi:Gi
"""
_SYMBOLS = dict(entry.split(":") for entry in _UNITS.split())
_SPELLED = re.compile(r"(?P<times>(?<=[\d.]) ?[eEdD]\+?(?=-?\d))|(?P<power>^[eE]\+?(?=-?\d))|\+-|;|,(?=\d)|(?<!\d)-")
_MEANINGS = {"times": " × 10^", "power": "10^", "+-": "±", ";": ", ", ",": ".", "-": "−"}


def quantity(command: TexToken, stream: TokenStream) -> Iterator[TexToken]:
    """`command` is one of `QUANTITIES`."""
    stream.optional()
    for at, kind in enumerate(QUANTITIES[command.value]):
        stream.optional()
        tokens = list(_number(stream.argument()) if kind == "n" else _unit(stream.argument()))
        if at and kind == "n":
            yield command.turned("printed", "–")
        elif at and tokens and tokens[0].value != "%":
            yield command.turned("space")
        yield from tokens
    if command.value == "ang":
        yield command.turned("printed", "°")


def _number(tokens: Tokens) -> Iterator[TexToken]:
    for token in tokens:
        if token.kind != "text":
            yield token
            continue
        done = 0
        for match in _SPELLED.finditer(token.value):
            is_exponent = match[0] == "-" and token.value[: match.start()][-1:].isalpha()
            # To siunitx a comma is a decimal mark, but papers that write 1,029 have told it otherwise.
            groups = match[0] == "," and re.match(r"[1-9]\d{0,2}(?:,\d{3})+(?!\d)", token.value.lstrip("+-"))
            if not is_exponent and not groups:
                yield token.part(done, match.start())
                yield token.part(*match.span()).turned("printed", _MEANINGS[match.lastgroup or match[0]])
                done = match.end()
        yield token.part(done)


def _unit(tokens: Tokens) -> Iterator[TexToken]:
    for token in tokens:
        if token.kind == "command" and token.value.isalpha():
            yield token.turned("printed", _SYMBOLS.get(token.value, token.value))
        else:
            yield token
