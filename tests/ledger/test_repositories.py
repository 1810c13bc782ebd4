"""Repositories as people have them: other branch names, subfolders, ignore rules, Git LFS, hooks and workflows."""

import io
import json
import os
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest
import yaml
from lab import REPOSITORY, Lab
from scenarios import BODY, add_study, clone, commit, git, ledger_of, start_git, write_log

HOOKS = {hook["id"]: hook for hook in yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())}
MANUSCRIPT = "\\begin{document}\n\nThe small model had an accuracy of 0.914.\nThe small model had a macro F1 of 0.901.\n\\end{document}\n"


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


def run(folder, command):
    return subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True)


def workflow(top):
    (file,) = (top.root / ".github/workflows").iterdir()
    return yaml.safe_load(file.read_text())["jobs"]


@pytest.fixture
def nested(_small, tmp_path):
    """A repository, and the workspace in its subfolder."""
    lab, top = _small.copy(tmp_path / "top/our lab"), Lab(tmp_path / "top")
    return start_git(top), lab


@pytest.fixture
def plain(tmp_path):
    """A repository with a manuscript and results, and no ledger."""
    top = Lab(tmp_path / "plain")
    top.write("the paper/main.tex", MANUSCRIPT)
    top.write("results/small.json", {"accuracy": 0.9137, "macro_f1": 0.9013})
    return start_git(top)


@pytest.mark.parametrize("name", ["master", "trunk"])
def test_only_the_default_branch_is_signed_whatever_its_name(filed, tmp_path, name):
    git(start_git(filed), "branch", "-m", name)
    filed.ok("sign")
    theirs = clone(filed, tmp_path / "theirs")
    git(theirs, "checkout", "-b", "side")
    commit(theirs, "--allow-empty")
    assert f"Sign on {name}" in theirs.refused("sign")
    git(theirs, "checkout", "--detach")
    assert f"Sign on {name}" in theirs.refused("sign")
    git(theirs, "checkout", "--detach", name)
    theirs.ok("sign")
    filed.write("findings.toml", 'branch = "mian"')
    assert "Sign on mian" in filed.refused("sign")


def test_the_workflow_deploys_from_the_default_branch_unless_another_is_set(lab):
    lab.ok("init", "--github")
    assert "repository.default_branch" in workflow(lab)["check"]["if"]
    shutil.rmtree(lab.root / ".github")
    lab.write("findings.toml", 'branch = "pages"')
    lab.ok("init", "--github")
    assert workflow(lab)["check"]["if"].endswith("github.ref == 'refs/heads/pages'")


def test_the_workflow_of_a_subfolder_is_where_github_reads_it(nested):
    top, lab = nested
    assert "Wrote ../.github/workflows/findings-our-lab.yml" in lab.ok("init", "--github")
    job = workflow(top)["check"]
    assert job["defaults"]["run"]["working-directory"] == "our lab"
    assert job["steps"][-1]["with"]["path"] == "our lab/site"
    lab.paper("It was 5%.")
    assert lab.refused("check", "--github").out.startswith("::error file=our lab/studies/F1/paper.md,line=4,")


def test_the_hook_finds_a_workspace_in_a_subfolder(nested):
    top, lab = nested
    lab.paper(BODY.replace("[0.75]", "[0.85]"))
    done = run(top.root, HOOKS["findings-check"]["entry"])
    assert (done.returncode, "In our lab/:" in done.stdout, "paper.md:4: error" in done.stderr) == (1, True, True)


