"""How readers are told of a claim or a verdict."""

import re


def claim_label(claim: str) -> str:
    return match[1] if (match := re.fullmatch(r"c(\d+)", claim)) else claim


def part_name(name: str) -> str:
    """Of a claim by its id, or of a verdict as plan.rule."""
    return f"verdict {name}" if "." in name else f"claim {claim_label(name)}"
