"""Results as people keep them: folders, trackers, workbooks, formatted cells and statistical formats."""

import gzip
import json
import os
import random
from decimal import Decimal
from io import BytesIO

import openpyxl
import pandas as pd
import pyreadstat
import pytest
import rdata

from findings.base.problems import FindingsError, MistakeError
from findings.base.stored import from_json, to_json
from findings.evidence import listing
from findings.evidence.expressions import evaluate
from findings.evidence.folders import files_of, folder_value, read_folder
from findings.evidence.printed import in_digits
from findings.evidence.readers import limits, read_result, read_with_layout
from findings.evidence.values import Value, spell
from findings.record.reading import Layout, ReadAs

RUN, OTHER_RUN, DELETED_RUN = "a" * 32, "b" * 32, "c" * 32


def value(expression, **results):
    return evaluate(expression, {name: Value(data, frozenset([name]), key=name) for name, data in results.items()})


def write(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")


def reading_of(base, given):
    files = files_of(base, given)
    return files, read_folder(files, lambda path: (files.folder / path).read_bytes(), "results")


def recorded(base, given, fetched=None):
    """The value of a folder as a ledger would give it back."""
    files, reading = reading_of(base, given)
    layouts = dict.fromkeys(files.paths)
    layouts |= {path: from_json(Layout, to_json(layout), "layout") for path, layout in reading.layouts.items()}

    def fetch(path):
        if fetched is not None:
            fetched.append(path)
        return (files.folder / path).read_bytes()

    return folder_value(layouts, files.pattern, fetch, "results")


def read_twice(data, name):
    found, layout = read_with_layout(data, name, ReadAs())
    assert read_result(data, name, ReadAs(), from_json(Layout, to_json(layout), "layout")) == found
    return found


@pytest.mark.parametrize(
    ("given", "folder", "paths", "pattern"),
    [
        ("r", "r", ["a/x.json", "a/y.csv", "b[1].json", "m_1.json"], ""),
        ("r/*.json", "r", ["b[1].json", "m_1.json"], ""),
        ("r/**/*.json", "r", ["a/x.json", "b[1].json", "m_1.json"], ""),
        ("r/?", "r", ["a/x.json", "a/y.csv"], ""),
        ("r/a/[!x].*", "r/a", ["y.csv"], ""),
        ("r/b[1].json", "r", ["b[1].json"], ""),
        ("r/{model}_{seed}.json", "r", ["m_1.json"], "{model}_{seed}.json"),
        ("r/{task}/x.*", "r", ["a/x.json"], "{task}/x.*"),
    ],
)
def test_what_a_name_gives(tmp_path, given, folder, paths, pattern):
    names = ["m_1.json", "b[1].json", "a/y.csv", "a/x.json", ".h.json", ".git/x.json", "__pycache__/x.json", "~$t.xlsx"]
    write(tmp_path / "r", dict.fromkeys(names, "1"))
    assert files_of(tmp_path, given) == listing.ResultFiles(tmp_path / folder, paths, pattern)


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_links_out_of_a_folder_are_skipped(tmp_path):
    write(tmp_path, {"r/a.json": "1", "private/b.json": "2"})
    for name, target in {"in.json": "a.json", "out.json": "../private/b.json", "d": "../private", "o": "o"}.items():
        (tmp_path / "r" / name).symlink_to(target)
    assert files_of(tmp_path, "r").paths == ["a.json", "in.json"]


@pytest.mark.parametrize(
    ("given", "said"),
    [("r", "limit of 2 files"), ("gone", "no file"), ("r/*.csv", "no file"), ("r/[9-0]", "backwards")],
)
def test_a_name_that_gives_nothing_or_too_much_is_refused(tmp_path, monkeypatch, given, said):
    monkeypatch.setattr(listing, "MAX_FILES", 2)
    write(tmp_path / "r", dict.fromkeys("abc", "1"))
    with pytest.raises(FindingsError, match=said) as caught:
        files_of(tmp_path, given)
    assert caught.value.problems[0].path == given


def test_a_path_reads_only_its_file_and_as_it_was_recorded(tmp_path):
    write(tmp_path, {"a/x.json": {"acc": 0.5}, "bad.json": "{", "t.csv": "k;x\na;0,5\n", "plot.png": "?"})
    runs = recorded(tmp_path, ".", fetched := [])
    assert value('runs["a/x.json"].acc', runs=runs).data == Decimal("0.5")
    assert fetched == ["a/x.json"]
    write(tmp_path, {"t.csv": "k;x\na;1,234\n"})  # which only the recorded decimal mark can read
    assert runs["t.csv"] == [{"k": "a", "x": Decimal("1.234")}]
    with pytest.raises(FindingsError, match=r"results/bad\.json:1"):
        runs["bad.json"]


def test_reading_a_folder_goes_on_past_what_cannot_be_read(tmp_path):
    write(tmp_path, {"a.json": "{", "b.json": {"x": 1}, "c.csv": "a,b\n1\n2,3\n", "model.pkl": "?"})
    _, reading = reading_of(tmp_path, ".")
    assert reading.value == {"b.json": {"x": 1}}
    assert [(problem.path, problem.line) for problem in reading.unreadable] == [
        ("results/a.json", 1),
        ("results/c.csv", 2),
    ]
    assert (reading.other_kinds, list(reading.layouts)) == (["model.pkl"], ["b.json"])


def test_a_pattern_makes_a_table(tmp_path):
    files = {"big_seed01.json": {"acc": 3, "model": "Big", "seed": 1}, "small_seed2.csv": "acc,f\n4,a\n5,b\n"}
    write(tmp_path, files)
    assert recorded(tmp_path, "{model}_seed{seed}.*") == [
        {"model": "big", "seed": 1, "acc": 3, "model_in_file": "Big", "f": None},
        {"model": "small", "seed": 2, "acc": 4, "model_in_file": None, "f": "a"},
        {"model": "small", "seed": 2, "acc": 5, "model_in_file": None, "f": "b"},
    ]


def test_fields_that_would_become_one_number_stay_text(tmp_path):
    write(tmp_path, {"v1.1_lr1e-3.json": "1", "v1.10_lr0.5.json": "2"})
    table = recorded(tmp_path, "v{v}_lr{lr}.json")
    assert table == [{"v": "1.10", "lr": Decimal("0.5"), "value": 2}, {"v": "1.1", "lr": Decimal("0.001"), "value": 1}]


def test_a_table_never_loses_a_file_unnoticed(tmp_path):
    write(tmp_path, {"bert_base_sst.json": {"x": 1}, "gpt_nli.json": {"x": 2}})
    with pytest.raises(FindingsError, match=r"bert_base_sst.json: error: \{model\} could be 'bert' or 'bert_base'"):
        recorded(tmp_path, "{model}_{task}.json")
    assert [row["model"] for row in recorded(tmp_path, "{model}_{task:sst|nli}.json")] == ["bert_base", "gpt"]


@pytest.mark.parametrize(("given", "table"), [("mlruns", "r"), ("mlruns/7", "r"), (".", "r.mlruns")])
def test_an_mlflow_folder_is_a_table_of_runs(tmp_path, given, table):
    write(tmp_path / "mlruns", {"0/meta.yaml": "name: Default", "7/meta.yaml": "name: sweep"})
    runs = {
        f"{RUN}/meta.yaml": "status: 3\nrun_name: first\nlifecycle_stage: active",
        f"{RUN}/params/lr": "1e-05",
        f"{RUN}/metrics/val/acc": "30 0.7 1\n10 0.9 2\n20 0.8 2 data 1f\n",
        f"{RUN}/tags/mlflow.user": "jane",
        f"{RUN}/artifacts/report.json": "{}",
        f"{OTHER_RUN}/meta.yaml": "status: 4",
        f"{DELETED_RUN}/meta.yaml": "lifecycle_stage: deleted",
    }
    write(tmp_path / "mlruns/7", runs)
    first, failed = value(table, r=recorded(tmp_path, given)).data
    assert (first["name"], first["experiment"], first["status"], first["tags"]) == ("first", "sweep", "FINISHED", {})
    assert (first["params"], first["metrics"]) == ({"lr": Decimal("1e-5")}, {"val/acc": Decimal("0.8")})
    assert first["history"]["val/acc"][0] == {"step": 1, "value": Decimal("0.7")}
    assert (failed["status"], failed["metrics"]) == ("FAILED", {"val/acc": None})
    write(tmp_path / "mlruns/7", {f"{RUN}/metrics/loss": "10 0.5 0\n11\n"})
    [problem] = reading_of(tmp_path, given)[1].unreadable
    assert (problem.path.endswith("metrics/loss"), problem.line) == (True, 2)


def test_weights_and_biases_runs_are_a_table(tmp_path):
    files = {"wandb-summary.json": {"acc": 0.5, "_wandb": {}}, "config.yaml": "wandb_version: 1\nlr:\n  value: 2\n"}
    write(tmp_path / "wandb/run-20240501_101500-ab12cd34/files", files)
    write(tmp_path / "wandb", {"debug.log": "Started"})
    assert recorded(tmp_path, "wandb") == [{"id": "ab12cd34", "config": {"lr": 2}, "summary": {"acc": Decimal("0.5")}}]
    export = b",summary,config,name\n0,\"{'acc': np.float64(0.25), 'loss': nan, 'd': -1}\",{'lr': 2},calm-sun-1\n"
    runs = read_result(export, "project.csv")
    assert value("[fields(r.summary).acc * fields(r.summary).d for r in t if fields(r.config).lr == 2][0]", t=runs).data == Decimal("-0.25")  # fmt: skip
    with pytest.raises(MistakeError, match="does not spell a mapping"):
        value("fields(t[0].name)", t=runs)


@pytest.mark.parametrize(
    ("cell", "numbers"),
    [
        ("-2.31 (-3.63, -1.08)", "-2.31|-3.63|-1.08"),
        ("ns (p = .07)", "0.07"),
        ("1.747**", "1.747"),
        ("24.3% (n = 1,029)", "0.243|1029"),
        ("0 [IQR: -61 - 46]\nrange: 1-2", "0|-61|46|1|2"),
        ("0.5 +/- 0.1", "0.5|0.1"),
        ("$-$0.5$^{***}$", "-0.5"),
        ("<b>0.5</b> -> 0.7", "0.5|0.7"),
        ("<2e-16", "< 2e-16"),
        *((spelled, "< 0.001") for spelled in ("<0.001", "p < .001", "$<$ 0.001", r"\textless{}0.001", "&lt;0.001", "less than 0.001")),
        (r"$\geq$ 95\%", "≥ 0.95"),
        ("none", ""),
        (Decimal("0.50"), "0.50"),
    ],
)  # fmt: skip
def test_the_numbers_in_a_cell(cell, numbers):
    found = list(value("numbers(cell)", cell=cell))
    assert "|".join(spell(item.data) for item in found) == numbers
    assert all(item.sources == {"cell"} for item in found)
    assert not value('numbers("0.5")[0]', cell=cell).sources


@pytest.mark.parametrize(
    ("cell", "true", "false"),
    [
        ("<0.001", ["< 0.001", "≤ .001", "< 0.05", "< 0.1%"], ["0.001", "0.000", "about 0.001", "< 0.0001", "> 0.001", "> 0"]),
        ("≤0.05", ["≤ 0.05", "< 0.06"], ["< 0.05", "0.05", "≥ 0.05"]),
        (">99%", ["> 0.99", "≥ 90%"], ["99%", "> 99.9%", "< 100%"]),
    ],
)  # fmt: skip
def test_an_inequality_supports_only_what_follows_from_it(cell, true, false):
    bound = value("numbers(p)[0]", p=cell).data
    assert [text for text in true + false if in_digits(text)[0].is_true_of(bound)] == true


def test_an_inequality_is_compared_but_never_computed_with():
    answers = {"x < 0.001": True, "0.05 > x": True, "x >= 0.001": False, "x < 0.0001": None, "x == 0.001": False, "x == 0": None}  # fmt: skip
    assert {test: value(test.replace("x", "numbers(p)[0]"), p="<0.001").data for test in answers} == answers
    for use in ("@ * 1", "-@", "float(@)", "round(@, 3)", "mean([@])", "max([@, 0])", "@ < @"):
        with pytest.raises(MistakeError, match=r"says only < 0\.001"):
            value(use.replace("@", "numbers(p)[0]"), p="<0.001")


def test_a_row_without_a_label_is_named_by_the_row_above():
    table = read_result(b",(1)\nage,1.747**\n,(0.641)\n,[2.7]\nsex,0.2\nN,50\n", "r.csv")
    row = 'one(r for r in t if r.column1 == "{}")'.format
    assert value(f'below({row("age")})["(1)"]', t=table).data == Decimal("0.641")
    assert value(f'below({row("age")}, 2)["(1)"]', t=table).path == 't[2]["(1)"]'
    for wrong in (f"below({row('sex')})", f"below({row('N')})", f"below({row('age')}, 3)", "below(t)", "below(t[1])"):
        with pytest.raises(MistakeError):
            value(wrong, t=table)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("model,acc,,f1,\n,mean,sd,mean,sd\na,1,2,3,4\n", {"model": "a", "acc mean": 1, "acc sd": 2, "f1 mean": 3, "f1 sd": 4}),
        (",acc,acc\n,mean,sd\nmodel,,\na,1,2\nb,3,4\n", {"model": "a", "acc mean": 1, "acc sd": 2}),
        ("k,x,x,n\n,lo,hi,\na,1,2,3\n", {"k": "a", "x lo": 1, "x hi": 2, "n": 3}),
        ("term,b,se,b,se\nage,1,2,3,4\n", {"term": "age", "b_1": 1, "se_1": 2, "b_2": 3, "se_2": 4}),
        ("fact,value\nsource,survey\nn,20\nunit,people\n", {"fact": "source", "value": "survey"}),
    ],
)  # fmt: skip
def test_headings_of_several_rows_and_repeated_names(text, first):
    assert read_twice(text.encode(), "r.csv")[0] == first


