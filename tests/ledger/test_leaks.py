"""Private words planted in every kind of input, and found in nothing that is published."""

import base64
import io
import json
import random

import pytest
from lab import REPOSITORY, Lab
from markers import MARKER, holders
from matplotlib.figure import Figure
from PIL import Image, ImageCms, ImageOps, PngImagePlugin
from pypdf import PdfWriter
from pypdf.annotations import Text
from scenarios import RULE, details, start_git

from findings.base.files import sha256
from findings.base.private import home_line, secret_line
from findings.evidence.images import without_metadata

STUDY = "studies/F1"
PUBLISHED = ("site", "ledger", "exports")


def picture(kind, turn=6, **options):
    image, exif = Image.frombytes("RGB", (8, 4), random.Random(1).randbytes(96)), Image.Exif()
    exif[0x013B], exif[0x0112] = MARKER, turn
    exif.get_ifd(0x8825)[18] = MARKER
    (text := PngImagePlugin.PngInfo()).add_text("Source", MARKER)
    text.add_itxt("XML:com.adobe.xmp", MARKER)
    extras = {"pnginfo": text} if kind == "PNG" else {"comment": MARKER, "xmp": MARKER.encode()}
    image.save(data := io.BytesIO(), kind, exif=exif, **extras, **options)
    return data.getvalue() + MARKER.encode()


def drawing():
    inner = base64.b64encode(picture("PNG")).decode()
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:sodipodi="s" sodipodi:docname="{MARKER}" width="9" height="9">'
        f'<!-- {MARKER} --><metadata><a>{MARKER}</a></metadata><image width="8" height="4" href="data:image/png;base64,{inner}"/></svg>'
    )


def pdf():
    Figure((1, 1)).savefig(page := io.BytesIO(), format="pdf", metadata={"Author": MARKER})
    (second := Figure((1, 1))).text(0, 0, MARKER)
    second.savefig(other := io.BytesIO(), format="pdf")
    writer = PdfWriter(clone_from=page)
    writer.append(other)
    writer.add_annotation(0, Text(text=MARKER, rect=(0, 0, 9, 9)))
    writer.add_attachment("a.txt", MARKER.encode())
    writer.write(data := io.BytesIO())
    return data.getvalue()


TOKEN = "ghp_" + MARKER * 4
FILES = {
    "analysis/ignored.py": f"# {MARKER}",
    "analysis/client.py": f'key = "{TOKEN}"',
    "analysis/db.R": f'password <- "{MARKER}"',
    "analysis/id": f"-----BEGIN OPENSSH PRIVATE KEY-----\n{MARKER}",
    "analysis/book.ipynb": json.dumps(
        {"cells": [{"cell_type": "code", "source": [f'api_key = "{MARKER}"'], "outputs": []}]}
    ),
    "analysis/shown.ipynb": json.dumps(
        {"cells": [{"cell_type": "code", "source": "1", "outputs": [MARKER]}], "metadata": {MARKER: 1}}
    ),
    f"analysis/{MARKER}.csv": f"name,dx\n{MARKER},1\n",
    "analysis/people.json": json.dumps([{"name": MARKER}]),
    "analysis/people.txt": f"name dx\n{MARKER} 1\nb 2\n",
    "analysis/frame.pkl": b"\x80\x04\0" + MARKER.encode(),
    "analysis/fit.Rout": f"> head(d)\n{MARKER}",
    f"data/{MARKER}/{MARKER}.edf": "x",
    "references.bib": f"% {MARKER}\n@misc{{a, title={{A}}, note={{{MARKER}}}, file={{{MARKER}}}}}",
    "glossary.yaml": f"word: A word.  # {MARKER}",
}
FIGURES = {
    "a.png": lambda: picture("PNG"),
    "b.jpg": lambda: picture("JPEG", progressive=True),
    "c.svg": drawing,
    "d.pdf": pdf,
}
BLOCKS = [
    f"He said ``yes'' <!-- {MARKER} --> and ``no''.",
    f"A stray ` <!-- {MARKER} --> and `code`.",
    f"| a |\n|---|\n| b <!-- {MARKER} --> |",
    f"> - <!-- {MARKER}\n>   {MARKER} --> An item.",
    f"[//]: # ({MARKER})",
    f"```chart\n# {MARKER}\nform: bars  # {MARKER}\ndata: {{A: run.score}}\ntitle: >  # {MARKER}\n  A <!-- {MARKER} --> title\n```",
    f"> ```table\n> rows: '[run.score]'  # {MARKER}\n> ```",
    "A [word]{term} [@a], and [4]{= mean(r.score for r in p)}.",
    *(f"![A picture.]({name})" for name in FIGURES),
]


