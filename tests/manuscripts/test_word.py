"""Word documents: what is read of them, what is refused, and the tracked changes that are written."""

import random
import re
import shutil
import subprocess
import zipfile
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
from word_samples import (
    BOLD,
    HIDDEN,
    ITALIC,
    LOWERED,
    MAIN,
    RAISED,
    UNDERLINED,
    W,
    cell,
    deleted,
    docx,
    edited,
    field,
    heading,
    inserted,
    maths,
    note_mark,
    packed,
    paragraph,
    resaved,
    row,
    run,
    settled,
    style,
    table,
    text_box,
    unpacked,
)  # fmt: skip

from findings.base.problems import FindingsError
from findings.base.snapshot import Snapshot
from findings.manuscript.word import archive
from findings.manuscript.word.reader import read
from findings.manuscript.word.writing import can_rewrite, rewritten

PAPER = docx(
    paragraph("Sleep and recall", style="Title"),
    paragraph("Ada Okafor, PhD", run("1", RAISED), " and Bo van Dijk", run("2,*", RAISED), style="Author"),
    heading("Abstract"),
    paragraph("Recall rose to ", run("0.9", BOLD), "31 in 48 adults.", note_mark(1)),
    paragraph("Keywords: sleep"),
    heading("2.1 Results"),
    paragraph("It held (p = 2.6 × 10", run("−4", RAISED), ") as before.", run("12,13", RAISED)),
    paragraph("The slope was ", inserted("about -0.42 or so"), deleted("7.77"), ".", text_box(paragraph("Boxed 5.5%"))),
    paragraph("Table 1. Recall by group"),
    table(
        [cell("Group", merge="restart"), cell("Recall", columns=2)],
        [cell(merge="continue"), "Before", "After"],
        ["Nap", "0.61", run("0.88", UNDERLINED)],
        ["", "(0.02)", "(0.03)"],
    ),
    heading("References"),
    paragraph("1. Lee K. Naps of 90 minutes. Sleep. 2019;42:101-9."),
    footnotes=[paragraph("Of 52 who enrolled.")],
)


@pytest.fixture
def opened(tmp_path):
    def open_document(data):
        (tmp_path / "paper.docx").write_bytes(data)
        return read(Snapshot(tmp_path), "paper.docx")

    return open_document


@pytest.fixture
def fixed(tmp_path, opened):
    def fix(data, values):
        manuscript = opened(data)
        changes = [
            (the(manuscript, old), the(manuscript, old).printed.restyle(Decimal(new))) for old, new in values.items()
        ]
        assert all(can_rewrite(*change) for change in changes)
        return rewritten(Snapshot(tmp_path), manuscript, changes)["paper.docx"]

    return fix


def test_a_paper_is_read_whole(opened):
    paper = opened(PAPER)
    assert (paper.title.text.value, paper.authors) == ("Sleep and recall", ["Ada Okafor", "Bo van Dijk"])
    assert [block.passage.text.value for block in paper.abstract] == ["Recall rose to 0.931 in 48 adults."]
    assert quantities(paper) == [
        "0.931",
        "48",
        "2.6 × 10⁻⁴",
        "about -0.42",
        "5.5%",
        "0.61",
        "0.88",
        "0.02",
        "0.03",
        "52",
    ]
    assert [the(paper, text).passage.section for text in ("48", "0.88", "52")] == ["Abstract", "Results", "Abstract"]
    assert the(paper, "0.931").is_within("strong")
    assert the(paper, "0.88").is_within("underlined")
    assert the(paper, "2.6 × 10⁻⁴").printed.value == Decimal("0.00026")


def test_a_line_is_the_ordinal_of_a_paragraph_in_its_part(opened):
    paper = opened(PAPER)
    written = re.split("<w:p>", unpacked(PAPER)[MAIN].decode())
    for text in ("48", "5.5%", "0.61", "0.03"):
        assert the(paper, text).range.line == next(at for at, xml in enumerate(written) if at and text in xml)
    note = the(paper, "52").range
    assert (note.in_source()[0].part, note.in_source()[0].shown, note.line) == ("word/footnotes.xml", "paper.docx", 1)


def test_a_table_has_its_merged_cells_header_labels_and_caption(opened):
    (grid,) = grids(paper := opened(PAPER))
    assert cells(grid)[:2] == [["Group", "Recall", "Recall"], ["Group", "Before", "After"]]
    assert (grid.header_rows, grid.caption.text.value) == (2, "Table 1. Recall by group")
    assert the(paper, "0.03").passage.headings == ["Nap", "Recall", "After"]


