"""F320's task on WESAD: stress against baseline and amusement."""

from ..windows import Block, count_windows
from .questionnaire import Questionnaire

LABELS = {"baseline": False, "stress": True, "amusement": False}
BASELINE = "baseline"


def condition_blocks(questionnaire: Questionnaire, window_s: float = 60, step_s: float = 15) -> list[Block]:
    """One person's three blocks. Windows run from each condition's start to its end, with nothing trimmed."""
    return [
        Block(
            questionnaire.person,
            name,
            LABELS[name],
            count_windows(condition.end_s - condition.start_s, window_s, step_s),
            condition.start_s,
        )
        for name, condition in questionnaire.conditions.items()
        if name in LABELS
    ]
