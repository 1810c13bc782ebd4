"""Run one of F423's analyses: `python analysis/replicate.py chest|planted|unseen|sensors OUT`."""

import sys
from pathlib import Path

from chest_tables import audit_chest_tables
from leakage_audit.running import run_planned
from logistic_gap import gaps_by_sensors
from planted_seeds import plant_over_seeds
from unseen_seeds import forest_over_seeds

ANALYSES = {
    "chest": audit_chest_tables,
    "planted": plant_over_seeds,
    "unseen": forest_over_seeds,
    "sensors": gaps_by_sensors,
}

if __name__ == "__main__":
    run_planned(ANALYSES[sys.argv[1]], Path(sys.argv[2]))
