"""Proposing a source for each typed number, by its value and by the words around it."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from findings.evidence.values import step
from findings.manuscript.mentions import Mention
from findings.matching.candidates import Candidate, Candidates
from findings.record.document import Document

_SAME = {
    "first": "1", "second": "2", "third": "3", "n": "count", "number": "count", "size": "count", "total": "count",
    "std": "sd", "deviation": "sd", "stderr": "se", "error": "se", "ci": "interval", "conf": "interval",
    "average": "mean", "avg": "mean", "lowest": "min", "minimum": "min", "highest": "max", "maximum": "max",
    "pval": "p", "pvalue": "p", "coef": "estimate", "coefficient": "estimate", "b": "estimate", "β": "estimate",
    "slope": "estimate", "t": "statistic", "z": "statistic", "r": "rho", "correlation": "rho", "acc": "accuracy",
    "difference": "gap", "diff": "gap", "participants": "people", "subjects": "people", "s": "seconds",
    "must": "bar", "least": "bar", "threshold": "bar", "unseen": "held", "took": "seconds", "percent": "share",
}  # fmt: skip
_SILENT = {"a", "an", "the", "of", "by", "and", "in", "to", "for", "value", "out", "at", "on", "is", "was"}
_NEAR_WORDS = 7
_CHANCE_REACH = 50
_CROWDED = 3
_SURE_FIGURES = 3


@dataclass
class Proposal:
    mention: Mention
    candidates: list[Candidate]
    """Best first."""
    is_sure: bool
    """Only one value matches, to three figures or more, and not as chance would easily have it."""


def bars(document: Document) -> Iterator[Candidate]:
    """The fixed bars of the plans' rules, which papers quote as often as results."""
    for verdict in document.verdicts:
        parts = verdict.comparisons
        if len(parts) == 1 and parts[0].bar and parts[0].bar_sources == [verdict.plan] and not verdict.earlier:
            keys = (verdict.plan, f"{verdict.name} {verdict.label}", "bar")
            yield Candidate(Decimal(parts[0].bar), keys, f"{verdict.plan}.verdicts{step(verdict.name)}.bar")


@lru_cache(maxsize=65_536)
def _words(text: str) -> tuple[str, ...]:
    split = re.findall(r"[^\W\d_]+|(?<![\d.])\d+(?![\d.]*\.\d)", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    return tuple(_SAME.get(word, word).removesuffix("s")[:6] or word for word in split if word not in _SILENT)


def _context(mention: Mention) -> dict[str, float]:
    """How strongly each nearby word speaks for a path that has it."""
    weights: dict[str, float] = dict.fromkeys(_words(mention.passage.section), 0.15)
    for text, backwards, strength in ((mention.before(), True, 1.0), (mention.after(), False, 0.9)):
        clauses = re.split(r"([.;] |, | and | against | but |\d\.\d+)", text)
        distance = 0.0
        for clause in reversed(clauses) if backwards else clauses:
            # Words beyond another number, or in another clause or sentence, more likely belong to that.
            distance += (
                9 if clause in (". ", "; ") else 3 if re.fullmatch(r", | and | against | but |\d\.\d+", clause) else 0
            )
            for word in reversed(_words(clause)) if backwards else _words(clause):
                weights[word] = max(weights.get(word, 0), strength / (1 + distance / _NEAR_WORDS))
                distance += 1
    weights |= dict.fromkeys(_words("share"), 1.0) if mention.printed.shift == -2 else {}
    return weights | {word: 1.0 for heading in mention.passage.headings for word in _words(heading)}


def propose(unbound: list[Mention], candidates: Candidates) -> list[Proposal]:
    matches = [candidates.matching(number.printed) for number in unbound]
    ranked = [_rank(number, found, []) for number, found in zip(unbound, matches, strict=True)]
    proposals = []
    for at, (number, found) in enumerate(zip(unbound, matches, strict=True)):
        # Numbers that stand together tend to come from one place, and the unambiguous ones say which.
        around = [
            (other, 1 / abs(other - at)) for other in range(max(0, at - 4), min(len(unbound), at + 5)) if other != at
        ]
        neighbours = [(ranked[other][0], weight / len(ranked[other])) for other, weight in around if ranked[other]]
        best = _rank(number, found, neighbours)
        proposals.append(Proposal(number, best, len(best) == 1 and _is_sure(number, best[0], candidates)))
    return proposals


def _rank(number: Mention, found: list[Candidate], neighbours: list[tuple[Candidate, float]]) -> list[Candidate]:
    context = _context(number) if found[1:] else {}
    words = [{word for key in candidate.keys for word in _words(key)} for candidate in found]
    rarity = {
        word: math.log(1 + len(found) / count) for word, count in Counter(w for own in words for w in own).items()
    }

    def score(at: int) -> float:
        candidate = found[at]
        said = sum(rarity[word] * (context.get(word, 0) - 0.22) for word in words[at])
        company = sum(weight * _kinship(candidate, other) for other, weight in neighbours)
        # A value that is printed in full is far less likely to match by chance than one that was rounded.
        is_exact = candidate.value == number.printed.value and not number.printed.shift
        return said + 0.6 * company + 0.8 * is_exact - 0.5 * candidate.is_summary - 1e-6 * at

    return [found[at] for at in sorted(range(len(found)), key=score, reverse=True)]


def _kinship(one: Candidate, other: Candidate) -> float:
    shared = len(set(one.keys[1:]) & set(other.keys[1:])) / max(len(one.keys), len(other.keys))
    return 0.5 * (one.keys[0] == other.keys[0]) + shared


def _is_sure(number: Mention, candidate: Candidate, candidates: Candidates) -> bool:
    printed = number.printed
    figures = (
        len(printed.digits.rstrip("0").replace(",", ""))
        if printed.digits.endswith("00") and "." not in printed.digits
        else printed.figures
    )
    if printed.relation or figures < _SURE_FIGURES:
        return False
    # Where values crowd, a number that was computed by hand matches some other by luck; then the words must agree.
    crowd = len(candidates.near(printed, _CHANCE_REACH)) - 1
    context = _context(number)
    is_named = any(context.get(word, 0) > 0.5 for key in candidate.keys[1:] for word in _words(key))
    return is_named or (crowd < _CROWDED and not candidate.is_summary)
