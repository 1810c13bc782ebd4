"""Splits, scaling, balancing, metrics and controls."""

from dataclasses import replace
from typing import Any

import numpy as np
import pytest
from feel_fixtures import Spy
from leakage_audit.errors import InputError
from leakage_audit.feel import metrics
from leakage_audit.feel.controls import planted, shuffled_across_people, shuffled_within_people
from leakage_audit.feel.departures import averaged_gaps, gaps
from leakage_audit.feel.experiments import Experiments
from leakage_audit.feel.fitting import Cell, balanced, run_folds
from leakage_audit.feel.inputs import RawInputs
from leakage_audit.feel.models import Model
from leakage_audit.feel.parameters import Parameters, Scaling, Selection
from leakage_audit.feel.rows import Rows
from leakage_audit.feel.splits import Fold, halves, leave_dataset_out, leave_one_subject_out
from leakage_audit.feel.summaries import estimate, summarise_people, summarise_pooled
from sklearn.metrics import accuracy_score, cohen_kappa_score, f1_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline

DEFAULTS = Parameters()


def noise_rows(dataset: str = "lab", people: int = 6) -> Rows:
    """Each person has eight intervals of five segments; two of them are high."""
    rng, count = np.random.default_rng(people), 40 * people
    person = np.repeat([f"{dataset}/P{number}" for number in range(people)], 40)
    return Rows(
        np.full(count, dataset),
        person,
        np.array([f"{name}/{row // 5}" for row, name in enumerate(person)]),
        {"arousal": np.tile(np.repeat([0, 1, 0, 0, 0, 1, 0, 0], 5), people)},
        {name: rng.standard_normal((count, 3), dtype=np.float32) for name in ("eda", "ppg")},
        {name: rng.standard_normal((count, size), dtype=np.float32) for name, size in (("eda", 120), ("ppg", 240))},
    )


def shown(rows: Rows, scaling: Scaling = "training", **model: Any) -> tuple[Any, Any, Any]:
    """The training values, training labels and test values that a plug-in sees when P0 is held out."""
    parameters = Parameters(estimators={"spy": Model(estimator="feel_fixtures:Spy", **model)})
    run_folds(
        rows, Cell("lab", "arousal", "both", "spy"), leave_one_subject_out(rows, "arousal")[:1], scaling, parameters
    )
    return Spy.shown.pop()


def test_no_person_or_dataset_is_on_both_sides() -> None:
    rows = noise_rows(people=7)
    for folds in (leave_one_subject_out(rows, "arousal"), *(halves(rows, "arousal", n, 0) for n in (5, 25, 50))):
        assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(len(rows)))
        assert not any(set(rows.person[fold.train]) & set(rows.person[fold.test]) for fold in folds)
    joined = Rows.joined([rows, noise_rows("field", 3), replace(noise_rows("other", 2), labels={})])
    (fold,) = leave_dataset_out(joined, "arousal", "field")
    assert (set(joined.dataset[fold.train]), set(joined.dataset[fold.test])) == ({"lab"}, {"field"})


def test_a_leaking_fold_is_never_fitted() -> None:
    rows, leaking = noise_rows(), Fold(np.arange(0, 240, 2), np.arange(1, 240, 2))
    with pytest.raises(ValueError, match="lab/P0 is on both sides"):
        run_folds(rows, Cell("lab", "arousal", "eda", "lda"), [leaking], "training", DEFAULTS)


def test_low_data_takes_a_nested_share_of_each_class() -> None:
    rows = noise_rows(people=8)
    trains = [halves(rows, "arousal", percent, 0)[0].train for percent in (1, 5, 25, 50)]
    assert [np.bincount(rows.labels["arousal"][train]).tolist() for train in trains] == [
        [2, 2],
        [6, 2],
        [30, 10],
        [60, 20],
    ]
    assert set(trains[1]) < set(trains[2]) < set(trains[3])


@pytest.mark.parametrize("kind", ["features", "raw"])
@pytest.mark.parametrize("balance", ["oversample", "smote"])
def test_the_held_out_person_does_not_touch_training(kind: str, balance: str) -> None:
    rows, changed = noise_rows(), noise_rows()
    for values in (*changed.features.values(), *changed.raw.values()):
        values[1:40] *= 100
    changed.labels["arousal"][:40] = 1
    (train, labels, test), (train_after, _, test_after) = (
        shown(r, input=kind, balance=balance) for r in (rows, changed)
    )
    each = 7 if kind == "raw" else 1
    assert (np.bincount(labels).tolist(), len(test)) == ([150 * each, 150 * each], 40 * each)
    np.testing.assert_array_equal(train, train_after)
    np.testing.assert_array_equal(test[0], test_after[0])
    # Scaled FEEL's way, the same unchanged row depends on the person's other rows.
    assert not np.allclose(*(shown(r, "own", input=kind)[2][0] for r in (rows, changed)))


def test_each_scaling_spans_the_rows_that_it_names() -> None:
    rows = noise_rows()
    rows.features["eda"][:40] += 50
    train, _, test = shown(rows, "training")
    assert (train.min(), train.max()) == pytest.approx((0, 1), abs=1e-6)
    assert test[:, 0].min() > 5
    own = shown(rows, "own")[2]
    assert (own[:, 0].min(), own[:, 0].max()) == pytest.approx((0, 1), abs=1e-5)
    windows = shown(rows, "own", input="raw_channels")[2]
    assert windows.shape == (280, 2, 60)
    assert (windows.mean(), windows.std()) == pytest.approx((0, 1), abs=0.03)


