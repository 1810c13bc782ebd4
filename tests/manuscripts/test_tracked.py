"""A manuscript that is checked where it lives, through the commands."""

import io
import json
import re

import pytest
import typst
from ledger.markers import MARKER, holders
from pypdf import PdfReader, PdfWriter
from pypdf.annotations import FreeText
from word_samples import (
    HIDDEN,
    MAIN,
    deleted,
    docx,
    heading,
    paragraph,
    resaved,
    run,
    settled,
    style,
    table,
    unpacked,
)

import findings

SCORES = {"Lasso": (0.7123, 0.6541), "Forest": (0.8436, 0.7912), "Boosting": (0.8871, 0.8239)}
ABSTRACT = "Boosting reached an accuracy of {} on the held-out ward."
COHORT = "The cohort had 1,204 patients in all."
FOREST = "The recall of the forest was 0.791 on those patients."
CHOICE = "Each model was tuned for 35 minutes."


def scores(**changed):
    rows = (f"{name},{accuracy},{recall}\n" for name, (accuracy, recall) in (SCORES | changed).items())
    return "model,accuracy,recall\n" + "".join(rows)


class Draft:
    """What the authors have written, in either format."""

    def __init__(self, lab, path):
        self.lab, self.path = lab, path
        self.abstract, self.paragraphs = ABSTRACT.format("0.887"), [COHORT, FOREST, CHOICE, "Nothing is counted here."]
        self.rows = [["Model", "Accuracy", "Recall"], *([m, f"{a:.3f}", f"{r:.3f}"] for m, (a, r) in SCORES.items())]

    def content(self):
        if self.path.endswith(".docx"):
            return docx(
                paragraph("Wards and models", style="Title"),
                heading("Abstract"),
                paragraph(self.abstract),
                heading("Results"),
                *(paragraph(text, deleted(f"{MARKER} 12.5"), run(f"{MARKER} 3.5", HIDDEN)) for text in self.paragraphs),
                paragraph("Table 1. Scores by model.", style="Caption"),
                table(*self.rows),
                styles=style("Title", "Title") + style("Caption", "caption"),
                comments=[paragraph(f"{MARKER} thinks 0.5")],
            )
        lines = [
            r"\documentclass{article}",
            r"\title{Wards and models}\author{The Ward Group}",
            r"\begin{document}\maketitle",
            rf"\begin{{abstract}}{self.abstract}\end{{abstract}}",
            rf"\section{{Results}}\label{{sec:{MARKER}}}",
            *(f"{text} % {MARKER} 12.5\r\n" for text in self.paragraphs),
            rf"\iffalse {MARKER} had 3.5 \fi",
            r"\begin{table}\caption{Scores by model.}\begin{tabular}{lrr}",
            *(" & ".join(row) + r" \\" + r" \hline" * (at == 0) for at, row in enumerate(self.rows)),
            r"\end{tabular}\end{table}",
            r"\end{document}",
        ]
        return "\r\n".join(lines).encode()

    def save(self):
        data = self.content()
        self.lab.write(self.path, resaved(data, 1) if self.path.endswith(".docx") else data)

    def typeset(self):
        words = [self.abstract, *self.paragraphs, *(" ".join(row) for row in self.rows)]
        pdf = PdfWriter(clone_from=io.BytesIO(typst.compile("\n\n".join(words).encode())))
        pdf.add_annotation(0, FreeText(text=MARKER, rect=(50, 550, 200, 650)))
        pdf.add_attachment("notes.txt", MARKER.encode())
        pdf.add_metadata({"/Author": MARKER})
        pdf.write(self.lab.root / "paper/main.pdf")

    def bytes(self):
        return (self.lab.root / self.path).read_bytes()


def start(lab, path="paper/main.tex", pdf=True):
    draft = Draft(lab, path)
    draft.save()
    draft.typeset()
    lab.write("results/scores.csv", scores())
    lab.write("results/cohort.json", {"patients": 1204, "wards": 6})
    lab.ok("new", "--track", path, "--result", "results", *["--pdf", "paper/main.pdf"] * pdf)
    lab.ok("bind", "F1", "--write")
    return draft


def problems(lab, *options):
    return json.loads(lab("check", "F1", "--json", *options).out)["problems"]


