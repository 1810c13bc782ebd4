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


def test_an_existing_paper_is_published_in_six_commands(tmp_path):
    lab = Lab(tmp_path)
    lab.write("draft.md", "# Age matters\n\nThe slope of age was 0.427.\n")
    lab.write("coef.csv", '"term","estimate"\n"age",0.4271\n"dose",1.52\n')
    commands = blocks("existing-paper.md", "sh")[0].splitlines()
    assert len(commands) == 6
    for command in commands:
        said = lab.ok(*command.split()[1:])
    assert "1 number" in said
    lab.ok(
        "adopt",
        "F1",
        "--history",
        lab.write("h.yaml", re.sub("versions:\n.*\n", "", blocks("existing-paper.md", "yaml")[0])),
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
