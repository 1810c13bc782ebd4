"""Every setting that can change a result, with F320's values as the defaults."""

import json
import os
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, ValidationError

from .errors import InputError

PLAN_VARIABLE = "FINDINGS_PARAMETERS"


class Parameters(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    seed: Annotated[int, Field(ge=0, description="source of every random draw")] = 0
    window_s: Annotated[float, Field(gt=0, description="length of a window in seconds")] = 60
    step_s: Annotated[float, Field(gt=0, description="seconds from one window's start to the next")] = 15
    trees: Annotated[int, Field(ge=1, description="trees in the forest")] = 100
    leaf: Annotated[int, Field(ge=1, description="fewest windows in a leaf")] = 3
    folds: Annotated[int, Field(ge=2, description="folds of the random split")] = 5
    shifts: Annotated[tuple[NonNegativeFloat, ...], Field(description="planted shifts; 0 plants nothing")] = (0, 2)
    control_draws: Annotated[int, Field(ge=1, description="draws of the block-shuffle control")] = 100
    permutations: Annotated[int, Field(ge=1, description="block permutations for each feature group")] = 100
    bootstrap_draws: Annotated[int, Field(ge=1, description="redraws of people for an interval")] = 2000
    noise: Annotated[float, Field(ge=0, description="standard deviation of planted window noise")] = 0.3
    q: Annotated[float, Field(gt=0, lt=1, description="false discovery rate over the feature groups")] = 0.05

    @property
    def guard_s(self) -> float:
        """Time left out on each side of a block's middle: 37.5 s for F320's windows."""
        return (self.window_s + self.step_s) / 2

    @classmethod
    def from_plan(cls, flags: Mapping[str, Any] | None = None) -> Self:
        """The defaults, overridden by the running plan's parameters and by command-line flags."""
        planned, flags = _planned_values(), flags or {}
        by_plan, by_flags = cls._checked(planned, PLAN_VARIABLE), cls._checked(flags, "command line")
        for name in sorted(planned.keys() & flags.keys()):
            # Letting a flag win would leave the plan on record with a value that was not used.
            if getattr(by_plan, name) != getattr(by_flags, name):
                problem = f"{name} is {flags[name]} here but {planned[name]} in {PLAN_VARIABLE}"
                raise InputError("command line", problem, "Set it in one place.")
        return cls(**{**planned, **flags})

    @classmethod
    def _checked(cls, values: Mapping[str, Any], source: str) -> Self:
        try:
            return cls(**values)
        except ValidationError as error:
            problems = "; ".join(
                f"{found['loc'][0]} is not a parameter"
                if found["type"] == "extra_forbidden"
                else f"{found['loc'][0]} is {found['input']!r} ({found['msg']})"
                for found in error.errors()
            )
            raise InputError(source, problems, f"The parameters are {', '.join(cls.model_fields)}.") from error


def under_plan() -> bool:
    return bool(os.environ.get(PLAN_VARIABLE))


def _planned_values() -> dict[str, Any]:
    remedy = 'Write a JSON object, such as {"seed": 7}.'
    try:
        values = json.loads(os.environ.get(PLAN_VARIABLE) or "{}")
    except json.JSONDecodeError as error:
        raise InputError(PLAN_VARIABLE, f"is not JSON ({error})", remedy) from error
    if not isinstance(values, dict):
        raise InputError(PLAN_VARIABLE, "is not a JSON object", remedy)
    return values
