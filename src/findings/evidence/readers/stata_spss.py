"""Stata's .dta and SPSS's .sav files, as tables."""

import warnings
from decimal import Decimal
from io import BytesIO
from math import isnan
from typing import Any

import numpy as np
import pyreadstat

from findings.evidence.readers.limits import check_size, refusing_damage
from findings.evidence.readers.long_values import Column, Converted, rows_of
from findings.evidence.readers.values import from_double, plain


def read_dta(data: bytes, shown: str) -> list[dict[str, Any]]:
    with refusing_damage(shown, "Stata data"):
        return _table(pyreadstat.read_dta, data)


def read_sav(data: bytes, shown: str) -> list[dict[str, Any]]:
    with refusing_damage(shown, "SPSS data"):
        return _table(pyreadstat.read_sav, data)


def _table(read: Any, data: bytes) -> list[dict[str, Any]]:
    with warnings.catch_warnings(action="ignore"):
        _, about = read(BytesIO(data), metadataonly=True, output_format="dict")
        check_size(cells=(about.number_rows or 0) * about.number_columns)
        columns, about = read(BytesIO(data), output_format="dict")
    kinds = about.readstat_variable_types
    return rows_of({name: _column(cells, kinds[name] == "float") for name, cells in columns.items()})


def _column(cells: Any, is_single: bool) -> Column:
    def convert(part: Any) -> list[Any]:
        return [_cell(cell, is_single) for cell in part]

    return Converted(cells, convert) if all(isinstance(cell, float) for cell in cells) else convert(cells)


def _cell(cell: Any, is_single: bool) -> Any:
    if not isinstance(cell, float):
        return plain(cell)
    if isnan(cell):
        return None
    # Stata's default type has 32 bits, and its 0.1 is not 0.10000000149.
    return Decimal(str(np.float32(cell))) if is_single and not cell.is_integer() else from_double(cell)