@pytest.mark.parametrize("path", ["paper/main.tex", "paper/main.docx"])
def test_a_month_in_an_authors_life(lab, path):
    draft = start(lab, path)
    assert draft.bytes() == (resaved(draft.content(), 1) if "docx" in path else draft.content())
    assert "F1: 9 of 10 checked, no errors" in lab.ok("check")
    assert "35 has no source" in lab.refused("file", "F1", "--strict")
    assert "9 of 10 checked" in lab.ok("file", "F1")
    assert problems(lab) == []

    # A co-author moves paragraphs, rewords, adds a row and mistypes a number.
    mistyped = "Surprisingly, the recall of the forest reached only 0.719 for these patients."
    draft.paragraphs = [CHOICE, mistyped, "A new remark.", "In all, the cohort had 1,204 patients."]
    draft.rows.insert(2, ["Ridge", "0.731", "0.668"])
    draft.save()
    found = [problem for problem in problems(lab) if problem["code"] != "stale-pdf"]
    assert [(problem["severity"], problem["path"]) for problem in found] == [("error", path), ("note", path)]
    assert re.match(r"the paper says 0.719, but .* is 0.7912", found[0]["message"])
    assert found[1]["message"] == "0.731 and 0.668 in the row “Ridge” have no source"
    if path.endswith(".tex"):
        assert "0.719" in lab.read(path).split("\n")[found[0]["line"] - 1]
    lab.refused("correct", "F1", "--type", "number", "--reason", "A new row.")
    draft.paragraphs[1] = mistyped.replace("0.719", "0.791")
    draft.save()

    # The analysis is run again.
    lab.write("results/scores.csv", scores(Ridge=(0.7314, 0.6679), Boosting=(0.9012, 0.8239)))
    assert "results/scores.csv" in lab.refused("check")
    lab.ok("adopt", "F1", "results", "results")
    lab("bind", "F1", "--write")
    assert [problem["code"] for problem in problems(lab) if problem["severity"] == "error"] == ["wrong-number"] * 2
    before = draft.bytes()
    assert lab.ok("check", "F1", "--fix=all").out.count("0.887 is now 0.901") == 2
    if path.endswith(".tex"):
        assert draft.bytes() == before.replace(b"0.887", b"0.901")
    else:
        assert (lab.root / "paper/main.before-fix.docx").read_bytes() == before
        assert {name for name, data in unpacked(draft.bytes()).items() if data != unpacked(before)[name]} == {MAIN}
        words = lambda data: re.sub(rb"<[^>]*>", b"", unpacked(data)[MAIN])  # noqa: E731
        assert words(settled(draft.bytes())) == words(settled(before)).replace(b"0.887", b"0.901")
        assert words(settled(draft.bytes(), accept=False)) == words(settled(before, accept=False))

    assert "this PDF is stale: it lacks 0.901" in lab.refused("correct", "F1", "--type", "number", "--reason", "Rerun.")
    draft.abstract, draft.rows[-1][1] = ABSTRACT.format("0.901"), "0.901"
    draft.typeset()
    said = lab.ok("correct", "F1", "--type", "number", "--reason", "The analysis was run again.")
    assert "[-0.887-] {+0.901+}" in said
    assert "11 of 12 checked" in said
    lab.ok("build")
    assert "11 of 12 checked" in lab.ok("verify", "site")
    assert "11 of 12 checked" in lab.read("site/F1/index.html")
    assert "9 of 10 checked" in lab.read("site/F1/v1/index.html")
    assert "11 of 12 checked" in PdfReader(lab.site / "F1/F1.pdf").pages[0].extract_text()
    assert "0.887" in PdfReader(lab.site / "F1/v1/F1-manuscript.pdf").pages[0].extract_text()
    assert "0.901" in PdfReader(lab.site / "F1/F1-manuscript.pdf").pages[0].extract_text()
    lab.ok("export", "F1")
    assert holders(lab, "ledger", "site", "exports") == []


def test_a_number_with_no_source_looks_unchecked_and_can_be_declared(lab):
    start(lab, pdf=False)
    lab.ok("file", "F1")
    lab.ok("build")
    page = lab.read("site/F1/index.html")
    assert re.findall(r'class="num unsourced"[^>]*>([^<]*)', page) == ["35"]
    assert "1 number has no source" in page
    assert "Nothing is counted here" not in page
    assert [problem["code"] for problem in problems(lab, "--strict")] == ["unchecked-number"]
    findings.bind("F1", choose=lambda match, complaint: "given time for tuning", workspace=lab.root)
    assert "9 of 10 checked" in lab.ok("check", "--strict")


