"""The papers from which the site's tests build their sites."""

import io
import json
import re

import typst
from lab import REPOSITORY
from PIL import Image

MANUAL = (REPOSITORY / "docs/charts.md").read_text("utf-8")
RESULT = json.loads(re.search(r"```json\n(.*?)```", MANUAL, re.DOTALL)[1])
PLAN, *EXAMPLES = re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)

URL = "https://example.org/lab/findings"
SETTINGS = f"""title = "Bench notes"
description = "What we measured, and what became of it."
authors = ["The bench group"]
url = "{URL}"
licence = "CC BY 4.0"
contact = "errors@example.org"
"""

FORMULAS = [
    r"A = \frac{R_1 - n_1(n_1+1)/2}{n_1 n_0}",
    r"\hat\beta = (X^\top X)^{-1} X^\top y, \quad \bar{x}, \tilde{y}, \vec{v}, \dot{q}, \widehat{ab}, \overline{AB}",
    r"\sum_{i=1}^{n} x_i^2 + \prod_{k} p_k + \int_0^\infty e^{-t}\,dt + \bigcup_i A_i + \iint_D f",
    r"\lim_{n \to \infty} \left(1 + \frac{1}{n}\right)^n = e, \quad \max_{\theta} \log L(\theta), \sin^2 x",
    r"\operatorname{Var}(X) = \mathbb{E}\left[(X - \mu)^2\right], \quad \mathcal{N}(0, \sigma^2), \Gamma(z)",
    r"\mathbf{x}^\mathsf{T} \boldsymbol{\beta} + \mathrm{d}t + \mathfrak{g} + \mathtt{k} + \ell + \mathrm{AUC}",
    r"f(x) = \begin{cases} x^2 & \text{if } x > 0 \\ 0 & \text{otherwise} \end{cases}",
    r"\begin{pmatrix} a & b \\ c & d \end{pmatrix} \begin{bmatrix} 1 \\ 0 \end{bmatrix}",
    r"\begin{vmatrix} p \\ q \end{vmatrix}",
    r"\begin{align} a &= b + c \\ &\le \frac{d}{2} \end{align}",
    r"\binom{n}{k} + \sqrt{2} + \sqrt[3]{x} + \tfrac{1}{2} + \dfrac{a}{b} + n! + f'(x) + f''(x) + x_i'",
    r"\Big[ \big( a \big) \Big] + \left\{ \frac{a}{b} \right\} + \left. \frac{df}{dx} \right|_{0}",
    r"\lVert v \rVert + |x|",
    r"\underbrace{a + b}_{\text{sum}} + \overbrace{c}^{k} \overset{d}{=} \underline{z} \xrightarrow{n} x",
    r"\cancel{y} + \boxed{w}",
    r"P(A \mid B) \propto a \cdot b \times c \pm d \neq e \approx f \sim g, \; x \in \{1, \ldots, n\}, a \bmod b",
    r"\frac{\partial f}{\partial x} + \nabla g + \langle u, v \rangle + \lfloor x \rfloor",
    r"1{,}000 + k\% + {}^{14}C + (-1)",
    r"\sum_{\substack{i < j \\ j < k}} a_{ij} + \operatorname*{arg\,min}_{w} L",
    r"\textcolor{red}{r} + \textbf{bold} + x^{*}",
    r"(\frac{a}{b}) + [0, 1) + a/b + \mathrm{pH} \not\in S + 90^\circ + \left( a \middle| \frac{b}{c} \right)",
    r"\begin{equation}\begin{split} a &= \mbox{one} \\ &= b \end{split}\end{equation}",
    r"\left(\begin{smallmatrix} b \\ c \end{smallmatrix}\right) + \binom{\text{up}}{\text{down}}",
    r"a = b \\ c = d",
    " + ".join(rf"\beta_{{{n}}} x_{{{n}}}" for n in range(16)),
]

