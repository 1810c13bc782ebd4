"""The preview, the notebook API, exports, templates and schemas."""

import io
import json
import os
import queue
import re
import shutil
import subprocess
import threading
import time
import zipfile
from http.client import HTTPConnection
from urllib.parse import urlsplit
from urllib.request import urlopen

import jsonschema
import numpy as np
import pandas as pd
import pytest
import yaml
from lab import COMMAND, REPOSITORY

import findings

needs_pandoc = pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")


def test_the_example_files_and_builds_at_once(tmp_path):
    root = findings.init(tmp_path / "lab", example=True)
    assert findings.file("F1", workspace=root).version == 1
    assert findings.build(workspace=root).findings == ["F1"]
    assert findings.verify(root / "site").ok


def test_init_adds_to_a_repositorys_own_files_and_can_be_repeated(lab):
    lab.write(".gitignore", "*.log")
    lab.write("findings.toml", 'title = "Mine"')
    for _ in range(2):
        lab.ok("init", "--github")
    assert lab.read(".gitignore") == "*.log\n/.findings/\n/site/\n/exports/\n"
    assert lab.read("findings.toml") == 'title = "Mine"'
    assert set(yaml.safe_load(lab.read(".github/workflows/findings.yml"))["jobs"]) == {"check", "deploy"}


def test_problems_can_be_github_annotations(lab):
    lab.paper("It was 5%.")
    assert lab.refused("check", "--github").out.startswith(
        "::error file=studies/F1/paper.md,line=4,col=8,endColumn=9,title=unsourced-number::5%25 has no source"
    )


def test_every_command_has_an_example_and_a_function(lab):
    from findings.cli import main

    functions = {"templates": "copy_templates", "schemas": "write_schemas", "run": "run_plan"}
    for name in main.commands:
        assert f"  findings {name}" in lab.ok(name, "--help").out
        assert callable(getattr(findings, functions.get(name, name)))
    assert lab.ok("--version").out == f"findings {findings.__version__}\n"


