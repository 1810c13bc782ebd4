"""What an audit makes of a sentence, or of a cell, from what it has learnt of the rest of the paper."""

import json

import pytest
from test_audit import SCORES, TABLE, disagreeing, states

import findings

RATES = "arm,rate,ci_low,ci_high\nsaline,0.40713,0.36118,0.45308\nlow,0.31177,0.26841,0.35513\nhigh,0.22894,0.19027,0.26761\n"
RATES_SAID = (
    "Under saline the rate fell by 40.7 points (95% CI, 36.1 to 45.3). "
    "At the low dose it fell by 31.2 points (95% CI, 26.8 to {}), and at the high by 22.9 points (95% CI, 19.0 to 26.8)."
)


@pytest.mark.parametrize(("typed", "state"), [("35.5", "matches"), ("33.0", "disagrees"), ("35.8", "disagrees")])
def test_the_end_of_an_interval_has_its_estimates_unit(folder, typed, state):
    number = states(folder, RATES_SAID.format(typed), {"rates.csv": RATES})[typed]
    assert (number.state, number.value) == (state, pytest.approx(35.513))


def test_a_ratio_of_values_that_the_paper_does_not_print(folder):
    times = "solver,seconds,memory\nnewton,412.7,31.9\nsecant,137.1,24.3\nbisection,988.4,12.7\n"
    paper = TABLE + "\nIn seconds, the secant solver was 3.01 times faster than Newton.\n"
    number = states(folder, paper, {"scores.csv": SCORES, "times.csv": times})["3.01"]
    assert (number.state, number.value) == ("matches", pytest.approx(412.7 / 137.1))


def test_a_sentence_that_names_one_measure_is_not_matched_to_another(folder):
    numbers = states(
        folder, "The model's AUC was 0.912.", {"run.json": '{"auc": 0.712, "control": {"ceiling": 0.912}}'}
    )
    assert numbers["0.912"].state == "possible"


def test_a_count_far_from_the_one_that_its_row_names_disagrees(folder):
    sites = {"Aarhus": 131, "Bergen": 87, "Cork": 214, "Delft": 59, "Evora": 176, "Faro": 93}
    table = "".join(f"| {site} | {152 if site == 'Bergen' else count} |\n" for site, count in sites.items())
    rows = "".join(f"{site.lower()},{count}\n" for site, count in sites.items())
    paper = f"{TABLE}\n| Site | Patients |\n|---|---|\n{table}"
    numbers = states(folder, paper, {"scores.csv": SCORES, "sites.csv": "site,enrolled\n" + rows})
    assert (disagreeing(numbers), numbers["152"].value) == (["152"], 87)


def test_a_table_of_each_rows_best_model_is_not_held_to_the_usual_best(folder):
    runs, table = {}, "| Task | Pulse | Skin | Breath |\n|---|---|---|---|\n"
    for row, task in enumerate(("arousal", "valence", "stress", "fatigue")):
        table += f"| {task.title()} |"
        for column, signal in enumerate(("pulse", "skin", "breath")):
            usual = 0.5117 + 0.0731 * row + 0.0413 * column + 0.0057 * row * column
            other = usual + (0.0214 if (row, column) == (1, 1) else -0.0368)
            scores = {"forest": usual, "svm": other, "knn": usual - 0.09}
            runs.setdefault(task, {})[signal] = {name: {"f1": round(f1, 5)} for name, f1 in scores.items()}
            runs[task][signal]["sample"] = {"people": 15}
            table += f" {max(usual, other):.3f} |"
        table += "\n"
    numbers = states(folder, table + "\n: F1 scores.\n", {"run.json": json.dumps(runs)})
    assert disagreeing(numbers) == []
    assert sum(number.state == "matches" for number in numbers.values()) >= 11


def test_a_column_that_is_the_share_of_a_gap(folder):
    errors = {
        "news": (18.41, 15.27, 9.63),
        "talks": (11.92, 10.48, 6.15),
        "calls": (27.36, 21.83, 14.71),
        "books": (6.77, 5.14, 3.29),
    }
    rows = "".join(f"{name},{a},{b},{c}\n" for name, (a, b, c) in errors.items())
    table = "".join(
        f"| {name} | {a} | {b} | {c} | {100 * (a - b) / (a - c):.1f} |\n" for name, (a, b, c) in errors.items()
    )
    paper = "| Set | Base | Ours | Oracle | Gap closed (%) |\n|---|---|---|---|---|\n" + table
    number = states(folder, paper, {"errors.csv": "set,base,ours,oracle\n" + rows})["35.8"]
    assert (number.state, number.value) == ("matches", pytest.approx(100 * 3.14 / 8.78))


def test_bind_uses_the_names_that_the_paper_gives_to_parts_of_a_result(lab):
    runs = '{"pilot": {"auc": 0.87312, "brier": 0.1377}, "main": {"auc": 0.87347, "brier": 0.1492}}'
    lab.ok("new", "Two runs")
    (lab.root / "studies/F1/plans/main.md").unlink()
    lab.ok("adopt", "F1", "run", lab.write("mine/run.json", runs))
    lab.paper("The final model had an AUC of 0.873 and a Brier score of 0.149.", "values: {final: run.main}")
    assert [found.candidates[0].expression for found in findings.bind("F1", workspace=lab.root).left] == [
        "final.auc",
        "final.brier",
    ]
