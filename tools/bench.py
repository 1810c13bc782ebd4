"""Time whole commands side by side with their peers: `make bench`, or `python tools/bench.py [PART…]`.

The parts are peers, scale, ledger, inputs and others. The corpus comes from the generator that CORPUS names. A peer
that is not on PATH is left out. Each figure is the median wall time of a few runs.
"""

import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from urllib.request import urlopen

import yaml

import findings
from findings.base.files import replace, sha256
from findings.base.stored import to_json
from findings.evidence.printed import BOUND
from findings.ledger.entry import Details, Entry, entry_path, object_path
from findings.ledger.log import log_line
from findings.workspace.folder import Workspace

CORPUS = Path(os.environ.get("CORPUS", Path(__file__).parents[2] / "shared/peers/corpus.py"))
SIZES = [int(size) for size in os.environ.get("SIZES", "10 100 1000").split()]
FINDINGS = [str(Path(sys.executable).with_name("findings"))]
DRAFTS = [*FINDINGS, "build", "--drafts"]

SPAN = re.compile(r"\[([\d.]+)\]\{= R\.(\w+)\}")

# A child starts with its parent's peak memory, so each command is started from a small process.
STOPWATCH = """
import resource, subprocess, sys, time
began = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code)
"""

Step = Callable[[], object]
_BOUNDING = re.compile(rf"{BOUND}(?=\[\d)", re.VERBOSE)


def timed(label: str, command: list[str], folder: Path, before: Step = lambda: None, runs: int = 5) -> float:
    seconds, peak = [], 0
    for _ in range(runs):
        before()
        time.sleep(0.05)
        done = subprocess.run([sys.executable, "-c", STOPWATCH, *command], cwd=folder, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"{label} failed:\n{done.stderr[-1500:]}")
        seconds.append(float(done.stdout.split()[0]))
        peak = max(peak, int(done.stdout.split()[1]))
    print(f"{label:<62}{statistics.median(seconds):9.3f} s{peak / 1024:7.0f} MB", flush=True)
    return statistics.median(seconds)


def compare(
    ours: float, label: str, command: list[str], folder: Path, before: Step = lambda: None, runs: int = 5
) -> None:
    if shutil.which(command[0]):
        print(f"{'':<62}{timed(label, command, folder, before, runs) / ours:9.2f} times ours\n")


def corpus(root: Path, flavour: str, papers: int = 10) -> Path:
    folder = Path(tempfile.mkdtemp(dir=root)) / flavour
    subprocess.run([sys.executable, CORPUS, flavour, str(papers), folder], check=True)
    if flavour.startswith("findings"):
        findings.init(folder)
        for number in range(1, papers + 1):
            # Its words are drawn at random, and a few make a false bound of the number after them.
            paper = folder / f"studies/F{number}/paper.md"
            paper.write_text(_BOUNDING.sub("near ", paper.read_text("utf-8")), "utf-8")
            findings.adopt(f"F{number}", "R", "results/results.json", workspace=folder)
    return folder


def removing(folder: Path, *patterns: str) -> Step:
    def remove() -> None:
        for path in [path for pattern in patterns for path in folder.glob(pattern)]:
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    return remove


def editing(file: Path) -> Step:
    return lambda: file.write_text(file.read_text() + "\nOne more sentence.\n")


def claims_for_repro(ours: Path, folder: Path) -> Path:
    """The same 1,500 numbers, as a manifest for `repro verify`."""
    artifacts, claims = [], []
    for study in sorted(ours.glob("studies/F*")):
        data = (study / "results/results.json").read_bytes()
        replace(folder / f"{study.name}.json", data)
        digest = {"algorithm": "sha256", "value": sha256(data)}
        artifacts.append(
            {"id": study.name, "path": f"{study.name}.json", "media_type": "application/json", "digest": digest}
        )
        for printed, key in SPAN.findall((study / "paper.md").read_text()):
            evidence = {
                "kind": "metric",
                "artifact": study.name,
                "name": key,
                "reported": printed,
                "pointer": f"/{key}",
            }
            claims.append({"id": f"{study.name}-{key}", "text": printed, "evidence": [evidence]})
    manifest = {"schema_version": "repro/1", "project": "bench", "artifacts": artifacts, "claims": claims}
    (folder / "repro.yaml").write_text(yaml.safe_dump(manifest))
    return folder / "repro.yaml"