def test_a_sheet_that_cannot_be_read_spoils_no_other():
    book, file = openpyxl.Workbook(), BytesIO()
    for name, rows in {"Sheet 2": [["x"], [2]], "Bare": [[1, 2], [3, 4]], "Hidden": [["x"], [3]]}.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book["Hidden"].sheet_state = "hidden"
    book.save(file)
    sheets = read_twice(file.getvalue(), "r.xlsx")
    assert (list(sheets), value('book["Sheet 2"][0].x', book=sheets).data) == (["Sheet 2"], 2)
    for expression in ("book.Bare", "len(book.values())"):
        with pytest.raises(FindingsError, match=r"r\.xlsx:1: error: in the sheet 'Bare', this line holds numbers"):
            value(expression, book=sheets)


@pytest.fixture
def saved(tmp_path):
    frame = pd.DataFrame({"term": ["âge", "sex"], "b": [0.1, None], "n": [20.0, 3.0]})
    pyreadstat.write_sav(frame, tmp_path / "r.sav")
    frame.astype({"b": "float32"}).to_stata(tmp_path / "r.dta", write_index=False, version=118)
    rdata.write_rds(tmp_path / "r.rds", frame.astype({"term": "category", "b": "Float64"}))
    return {file.name: file.read_bytes() for file in tmp_path.iterdir()}


