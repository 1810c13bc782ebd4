"""Splits, scores, planted data and inference, on small made-up layouts."""

import json
import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from audit_samples import QUICK, STUDY, small_layout, small_table
from leakage_audit.errors import InputError
from leakage_audit.evaluation import evaluate
from leakage_audit.felt import felt_stress
from leakage_audit.groups import score_combinations, score_groups
from leakage_audit.inference import benjamini_hochberg, bootstrap_by_person, p_from_draws
from leakage_audit.parameters import Parameters
from leakage_audit.planted import ceiling, plant, planted_checks, planted_checks_over_seeds
from leakage_audit.report import audit, score_splits
from leakage_audit.scoring import auc, score
from leakage_audit.shuffles import block_shuffle_control, shuffle_blocks
from leakage_audit.splits import held_out_folds, random_folds, scale_to_own_baseline, time_block_folds
from leakage_audit.table import windows_from_frame
from leakage_audit.windows import Block, Layout, Windows, count_windows
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

FIRST, SECOND = (json.loads((STUDY / f"results/{name}.json").read_text()) for name in ("first", "second"))


@pytest.mark.parametrize(("duration_s", "windows"), [(0, 0), (59, 0), (60, 1), (74, 1), (75, 2), (1164, 74)])
def test_the_last_window_may_end_with_its_block(duration_s: int, windows: int) -> None:
    assert count_windows(duration_s, 60, 15) == windows


def test_auc_agrees_with_scikit_learn_under_ties() -> None:
    rng = np.random.default_rng(0)
    label = rng.random(200) < 0.3
    scores = (rng.normal(size=200) + label).round()
    assert auc(scores, label) == pytest.approx(roc_auc_score(label, scores), abs=1e-12)


def test_resting_levels_lower_the_pooled_auc_and_not_the_within_person_one() -> None:
    found = score(np.array([0.0, 1, 0, 10, 11, 10]), small_layout(people=2, windows=1))
    assert found.summary() == {"pooled": 0.75, "within": 1}


def test_held_out_logistic_regression_agrees_with_scikit_learn() -> None:
    layout = small_layout()
    features = plant(layout, 1, QUICK, features=3) * [1, 100, 0.01]
    model = make_pipeline(StandardScaler(), LogisticRegression())
    scores = cross_val_predict(
        model, features, layout.label, groups=layout.person, cv=LeaveOneGroupOut(), method="decision_function"
    )
    found = evaluate("logistic", "held_out", features, layout, QUICK)
    assert found.pooled == pytest.approx(roc_auc_score(layout.label, scores))


def test_every_window_is_tested_once_and_never_on_a_model_that_saw_it() -> None:
    layout = small_layout()
    for folds in (random_folds(layout, 5, np.random.default_rng(0)), held_out_folds(layout)):
        assert (np.sum([fold.test for fold in folds], axis=0) == 1).all()
        assert not any((train & test).any() for train, test in folds)
    assert all(set(layout.person[train]).isdisjoint(layout.person[test]) for train, test in held_out_folds(layout))


@pytest.mark.parametrize(("windows", "early", "late"), [(9, [0, 15], [105, 120]), (8, [0], [105]), (6, [], [])])
def test_time_blocks_leave_a_guard_around_the_middle(windows: int, early: list[int], late: list[int]) -> None:
    layout = Layout.from_blocks([Block("A", "rest", False, windows)])
    ((train, test),) = time_block_folds(layout, Parameters().guard_s)
    assert (layout.start_s[train].tolist(), layout.start_s[test].tolist()) == (early, late)


def test_own_baseline_scaling_centres_a_constant_feature() -> None:
    features = np.array([[1, 7], [5, 7], [9, 8], [9, 8], [3, 7], [3, 7.0]])
    scaled = scale_to_own_baseline(features, small_layout(people=1, windows=2), "baseline")
    assert scaled.tolist() == [[-1, 0], [1, 0], [3, 1], [3, 1], [0, 0], [0, 0]]


def test_own_baseline_scaling_removes_resting_levels() -> None:
    table = small_table()[["person", "block", "time", "label", "signal"]]
    table["signal"] += 100 * table["person"].factorize()[0]
    scores = score_splits(windows_from_frame(table), QUICK)
    assert scores["logistic", "held_out"].pooled < 0.7
    assert scores["logistic", "own_baseline"].pooled == 1


@pytest.mark.parametrize(("shift", "rounded"), [(2, 0.912), (3, 0.979), (4, 0.997)])
def test_the_ceilings_are_the_published_ones(shift: int, rounded: float) -> None:
    assert round(ceiling(shift), 3) == rounded
    assert ceiling(shift) == pytest.approx(SECOND["planted"][str(shift)]["ceiling"], abs=1e-14)


def test_planted_data_follow_their_equation() -> None:
    layout = small_layout(people=1000, windows=4)
    planted = plant(layout, 2, Parameters(), features=2)
    assert planted[layout.label].mean(axis=0) == pytest.approx([2, 0], abs=0.1)
    assert planted[~layout.label].var(axis=0) == pytest.approx([1.09, 1.09], abs=0.1)
    assert planted.reshape(-1, 4, 2).var(axis=1, ddof=1).mean() == pytest.approx(0.09, abs=0.005)
    assert auc(planted[:, 0], layout.label) == pytest.approx(ceiling(2), abs=0.015)


