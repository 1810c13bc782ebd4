"""Words for each row and each class, as a frozen public text encoder embeds them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import torch
import yaml
from leakage_audit.arrays import Indices
from leakage_audit.feel.labels import UNLABELLED
from leakage_audit.feel.rows import Matrix, Rows

Embed = Callable[[Sequence[str]], Matrix]


@dataclass(frozen=True, eq=False)
class Words:
    kind: Indices
    """For each row, which of the `descriptions` are its own."""
    descriptions: list[Matrix]
    """For each kind of row, the embeddings of several ways to describe it."""
    prompts: dict[str, Matrix]
    """For each task, an embedding of each class."""


def text_encoder(name: str, revision: str) -> Embed:
    # Workers need only the embeddings, and this import takes seconds.
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
    model = AutoModel.from_pretrained(name, revision=revision).eval()

    @torch.inference_mode()
    def embed(texts: Sequence[str]) -> Matrix:
        tokens = tokenizer(list(texts), padding=True, return_tensors="pt")
        present = tokens["attention_mask"].unsqueeze(-1)
        means = (model(**tokens).last_hidden_state * present).sum(dim=1) / present.sum(dim=1)
        return torch.nn.functional.normalize(means).numpy()

    return embed


def words_for(rows: Rows, conditions: Mapping[str, str], embed: Embed) -> Words:
    written = yaml.safe_load(Path(__file__).with_name("descriptions.yaml").read_text(encoding="utf-8"))
    kinds: dict[tuple[str, ...], int] = {}
    kind = []
    for dataset, interval, valence in zip(rows.dataset, rows.interval, rows.labels["valence"], strict=True):
        sentences = written["conditions"][dataset][conditions[interval]]
        if valence != UNLABELLED:
            sentences = _joined(sentences, written["feelings"][valence])
        kind.append(kinds.setdefault(tuple(sentences), len(kinds)))
    prompts = written["prompts"]
    prompts["quadrants"] = [_joined(*pair) for pair in product(prompts["arousal"], prompts["valence"])]
    return Words(
        np.array(kind),
        [embed(sentences) for sentences in kinds],
        {task: np.array([embed(texts).mean(axis=0) for texts in classes]) for task, classes in prompts.items()},
    )


def _joined(first: Sequence[str], second: Sequence[str]) -> list[str]:
    return [" ".join(pair) for pair in product(first, second)]
