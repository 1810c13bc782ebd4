"""Each arm of the experiment: how its rows are cut, and what the model is shown of them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
from cutting import Span, Way, cut, displaced
from leakage_audit.feel.features import EDA_FEATURES
from leakage_audit.feel.rows import Matrix, Rows
from leakage_audit.feel.sessions import Session
from leakage_audit.workers import Workers
from measuring import measure_eda, measure_ppg

LENGTH_FEATURES = [EDA_FEATURES.index(name) for name in ("entropy", "absolute_sum")]
Samples = Literal["real", "displaced", "planted"]


class Arm(NamedTuple):
    way: Way
    samples: Samples = "real"
    shown: Literal["features", "without_two", "length"] = "features"


ARMS = {
    "minutes": Arm("minutes"),
    "parts": Arm("parts"),
    "equal": Arm("equal"),
    "without_two": Arm("parts", shown="without_two"),
    "length": Arm("parts", shown="length"),
    "displaced": Arm("parts", "displaced"),
    "displaced_equal": Arm("equal", "displaced"),
    "planted": Arm("equal", "planted"),
}


class Measurer:
    """Makes one dataset's rows for any arm, and measures each set of samples once."""

    def __init__(self, sessions: Sequence[Session], seed: int, workers: Workers) -> None:
        self.sessions, self.seed, self.workers = sessions, seed, workers
        self._measured: dict[tuple[Way, int, Samples, str], Matrix] = {}

    def rows(self, arm: Arm, parts: int, channels: Sequence[str]) -> Rows:
        """What `arm` shows of the skin's features stands under `eda`, even where that is only a length."""
        spans = cut(self.sessions, arm.way, parts)
        every = [(session, span) for session, own in zip(self.sessions, spans, strict=True) for span in own]
        if arm.shown == "length":
            features = {"eda": np.array([[span.length_s] for _, span in every], dtype=np.float32)}
        else:
            features = {channel: self._features(arm, parts, channel, spans) for channel in channels}
        if arm.shown == "without_two":
            features["eda"] = np.delete(features["eda"], LENGTH_FEATURES, axis=1)
        return Rows(
            np.array([session.dataset for session, _ in every]),
            np.array([session.person for session, _ in every]),
            np.array([session.names[span.interval] for session, span in every]),
            {
                task: np.array([session.labels[span.interval][task] for session, span in every])
                for task in self.sessions[0].labels[0]
            },
            features,
            {},
        )

    def _features(self, arm: Arm, parts: int, channel: str, spans: list[list[Span]]) -> Matrix:
        if (key := (arm.way, parts, arm.samples, channel)) not in self._measured:
            tasks = {
                session: self._task(session, own, arm.samples, channel)
                for session, own in zip(self.sessions, spans, strict=True)
                if own
            }
            title = f"{self.sessions[0].dataset}, {' '.join(map(str, key))}"
            self._measured[key] = np.concatenate(list(self.workers.run(title, tasks).values()))
        return self._measured[key]

    def _task(self, session: Session, spans: list[Span], samples: Samples, channel: str) -> Callable[[], Matrix]:
        if samples != "real":
            spans = displaced(session, spans, self.seed)
        if channel == "ppg":
            return partial(measure_ppg, session.recording.ppg, spans)
        planted = [session.labels[span.interval]["arousal"] for span in spans] if samples == "planted" else None
        return partial(measure_eda, session.recording.eda, spans, planted)