@pytest.mark.parametrize("name", ["r.rds", "r.dta", "r.sav"])
def test_statistical_formats(saved, name):
    rows = [{"term": "âge", "b": Decimal("0.1"), "n": 20}, {"term": "sex", "b": None, "n": 3}]
    assert repr(read_twice(saved[name], name)) == repr(rows)
    whole, chance = gzip.decompress(saved[name]) if name == "r.rds" else saved[name], random.Random(1)
    for end in chance.sample(range(1, len(whole) // 2), 30):
        with pytest.raises(FindingsError, match=f"{name}: error"):
            read_result(whole[:end], name)


def test_r_lists_and_matrices(monkeypatch):
    def strings(*words):
        return f"16 {len(words)} " + " ".join(f"262153 {len(word)} {word}" for word in words)

    def attribute(name, content):
        return f"1026 1 262153 {len(name)} {name} {content}"

    dimnames = attribute("dimnames", f"19 2 {strings('age', 'sex')} {strings('b', 'se')}")
    matrix = f"526 4 1.5 2.5 0.1 NA {attribute('dim', '13 2 2 2')} {dimnames} 254"
    fit = f"A 2 262914 131840 531 3 {matrix} 14 1 20 253 {attribute('names', strings('coef', 'n', 'env'))} 254 "
    data = gzip.compress(fit.replace(" ", "\n").encode())
    coefficients = {"age": {"b": Decimal("1.5"), "se": Decimal("0.1")}, "sex": {"b": Decimal("2.5"), "se": None}}
    assert read_result(data, "fit.rds") == {"coef": coefficients, "n": 20}
    monkeypatch.setattr(limits, "MAX_RESULT_BYTES", 100)
    with pytest.raises(FindingsError, match="unpacks to more"):
        read_result(data, "fit.rds")
