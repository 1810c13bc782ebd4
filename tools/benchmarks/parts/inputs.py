"""Large results, large inputs and a long paper."""

import json
import random
import time
from pathlib import Path

import findings
from benchmarks.papers import corpus
from benchmarks.timing import DRAFTS, FINDINGS, editing, removing, timed


def run(root: Path) -> None:
    chance, folder = random.Random(1), findings.init(root / "large")
    cold = removing(folder, ".findings")

    def study(label: str, name: str, content: str, expression: str, megabytes: int = 0) -> None:
        (file := root / name).write_text(content)
        number = findings.new(label.translate(dict.fromkeys(range(48, 58))), workspace=folder)
        timed(f"{label}, adopt", [*FINDINGS, "adopt", number, "R", str(file)], folder, runs=1, megabytes=megabytes)
        (folder / "studies" / number / "paper.md").write_text(f"---\ntitle: Large\n---\n[< 2]{{= {expression}}}\n")
        timed(f"{label}, check", [*FINDINGS, "check", number], folder, cold, 1, megabytes=megabytes)

    for size, most in ((20, 0), (200, 800)):
        values = json.dumps({"x": [chance.random() for _ in range(size * 49_300)]})
        study(f"{size} MB of JSON numbers", f"{size}.json", values, "R.x[-1]", most)
    records = (f'{{"id": {at}, "score": {chance.random():.4f}, "label": "cat"}}' for at in range(4_000_000))
    study("200 MB of JSON records", "records.json", f"[{', '.join(records)}]", "mean(r.score for r in R)", 800)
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