def test_a_number_that_disagrees_from_the_start_stops_filing(lab):
    draft = Draft(lab, "main.tex")
    draft.rows[2][2] = "0.719"
    draft.save()
    lab.ok("new", "--track", "main.tex", "--result", lab.write("scores.csv", scores()))
    assert "1 of them disagrees" in lab.ok("bind", "F1", "--write")
    assert "the paper says 0.719" in lab.refused("file", "F1")


def tracked(lab, body, numbers, result):
    lab.write("main.tex", rf"\documentclass{{article}}\title{{A paper}}\begin{{document}}{body}\end{{document}}")
    lab.ok("new", "--track", "main.tex", "--result", lab.write("run.json", result))
    lab.write("studies/F1/numbers.yaml", numbers)


def test_fixing_leaves_inequalities_and_signs_in_words_to_the_author(lab):
    body = r"Error fell by 3.2 points, $p < 0.01$, at a rate of $2.6\times10^{-4}$ and a slope of 0.40."
    numbers = "- at: Error fell by {1} points, p < {2}, at a rate of {3} and a slope of {4}.\n"
    numbers += "  1: = -run.change\n  2: = run.p\n  3: = run.rate\n  4: = run.slope\n"
    tracked(lab, body, numbers, {"change": 1.5, "p": 0.2, "rate": 0.000031, "slope": -0.25})
    said = lab.refused("check", "--fix=all")
    assert r"fell by 3.2 points, $p < 0.01$, at a rate of $3.1\times10^{-5}$" in lab.read("main.tex")
    assert re.search(r"slope of (\$-\$|\$-|−|-)0.25", lab.read("main.tex"))
    assert "Its sign is given in words" in said
    assert "Say what the result shows" in said


def test_an_entry_that_loses_its_place_stops_filing_and_is_kept(lab):
    draft = start(lab, pdf=False)
    draft.paragraphs.remove(FOREST)
    draft.save()
    lab.ok("bind", "F1", "--write")
    assert "is no longer in the manuscript" in lab.refused("file", "F1")


def test_labels_of_a_closed_result_that_the_manuscript_lacks_are_not_published(lab):
    people = [{"name": f"{MARKER} {at}", f"{MARKER}_dose": at + 0.25} for at in range(9)]
    numbers = f'- at: Patient A had {{1}} mg.\n  1: = one(r.{MARKER}_dose for r in run if r.name == "{MARKER} 4")\n'
    tracked(lab, "Patient A had 4.25 mg.", numbers, people)
    assert "Closed: run" in lab.ok("file", "F1")
    lab.ok("build")
    assert holders(lab, "ledger", "site") == []
    assert "1 number, 0 assertions" in lab.ok("verify", "site", "--inputs", lab.root / "studies")
    assert "Nothing has changed" in lab.ok("diff", "F1")


def test_a_pdf_with_other_digits_between_the_same_words_is_stale(lab):
    draft = start(lab)
    draft.paragraphs = [COHORT.replace("1,204", "1,187"), FOREST, CHOICE, "See page 1204."]
    draft.typeset()
    assert "it lacks 1,204 (paper/main.tex:6, where it has 1187)" in lab.refused("file", "F1")


def test_a_clone_without_the_pdf_still_passes_and_a_swapped_pdf_fails_verify(lab):
    start(lab)
    lab.ok("file", "F1")
    lab.ok("build")
    (lab.root / "paper/main.pdf").unlink()
    assert problems(lab) == []
    assert "Nothing has changed" in lab.ok("diff", "F1")
    (lab.site / "F1/F1-manuscript.pdf").write_bytes((lab.site / "F1/F1.pdf").read_bytes())
    assert "F1-manuscript.pdf" in lab.refused("verify", "site")


def test_a_manuscript_that_no_longer_passes_can_be_retracted(lab):
    draft = start(lab)
    lab.ok("file", "F1")
    (lab.root / draft.path).unlink()
    lab.ok("correct", "F1", "--type", "retraction", "--reason", "The labels were wrong.")
    lab.ok("build")
    lab.ok("verify", "site")


