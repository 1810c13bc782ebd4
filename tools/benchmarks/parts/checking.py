"""A tracked manuscript after one edit, a choice on the review page, a co-author's copy, and papers with many parts."""

import json
import random
import re
import shutil
import statistics
import subprocess
import time
import zipfile
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import findings
from benchmarks.timing import FINDINGS, SHARED, growth, removing, report, serving, timed

CHECK = [*FINDINGS, "check"]
# Each has what a paper says of one thing, and the file and the entry that define it.
PARTS = {
    "numbers": ("It was [{value:.3f}]{{= R.k{n}}}.", "", ""),
    "wrong numbers": ("It was [2{value:.3f}]{{= R.k{n}}}.", "", ""),
    "references": ("As shown [@r{n}].", "references.bib", "@book{{r{n}, author={{Smith, A.}}, title={{On {word}}}}}"),
    "terms": ("See [{word}]{{term}}.", "glossary.yaml", "{word}: A thing."),
    "footnotes": ("Words.[^{word}]\n\n[^{word}]: A note.", "", ""),
}


def run(root: Path) -> None:
    for case in sorted((SHARED / "manuscripts").glob("*/case.json")):
        tracked(root, case)
    for kind in PARTS:
        seconds = []
        for count in (200, 2_000):
            folder, label = paper_of(root, kind, count), f"check, {count:,} {kind}"
            seconds.append(timed(label, CHECK, folder, removing(folder, ".findings"), 3, codes=(0, 1)))
        growth(seconds[0], seconds[1], 10)
    folder = paper_of(root, "numbers", 4_500)
    subprocess.run([*FINDINGS, "export", "F1", "--to", "latex"], cwd=folder, check=True, capture_output=True)
    timed("check --copy, 4,500 numbers", [*CHECK, "F1", "--copy", "exports/F1/F1.tex"], folder, runs=3)


def paper_of(root: Path, kind: str, count: int) -> Path:
    folder, chance, (use, file, entry) = findings.init(root / f"{kind} {count}"), random.Random(1), PARTS[kind]
    letters = str.maketrans("0123456789", "bdfgklmnpr")
    things = [{"n": n, "value": 0.1 + chance.random() * 0.8, "word": f"a{n}".translate(letters)} for n in range(count)]
    (results := folder / "results.json").write_text(json.dumps({f"k{each['n']}": each["value"] for each in things}))
    findings.adopt(findings.new("Many parts", workspace=folder), "R", results, workspace=folder)
    body = "\n\n".join(map(use.format_map, things))
    (folder / "studies/F1/paper.md").write_text(f"---\ntitle: Many parts\n---\n\n{body}\n")
    if file:
        (folder / "studies" / file).write_text("\n".join(map(entry.format_map, things)))
    return folder


def tracked(root: Path, case: Path) -> None:
    about, folder = json.loads(case.read_text()), root / case.parent.name
    shutil.copytree(case.parent / "repo", folder, copy_function=shutil.copyfile)
    for path in (folder, *folder.rglob("*/")):
        path.chmod(0o755)
    results = [word for result in about["results"] for word in ("--result", result)]
    for words in (["init", "."], ["new", "--track", about["manuscript"], *results], ["bind", "F1", "--write"]):
        subprocess.run([*FINDINGS, *words], cwd=folder, check=True, capture_output=True)
    manuscript, numbers = folder / about["manuscript"], findings.check(workspace=folder).coverage["F1"][1]
    label = f"check after one edit, {manuscript.suffix} with {numbers:,} numbers"
    timed(label, CHECK, folder, lambda: save_again(manuscript), 3, codes=(0, 1), at_most=0.3)
    report("  a choice on its review page", choice(folder), at_most=0.1)


def save_again(manuscript: Path) -> None:
    if manuscript.suffix == ".docx":
        with zipfile.ZipFile(manuscript, "a") as archive:
            archive.comment += b"."
    else:
        manuscript.write_bytes(manuscript.read_bytes() + b"\n")


def choice(folder: Path) -> float:
    """The median seconds from the request to the reply, while the search that the last choice began goes on."""
    with serving(folder) as url:
        page = f"{url}review/F1"
        token = re.findall(r'name="token" content="(.*?)"', urlopen(page).read().decode())[0]
        headers = {"X-Findings-Token": token, "Origin": f"http://{urlsplit(page).netloc}"}

        def ask(what: str, body: object = None) -> Any:
            data = json.dumps(body).encode() if body else None
            return json.load(urlopen(Request(f"{page}/{what}", data, headers)))["news"]

        news, seconds = ask("news"), []
        while news["is_searching"]:
            news = ask(f"news?{news['version']}")
        for key in [number["key"] for number in ask("news")["numbers"] if number["state"] != "name"][:9]:
            said = {"action": "answer", "reading": news["reading"], "answers": {key: "given a setting"}}
            began = time.perf_counter()
            news = ask(f"choices?{news['version']}", said)
            seconds.append(time.perf_counter() - began)
            time.sleep(0.2)
        return statistics.median(seconds)
