import json
import re
import subprocess
import sys
from datetime import date, datetime
from decimal import Decimal
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from findings.base.problems import FindingsError
from findings.evidence.readers import is_readable, limits, read_result
from findings.record.reading import ReadAs

SAMPLES = Path(__file__).parents[2] / "shared/samples/results"
ROWS = [{"term": "age", "b": Decimal("-0.50"), "n": 12}, {"term": "sex", "b": Decimal("1.25"), "n": None}]
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)


def read(content, name="r.csv", **read_as):
    return read_result(content.encode() if isinstance(content, str) else content, name, ReadAs(**read_as))


def refused(content, name="r.csv", **read_as):
    with pytest.raises(FindingsError) as raised:
        read(content, name, **read_as)
    return str(raised.value)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(output := BytesIO())
    return output.getvalue()


def parquet(table):
    pq.write_table(table, output := BytesIO())
    return output.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "term,b,n\nage,-0.50,12\nsex,1.25,NA\n",
        "\ufeffterm;b;n\r\nage;-0,50;12\r\n\r\n;;\r\nsex;1,25;na\r\n",
        "sep=;\nterm;b;n\nage;−0,50;12\nsex;1,25;#N/A",
        'term , b , n\n "age" , -.50 , 12 \nsex,+1.25,.\n',
        "Table 2, final\n\nterm\tb\tn\nage\t-0.50\t12\nsex\t1.25\t\n",
        "Table 2,,\nterm,b,n\nage,-0.50,12\nsex,1.25,-\n",
        "Exported,2024-05-01\nRows,2\n\nterm,b,n\nage,-0.50,12\nsex,1.25,N/A\n",
        "# seed = 1\nterm,b,n\n# 0.1, 0.2\nage,-0.50,12\nsex,1.25,\n# done\n",
        "term,b,n,\nage,-0.50,12,\nsex,1.25,,\n",
        "term,b,n\nage,-0.50,12,\nsex,1.25,,\n",
        '="term",="b",="n"\n="age",="-0.50***",="12"\n="sex",="1.25",=""\n="* p<0.05, ** p<0.01"\n',
        '"term" "b" "n"\n"age" -0.50 12\n"sex" 1.25 NA\n',
    ],
)
def test_an_untidy_table_reads_as_the_clean_one(text):
    assert repr(read(text, "R.CSV")) == repr(ROWS)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["007", "120"], ["007", "120"]),
        (["30%", "2.5 %"], [Decimal("0.30"), Decimal("0.025")]),
        (["1e-400", "inf", "nan"], [Decimal("1e-400"), Decimal("Infinity"), Decimal("NaN")]),
        (["none", "Nan", "l2"], ["none", "Nan", "l2"]),
        (["TRUE", "False"], [True, False]),
        (["0.5", '"1,234"', '"1,234,567.5"'], [Decimal("0.5"), 1234, Decimal("1234567.5")]),
        (["12e456789", "ab12cd3"], ["12e456789", "ab12cd3"]),
        (["1", "(0.5)", "<0.001", "1_000", "2024-05-01"], [1, "(0.5)", "<0.001", "1_000", "2024-05-01"]),
        (["1.5**", "(0.5)"], [Decimal("1.5"), Decimal("0.5")]),
        (["e\u0301", "é"], ["é", "é"]),
    ],
)
def test_cells(cells, values):
    rows = read("id,x\n" + "".join(f"{place},{cell}\n" for place, cell in enumerate(cells)))
    assert repr([row["x"] for row in rows]) == repr(values)


@pytest.mark.parametrize(
    ("text", "line", "read_as", "value"),
    [
        ('k,x\na,"1,234"\n', 2, {"decimal": "point"}, 1234),
        ("k;x\na;1,234\n", 2, {"decimal": "comma"}, Decimal("1.234")),
        ("k;x\na;1.234\n", 2, {"decimal": "point"}, Decimal("1.234")),
        ("k;x\na;0,5\nb;1.234\n", 3, {"decimal": "comma"}, 1234),
        ("k\tx\n0,5\t1.234\n", 2, {"decimal": "comma"}, 1234),
        ("k;x\na;0.5\nb;1,5\n", 3, {"decimal": "comma"}, Decimal("1.5")),
        ('k,x\na,"1,5"\n', 2, {"decimal": "comma"}, Decimal("1.5")),
        ("a,1\nb,2\n", 1, {"header": 0}, 2),
        ("k,2020\na,2\n", 1, {"header": 1}, 2),
        ("who,score\nk,x\na,2\n", 2, {"header": 2}, 2),
        ("k,x\n,-\na,2\n", 2, {"header": 1}, 2),
        ("k,j,x\na,u,1\nb,v,2\nTotal,,3\n", 4, {"header": 1}, 3),
        ("k,j;x\na,b;2\n", 1, {"separator": ";"}, 2),
        ("x\n1,5\n2,5\n", 2, {"separator": ";"}, Decimal("2.5")),
    ],
)
def test_an_ambiguous_table_names_the_setting_that_resolves_it(text, line, read_as, value):
    message = refused(text)
    assert message.startswith(f"r.csv:{line}: ")
    assert f"--{next(iter(read_as))} " in message
    assert list(read(text, **read_as)[-1].values())[-1] == value