def test_merged_cells_and_several_header_rows_reach_the_page(lab):
    body = r"""\begin{tabular}{lrr} & \multicolumn{2}{c}{Accuracy} \\ Model & Train & Test \\ \hline
    \multirow{2}{*}{Small} & 0.91 & 0.82 \\ & 0.93 & 0.84 \end{tabular}"""
    tracked(lab, body, "", {"a": 1})
    assert "0 of 4 checked" in lab.ok("file", "F1")
    lab.ok("build")
    page = lab.read("site/F1/index.html")
    assert 'colspan="2">Accuracy</th>' in page
    assert 'rowspan="2">Small</td>' in page


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--from", "main.tex"], "findings new --track main.tex"),
        (["--track", "../outside.tex"], "lies outside the workspace"),
        (["--track", "gone.tex"], "gone.tex"),
        (["--track", "findings.toml"], "cannot be read from this kind of file"),
        (["--track", "broken.docx"], "broken.docx"),
        (["--track", "main.tex"], "main.tex:1"),
    ],
)
def test_what_cannot_be_tracked_makes_no_study(lab, words, said):
    lab.write("main.tex", r"\begin{document}\input{main}\end{document}")
    lab.write("../outside.tex", "Words.")
    lab.write("broken.docx", b"PK\x03\x04")
    assert said in lab.refused("new", *words)
    assert lab.files("studies") == {}


@pytest.mark.parametrize(
    ("front", "said"),
    [
        ("manuscript: ../outside.tex\n---", "paper.md:2: error: ../outside.tex lies outside"),
        ("manuscript: gone.tex\n---", "paper.md:2: error: there is no file gone.tex"),
        ("manuscript: main.tex\n---\nWords of its own.", "its own text would not be published"),
        ("manuscript: main.tex\npdf: main.tex\n---", "paper.md:3: error: main.tex cannot be read as a PDF"),
        ("title: A\npdf: main.pdf\n---", "pdf is for a tracked manuscript"),
    ],
)
def test_bad_front_matter_is_located(lab, front, said):
    tracked(lab, "Words.", "", {"a": 1})
    lab.write("studies/F1/paper.md", f"---\n{front}\n")
    assert said in lab.refused("check")


def test_results_of_one_name_are_told_apart_by_their_folders(lab):
    lab.write("main.tex", r"\begin{document}Words.\end{document}")
    files = [lab.write(f"{folder}/scores.json", {"a": 1}) for folder in ("old", "new")]
    lab.ok("new", "--track", "main.tex", *(word for file in files for word in ("--result", file)))
    assert lab.ok("show", "F1", "old_scores.a + new_scores.a").out.strip() == "2"


def test_a_pdf_in_which_two_cells_have_changed_places_is_stale(lab):
    draft = start(lab)
    draft.rows[1][2], draft.rows[3][1] = draft.rows[3][1], draft.rows[1][2]
    draft.typeset()
    assert "where it has .654" in lab.refused("file", "F1")


def test_rows_that_the_manuscript_renames_keep_their_result_closed(lab):
    people = [{"name": f"Ann {MARKER}", "dose": 4.25}, {"name": f"Bo {MARKER}son", "dose": 1.75}]
    answers = (f'  {at}: = one(r.dose for r in run if r.name == "{row["name"]}")\n' for at, row in enumerate(people, 1))
    numbers = "- at: Patient A had {1} mg and B {2} mg.\n" + "".join(answers)
    tracked(lab, "Patient A had 4.25 mg and B 1.75 mg.", numbers, people)
    assert "Closed: run" in lab.ok("file", "F1")
    assert holders(lab, "ledger") == []


def test_labels_that_are_reached_through_a_whole_folder_are_hidden_too(lab):
    lab.write("main.tex", r"\begin{document}The mean was 2.5.\end{document}")
    for at in (2, 3):
        lab.write(f"runs/{MARKER}{at}.json", {MARKER: {"dose": at}})
    lab.ok("new", "--track", "main.tex", "--result", "runs")
    lab.edit("studies/F1/paper.md", "main.tex", "main.tex\nclosed: [runs]")
    lab.write(
        "studies/F1/numbers.yaml", f"- at: The mean was {{1}}.\n  1: = mean(r.{MARKER}.dose for r in runs.values())\n"
    )
    lab.ok("file", "F1")
    lab.ok("build")
    assert holders(lab, "ledger", "site") == []
    assert "1 number, 0 assertions" in lab.ok("verify", "site", "--inputs", "runs")


def test_a_summary_whose_rows_the_manuscript_names_is_open(lab):
    start(lab, pdf=False)
    assert "Closed" not in lab.ok("file", "F1")