def test_the_audit_workflow_annotates_a_manuscript_in_a_subfolder(plain):
    Lab(plain.root / "the paper").ok("init", "--github", "--audit", "main.tex", "--result", "../results/*.json")
    assert git(plain, "status", "--porcelain").stdout == "?? .github/\n"
    command = shlex.split(workflow(plain)["audit"]["steps"][-1]["run"])[1:]
    assert "::" not in plain.ok(*command)
    plain.edit("the paper/main.tex", "0.901", "0.911")
    said = plain(*command)
    assert said.code == 1
    assert said.out.startswith(
        "::error file=the paper/main.tex,line=4,col=35,endColumn=39,title=wrong-number::the paper has 0.911"
    )
    assert "file=the paper/main.tex," in Lab(plain.root / "the paper")("audit", "--github", "main.tex", "../results")
    plain.write("results/small.json", "{")
    said = plain(*command)
    assert (said.code, "no number matches" in said, "::warning file=results/small.json" in said) == (1, True, True)


def test_an_audit_workflow_is_refused_if_it_could_not_work(plain, tmp_path):
    (tmp_path / "far.csv").write_text("a\n1\n")
    plain.write("${{ x }}.md", "Words.")
    for words, reason in (
        (["--audit", "none.tex"], "no such file"),
        (["--audit", "the paper/main.tex", "--result", "none"], "none"),
        (["--audit", "the paper/main.tex", "--result", "../far.csv"], "outside the repository"),
        (["--audit", "${{ x }}.md"], "GitHub would run"),
        (["--result", "results"], "--audit goes with"),
    ):
        assert reason in plain.refused("init", "--github", *words)
    assert not (plain.root / ".github").exists()


def test_ignore_rules_keep_no_part_of_the_ledger_out_of_git(filed, tmp_path):
    (filed.root / "ledger/.gitignore").unlink()
    filed.write(".gitignore", filed.read(".gitignore") + "*.txt\n*.json\ncheckpoint*\n*.key\n")
    git(filed, "init")
    assert "git ignores this file" in filed.ok("verify")
    filed.ok("sign")
    filed.write("ledger/signed/stray.key", "secret")
    assert "git ignores this file" not in filed.ok("verify")
    commit(filed)
    theirs = clone(filed, tmp_path / "theirs")
    assert filed.files("ledger").keys() - theirs.files("ledger").keys() == {"signed/stray.key"}
    theirs.ok("verify")


def with_pointers(lab, folder, *patterns):
    """A clone whose files of these patterns are in Git LFS, and not fetched."""
    git(lab, "init")
    git(lab, "lfs", "install", "--local")
    git(lab, "lfs", "track", *patterns)
    commit(lab)
    return clone(lab, folder, *(f"--config=filter.lfs.{key}" for key in ("process=", "smudge=cat", "required=false")))


@needs("git-lfs")
def test_pointers_to_the_recorded_bytes_are_no_changes(published, tmp_path):
    published.write("studies/F1/runs/a.json", {"score": 1})
    published.ok("adopt", "F1", "runs", "studies/F1/runs")
    published.ok("correct", "F1", "--type", "wording", "--reason", "More runs.")
    theirs = with_pointers(published, tmp_path / "theirs", "studies/**/*.json", "*.csv", "studies/*/plans/*")
    assert theirs.read("studies/F1/results/result.json").startswith("version https://git-lfs")
    assert (theirs.ok("check").err, theirs.ok("verify").err) == (published.ok("check").err, "")
    assert "unfiled" not in theirs.ok("status")
    for name in ("results/result.json", "runs/a.json"):
        theirs.write(f"studies/F1/{name}", theirs.read("studies/F1/data/times.csv"))
        assert f"{name}: error" in theirs.refused("verify")


@needs("git-lfs")
@pytest.mark.parametrize("pattern", ["*.txt", "*.json", "ledger/objects/**"])
def test_a_ledger_of_pointers_cannot_be_checked_and_is_not_contradicted(filed, tmp_path, pattern):
    theirs = with_pointers(filed, tmp_path / "theirs", pattern)
    report = json.loads(theirs("verify", "--json").out)
    assert report["answer"] == "cannot be checked"
    assert {problem["hint"] for problem in report["problems"]} == {"Fetch it with `git lfs pull`."}
    assert ("git commit" in filed.ok("verify")) == (pattern != "*.txt")


