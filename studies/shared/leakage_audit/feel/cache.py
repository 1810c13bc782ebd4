"""Keep measured segments on disk, under a hash of the samples, the settings and the code that measured them."""

import os
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import joblib
import numpy as np

from ..errors import InputError
from .segments import MEASURED, Measurements, Sampling, measure_segments
from .signals import Recording

FEATURE_CODE = ("damage.py", "features.py", "segments.py", "signals.py")
FEATURE_LIBRARIES = ("neurokit2", "numpy", "pandas", "scikit-learn", "scipy")


@cache
def code_hash() -> str:
    code = [Path(__file__).with_name(name).read_bytes() for name in FEATURE_CODE]
    return str(joblib.hash((code, [version(name) for name in FEATURE_LIBRARIES]), "sha1"))


def cached_segments(recording: Recording, starts_s: Sequence[float], sampling: Sampling, folder: Path) -> Measurements:
    # A worker gets long signals as memory maps, which must not change the key.
    key = joblib.hash((recording, list(starts_s), tuple(sampling), code_hash()), "sha1", coerce_mmap=True)
    path = folder / f"{key}.npz"
    # An entry that is absent or was cut short is measured again.
    with suppress(OSError, ValueError, EOFError, KeyError, zipfile.BadZipFile), path.open("rb") as stream:
        stored = np.load(stream)
        return {name: stored[name] for name in ("damage", *MEASURED)}
    measured = measure_segments(recording, starts_s, sampling)
    partial = path.with_suffix(f".{os.getpid()}.npz")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        np.savez(partial, allow_pickle=False, **measured)
        partial.replace(path)
    except OSError as error:
        raise InputError(folder, f"cannot hold the cache ({error.strerror})", "Choose another --cache.") from error
    return measured
