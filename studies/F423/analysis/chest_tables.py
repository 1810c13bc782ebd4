"""F320's design on two tables of chest features that others computed from WESAD."""

from pathlib import Path
from typing import Any

from leakage_audit.features import COMBINATIONS
from leakage_audit.felt import felt_stress
from leakage_audit.parameters import Parameters
from leakage_audit.report import audit, score_splits, summarise_splits
from leakage_audit.running import DATA
from leakage_audit.table import TableFormat, read_table
from leakage_audit.wesad.questionnaire import read_questionnaire
from leakage_audit.windows import Windows
from leakage_audit.workers import Workers

JOINED = TableFormat("subject", "condition", "start_s", "condition", positive="stress")
# The other columns of this table come from the wrist.
ATU = TableFormat("subject", "label", "start_sec", "label", ignore=["bvp_*", "scl_w_*"], positive="2", baseline="1")
PREFIXES = {
    "ecg": "ecg_",
    "eda": "eda_",
    "respiration": "resp_",
    "acceleration": "acc_",
    "temperature": "temp_",
    "emg": "emg_",
}
FELT_MEASURES = {"eda": "eda_mean", "heart_rate": "ecg_hr", "breathing": "resp_rate"}


def read_joined(data: Path = DATA) -> Windows:
    return read_table(data / "wesad_chest" / "DERIVED_joined_60s_step10.csv", JOINED)


def read_atu(data: Path = DATA) -> Windows:
    return read_table(data / "wesad_chest" / "atu_60s_step10.csv", ATU)


def sensor_groups(joined: Windows) -> dict[str, list[str]]:
    return {name: [f for f in joined.features if f.startswith(prefix)] for name, prefix in PREFIXES.items()}


def audit_chest_tables(settings: dict[str, Any], workers: Workers, data: Path = DATA) -> dict[str, Any]:
    """The whole audit on the table that has F320's six sensor groups, and the splits on the other."""
    parameters = Parameters(**settings)
    joined, atu = read_joined(data), read_atu(data)
    groups = sensor_groups(joined)
    answers = [read_questionnaire(file) for file in sorted(data.glob("wesad/S*/S*_quest.csv"))]
    whole = audit(joined, parameters, groups=groups, combinations=COMBINATIONS, workers=workers)
    whole["felt"] = felt_stress(joined, {person.person: person.stai_rise for person in answers}, FELT_MEASURES)
    splits = summarise_splits(score_splits(atu, parameters, workers), parameters)
    return {"joined": whole, "atu": {"features": list(atu.features), "windows": len(atu.layout), **splits}}
