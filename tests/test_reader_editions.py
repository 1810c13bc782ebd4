"""What the readers' third edition reads otherwise, and that a file recorded before it is read as it was."""

import re
from dataclasses import replace
from decimal import Decimal
from io import BytesIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml

from findings.base.problems import FindingsError
from findings.evidence.readers import read_result, read_with_layout
from findings.record.reading import ReadAs
from findings.study.evidence import Evidence
from findings.workflow.runs import outputs
from findings.workspace.folder import Workspace


def both_readings(content, name):
    """Today's, and that of a file which the second edition recorded."""
    data = content.encode() if isinstance(content, str) else content
    now, layout = read_with_layout(data, name, ReadAs())
    before, earlier = read_with_layout(data, name, ReadAs(), newest=2)
    assert repr(read_result(data, name, layout=layout)) == repr(now)
    assert repr(read_result(data, name, layout=earlier)) == repr(before)
    assert earlier.edition < 3
    assert layout == (earlier if repr(now) == repr(before) else replace(earlier, edition=3))
    return now, before


@pytest.mark.parametrize(
    ("name", "cells", "now", "before"),
    [
        ("code", ["a3f09c1", "8123456"], ["a3f09c1", "8123456"], ["a3f09c1", 8123456]),
        ("gitCommit", ["1234e56", "8123456"], ["1234e56", "8123456"], [Decimal("1234e56"), 8123456]),
        ("python", ["3.9", "3.10", "NA"], ["3.9", "3.10", None], [Decimal("3.9"), Decimal("3.1"), None]),
        ("torch.version", ["2.10", "2"], ["2.10", "2"], [Decimal("2.1"), 2]),
        ("cuda", ["12.10", "11.8.0"], ["12.10", "11.8.0"], [Decimal("12.1"), "11.8.0"]),
        ("python", ["0.45", "3.10"], [Decimal("0.45"), Decimal("3.1")], None),
        ("version", ["1", "2"], [1, 2], None),
        ("age", ["18", "65+", "2×100"], [18, "65+", "2×100"], None),
        ("b", ["1", "0.412+", "3.8×10-4"], [1, Decimal("0.412"), Decimal("0.00038")], [1, "0.412+", "3.8×10-4"]),
        ("b", ["1", "np.float64(0.5)"], [1, Decimal("0.5")], [1, "np.float64(0.5)"]),
        ("b", ["1", "-1.7**\n(0.6)"], [1, [Decimal("-1.7"), Decimal("0.6")]], [1, "-1.7**\n(0.6)"]),
    ],
)
def test_cells(name, cells, now, before):
    table = f"run,{name},n\n" + "".join(f'r{at},"{cell}",5\n' for at, cell in enumerate(cells))
    assert [[row[name] for row in rows] for rows in both_readings(table, "r.csv")] == [now, before or now]


@pytest.mark.parametrize(
    ("saved", "read"),
    [
        (np.float64(0.91), Decimal("0.91")),
        (np.float32(0.1), Decimal("0.1")),
        (np.float16(0.3), Decimal("0.3")),
        (np.int64(-7), -7),
        (np.bool_(True), True),
        (np.str_("größe"), "größe"),
        (np.array([0.5, 1.5], ">f8"), [Decimal("0.5"), Decimal("1.5")]),
        (np.arange(6).reshape(2, 3), [[0, 1, 2], [3, 4, 5]]),
        (np.asfortranarray(np.arange(6, dtype="u1").reshape(2, 3)), [[0, 1, 2], [3, 4, 5]]),
        (np.array(["a", "bc"]), ["a", "bc"]),
        (np.array([]), []),
    ],
)
def test_numpy_in_yaml(saved, read):
    now, before = both_readings(yaml.dump({"a": saved, "b": [saved]}), "r.yaml")
    assert now == {"a": read, "b": [read]} != before


def test_an_object_that_cannot_be_read_is_refused_at_its_line():
    with pytest.raises(FindingsError, match=r"r\.yaml:2: .*numpy.*cannot be read"):
        read_result(yaml.dump({"a": 1, "b": np.complex128(1j)}).encode(), "r.yaml")


