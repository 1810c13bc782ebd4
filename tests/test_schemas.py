"""Stored records and authors' forms are validated, and written, as their annotations say."""

import json
from pathlib import Path

import pytest

from findings.base.forms import validate
from findings.base.problems import FindingsError, suggest
from findings.base.settings import parse_settings
from findings.base.stored import from_json, to_json
from findings.base.yaml import load
from findings.document.chart_form import ChartForm
from findings.ledger.entry import Entry
from findings.record.document import Document
from findings.study.plan import Plan

FIXTURE = Path(__file__).parent / "fixtures/format-2/ledger"


def test_released_entries_are_written_again_byte_for_byte():
    entries = [file.read_bytes() for file in FIXTURE.glob("entries/*/*.json")]
    assert entries
    assert [to_json(from_json(Entry, data, ""), 1) for data in entries] == entries


@pytest.mark.parametrize(
    "block",
    [
        {"kind": "script"},
        {"children": []},
        {"kind": "heading", "level": 1, "children": []},
        {"kind": "paragraph", "children": [], "id": 'a"><b'},
        {"kind": "paragraph", "children": [], "id": "a\n"},
        {"kind": "paragraph", "children": [{"kind": "paragraph", "children": []}]},
        {"kind": "table", "header": [], "rows": [], "align": [], "merged": [[1, 2, 3]]},
    ],
)
def test_a_document_outside_its_schema_is_damage(block):
    assert from_json(Document, json.dumps({"title": [], "body": [{"kind": "divider"}]}).encode(), "")
    with pytest.raises(FindingsError, match="not a well-formed document"):
        from_json(Document, json.dumps({"title": [], "body": [block]}).encode(), "")


@pytest.mark.parametrize(
    ("form", "written", "said"),
    [
        (ChartForm, "form: bars\ncolumns: 4", "2: error: columns is not valid"),
        (ChartForm, "form: bars\naxis: {min: inf}", "2: error: axis.min is not valid"),
        (ChartForm, "form: bars\naxis: [1]", "2: error: axis must be keys with values"),
        (ChartForm, "form: bars\nof_plans: verdicts", "2: error: of_plans is not a known key"),
        (ChartForm, "form: bars\nregions: [{to: 1}]", "2: error: regions.from is missing"),
        (ChartForm, "form: bars\nregions: [{from: 1, to: 1, lable: x}]", "Did you mean label?"),
        (Plan, "forecasts: {a.b: [1, 2, 3]}", "at most 2 items"),
    ],
)
def test_a_form_is_held_to_its_limits_and_keys(form, written, said):
    with pytest.raises(FindingsError) as refused:
        validate(form, load(written, "file"))
    assert said in str(refused.value)


def test_forms_share_no_default_and_know_what_was_written():
    first, second = (validate(ChartForm, load("Form: Rules\nFROM: Verdicts", "")) for _ in range(2))
    assert (first.form, first.of_plans, first) == ("rules", "verdicts", second)
    first.axis.label = "changed"
    first.claims.append("c1")
    assert second == ChartForm(form="rules", of_plans="verdicts") != first
    assert parse_settings('branch = "main"').gives("branch")
    assert not parse_settings("").gives("branch")


@pytest.mark.parametrize("slip", ["xcore_1234_mean", "score_1234_meen", "score_1243_mean_"])
def test_a_slip_among_thousands_of_names_still_gets_a_near_one(slip):
    said = suggest(slip, [f"Score_{number}_mean" for number in range(3000)])
    assert said.startswith(f"Did you mean Score_{slip[6:10]}_mean")