def test_rows_are_headed_by_their_group_and_deleted_rows_are_gone(opened):
    rows = [
        row("", "n", is_header=True),
        [cell("Sex", columns=2)],
        ["Female", "31"],
        row("Other", "9", is_deleted=True),
    ]
    paper = opened(docx(table(*rows, ["Male", cell(paragraph("17"), paragraph("35%"))])))
    assert quantities(paper) == ["31", "17", "35%"]
    assert the(paper, "17").passage.headings == ["Sex", "Male", "n"]


@pytest.mark.parametrize(
    ("layout", "captions"),
    [
        (["T", "Table 1: One", "T", "Table 2: Two"], ["Table 1: One", "Table 2: Two"]),
        (["T", "Table 1: One", "T"], [None, "Table 1: One"]),
        (["Table 1", "Means by Age", "T"], ["Means by Age"]),
        ([paragraph("Means by age", style="TableCaption"), "T"], ["Means by age"]),
        (["Table 1 shows the means.", "T", "Figure 1. Means"], [None]),
    ],
)
def test_a_table_takes_its_own_caption(opened, layout, captions):
    layout = [table(["a", "b"], ["c", "1"]) if each == "T" else each for each in layout]
    paper = opened(docx(*(each if each.startswith("<") else paragraph(each) for each in layout)))
    assert [grid.caption and grid.caption.text.value for grid in grids(paper)] == captions


def test_a_table_that_only_lays_out_the_page_is_looked_through(opened):
    paper = opened(docx(table([cell(table(["Arm", "n"], ["Nap", "24"]), paragraph("Of 48.")), "Aside"])))
    assert [cells(grid) for grid in grids(paper)] == [[["Arm", "n"], ["Nap", "24"]]]
    assert quantities(paper) == ["24", "48"]


def test_what_no_reader_sees_is_in_no_passage_and_no_source(opened):
    secret = '<w:rStyle w:val="Secret"/>'
    data = docx(
        paragraph("Kept", deleted("private", note_mark(1)), inserted("private", tag="moveFrom"), inserted(" moved", tag="moveTo")),
        paragraph(run("private", HIDDEN), run("private", secret), run("shown", secret, '<w:vanish w:val="0"/>')),
        paragraph("private", style="Draft"),
        paragraph(inserted(deleted("private")), deleted(text_box(paragraph("private")))),
        paragraph(text_box(paragraph("private")).replace('name="Box"', 'name="Box" hidden="1"')),
        paragraph(field("IF private", "result"), '<w:r><w:commentReference w:id="1"/></w:r>'),
        paragraph(maths("oMath", "x", deleted(maths("r", "<m:t>private</m:t>")), maths("r", f"<w:rPr>{HIDDEN}</w:rPr><m:t>private</m:t>"))),
        styles=style("Secret", "Secret", HIDDEN, kind="character") + style("Base", "Base", HIDDEN) + style("Draft", "Draft", based_on="Base"),
        footnotes=[paragraph("private")],
        comments=[paragraph("private")],
    )  # fmt: skip
    paper = opened(data)
    assert texts(paper) == ["Kept moved", "shown", "result", "x"]
    assert not any("private" in source.value for source in paper.sources)


def test_paragraphs_whose_break_is_deleted_are_one(opened):
    paper = opened(docx(paragraph("It was 0.", deleted("5."), is_end_deleted=True), paragraph("75 in all.")))
    assert texts(paper) == ["It was 0.75 in all."]


