import json
from decimal import Decimal
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from findings.evidence.cleaning import cut_paths
from findings.evidence.readers import read_result

PATHS = {
    "/home/jane/study/scores.csv": "scores.csv",
    "/scratch/jane/run-3/": "run-3",
    "/odd/place/model.pt": "model.pt",
    "/Users/jane/My Drive/Jane's study (copy 2)/final scores.csv": "final scores.csv",
    "/home/zoë/données/é.csv": "é.csv",
    "/data/lr=0.1/out": "out",
    "~/study/a.csv": "a.csv",
    "file:///home/jane/a.csv": "a.csv",
    "file:///C:/Users/jane/a.csv": "a.csv",
    "sqlite:////home/jane/runs.db": "runs.db",
    r"C:\Users\Jane Doe\OneDrive - Uni\new\table.csv": "table.csv",
    r"D:\temp\new": "new",
    "c:/work/jane/a.csv": "a.csv",
    r"\\server\share\jane\a.csv": "a.csv",
    "/home/jane": "~",
    "/home/jane.doe/": "~",
    "/gpfs/home/jane": "~",
    r"C:\Users\Jane Doe": "~",
    "Saved to /home/jane/a.csv and /tmp/jane/b.csv.": "Saved to a.csv and b.csv.",
    "fit --in=/data/jane/a --out results/b.csv": "fit --in=a --out results/b.csv",
    "/tmp/jane/run moved at 3 m/s": "run moved at 3 m/s",
    "copied /tmp/jane/run to results/b.csv": "copied run to results/b.csv",
    "/home/jane/bin:/opt/jane/lib": "bin:lib",
    'Traceback\nFile "/home/jane/a.py", line 3\n/home/jane/b.py': 'Traceback\nFile "a.py", line 3\nb.py',
}
NOT_PATHS = [
    *("https://example.org/home/jane/a.csv?next=/data/b.csv", "s3://bucket/data/a.csv", "01/02/2024", "3/4", "m/s"),
    *("10.1000/data/x.y", "org/model", "/api/v1/users", "results/data/a.csv", "../data/a.csv", "a / b", "</data>"),
    *(r"Q:\nWhy\nA:\nSo", r"see~\cite{a.b}", "N/A", "train/loss"),
]


def as_csv(value):
    return 'n,v\r\n0.10,"' + value.replace('"', '""') + '"\r\n'


WRITERS = {
    "r.json": lambda value: f'[{{"n": 0.10, "v": {json.dumps(value)}}}]',
    "r.jsonl": lambda value: '{"n": 0.10, "v": ' + json.dumps(value, ensure_ascii=False).replace("/", "\\/") + "}\n",
    "r.yaml": lambda value: "- n: 0.10\n  " + yaml.dump({"v": value}, width=20).replace("\n", "\n  "),
    "r.toml": lambda value: f"n = 0.10\nv = {json.dumps(value)}\n",
    "r.csv": as_csv,
}


@pytest.mark.parametrize("name", WRITERS)
def test_paths_are_cut_in_every_text_format(name):
    for path, short in PATHS.items():
        cleaned = cut_paths(WRITERS[name](path).encode(), name)
        value = read_result(cleaned, name)
        assert (value if name == "r.toml" else value[0]) == {"n": Decimal("0.10"), "v": short}
        assert cut_paths(cleaned, name) == cleaned


@pytest.mark.parametrize("name", [*WRITERS, "r.log"])
def test_other_text_is_untouched(name):
    for text in NOT_PATHS:
        data = WRITERS.get(name, str)(text).encode()
        assert cut_paths(data, name) == data


def test_logs_and_unquoted_cells():
    assert {path: cut_paths(path.encode(), "run.log").decode() for path in PATHS} == PATHS
    assert cut_paths(b"a,b,c\n/data/my run/x,org/model,/home/j\n", "r.csv") == b"a,b,c\nx,org/model,~\n"
    assert cut_paths(rb"{'out': 'C:\\Users\\jane\\a.csv'}", "run.txt") == b"{'out': 'a.csv'}"
    assert cut_paths(b"<text>/home/jane/a.csv</text>", "f.svg") == b"<text>a.csv</text>"


def test_the_current_folder_counts_as_a_root(tmp_path, monkeypatch):
    monkeypatch.setattr("pathlib.Path.cwd", lambda: type(tmp_path)("/odd/jane"))
    assert cut_paths(b"/odd/jane/out /odd/else", "run.log") == b"out /odd/else"


def test_keys_that_would_collide_are_numbered():
    cleaned = cut_paths(b'{"/data/a/x.csv": 1, "/data/b/x.csv": 2}', "r.json")
    assert read_result(cleaned, "r.json") == {"path1-x.csv": 1, "path2-x.csv": 2}


@pytest.mark.parametrize("data", [b"\x89PNG\0 /home/jane/a.png", b"\xff /home/jane/a.png", b"%PDF-1.4 (/home/j/a.tex)"])
def test_other_binary_files_are_left_alone(data):
    assert cut_paths(data, "figure.bin") is data


def test_a_workbook_loses_its_paths_folder_and_author():
    book = openpyxl.Workbook()
    book.active.append(["n", "v"])
    book.active.append([0.1, r"C:\Users\jane\R&D work\a.csv"])
    book.active["B2"].hyperlink = "file:///C:/Users/jane/b.csv"
    book.properties.creator = book.properties.lastModifiedBy = "jane"
    book.save(saved := BytesIO())
    folder = rb'<x15ac:absPath xmlns:x15ac="x" url="C:\Users\jane\"/></workbook>'
    with ZipFile(saved) as source, ZipFile(output := BytesIO(), "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(b"</workbook>", folder))
    cleaned = cut_paths(output.getvalue(), "r.xlsx")
    assert b"jane" not in cleaned
    assert read_result(cleaned, "r.xlsx") == [{"n": Decimal("0.1"), "v": "a.csv"}]
    assert cut_paths(cleaned, "r.xlsx") is cleaned
    assert cut_paths(output.getvalue(), "r.xlsx") == cleaned


def test_parquet_loses_paths_in_columns_and_metadata():
    columns = {"n": [0.1], "v": pa.array(["/home/jane/a.csv"]).dictionary_encode(), "deep": [{"x": ["/tmp/jane/b"]}]}
    metadata = {"source": json.dumps({"file": r"C:\Users\jane\c.csv"})}
    pq.write_table(pa.table(columns, metadata=metadata), output := BytesIO())
    cleaned = cut_paths(output.getvalue(), "r.parquet")
    assert b"jane" not in cleaned
    assert pq.read_schema(BytesIO(cleaned)).metadata == {b"source": b'{"file": "c.csv"}'}
    assert read_result(cleaned, "r.parquet") == [{"n": Decimal("0.1"), "v": "a.csv", "deep": {"x": ["b"]}}]
    assert cut_paths(cleaned, "r.parquet") is cleaned
    assert cut_paths(output.getvalue(), "r.parquet") == cleaned


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from([*"/\\\"' \n,:~é(", "/home/", "C:\\", "a.csv", "jane", "file://"])).map("".join))
def test_cleaned_json_keeps_its_other_values_and_is_stable(text):
    cleaned = cut_paths(json.dumps({"v": text, "n": [1, "m/s"]}).encode(), "r.json")
    assert json.loads(cleaned)["n"] == [1, "m/s"]
    assert cut_paths(cleaned, "r.json") == cleaned
