"""The pieces of a printed number that change with its value."""

import re

from findings.manuscript.mentions import Mention
from findings.manuscript.text import Revision

_POWER = re.compile(r"(.*?)((?:\s?[×x·]\s?)?10(?:\^\{?)?)((?<=[\^{])[-−+]?\d+|[⁻⁺]?[⁰¹²³⁴-⁹]+)([}^]?)", re.DOTALL)
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789−+")


def differences(mention: Mention, new: str) -> list[Revision]:
    """Revisions of the passage's text. A power is one of its own, since it is spelled and styled apart."""
    printed = mention.printed
    # A sign that stays is left alone, since it is often spelled apart from its digits.
    kept = printed.before + printed.sign * new.startswith(printed.before + printed.sign)
    old, new = (text.removeprefix(kept).removesuffix(printed.after) for text in (printed.text, new))
    pairs = [(old, new)]
    if (was := _POWER.fullmatch(old)) and (now := _POWER.fullmatch(new)):
        # A bare power of ten has no digits to replace, so its base is replaced with them.
        heads = [(was[1], now[1]), (was[2], was[2])] if was[1] else [(was[2], now[1] + now[2])]
        pairs = [*heads, (was[3], now[3])]
    revisions, at = [], mention.start + len(kept)
    for before, after in pairs:
        if before != after:
            revisions.append(Revision(at, at + len(before), after))
        at += len(before)
    return revisions


def as_spelled(revision: Revision, mention: Mention) -> str:
    """Its replacement, with a power in ordinary digits where the file raises ordinary digits."""
    source, start, end = mention.passage.text.range(revision.start, revision.end).in_source()
    new, written = revision.replacement or "", source.value[start:end]
    if written != written.translate(_LOWERED):
        return new
    minus = re.match("[-–]", written)
    return new.translate(_LOWERED).replace("−", minus[0] if minus else "−")
