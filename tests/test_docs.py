"""The manual is run, not just read."""

import re
import shutil
import subprocess

import pytest
from lab import REPOSITORY, Lab

PAGES = [*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")]


def blocks(page, language):
    text = (REPOSITORY / "docs" / page).read_text("utf-8")
    return [code for _, code in re.findall(rf"^(`{{3,}}){language}\n(.*?)^\1$", text, re.DOTALL | re.MULTILINE)]


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
def test_the_tutorial(tmp_path):
    subprocess.run(["sh", "-e"], input="".join(blocks("tutorial.md", "sh")), text=True, cwd=tmp_path, check=True)
    page = Lab(tmp_path / "lab").read("site/F1/index.html")
    assert "The die was simulated." in page
    assert "1 passed" in page


def test_the_bindings_that_are_shown_are_read(tmp_path):
    lab = Lab(tmp_path)
    text = "The small model scored 0.9137, against 0.88 in earlier work, in 35 minutes."
    table = (
        r"\begin{tabular}{lrr}Model & Accuracy & F1 \\ Small & 0.914 & 0.5 \\ BERT (base) & 0.952 & 0.947\end{tabular}"
    )
    table = rf"\begin{{table}}\caption{{Scores by model.}}{table}\end{{table}}"
    lab.write("paper/main.tex", rf"\title{{Sizes}}\begin{{document}}{text}{table}\end{{document}}")
    lab.write("results/small.json", {"acc": 0.9137, "macro_f1": 0.9013})
    lab.write("results/bert-base.json", {"acc": 0.9521, "macro_f1": 0.9468})
    lab.ok("init")
    lab.ok("new", "--track", "paper/main.tex", "--result", "results/")
    lab.write("studies/F1/numbers.yaml", blocks("existing-paper.md", "yaml")[1])
    for command in (["file", "F1"], ["build"], ["verify", "site"]):
        said = lab.ok(*command)
    assert "4 of 7 checked" in said


def test_a_markdown_draft_becomes_a_paper(lab):
    lab.write("draft.md", "# Age matters\n\nThe slope of age was 0.427.\n")
    lab.write("coef.csv", '"term","estimate"\n"age",0.4271\n"dose",1.52\n')
    for command in blocks("existing-paper.md", "sh")[0].splitlines():
        lab.ok(*command.split()[1:])
    assert blocks("existing-paper.md", "markdown")[0].split("[")[1][:6] in lab.read("studies/F1/paper.md")
    lab.ok("file", "F1")
    lab.ok(
        "adopt",
        "F1",
        "--history",
        lab.write("h.yaml", re.sub("versions:\n.*\n", "", blocks("existing-paper.md", "yaml")[2])),
    )


def test_the_reference_plan_locks(lab):
    lab.paper("Words.")
    lab.write("studies/F1/plans/main.md", f"---\n{blocks('plans.md', 'yaml')[0]}---\n")
    assert lab.ok("lock", "F1", "main").err == ""


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"(`+).*?\1", "", page.read_text("utf-8"), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