@pytest.mark.parametrize("seed", [1, 2])
def test_no_planted_word_is_published(lab, seed):
    chance = random.Random(seed)
    lab.write("findings.toml", f'logo = "logo.png"  # {MARKER}')
    lab.write("logo.png", picture("PNG"))
    lab.write(".gitignore", lab.read(".gitignore") + "ignored.py\n")
    draft = f"---\ntitle: A paper  # {MARKER}\nparams:\n  password: {MARKER}\n---\n\n"
    text = draft + "\n\n".join(chance.sample(BLOCKS, len(BLOCKS))) + "\n"
    lab.ok("new", "--from", lab.write("draft.qmd", text.replace("\n", chance.choice(["\n", "\r\n"]))))
    for name, content in (FILES | {name: make() for name, make in FIGURES.items()}).items():
        lab.write(f"{STUDY}/{name}", content)
    lab.plan(f"{RULE}  # {MARKER}\n# {MARKER}")
    lab.edit(f"{STUDY}/plans/main.md", "[analysis/]", "[analysis/, data/, next.json]")
    lab.edit(f"{STUDY}/plans/main.md", "The plan.", f"The plan. <!-- {MARKER} -->")
    start_git(lab)
    lab.run({"score": 0.9, "mistake": MARKER})
    said = lab.run({"score": 0.75})
    assert said.err.count("only the hash of this file is recorded") == 10
    lab.ok("adopt", "F1", "p", lab.write(f"{STUDY}/results/p.csv", f"name,score\n{MARKER},3\nb,5\n"))
    lab.ok("adopt", "F1", "unused", lab.write(f"{STUDY}/results/unused.json", {MARKER: 1}))
    for words in ("file F1", "reproduce F1 --record", "build", "export F1", "verify site"):
        lab.ok(*words.split())
    assert holders(lab, *PUBLISHED) == []
    assert sum(file["stored"] for file in details(lab, "start")["inputs"]) == 2


def test_a_folders_files_are_followed_without_their_names(lab):
    lab.plan(RULE)
    lab.edit(f"{STUDY}/plans/main.md", "[analysis/]", "[analysis/, data/, next.json]")
    files = [lab.write(f"{STUDY}/data/{name}", name) for name in ("a", "b")]
    lab.run({"score": 0.75})
    lab.write(f"{STUDY}/data/b", "edited")
    assert "data/b changed since its run" in lab.refused("check")
    files[1].unlink()
    lab.ok("file", "F1")
    assert "Missing input: a file in data/" in lab("reproduce", "F1")


def test_a_table_among_the_code_is_stored_once_the_plan_names_it(lab):
    lab.plan("code: [analysis/design.csv]")
    lab.write(f"{STUDY}/analysis/design.csv", f"block,name\n1,{MARKER}\n")
    assert lab.run({"score": 1}).err == ""
    assert holders(lab, "ledger")


def test_a_comment_may_be_added_to_a_locked_plan_but_no_word(lab):
    lab.plan(RULE)
    lab.run({"score": 0.75})
    lab.edit(f"{STUDY}/plans/main.md", "role: kill", "role: kill  # it decides")
    lab.ok("check")
    lab.ok("run", "F1", "main")
    lab.edit(f"{STUDY}/plans/main.md", "role: kill", "role: test")
    assert "main.md:8: error: this plan was edited" in lab.refused("check")


