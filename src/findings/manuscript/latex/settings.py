"""Telling lengths, keys and options from words, after a command or an environment that is not known."""

import re
from collections.abc import Iterator

from findings.manuscript.latex.tokens import TexToken, Tokens, TokenStream, spelled

_SIZE = r"[-+]?[\d.]{1,12} ?(?:true)?"
_LENGTH = rf"{_SIZE}(?:pt|em|ex|mm|cm|in|bp|sp|pc|mu|fill?)"
_LENGTHS = rf" ?(?:=? ?(?:(?:to|plus|minus|height|width|depth) )?{_LENGTH} ?)+(?![a-z])"
# After a word such as \ours, "5 mm" and "3 in" may be prose.
_PLAINLY_ASSIGNED = rf"(?=[-+]?[\d.]+(?:pt|em|ex)|=[-\d.]|(?:height|width) ){_LENGTHS}|=-?\d+(?![\w.])"
_REGISTER = re.compile(r"\w*(?:penalty|badness|looseness|tolerance|skip|sep|indent|kern|width|height)")
_SETS_UP = re.compile(r"(?:set|new|renew|define|Declare)\w+|\w+(?:setup|style|label|ref)")
_SETTING = re.compile(
    rf"{_LENGTH.replace(' ?', '')}|[\d.]*\\\w*(?:width|height|skip)|!?[htbpH]{{1,4}}!?|[lcr]"
    r"|[a-z]+[:!][\w:!.-]+|[\w/.-]+\.(?:pdf|png|jpe?g|eps)|[a-z][a-z ]{2,}=(?s:.*)"
)


def skip_length(stream: TokenStream) -> None:
    stream.take_text(_LENGTHS)


def worded_arguments(command: TexToken, stream: TokenStream) -> Iterator[Tokens]:
    """Take all that follows the command at once, and give what does not look like a setting."""
    if not _REGISTER.fullmatch(command.value):
        stream.take_text(_PLAINLY_ASSIGNED)
    elif not stream.take_text(_LENGTHS):
        stream.take_text(r"=? ?-?\d*\.?\d+\Z|= ?-?\d+" if "penalty" not in command.value else r"=? ?-?\d+")
    while (argument := _next_argument(stream)) is not None:
        if not _SETS_UP.fullmatch(command.value) and not _SETTING.fullmatch(spelled(argument)):
            yield argument


def skip_settings(stream: TokenStream) -> None:
    """At the start of an environment, whose first words may be in braces or, as a theorem's name is, in brackets."""
    while stream.waiting:
        opening = stream.waiting[-1]
        if (argument := _next_argument(stream)) is None:
            return
        if not _SETTING.fullmatch(spelled(argument)):
            stream.push([opening.turned("group", "{", argument), opening.turned("space")])
            return


def _next_argument(stream: TokenStream) -> Tokens | None:
    kind = stream.waiting[-1].kind if stream.waiting else ""
    return stream.argument() if kind == "group" else stream.optional() if kind == "[" else None
