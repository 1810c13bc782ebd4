"""Seeded fuzzing of the span, number and expression parsers. Bad input may be refused, and must never crash.

FUZZ_ROUNDS multiplies the effort, and FUZZ_SEED moves it.
"""

import os
import random
from contextlib import suppress
from decimal import Decimal

import pytest
from test_expressions import ROOTS

from findings.base.problems import FindingsError, MistakeError
from findings.base.stored import from_json, to_json
from findings.document.analysis import analyse
from findings.evidence.expressions import evaluate
from findings.evidence.printed import numbers_in, print_like
from findings.kernel.marks import unstated
from findings.manuscript.conventions import Conventions
from findings.manuscript.names import Names
from findings.manuscript.text import Source
from findings.record.document import Document
from findings.study.evidence import Evidence
from findings.study.verdicts import Verdicts
from findings.workflow.authoring.library import WorkingLibrary
from findings.workflow.authoring.scaffold import STARTER
from findings.workspace.folder import Workspace

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 1))
SEED = int(os.environ.get("FUZZ_SEED", 0))

NUMBER_PIECES = [*"0159.,-−–+%<>≤~eE×x^{}⁻²⁷kM$ \xa0٣１", "10", "000", "e-9999", "e9999", " percent", "about ", "ſix", "fİve", "twenty", "-one", " million"]  # fmt: skip
VALUES = [0, 7, -(10**50), *map(Decimal, ["0.5", "-1e-400", "9.99e999", "0e-5", "Infinity"])]
ATOMS = [
    *(
        "run",
        "run.a",
        "run.n",
        "run.none",
        "run.nan",
        "run.ok",
        "run.ci",
        "run.m",
        "run.t",
        "run.text",
        "x",
        "[]",
        "{}",
    ),
    *("0", "-1", "0.5", "1e308", "1e999", "10**999", "''", "'a'", "'inf'", "'sNaN'", "None", "true"),
]
SHAPES = [
    *(f"(@ {sign} @)" for sign in ["+", "-", "*", "/", "//", "%", "**", "<", "==", "!=", "in", "and", "or"]),
    *(
        f"{name}(@)"
        for name in [
            "abs",
            "min",
            "max",
            "sum",
            "len",
            "mean",
            "median",
            "stdev",
            "all",
            "any",
            "sorted",
            "round",
            "float",
            "sqrt",
            "exp",
            "log",
            "one",
        ]
    ),
    *("round(@, @)", "log(@, @)", "min(@, @)", "zip(@, @)", "sorted(@, reverse=@)", "-@", "(not @)", "(@ is None)"),
    *("(@)[@]", "(@)[@:@]", "(@)[::@]", "(@)[@:, @]", "(@).x", "(@).items()", "(@).values()", "[@, @]", "{@: @}"),
    *("(@ if @ else @)", "[@ for x in @ if @]", "[@ for x, y in @]", "[@ for [x, y] in @]", "{@: @ for x in @}"),
]
MARKUP = [
    *"[]{}()$`*_~|#@!^\\\"'<>&:;=?-\n ", "\n\n", "]{= run.p}", "]{= run.times}", "]{? run.p < 1}", "]{claim c1}", "]{claim c2}",
    "]{term}", "]{from @phipson2010}", "[0.5", "[0", "$$", "```", "[^a]", "\n[^a]: ", "^[", "![", "](#x)", "](x.png)", "<!--", "-->",
    "\n> ", "\n- ", "\n| a |\n|-|\n| ", "\n: ", "{#fig-x}", "{#tbl-x}", "@F1", "\t", "\r", "\x00", "\u2028", "😀", "1e999", "null", "[]",
]  # fmt: skip


def test_numbers():
    chance = random.Random(SEED)
    found = 0
    for _ in range(5_000 * ROUNDS):
        text = "".join(chance.choices(NUMBER_PIECES, k=chance.randint(1, 7)))
        list(Names(text, "·").classified(0, len(text)))
        for printed in numbers_in(text):
            found += 1
            assert text[printed.start : printed.end] == printed.text
            printed.matches(value := chance.choice(VALUES))
            assert print_like(value, printed)
    assert found > 2_000


def test_expressions():
    chance, evaluated = random.Random(SEED), 0

    def expression(depth):
        if not depth or chance.random() < 0.25:
            return chance.choice(ATOMS)
        first, *rest = chance.choice(SHAPES).split("@")
        return first + "".join(expression(depth - 1) + piece for piece in rest)

    for _ in range(5_000 * ROUNDS):
        text = expression(chance.randint(1, 3))
        try:
            with suppress(MistakeError):
                evaluate(text, ROOTS)
                evaluated += 1
        except Exception as error:
            pytest.fail(f"{text}: {error!r}")
    assert evaluated > 1_000


def test_papers(published):
    study, chance = Workspace(published.root).study("F1"), random.Random(SEED)
    original, passed = (STARTER / "example/paper.md").read_text("utf-8"), 0
    for _ in range(300 * ROUNDS):
        text = original
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(text))
            text = (
                text[:at]
                + "".join(chance.choices(MARKUP, k=chance.randint(0, 5)))
                + text[at + chance.choice([0, 0, 1, 9]) :]
            )
        evidence, stored = Evidence(study.timeline, study.number), b""
        try:
            with suppress(FindingsError):
                source = Source(text.replace("\r", "\n"), study.paper)
                checked = analyse(source, Verdicts(evidence), WorkingLibrary(study, evidence), Conventions())
                assert all(mention.range.line for mention in checked.mentions)
                if all(problem.severity != "error" for problem in checked.problems):
                    passed, stored = passed + 1, to_json(checked.document)
                    assert not unstated(checked.document, checked.statements.statements)
        except Exception as error:
            pytest.fail(f"{error!r} on\n{text}")
        assert not stored or from_json(Document, stored, "") == checked.document
    assert passed > 10


@pytest.mark.parametrize(
    "body",
    [
        "[" * 20_000,
        "[a]{= " * 3_000,
        "[" * 300 + "x" + "]{term}" * 300,
        "$" + "a $b " * 5_000,
        "1 " * 10_000,
        "> " * 500 + "a",
        "`a" * 5_000,
        "*a " * 5_000,
        "<!--" * 5_000,
        "> " * 36 + "*_" * 150 + "a" + "_*" * 150,
        "- " * 18 + "[" * 35 + "x" + "]{from y}" * 35,
    ],
    ids=lambda body: body[:8],
)
def test_hostile_shapes_end(lab, body):
    lab.paper(body)
    if lab("file", "F1").code == 0:
        lab.ok("verify")
    else:
        assert "studies/F1/paper.md" in lab.refused("file", "F1")
