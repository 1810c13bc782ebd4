"""An author, or a host, who recomputes every hash."""

import json
import re
from datetime import datetime, timedelta

import pytest
from lab import REPOSITORY, Lab
from scenarios import (
    BODY,
    RESULT,
    add_study,
    commit,
    details,
    forge,
    forge_object,
    git,
    ledger_of,
    relist,
    reword,
    start_git,
    write_log,
)

from findings.ledger.entry import object_path


def backdate(lab):
    forge(
        lab,
        "version",
        lambda entry, held: entry.update(time=f"{datetime.fromisoformat(entry['time']) - timedelta(minutes=5):%FT%TZ}"),
    )


def cut(lab):
    write_log(lab, list(ledger_of(lab).log)[:-1])


@pytest.mark.parametrize("rewrite", [backdate, cut])
def test_a_rewrite_passes_alone_but_not_against_a_kept_checkpoint(filed, rewrite, tmp_path):
    kept = tmp_path / "kept"
    kept.write_text(filed.read("ledger/checkpoint"))
    assert "5 entries of your checkpoint" in filed.ok("verify", "--since", kept)
    rewrite(filed)
    assert "That the whole history was never rewritten" in filed.ok("verify")
    assert "history was rewritten" in filed.refused("verify", "--since", kept)
    filed.ok("build")
    assert "history was rewritten" in filed.refused("verify", "site", "--since", kept)


@pytest.mark.parametrize("rewrite", [backdate, cut])
def test_git_shows_a_rewrite_before_and_after_it_is_committed(filed, rewrite):
    assert "1 git commit" in start_git(filed).ok("verify")
    rewrite(filed)
    assert "history was rewritten" in filed.refused("verify")
    commit(filed)
    assert "history was rewritten" in filed.refused("verify")
    assert "history was rewritten" in filed.refused("sign")
    git(filed, "replace", "--graft", "HEAD")
    assert "history was rewritten" in filed.refused("verify")


def test_git_shows_lines_that_were_only_moved(filed):
    filed.ok("new", "Another")
    *first, last = ledger_of(start_git(filed)).log
    write_log(filed, [last, *first])
    commit(filed)
    assert "is not the start of today's" in filed.refused("verify")


def test_the_checkpoint_in_a_citation_holds_for_later_logs(published):
    cited = re.search(r"Ledger checkpoint [^}<]+", published.read("site/F1/index.html"))[0]
    published.ok("new", "Another")
    assert "5 entries of your checkpoint" in published.ok("verify", "--since", cited)


@pytest.mark.parametrize("since", ["", "no-such-file", "a 1 b", "other/log 1 " + "A" * 43 + "="])
def test_a_checkpoint_that_cannot_be_used_is_never_passed_over(filed, since):
    assert "checkpoint" in filed.refused("verify", "--since", since).err


FORGED_DOCUMENTS = {
    "numbers": ('"text":"0.75"', '"text":"0.95"'),
    "verdicts": ('"state":"passed"', '"state":"failed"'),
    "assertions": ('"expression":"run.score > 0.5"', '"expression":"run.score > 0.7"'),
    "runs": ('"bracketed":false', '"bracketed":true'),
    "plans": ('"note":""', '"note":"Blind."'),
}


@pytest.mark.parametrize("part", FORGED_DOCUMENTS)
def test_a_forged_document_is_not_what_its_source_gives(filed, part):
    forge_object(filed, "document", *FORGED_DOCUMENTS[part])
    assert re.search(f"F1 version 1: its .*{part}.* are not those", filed.refused("verify").err)
    filed.ok("build")
    assert "derived again" not in filed.refused("verify", "site")


def test_a_paper_forged_with_its_document_does_not_match_the_result(filed):
    forge_object(filed, "document", '"text":"0.75"', '"text":"0.95"')
    forge_object(filed, "statements", '"text":"0.75"', '"text":"0.95"')
    forge_object(filed, "paper", "[0.75]", "[0.95]")
    assert "F1 version 1: the paper says 0.95" in filed.refused("verify")


@pytest.mark.parametrize("change", [("example.org/a", "example.org/b"), ("above chance", "far above chance")])
def test_other_words_or_links_than_the_source_gives_are_a_difference(lab, change):
    add_study(lab)
    lab.paper(BODY + " See [this](https://example.org/a).")
    lab.ok("file", "F1")
    assert json.loads(lab.ok("verify", "--json").out)["differences"] == []
    forge_object(lab, "document", *change)
    report = json.loads(lab.ok("verify", "--json").out)
    assert report["answer"] == "verified"
    assert change[1] in report["differences"][0]


