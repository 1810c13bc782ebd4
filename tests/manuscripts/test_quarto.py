"""Markdown, Quarto and R Markdown as researchers keep them: what is read, and how numbers are rewritten."""

import random
import time
from decimal import Decimal

import pytest
from lab import needs_shared
from prose_samples import (
    assert_well_formed,
    cells,
    grids,
    labels_missed,
    mentions,
    quantities,
    shared_cases,
    texts,
    the,
)

from findings.base.snapshot import Snapshot
from findings.manuscript.quarto.reader import read
from findings.manuscript.quarto.writing import can_rewrite, rewritten

PAPER = """\
---
title: "Sleep and *recall*"
author:
  - name: {given: Ada, family: Okafor}
    affiliation: Room 12
  - Bo Chen^1^
date: !r Sys.Date()
abstract: |
  Recall rose to **0.931**
  in 48 adults.
format: {pdf: {fontsize: 11}}
---

# 2.1 Results {#sec-results}

```{r setup, fig.width=7}
x <- 3.14

# 99 private
```

::: {.callout-note title="Aside 5"}
It held ($p = 2.6 \\times 10^{-4}$) in `r nrow(d) + 1` cases [@lee2019, 33-35].[^a]
<!-- private 7.7 -->
:::

| Group | Before | After |
|-------|-------:|-------|
| Nap   | 0.61** | <u>0.88</u> |
|       | (0.02) | (0.03) |

: Recall of 24 pairs {#tbl-recall tbl-colwidths="[60,40]"}

![Slope of 1.5](figures/slope_2.png){#fig-slope width=80%}

[^a]: Of 52 who enrolled.

# References

1. Lee K. Naps of 90 minutes. Sleep 42, 101.
"""
GRID = """\
+-------+-----------------+
| Group | Recall          |
|       +--------+--------+
|       | Before | After  |
+=======+========+========+
| Nap   | 0.61   | 0.88   |
| group +--------+--------+
|       | 12.5   | 9.5    |
+-------+--------+--------+

Table: Recall
"""
SIMPLE = """\
Table: Recall

  Group   Before  After
  ------ -------  -----
  Nap       0.61  0.88
            12.5  9.5
"""
MULTILINE = """\
---------------------------
 Group     Recall   Recall
           Before   After
--------- -------- --------
 Nap       0.61     0.88
 group

           12.5     9.5
---------------------------

: Recall
"""
HTML = """\
```{=html}
<div id="t1"><style>td { width: 50%; }</style>
<table class="a1">
<caption>Recall</caption>
<thead><tr><th rowspan="2">Group<th colspan=2>Recall</tr><tr><td>Before</td><td>After</td></tr></thead>

<tr><td rowspan="2">Nap</td><td style="width: 3.5em">0.61</td><td><b>0.88</b></td></tr>
    <tr><td>12.5</td><td>9.5</td></tr>
</table></div>
```
"""


@pytest.fixture
def opened(tmp_path):
    def open_files(text, **others):
        for name, content in {"paper": text, **others}.items():
            (tmp_path / f"{name}.qmd").write_bytes(content.encode())
        return read(Snapshot(tmp_path), "paper.qmd")

    return open_files


@pytest.fixture
def fixed(tmp_path, opened):
    def fix(text, values, **others):
        manuscript = opened(text, **others)
        changes = [
            (the(manuscript, old), the(manuscript, old).printed.restyle(Decimal(new))) for old, new in values.items()
        ]
        assert all(can_rewrite(*change) for change in changes)
        return {path: data.decode() for path, data in rewritten(Snapshot(tmp_path), manuscript, changes).items()}

    return fix


def test_a_paper_is_read_whole(opened):
    paper = opened(PAPER)
    assert (paper.title.text.value, paper.authors, paper.problems) == (
        "Sleep and recall",
        ["Ada Okafor", "Bo Chen"],
        [],
    )
    assert [block.passage.text.value for block in paper.abstract] == ["Recall rose to 0.931 in 48 adults."]
    assert quantities(paper) == ["0.931", "48", "2.6 × 10⁻⁴", "24", "0.61", "0.88", "0.02", "0.03", "1.5", "52"]
    assert [the(paper, text).passage.section for text in ("48", "0.88")] == ["Abstract", "Results"]
    assert the(paper, "0.931").is_within("strong")
    assert the(paper, "0.88").is_within("underlined")
    assert the(paper, "0.03").passage.headings == ["Nap", "After"]
    assert [grid.anchor for grid in grids(paper)] == ["tbl-recall"]
    for text in ("48", "0.61", "52"):
        source, start, _ = the(paper, text).range.in_source()
        assert (source.shown, start) == ("paper.qmd", PAPER.index(text))


