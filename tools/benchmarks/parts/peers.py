"""Building and checking ten papers, beside Quarto, pandoc, Sphinx and repro."""

import statistics
import time
from pathlib import Path
from urllib.request import urlopen

import yaml

from benchmarks.papers import SPAN, corpus
from benchmarks.timing import DRAFTS, FINDINGS, compare, editing, installed, removing, report, serving, timed
from findings.base.files import replace, sha256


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


def run(root: Path) -> None:
    charts, quarto = corpus(root, "findings_charts"), corpus(root, "quarto_exec")
    ours = timed("cold, charts drawn", DRAFTS, charts, removing(charts, ".findings"))
    render = ["quarto", "render", "--profile", "pdf"]
    compare(
        ours, "  Quarto with Jupyter", render, quarto, removing(quarto, "_site", "_freeze", ".quarto"), 1, at_least=55
    )

    ready, pandoc, sphinx = (corpus(root, flavour) for flavour in ("findings", "pandoc", "sphinx"))
    ours = timed("cold, figures ready-made", DRAFTS, ready, removing(ready, ".findings"))
    if installed("typst"):
        clean = removing(pandoc, "*.html", "*/*.html", "*/*.pdf", "*/*.typ")
        compare(ours, "  pandoc and typst", ["make", "-j2", "all"], pandoc, clean, at_least=3)

    html = ["sphinx-build", "-q", "-b", "html", ".", "_build"]
    ours = timed("one paper edited, page and PDF", DRAFTS, ready, editing(ready / "studies/F3/paper.md"))
    compare(ours, "  Sphinx, HTML only", html, sphinx, editing(sphinx / "p2/p2.md"), at_least=2.5)
    compare(timed("nothing changed", DRAFTS, ready), "  Sphinx", html, sphinx, at_least=8)

    check, manifest = [*FINDINGS, "check"], claims_for_repro(ready, root / "repro")
    states = {
        "no cache": removing(ready, ".findings"),
        "one paper edited": editing(ready / "studies/F3/paper.md"),
        "nothing changed": lambda: None,
    }
    for state, before in states.items():
        ours = timed(f"check, 1,500 numbers, {state}", check, ready, before)
        compare(ours, "  repro verify", ["repro", "verify", manifest.name], manifest.parent, at_least=2)
    serve(ready)


def serve(folder: Path) -> None:
    with serving(folder) as url:
        seconds = []
        for _ in range(7):
            time.sleep(1)
            edition = urlopen(f"{url}.edition?").read().decode()
            began = time.perf_counter()
            editing(folder / "studies/F3/paper.md")()
            urlopen(f"{url}.edition?{edition}").read()
            urlopen(f"{url}F3/").read()
            seconds.append(time.perf_counter() - began)
        report("serve, from save to new page", statistics.median(seconds))
