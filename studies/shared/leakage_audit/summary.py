"""A result's main figures, for the terminal."""

import math
from collections.abc import Mapping
from typing import Any

SPLIT_TITLES = {
    "random": "random over windows",
    "time_blocks": "time blocks",
    "held_out": "held-out person",
    "own_baseline": "own baseline",
}
WHY_UNDEFINED = {
    "random": "a fold's training windows hold only one label",
    "time_blocks": "blocks are too short to leave both labels on both sides of the guard; is time in seconds?",
    "own_baseline": "it needs baseline windows from every person (for a table, see --baseline)",
}


def summarise(result: Mapping[str, Any]) -> str:
    sample, auc, gap = result["sample"], result["auc"], result["gap"]
    lines = [
        f"{sample['windows']:,} windows, {sample['people']} people, {len(result['features'])} features; "
        f"{sample['stress_share']:.0%} positive; {sample['dropped']:,} more dropped for a missing feature",
        f"{'pooled AUC':<24}{'forest':>9}{'logistic':>9}",
        *(
            _line(title, auc["forest"][split]["pooled"], auc["logistic"][split]["pooled"])
            for split, title in SPLIT_TITLES.items()
        ),
        _line("gap: random - held-out", gap["forest"], gap["logistic"]),
        *(
            f"No score for {SPLIT_TITLES[split]}: {reason}"
            for split, reason in WHY_UNDEFINED.items()
            if math.isnan(auc["forest"][split]["pooled"])
        ),
    ]
    if not result["control"]["usable"]:
        lines.append("The control is not usable: it needs 20 draws or more, and people with both labels")
    return "\n".join(lines)


def _line(title: str, *values: float) -> str:
    return f"{title:<24}" + "".join(f"{'-':>9}" if math.isnan(value) else f"{value:9.3f}" for value in values)
