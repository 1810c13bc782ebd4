"""Decide which cells each analysis covers, and run them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from ..workers import SERIAL, Workers
from .controls import planted, shuffled_within_people
from .fitting import Cell, run_folds
from .metrics import Tested
from .parameters import Parameters, Scaling, Selections
from .rows import CHANNELS, Rows
from .splits import halves, leave_dataset_out, leave_one_subject_out

Outcome = list[Tested]
SCALINGS: tuple[Scaling, ...] = ("training", "own")


@dataclass(frozen=True)
class Experiments:
    datasets: Mapping[str, Rows]
    parameters: Parameters
    workers: Workers = SERIAL

    def cells(self, selections: Selections) -> list[Cell]:
        every = (
            Cell(dataset, task, signals, model)
            for dataset, rows in self.datasets.items()
            for task in rows.labels
            for signals in CHANNELS
            for model in self.parameters.chosen_models
        )
        return [cell for cell in every if self.parameters.holds(*cell) and any(one.holds(*cell) for one in selections)]

    def loso(self) -> dict[tuple[Cell, Scaling], Outcome]:
        """The main table, and both scalings of the cells in which they are compared."""
        parameters = self.parameters
        runs = [(cell, parameters.scaling) for cell in self.cells(parameters.loso)]
        runs += [(cell, scaling) for cell in self.cells(parameters.compare_scaling) for scaling in SCALINGS]
        return self.workers.run(
            "leave one subject out",
            {(cell, how): partial(_loso, self.datasets[cell.dataset], cell, how, parameters) for cell, how in runs},
        )

    def low_data(self) -> dict[tuple[Cell, int], Outcome]:
        parameters, tasks = self.parameters, {}
        for cell in self.cells(parameters.low_data):
            rows = self.datasets[cell.dataset]
            for percent in parameters.percents:
                folds = halves(rows, cell.task, percent, parameters.seed)
                tasks[cell, percent] = partial(run_folds, rows, cell, folds, parameters.scaling, parameters)
        return self.workers.run("low data", tasks)

    def lodo(self) -> dict[Cell, Outcome]:
        """Each dataset is tested on a model of all the others that have its task."""
        parameters, tasks = self.parameters, {}
        rows = Rows.joined(list(self.datasets.values()))
        for cell in self.cells(parameters.lodo):
            folds = leave_dataset_out(rows, cell.task, cell.dataset)
            if len(folds[0].train):
                tasks[cell] = partial(run_folds, rows, cell, folds, parameters.scaling, parameters)
        return self.workers.run("leave one dataset out", tasks)

    def planted(self) -> dict[tuple[Cell, str], Outcome]:
        shifts = {"present": self.parameters.planted_shift, "absent": 0}
        return self.workers.run(
            "planted check",
            {
                (cell, name): self._control(cell, partial(planted, shift=shift))
                for cell in self.cells(self.parameters.planted)
                for name, shift in shifts.items()
            },
        )

    def shuffled(self) -> dict[tuple[Cell, int], Outcome]:
        return self.workers.run(
            "shuffled labels",
            {
                (cell, draw): self._control(cell, partial(shuffled_within_people, draw=draw))
                for cell in self.cells(self.parameters.shuffled)
                for draw in range(self.parameters.shuffle_draws)
            },
        )

    def _control(self, cell: Cell, alter: Callable[..., Rows]) -> Callable[[], Outcome]:
        return partial(_altered_loso, self.datasets[cell.dataset], cell, alter, self.parameters)


def _loso(rows: Rows, cell: Cell, scaling: Scaling, parameters: Parameters) -> Outcome:
    return run_folds(rows, cell, leave_one_subject_out(rows, cell.task), scaling, parameters)


def _altered_loso(rows: Rows, cell: Cell, alter: Callable[..., Rows], parameters: Parameters) -> Outcome:
    return _loso(alter(rows, cell.task, seed=parameters.seed), cell, parameters.scaling, parameters)
