"""The ways to cut a dataset's labelled intervals into rows."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from leakage_audit.feel.segments import segment_starts
from leakage_audit.feel.sessions import Session
from leakage_audit.randomness import stream

Way = Literal["minutes", "parts", "equal"]
# Keeps a row that ends with its recording from being rounded past the last sample.
MARGIN_S = 1


class Span(NamedTuple):
    interval: int
    """Its place among its session's intervals."""
    start_s: float
    length_s: float


def cut(sessions: Sequence[Session], way: Way, parts: int) -> list[list[Span]]:
    """Each session's rows.

    `minutes` lays rows of 60 s end to end. `parts` divides each interval evenly, so a row's length follows the
    interval's. `equal` has the same number of rows, spread over the interval, but all of one length; they may overlap.
    """
    bounds = [_bounds(session) for session in sessions]
    lengths = [end_s - start_s for own in bounds for start_s, end_s in own]
    common_s = min(float(np.mean(lengths)) / parts, min(lengths))

    def spans(number: int, start_s: float, end_s: float) -> list[Span]:
        if way == "minutes":
            return [Span(number, at, 60) for at in segment_starts(start_s, end_s, 60)]
        length_s = (end_s - start_s) / parts if way == "parts" else common_s
        starts = np.linspace(start_s, end_s - length_s, parts) if parts > 1 else [(start_s + end_s - length_s) / 2]
        return [Span(number, float(at), length_s) for at in starts]

    return [[span for number, bound in enumerate(own) for span in spans(number, *bound)] for own in bounds]


def displaced(session: Session, spans: Sequence[Span], seed: int) -> list[Span]:
    """Each row keeps its label and its length, but takes its samples from anywhere in the person's recording."""
    rng, (first_s, last_s) = stream(seed, f"displaced {session.person}"), _recorded(session)
    return [span._replace(start_s=rng.uniform(first_s, last_s - span.length_s)) for span in spans]


def _bounds(session: Session) -> list[tuple[float, float]]:
    first_s, last_s = _recorded(session)
    return [(max(found.start_s, first_s), min(found.end_s, last_s)) for found in session.intervals]


def _recorded(session: Session) -> tuple[float, float]:
    eda, ppg = session.recording.eda, session.recording.ppg
    return max(eda.start_s, ppg.start_s) + MARGIN_S, min(eda.end_s, ppg.end_s) - MARGIN_S