@pytest.mark.parametrize(
    ("content", "found"),
    [
        (["at 10", run("-", RAISED), run("4", RAISED), " each"], ["10⁻⁴"]),
        (["3x10", run("–12", RAISED)], ["3x10⁻¹²"]),
        (["rose to 0.93", run("12", RAISED), " and 110", run("3", RAISED)], ["0.93", "110"]),
        (["a mean of 10", field("ADDIN EN.CITE <n>5</n>", run("4", RAISED))], ["10"]),
        (["R", run("2", RAISED), " = .31 for CO", run("2", LOWERED)], [".31"]),
        (["93.1", run("±0.3", LOWERED), " and 88", run("1.5", LOWERED)], ["93.1", "0.3", "88", "1.5"]),
        (["as shown ", field("ADDIN ZOTERO_ITEM CSL_CITATION {}", "(7, 9)"), " in 31"], ["31"]),
        (["see ", field(r"REF _Ref12 \h", "17"), " for ", field("DOCPROPERTY n", "412")], ["412"]),
        (['<w:fldSimple w:instr=" SEQ Box ">' + run("7") + "</w:fldSimple>", " has 12"], ["12"]),
        ([f"<w:sdt><w:sdtPr><w:citation/></w:sdtPr><w:sdtContent>{run('(44)')}</w:sdtContent></w:sdt>", " 12"], ["12"]),
        (["b = ", "<w:r><w:noBreakHyphen/></w:r>", "0.3 ", '<w:r><w:sym w:font="Symbol" w:char="F0A3"/></w:r>', " 1"], ["-0.3", "≤ 1"]),
        ([run("p <", ITALIC), " .05 and ", run("12", BOLD), "%"], ["< .05", "12%"]),
        (["12", "<w:r><w:tab/></w:r>", "34", "<w:r><w:br/></w:r>", "56"], ["12", "34", "56"]),
        ([maths("oMath", "p=3.1×", maths("sSup", maths("e", "10"), maths("sup", "-5")))], ["3.1×10⁻⁵"]),
        ([maths("oMath", maths("sSub", maths("e", "x"), maths("sub", "1")), "=", maths("f", maths("num", "12"), maths("den", "45"))), " (3)"], ["12", "45"]),
        ([maths("oMath", "y=", maths("d", maths("e", "1-x")), "+0.53")], ["0.53"]),
        (["as found [3, 7–9], with a median of 56 [47, 68]"], ["56", "47", "68"]),
    ],
)  # fmt: skip
def test_the_quantities_of_a_paragraph(opened, content, found):
    assert quantities(opened(docx(paragraph(*content)))) == found


def test_a_field_that_never_ends_stops_with_its_paragraph(opened):
    unended = field("ADDIN EN.CITE", "(4)").rpartition("<w:r>")[0]
    assert quantities(opened(docx(paragraph("As in ", unended), paragraph("We saw 31.")))) == ["31"]


def test_numbers_in_parentheses_are_citations_only_where_the_paper_cites_so(opened):
    references = [heading("References"), *(paragraph(f"{at}. Lee K. 2019. Sleep 42:101.") for at in range(1, 7))]
    legend = paragraph("Figure 1. Recall of 48 adults in 2019.")
    citing = paragraph("Naps help (2–4) and hurt (5, 6).")
    assert quantities(opened(docx(citing, *references, legend))) == ["48"]
    assert quantities(opened(docx(paragraph("Naps help [2–5]. Few left (3)."), *references))) == ["3"]


def test_a_paper_without_styles_has_its_outline(opened):
    lines = [
        "Sleep and recall",
        "Ada Okafor and Bo Chen",
        "ABSTRACT",
        "It rose by 12%.",
        run("Our sample", BOLD),
        "We had 48.",
    ]
    paper = opened(docx(*map(paragraph, lines)))
    assert (paper.title.text.value, paper.authors) == ("Sleep and recall", ["Ada Okafor", "Bo Chen"])
    assert [mention.passage.section for mention in mentions(paper)] == ["Abstract", "Our sample"]


def test_translated_styles_endnotes_and_strict_xml_are_read(opened):
    blocks = paragraph("1 Einleitung", style="berschrift1"), paragraph("Es waren 48.", note_mark(1, "endnote"))
    data = docx(*blocks, styles=style("berschrift1", "heading 1"), endnotes=[paragraph("Von 52.")])
    strict = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
    paper = opened(packed({name: xml.replace(W[1:-1].encode(), strict) for name, xml in unpacked(data).items()}))
    assert (quantities(paper), the(paper, "52").passage.section) == (["48", "52"], "Einleitung")


def test_an_embedded_workbook_is_pointed_out(opened):
    sheet = '<w:r><w:object><o:OLEObject ProgID="Excel.Sheet.12"/></w:object></w:r>'
    (problem,) = opened(docx(paragraph("See."), paragraph(sheet))).problems
    assert (problem.line, problem.severity, problem.code) == (2, "note", "unsupported-markup")


