"""Files of one shape are scored together. What that gives is held to sums over every single fact."""

from decimal import Decimal
from itertools import product
from random import Random

import numpy as np
import pytest

from findings.matching.facts.index import KINSHIPS, FactIndex
from findings.matching.facts.likelihoods import Likelihoods
from findings.matching.facts.naming import Named, Naming
from findings.matching.facts.origins import origins_of
from findings.matching.facts.walking import Selected


def runs(datasets):
    """Every cell has a value, so the sheets are full."""
    chance = Random(1)

    def scores():
        return {name: Decimal(f"{chance.random():.6f}") for name in ("recall", "loss")}

    files = {}
    for dataset, model, seed in product(datasets, ("ridge", "forest"), range(4)):
        files[f"{dataset}/{model}_seed{seed}.json"] = {"test": scores(), "val": scores() | {"ridge": scores()}}
    for dataset in datasets:
        files[f"{dataset}/parts.csv"] = [{"part": part, **scores()} for part in ("day", "night", "dusk")]
    return FactIndex(origins_of({"results": files}))


def test_more_files_of_a_shape_add_nothing_to_what_is_scored_for_each_number():
    few, many = runs(["harbour"]), runs(["harbour", "glacier", "meadow", "tundra"])
    assert len(many.value) == 4 * len(few.value)
    assert (len(many.shapes.rows), len(many.measures)) == (len(few.shapes.rows), len(few.measures))


@pytest.mark.parametrize("seed", range(3))
def test_totals_and_shares_are_those_of_the_single_facts(seed):
    index, chance = runs(["harbour", "glacier"]), np.random.default_rng(seed)
    sizes = len(index.origins), len(index.shapes.rows), len(index.measures)
    files, rows, measures = (chance.normal(0, 2, size) for size in sizes)
    named, facts = Named(files.repeat(2), rows, measures), np.arange(len(index.value))
    likelihoods = Likelihoods(index, named)
    odds, shares = likelihoods.of(facts), likelihoods.among_kin(facts)
    for kinship in KINSHIPS:
        expected = odds / np.bincount(index.kin[kinship], odds)[index.kin[kinship]]
        assert shares[kinship] == pytest.approx(np.where(expected < 1 - 1e-9, expected, 0))
    for each in (likelihoods, Likelihoods(index, named, {int(index.record[7]): 1e6})):
        odds = each.of(facts)
        assert each.total == pytest.approx(odds.sum())
        assert [share for _, share in each.foremost(5)] == pytest.approx(np.sort(odds)[:-6:-1] / odds.sum())


def test_a_word_that_names_both_a_file_and_its_record_counts_once():
    index = runs(["harbour"])
    naming, facts = Naming(index, []), np.arange(len(index.value))
    worths = naming.worth(naming.named(naming.spoken({"ridge": 1})), facts)
    found = {(index.origin_of(fact).name, index.record_of(fact).labels): worths[fact] for fact in facts.tolist()}
    ridge, forest = "results/harbour/ridge_seed0", "results/harbour/forest_seed0"
    assert found[ridge, ("val", "ridge")] == pytest.approx(found[forest, ("val", "ridge")])
    assert found[ridge, ("val", "ridge")] > found[ridge, ("test",)] > found[forest, ("test",)] == 0


def test_nothing_is_said_of_all_of_a_mapping_of_which_some_keys_were_selected():
    def expressions(kind):
        index = FactIndex(
            origins_of({"plan": {"arms": kind({arm: {"size": 10 + at} for at, arm in enumerate("abc")})}})
        )
        return {index.formula(fact).expression for fact in range(len(index.value))}

    assert {"len(plan.arms)", "mean(s.size for s in plan.arms.values())"} <= expressions(dict)
    assert "plan.arms.a.size" in (selected := expressions(Selected))
    assert not [each for each in selected if "values()" in each or "len(" in each]
