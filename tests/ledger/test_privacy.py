"""What must not be published: unfiled work, the author's machine, and whatever was withdrawn."""

import re

import pytest
from markers import MARKER, holders
from matplotlib.figure import Figure
from scenarios import BODY, RESULT, RULE, add_study, details, ledger_of, reword

from findings.base.files import sha256
from findings.ledger.entry import object_path


def test_the_search_for_markers_sees_into_pdfs_and_the_search_index(lab):
    lab.study({"inner": "zqxattached"}, f"A {MARKER} here.", "open: [run]")
    lab.ok("file", "F1")
    lab.ok("build")
    assert {"pdf", "pf_fragment", "html"} <= {name.rpartition(".")[2] for name in holders(lab, "site")}
    assert "site/F1/F1.pdf" in holders(lab, "site", marker="zqxattached")


def seed(lab, number, plan):
    lab.plan(f"parameters:\n  {MARKER}: 1", name=plan, number=number, output=f"{MARKER}_out")
    lab.write(f"studies/{number}/analysis/{MARKER}.py", f"# {MARKER}")
    assert lab.run({MARKER: 1}, name=plan, number=number).code == 0
    lab.ok("adopt", number, MARKER, lab.write(f"studies/{number}/results/{MARKER}.json", {MARKER: 2}))
    lab.ok("adopt", number, "--history", lab.write(f"studies/{number}/history.yaml", f"source: {MARKER}"))
    lab.paper(f"{MARKER}.", number=number, title=MARKER)


def test_unfiled_work_stays_private(lab):
    lab.write("studies/glossary.yaml", f"case: one trial\n{MARKER}: {MARKER}\n")
    lab.write("studies/references.bib", f"@misc{{a, title={{A}}}}\n@misc{{{MARKER}, title={{{MARKER}}}}}\n")
    add_study(lab)
    lab.paper(BODY + " A [case]{term} [@a].")
    lab.ok("file", "F1")
    seed(lab, "F1", f"{MARKER}_later")
    seed(lab, "F2", MARKER + "_plan")
    lab.ok("withdraw", details(lab, "history")["history"], "--reason", "Asked for.")
    lab("build", "--drafts")
    assert holders(lab, ".findings/preview")
    lab.ok("build")
    assert holders(lab, "ledger")
    assert holders(lab, "site") == []
    assert "unfiled work hold" in lab.ok("verify", "site")
    assert "Begun, with no finding yet" in lab.read("site/ledger/index.html")


def test_the_reason_for_withdrawing_from_an_unfiled_study_stays_private(filed):
    filed.study({"a": 1}, number="F2")
    filed.ok("withdraw", details(filed, "adopt")["output"]["sha256"], "--reason", MARKER)
    filed.ok("build")
    assert holders(filed, "site") == []
    filed.ok("verify", "site")


def test_the_authors_machine_leaves_no_trace(lab, tmp_path, monkeypatch):
    lab = lab.copy(tmp_path / MARKER / "lab")
    for variable in ("USER", "LOGNAME", "HOSTNAME", "SOME_TOKEN"):
        monkeypatch.setenv(variable, MARKER)
    monkeypatch.setenv("HOME", str(tmp_path / MARKER))
    lab.plan(RULE)
    lab.edit("studies/F1/plans/main.md", "[analysis/]", "[analysis/, next.json]")
    lab.edit("studies/F1/analysis/give.py", "import", "import os; print(os.environ['USER'])\nimport")
    paths = [
        str(lab.root / "data.csv"),
        f"/home/{MARKER}/a.csv",
        f"C:\\Users\\{MARKER}\\b.csv",
        f"read /Users/{MARKER}/c",
    ]
    lab.run(RESULT | {"paths": paths})
    (outside := tmp_path / MARKER / "table.csv").write_text(f"file,x\n/home/{MARKER}/d.csv,1\n")
    lab.ok("adopt", "F1", "table", outside)
    lab.paper(BODY)
    for words in ("file F1", "reproduce F1 --record", "build", "sign"):
        lab.ok(*words.split())
    assert holders(lab, "site", "ledger") == []
    output = details(lab, "finish")["outputs"][0]
    assert output["original"] != output["sha256"]
    assert all(output[which] in lab.read("site/F1/index.html") for which in ("original", "sha256"))


def withdraw(lab, digest):
    """Withdraw from a built site, and hold the outcome to what every withdrawal promises."""
    lab.ok("build")
    lab.ok("withdraw", digest[:12], "--reason", "Consent was revoked.")
    lab.ok("build")
    assert all(sha256(data) != digest for folder in ("ledger", "site") for data in lab.files(folder).values())
    assert holders(lab, "ledger", "site", ".findings", ".findings-private") == []
    page = lab.read("site/F1/index.html")
    assert "Evidence withdrawn" in page
    assert "Consent was revoked." in page
    lab.ok("verify")
    return lab.ok("verify", "site")


def correct(lab, body):
    lab.paper(body)
    lab.ok("correct", "F1", "--type", "scope", "--reason", "Without what was withdrawn.")
    lab.ok("build")
    assert holders(lab, "ledger", "site") == []
    lab.ok("verify")
    return lab.ok("verify", "site")


def test_withdrawing_a_result(lab):
    lab.plan(RULE)
    lab.run(RESULT | {"who": MARKER})
    lab.paper(BODY)
    lab.ok("file", "F1")
    said = withdraw(lab, details(lab, "finish")["outputs"][0]["sha256"])
    assert "rests on withdrawn evidence" in said
    assert "withdrawn" in lab.refused("check")
    assert "were withdrawn" in lab.refused("adopt", "F1", "again", "results/run.json")
    lab.run(RESULT)
    assert "of 2 versions (1 only in part) were derived" in correct(lab, BODY)