def test_the_shell_completes_commands_and_studies(published):
    def complete(words):
        environment = {"_FINDINGS_COMPLETE": "bash_complete", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
        done = subprocess.run(
            ["findings"], env=os.environ | environment, cwd=published.root, capture_output=True, text=True
        )
        return done.stdout.split()

    assert (complete("findings cor"), complete("findings check F")) == (["plain,correct"], ["plain,F1"])


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_colour_appears_only_on_a_terminal_without_no_color(published, no_color, is_coloured):
    reader, terminal = os.openpty()
    options = {"cwd": published.root, "env": os.environ | {"NO_COLOR": no_color}, "check": True}
    subprocess.run([*COMMAND, "status"], stdout=terminal, **options)
    assert (b"\x1b[" in os.read(reader, 9999)) == is_coloured
    assert b"\x1b" not in subprocess.run([*COMMAND, "status"], capture_output=True, **options).stdout


@pytest.fixture
def served(published):
    addresses, builds, stop = queue.Queue(), queue.Queue(), threading.Event()
    options = {"on_start": addresses.put, "on_build": builds.put, "stop": stop, "workspace": published.root}
    (thread := threading.Thread(target=findings.serve, args=(0,), kwargs=options)).start()
    yield addresses.get(timeout=60)
    stop.set()
    thread.join()


def test_serve_reloads_on_save_and_shows_errors_in_place(published, served):
    def page_after(page, wanted):
        """Follow the page's own reloading until it says this."""
        for _ in range(10):
            urlopen(served + re.search(r"/(\.edition\?\d+)", page)[1]).read()
            if wanted in (page := urlopen(served + "F1/").read().decode()):
                return page
        pytest.fail(f"the page never said {wanted}")

    page = urlopen(served + "F1/").read().decode()
    published.edit("studies/F1/paper.md", "[8.2]", "[8.3]")
    page = page_after(page, '<mark class="fault">8.3')
    published.write("findings.toml", "title = ")
    page = page_after(page, "findings.toml:1: error")
    published.write("findings.toml", 'title = "Mended"')
    page = page_after(page, "Mended")
    published.write("draft/paper.qmd", "It took 35 minutes.\n")
    published.write("studies/F1/paper.md", "---\nmanuscript: draft/paper.qmd\n---\n")
    page = page_after(page, "It took")
    time.sleep(1)
    published.write("draft/paper.qmd", "It lasted 35 minutes.\n")
    page_after(page, "It lasted")


def test_serve_keeps_to_the_preview_and_to_its_own_address(served):
    def status(path, host):
        connection = HTTPConnection(urlsplit(served).netloc)
        connection.request("GET", urlsplit(served).path + path[1:], headers={"Host": host})
        return connection.getresponse().status

    assert status("/index.html", "localhost:1") == 200
    assert status("/../../findings.toml", "localhost:1") == 404
    assert status("/index.html", "elsewhere.example:1") == 403


NOTEBOOK_PLAN = """---
inputs: [analysis/]
outputs: {run: results/run.json, table: results/table.csv}
parameters: {seed: 7}
verdicts: {good: run.mean > 1}
---
"""


def notebook(source, count):
    cell = {"cell_type": "code", "source": [source], "execution_count": count, "outputs": [{"text": f"OUTPUT {count}"}]}
    return {"cells": [cell], "metadata": {}, "nbformat": 4}


def test_a_notebook_records_its_run(lab):
    lab.paper("[2.0]{= run.mean}, [3]{= run.n[2]}, [1.5]{= run.by.a}, [3]{= one(r.x for r in table if r.g == 'b')}")
    lab.write("studies/F1/plans/main.md", NOTEBOOK_PLAN)
    lab.write("studies/F1/analysis/work.ipynb", notebook("x = 1", 1))
    lab.ok("lock", "F1", "main")
    frame = pd.DataFrame({"g": ["a", "a", "b"], "x": [1, 2, 3], "gone": pd.array([None] * 3, "Int64")})
    with findings.run("F1", "main", workspace=lab.root) as run:
        assert run.parameters == {"seed": 7}
        means = frame.groupby("g")
        run.save(
            "run", {"mean": np.float32(2), "n": np.arange(1, 4), "by": means.x.mean(), "ok": np.True_, "rows": frame}
        )
        run.save("table", means.mean())
    assert [verdict.state for verdict in run.verdicts] == ["passed"]
    assert json.loads(lab.read("studies/F1/results/run.json"))["rows"][0] == {"g": "a", "x": 1, "gone": None}
    lab.write("studies/F1/analysis/work.ipynb", notebook("x = 1", 2))
    assert lab.ok("check").err == ""
    assert not any(b"OUTPUT" in data for data in lab.files("ledger").values())

    before = lab.files("studies/F1/results")
    with (
        pytest.raises(findings.FindingsError, match="holds a set"),
        findings.run("F1", "main", workspace=lab.root) as run,
    ):
        run.save("table", frame)
        run.save("run", {"x": {1}})
    assert lab.files("studies/F1/results") == before
    assert "run failed" in lab.ok("log")
    lab.write("studies/F1/analysis/work.ipynb", notebook("x = 2", 2))
    assert "stale" in lab.refused("check")


@needs_pandoc
def test_latex_and_word_hold_the_checked_text(published):
    published.edit("studies/F1/paper.md", "## Results", "## Results\n\nCosts \\\\input{x} & \\$_ ≥ β.^[A note.]")
    published.ok("export", "F1")
    tex = published.read("exports/F1/F1.tex")
    for expected in (
        "by 32 percent",
        "\\cite{",
        "\\begin{equation}",
        "\\footnote{A note.}",
        "\\ensuremath{\\geq}",
    ):
        assert expected in " ".join(tex.split())
    assert "\\input" not in tex
    assert (published.root / "exports/F1/figures/figure-1.pdf").read_bytes().startswith(b"%PDF")
    with zipfile.ZipFile(published.root / "exports/F1/F1.docx") as docx:
        text = docx.read("word/document.xml").decode()
        assert any(name.endswith(".png") for name in docx.namelist())
    assert "<m:f>" in text
    assert "cached builds took 8.2 s against 12.1 s" in re.sub("<[^>]+>", "", text)


def test_macros_print_values_as_the_paper_does(lab):
    values = "values: {saving: run.a, tiny_p2: run.p, by: run.by}"
    lab.study({"a": 0.3234, "p": 3.7e-27, "by": {"x": 1.23456}}, "[32%]{= saving}", values)
    lab.ok("export", "F1", "--to", "macros")
    assert lab.read("exports/F1/F1-values.tex").splitlines()[1:] == [
        r"\newcommand{\valSaving}{32\%}",
        r"\newcommand{\valTinyPTwo}{3.70 {\texttimes} 10\textsuperscript{-27}}",
        r"\newcommand{\valByX}{1.23}",
    ]
    lab.write("exports/F1/F1-values.tex", "edited by a co-author")
    assert "was changed since" in lab.refused("export", "F1", "--to", "macros")
    lab.paper("[99%]{= saving}", values)
    assert "says 99%" in lab.refused("export", "F1", "--to", "macros", "--out", "elsewhere")


def test_the_crate_describes_each_of_its_files_and_holds_no_data(published):
    published.ok("export", "F1", "--to", "crate")
    crate = zipfile.ZipFile(io.BytesIO((published.root / "exports/F1/F1-crate.zip").read_bytes()))
    _, dataset, *_ = json.loads(crate.read("ro-crate-metadata.json"))["@graph"]
    assert {part["@id"] for part in dataset["hasPart"]} == set(crate.namelist()) - {"ro-crate-metadata.json"}
    assert crate.read("studies/F1/F1.pdf") == (published.site / "F1/v1/F1.pdf").read_bytes()
    assert "studies/F1/analysis/compare.py" in crate.namelist()
    assert "studies/F1/data/times.csv" not in crate.namelist()


def test_templates_are_copied_once_and_run_in_a_sandbox(published):
    published.ok("templates", "index.html")
    published.edit("templates/index.html", "<h1>", "<h1>Our ")
    assert "Kept your templates/index.html" in published.ok("templates")
    published.ok("build")
    assert "<h1>Our " in published.read("site/index.html")
    site = published.files("site")
    published.write("templates/index.html", "\n{{ site.__class__.__mro__ }}")
    assert "templates/index.html:2: error: this template failed" in published.refused("build")
    assert published.files("site") == site


def test_the_schemas_accept_real_files_and_refuse_a_misspelt_key(lab):
    schemas = {
        file.name.split(".")[0]: json.loads(file.read_text()) for file in findings.write_schemas(workspace=lab.root)
    }

    def as_an_editor_reads(text):
        return json.loads(json.dumps(yaml.safe_load(text), default=str))

    for name, pattern in (("paper", "F*/paper.md"), ("plan", "F*/plans/*.md")):
        for file in (REPOSITORY / "studies").glob(pattern):
            jsonschema.validate(as_an_editor_reads(file.read_text("utf-8").split("---\n")[1]), schemas[name])
    jsonschema.validate(
        as_an_editor_reads((REPOSITORY / "studies/F320/history.yaml").read_text("utf-8")), schemas["history"]
    )
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"verdict": {}}, schemas["plan"])


def test_a_result_that_no_plan_reads_does_not_stand_for_a_run(lab):
    lab.plan("verdicts: {good: run.auc > 0.9}")
    lab.ok("adopt", "F1", "other", lab.write("studies/F1/results/other.json", {"x": 1}))
    lab.ok("lock", "F1", "main")
    assert "Next: findings run F1 main" in lab.ok("status")
    lab.ok("adopt", "F1", "run", lab.write("studies/F1/results/run.json", {"auc": 0.95}))
    assert "findings file F1" in lab.ok("status")
