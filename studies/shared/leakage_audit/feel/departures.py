"""How far two habits of FEEL's code move a score from the card's, person by person."""

from collections.abc import Mapping

import numpy as np

from .experiments import Outcome
from .fitting import Cell
from .manifest import EVERY
from .metrics import feel_f1, macro_f1
from .models import BASELINE
from .summaries import ByPerson, by_person, difference


def metric_gap(outcome: Outcome) -> ByPerson:
    """FEEL's F1 less macro F1, of the same predictions."""
    return difference(by_person(outcome, feel_f1), by_person(outcome, macro_f1))


def gaps(training: Outcome, own: Outcome) -> dict[str, ByPerson]:
    """Each is FEEL's way less the card's, which is macro F1 with scaling by training rows."""
    card = by_person(training, macro_f1)
    return {
        "metric_gap": metric_gap(training),
        "scaling_gap": difference(by_person(own, macro_f1), card),
        "combined_gap": difference(by_person(own, feel_f1), card),
    }


def averaged_gaps(by_cell: Mapping[Cell, Mapping[str, ByPerson]]) -> dict[tuple[str, str, str], ByPerson]:
    """Each person's mean gap over signals and models, by dataset, task and gap. The baseline does not count."""
    found: dict[tuple[str, str, str], dict[str, list[float]]] = {}
    for cell, cell_gaps in by_cell.items():
        if cell.model == BASELINE:
            continue
        for task in (cell.task, EVERY):
            for name, values in cell_gaps.items():
                people = found.setdefault((cell.dataset, task, name), {})
                for person, value in values.items():
                    people.setdefault(person, []).append(value)
    return {key: {person: float(np.mean(own)) for person, own in people.items()} for key, people in found.items()}