HOSTILE = "<script>alert('x')</script><img src=x onerror=alert()> &amp; \"q\" ]]> #panic() {{ x }} /* // @ = - \\"
"""Markup of HTML, XML, Typst and Jinja. Markdown reads `&amp;` as `&`, which `AS_MARKDOWN` undoes."""
AS_MARKDOWN = re.sub(r"([^\w\s])", r"\\\1", HOSTILE)

SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="240" height="80">'
    '<rect width="240" height="80" fill="#cde"/>'
    '<text x="20" y="45" font-family="Arial, sans-serif" font-size="20">A drawn figure</text></svg>'
)


def png(colour="teal", size=(320, 120)):
    Image.new("RGB", size, colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def block(yaml):
    return f"```{'chart' if re.search('^form:', yaml, re.MULTILINE) else 'table'}\n{yaml.strip()}\n```\n\n"


def add_gallery(lab, number):
    lab.plan(PLAN, number=number)
    assert lab.run(RESULT, number=number).code == 0
    lab.paper("".join(map(block, EXAMPLES)), "fields: [Method]\ntier: C", number, "Every form of chart")


def add_follow_up(lab, number):
    """It treats and quotes F1, and its plan was run three times: superseded, failed, finished."""
    lab.plan("  plot: results/plot.png\nverdicts:\n  slower: {role: control, rule: run.cold > 10}", number=number)
    script = "import shutil\nshutil.copy('next.json', 'results/run.json')\nshutil.copy('next.png', 'results/plot.png')"
    lab.write(f"studies/{number}/analysis/give.py", script)
    lab.write(f"studies/{number}/next.png", png())
    assert lab.run({"cold": 11}, number=number).code == 0
    (lab.root / f"studies/{number}/next.json").unlink()
    assert lab("run", number, "main").code == 1
    wide = [{"row": name} | {f"measure_{c}": 1234.5 + ord(c) for c in "abcdefghijklmn"} for name in ("one", "two")]
    long = [{"name": f"item{n}", "score": n + 0.25} for n in range(70)]
    lab.write(f"studies/{number}/next.json", {"cold": 11.93, "wide": wide, "long": long})
    lab.ok("run", number, "main")
    lab.write(f"studies/{number}/drawn.svg", SVG)
    lab.write(f"studies/{number}/set.pdf", typst.compile(b"#set page(width: 6cm, height: 2cm)\nA typeset figure"))
    body = r"""## Cold builds

@F1 measured [8.2]{= F1.run.mean.cached} s with a warm cache.[^warm] Cold, $t = [11.9]{= run.cold}$ s,
which is [slower]{? run.cold > F1.run.mean.cached}; others give [14 s]{from a forum post}.[^warm]

[^warm]: After one build to fill it, of [11.93]{= run.cold} s.

    A second paragraph, with `code`.

- A list, with *emphasis*, **strength** and a [link](https://example.org/a).
  1. Nested.

> A quotation.

---

```python
print("a listing")
```

![Made by the run.](results/plot.png){#fig-run alt="A teal field"}

![Drawn.](drawn.svg)

![Typeset.](set.pdf)

## Tables

| Setup | Remark |
|---|---|
| cold | A long remark, which goes on for more than one line of the table so that its column has to wrap somewhere. |

: Written by hand. {#tbl-hand}

"""
    body += block("caption: Wide.\nrows: run.wide") + block("caption: Long.\nrows: run.long") + "## Formulas\n\n"
    body += "".join(f"$$ {tex} $$ {{#eq-f{at}}}\n\n" for at, tex in enumerate(FORMULAS))
    body += r"In a line: $\frac{a}{b}$, $\sum_{i=1}^n x_i$, $\max_i x_i$ and $\alpha \le \sqrt{\beta}$; see @eq-f0."
    front = "fields: [Computing, Method]\ntier: D\noutcome: null\nbound: Any saving from a cold cache.\n"
    front += "treats: [{finding: F1, as: narrowed, scope: cold builds}]"
    lab.paper(body, front, number, "A cold cache saves nothing")


def fill_showcase(lab):
    """F1 is corrected and narrowed, F2 a note, F3 the gallery, F4 retracted, F5 a follow-up and F6 only begun."""
    lab.write("findings.toml", SETTINGS)
    lab.add_example()
    lab.ok("file", "F1")
    lab.edit("studies/F1/paper.md", "builds of each kind on", "clean builds of each sort on")
    lab.ok("correct", "F1", "--type", "wording", "--reason", "The builds were clean.", "--found-by", "a reader")
    lab.paper("The kettle in the lab is slow.\n\nWe have not measured it.", number="F2", title="A note on the kettle")
    add_gallery(lab, "F3")
    pages = "The gain was [0.25]{= run.gain}.\n\n" + ("These words fill the pages. " * 40 + "\n\n") * 5
    lab.study({"gain": 0.25}, pages, "fields: [Computing]\noutcome: held", "F4", "Sorting first helps")
    add_follow_up(lab, "F5")
    for number in ("F2", "F3", "F4", "F5"):
        lab.ok("file", number)
    lab.ok("correct", "F4", "--type", "retraction", "--reason", "The timer was broken.")
    lab.plan("", number="F6")
    lab.ok("lock", "F6", "main")
    lab.paper("It took [9.9]{= F1.run.mean.cached} s, or 42 s.\n\n" + block("form: bars\ndata: nowhere"), number="F6")
    lab.ok("build")
    assert lab("build", "--drafts").code == 1


def fill_f320(lab):
    lab.add_f320()
    lab.ok("file", "F320")
    lab.ok("build")


def fill_hostile(lab):
    raw, text = json.dumps(HOSTILE), json.dumps(AS_MARKDOWN)
    settings = "".join(f"{key} = {raw}\n" for key in ("title", "description", "authors", "licence"))
    lab.write("findings.toml", f'{settings}contact = "javascript:alert(1)"\nurl = "https://example.org/a&b"\n')
    in_bibtex = "<script>alert('x')</script> \\#panic()"
    fields = "".join(f"{key} = {{{in_bibtex}}}, " for key in ("title", "journal"))
    lab.write(
        "studies/references.bib",
        f"@article{{bad, {fields}author = {{{{{in_bibtex}}}}}, url = {{javascript:alert(1)}}}}",
    )
    lab.write("studies/glossary.yaml", f"word: {{definition: {text}, field: {raw}, excludes: {text}}}")
    lab.plan(f"verdicts:\n  rule: {{label: {raw}, rule: run.x > 0}}")
    keys = {HOSTILE: 1.5, "=cmd()": -2.5, "@sum": 3.5, "1. one": 4.5, "- two": 5.5, "a\x00b\x1b\n= c": 6.5}
    assert lab.run({"x": 1, "keys": keys}).code == 0
    body = f"## {AS_MARKDOWN}\n\nNeedle {AS_MARKDOWN} [word]{{term}} [@bad].[^n] `{HOSTILE}`\n\n[^n]: {AS_MARKDOWN}\n\n"
    body += (
        '\\<iframe src="x">\\</iframe>\n\n$\\text{<img src=x onerror=alert()> \\#panic("a")} \\operatorname{<b>}$\n\n'
    )
    body += block(f"form: bars\ntitle: {text}\ndata: run.keys\naxis: {text}\nn: {text}")
    body += block(f"caption: {text}\nrows: run.keys")
    front = f"summary: {text}\nfields: [{raw}]\nobjection: {text}\ndata: {{name: {text}, licence: {raw}}}"
    lab.paper(body, front, title=text)
    lab.ok("file", "F1")
    lab.edit("studies/F1/paper.md", "Needle", "A needle")
    lab.ok("correct", "F1", "--type", "wording", "--reason", HOSTILE, "--found-by", HOSTILE)
    lab.ok("build")