@pytest.mark.parametrize(
    ("markdown", "text", "found"),
    [
        ("0.45*** (0.1), 0.32*,0.11* and (0.2)*, (0.3)*", None, ["0.45", "0.1", "0.32", "0.11", "0.2", "0.3"]),
        ("2*3 and 4*5", None, ["2", "3", "4", "5"]),
        ("*p < .05; **p < .01; 0.4*", None, ["0.4"]),
        ("**0.45** and *p* < .03 and **p < .001**", "0.45 and p < .03 and p < .001", ["0.45", "< .03", "< .001"]),
        ("**0.9**3 and **12**% and *p <* .05", "0.93 and 12% and p < .05", ["0.93", "12%", "< .05"]),
        ("3 × 10^−4^ and 10<sup>6</sup> and R^2^ rose.^12,13^", "3 × 10⁻⁴ and 10⁶ and R2 rose.12,13", ["3 × 10⁻⁴", "10⁶"]),
        ("~5 to ~10 of CO~2~", "~5 to ~10 of CO2", ["~5", "~10"]),
        ("with p\n> .05", "with p > .05", ["> .05"]),
        ("$b = - 0.3$ and $x - 0.4$", "b = -0.3 and x - 0.4", ["-0.3", "0.4"]),
        ("$5 to $10", None, ["$5", "$10"]),
        (r"$n = 1{,}029$, \(\beta_1 = -0.3 \pm 0.1\), $95\,\%$", "n = 1,029, β1 = -0.3 ± 0.1, 95\u2009%", ["1,029", "-0.3", "0.1", "95\u2009%"]),
        (r"$y = \frac{1}{2} x^2 + 0.53 x_{12}$", "y = 1/2 x2 + 0.53 x12", ["0.53"]),
        (r"$F(1, 23) = \mathbf{4.2}$ in $12 \text{ trials}$", "F(1, 23) = 4.2 in 12 trials", ["1", "23", "4.2", "12"]),
        ("$$\n1 - e^{-2t} = 0.75\n$$ {#eq-2}", "1 - e-2t = 0.75", ["0.75"]),
        ('<span style="width: 50%">12</span><br/>13 <img src="a.png" width=300> if x<5 or y>7', "12 13  if x<5 or y>7", ["12", "13", "<5", ">7"]),
        ("[0.9]{.underline} [a 12](http://a.org/3.5){target=_1} {{< pagebreak 2 >}}", "0.9 a 12", ["0.9", "12"]),
        ("`r round(x, 2)`, `{python} 1 + 2`, {{< var n.2 >}} and `k = 5`", "…, …, … and k = 5", []),
        (r"@fig-2 and \@ref(tab:t3), \citep[p. 4]{a2019} [see @b2020, n = 31]", None, ["31"]),
        (r"\vspace{12pt} \textbf{0.5} \unknown 7\newpage", "0.5  7", ["0.5", "7"]),
        ("Naps help [3, 7–9] at 56 [47, 68].", None, ["56", "47", "68"]),
        ("A [claim]{= x} and {? y} 12 ![inline 3](a.png) end", "A [claim]{= x} and {? y} 12  end", ["12"]),
    ],
)  # fmt: skip
def test_the_words_and_quantities_of_a_paragraph(opened, markdown, text, found):
    paper = opened(markdown)
    assert (texts(paper), quantities(paper), paper.problems) == ([text or markdown], found, [])


def test_an_inline_note_follows_its_paragraph(opened):
    assert texts(opened("It was 12^[Of *31* in all.]5.")) == ["It was 125.", "Of 31 in all."]
    assert quantities(opened("It was 12^[Of *31* in all.]5.")) == ["12", "5", "31"]
    assert quantities(opened("^[" * 500 + "7.5" + "]" * 500)) == ["7.5"]


@pytest.mark.parametrize("table", [GRID, SIMPLE, MULTILINE, HTML], ids=["grid", "simple", "multiline", "html"])
def test_each_kind_of_table(opened, table):
    (grid,) = grids(paper := opened(f"Before it.\n\n{table}\nAfter 7."))
    assert quantities(paper) == ["0.61", "0.88", "12.5", "9.5", "7"]
    assert grid.caption.text.value == "Recall"
    assert [row[1:] for row in cells(grid)[grid.header_rows :]] == [["0.61", "0.88"], ["12.5", "9.5"]]
    label, *_, column = the(paper, "9.5").passage.headings
    assert (label.split()[0], column.split()[-1]) == ("Nap", "After")
    assert the(paper, "9.5").range.in_source()[1] == paper.sources[0].value.index("9.5")