def test_a_finding_whose_result_was_withdrawn_can_be_retracted(published):
    withdraw(published, details(published, "finish")["outputs"][0]["sha256"])
    published.ok("correct", "F1", "--type", "retraction", "--reason", "No evidence is left.")
    published.ok("build")
    assert re.search(r"F1 version 2: .*\d numbers.* rests on withdrawn", published.ok("verify", "site").out)


def test_withdrawing_a_plan(lab):
    lab.plan(f"{RULE}\n# {MARKER}")
    lab.run(RESULT)
    lab.paper(BODY)
    lab.ok("file", "F1")
    assert "rests on withdrawn evidence" in withdraw(lab, details(lab, "lock")["sha256"])
    assert "of 2 versions (1 only in part) were derived" in correct(lab, BODY + " The plan is gone.")


def test_withdrawing_code(lab):
    lab.write("studies/F1/analysis/names.py", f"# {MARKER}")
    add_study(lab)
    lab.ok("file", "F1")
    assert "What 1 withdrawn object held" in withdraw(lab, sha256(f"# {MARKER}".encode()))
    assert "evidence withdrawn" in lab("reproduce", "F1")


def test_withdrawing_the_current_paper(filed):
    reword(filed, f"{MARKER} scored")
    paper = details(filed, "version")["paper"]
    assert "version 2: its text was withdrawn" in withdraw(filed, paper)
    assert "of 2 versions were derived" in correct(filed, BODY + " No name.")
    filed.ok("withdraw", paper, "--reason", "Again.")
    assert details(filed, "version")["pdf"] not in ledger_of(filed).withdrawn


def test_withdrawing_an_old_paper_takes_the_corrections_that_quote_it(filed):
    reword(filed, f"{MARKER} scored")
    reword(filed, "Someone scored")
    reword(filed, "A person scored")
    assert "of 3 versions were derived" in withdraw(filed, details(filed, "version", 1)["paper"])
    assert "A person scored" in filed.read("site/F1/index.html")


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_withdrawing_a_figure(filed, suffix):
    figure = Figure((1, 1))
    figure.text(0, 0, MARKER)
    figure.savefig(filed.root / f"studies/F1/face.{suffix}")
    reword(filed, f"![A face.](face.{suffix}){{#fig-face}}\n\nIt scored")
    version = details(filed, "version")
    shown = next(digest for name, digest in version["typst"].items() if name.startswith("figures/"))
    filed.ok("build")
    assert any("figure-1" in name for name in filed.files("site"))
    withdraw(filed, shown if suffix != "pdf" else version["watched"]["face.pdf"])
    assert {shown, version["pdf"]} <= ledger_of(filed).withdrawn
    assert not [name for name in filed.files("site") if "figure-1" in name]
    assert "of 3 versions were derived" in correct(filed, BODY)


@pytest.mark.parametrize("what", ["result", "plan", "paper"])
def test_a_finding_that_quotes_withdrawn_evidence_still_verifies(lab, what):
    add_study(lab)
    lab.paper(BODY, "values:\n  half: run.score / 2")
    lab.ok("file", "F1")
    first = {"plan": details(lab, "lock")["sha256"], "paper": details(lab, "version")["paper"]}
    digest = first.get(what) or details(lab, "finish")["outputs"][0]["sha256"]
    lab.paper("[0.375]{= F1.half} and [0.75]{= F1.main.verdicts.high.value}.", "values:\n  again: F1.half", "F2")
    lab.ok("file", "F2")
    lab.paper("[0.375]{= F2.again}.", number="F3")
    lab.ok("file", "F3")
    assert re.search("F2 version 1: [12] numbers?, since it rests on withdrawn", withdraw(lab, digest).out)


def test_only_a_stored_file_can_be_withdrawn(filed):
    entry = ledger_of(filed).log[1]
    for digest in (entry, ledger_of(filed).entry(entry).details, "0" * 8, "abc", "../checkpoint"):
        filed.refused("withdraw", digest, "--reason", "Why not.")
    filed.refused("withdraw", details(filed, "lock")["sha256"], "--reason", " ")
    assert not ledger_of(filed).withdrawn


def test_a_withdrawn_file_that_comes_back_is_noted_never_published_and_deleted_again(filed):
    digest = details(filed, "lock")["sha256"]
    plan = filed.read(name := f"ledger/{object_path(digest)}")
    filed.ok("withdraw", digest, "--reason", "Asked for.")
    file = filed.write(name, plan)
    assert "withdrawn, but is still here" in filed.ok("verify")
    filed.ok("build")
    assert not (filed.site / name).exists()
    filed.ok("new", "Another")
    assert not file.exists()


def test_a_verdicts_value_is_not_called_false_once_its_result_is_withdrawn(lab):
    lab.plan("verdicts: {good: run.auc > 0.9}")
    lab.run({"auc": 0.91})
    lab.paper("It was [0.91]{= main.verdicts.good.value}, which [passed]{? main.verdicts.good.passed}.")
    lab.ok("file", "F1")
    said = withdraw(lab, details(lab, "finish")["outputs"][0]["sha256"])
    assert (said.err, "Read otherwise" in said, "rests on withdrawn evidence" in said) == ("", False, True)
