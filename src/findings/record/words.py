"""The fixed vocabularies. Tiers, rungs and standings follow Zain Dana Harper's findings site."""

from typing import Literal, get_args

Tier = Literal["A", "B*", "B", "C", "D", "E"]
Rung = Literal["lead", "hypothesis", "thesis", "conjecture", "theorem", "law candidate", "killed"]
Outcome = Literal["held", "null", "inconclusive", "failed", "mixed", "pending"]
Standing = Literal["retracted", "refuted", "questioned", "narrowed", "superseded", "extended", "held"]
CorrectionType = Literal["number", "wording", "scope", "tier", "status", "retraction"]
Basis = Literal["observed", "reported", "inferred", "proposed", "unknown"]
Depth = Literal["run", "read", "abstract", "recall", "not read", "unrecorded"]
Role = Literal["test", "control", "planted", "kill"]
VerdictState = Literal["passed", "failed", "untestable", "not triggered"]
RunState = Literal["finished", "failed", "interrupted", "unfinished", "adopted"]

RUNGS: tuple[Rung, ...] = get_args(Rung)
CORRECTION_TYPES: tuple[CorrectionType, ...] = get_args(CorrectionType)
BASES: tuple[Basis, ...] = get_args(Basis)

TIER_NAMES: dict[Tier, str] = {
    "A": "publication candidate",
    "B*": "strong signal",
    "B": "signal",
    "C": "internal",
    "D": "honest null",
    "E": "unreliable",
}


RELATION_SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}
ABSTRACT_TITLES = ("abstract", "structured abstract", "summary")
REFERENCES_TITLE = (
    r"(?:supplementa(?:ry|l) )?references?(?: list| cited| and notes)?|bibliography|(?:literature|works) cited"
)
"""A pattern, for any letter case."""


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def share_checked(checked: int, total: int) -> str:
    return f"{checked:,} of {total:,} checked"
