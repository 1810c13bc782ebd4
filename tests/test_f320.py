"""F320 is the product's first real paper: every number of it must be held to the published figures."""

import json
import re

import pytest
from lab import REPOSITORY, SHARED, Lab, needs_shared

import findings

PAPER = "studies/F320/paper.md"
SOURCE = (REPOSITORY / PAPER).read_text("utf-8")


@pytest.fixture(scope="module")
def recorded(tmp_path_factory, _isolated):
    lab = Lab.make(tmp_path_factory.mktemp("f320") / "lab")
    lab.add_f320()
    return lab


@pytest.fixture
def f320(recorded, tmp_path):
    return recorded.copy(tmp_path / "lab")


def number_spans():
    """Where each bound number's text and its whole span lie in the source, with its expression."""
    for match in re.finditer(r"\[([^\[\]]+)\]\{= ([^}]+)\}", SOURCE):
        # A chart's note is a pattern that is filled in for each row.
        if "row." not in match[2]:
            yield match.start(), match.end(1), match.end(), match[2]


def test_it_passes_with_no_note_and_reads_off_its_verdicts(f320):
    assert f320.ok("check", "--strict").err == ""
    assert "version 4" in f320.ok("file", "F320")
    f320.ok("build")
    record = json.loads(f320.read("site/F320/record.json"))
    assert (record["tally"], record["standing"], len(record["claims"])) == ("10 passed, 1 failed", "narrowed", 5)
    assert [(run["plan"], run["void"], run["repaired_by"]) for run in record["runs"]] == [
        ("first", True, "second"),
        ("second", False, None),
    ]
    assert not re.search('verdict|pass"|PASS|FAIL', f320.read("studies/F320/results/first.json"))


def test_without_the_repair_it_cannot_be_held(lab):
    lab.add_f320()
    fresh = Lab.make(lab.root.parent / "fresh")
    for name, data in lab.files("studies").items():
        fresh.write(f"studies/{name}", data.replace(b"repairs: first\n", b""))
    for name, plan in (("run1", "first"), ("run2", "second")):
        fresh.ok("lock", "F320", plan)
        fresh.ok("adopt", "F320", name, f"results/{plan}.json")
    assert "the run of first is void, and no later plan repaired it" in fresh.refused("check")


def test_changing_the_last_digit_of_any_number_fails_at_its_line(f320):
    words = {"five": "six", "six": "five", "fifteen": "sixteen"}
    changes = []
    for start, close, _, _ in number_spans():
        text = SOURCE[start + 1 : close]
        if text in words:
            changes.append((start + 1, close, words[text]))
        for digits in re.finditer(r"\d(?![\d.,]*\d)", text):
            changes.append((start + 1 + digits.start(), start + 1 + digits.end(), str((int(digits[0]) + 1) % 10)))
    assert len(changes) >= len(list(number_spans())) == SOURCE.count("{=") - SOURCE.count("{= row.")
    for start, end, wrong in changes:
        f320.write(PAPER, SOURCE[:start] + wrong + SOURCE[end:])
        errors = [p for p in findings.check(workspace=f320.root).problems if p.severity == "error"]
        assert {(p.path, p.line) for p in errors} == {(PAPER, SOURCE.count("\n", 0, start) + 1)}, SOURCE[
            start - 30 : end
        ]


def test_the_originals_mistake_is_caught_as_an_assertion_and_as_plain_words(f320):
    right = "[just below the ceiling]{? first.verdicts.shift.bar < shift2.ceiling}"
    f320.edit(PAPER, right, "[above the ceiling]{? first.verdicts.shift.bar > shift2.ceiling}")
    said = f320.refused("check")
    assert "which is false" in said
    assert "first.verdicts.shift.bar is 0.9. shift2.ceiling is 0.912222848613385." in said
    f320.write(PAPER, SOURCE.replace(right, "above the ceiling"))
    assert '"lay above the ceiling of" does not fit 0.90 and 0.912' in f320.refused("check")


