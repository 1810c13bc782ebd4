"""Words of a paper and keys of a result, reduced until the same thing is spelled the same in both."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

Words = Mapping[str, float]
"""How strongly each word speaks for a label that has it, from 0 to about 1."""

_STEM_LETTERS = 5
_LONG_LABEL_POWER = 0.35
"""Each word of a long label is worth less, so that `dense` names dense before dense_vit."""
_ABBREVIATED = 0.5
_SILENT = frozenset(re.findall(r"\w+", """
    the of and in to for with on by is are was were a an as at that this from be or we it its our than which these those
    both has have had but also vs versus csv json jsonl tsv xlsx yaml result results table tables figure data output
    outputs value values
"""))  # fmt: skip
_SPELLINGS = {
    "lo": "low lower lb lcl lwr ll",
    "hi": "high upper ub ucl upr ul",
    "ci": "conf confidence interval",
    "sd": "std stdev stddev deviation",
    "se": "sem stderr",
    "mean": "avg average averaged",
    "p": "pval pvalue pvalues pr",
    "n": "count num number",
    "pct": "percent percentage perc %",
    "delta": "diff difference differences change gap δ",
    "min": "minimum lowest smallest",
    "max": "maximum highest largest",
    "corr": "correlation correlated cor rho ρ",
    "est": "estimate coef coefficient beta slope β",
    "acc": "accuracy accuracies",
    "no": "without",
    "sum": "total",
    "sec": "seconds secs",
    "bar": "threshold",
}
_GREEK = "alpha gamma epsilon eta theta kappa lambda mu sigma tau chi psi omega phi"
_USUAL = {other: usual for usual, others in _SPELLINGS.items() for other in others.split()}
_USUAL |= dict(zip("αγεηθκλμστχψωφ", _GREEK.split(), strict=True))
_ORDINALS = {"first": "1", "second": "2", "third": "3", "fourth": "4", "fifth": "5"}
_NEXT_WORD = re.compile(r" ([a-z]+)")
_TOKEN = re.compile(
    r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-zß-öø-ž]+|\d{1,3}(?:,\d{3})+|\d*\.\d+|\d+|[Α-ω]|[^\W\d_]+|%",
    re.UNICODE,
)


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    word = _USUAL.get(word := word.lower(), word)
    return (word.removesuffix("s") if len(word) > 3 else word)[:_STEM_LETTERS]


def located_words(text: str) -> Iterator[tuple[str, int]]:
    """Each word and where it starts. Digits count alone, and with the letters before them: `seed 3` is also `seed3`.

    So is `third seed`.
    """
    letters, letters_end = "", -2
    for token in _TOKEN.finditer(text):
        word, start = token[0], token.start()
        if word[-1].isdecimal():
            yield (number := f"{float(word.replace(',', '')[:30]):g}"), start
            if start - letters_end <= 1:
                yield letters + number, start
        else:
            letters, letters_end = stem(word), token.end()
            if ordinal := _ORDINALS.get(word.lower()):
                yield ordinal, start
                yield from ((stem(noun[1]) + ordinal, start) for noun in [_NEXT_WORD.match(text, letters_end)] if noun)
            if word.lower() not in _SILENT or (word == "A" and len(text) < 30):
                yield letters, start


@lru_cache(maxsize=262_144)
def words_of(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word for word, _ in located_words(text)))


@lru_cache(maxsize=65_536)
def words_in(labels: tuple[str, ...]) -> frozenset[str]:
    return frozenset(word for label in labels for word in words_of(label))


@lru_cache(maxsize=262_144)
def label_worths(label: str) -> Words:
    """What each word, or the start of one, is worth to a label that it names."""
    words = (label,) if label.startswith("#") else words_of(label)
    worth = (len(words) or 1) ** -_LONG_LABEL_POWER
    return {start: worth * _ABBREVIATED for word in words for start in _abbreviations(word)} | dict.fromkeys(
        words, worth
    )


def worths_of(labels: tuple[str, ...]) -> Words:
    """The most that each word is worth to any of these."""
    return dict(sorted(pair for label in labels for pair in label_worths(label).items()))


@lru_cache(maxsize=65_536)
def _abbreviations(word: str) -> list[str]:
    return [word[:length] for length in (3, 4) if len(word) > length and word.isalpha()]


def with_abbreviations(words: Words) -> Words:
    spoken, share = dict(words), _ABBREVIATED**2
    for starts, strength in zip(map(_abbreviations, words), words.values(), strict=True):
        for start in starts:
            if spoken.get(start, 0) < strength * share:
                spoken[start] = strength * share
    return spoken


def initials(text: str) -> Iterator[tuple[str, int]]:
    """What each run of two to four words would be abbreviated to, as `random forest` is to `rf`."""
    for run in re.finditer(r"[A-Za-z]{2,}(?:[ -][A-Za-z]{2,})+", text):
        words = [word for word in re.finditer("[A-Za-z]+", run[0]) if word[0].lower() not in _SILENT]
        for at, first in enumerate(words):
            for end in range(at + 2, min(at + 4, len(words)) + 1):
                yield "".join(word[0][0].lower() for word in words[at:end]), run.start() + first.start()
