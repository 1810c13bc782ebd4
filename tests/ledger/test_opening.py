"""Seeing what filing will publish, and opening no more than was meant."""

import pytest

BODY = 'It scored [0.9]{= results["scores.json"].auc}.'


@pytest.fixture
def mixed(lab):
    lab.paper(BODY)
    lab.write("studies/F1/results/scores.json", {"auc": 0.9})
    lab.write("studies/F1/results/extra/curve.csv", "x,y\n1,0.123456\n")
    lab.write("studies/F1/results/participants.csv", "name,age\nZelda Quist,41\n")
    lab.ok("adopt", "F1", "results", lab.root / "studies/F1/results")
    return lab


def stored(lab):
    return b"".join(lab.files("ledger").values())


def test_a_dry_run_lists_the_files_and_records_nothing(mixed):
    before = mixed.files("ledger")
    said = mixed.ok("file", "F1", "--dry-run")
    assert "scores.json: it is a summary" in said
    assert "participants.csv: the paper does not read it" in said
    assert "Nothing was filed" in said
    assert "open: [results]" not in said
    assert mixed.files("ledger") == before


def test_one_file_of_a_folder_is_opened_without_the_rest(mixed):
    assert "open: [results/FILE]" in mixed.ok("file", "F1")
    assert b"0.123456" not in stored(mixed)
    correct = ("correct", "F1", "--type", "scope", "--reason", "The curve is public.")
    mixed.paper(BODY, "open: [results/curve.csv]")
    assert "Did you mean extra/curve.csv?" in mixed.refused(*correct)
    mixed.paper(BODY, "open: [results/extra/curve.csv]")
    assert "curve.csv: you opened it" in mixed.ok(*correct, "--dry-run")
    assert b"0.123456" not in stored(mixed)
    mixed.ok(*correct)
    assert b"0.123456" in stored(mixed)
    assert b"Zelda" not in stored(mixed)
    mixed.ok("verify")


def test_a_reader_without_a_closed_file_is_told_how_many_versions_were_checked_in_part(mixed):
    mixed.paper(BODY + ' One was [41]{= results["participants.csv"][0].age}.', "closed: [results]")
    mixed.ok("file", "F1")
    mixed.ok("build")
    assert "of 1 version (1 only in part) were derived again" in mixed.ok("verify", "site")