def test_identifiers_and_missing_values_in_yaml():
    now, before = both_readings("commit: 0812345\nversion: 3.10\nloss: 3.10\nsd: .na.real\n", "r.yaml")
    assert now == {"commit": "0812345", "version": "3.10", "loss": Decimal("3.10"), "sd": None}
    assert before == {"commit": 812345, "version": Decimal("3.10"), "loss": Decimal("3.10"), "sd": ".na.real"}


def parquet(**columns):
    pq.write_table(pa.table(columns), file := BytesIO())
    return file.getvalue()


def test_nanoseconds():
    when = pa.array([1_700_000_000_123_456_789], pa.timestamp("ns", "UTC"))
    now, before = both_readings(parquet(when=when), "r.parquet")
    assert now == [{"when": "2023-11-14T22:13:20.123456789+00:00"}]
    assert before == [{"when": "2023-11-14T22:13:20.123456+00:00"}]
    columns = {
        "took": pa.array([1_500, None], pa.duration("ns")),
        "at": pa.array([1, 1_000], pa.time64("ns")),
        "laps": pa.array([[{"took": 7, "n": 1}], None], pa.list_(pa.struct({"took": pa.duration("ns"), "n": "int8"}))),
    }
    assert read_result(parquet(**columns), "r.parquet") == [
        {"took": Decimal("1.5e-6"), "at": "00:00:00.000000001", "laps": [{"took": Decimal("7e-9"), "n": 1}]},
        {"took": None, "at": "00:00:00.000001", "laps": None},
    ]


def test_a_version_filed_with_the_old_reading_still_verifies(lab, monkeypatch):
    lab.paper("It ran on [the old one]{? runs[0].python == 3.1}.")
    file = lab.write("studies/F1/results/runs.csv", "python,score\n3.10,0.5\n")
    with monkeypatch.context() as earlier:
        earlier.setattr(outputs, "read_with_layout", lambda *given: read_with_layout(*given, newest=2))
        lab.ok("adopt", "F1", "runs", file, "--open")
    lab.ok("file", "F1")
    lab.ok("verify")
    lab.ok("adopt", "F1", "runs", file)
    assert "3.10" in lab.refused("check")
    lab.ok("verify")


def test_a_generated_table_prints_cells_as_their_file_spells_them(lab):
    rows = (
        'job_id,commit,python,error,n,b\n81234,a3f09c1,3.9,0.10,12.0,"1.75**\n(0.64)"\n5,8123456,3.10,12.50,7.0,0.41+'
    )
    lab.paper("```table\ncaption: Runs.\nrows: runs\n```")
    lab.ok("adopt", "F1", "runs", lab.write("studies/F1/results/runs.csv", rows), "--open")
    lab.ok("file", "F1")
    lab.ok("build")
    lab.ok("verify")
    shown = [re.sub("<.*?>", "", cell) for cell in re.findall("<td.*?</td>", lab.read("site/F1/index.html"))[:12]]
    assert shown == [
        "81234",
        "a3f09c1",
        "3.9",
        "0.10",
        "12",
        "1.75 (0.64)",
        "5",
        "8123456",
        "3.10",
        "12.50",
        "7",
        "0.41",
    ]


@pytest.mark.parametrize(("recorded", "remade"), [("0.45", Decimal("3.1")), ("3.9", "3.10")])
def test_a_remade_folder_is_read_by_the_edition_that_read_it_first(lab, recorded, remade):
    lab.paper("Words.")
    lab.write("studies/F1/out/a.csv", f"run,python\na,{recorded}\n")
    lab.ok("adopt", "F1", "out", lab.root / "studies/F1/out")
    evidence = Evidence(Workspace(lab.root).study("F1").timeline, "F1")
    again = evidence.folder_of(evidence.results["out"]).remade({"a.csv": b"run,python\na,3.10\n"})
    assert again["a.csv"][0]["python"] == remade
