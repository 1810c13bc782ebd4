"""Did people who reported a larger rise in anxiety also change more in the body?"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from .windows import Windows


def felt_stress(windows: Windows, stai_rise: Mapping[str, float], measures: Mapping[str, str]) -> dict[str, Any]:
    """Spearman's rho, across people, of the STAI rise with each measure's change from baseline to positive windows.

    `measures` maps a name in the result to a feature. A person who lacks either side of a pair is left out of it.
    """
    if windows.baseline is None:
        raise ValueError("felt stress needs windows with a baseline block")
    layout, features = windows.layout, windows.features
    resting = layout.block == windows.baseline
    change = (
        features[layout.label].groupby(layout.person[layout.label]).mean()
        - features[resting].groupby(layout.person[resting]).mean()
    )
    rise = pd.Series(dict(stai_rise), dtype=float)
    return {"stai_rise": float(rise.mean())} | {
        name: _rank_correlation(rise, change[feature]) for name, feature in measures.items()
    }


def _rank_correlation(first: pd.Series, second: pd.Series) -> dict[str, float]:
    pairs = pd.concat([first, second], axis=1).dropna().to_numpy()
    if len(pairs) < 3 or not np.ptp(pairs, axis=0).all():
        return {"rho": math.nan, "p": math.nan}
    found = spearmanr(pairs[:, 0], pairs[:, 1])
    return {"rho": float(found.statistic), "p": float(found.pvalue)}