def test_tables_without_a_header_and_rules_that_are_no_tables(opened):
    paper = opened("Title\n-----\n\n---\n\n- - -\n\n----  ----\nNap   0.61\nRest  0.55\n----  ----\n\nEnd 7.")
    assert [(cells(grid), grid.header_rows) for grid in grids(paper)] == [([["Nap", "0.61"], ["Rest", "0.55"]], 0)]


def test_a_number_out_of_line_with_its_column_stays_whole(opened):
    assert quantities(opened("Arm   Mean\n---   ----\nNap 112.75\n")) == ["112.75"]
    assert quantities(opened("+-----+------+\n| 昼寝 | 112.75 |\n+-----+------+\n")) == ["112.75"]


def test_a_div_gives_a_table_its_caption_and_names_references(opened):
    text = "::: {#tbl-a}\n| a | b |\n|---|---|\n| c | 1.5 |\n\nOf 12\n:::\n\n:::: {#refs}\n::: x\nLee, 42, 101\n:::\n::::\n:::\n7.5"
    (grid,) = grids(paper := opened(text))
    assert (grid.caption.text.value, grid.anchor, quantities(paper)) == ("Of 12", "tbl-a", ["12", "1.5", "7.5"])


def test_what_no_reader_sees_is_in_no_block(opened):
    hidden = """
::: {.content-hidden}
private
{{< include other.qmd >}}
:::

::: {.content-hidden when-format="pdf"}
shown [private]{.hidden}
:::

<script>
let private = 1

private += 2
</script>

---
note: private
---

```{r, fig.cap="The `private` one"}
private
```

    ```{r}
    private
    ```

- item

  ```{python}
  private
  ```

[//]: # (private)
"""
    paper = opened(PAPER + hidden, other="private")
    assert texts(paper)[-2:] == ["shown", "item"]
    assert "private" not in repr([texts(paper), paper.blocks])


def test_included_files_are_read_in_their_place(opened):
    text = "# Methods\n\nA 1.5\n{{< include _a.qmd >}}\n\n```{r, child='_b.qmd'}\n```\n"
    paper = opened(text, _a="---\nx: 9\n---\n# Results\nB 2.5", _b="C 3.5")
    places = [(m.range.in_source()[0].shown, m.range.line, m.passage.section) for m in mentions(paper)]
    assert places == [("paper.qmd", 3, "Methods"), ("_a.qmd", 5, "Results"), ("_b.qmd", 1, "Results")]


@pytest.mark.parametrize(
    ("name", "words"), [("none.qmd", "no file"), ("paper.qmd", "itself"), ("../out.qmd", "outside")]
)
def test_a_bad_include_is_a_located_problem_and_the_rest_is_read(tmp_path, name, words):
    (tmp_path / "out.qmd").write_text("9.9")
    (root := tmp_path / "project").mkdir()
    (root / "paper.qmd").write_text(f"A 1.5\n\n{{{{< include {name} >}}}}\n\nB 2.5")
    paper = read(Snapshot(root), "paper.qmd")
    (problem,) = paper.problems
    assert (problem.path, problem.line, problem.code, quantities(paper)) == (
        "paper.qmd",
        3,
        "unreadable-file",
        ["1.5", "2.5"],
    )
    assert words in problem.message


def test_what_cannot_be_read_is_a_note(opened):
    paper = opened(
        '---\ntitle: "Open\nauthor: Bo Chen\n---\n```{=latex}\n\\begin{tabular}{l} 1 \\end{tabular}\n```\nA 1.5'
    )
    assert sorted((problem.line, problem.severity) for problem in paper.problems) == [(2, "note"), (5, "note")]
    assert (paper.authors, quantities(paper)) == (["Bo Chen"], ["1.5"])