def test_decimal_marks_are_told_from_other_cells():
    assert read("x;y\n0,5;1,234\n") == [{"x": Decimal("0.5"), "y": Decimal("1.234")}]
    assert read("x;y\n1.234,5;182.0\n") == [{"x": Decimal("1234.5"), "y": 182}]
    assert read('x,layers\n0.5,"64,32"\n') == [{"x": Decimal("0.5"), "layers": "64,32"}]
    assert read("Run 1, final\nk;x\n" + "a;0,5\n" * 500) == [{"k": "a", "x": Decimal("0.5")}] * 500


def test_unnamed_columns_are_numbered():
    assert read('"b"\t"n"\n"age"\t1\t2\n', "r.tsv") == [{"column1": "age", "b": 1, "n": 2}]
    assert read('"x"\n"age",1\n"sex",2\n', header=1)[1] == {"column1": "sex", "x": 2}
    assert read(",0,1\na,5,6\n") == [{"column1": "a", "0": 5, "1": 6}]


def test_documents_keep_numbers_as_spelled():
    expected = {"a": Decimal("0.10"), "b": [2**70, None, True], "c": Decimal("NaN"), "d": "2024-05-01"}
    assert repr(read(f'{{"a": 0.10, "b": [{2**70}, null, true], "c": NaN, "d": "2024-05-01"}}', "r.json")) == repr(
        expected
    )
    assert repr(read(f"a: 0.10\nb: [{2**70}, ~, true]\nc: .nan\nd: 2024-05-01\n", "r.yml")) == repr(expected)
    toml = read("a = 1_0.10\nc = -inf\nd = 2024-05-01\n", "r.toml")
    assert repr(toml) == repr({"a": Decimal("10.10"), "c": Decimal("-Infinity"), "d": "2024-05-01"})
    assert read('{"a": 1}\r\n\r\n{"a": "\u2028\\ud83d\\ude00"}\n', "r.ndjson") == [{"a": 1}, {"a": "\u2028😀"}]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("r.csv", "a,a,a_1\n1,2,3\n", ":1: error: 2 columns are named 'a_1'"),
        ("r.csv", "a,b\nx,1,5\ny,2,5\n", ":2: error: this row has 3 cells"),
        ("r.csv", "a,b,c\n1,2,3\n4,5\n", ":3: error: this row has 2 cells"),
        ("r.csv", 'a,b\n1,"2\n3,4\n', ":2: error: a quoted cell"),
        ("r.csv", "a,b\n1,2\na,b\n3,4\n", ":3: error: the column names appear again"),
        ("r.csv", "a,b\n1,2\n3,1e+999999999\n", ":3: error: a number is past the limit"),
        ("r.csv", b"a\n\xe9\n", ":2: error: the file is not UTF-8"),
        ("r.csv", "\n", ": error: the file is empty"),
        ("r.json", '{"x": {"a": 1},\n"a": 1,\n"\\u0061": 2}', ":3: error: the key 'a' appears twice"),
        ("r.json", "[" * 100_000, ":1: error: values are nested"),
        ("r.json", "[" * 101 + "]" * 101, ":1: error: values are nested"),
        ("r.json", "[1,\n" + "9" * 5000 + "]", ":2: error: a number is past the limit"),
        ("r.json", "[1e-999999999999999999999]", ":1: error: a number is past the limit"),
        ("r.json", '[\n"\\ud800"]', ":2: error: '\\ud800' holds half"),
        ("r.json", "{}\n{}", "named .jsonl"),
        ("r.jsonl", '{}\n{"a": ', ":2: error: this is not valid JSON"),
        ("r.yaml", "a: 1\na: 2\n", ":2: error: "),
        ("r.toml", "a = 1\na = 2\n", ":2: error: "),
        ("r.toml", "a = " + "[" * 5000, "nested"),
        ("r.toml", "a = 0x" + "f" * 5000, "past the limit"),
        ("r.xlsx", "a,b", "cannot be read as an xlsx"),
        ("r.parquet", "a,b", "cannot be read as Parquet"),
        ("r.parquet", "version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        ("r.pkl", "a", "cannot be read from this kind"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_input_is_located(name, content, expected):
    assert expected in refused(content, name)


def test_a_sheet_reads_as_a_table():
    data = workbook(Fit=[["Table 2"], [], ["term", "b", "n"], ["age", -0.5, "12"], ["sex", 1.25, "#N/A"]], Empty=[])
    assert read(data, "r.xlsx") == ROWS
    days = workbook(S=[["day", "ok"], [date(2024, 5, 1), True], [datetime(2024, 5, 1, 9), False]])
    assert read(days, "r.xlsx") == [{"day": "2024-05-01", "ok": True}, {"day": "2024-05-01T09:00:00", "ok": False}]


def test_one_of_several_sheets_can_be_chosen():
    data = workbook(First=[["x"], [1]], Second=[["x"], [2]])
    assert read(data, "r.xlsx") == {"First": [{"x": 1}], "Second": [{"x": 2}]}
    assert "Did you mean Second?" in refused(data, "r.xlsx", sheet="secnd")
    assert read(data, "r.xlsx", sheet="Second") == [{"x": 2}]


@pytest.mark.parametrize("stored", [b"", b"0", b"2"])
def test_a_formula_needs_its_calculated_value(stored):
    with ZipFile(BytesIO(workbook(S=[["x"], ["=1+1"]]))) as source, ZipFile(output := BytesIO(), "w") as copy:
        for name in source.namelist():
            copy.writestr(name, re.sub(rb"<v ?/>|<v></v>", b"<v>" + stored + b"</v>", source.read(name)))
    if stored == b"2":
        assert read(output.getvalue(), "r.xlsx") == [{"x": 2}]
    else:
        assert "r.xlsx:2: error: the formula in A2" in refused(output.getvalue(), "r.xlsx")


def test_parquet():
    columns = {"p": pa.array([0.1], pa.float32()), "ci": [[0.5, None]], "day": [date(2024, 5, 1)], "n": [2**60]}
    expected = {"p": Decimal("0.1"), "ci": [Decimal("0.5"), None], "day": "2024-05-01", "n": 2**60}
    assert read(parquet(pa.table(columns)), "r.parquet") == [expected]
    assert "2 columns" in refused(parquet(pa.table([[1], [2]], names=["a", "a"])), "r.parquet")


def test_a_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_RESULT_BYTES", 10**6)
    with ZipFile(output := BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(2 * 10**6))
    assert "unpacks to more" in refused(output.getvalue(), "r.xlsx")
    assert "unpacks to more" in refused(parquet(pa.table({"a": ["x" * 1000] * 2000})), "r.parquet")


def test_libraries_load_late_and_a_missing_one_names_the_extra():
    script = """
import sys
from findings.evidence.readers import read_result
read_result(b"{}", "r.json")
assert not {"pyarrow", "openpyxl", "yaml", "csv", "tomllib"} & set(sys.modules)
sys.modules["openpyxl"] = None
read_result(b"x", "r.xlsx")
"""
    assert (
        "findings-ledger[tables]"
        in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    )
    assert is_readable("a/B.Parquet")
    assert not is_readable("figure.png")


@seeded
@given(st.lists(st.decimals(allow_nan=False, allow_infinity=False), max_size=20), st.sampled_from([",.", ";,", "\t,"]))
def test_numbers_survive_every_dialect(numbers, dialect):
    numbers = [Decimal("0.5"), *numbers]
    text = f"k{dialect[0]}x\n" + "".join(f"a{dialect[0]}{str(n).replace('.', dialect[1])}\n" for n in numbers)
    assert [row["x"] for row in read(text)] == numbers


@seeded
@given(
    st.lists(st.sampled_from([*',;\t\n\n"=#.-%*()[]{}:\\ e', "1", "234", "a", "NA", "sep=", "Total"])).map("".join),
    st.sampled_from(["r.csv", "r.tsv", "r.json", "r.jsonl", "r.yaml", "r.toml"]),
    st.sampled_from([None, 0, 2]),
)
def test_any_text_reads_or_is_refused(text, name, header):
    try:
        json.dumps(read(text, name, header=header), default=Decimal.to_eng_string)
    except FindingsError as error:
        assert error.problems[0].path == name


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the sample results are not beside the repository")
@pytest.mark.parametrize(
    ("name", "path", "spelled"),
    [
        ("hf-trainer_state.json", ("log_history", 0, "loss"), "2.3475"),
        ("llamafactory-trainer_log.jsonl", (0, "lr"), "9.803921568627451E-10"),
        ("lm-eval-pythia-70m.json", ("results", "arc_easy", "acc"), "0.3085016835016835"),
        ("r-stan-summary-na.csv", (0, "mean_conditional_on_neg"), "None"),
        ("r-write-csv-coefficients.csv", (1, "p_value"), "1.1725114949055E-8"),
        ("r-yaml-minionqc-summary.yaml", ("All reads", "reads", ">10kb"), "108102"),
        ("semicolon-decimal-comma.csv", (0, "latitude"), "-3.860634"),
        ("sklearn-classification_report.json", ("class_0", "precision"), "0.95"),
        ("sklearn-cv_results.csv", (0, "mean_test_score"), "0.8575523735207098"),
        ("stata-esttab.csv", (1, "(3)"), "0.260"),
        ("stata-esttab.csv", (2, "(1)"), "0.0520"),
        ("stata-esttab.csv", (-1, "(4)"), "50"),
        ("stata-matrix-missing-dots.csv", (0, "c1"), "0.1405084"),
        ("wandb-summary-nan.json", ("average_loss",), "NaN"),
    ],
)
def test_real_results(name, path, spelled):
    value = read((SAMPLES / name).read_bytes(), name)
    for step in path:
        value = value[step]
    assert not isinstance(value, str)
    assert str(value) == spelled