@needs("git-lfs")
def test_a_site_with_pointers_is_not_called_altered(published, tmp_path):
    published.write(".gitignore", "/.findings/\n")
    theirs = with_pointers(published, tmp_path / "theirs", "site/F1/**")
    assert json.loads(theirs("verify", "site", "--json").out)["answer"] == "cannot be checked"


def test_a_site_with_no_address_gives_indexers_none_for_its_pdf(published):
    page = published.read("site/F1/index.html")
    assert ("citation_title" in page, "citation_pdf_url" in page) == (True, False)


@pytest.mark.parametrize(
    ("licence", "address"),
    [("CC BY-SA 4.0", "https://creativecommons.org/licenses/by-sa/4.0/"), ("CC BY", "#licence"), ("", "#licence")],
)
def test_the_crate_gives_its_licence_and_each_files_format(lab, licence, address):
    lab.write("findings.toml", f'licence = "{licence}"')
    add_study(lab)
    lab.ok("file", "F1")
    lab.ok("export", "F1", "--to", "crate")
    crate = zipfile.ZipFile(io.BytesIO(lab.files("exports")["F1/F1-crate.zip"]))
    graph = {entity["@id"]: entity for entity in json.loads(crate.read("ro-crate-metadata.json"))["@graph"]}
    assert (graph["./"]["license"], graph[address]["name"]) == ({"@id": address}, licence or "No licence is stated.")
    formats = {graph[part["@id"]]["encodingFormat"] for part in graph["./"]["hasPart"]}
    assert formats == {"application/pdf", "application/json", "text/markdown", "text/x-python"}


@pytest.mark.slow
@needs("actionlint")
def test_actionlint_passes_each_workflow(nested, plain):
    top, lab = nested
    lab.ok("init", "--github")
    top.write("findings.toml", 'branch = "it\'s"')
    top.ok("init", "--github")
    plain.ok("init", "--github", "--audit", "the paper/main.tex", "--result", "results/*.json")
    for repository, count in ((top, 2), (plain, 1)):
        done = run(repository.root, "actionlint -verbose")
        assert (done.returncode, f"Collected {count} YAML files" in done.stderr) == (0, True), done.stdout


@pytest.mark.slow
def test_the_workflows_commands_publish_from_a_clone(nested, tmp_path):
    top, lab = nested
    git(top, "branch", "-m", "master")
    lab.ok("init", "--github")
    key = lab.ok("sign").out.split()[-1]
    commit(top)
    runner, job = clone(top, tmp_path / "runner"), workflow(top)["check"]
    secret = shlex.quote((tmp_path / "config/signing.key").read_text())
    for command in [step["run"] for step in job["steps"] if "findings" in step.get("run", "")]:
        done = run(
            runner.root / job["defaults"]["run"]["working-directory"],
            f"export FINDINGS_SIGNING_KEY={secret}; {command}",
        )
        assert done.returncode == 0, done.stderr
    assert "and the manifest" in runner.ok("verify", job["steps"][-1]["with"]["path"], "--key", key)


@pytest.mark.slow
@needs("pre-commit")
def test_pre_commit_installs_both_hooks_and_they_stop_a_wrong_number(nested, plain, tmp_path, monkeypatch):
    """This installs the last commit of this repository, from the package index that pip is set to."""
    import openpyxl

    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    monkeypatch.setenv("PATH", os.environ["PATH"].partition(os.pathsep)[2])
    (plain.root / "results/small.json").unlink()
    book = openpyxl.Workbook()
    for row in (["model", "accuracy", "macro_f1"], ["small", 0.9137, 0.9013], ["large", 0.95, 0.96]):
        book.active.append(row)
    book.save(plain.root / "results/scores.xlsx")
    revision = git(Lab(REPOSITORY), "rev-parse", "HEAD").stdout.strip()
    for top, hook, file, right, wrong in (
        (nested[0], {"id": "findings-check"}, "our lab/studies/F1/paper.md", "[0.75]", "[0.85]"),
        (
            plain,
            {"id": "findings-audit", "args": ["the paper/main.tex", "results"]},
            "the paper/main.tex",
            "0.901",
            "0.911",
        ),
    ):
        hooks = [hook | {"language_version": sys.executable}]
        top.write(".pre-commit-config.yaml", {"repos": [{"repo": str(REPOSITORY), "rev": revision, "hooks": hooks}]})
        assert run(top.root, "pre-commit install").returncode == 0
        commit(top)
        top.edit(file, right, wrong)
        done = git(top, "commit", "-am", "Wrong", check=False)
        assert (done.returncode, f"{file.removeprefix('our lab/')}:4" in done.stderr) == (1, True), done.stderr