def test_bind_finds_most_bindings_again_and_writes_no_wrong_one(f320):
    spans = [span for span in number_spans() if re.match(r"[\d−]", SOURCE[span[0] + 1])]
    in_maths = [match.span() for match in re.finditer(r"\$\$.*?\$\$|\$[^$]*\$", SOURCE)]
    spans = [span for span in spans if not any(start < span[0] < end for start, end in in_maths)]
    stripped, truths = SOURCE, []
    for start, close, end, _ in reversed(spans):
        stripped = stripped[:start] + SOURCE[start + 1 : close] + stripped[end:]
    for _, _, _, expression in spans:
        shown = findings.show("F320", expression, workspace=f320.root)[0]
        truths += shown.partition("= [")[2].strip("]").split(", ") if "= [" in shown else [shown]
    f320.write(PAPER, stripped)
    proposals = sorted(findings.bind("F320", workspace=f320.root).left, key=lambda p: p.mention.range.in_source()[1:])
    assert len(proposals) == len(truths)
    right = [
        bool(p.candidates) and str(p.candidates[0].value) == truth for p, truth in zip(proposals, truths, strict=True)
    ]
    sure = [is_right for p, is_right in zip(proposals, right, strict=True) if p.state == "matches"]
    print(f"\n{sum(right)} of {len(right)} first; {len(sure)} written, {sure.count(False)} of them wrong")
    assert sum(right) >= 0.85 * len(right)
    assert len(sure) >= 0.8 * len(right)
    assert all(sure)
    assert f"Bound {len(sure)} numbers" in f320.ok("bind", "F320", "--write")
    errors = [p for p in findings.check(workspace=f320.root).problems if p.severity == "error"]
    assert all(error.message.endswith("has no source") for error in errors)


def leaves(data, path=()):
    items = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else None
    return [leaf for key, item in items for leaf in leaves(item, (*path, key))] if items else [(path, data)]


MODELS = {"forest": "rf", "logistic": "lr"}
SPLITS = {"random": "random", "time_blocks": "block", "held_out": "loso", "own_baseline": "zloso"}
SENSORS = {
    "ecg": "ECG",
    "eda": "EDA",
    "respiration": "RESP",
    "acceleration": "ACC",
    "temperature": "TEMP",
    "emg": "EMG",
}
SIGNALS = {"eda": "eda_mean", "heart_rate": "ecg_hr", "breathing": "resp_rate"}


def published_first(path, analysis):
    match path:
        case ("sample", name):
            return analysis[{"windows": "n_windows", "people": "n_subjects"}.get(name, name)]
        case ("auc", model, split, kind):
            return analysis[MODELS[model]][SPLITS[split] + "_global" * (kind == "pooled")]
        case ("gap", name):
            return analysis["gap_" + name.replace("forest", "rf").replace("logistic", "lr")]
        case ("by_person", person, model):
            return analysis[MODELS[model]]["per_subject"][person[1:]]
        case ("sensors", sensor, kind):
            return analysis[{"forest": "groups", "logistic": "groups_lr"}.get(kind, f"groups_{kind}")][SENSORS[sensor]]
        case ("sensors_passing",):
            return analysis["bh_pass"]
        case ("combined", name):
            return analysis[{"physiology": "phys_loso", "motion": "motion_loso"}[name]]
        case ("planted", shift, split, kind):
            return analysis["plant"][{"0": "zero", "2": "real"}[shift]][SPLITS[split] + "_global" * (kind == "pooled")]
        case ("felt", "stai_rise"):
            return analysis["felt_stai_mean_change"]
        case ("felt", signal, kind):
            return analysis["felt"][SIGNALS[signal]][kind[0]]
    raise KeyError(path)


def published_second(path, analysis):
    match path:
        case ("auc", "forest", "held_out", "within"):
            return analysis["loso_within_mean"]
        case ("auc", "forest", "held_out", "within_interval", end):
            return analysis["loso_within_ci"][end]
        case ("auc", model, split, "pooled"):
            return analysis[f"{SPLITS[split]}_{MODELS[model]}"]
        case ("gap", "forest"):
            return analysis["gap_rf"]
        case ("planted", "0", split, "pooled"):
            return analysis[f"zero_{SPLITS[split]}"]
        case ("planted", shift, name, *_):
            (plant,) = [plant for plant in analysis["plant"] if plant["d"] == int(shift)]
            return plant[{"held_out": "loso_rf", "held_out_logistic": "loso_lr"}.get(name, name)]
    raise KeyError(path)


@needs_shared
@pytest.mark.parametrize(("name", "run", "published"), [("first", 1, published_first), ("second", 2, published_second)])
def test_each_figure_is_the_published_one(name, run, published):
    original = json.loads((SHARED / f"data/F320-published/result-run{run}.json").read_text())
    ours = json.loads((REPOSITORY / f"studies/F320/results/{name}.json").read_text())
    assert "Zain Dana Harper" in ours.pop("credit")
    assert len(leaves(ours)) > 25
    for path, value in leaves(ours):
        if path[0] == "control":
            expected = original["controls"]["blockshuffle"][{"draws": "n", "p": "p_ge"}.get(path[1], path[1])]
        elif path[0] == "seconds":
            expected = original["timing_s"][path[1].replace("control", "blockshuffle")]
        else:
            expected = published(path, original["analysis"])
        assert value == expected, path
    for digest in (original["prereg"]["sha256"], original["prereg"]["plan_sha256"]):
        assert digest in (REPOSITORY / "studies/F320/history.yaml").read_text("utf-8")
