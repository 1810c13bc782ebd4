"""Read SX_respiban.txt, the chest recording, and convert it to the units of WESAD's readme."""

import io
import json
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..errors import InputError
from ..features import ChestSignals
from ..files import File, open_bytes

CHANNELS = ["ECG", "EDA", "EMG", "TEMP", "XYZ", "XYZ", "XYZ", "RESPIRATION"]
HEADER_LINES = 3
LEVELS = 2**16
LOWEST_RATE_HZ = 100
# Counts stay 16-bit until a block is asked for: as floats, a whole recording would take four times the memory.
ROW = np.dtype([("counter", np.int64), ("digital", np.int32), ("counts", np.uint16, len(CHANNELS))])
RESTORE = "Restore the file from the WESAD download."


@dataclass(frozen=True, eq=False)
class Recording:
    rate: float
    counts: NDArray[np.uint16]
    """One row a sample, one column for each of CHANNELS."""

    @property
    def duration_s(self) -> float:
        return len(self.counts) / self.rate

    def between(self, start_s: float, end_s: float) -> ChestSignals:
        counts = self.counts[round(start_s * self.rate) : round(end_s * self.rate)]
        ecg, eda, emg, temperature, x, y, z, respiration = np.ascontiguousarray(counts.T, dtype=np.float64)
        return ChestSignals(
            rate=self.rate,
            ecg_mv=(ecg / LEVELS - 0.5) * 3,
            eda_us=eda / LEVELS * 3 / 0.12,
            emg_mv=(emg / LEVELS - 0.5) * 3,
            temperature_c=_celsius(temperature),
            acceleration_g=(np.column_stack([x, y, z]) - 28000) / (38000 - 28000) * 2 - 1,
            respiration_percent=(respiration / LEVELS - 0.5) * 100,
        )


def read_respiban(file: File) -> Recording:
    with _open_text(file) as text:
        rate, columns = _read_header(text, file)
        try:
            with warnings.catch_warnings(action="ignore", category=UserWarning):  # no rows: reported below
                rows = np.loadtxt(text, dtype=ROW, comments=None, ndmin=1)
        except ValueError as error:
            raise _first_bad_row(file) from error
    if not len(rows):
        raise InputError(file, "holds a header and no samples", RESTORE)
    return Recording(rate, rows["counts"][:, columns])


@contextmanager
def _open_text(file: File) -> Iterator[IO[str]]:
    with open_bytes(file) as stream:
        try:
            yield io.TextIOWrapper(stream, encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            raise InputError(file, "is not UTF-8 text", RESTORE) from error


def _read_header(text: IO[str], file: File) -> tuple[float, list[int]]:
    """The sampling rate, and the column of each of CHANNELS."""
    title, description, end = (text.readline().strip() for _ in range(HEADER_LINES))
    if not title.startswith("# OpenSignals"):
        raise InputError(file, "does not begin with '# OpenSignals Text File Format'", RESTORE, 1)
    try:
        (device,) = json.loads(description.removeprefix("#")).values()
        sensors, rate, bits = list(device["sensor"]), float(device["sampling rate"]), set(device["resolution"])
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        problem = "the header does not give one device's sensors, sampling rate and resolution"
        raise InputError(file, problem, RESTORE, 2) from error
    if sorted(map(str, sensors)) != sorted(CHANNELS):
        raise InputError(file, f"the sensors are {sensors}, not {CHANNELS}", RESTORE, 2)
    if bits != {16} or not rate >= LOWEST_RATE_HZ:
        raise InputError(file, f"the channels are not all 16-bit at {LOWEST_RATE_HZ} Hz or more", RESTORE, 2)
    if end != "# EndOfHeader":
        raise InputError(file, "expected '# EndOfHeader'", RESTORE, 3)
    # XYZ names three columns, so a name alone is no key; the sort is stable and keeps the axes in order.
    return rate, sorted(range(len(sensors)), key=lambda column: CHANNELS.index(sensors[column]))


def _first_bad_row(file: File) -> InputError:
    """Read again, slowly, for the line that the fast reader stopped at."""
    width = 2 + len(CHANNELS)
    with _open_text(file) as text:
        for line, content in enumerate(text, start=1):
            cells = content.split()
            if line <= HEADER_LINES or not cells:
                continue
            if len(cells) != width:
                return InputError(file, f"this row has {len(cells)} values, not {width}", RESTORE, line)
            for column, cell in enumerate(cells):
                if not cell.isdecimal() or (column >= 2 and int(cell) >= LEVELS):
                    return InputError(file, f"{cell!r} is not a count from 0 to {LEVELS - 1}", RESTORE, line)
    return InputError(file, f"its rows are not {width} whole numbers each", RESTORE)


def _celsius(counts: Floats) -> Floats:
    """The thermistor's Steinhart-Hart equation; NaN at either end of the range, where it has no value."""
    volts = 3 * np.where((counts > 0) & (counts < LEVELS - 1), counts, np.nan) / (LEVELS - 1)
    log_ohms = np.log(10_000 * volts / (3 - volts))
    return np.asarray(1 / (1.12764514e-3 + 2.34282709e-4 * log_ohms + 8.77303013e-8 * log_ohms**3) - 273.15)