RICH = """It scored [0.75]{= run.score}, or $s = [0.75]{= run.score}$, [above chance]{? run.score > 0.5}.

```chart
form: bars
data: {Twice: run.score * 2, Cases: run.n}
lines: {at: run.score / 3}
```

```chart
form: rules
from: verdicts
```"""
FORGED_MARKS = {
    "a formula": ({"document": ('"tex":"s = {0.75}"', '"tex":"s = {0.95}"')}, "its formulas are not"),
    "a bar": ({"document": ('"value":1.5,', '"value":2.5,')}, "its charts are not"),
    "a bar's label": ({"document": ('"value":1.5,"text":"1.5"', '"value":1.5,"text":"2.5"')}, "its charts are not"),
    "a gauge": ({"document": ('"bar":0.5,', '"bar":0.1,')}, "its charts are not"),
    "a guide": ({"document": ('"at":0.25', '"at":0.35')}, "its guides are not"),
    "a badge": ({"document": ('"text":"passed"', '"text":"failed"')}, "its verdicts are not"),
    "an origin": ({"document": ('"origin":"plan"', '"origin":"result"')}, "not marked as coming from"),
    "a shown expression": ({"document": ('"expression":"run.score","value":"0.75","sources"', '"expression":"run.n","value":"0.75","sources"')}, "is shown as `run.n`"),
    "a stated guide": ({"document": ('"at":0.25', '"at":0.35'), "statements": ('"0.25"', '"0.35"')}, "a guide stands at 0.35"),
    "a stated value": (dict.fromkeys(("document", "statements"), ('"value":"0.75"', '"value":"0.7501"')), "gives 0.7501 as the value"),
    "a stated assertion": (dict.fromkeys(("document", "statements"), ("run.score > 0.5", "run.score > 0.9")), "`run.score > 0.9` is false"),
    "a typed number": (dict.fromkeys(("document", "statements"), ('"expression":"run.n"', '"expression":"12"')), "does not read what"),
    "a stated verdict": (dict.fromkeys(("document", "statements"), ('"passed"', '"failed"')), "not those that its evidence gives"),
}  # fmt: skip


def test_every_kind_of_mark_is_held_to_its_statement_and_that_to_the_evidence(lab, tmp_path):
    add_study(lab)
    lab.paper(RICH)
    lab.ok("file", "F1")
    lab.ok("verify")
    for at, (name, (changes, message)) in enumerate(FORGED_MARKS.items()):
        forged = lab.copy(tmp_path / str(at))
        for field, change in changes.items():
            forge_object(forged, field, *change)
        assert message in forged.refused("verify"), name
        assert json.loads(forged("verify", "--json").out)["answer"] == "contradicted"


def test_a_version_cannot_claim_the_older_format_to_shed_its_statements(filed):
    def as_format_1(entry, held):
        entry["format"] = 1
        held["data"].update(rules=1, statements=None)

    forge(filed, "version", as_format_1)
    assert "older format" in filed.refused("verify")


FORGED_IN_FORMAT_1 = [
    ('"text":"0.92"', '"text":"0.95"', "the paper says 0.95"),
    ('"text":"0.06","origin":"result","expression":"F1.gain","value":"0.06"', '"text":"0.08","origin":"result","expression":"F1.gain","value":"0.08"', "the paper says 0.08"),
    ('"text":"failed"', '"text":"passed"', "its verdicts are not"),
    ('"earlier":true', '"earlier":false', "its verdicts are not"),
    ('"after_lock":false', '"after_lock":true', "its runs are not"),
    ('"note":""', '"note":"Blind."', "its plans are not"),
    ('"outcome":"12"', '"outcome":"10"', "its forecasts are not"),
]  # fmt: skip


@pytest.mark.parametrize(("old", "new", "message"), FORGED_IN_FORMAT_1)
def test_a_forged_document_of_format_1_is_contradicted(tmp_path, old, new, message):
    lab = Lab(REPOSITORY / "tests/fixtures/format-1-lenient").copy(tmp_path / "lab")
    forge_object(lab, "document", old, new)
    assert message in lab.refused("verify")


@pytest.mark.parametrize(
    ("field", "old", "new", "message"),
    [
        ("document", '"row.after - row.before","value":"0.19"', '"row.after - row.before","value":"0.21"', "row.after - row.before"),
        ("document", '"value":4.2,', '"value":4.4,', "its charts are not"),
        ("document", '"at":0.03,', '"at":0.04,', "a guide stands at 0.04"),
        ("document", '"text":"2,600"', '"text":"2,700"', "the paper says 2,700"),
        ("correction", "Some found", "Others found", "changed more than its correction records"),
    ],
)  # fmt: skip
def test_format_1s_generated_cells_points_and_corrections_are_held_too(tmp_path, field, old, new, message):
    lab = Lab(REPOSITORY / "tests/fixtures/format-1-lenient").copy(tmp_path / "lab")
    ledger = ledger_of(lab)
    write_log(lab, list(ledger.log)[: list(ledger.log).index(ledger.of_kind("version")[1]) + 1])
    lab.ok("verify")
    forge_object(lab, field, old, new)
    assert message in lab.refused("verify")


