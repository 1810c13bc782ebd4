"""Every number is found at its exact place, and an edit touches nothing else."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import findings
from findings.manuscript.markdown.reader import read_native
from findings.manuscript.mentions import mentions_in
from findings.manuscript.text import Source

PAPER = "studies/F1/paper.md"
# Each has the same digits where they are not text.
DECOYS = [
    "", "word", '[a](https://example.org/@@ "@@")', "`@@`", "<!-- @@ -->", "<https://example.org/@@>", "$x_{@@}$", "&amp;",
    r"\*", "***bold***", "a_b * c", "“é”", "x^2^", "[in @@]{from a run}", "[`@@`](https://example.org)",
]  # fmt: skip
INLINE = [
    "{}",
    "*{}*",
    "**a *{}***",
    "~~{}~~",
    "[{}](https://example.org)",
    "^[{}]",
    "[{}]{{? run.a > 0}}",
    "({})",
    r"p\<b {}",
]
BLOCKS = [
    "{}", "## A {} ##", "A {}\n---", "- one\n  - two\n    {}", "> > a\n> > {}", "> a\nlazy {}", "1. a\n\n\t{}", "a  \n   {}",
    "| a | b |\n|-|-|\n| c \\| d | {} |", "> a | b\n> -|-\n> {} | c", "| a |\n|-|\n| b |\n\n: A {} {{#tbl-a}}", "a[^n]\n\n[^n]: b\n    {}",
    "```chart\nform: bars\ndata: {{A: run.a}}\ntitle: >\n  a\n  {}\n```",
    "- ```chart\n  form: bars\n  data: {{A: run.a}}\n  title: 'It''s {}'\n  ```",
]  # fmt: skip
PLACES = st.tuples(st.sampled_from(BLOCKS), st.sampled_from(INLINE), st.sampled_from(DECOYS), st.sampled_from(DECOYS))


def written(place, number, decoy):
    block, inline, before, after = place
    words = f"a {before} {inline.format(f'b {number} c')} {after} d"
    return block.format(words.replace("@@", decoy))


@given(PLACES)
@settings(max_examples=120, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_a_number_is_reported_bound_and_fixed_at_its_own_place(lab, place):
    if not (lab.root / PAPER).exists():
        lab.study({"a": 0.5127})
    lab.paper(written(place, "\0", "0.513"))
    frame = lab.read(PAPER)
    lab.write(PAPER, frame.replace("\0", "0.513"))
    (problem,) = findings.check(workspace=lab.root).problems
    before = frame.partition("\0")[0].split("\n")
    assert (problem.line, problem.column, problem.end_column) == (len(before), len(before[-1]) + 1, len(before[-1]) + 6)
    findings.bind("F1", choose=lambda *_: "run.a", workspace=lab.root)
    assert lab.read(PAPER) == frame.replace("\0", "[0.513]{= run.a}")
    lab.paper(written(place, "[0.000]{= run.a}", "0.000"))
    assert findings.check(fix="placeholders", workspace=lab.root).ok
    assert lab.read(PAPER).endswith(written(place, "[0.513]{= run.a}", "0.000") + "\n")


@pytest.mark.parametrize(
    ("typed", "bound"),
    [
        (r"p\<0.001", r"p[\<0.001]{= run.p}"),
        ("p &lt; 0.001", "p [&lt; 0.001]{= run.p}"),
        ("> p <\n> 0.001", "> p [<\n> 0.001]{= run.p}"),
        (r"a\0.0004", r"a\\[0.0004]{= run.p}"),
    ],
)
def test_a_span_keeps_the_numbers_own_spelling(lab, typed, bound):
    lab.study({"p": 0.0004}, typed)
    findings.bind("F1", choose=lambda *_: "run.p", workspace=lab.root)
    assert lab.read(PAPER).endswith(f"\n{bound}\n")
    assert "1 of 1 checked" in lab.ok("check")


@pytest.mark.parametrize(
    "summary",
    [
        "It's 0.513 # 0.513",
        '"Tab\\there \\"0\\" \\u00e9\\\n  or 0.513"',
        "'It''s\n  0.513'",
        "|-  # 0.513\n  a\n\n  0.513",
        "&a 0.513 is it",
    ],
)
def test_a_value_of_front_matter_says_the_same_once_bound(lab, summary):
    lab.study({'it\'s "a"': 0.5127}, front=f"summary: {summary}\ngiven: {{'0': a tab}}")
    lab("build", "--drafts")
    before = json.loads(lab.read(".findings/preview/F1/record.json"))["summary"]
    assert "Bound 1 number" in lab.ok("bind", "F1", "--write")
    lab.ok("build", "--drafts")
    assert json.loads(lab.read(".findings/preview/F1/record.json"))["summary"] == before


def test_a_fix_never_swallows_a_comment(lab):
    lab.study({"a": 0.5127}, "[0.<!-- keep me -->40]{= run.a}")
    assert "It rounds to 0.51." in lab.refused("check", "--fix=all")
    assert "keep me" in lab.read(PAPER)


def test_a_cell_knows_its_headings_and_a_name_is_a_mention_too():
    text = "---\ntitle: T\n---\n## Scores\n\n| Model | Year | AUC |\n|-|-|-|\n| **forest** | 2019 | 0.93 |\n"
    *_, year, score = read_native(Source(text, "paper.md")).manuscript.passages()
    assert (score.headings, score.section) == (["forest", "AUC"], "Scores")
    assert [(mention.printed.text, mention.is_name) for cell in (year, score) for mention in mentions_in(cell)] == [
        ("2019", True),
        ("0.93", False),
    ]