@pytest.mark.parametrize(("kind", "options"), [("PNG", {}), ("JPEG", {}), ("JPEG", {"progressive": True})])
@pytest.mark.parametrize("turn", [1, 6])
def test_a_picture_keeps_its_pixels_its_colours_and_its_way_up(kind, options, turn):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    data = picture(kind, turn, icc_profile=profile, **options)
    bare = without_metadata(data, "a")
    before, after = (Image.open(io.BytesIO(each)) for each in (data, bare))
    assert (MARKER.encode() in bare, after.info["icc_profile"], without_metadata(bare, "a")) == (False, profile, bare)
    assert dict(after.getexif()) == ({0x0112: turn} if turn > 1 else {})
    assert ImageOps.exif_transpose(before).tobytes() == ImageOps.exif_transpose(after).tobytes()


@pytest.mark.parametrize(
    ("line", "is_home"),
    [
        ('setwd("/Users/jane/Dropbox")', True), ("cd /home/jane", True), (r'"C:\\Users\\Jane Doe\\a"', True), ("c:/users/jane", True),
        ("/mnt/c/Users/jane/a", True), ("/gpfs/home2/jane/a", True), ("file:///home/jane", True),
        ("https://example.org/home/page", False), ("/home/$USER/a", False), ("/Users/Shared/a", False), ("~/data", False), ("data/users/a", False),
    ],
)  # fmt: skip
def test_anyones_home_folder_is_seen(line, is_home):
    assert home_line(f"\n{line}".encode()) == (2 if is_home else None)


@pytest.mark.parametrize(
    ("line", "is_secret"),
    [
        ("KEY=sk-proj-" + "A1" * 12, True), ("AKIA" + "A" * 16, True), ("hf_" + "a" * 34, True), ("postgres://me:pa55word@db/x", True),
        ("DB_PASSWORD=hunter22", True), ('{"client_secret": "abcdefgh"}', True), ('os.environ["WANDB_API_KEY"] = "' + "a1" * 20 + '"', True),
        ('password = os.environ["PASSWORD"]', False), ("api_key = api_key", False), ('api_key = "YOUR_KEY_HERE"', False),
        ('pad_token = "<padding>"', False), ('token = "hello123"', False), ("sha = '" + "a1" * 32 + "'", False), ("task-specific-learning-rate-1", False),
    ],
)  # fmt: skip
def test_keys_and_passwords_are_told_from_ordinary_code(line, is_secret):
    assert secret_line(f"\n{line}".encode()) == (2 if is_secret else None)


def test_no_code_of_this_repository_is_taken_for_a_secret():
    assert [path for path in (REPOSITORY / "studies").rglob("*.py") if secret_line(path.read_bytes())] == []


DRAWN = """The best was [3.5]{= max(r.b for r in p)}, [above all others]{? len(p) > 1}. It had [7]{= run.n}.

```chart
form: scatter
data: p
label: row.id
x: row.a
value: row.b
```

```table
rows: p
columns: [row.id]
```

```chart
form: bars
data: {Kept: run.n}
```"""