def test_naming_newer_rules_excuses_nothing(filed):
    forge(filed, "version", lambda entry, held: held["data"].update(rules=999))
    said = filed.refused("verify")
    assert ("Upgrade" in said, "Cannot be checked by this release" in said, "Do not rely" in said) == (
        True,
        True,
        False,
    )
    assert json.loads(filed("verify", "--json").out)["answer"] == "cannot be checked"


@pytest.mark.parametrize("part", ["numbers", "verdicts"])
def test_withdrawing_another_file_excuses_nothing(lab, part):
    add_study(lab)
    lab.ok("adopt", "F1", "extra", lab.write("studies/F1/results/extra.json", {"x": 3}))
    lab.paper(BODY + " And [3]{= extra.x}.")
    lab.ok("file", "F1")
    forge_object(lab, "document", *FORGED_DOCUMENTS[part])
    lab.ok("withdraw", details(lab, "adopt")["output"]["sha256"], "--reason", "Consent.")
    assert f"its {part} are not" in lab.refused("verify")


def test_withdrawing_another_file_does_not_excuse_a_forged_paper(filed):
    filed.ok("adopt", "F1", "extra", filed.write("studies/F1/results/extra.json", {"x": 3}))
    reword(filed, "With [3]{= extra.x} it scored")
    forge_object(filed, "document", '"text":"0.75"', '"text":"0.95"')
    forge_object(filed, "statements", '"text":"0.75"', '"text":"0.95"')
    forge_object(filed, "paper", "[0.75]", "[0.95]")
    filed.ok("withdraw", details(filed, "adopt")["output"]["sha256"], "--reason", "Consent.")
    assert "the paper says 0.95" in filed.refused("verify")


def test_a_correction_must_record_all_that_it_changed(filed):
    reword(filed)
    forge_object(filed, "correction", "It reached", "It scored")
    assert "changed more than its correction records" in filed.refused("verify")
    forge(filed, "version", lambda entry, held: held["data"].update(correction=None, correction_type=None))
    assert "records no correction" in filed.refused("verify")


def test_a_version_cannot_choose_older_evidence(filed):
    first = ledger_of(filed).of_kind("version")[0]
    filed.run(RESULT | {"n": 13})
    filed.paper(BODY.replace("12", "13"))
    filed.ok("correct", "F1", "--type", "number", "--reason", "One more case.")
    forge(filed, "version", lambda entry, held: held["data"].update(evidence=first))
    assert "leaves out evidence" in filed.refused("verify")


def test_a_run_must_follow_its_lock(lab):
    add_study(lab)
    first = ledger_of(lab).log[0]
    forge(lab, "start", lambda entry, held: entry.update(previous=[first]))
    assert "began before its plan was locked" in lab.refused("verify")


def test_code_cannot_be_left_out_of_the_ledger_quietly(lab):
    add_study(lab)
    (lab.root / "ledger" / object_path(details(lab, "start")["inputs"][0]["sha256"])).unlink()
    forge(lab, "start", lambda entry, held: held.update(objects=[]))
    assert "names a file that it does not store" in lab.refused("verify")


def test_an_entry_of_a_later_format_asks_for_an_upgrade(filed):
    forge(filed, "version", lambda entry, held: entry.update(format=3))
    assert "a newer release wrote this entry" in filed.refused("verify")


def swap_numbers(page):
    first, second = re.findall(r'<span class="num result"[^>]*>(?:0\.75|12)</span>', page)[:2]
    return page.replace(first, "\0", 1).replace(second, first, 1).replace("\0", second)


ALTERED_FILES = {
    "F1/index.html": lambda text: text.replace(">0.75<", ">0.95<"),
    "F1/v1/index.html": swap_numbers,
    "F1/results/run.json": lambda text: text.replace("0.75", "0.95"),
    "F1/plans/main.md": lambda text: text.replace("0.5", "0.1"),
    "F1/v1/F1.pdf": lambda text: "another",
    "F1/v1/receipt.json": lambda text: "{}",
    "F1/record.json": lambda text: text.replace(json.loads(text)["versions"][0]["checkpoint"][:12], "other/"),
    "F1/v2/index.html": lambda text: "A version that was never filed.",
    "F2/index.html": lambda text: "A finding that was never filed.",
}


def test_a_new_manifest_does_not_hide_an_altered_site(filed):
    filed.ok("build")
    before = filed.files("site")
    for name, alter in ALTERED_FILES.items():
        file = filed.write(f"site/{name}", alter(before.get(name, b"").decode(errors="replace")))
        relist(filed)
        assert f"{name}: error" in filed.refused("verify", "site")
        file.write_bytes(before[name]) if name in before else file.unlink()
