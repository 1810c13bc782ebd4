"""Turn an interval's condition or ratings into a class for each task."""

import math

from ..errors import InputError
from .intervals import Interval
from .manifest import QUADRANTS, LabelRule, Manifest, identity

UNLABELLED = -1


def class_names(task: str) -> tuple[str, ...]:
    """By class number. A quadrant is 2 × arousal + valence, and is named in that order."""
    return ("low_low", "low_high", "high_low", "high_high") if task == QUADRANTS else ("low", "high")


def label_interval(interval: Interval, manifest: Manifest) -> dict[str, int]:
    labels = {task: _label(interval, task, rule) for task, rule in manifest.labels.items()}
    if QUADRANTS in manifest.tasks:
        arousal, valence = labels["arousal"], labels["valence"]
        labels[QUADRANTS] = UNLABELLED if UNLABELLED in (arousal, valence) else 2 * arousal + valence
    return labels


def _label(interval: Interval, task: str, rule: LabelRule) -> int:
    for label, conditions in ((UNLABELLED, rule.skip), (0, rule.low), (1, rule.high)):
        if identity(interval.condition) in map(identity, conditions):
            return label
    if rule.rating is None:
        remedy = f"Mend its spelling, or add it to `high`, `low` or `skip` under labels.{task} in the manifest."
        raise InputError(interval.origin, f"the condition {interval.condition!r} has no {task}", remedy, interval.line)
    if rule.rating not in interval.ratings:
        problem = f"labels.{task} needs the rating {rule.rating!r}, which these intervals lack"
        raise InputError(interval.origin, problem, "Add it to `ratings` in the manifest.", interval.line)
    rating = interval.ratings[rule.rating]
    if math.isnan(rating):
        return UNLABELLED
    if rule.high_above is not None:
        return int(rating > rule.high_above)
    return int(rule.low_above is not None and rating <= rule.low_above)
