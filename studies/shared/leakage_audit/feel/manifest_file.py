"""Read a manifest from YAML, with the line of whatever is wrong."""

from collections.abc import Sequence
from pathlib import Path

import yaml
from pydantic import ValidationError

from ..errors import InputError
from ..files import read_text
from .manifest import Manifest
from .schema import complaint

SEE_MANUAL = 'See "Adding a dataset" in docs/feel.md.'


class _SpelledLoader(yaml.BaseLoader):
    """Keeps every scalar as text, so that person 010 is not eight, and refuses a key that would hide another."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[object, object]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return dict(super().construct_mapping(node, deep).items())


def read_manifest(path: Path) -> Manifest:
    text = read_text(path)
    try:
        return Manifest.model_validate(yaml.load(text, _SpelledLoader))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        remedy = 'Indent with spaces, give each key once, and put a path that holds {person} in "quotes".'
        raise InputError(path, f"this is not valid YAML: {error.problem}", remedy, line) from error
    except yaml.YAMLError as error:
        raise InputError(path, "holds a character that YAML forbids", "Save it as UTF-8 text.") from error
    except ValidationError as error:
        root = yaml.compose(text, _SpelledLoader)
        # A list whose only item is wrong is also reported as too short.
        causes = [found for found in error.errors() if found["type"] != "too_short" or not found["input"]]
        located = sorted((_line(root, found["loc"]), complaint(found)) for found in causes or error.errors())
        (line, first), *others = located
        problem = first + "".join(f"\n{path}:{number}: error: {other}" for number, other in others)
        raise InputError(path, problem, SEE_MANUAL, line) from error


def _line(node: yaml.Node | None, keys: Sequence[str | int]) -> int:
    """The line of the deepest of these nested keys that the file has."""
    line = 0
    for key in keys:
        if isinstance(node, yaml.MappingNode):
            for name, value in node.value:
                if name.value == key:
                    line, node = name.start_mark.line, value
        elif isinstance(node, yaml.SequenceNode) and isinstance(key, int) and key < len(node.value):
            line, node = node.value[key].start_mark.line, node.value[key]
    return line + 1