@pytest.mark.parametrize(
    ("before", "old", "value", "after"),
    [
        ("**0.93**% of", "0.93%", "0.0125", "**1.25**% of"),
        ("p &lt;\n.05", "< .05", "0.01", "p &lt;\n.01"),
        ("b = &minus;0.3", "−0.3", "0.4", "b = 0.4"),
        ("b = 0.3 and $c = 1$", "0.3", "-0.4", "b = −0.4 and $c = 1$"),
        ("b = <i>-</i>0.3", "-0.3", "-0.4", "b = <i>-</i>0.4"),
        ("$b = 0.3$", "0.3", "-0.4", "$b = -0.4$"),
        (r"$n = 1{,}029\%$", "1,029%", "20.5", r"$n = 2{,}050\%$"),
        (r"$2.6 \times 10^{-4}$", "2.6 × 10⁻⁴", "0.0031", r"$3.1 \times 10^{-3}$"),
        ("$10^4$", "10⁴", "0.002", r"$2 \times 10^{-3}$"),
        ("2.6 × 10^-4^", "2.6 × 10⁻⁴", "3.1e-12", "3.1 × 10^-12^"),
        ("2.6×10<sup>4</sup>", "2.6×10⁴", "0.026", "2.6×10<sup>−2</sup>"),
        ("2.6×10⁻⁴", "2.6×10⁻⁴", "0.026", "2.6×10⁻²"),
        ("---\nabstract: 'It''s 0.93'\n---\n", "0.93", "0.5", "---\nabstract: 'It''s 0.50'\n---\n"),
        ("\ufeffA\r\n\r\n<!-- 0.93\r\n-->\nB\r\n0.93\r\n", "0.93", "10", "\ufeffA\r\n\r\n<!-- 0.93\r\n-->\nB\r\n10.00\r\n"),
    ],
)  # fmt: skip
def test_only_the_number_is_rewritten(fixed, before, old, value, after):
    assert fixed(before, {old: value}) == {"paper.qmd": after}


def test_only_the_files_that_change_are_rewritten(fixed):
    assert fixed("A 1.5\n\n{{< include _a.qmd >}}", {"2.5": "3"}, _a="B 2.5") == {"_a.qmd": "B 3.0"}


@pytest.mark.parametrize("table", [GRID, SIMPLE, MULTILINE], ids=["grid", "simple", "multiline"])
def test_a_ruled_table_keeps_its_columns(opened, fixed, table):
    new = fixed(table, {"0.61": "-10.5", "12.5": "2"})["paper.qmd"]
    assert [new.index(each) for each in ("0.88", "9.5")] == [table.index(each) for each in ("0.88", "9.5")]
    assert [row[1] for row in cells(grids(opened(new))[0])[-2:]] == ["−10.50", "2.0"]


def test_what_would_break_the_markup_is_not_rewritten(opened):
    assert not can_rewrite(the(opened(GRID), "0.61"), "123456.00")
    assert not can_rewrite(the(opened("**0.9**3"), "0.93"), "0.85")


@pytest.mark.parametrize("seed", range(4))
def test_scrambled_papers_are_read_and_rewritten(tmp_path, opened, seed):
    chance = random.Random(seed)
    samples = [PAPER, GRID, SIMPLE, MULTILINE, HTML]
    scraps = [
        *"*_^~$`[]{}<>|+-=:\\@!#\n\t\0 ",
        "\n\n",
        ":::",
        "> ",
        "- ",
        "^[",
        "]{.u}",
        "</sup>",
        "<sup>",
        "10",
        "\\(",
        "&#49;",
    ]
    for _ in range(150):
        text = chance.choice(samples)
        for _ in range(chance.randint(1, 12)):
            at, other = chance.randrange(len(text) + 1), chance.choice(samples)
            scrap = chance.choice([chance.choice(scraps), other[(start := chance.randrange(len(other))) : start + 30]])
            text = text[:at] + scrap + text[at + chance.choice([0, 0, 1, 9]) :]
        assert_well_formed(paper := opened(text))
        changes = [(m, m.printed.restyle(Decimal("7.25"))) for m in mentions(paper) if not m.is_name]
        for new in rewritten(
            Snapshot(tmp_path), paper, [change for change in changes if can_rewrite(*change)]
        ).values():
            assert new.count(b"\n") == text.count("\n")


@pytest.mark.parametrize(
    "piece",
    ["::: a\n", "<table>\n\n", "cite\\", "<table><td colspan=99>", "^[", "[a](", "1* ", "**1** ", "{#", "$x^{", "-- --\na\n\n", "+--+\n|a\n", "<a b ", "# Abstract\n", "[1, 2] "],
)  # fmt: skip
def test_repeated_markup_is_read_in_time(opened, piece):
    started = time.process_time()
    opened(piece * 4_000)
    assert time.process_time() - started < 3


@needs_shared
def test_real_papers_have_their_labelled_numbers_and_take_new_values(opened):
    for folder, snapshot, path in shared_cases(".md", ".qmd", ".Rmd"):
        assert_well_formed(paper := read(snapshot, path))
        assert labels_missed(folder, paper) == []
        before = mentions(paper)
        decimals = [m for m in before if not m.is_name and "." in m.printed.digits]
        changes = {m: m.printed.restyle(m.printed.value * 3) for m in decimals}
        after = mentions(opened(rewritten(snapshot, paper, list(changes.items()))[path].decode()))
        assert [m.printed.text for m in after] == [changes.get(m, m.printed.text) for m in before]
