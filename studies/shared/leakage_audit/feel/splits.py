"""The card's three ways to part rows into training and test sets."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..arrays import Indices
from ..randomness import stream
from .rows import Rows

FEWEST_ROWS_A_CLASS = 2


class Fold(NamedTuple):
    train: Indices
    test: Indices


def leave_one_subject_out(rows: Rows, task: str) -> list[Fold]:
    labelled = rows.labelled(task)
    people = rows.person[labelled]
    return [Fold(labelled[people != person], labelled[people == person]) for person in dict.fromkeys(people)]


def leave_dataset_out(rows: Rows, task: str, held_out: str) -> list[Fold]:
    labelled = rows.labelled(task)
    tested = rows.dataset[labelled] == held_out
    return [Fold(labelled[~tested], labelled[tested])]


def halves(rows: Rows, task: str, percent: int, seed: int) -> list[Fold]:
    """Half the people train and half are tested, then they swap. A larger percentage adds rows to a smaller one's."""
    labelled = rows.labelled(task)
    people = stream(seed, "halves").permutation(np.unique(rows.person[labelled]))
    first = np.isin(rows.person[labelled], people[: len(people) // 2])
    return [
        Fold(share_of_each_class(labelled[train], rows.labels[task], percent, seed), labelled[~train])
        for train in (first, ~first)
    ]


def share_of_each_class(train: Indices, labels: Indices, percent: int, seed: int) -> Indices:
    order = stream(seed, "training rows").permutation(train)
    by_class = [order[labels[order] == label] for label in np.unique(labels[train])]
    kept = [own[: max(FEWEST_ROWS_A_CLASS, math.ceil(len(own) * percent / 100))] for own in by_class]
    return np.sort(np.concatenate(kept))


def require_people_apart(rows: Rows, folds: Iterable[Fold]) -> None:
    for fold in folds:
        if shared := set(rows.person[fold.train].tolist()) & set(rows.person[fold.test].tolist()):
            raise ValueError(f"{min(shared)} is on both sides of a split")