def test_raw_windows_overlap_by_half_inside_a_segment() -> None:
    rows = noise_rows()
    windows = RawInputs(rows, "eda", "training", DEFAULTS).windows
    np.testing.assert_array_equal(windows[3, 0], [rows.raw["eda"][3, start : start + 60] for start in (0, 30, 60)])
    both = RawInputs(rows, "both", "training", Parameters(raw_training_windows=100))
    np.testing.assert_array_equal(both.windows[3, 0, 1], np.repeat(rows.raw["eda"][3, 15:45], 2))
    assert len(both.split(leave_one_subject_out(rows, "arousal")[0])[0].values) == 100


def test_smote_interpolates_and_oversampling_copies() -> None:
    values, labels = np.arange(10, dtype=np.float32)[:, None], np.array([0] * 8 + [1] * 2)
    assert set(balanced(values, labels, "oversample", 0)[0][10:, 0]) == {8, 9}
    assert all(8 < value < 9 for value in balanced(values, labels, "smote", 0)[0][10:, 0])
    assert balanced(values[:9], labels[:9], "smote", 0)[0][9:, 0].tolist() == [8] * 7


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("classes", [2, 4])
def test_metrics_equal_scikit_learns(classes: int) -> None:
    rng = np.random.default_rng(0)
    for size in [1, 2, 3, 5, 40] * 5:
        truth, predicted = rng.integers(classes, size=(2, size))
        counts = metrics.confusion(truth, predicted, classes)
        assert {name: float(metric(counts)) for name, metric in metrics.METRICS.items()} == pytest.approx(
            {
                "f1": f1_score(truth, predicted, average="macro"),
                "accuracy": accuracy_score(truth, predicted),
                "feel_f1": f1_score(truth, predicted, average="binary" if classes == 2 else "weighted"),
                "kappa": np.nan_to_num(cohen_kappa_score(truth, predicted)),
            }
        )


def test_a_fold_counts_once_whatever_its_size() -> None:
    right, wrong = np.array([[45, 0], [0, 45]]), np.array([[0, 5], [5, 0]])
    apart = summarise_people([{"a": right}, {"b": wrong}], DEFAULTS)
    assert (apart["f1"], apart["f1_interval"]) == (0.5, (0, 1))
    pooled = summarise_pooled([{"a": right, "b": wrong}, {"c": right, "d": right}], DEFAULTS)
    assert (pooled["f1"], pooled["f1_interval"]) == (0.95, [0.5, 1])


def test_gaps_are_paired_by_person() -> None:
    # People differ widely, yet each gains exactly 0.1 from their own scaling.
    def outcome(gain: int) -> list[metrics.Tested]:
        return [{str(n): np.array([[n + gain, 10 - n - gain], [10 - n - gain, n + gain]])} for n in (1, 4, 8)]

    found = estimate(gaps(outcome(0), outcome(1))["scaling_gap"], DEFAULTS)
    assert (found["mean"], *found["interval"]) == pytest.approx((0.1, 0.1, 0.1))
    always_low = [{"a": np.array([[30, 0], [10, 0]])}]
    assert gaps(always_low, always_low)["metric_gap"] == pytest.approx({"a": -3 / 7})
    by_model = {"forest": 0.1, "lda": 0.3, "majority": 9}
    averaged = averaged_gaps({Cell("d", "arousal", "eda", name): {"gap": {"a": gap}} for name, gap in by_model.items()})
    assert averaged == {("d", "arousal", "gap"): {"a": 0.2}, ("d", "all", "gap"): {"a": 0.2}}


def test_shuffles_move_whole_intervals() -> None:
    rows = noise_rows()
    within = shuffled_within_people(rows, "arousal", seed=0, draw=0).labels["arousal"]
    across = shuffled_across_people(rows, seed=0).labels["arousal"]
    for labels in (within, across):
        assert not np.ptp(labels.reshape(-1, 5), axis=1).any()
        assert labels.sum() == 60
        assert (labels != rows.labels["arousal"]).any()
    assert set(within.reshape(6, 40).sum(axis=1)) == {10}
    assert set(across.reshape(6, 40).sum(axis=1)) != {10}


def test_the_planted_check_finds_a_signal_and_would_show_a_leak() -> None:
    rows = noise_rows(people=10)
    parameters = Parameters(planted=(Selection(signals=("both",), models=("lda",)),))
    outcomes = Experiments({"lab": rows}, parameters).planted()
    kappa = {presence: summarise_people(outcome, parameters)["kappa"] for (_, presence), outcome in outcomes.items()}
    assert kappa["present"] > 0.95
    assert abs(kappa["absent"]) < 0.2
    empty, labels = np.hstack([*planted(rows, "arousal", 0, seed=0).features.values()]), rows.labels["arousal"]
    assert KNeighborsClassifier(1).fit(empty[::2], labels[::2]).score(empty[1::2], labels[1::2]) > 0.9


def pipeline() -> Any:
    return make_pipeline(MLPClassifier())


def test_a_plug_in_is_seeded_and_its_faults_are_named() -> None:
    assert Model(estimator=f"{__name__}:pipeline").build("mine", 7)[0].random_state == 7
    with pytest.raises(InputError, match=r"model mine: error: nowhere\.Net cannot be built"):
        Model(estimator="nowhere.Net").build("mine", 7)
    rows = noise_rows()
    for model, message in (
        (Model(estimator="sklearn.linear_model:Ridge"), "did not predict one class number"),
        (Model(estimator="sklearn.svm:SVC", options={"C": -1}), "failed on lab.arousal.eda"),
    ):
        cell, parameters = Cell("lab", "arousal", "eda", "mine"), Parameters(estimators={"mine": model})
        with pytest.raises(InputError, match=message):
            run_folds(rows, cell, leave_one_subject_out(rows, "arousal"), "training", parameters)
