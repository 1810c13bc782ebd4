"""A file that keeps fewer digits than the paper prints can neither bear a number out nor contradict it."""

import numpy as np

from findings.matching.facts.index import COLUMN, RECORD, FactIndex
from findings.matching.leads import Lead
from findings.matching.places import ROUNDING, Place


def is_too_coarse(index: FactIndex, place: Place, lead: Lead) -> bool:
    if place.is_bound or place.fits(lead.value):
        return False
    stored = np.array([lead.stored])
    if lead.fact >= 0 and not index.is_quoted[lead.fact]:
        # One value may end in zeros by chance; all of its column do not.
        column, record = (index.members(kinship, lead.fact) for kinship in (COLUMN, RECORD))
        stored = index.value[column if len(column) > 1 else record]
    for step in (10 * place.unit, 100 * place.unit, 1000 * place.unit):
        steps = stored * 10.0**lead.power / step
        if (
            np.allclose(steps, steps.round(), rtol=0, atol=1e-6)
            and abs(lead.value) >= step
            and abs(abs(lead.value) - place.size) <= step * ROUNDING
        ):
            return True
    return False