def peers(root: Path) -> None:
    charts, quarto = corpus(root, "findings_charts"), corpus(root, "quarto_exec")
    ours = timed("cold, charts drawn", DRAFTS, charts, removing(charts, ".findings"))
    render = ["quarto", "render", "--profile", "pdf"]
    compare(ours, "  Quarto with Jupyter", render, quarto, removing(quarto, "_site", "_freeze", ".quarto"), 1)

    ready, pandoc, sphinx = (corpus(root, flavour) for flavour in ("findings", "pandoc", "sphinx"))
    ours = timed("cold, figures ready-made", DRAFTS, ready, removing(ready, ".findings"))
    if shutil.which("typst"):
        clean = removing(pandoc, "*.html", "*/*.html", "*/*.pdf", "*/*.typ")
        compare(ours, "  pandoc and typst", ["make", "-j2", "all"], pandoc, clean)

    html = ["sphinx-build", "-q", "-b", "html", ".", "_build"]
    ours = timed("one paper edited, page and PDF", DRAFTS, ready, editing(ready / "studies/F3/paper.md"))
    compare(ours, "  Sphinx, HTML only", html, sphinx, editing(sphinx / "p2/p2.md"))
    compare(timed("nothing changed", DRAFTS, ready), "  Sphinx", html, sphinx)

    check, manifest = [*FINDINGS, "check"], claims_for_repro(ready, root / "repro")
    states = {
        "no cache": removing(ready, ".findings"),
        "one paper edited": editing(ready / "studies/F3/paper.md"),
        "nothing changed": lambda: None,
    }
    for state, before in states.items():
        ours = timed(f"check, 1,500 numbers, {state}", check, ready, before)
        compare(ours, "  repro verify", ["repro", "verify", manifest.name], manifest.parent)
    serve(ready)


def serve(folder: Path) -> None:
    server = subprocess.Popen(
        [*FINDINGS, "serve", "--port", "0"], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )
    try:
        url, seconds = next(line for line in server.stdout or () if line.startswith("Open")).split()[1], []
        for _ in range(7):
            time.sleep(1)
            edition = urlopen(f"{url}.edition?").read().decode()
            began = time.perf_counter()
            editing(folder / "studies/F3/paper.md")()
            urlopen(f"{url}.edition?{edition}").read()
            urlopen(f"{url}F3/").read()
            seconds.append(time.perf_counter() - began)
        print(f"{'serve, from save to new page':<62}{statistics.median(seconds):9.3f} s")
    finally:
        server.terminate()


def scale(root: Path) -> None:
    for size in SIZES:
        folder, build, runs = corpus(root, "findings_charts", size), [*FINDINGS, "build"], 3 if size < 100 else 1
        for number in range(1, size + 1):
            findings.file(f"F{number}", workspace=folder)
        timed(f"{size} filed findings, cold build", build, folder, removing(folder, ".findings", "site"), runs)

        def correct(folder: Path = folder) -> None:
            paper = folder / "studies/F3/paper.md"
            if "treats" not in paper.read_text():
                paper.write_text(paper.read_text().replace("---\n", "---\ntreats: [{finding: F2, as: narrowed}]\n", 1))
            editing(paper)()
            findings.correct("F3", "scope", "A sentence was missing.", workspace=folder)

        timed(f"{size} filed findings, build after one correction", build, folder, correct, 3)
        timed(f"{size} filed findings, status", [*FINDINGS, "status"], folder, runs=3)
        shutil.rmtree(folder)


def pad_ledger(folder: Path, entries: int) -> None:
    """Add studies of a hundred adoptions each, written in bulk since that is not what is timed."""
    real = Workspace(folder).ledger
    model = real.entry(real.log[1])
    details, lines = real.details(model), []
    for at in range(entries):
        if at % 100 == 0:
            entry = Entry(model.format, "number", model.time, os.urandom(16).hex(), [], "", f"F{1000 + at // 100}")
        else:
            entry = Entry(model.format, model.kind, model.time, entry.study, [lines[-1][:64].decode()], "")
        salted = to_json(Details(os.urandom(16).hex(), details.objects, details.data), 1)
        entry.details = sha256(salted)
        replace(real.folder / object_path(entry.details), salted)
        replace(real.folder / entry_path(sha256(data := to_json(entry, 1))), data)
        lines.append(log_line(sha256(data)))
    replace(real.folder / "log.txt", real.log.data + b"".join(lines))
    findings.init(folder)  # Any write brings the checkpoint up to date.


