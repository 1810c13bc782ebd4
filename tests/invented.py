"""Invented studies: result folders in many layouts and papers that report them, with the value of every number known."""

import json
import random
import statistics
from dataclasses import dataclass, field

METHODS = ["Ridge", "Lasso", "Boosting", "Forest", "Transformer", "Perceptron", "Kriging", "Bagging", "Wavelet"]
METRICS = ["accuracy", "recall", "precision", "coverage", "specificity"]
DATASETS = ["Harbour", "Glacier", "Meadow", "Tundra"]
LAYOUTS = ["long", "tidy", "nested", "per_run", "per_seed_table", "anonymous_runs", "split", "summary", "formatted"]
SEEDS = 4


@dataclass
class Truth:
    value: float
    kind: str
    """`cell`, `spread`, `gain`, `restated` or `difference`."""
    text: str
    is_planted: bool = False


@dataclass
class Invented:
    seed: int
    layout: str
    truths: list[Truth] = field(default_factory=list)
    """In the order of the paper's decimal numbers."""

    def __post_init__(self):
        self.random = rng = random.Random(f"{self.seed} {self.layout}")
        self.methods, self.metrics = rng.sample(METHODS, rng.randint(4, 6)), rng.sample(METRICS, 3)
        self.datasets = rng.sample(DATASETS, 2)
        self.is_percent, self.is_transposed, self.is_latex = (rng.random() < 0.5 for _ in range(3))
        self.rerun(0)

    def rerun(self, number):
        """The same experiment with other noise."""
        rng, noise = random.Random(self.seed), random.Random(f"{self.seed} {number}")
        centres = {
            (d, m, k): rng.uniform(0.45, 0.92) for d in self.datasets for m in self.methods for k in self.metrics
        }
        self.runs = {
            key: [round(noise.gauss(centre, 0.02), 6) for _ in range(SEEDS)] for key, centre in centres.items()
        }

    def files(self):
        pairs = [(dataset, method) for dataset in self.datasets for method in self.methods]
        rows = [
            {"dataset": d.lower(), "model": m.lower(), "seed": seed}
            | {k: self.runs[d, m, k][seed] for k in self.metrics}
            for d, m in pairs
            for seed in range(SEEDS)
        ]
        random.Random(self.seed).shuffle(rows)
        match self.layout:
            case "long":
                return {"runs.csv": _csv(rows)}
            case "tidy":
                keys = [{key: row[key] for key in ("dataset", "model", "seed")} for row in rows]
                tidy = [
                    key | {"metric": k, "value": row[k]}
                    for key, row in zip(keys, rows, strict=True)
                    for k in self.metrics
                ]
                return {"runs.jsonl": "".join(json.dumps(row) + "\n" for row in tidy)}
            case "nested":
                nested = {
                    d: {m: {k: self.runs[d, m, k] for k in self.metrics} for m in self.methods} for d in self.datasets
                }
                return {"all.json": json.dumps(nested)}
            case "per_run":
                return {
                    "{dataset}/{model}_seed{seed}.json".format(**row): json.dumps(
                        {"test": {k: row[k] for k in self.metrics}}
                    )
                    for row in rows
                }
            case "per_seed_table":
                kept = ("dataset", "model", *self.metrics)
                return {
                    f"seed_{s}/scores.csv": _csv([{k: row[k] for k in kept} for row in rows if row["seed"] == s])
                    for s in range(SEEDS)
                }
            case "anonymous_runs":
                return {
                    f"{''.join(random.Random(at).choices('bcdghjk', k=8))}/out.json": json.dumps(row)
                    for at, row in enumerate(rows)
                }
            case "split":
                return {
                    name: _csv([row for row in rows if (row["seed"] < 2) == (name == "first.csv")])
                    for name in ("first.csv", "extra.csv")
                }
        summaries = {
            "summary": lambda k, runs: {f"{k}_mean": statistics.mean(runs), f"{k}_std": statistics.stdev(runs)},
            "formatted": lambda k, runs: {k: f"{statistics.mean(runs):.7f} ± {statistics.stdev(runs):.7f}"},
        }[self.layout]
        return {
            f"{d.lower()}.csv": _csv(
                [
                    {"model": m}
                    | {name: cell for k in self.metrics for name, cell in summaries(k, self.runs[d, m, k]).items()}
                    for m in self.methods
                ]
            )
            for d in self.datasets
        }

    def _number(self, value, kind, slip):
        units = round(abs(value) * 1000)
        is_planted = slip(kind)
        units += self.random.choice([-3, 2, 4, round(-0.06 * units)]) * is_planted
        text = f"{units / 10:.1f}" if self.is_percent else f"{units / 1000:.3f}"
        self.truths.append(Truth(abs(value), kind, text, is_planted))
        return ("-" if value < 0 else "+") * (kind == "gain") + text

    def paper(self, slip=lambda kind: False):
        """Its file name and its text. `slip` says of each number, by its kind, whether to mistype it."""
        self.truths = []
        percent, parts = ("\\%" if self.is_latex else "%") * self.is_percent, []
        for dataset in self.datasets:
            means = {(m, k): statistics.mean(self.runs[dataset, m, k]) for m in self.methods for k in self.metrics}
            metric = self.random.choice(self.metrics)
            worse, better = sorted(self.random.sample(self.methods, 2), key=lambda m: means[m, metric])
            first, second = (self._number(means[m, metric], "restated", slip) + percent for m in (better, worse))
            gap = (
                self._number(means[better, metric] - means[worse, metric], "difference", slip)
                + " points" * self.is_percent
            )
            parts.append(
                f"On {dataset}, {better} reached a {metric} of {first}, against {second} for {worse}, a gain of {gap}."
            )
            parts.append(
                self._table(
                    dataset,
                    means,
                    f"Results on {dataset}{f' ({percent})' * self.is_percent}, mean and standard deviation.",
                    slip,
                )
            )
        body = "\n\n".join(parts)
        if self.is_latex:
            return "paper.tex", f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
        return "paper.md", f"# Results\n\n{body}\n"

    def _table(self, dataset, means, caption, slip):
        def cell(method, metric):
            mean = self._number(means[method, metric], "cell", slip)
            spread = self._number(statistics.stdev(self.runs[dataset, method, metric]), "spread", slip)
            return f"${mean} \\pm {spread}$" if self.is_latex else f"{mean} ± {spread}"

        def gain(method):
            difference = means[method, self.metrics[0]] - means[self.methods[0], self.metrics[0]]
            return self._number(difference, "gain", slip) if method != self.methods[0] else ""

        if self.is_transposed:
            rows = [
                ["Metric", *self.methods],
                *([k.title(), *(cell(m, k) for m in self.methods)] for k in self.metrics),
            ]
        else:
            rows = [
                ["Model", *map(str.title, self.metrics), "Gain"],
                *([m, *(cell(m, k) for k in self.metrics), gain(m)] for m in self.methods),
            ]
        if self.is_latex:
            head, *body = (" & ".join(row) + " \\\\" for row in rows)
            lines = [
                f"\\begin{{table}}\\caption{{{caption}}}\\begin{{tabular}}{{{'l' * len(rows[0])}}}",
                head,
                "\\midrule",
                *body,
            ]
            return "\n".join([*lines, "\\end{tabular}\\end{table}"])
        return "\n".join(
            ["|" + "|".join(row) + "|" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:])] + ["", f": {caption}"]
        )


def _csv(rows):
    return "".join(",".join(map(str, cells)) + "\n" for cells in (rows[0], *(row.values() for row in rows)))
