"""A made-up comparison of models, of any size: its result files in several shapes, and a paper in several formats.

Each data set adds 20,000 values to the results, and a section with 100 numbers to the paper.
"""

import json
import random
import zipfile
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from statistics import mean, stdev

MODELS = [
    kind + size for kind in ("Ridge", "Forest", "Boosting", "Kriging", "Wavelet") for size in ("", "Net", "Mix", "Tree")
]
METRICS = ["accuracy", "recall", "precision", "coverage", "specificity", "brier", "kappa", "auroc", "auprc", "dice"]
CLASSES = ["cat", "dog", "bird", "frog", "ship", "truck", "deer", "horse", "plane", "car"]
SEEDS = 5

Table = list[list[str]]
Section = tuple[str, Table, list[str]]
"""Its heading, its table and its paragraphs."""
Scores = dict[tuple[str, str], list[float]]
"""Of each model and metric, for each seed."""


def write_experiment(folder: Path, shape: str, suffix: str, datasets: int) -> Path:
    """Writes `results/`, and returns the paper."""
    chance, sections = random.Random(1), []
    for name in _names(datasets):
        centres = {key: chance.uniform(0.45, 0.92) for key in product(MODELS, METRICS)}
        scores = {key: [round(chance.gauss(at, 0.012), 6) for _ in range(SEEDS)] for key, at in centres.items()}
        for path, text in SHAPES[shape](name.lower(), scores, chance):
            (file := folder / "results" / path).parent.mkdir(parents=True, exist_ok=True)
            is_new = not file.exists()
            with file.open("a") as opened:
                opened.write(text if is_new else text.partition("\n")[2])
        sections.append(_section(name, scores, chance))
    _WRITERS[suffix](paper := folder / f"paper{suffix}", sections)
    return paper


def _names(count: int) -> list[str]:
    names = ["".join(parts) + "ia" for parts in product("BDFGKLMPRT", ("al", "en", "ir", "os", "um"), "bdgmtv")]
    return random.Random(1).sample(names, count)


def _seed_files(name: str, scores: Scores, chance: random.Random) -> Iterator[tuple[str, str]]:
    """A JSON file for each run, with its settings, its scores, those of each class and its curves."""

    def noise(count: int) -> list[float]:
        return [round(chance.uniform(0.2, 0.95), 6) for _ in range(count)]

    for model, seed in product(MODELS, range(SEEDS)):
        run = {
            "config": {"model": model.lower(), "seed": seed, "lr": 0.001, "batch": 64, "epochs": 70},
            "test": {metric: scores[model, metric][seed] for metric in METRICS},
            "val": dict(zip(METRICS, noise(10), strict=True)),
            "per_class": {label: dict(zip(METRICS[1:5], noise(4), strict=True)) for label in CLASSES},
            "history": {"train_loss": noise(68), "val_loss": noise(68)},
        }
        yield f"{name}/{model.lower()}_seed{seed}.json", json.dumps(run)


def _small_tables(name: str, scores: Scores, chance: random.Random) -> Iterator[tuple[str, str]]:
    """A CSV file for each run, with a row for the test set and one for each of its parts."""
    parts = [f"{label}_{light}" for light in ("day", "night") for label in CLASSES][:19]
    for model, seed in product(MODELS, range(SEEDS)):
        rows = [["subset", *METRICS], ["test", *(scores[model, metric][seed] for metric in METRICS)]]
        rows += [[part, *(round(chance.uniform(0.2, 0.95), 6) for _ in METRICS)] for part in parts]
        yield f"{name}/{model.lower()}_seed{seed}.csv", _csv(rows)


def _long_tables(name: str, scores: Scores, chance: random.Random) -> Iterator[tuple[str, str]]:
    """A row for each run, in one long CSV file for the test set and four of twice to five times that for the rest."""
    for split, repeats in (("test", 1), ("val", 4), ("train", 5), ("shifted", 5), ("noisy", 5)):
        rows: list[list[object]] = [["dataset", "model", "seed", *METRICS]]
        for model, seed in product(MODELS, range(SEEDS * repeats)):
            own = (scores[model, k][seed] if split == "test" else round(chance.uniform(0.2, 0.95), 6) for k in METRICS)
            rows.append([name, model.lower(), seed, *own])
        yield f"{split}.csv", _csv(rows)


def _csv(rows: list[list[object]]) -> str:
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


SHAPES: dict[str, Callable[[str, Scores, random.Random], Iterator[tuple[str, str]]]] = {
    "JSON files": _seed_files,
    "small tables": _small_tables,
    "long tables": _long_tables,
}


def _section(name: str, scores: Scores, chance: random.Random) -> Section:
    metrics = chance.sample(METRICS, 2)
    table = [["Model", *map(str.capitalize, metrics)]]
    for model in MODELS:
        table.append([model, *(f"{mean(scores[model, k]):.3f} ± {stdev(scores[model, k]):.3f}" for k in metrics)])
    sentences = []
    for _ in range(5):
        (first, second), metric, other = chance.sample(MODELS, 2), chance.choice(metrics), chance.choice(METRICS)
        a, b, c = (100 * mean(scores[key]) for key in ((first, metric), (second, metric), (first, other)))
        sentences.append(
            f"On the {name} test set, {first} reaches a mean {metric} of {a:.1f}% and {second} one of {b:.1f}%, a"
            f" difference of {abs(a - b):.1f} points. The {other} of {first} is {c:.1f}%, which is in line with what"
            " we saw while the models were being tuned."
        )
    return name, table, sentences


def _caption(name: str) -> str:
    return f"Test scores on {name}, as the mean and standard deviation over seeds."


def _markdown(file: Path, sections: list[Section]) -> None:
    parts = []
    for name, (header, *rows), paragraphs in sections:
        lines = (f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
        parts += [f"# {name}", "\n".join(lines), f": {_caption(name)}", *paragraphs]
    file.write_text("\n\n".join(parts) + "\n", "utf-8")


def _latex(file: Path, sections: list[Section]) -> None:
    parts = []
    for name, table, paragraphs in sections:
        header, *rows = (" & ".join(row).replace("±", r"$\pm$") + r" \\" for row in table)
        lines = [r"\begin{tabular}{lrr}", header, r"\hline", *rows, r"\end{tabular}"]
        parts += [
            rf"\section{{{name}}}",
            "\n".join([r"\begin{table}", rf"\caption{{{_caption(name)}}}", *lines, r"\end{table}"]),
        ]
        parts += [paragraph.replace("%", r"\%") for paragraph in paragraphs]
    file.write_text(
        "\n\n".join([r"\documentclass{article}", r"\begin{document}", *parts, "\\end{document}\n"]), "utf-8"
    )


def _word(file: Path, sections: list[Section]) -> None:
    def paragraph(text: str, style: str = "Normal") -> str:
        return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'

    body = ""
    for name, table, paragraphs in sections:
        rows = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in table)
        body += paragraph(name, "Heading1") + paragraph(f"Table: {_caption(name)}", "Caption")
        body += f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>{''.join(map(paragraph, paragraphs))}"
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>')


_WRITERS = {".md": _markdown, ".tex": _latex, ".docx": _word}