def test_withdrawing_a_result_takes_what_was_drawn_from_it_out_of_every_version(lab):
    lab.write(
        f"{STUDY}/plans/main.md",
        "---\noutputs: {p: results/p.csv}\nverdicts: {low: 'min(r.a for r in p) < 2'}\nforecasts: {'p[0].a': 1}\n---\n",
    )
    lab.study({"n": 7}, DRAWN)
    lab.ok("lock", "F1", "main")
    rows = f"id,a,b\n{MARKER},1.58731,2.5\nb,2.5,3.5\n"
    lab.ok("adopt", "F1", "p", lab.write(f"{STUDY}/results/p.csv", rows))
    lab.ok("file", "F1")
    lab.paper("```table\nrows: F1.p\n```", number="F2")
    lab.ok("file", "F2")
    lab.ok("adopt", "F1", "p", lab.write(f"{STUDY}/results/p.csv", "id,a,b\nb,2.5,3.5\nc,1.0,1.0\n"))
    lab.ok("correct", "F1", "--type", "number", "--reason", "Without one person.")
    for words in ("build", "export F2"):
        lab.ok(*words.split())
    said = lab.ok("withdraw", sha256(rows.encode()), "--reason", "Consent.")
    assert "F1 version 1: Figure 1, Table 1, the values of its verdicts and the values of its forecasts" in said
    assert "F2 version 1: Table 1" in said
    assert "3.5 and “above all others”" in said
    lab.ok("build")
    for marker in (MARKER, "1.58731", ">1.59<", '"1.59"'):
        assert holders(lab, *PUBLISHED, ".findings", ".findings-private", marker=marker) == []
    assert (lab.site / "F1/v1/figures/figure-2.svg").exists()
    said = lab.ok("verify", "site")
    assert ("Read otherwise" in said, "F1 version 2" in said) == (False, False)
    log = lab.read("ledger/log.txt")
    lab.ok("withdraw", sha256(rows.encode()), "--reason", "Again.")
    assert lab.read("ledger/log.txt") == log


def test_withdrawing_from_format_1_redacts_it_and_keeps_its_authors(tmp_path):
    lab = Lab(REPOSITORY / "tests/fixtures/format-1-lenient").copy(tmp_path / "lab")
    said = lab.ok("withdraw", sha256((lab.root / STUDY / "results/people.csv").read_bytes()), "--reason", "Consent.")
    assert "F1 version 2: Figure 1, Figure 5 and Table 1" in said
    lab.ok("build")
    assert holders(lab, "site", "ledger", marker="north") == []
    assert "First Team" in lab.read("site/F1/v1/index.html")
    assert "Read otherwise" not in lab.ok("verify", "site")
    lab.ok("correct", "F1", "--type", "retraction", "--reason", "No data.")
    lab.ok("withdraw", sha256((lab.root / STUDY / "results/run.json").read_bytes()), "--reason", "This too.")
    lab.ok("build")
    lab.ok("verify", "site")


def test_the_same_chart_can_be_filed_from_a_result_that_lacks_what_had_to_go(lab):
    lab.study({"who": MARKER, "mean": {"a": 1}}, "```chart\nform: bars\ndata: run.mean\n```")
    lab.ok("file", "F1")
    lab.ok("withdraw", details(lab, "adopt")["output"]["sha256"], "--reason", "A name.")
    lab.ok("adopt", "F1", "run", lab.write(f"{STUDY}/results/run.json", {"mean": {"a": 1}}))
    lab.ok("correct", "F1", "--type", "number", "--reason", "Without the name.")
    lab.ok("build")
    assert (lab.site / "F1/figures/figure-1.svg").exists()


AWKWARD = '参加者 🧪 \ue000\ufffe\u202e\x01\x7f\x85 \\ #[$ ] "' + "x" * 300


def test_no_reason_title_or_name_that_was_accepted_stops_a_build(lab):
    lab.study({"a": 1}, "[1]{= run.a}")
    lab.ok("adopt", "F1", "long", lab.write(f"{STUDY}/results/{'n' * 248}.json", {"a": 2}), "--open")
    history = {
        "source": "参加者",
        "treatments": [{"date": "2026-01-01", "finding": "🧪", "as": "held", "note": "\ue000"}],
    }
    lab.ok("adopt", "F1", "--history", lab.write("history.yaml", json.dumps(history, ensure_ascii=False)))
    lab.ok("file", "F1")
    lab.ok("withdraw", details(lab, "adopt", 0)["output"]["sha256"], "--reason", AWKWARD)
    lab.write(
        "findings.toml", f"title = {json.dumps(AWKWARD, ensure_ascii=False)}\ncontact = '参加者'".replace("\x7f", "")
    )
    lab.ok("build")
    assert "‹U+53C2›" in lab.read("site/F1/F1.typ")
    assert "参加者" in lab.read("site/F1/index.html")
    lab.ok("verify", "site")