def ledger(root: Path) -> None:
    for entries in (0, 100_000):
        folder = corpus(root, "findings")
        pad_ledger(folder, entries)
        cold = removing(folder, ".findings")
        timed(f"{entries} more entries, status with no cache", [*FINDINGS, "status"], folder, cold, 1)
        numbers, plan = iter(range(1, 11)), folder / "studies/F1/plans"
        plan.mkdir()
        for label, words in (
            ("lock", ["lock", "F1", ""]),
            ("file", ["file", ""]),
            ("status", ["status"]),
            ("log", ["log"]),
        ):
            command = [*FINDINGS, *words]

            def prepare(label: str = label, command: list[str] = command, numbers=numbers, plan: Path = plan) -> None:
                if label in ("lock", "file"):
                    command[-1] = f"{'p' if label == 'lock' else 'F'}{next(numbers)}"
                if label == "lock":
                    (plan / f"{command[-1]}.md").write_text("---\noutputs: {out: out.json}\n---\n")

            timed(f"{entries} more entries, {label}", command, folder, prepare)
    ours = timed("100000 more entries, verify", [*FINDINGS, "verify"], folder, runs=3)
    hashing = ["sh", "-c", "find entries objects -type f -print0 | xargs -0 sha256sum"]
    compare(ours, "  sha256sum", hashing, folder / "ledger", runs=3)


def inputs(root: Path) -> None:
    chance, folder = random.Random(1), findings.init(root / "large")
    cold = removing(folder, ".findings")

    def study(label: str, name: str, content: str, expression: str) -> None:
        (file := root / name).write_text(content)
        number = findings.new(label.translate(dict.fromkeys(range(48, 58))), workspace=folder)
        timed(f"{label}, adopt", [*FINDINGS, "adopt", number, "R", str(file)], folder, runs=1)
        (folder / "studies" / number / "paper.md").write_text(f"---\ntitle: Large\n---\n[< 2]{{= {expression}}}\n")
        timed(f"{label}, check", [*FINDINGS, "check", number], folder, cold, 1)

    for megabytes in (20, 200):
        values = json.dumps({"x": [chance.random() for _ in range(megabytes * 49_300)]})
        study(f"{megabytes} MB of JSON", f"{megabytes}.json", values, "R.x[-1]")
    for rows in (10_000, 100_000):
        lines = (f"r{row}," + ",".join(f"{chance.random():.6f}" for _ in range(9)) for row in range(rows))
        study(
            f"{rows} rows of CSV", f"{rows}.csv", "name,a,b,c,d,e,f,g,h,i\n" + "\n".join(lines), "mean(r.a for r in R)"
        )

    number = findings.new("An input", workspace=folder)
    with (folder / "studies" / number / "data.bin").open("wb") as data:
        data.truncate(5 * 10**9)
    plan = "---\ncommand: sh -c 'echo 1 > out.json'\ninputs: [data.bin]\noutputs: {out: out.json}\n---\n"
    (folder / "studies" / number / "plans/main.md").write_text(plan)
    findings.lock(number, "main", workspace=folder)
    timed("a 5 GB input, run", [*FINDINGS, "run", number, "main"], folder, lambda: time.sleep(2), 1)
    timed(
        "a 5 GB input, check", [*FINDINGS, "check", number], folder, editing(folder / "studies" / number / "paper.md")
    )

    one = corpus(root, "findings", 1)
    timed("one paper, cold preview", DRAFTS, one, removing(one, ".findings"))
    front, body = (one / "studies/F1/paper.md").read_text().split("---\n\n", 1)
    copies = (body.replace("-p0-", f"-p{copy}-") for copy in range(10))
    (one / "studies/F1/paper.md").write_text(f"{front}---\n\n" + "\n".join(copies))
    timed("one paper ten times as long, cold preview", DRAFTS, one, removing(one, ".findings"), 3)


def others(root: Path) -> None:
    folder = corpus(root, "findings_charts")
    for number in range(1, 11):
        findings.file(f"F{number}", workspace=folder)
    findings.build(workspace=folder)
    timed("verify a site of ten findings", [*FINDINGS, "verify", "site"], folder)
    if shutil.which("pandoc"):
        timed("export one finding in all four forms", [*FINDINGS, "export", "F1"], folder, removing(folder, "exports"))
    paper = folder / "studies/F2/paper.md"
    paper.write_text(SPAN.sub(r"\1", paper.read_text()))
    timed("bind 150 numbers", [*FINDINGS, "bind", "F2"], folder)
    example = findings.init(root / "example", example=True)
    findings.file("F1", workspace=example)
    timed("reproduce the example", [*FINDINGS, "reproduce", "F1"], example)
    timed("import findings", [sys.executable, "-c", "import findings"], example)


if __name__ == "__main__":
    if not CORPUS.is_file():
        raise SystemExit(f"The corpus generator is not at {CORPUS}; name it with CORPUS.")
    parts = {part.__name__: part for part in (peers, scale, ledger, inputs, others)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))
