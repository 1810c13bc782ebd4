"""F426's networks and its contrastive model, on made-up rows. They need the `networks` extra, which CI leaves out."""

import numpy as np
import pytest
from leakage_audit.feel.repeats import summarise_repeats
from leakage_audit.feel.rows import Rows

pytestmark = pytest.mark.slow

DATASETS = {"wesad": ("baseline", "stress"), "physionet_stress": ("Baseline", "TMCT"), "stress_predict": ("0", "1")}
SETTINGS = {
    "networks": {"steps": 100, "rate": 0.005},
    "raw_training_windows": 1000,
    "planted_shift": 8,
    "bootstrap_draws": 10,
}


@pytest.fixture(scope="module")
def score():
    pytest.importorskip("torch", reason="needs the networks extra")
    from contrastive import Schedule
    from language import text_encoder, words_for
    from paradigms import parameters_of
    from trials import Bench, Trial

    places = [(dataset, person, interval) for dataset in DATASETS for person in range(10) for interval in range(8)] * 3
    intervals = ["/".join(map(str, place)) for place in places]
    rows = Rows(
        np.array([dataset for dataset, _, _ in places]),
        np.array([f"{dataset}/{person}" for dataset, person, _ in places]),
        np.array(intervals),
        {"arousal": np.array([interval % 2 for _, _, interval in places]), "valence": np.full(len(places), -1)},
        {},
        {name: np.zeros((len(places), 120), dtype=np.float32) for name in ("eda", "ppg")},
    )
    conditions = {name: DATASETS[place[0]][place[2] % 2] for name, place in zip(intervals, places, strict=True)}
    words = words_for(rows, conditions, text_encoder("sentence-transformers/all-MiniLM-L6-v2", "main"))
    schedules = {"pretraining": Schedule(200, 0.003), "tuning": Schedule(100, 0.003)}
    bench = Bench(rows, words, parameters_of(SETTINGS), schedules)

    def kappa(inputs, regime, model):
        trial = Trial(inputs, regime, "wesad", "arousal", "both", 100, model)
        return summarise_repeats([bench.run(trial, 0)], 10)["kappa"]

    return kappa


@pytest.mark.parametrize(
    ("regime", "model"),
    [
        *(("halves", model) for model in ("resnet", "lstm", "raw_resnet", "raw_lstm", "tuned", "untrained")),
        ("dataset", "zero_shot"),
        ("third", "tuned"),
    ],
)
def test_each_model_finds_what_is_planted_and_nothing_else(score, regime, model):
    assert score("planted", regime, model) > 0.85
    assert abs(score("empty", regime, model)) < 0.35


@pytest.mark.parametrize("model", ["resnet", "tuned"])
def test_a_seed_gives_the_same_score_again(score, model):
    assert score("empty", "halves", model) == score("empty", "halves", model)
