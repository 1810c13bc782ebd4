"""What the manifests and the parameters have in common: strict schemas with readable complaints."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import ErrorDetails

KEY_PATTERN = r"^[a-z][a-z0-9_]*$"
Key = Annotated[str, Field(pattern=KEY_PATTERN)]
"""A name that becomes a key of the result, where a paper's expressions read it after a dot."""

KEY_RULE = "lower-case letters, digits and underscores"


class Schema(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, str_strip_whitespace=True)


def complaint(error: ErrorDetails) -> str:
    place = ".".join(str(part) for part in error["loc"] if part != "[key]") or "the top level"
    match error["type"]:
        case "extra_forbidden":
            return f"{place} is not a known key"
        case "missing":
            return f"{place} is missing"
        case "string_pattern_mismatch":
            return f"{place}: the name {error['input']!r} may hold only {KEY_RULE}"
        case "model_type" | "dict_type" | "model_attributes_type":
            return f"{place} should hold keys with values"
        case "tuple_type":
            return f"{place} should be a list, such as [first, second]"
    return f"{place}: {error['msg'].removeprefix('Value error, ')}"
