"""Run one of F423's two analyses: `python analysis/replicate.py chest|planted OUT`."""

import json
import os
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parents[2] / "F320" / "analysis"))
    from chest_tables import audit_chest_tables
    from leakage_audit.errors import InputError
    from leakage_audit.output import write_result
    from leakage_audit.workers import Workers
    from planted_seeds import plant_over_seeds

    analysis = {"chest": audit_chest_tables, "planted": plant_over_seeds}[sys.argv[1]]
    try:
        result = analysis(json.loads(os.environ["FINDINGS_PARAMETERS"]), Workers(os.cpu_count() or 1, progress=True))
        write_result(result, Path(sys.argv[2]))
    except InputError as error:
        raise SystemExit(str(error)) from None
