"""Numbers that agree with an older copy of a file, and not with the current one."""

import re
from dataclasses import replace
from functools import lru_cache

import numpy as np

from findings.matching.facts.index import SUPERSEDED, FactIndex
from findings.matching.leads import Lead, Trace, lead_to
from findings.matching.places import Place


def with_other_runs(index: FactIndex, place: Place, trace: Trace) -> Trace:
    if trace.state not in ("matches", "disagrees") or (lead := trace.leads[0]).fact < 0:
        return trace
    twins = [lead_to(index, twin, lead.power, lead.why) for twin in _twins(index, lead.fact)]
    is_old = [bool(index.is_superseded[index.origin[each.fact]]) for each in (lead, *twins)]
    if trace.state == "disagrees":
        older = next(
            (twin for twin, old in zip(twins, is_old[1:], strict=True) if old and place.fits(twin.value)), None
        )
        return replace(trace, leads=[_outdated(lead, older), older]) if older else trace
    current = [twin for twin, old in zip(twins, is_old[1:], strict=True) if not old]
    if not is_old[0] or not current:
        return trace
    if agreeing := next((twin for twin in current if place.fits(twin.value)), None):
        return replace(trace, leads=[agreeing, *trace.leads])
    # A short number fits some old value too easily.
    is_telling = len(current) == 1 and (trace.is_firm or place.figures > 2)
    return replace(
        trace,
        state="disagrees" if is_telling else "possible",
        leads=[_outdated(current[0], lead), lead] if is_telling else trace.leads,
    )


def _outdated(current: Lead, older: Lead) -> Lead:
    return replace(current, why=f"it matches `{older.files[0]}`, not `{current.files[0]}`", older=older.files)


def _twins(index: FactIndex, fact: int) -> list[int]:
    """The same fact in the other copies of its file."""
    own = int(index.origin[fact])
    shifts = [
        index.origin_identity[other] - index.origin_identity[own]
        for other in _copies(index).get(own, ())
        if other != own
    ]
    return [twin for twin in index.find(index.identity(fact) + np.array(shifts, np.int64)).tolist() if twin >= 0]


@lru_cache(maxsize=1)
def _copies(index: FactIndex) -> dict[int, list[int]]:
    """Files of one name, but for words such as `old`, of which some are marked as superseded."""
    alike: dict[str, list[int]] = {}
    for at, origin in enumerate(index.origins):
        alike.setdefault(re.sub(r"[\W_]+", "", SUPERSEDED.sub("", origin.name.rpartition("/")[2])), []).append(at)
    return {at: copies for copies in alike.values() if index.is_superseded[copies].any() for at in copies}