@pytest.mark.parametrize("seed", range(5))
def test_saving_again_changes_nothing_that_is_read(opened, seed):
    def seen(paper):
        return texts(paper), [(m.printed.text, m.is_name, m.range.line, m.is_within("strong")) for m in mentions(paper)]

    assert unpacked(resaved(PAPER, seed))[MAIN].count(b"<w:r") > 2 * unpacked(PAPER)[MAIN].count(b"<w:r")
    assert seen(opened(resaved(PAPER, seed))) == seen(opened(PAPER))


NEW_VALUES = {
    "0.931": "0.8749",
    "2.6 × 10⁻⁴": "0.0031",
    "about -0.42": "0.5",
    "5.5%": "0.123",
    "0.61": "-0.2",
    "52": "53",
}


@pytest.mark.parametrize("data", [PAPER, *(resaved(PAPER, seed) for seed in range(5))], ids=range(6))
def test_new_values_are_tracked_changes(opened, fixed, data):
    new = fixed(data, NEW_VALUES)
    expected = ["0.875", "48", "3.1 × 10⁻³", "about 0.50", "12.3%", "−0.20", "0.88", "0.02", "0.03", "53"]
    assert quantities(opened(new)) == expected
    assert texts(opened(settled(new, accept=False)))[:-1] == texts(opened(settled(data, accept=False)))[:-1]
    changed = [name for name, content in unpacked(new).items() if content != unpacked(data)[name]]
    assert (changed, list(unpacked(new))) == ([MAIN, "word/footnotes.xml"], list(unpacked(data)))
    xml = unpacked(new)[MAIN].decode()
    assert xml.count(">12.3<") == 2, "a text box and its fallback"
    assert not re.search(r"<w:ins [^>]*>((?!</w:ins>).)*<w:ins ", xml)
    assert len(ids := re.findall(r'w:id="(\d+)" w:author="findings"', xml)) == len(set(ids))


def test_no_other_byte_of_the_part_changes(fixed):
    members = unpacked(docx(paragraph("It's ", run("0.93", BOLD), " here"), "<w:p  w:rsidR='1' /><!-- <w:p> -->"))
    before, after = members[MAIN].replace(b"It's", b"It&apos;s").decode().split(run("0.93", BOLD))
    new = fixed(packed(members | {MAIN: before + run("0.93", BOLD) + after}), {"0.93": "0.5"})
    said = 'w:id="[0-9]+" w:author="findings" w:date="[-0-9T:]+Z"'
    old = run("0.93", BOLD).replace("w:t", "w:delText")
    change = f"<w:del {said}>{old}</w:del><w:ins {said}>{run('0.50', BOLD)}</w:ins>"
    assert re.fullmatch(re.escape(before) + change + re.escape(after), unpacked(new)[MAIN].decode())


def test_a_change_can_be_changed_again(opened, fixed):
    new = fixed(fixed(docx(paragraph("From 1.5 to 2.5.")), {"1.5": "1.6", "2.5": "2.6"}), {"1.6": "1.7"})
    assert (texts(opened(new)), texts(opened(settled(new, accept=False)))) == (
        ["From 1.7 to 2.6."],
        ["From 1.5 to 2.5."],
    )


def test_a_sign_that_is_no_text_and_a_bare_power_are_rewritten(opened, fixed):
    data = docx(paragraph("b = ", "<w:r><w:noBreakHyphen/><w:t>0.3 at 10</w:t></w:r>", run("-4", RAISED)))
    new = fixed(data, {"-0.3": "0.4", "10⁻⁴": "0.002"})
    assert texts(opened(new)) == ["b = 0.4 at 2 × 10⁻³"]
    assert run("-3", RAISED) in unpacked(new)[MAIN].decode()


def test_what_word_computes_or_draws_is_not_rewritten(opened):
    link = field('HYPERLINK "https://example.org"', "3.5")
    paper = opened(
        docx(paragraph(maths("oMath", "r=1.5"), " and ", field("LINK Excel.Sheet.12 a.xlsx", "2.5"), " and ", link))
    )
    assert [can_rewrite(mention, "9.9") for mention in mentions(paper)] == [False, False, True]


@pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")
def test_pandoc_sees_the_changes(fixed):
    command = ["pandoc", "--from=docx", "--to=markdown", "--wrap=none", "--track-changes=all"]
    seen = subprocess.run(command, input=fixed(PAPER, NEW_VALUES), capture_output=True, check=True).stdout.decode()
    changes = re.findall(r'\[([^][]*)\]\{\.(insertion|deletion) author="findings"', seen)
    assert {
        ("2.6", "deletion"),
        ("3.1", "insertion"),
        ("−3", "insertion"),
        ("0.50", "insertion"),
        ("53", "insertion"),
    } <= set(changes)
    assert '[or so]{.insertion author="Co Author"' in seen.replace("[ or", "[or")