def test_a_random_split_scores_data_with_nothing_to_learn() -> None:
    found = planted_checks(small_layout(people=10), Parameters(trees=15, shifts=(0, 4)))
    assert found["0"]["random"]["pooled"] > 0.99
    assert 0.2 < found["0"]["held_out"]["pooled"] < 0.7
    assert found["4"]["held_out"]["pooled"] > 0.9


def test_a_planted_draw_depends_on_its_seed_and_not_on_what_else_is_run() -> None:
    layout, checks = small_layout(), ["held_out_logistic"]
    both = planted_checks_over_seeds(layout, Parameters(shifts=(0, 2.5)), [1, 2], checks=checks)
    assert planted_checks(layout, Parameters(seed=2, shifts=(2.5,)), checks=checks) == {"2.5": both[2]["2.5"]}
    assert both[1]["2.5"] != both[2]["2.5"]


def test_a_shuffle_moves_each_label_to_any_one_whole_block_of_its_person() -> None:
    layout = small_layout(people=300, windows=2)
    shuffled = shuffle_blocks(layout, np.random.default_rng(0)).label.reshape(300, 3, 2)
    assert (shuffled[..., 0] == shuffled[..., 1]).all()
    assert (shuffled[..., 0].sum(axis=1) == 1).all()
    assert shuffled[..., 0].mean(axis=0) == pytest.approx([1 / 3] * 3, abs=0.08)
    assert (layout.label == (layout.block == "stress")).all()


def test_the_control_and_the_permutations_tell_signal_from_noise() -> None:
    windows = windows_from_frame(small_table(people=6, windows=3))
    parameters = Parameters(trees=5, permutations=19, control_draws=20)
    groups = {"real": ["signal"], "noise": ["noise_a", "noise_b"]}
    found = score_groups(windows, groups, parameters)
    assert found["real"] == pytest.approx({"forest": 1, "logistic": 1, "p": 0.05, "q": 0.1})
    assert found["noise"]["p"] > 0.1
    assert score_combinations(windows, groups, {"all": list(groups)}, parameters)["all"] > 0.95
    control = block_shuffle_control(1, windows.matrix(), windows.layout, parameters)
    assert (control["usable"], control["p"]) == (True, 1 / 21)
    assert control["q05"] < 0.5 < control["q95"] < 0.9


def test_a_label_that_belongs_to_the_person_leaves_nothing_to_shuffle() -> None:
    table = small_table(windows=2).assign(label=lambda table: table["person"] < "P3")
    result = audit(windows_from_frame(table), QUICK.model_copy(update={"control_draws": 20, "shifts": ()}))
    assert not result["control"]["usable"]
    assert math.isnan(result["auc"]["forest"]["held_out"]["within"])
    assert math.isnan(result["auc"]["forest"]["time_blocks"]["pooled"])
    assert 0 <= result["auc"]["forest"]["held_out"]["pooled"] <= 1


def test_an_audit_refuses_what_it_cannot_score() -> None:
    with pytest.raises(InputError, match="only one person has positive windows"):
        audit(windows_from_frame(small_table(people=1)), QUICK)
    with pytest.raises(InputError, match="there is no feature 'pulse'"):
        audit(windows_from_frame(small_table()), QUICK, groups={"heart": ["pulse"]})


def test_p_counts_ties_and_the_observed_score() -> None:
    assert p_from_draws(0.7, [0.5, 0.7, 0.9, 0.1]) == 3 / 5
    assert math.isnan(p_from_draws(math.nan, [0.5]))


def test_the_published_p_values_adjust_to_the_published_q_values() -> None:
    p, q = ({name: group[key] for name, group in FIRST["sensors"].items()} for key in "pq")
    assert benjamini_hochberg({**p, "untested": math.nan}) == pytest.approx({**q, "untested": math.nan}, nan_ok=True)


def test_the_published_people_bootstrap_to_the_published_interval() -> None:
    interval = bootstrap_by_person(person["forest"] for person in FIRST["by_person"].values())
    assert interval == pytest.approx(SECOND["auc"]["forest"]["held_out"]["within_interval"], abs=0.002)


def test_felt_stress_ranks_the_change_from_baseline_and_pairs_people_by_name() -> None:
    layout = small_layout(people=4, windows=1)
    features = pd.DataFrame({"eda": [9, 10, 50, 5, 7, 0, 3, 7, 90, 0, 3, 0], "flat": 1.0})
    windows = Windows(layout, features, "baseline")
    rise = {"P4": 8, "P3": 6, "P2": 4, "P1": 2}
    found = felt_stress(windows, rise, {"eda": "eda", "flat": "flat"})
    assert (found["stai_rise"], found["eda"]) == (5, pytest.approx({"rho": 0.8, "p": 0.2}))
    assert math.isnan(found["flat"]["rho"])
    with pytest.raises(ValueError, match="baseline"):
        felt_stress(replace(windows, baseline=None), rise, {})
