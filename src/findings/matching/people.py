"""Expressions that pick one person out of a table."""

from functools import lru_cache

from findings.base.patterns import lazy
from findings.evidence.records import tables_in

_STRING = r'"(?:[^"\\]|\\.)*"'
_TEST = lazy(rf"(?:\.(\w+)|\[({_STRING})\]) == ({_STRING}|[-\w.]+)")
_NO_ONE = ("age", "sex", "gender", "id")
"""Columns that tables of people have, and that pick out a group or anything at all."""


def keys_in(expression: str) -> list[tuple[str, str]]:
    """Each column by which it picks rows, and the value that it asks for, without quotes."""
    return [((name or quoted).strip('"'), key.strip('"')) for name, quoted, key in _TEST.findall(expression)]


def people_in(expression: str) -> list[str]:
    return [key for column, key in keys_in(expression) if _names_people(column)]


@lru_cache(maxsize=1_024)
def _names_people(column: str) -> bool:
    return column.lower() not in _NO_ONE and any(table.could_name_people for table in tables_in([{column: ""}]))