def _with_main(xml):
    return packed(unpacked(PAPER) | {MAIN: xml})


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "damaged"),
        (PAPER[: len(PAPER) // 2], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "Word 97"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        (re.sub(rb"(?s)(PK\x01\x02....)\x00", b"\\1\x01", PAPER), "encrypted"),
        (packed({"notes.txt": "hello"}), "no part word/document.xml"),
        (_with_main("<workbook/>"), "not a Word document"),
        (_with_main("<a><b></a>"), "word/document.xml is damaged"),
        (_with_main("<a>" * 5_000 + "</a>" * 5_000), "word/document.xml is damaged"),
        (_with_main('<!DOCTYPE a [<!ENTITY e "words">]><a>&e;</a>'), "document type"),
        (_with_main(bytes(archive.MAX_PART_BYTES + 1)), "limit of 30 MB"),
        (re.sub(rb"(?s)(PK\x01\x02.{20})....", b"\\1\0\0\0\x7f", PAPER), "limit of 1,000 MB"),
        (packed({str(at): "" for at in range(archive.MAX_MEMBERS + 1)}), "limit of 10,000 parts"),
    ],
    ids=range(13),
)
def test_a_file_that_cannot_be_read_is_refused(opened, data, words):
    with pytest.raises(FindingsError) as refused:
        opened(data)
    (problem,) = refused.value.problems
    assert (problem.path, problem.code) == ("paper.docx", "unreadable-file")
    assert words in problem.message


def test_a_part_is_not_unpacked_past_the_size_that_it_declares(opened, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "lying.zip", "w", zipfile.ZIP_DEFLATED) as lying:
        lying.writestr(MAIN, bytes(10**6))
        lying.getinfo(MAIN).file_size = 10
    with pytest.raises(FindingsError, match="damaged"):
        opened(path.read_bytes())


def test_damaged_bytes_are_read_or_refused(opened):
    chance, refusals = random.Random(1), 0
    for _ in range(300):
        data = bytearray(PAPER)
        for _ in range(chance.randint(1, 3)):
            data[-chance.randrange(1, chance.choice((500, len(data))))] = chance.randrange(256)
        try:
            assert_well_formed(opened(data))
        except FindingsError as error:
            assert error.problems[0].code == "unreadable-file"
            refusals += 1
    assert 0 < refusals < 300


@pytest.mark.parametrize("seed", range(4))
def test_scrambled_documents_are_read_and_rewritten(tmp_path, opened, seed):
    chance = random.Random(seed)

    def scramble(body):
        for _ in range(chance.randint(1, 25)):
            moved, target = chance.choices(list(body.iterdescendants()), k=2)
            if chance.random() < 0.2:
                moved.set(W + "val", chance.choice(["", "0", "-1", "999", "²", "continue", "superscript"]))
            elif chance.random() < 0.2:
                moved.tag = target.tag
            elif moved is not target and moved not in target.iterancestors():
                chance.choice([target.append, target.addnext])(moved)

    for _ in range(40):
        assert_well_formed(paper := opened(edited(PAPER, scramble)))
        changes = [(m, m.printed.restyle(Decimal("7.25"))) for m in mentions(paper) if not m.is_name]
        for new in rewritten(
            Snapshot(tmp_path), paper, [change for change in changes if can_rewrite(*change)]
        ).values():
            assert_well_formed(opened(new))


@needs_shared
def test_real_papers_have_their_labelled_numbers_and_take_new_values(opened):
    for folder, snapshot, path in shared_cases(".docx"):
        assert_well_formed(paper := read(snapshot, path))
        assert labels_missed(folder, paper) == []
        before = mentions(paper)
        decimals = [m for m in before if not m.is_name and "." in m.printed.digits]
        changes = [(m, new) for m in decimals if can_rewrite(m, new := m.printed.restyle(m.printed.value * 3))]
        assert len(changes) > 0.9 * len(decimals)
        after = mentions(opened(rewritten(snapshot, paper, changes)[path]))
        assert [m.printed.text for m in after] == [dict(changes).get(m, m.printed.text) for m in before]
