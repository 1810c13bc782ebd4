"""F425's ways of cutting, on made-up recordings whose conditions differ in length and in nothing else."""

import numpy as np
import pytest
from arms import ARMS, Measurer
from cutting import cut, displaced
from feel_fixtures import MANIFEST, START, pulse, write_e4
from leakage_audit.feel.manifest_file import read_manifest
from leakage_audit.feel.repeats import summarise_repeats
from leakage_audit.feel.sessions import read_sessions
from leakage_audit.workers import SERIAL
from row_length import score, trials_of

PEOPLE = ["P1", "P2", "P3", "P4"]
SECONDS = {"bored": 200, "afraid": 60, "calm": 190, "excited": 70}


@pytest.fixture(scope="module")
def sessions(tmp_path_factory):
    root, lines = tmp_path_factory.mktemp("lengths"), ["person,start,end,condition"]
    for number, person in enumerate(PEOPLE):
        rng, start = np.random.default_rng(number), 10
        write_e4(root / "lab" / f"{person}.zip", 2 + 0.02 * rng.normal(size=4 * 540), pulse(70, 540, rng))
        for condition, seconds in SECONDS.items():
            lines.append(f"{person},{start},{(start := start + seconds)},{condition}")
    (root / "lab" / "intervals.csv").write_text("\n".join(lines) + "\n")
    (path := root / "lab.yaml").write_text(MANIFEST.format(name="lab", people=", ".join(PEOPLE)))
    return read_sessions(read_manifest(path), path, root)[0]


def test_parts_tile_an_interval_and_equal_rows_stay_inside_it(sessions):
    def first_rows(way):
        return [(span.start_s - START, span.length_s) for span in cut(sessions, way, 2)[0][:4]]

    assert first_rows("parts") == [(10, 100), (110, 100), (210, 30), (240, 30)]
    # The mean part lasts 65 s, which the shortest interval cannot hold.
    assert first_rows("equal") == [(10, 60), (150, 60), (210, 60), (210, 60)]
    assert {span.length_s for own in cut(sessions, "equal", 5) for span in own} == {26}


def test_displaced_rows_keep_only_their_length_and_label(sessions):
    spans = cut(sessions, "parts", 5)[0]
    moved = displaced(sessions[0], spans, 1)
    assert [(s.interval, s.length_s) for s in moved] == [(s.interval, s.length_s) for s in spans]
    assert abs(np.corrcoef([s.start_s for s in moved], [s.start_s for s in spans])[0, 1]) < 0.5


def test_noise_scores_through_its_length_alone_and_a_planted_rise_is_found(sessions):
    design = {"datasets": ["lab"], "tasks": ["arousal"], "signals": ["eda"], "models": ["lda"], "parts": [5]}
    trials = trials_of([design | {"arms": ["parts", "equal", "length", "planted"]}])
    measurer = Measurer(sessions, 0, SERIAL)
    kappa = {t.arm: summarise_repeats(r, 10)["kappa"] for t, r in score(trials, {"lab": measurer}, [0], SERIAL).items()}
    assert min(kappa["parts"], kappa["length"], kappa["planted"]) > 0.9
    assert abs(kappa["equal"]) < 0.3
    assert measurer.rows(ARMS["without_two"], 5, ["eda"]).features["eda"].shape == (80, 13)
