"""Scores over seeds, and their intervals by person."""

import numpy as np
import pytest
from leakage_audit.feel.metrics import macro_f1
from leakage_audit.feel.repeats import compare_repeats, summarise_repeats
from scipy.stats import bootstrap

RNG = np.random.default_rng(0)
COUNTS = {f"P{number}": RNG.integers(1, 30, size=(2, 2)) for number in range(20)}
ONE_BY_ONE = [{person: counts} for person, counts in COUNTS.items()]


def test_leaving_one_out_gives_the_mean_over_people_and_scipys_interval():
    each = [float(macro_f1(counts)) for counts in COUNTS.values()]
    found = summarise_repeats([ONE_BY_ONE], 20_000)
    expected = bootstrap([each], np.mean, method="percentile", n_resamples=20_000, rng=1).confidence_interval
    assert found["f1"] == pytest.approx(np.mean(each))
    assert found["f1_interval"] == pytest.approx(tuple(expected), abs=0.003)


def test_a_fold_of_many_people_is_scored_on_all_their_rows():
    halves = [dict(list(COUNTS.items())[:10]), dict(list(COUNTS.items())[10:])]
    expected = np.mean([macro_f1(sum(half.values())) for half in halves])
    assert summarise_repeats([halves], 100)["f1"] == pytest.approx(expected)


def test_more_seeds_of_the_same_people_do_not_narrow_the_interval():
    once, thrice = summarise_repeats([ONE_BY_ONE], 500), summarise_repeats([ONE_BY_ONE] * 3, 500)
    assert thrice["f1_interval"] == pytest.approx(once["f1_interval"])
    assert thrice["f1_by_seed"] == pytest.approx([once["f1"]] * 3)


def test_a_difference_is_paired_by_person():
    assert compare_repeats([ONE_BY_ONE], [ONE_BY_ONE[::-1]], 500)["f1_interval"] == pytest.approx([0, 0], abs=1e-12)
    with pytest.raises(ValueError, match="same people"):
        compare_repeats([ONE_BY_ONE], [ONE_BY_ONE[1:]], 500)
