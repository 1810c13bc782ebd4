"""Stored records and authors' forms are validated, and written, as their annotations say."""

import json
import random
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Annotated

import pydantic
import pytest

from findings.base.forms import Form, keys_of, validate
from findings.base.problems import FindingsError, suggest
from findings.base.schemas import Constrained, Through, annotations, validator
from findings.base.settings import parse_settings
from findings.base.stored import from_json, to_json
from findings.base.yaml import load
from findings.document.chart_form import ChartForm
from findings.ledger.entry import Details, Entry
from findings.record.correction import Correction
from findings.record.document import Document
from findings.record.statements import Statements
from findings.study.plan import Plan

FIXTURE = Path(__file__).parent / "fixtures/format-2/ledger"


@pytest.fixture
def pydantic_reads_our_annotations(monkeypatch):
    def constrained(note):
        yield pydantic.Discriminator(note.tag) if note.tag else pydantic.Field(**note.limits)

    def through(note):
        yield (pydantic.BeforeValidator if note.when == "before" else pydantic.AfterValidator)(note.function)

    for kind, spelled in ((Constrained, constrained), (Through, through)):
        monkeypatch.setattr(kind, "__is_annotated_types_grouped_metadata__", True, raising=False)
        monkeypatch.setattr(kind, "__iter__", spelled, raising=False)


def damaged(data, chance):
    """With one value somewhere changed or left out."""
    if not isinstance(data, dict | list) or not data or chance.random() < 0.15:
        return chance.choice([None, True, -1, 7, 0.5, "", "1", "inf", "a b", "number", [], ["1"] * 3, {}, {"x": "1"}])
    data = data.copy()
    key = chance.choice(list(data) if isinstance(data, dict) else range(len(data)))
    if chance.random() < 0.15:
        del data[key]
    else:
        data[key] = damaged(data[key], chance)
    return data


def outcome(read, data):
    try:
        return read(data)
    except pydantic.ValidationError as error:
        return sorted((str(found["loc"]), found["type"]) for found in error.errors())


def stored_samples(kind):
    needed = {field.name for field in fields(kind) if field.default is field.default_factory}
    for file in sorted(FIXTURE.glob("*/*/*")):
        with suppress(ValueError):
            if isinstance(data := json.loads(file.read_bytes()), dict) and needed <= data.keys():
                yield data


@pytest.mark.parametrize("kind", [Entry, Details, Document, Statements, Correction])
def test_stored_records_are_read_and_written_as_pydantic_would(pydantic_reads_our_annotations, kind):
    theirs, chance, samples, read = pydantic.TypeAdapter(kind), random.Random(1), list(stored_samples(kind)), 0
    for data in [*samples, *(damaged(chance.choice(samples), chance) for _ in range(200))]:
        text = json.dumps(data)
        expected, found = outcome(theirs.validate_json, text), outcome(validator(kind).validate_json, text)
        if isinstance(expected, list):
            assert isinstance(found, list), text
            continue
        read += 1
        for defaults in (True, False):
            assert (
                to_json(found, defaults=defaults) == theirs.dump_json(expected, exclude_defaults=not defaults) + b"\n"
            )
    assert len(samples) < read < 200


def model_schema(form, source, handler):
    """Of the pydantic model that has a form's fields."""
    declared = {}
    for key, name in keys_of(form).items():
        declared[name] = annotations(form)[name], pydantic.Field(getattr(form, name, ...), alias=key)
    model = pydantic.create_model(form.__name__, __config__={"extra": "forbid"}, **declared)
    tidied = pydantic.BeforeValidator(form._as_people_type_it)
    return handler.generate_schema(Annotated[model, tidied, pydantic.AfterValidator(lambda read: form(**dict(read)))])


WRITTEN = {
    ChartForm: "{form: bars, columns: 2, axis: {min: 0, log: no}, x_axis: Time, regions: {from: a, to: b, axis: X},"
    " panels: [{title: A, series: [{data: [1]}]}], labels: {a: b}, claims: c1}",
    Plan: "{command: sh x, inputs: a.csv, outputs: {out: {path: o.csv, header: 1}}, parameters: {n: 3},"
    " verdicts: {big: {rule: a > 1, role: Kill, range: [0, 1]}}, forecasts: {out.a: [1, 2]}}",
}


@pytest.mark.parametrize("form", WRITTEN)
def test_forms_are_read_as_pydantic_models_would_be(pydantic_reads_our_annotations, monkeypatch, form):
    monkeypatch.setattr(Form, "__get_pydantic_core_schema__", classmethod(model_schema), raising=False)
    theirs, chance, sound = pydantic.TypeAdapter(form), random.Random(1), load(WRITTEN[form], "").data
    assert isinstance(theirs.validate_python(sound), form)
    for data in [sound, *(damaged(sound, chance) for _ in range(400))]:
        expected = outcome(theirs.validate_python, data)
        if isinstance(expected, list):
            expected = sorted((place, kind.replace("model_type", "dict_type")) for place, kind in expected)
        assert outcome(validator(form).validate_python, data) == expected, data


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
