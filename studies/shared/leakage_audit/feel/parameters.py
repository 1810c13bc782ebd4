"""Every setting that can change a result."""

import os
from collections.abc import Iterable, Mapping
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, ValidationError, model_validator

from ..errors import InputError
from ..parameters import PLAN_VARIABLE
from .manifest import QUADRANTS
from .models import BUILT_IN, Model
from .rows import Signals
from .schema import Key, Schema, complaint
from .segments import Sampling

Scaling = Literal["training", "own"]
ANALYSES = ("loso", "low_data", "lodo", "compare_scaling", "planted", "shuffled")


class Selection(Schema):
    """Some cells of the table of results. An empty list stands for all."""

    datasets: tuple[Key, ...] = ()
    tasks: tuple[Key, ...] = ()
    signals: tuple[Signals, ...] = ()
    models: tuple[Key, ...] = ()

    def holds(self, dataset: str, task: str, signals: str, model: str) -> bool:
        pairs = ((dataset, self.datasets), (task, self.tasks), (signals, self.signals), (model, self.models))
        return all(not chosen or name in chosen for name, chosen in pairs)


Selections = tuple[Selection, ...]


class Parameters(Selection):
    """The inherited lists narrow the whole run. Each analysis covers the cells that any of its selections holds."""

    seed: NonNegativeInt = 0
    labels: Literal["real", "shuffled"] = "real"
    people: Annotated[int, Field(ge=2)] | None = None
    estimators: dict[Key, Model] = Field(default_factory=dict)
    scaling: Scaling = "training"

    segment_s: Annotated[int, Field(ge=20)] = 60
    eda_hz: Annotated[int, Field(ge=2)] = 4
    ppg_hz: Annotated[int, Field(ge=20)] = 64
    raw_samples: Annotated[int, Field(ge=2)] = 60
    raw_training_windows: Annotated[int, Field(ge=10)] = 2000

    percents: Annotated[tuple[Annotated[int, Field(ge=1, le=100)], ...], Field(min_length=1)] = (5, 25, 50)
    bootstrap_draws: PositiveInt = 2000
    shuffle_draws: PositiveInt = 20
    planted_shift: PositiveFloat = 8

    loso: Selections = (Selection(),)
    low_data: Selections = (Selection(),)
    lodo: Selections = (Selection(),)
    compare_scaling: Selections = (
        Selection(datasets=("wesad",)),
        Selection(signals=("both",), models=("forest", "lda")),
    )
    planted: Selections = (
        Selection(datasets=("wesad",), tasks=("arousal", QUADRANTS), signals=("both",)),
        Selection(signals=("both",), models=("lda",)),
    )
    shuffled: Selections = (
        Selection(datasets=("wesad",), tasks=("arousal",), signals=("both",), models=("forest",)),
        Selection(signals=("both",), models=("lda",)),
    )

    @model_validator(mode="after")
    def _window_fits(self) -> Self:
        if self.raw_samples > self.segment_s * min(self.eda_hz, self.ppg_hz):
            raise ValueError("a window of raw_samples is longer than a segment")
        return self

    @property
    def sampling(self) -> Sampling:
        return Sampling(self.segment_s, self.eda_hz, self.ppg_hz)

    @property
    def chosen_models(self) -> dict[str, Model]:
        known = BUILT_IN | self.estimators
        return {name: model for name, model in known.items() if not self.models or name in self.models}

    @classmethod
    def from_plan(cls) -> Self:
        try:
            return cls.model_validate_json(os.environ.get(PLAN_VARIABLE) or "{}")
        except ValidationError as error:
            problems = "; ".join(map(complaint, error.errors()))
            raise InputError(PLAN_VARIABLE, problems, f"The parameters are {', '.join(cls.model_fields)}.") from error

    def require_known(self, names: Mapping[str, Iterable[str]]) -> None:
        """Refuse a misspelt name, which would otherwise select nothing. `names` lists what each field may hold."""
        given = [selection for name in ANALYSES if name in self.model_fields_set for selection in getattr(self, name)]
        for field, known in names.items():
            for selection in (self, *given):
                if unknown := sorted(set(getattr(selection, field)) - set(known)):
                    problem = f"{field} names {unknown[0]}, which does not exist"
                    raise InputError(PLAN_VARIABLE, problem, f"Choose from: {', '.join(known)}.")
