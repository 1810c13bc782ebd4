"""From a WESAD download to F320's result."""

import time
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..features import COMBINATIONS, FEATURE_NAMES, SENSORS, window_features
from ..felt import felt_stress
from ..files import File
from ..parameters import Parameters
from ..report import audit, require_auditable
from ..windows import Layout, Windows
from ..workers import SERIAL, Workers
from .download import PersonFiles, find_people
from .protocol import BASELINE, condition_blocks
from .questionnaire import RESTORE, Questionnaire, read_questionnaire
from .respiban import read_respiban

FELT_MEASURES = {"eda": "eda_mean", "heart_rate": "ecg_hr", "breathing": "resp_breaths"}
SHORTEST_WINDOW_S = 5


def audit_wesad(path: Path, parameters: Parameters, workers: Workers = SERIAL) -> dict[str, Any]:
    began = time.perf_counter()
    people = {files: _own_questionnaire(files) for files in find_people(path)}
    windows = chest_windows(people, parameters, workers)
    features_s = time.perf_counter() - began
    require_auditable(windows, path)
    result = audit(windows, parameters, groups=SENSORS, combinations=COMBINATIONS, workers=workers)
    rises = {answers.person: answers.stai_rise for answers in people.values()}
    result["felt"] = felt_stress(windows, rises, FELT_MEASURES)
    result["seconds"]["features"] = features_s
    return result


def chest_windows(
    people: Mapping[PersonFiles, Questionnaire], parameters: Parameters, workers: Workers = SERIAL
) -> Windows:
    """Everyone's complete windows. A worker holds one recording at a time."""
    if parameters.window_s < SHORTEST_WINDOW_S:
        problem = f"window_s is {parameters.window_s:g}, too short to hold a few heartbeats"
        raise InputError("parameters", problem, f"Use {SHORTEST_WINDOW_S} or more.")
    tasks = {files: partial(_person_features, files.chest, answers, parameters) for files, answers in people.items()}
    features = pd.concat(workers.run("recordings", tasks).values(), ignore_index=True)
    blocks = [
        block
        for answers in people.values()
        for block in condition_blocks(answers, parameters.window_s, parameters.step_s)
    ]
    return Windows(Layout.from_blocks(blocks, parameters.step_s), features, BASELINE).complete()


def _own_questionnaire(files: PersonFiles) -> Questionnaire:
    answers = read_questionnaire(files.questionnaire)
    if answers.person != files.person:
        raise InputError(files.questionnaire, f"its Subj row says {answers.person}, not {files.person}", RESTORE)
    return answers


def _person_features(chest: File, answers: Questionnaire, parameters: Parameters) -> pd.DataFrame:
    recording = read_respiban(chest)
    tables = [pd.DataFrame(columns=FEATURE_NAMES, dtype=float)]
    for block in condition_blocks(answers, parameters.window_s, parameters.step_s):
        end_s = answers.conditions[block.name].end_s
        if end_s > recording.duration_s:
            problem = f"the recording ends at {recording.duration_s:.0f} s, but {block.name} runs to {end_s} s"
            raise InputError(chest, problem, RESTORE)
        if block.windows:
            starts_s = parameters.step_s * np.arange(block.windows)
            tables.append(window_features(recording.between(block.start_s, end_s), starts_s, parameters.window_s))
    return pd.concat(tables, ignore_index=True)