def hosted_clone(lab, folder, *options):
    """Through a bare repository, whose HEAD is the default branch as a host's is."""
    return clone(clone(lab, folder.with_suffix(".git"), "--bare"), folder, *options)


def test_a_hosts_default_branch_comes_before_one_that_is_called_main(filed, tmp_path):
    git(start_git(filed), "checkout", "-b", "master")
    commit(filed, "--allow-empty")
    theirs = hosted_clone(filed, tmp_path / "theirs")
    theirs.ok("sign")
    git(theirs, "checkout", "main")
    assert "Sign on master" in theirs.refused("sign")
    # A colleague's HEAD is only what they happen to have checked out.
    assert "Sign on main" in clone(filed, tmp_path / "peer").refused("sign")


def test_the_workflow_tells_git_the_default_branch(filed, tmp_path, monkeypatch):
    filed.ok("init", "--github")
    git(start_git(filed), "checkout", "-b", "trunk")
    runner = hosted_clone(filed, tmp_path / "runner")
    git(runner, "remote", "set-head", "origin", "--delete")
    (step,) = (step for step in workflow(runner)["check"]["steps"] if "DEFAULT_BRANCH" in step.get("env", ()))
    monkeypatch.setenv("DEFAULT_BRANCH", "trunk")
    assert run(runner.root, step["run"]).returncode == 0
    runner.ok("sign")


@pytest.mark.parametrize("option", ["--single-branch", "--depth=1"])
def test_a_clone_of_one_branch_does_not_make_that_the_publishing_one(filed, tmp_path, option):
    git(start_git(filed), "branch", "side")
    assert "Sign on main" in hosted_clone(filed, tmp_path / "theirs", option, "--branch=side").refused("sign")


def test_a_tag_with_the_branchs_name_is_no_obstacle(filed):
    git(start_git(filed), "tag", "main")
    filed.ok("sign")


def test_a_remote_need_not_be_called_origin(filed, tmp_path):
    theirs = clone(start_git(filed), tmp_path / "theirs", "--origin=github")
    filed.ok("new", "Another")
    commit(filed)
    git(theirs, "fetch")
    assert "Pull main first" in theirs.refused("sign")


@pytest.mark.parametrize("is_cut", [False, True])
def test_moving_a_workspace_does_not_shed_its_history(nested, is_cut):
    top, lab = nested
    lab.ok("new", "Another")
    commit(top)
    git(top, "mv", "our lab", "moved")
    lab = Lab(top.root / "moved")
    if is_cut:
        write_log(lab, list(ledger_of(lab).log)[:-1])
    for _ in ("staged", "committed"):
        said = lab("verify")
        assert (said.code, "history was rewritten" in said, "git commits of it" in said) == (is_cut, is_cut, not is_cut)
        commit(top, "--allow-empty")


def test_a_rule_for_folders_keeps_no_part_of_the_ledger_out_of_git(filed, tmp_path):
    """`db/` is a common rule, and one folder in 256 has that name."""
    filed.write(".gitignore", filed.read(".gitignore") + "[0-9a-f][0-9a-f]/\nobjects\n")
    clone(start_git(filed), tmp_path / "theirs").ok("verify")
