"""The review page, and the preview around it. One server holds a study for each test."""

import json
import sys
from pathlib import Path

import pytest
from browsing import violations
from lab import Lab
from ordinary import make_up_to_forty
from playwright.sync_api import expect
from serving_drafts import Client, serving_drafts

import findings

sys.path.append(str(Path(__file__).parents[1] / "manuscripts"))
import word_samples

RESULT = {
    "forest": {"auc": 0.96627, "recall": 0.81342},
    "logistic": {"auc": 0.88415, "recall": 0.70281},
    "windows": 2122,
    "spare": {"first": 7.31, "second": 7.29},
}
PROSE = "The forest had an AUC of 0.966 on 2,122 windows. It took 7.3 hours, with 12 folds on the Kestrel 640 rig."
TABLE = "| Model | AUC | Recall |\n|---|---|---|\n| Forest | 0.966 | 0.813 |\n| Logistic | 0.884 | 0.703 |"
LATEX = r"""\documentclass{article}\title{Two models}\begin{document}
The forest had an AUC of 0.966 on 2,122 windows. It took 7.3 hours <img src=x onerror=alert()>.
\begin{table}\caption{Scores.}\begin{tabular}{lll}Model & AUC & Recall \\ \hline
Forest & 0.966 & 0.813 \\ Logistic & 0.884 & 0.703 \end{tabular}\end{table}
\end{document}
"""
CHART = "```chart\nform: bars\ntitle: Best at 0.884\ndata: run.logistic\n```"
FAULTY = """First words, then [0.97] {= run.auc} and 12 more.

See @sec-nowhere, a note[^lost] and []{claim c9}, with a hidden \x07 bell.

A formula $x = [0.5]{= run.forest.auc}$ and a run-on [0.97]{= run["forest]} swallowed words [0.97]{= run["x]} here.

## One {#sec-twice}

## Two {#sec-twice}

::: aside

[^unused]: Never cited.

Last words."""
KEYS, TABLES, WORD, PHONE, CHANGED, GUARDED, BYTES, LASTING, SPANS, TAUGHT, ERRORS, FILED, IMPOSSIBLE = (
    f"F{n}" for n in range(1, 14)
)
SAVED = (200, "")


@pytest.fixture(scope="module")
def lab(tmp_path_factory, _isolated):
    lab = Lab.make(tmp_path_factory.mktemp("review") / "lab")
    for number in (KEYS, PHONE, CHANGED, GUARDED, BYTES):
        lab.study(RESULT, f"{PROSE}\n\n{TABLE}", number=number)
    word = word_samples.docx(word_samples.paragraph("The forest had an AUC of ", "0.9", "66."))
    for number, name, content in ((TABLES, "main.tex", LATEX), (WORD, "main.docx", word), (LASTING, "main.md", PROSE)):
        lab.write(f"draft/{name}", content)
        lab.study(RESULT, "", f"manuscript: draft/{name}", number)
    lab.study(RESULT, "It had [0.966]{= run.forest.auc}, from [0.70–0.81]{= run.logistic.recall, run.forest.recall}, in 5 s, 5 s and 9.\n\n" + CHART, "summary: Of 2,122 windows", SPANS)  # fmt: skip
    twins = {name: {"north": 0.42, "south": 0.37, "east": 0.58} for name in ("alpha", "beta")}
    lab.study(twins, "| Site | Score |\n|---|---|\n| North | 0.42 |\n| South | 0.37 |\n| East | 0.58 |", number=TAUGHT)
    lab.study(RESULT, FAULTY, "outcome: failed\nrival: It had 44 more.", ERRORS)
    lab.study(RESULT, "It had [0.966]{= run.forest.auc}.", number=FILED)
    lab.ok("file", FILED)
    lab.study(RESULT, "It differed, t(62) = 3.21, p = .02.", number=IMPOSSIBLE)
    make_up_to_forty(lab)
    return lab


@pytest.fixture(scope="module")
def address(lab):
    with serving_drafts(lab) as address:
        yield address


@pytest.fixture
def review(visit, address):
    def open_review(number, **options):
        page = visit(f"{address}review/{number}", **options)
        page.set_default_timeout(60_000)
        page.wait_for_selector("#blocks [aria-current]:not([data-state=open])")
        return page

    return open_review


def number(page, text, nth=0):
    return page.locator("#blocks [role=button]").get_by_text(text, exact=True).nth(nth)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        page.wait_for_selector(".saving", state="detached")


def after_search(page):
    page.wait_for_selector('#progress:not(:has-text("looking"))')
    page.wait_for_timeout(900)  # Candidates that have just changed are not taken.


def undo(page):
    with page.expect_response(lambda response: "/choices" in response.url):
        page.keyboard.press("u")


def test_keys_settle_a_native_paper_and_undo_restores_it(lab, review):
    paper, page = f"studies/{KEYS}/paper.md", review(KEYS)
    before = lab.files(f"studies/{KEYS}")
    expect(page.locator("#offers li").first).to_contain_text("0.96627 forest auc results/run.json")
    press(page, "Enter")
    assert "AUC of [0.966]{= run.forest.auc} on 2,122" in lab.read(paper)
    expect(number(page, "2,122")).to_be_focused()
    press(page, "j", "k", "e")
    page.keyboard.type("run.forest.auc\n")
    expect(page.get_by_role("alert")).to_contain_text("The paper says 2,122, but `run.forest.auc` is 0.96627")
    page.keyboard.type("run.windows\n")
    expect(number(page, "2,122")).to_have_attribute("data-state", "checked")
    after_search(page)
    second = page.locator("#offers button").nth(1).get_attribute("title")
    press(page, "2", "d")
    page.keyboard.type("number of folds\n")
    press(page, "n", "t", "Enter")
    expect(page.locator("#progress")).to_contain_text("7 of 8 checked · none to review")
    assert f"[7.3]{{= {second}}}" in lab.read(paper)
    assert '"12 folds": "number of folds"' in lab.read(paper)
    assert "Kestrel [640]{name}" in lab.read(paper)
    lab.ok("check", KEYS)
    for _ in range(6):
        undo(page)
    assert lab.files(f"studies/{KEYS}") == before
    expect(number(page, "0.966")).to_be_focused()


def test_a_table_of_a_latex_paper_is_accepted_whole_and_a_held_key_decides_one_number(lab, review):
    page = review(TABLES)
    expect(page.locator("#blocks")).to_contain_text("img src=x")
    page.keyboard.down("Enter")
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    expect(page.locator("#progress")).to_contain_text("1 of 7 checked")
    number(page, "0.813").click()
    press(page, "t")
    expect(page.locator("#many tbody tr")).to_have_count(4)
    assert violations(page) == []
    page.locator("#many input").last.uncheck()
    page.get_by_role("button", name="Accept 3 numbers").click()
    expect(page.locator("#progress")).to_contain_text("4 of 7 checked")
    assert findings.check([TABLES], workspace=lab.root).coverage == {TABLES: (4, 7)}
    press(page, "s")
    assert page.locator("#many label").all_inner_texts() == [" 2,122", " 0.703"]
    press(page, "Escape")
    undo(page)
    undo(page)
    expect(page.locator("#progress")).to_contain_text("0 of 7 checked")
    assert not (lab.root / f"studies/{TABLES}/numbers.yaml").exists()
    assert lab.read("draft/main.tex") == LATEX


def test_a_word_paper_is_reached_from_its_preview_and_left_untouched(lab, visit, address):
    before, page = lab.files("draft"), visit(f"{address}{WORD}")
    page.get_by_role("link", name="Review the numbers").click()
    page.locator("#offers button").first.click(timeout=60_000)
    expect(number(page, "0.966")).to_have_attribute("data-state", "checked")
    assert "1: = run.forest.auc" in lab.read(f"studies/{WORD}/numbers.yaml")
    assert lab.files("draft") == before


def test_it_works_by_touch_on_a_narrow_screen_and_axe_finds_nothing(lab, review):
    page = review(PHONE, viewport={"width": 340, "height": 640}, has_touch=True, is_mobile=True)
    page.get_by_role("button", name="Accept", exact=True).tap()
    for _ in range(2):
        page.get_by_role("button", name="Next").tap()
    page.get_by_role("button", name="From elsewhere").tap()
    page.get_by_label("Whose is it?").fill("a pilot")
    page.get_by_role("button", name="Save").tap()
    page.get_by_role("button", name="Same again").tap()
    expect(number(page, "640")).to_have_attribute("data-state", "declared")
    assert "[12]{from a pilot} folds on the Kestrel [640]{from a pilot}" in lab.read(f"studies/{PHONE}/paper.md")
    selected, desk = page.locator("#blocks [aria-current]").bounding_box(), page.locator("#desk").bounding_box()
    assert 0 < selected["y"] < desk["y"] - selected["height"]
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    assert violations(page) == []
    page.set_viewport_size({"width": 1280, "height": 720})
    page.emulate_media(color_scheme="dark")
    press(page, "d")
    assert violations(page) == []
    press(page, "Escape", "?")
    expect(page.get_by_role("dialog")).to_contain_text("Undo")
    assert violations(page) == []


ENTER_ON_CHANGE = """(wanted) => new MutationObserver((_, observer) => {
  if (document.querySelector("#offers button").title !== wanted) return;
  observer.disconnect();
  document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
}).observe(document.getElementById("selected"), { childList: true })"""


def test_one_accepted_cell_teaches_its_table_and_a_key_meant_for_the_old_candidate_is_refused(lab, address, review):
    page = review(TAUGHT)
    number(page, "0.58").click()
    other = "beta" if "alpha" in page.locator("#offers button").first.get_attribute("title") else "alpha"
    page.evaluate(ENTER_ON_CHANGE, f"run.{other}.east")
    assert Client(address, TAUGHT).answer("0.42", f"= run.{other}.north") == SAVED
    expect(page.get_by_role("alert")).to_contain_text("just changed", timeout=60_000)
    assert "| East | 0.58 |" in lab.read(f"studies/{TAUGHT}/paper.md")
    after_search(page)
    press(page, "Enter")
    assert f"[0.58]{{= run.{other}.east}}" in lab.read(f"studies/{TAUGHT}/paper.md")


def test_a_save_from_an_editor_is_shown_and_never_overwritten(lab, address, review):
    paper, client, page = f"studies/{CHANGED}/paper.md", Client(address, CHANGED), review(CHANGED)
    assert client.answer("640", "name") == SAVED
    late = client.answering("12", "given folds")
    lab.edit(paper, "| Forest |", "| Random forest |")
    edited = lab.read(paper)
    for status, refusal in (client.post(late), client.undo()):
        assert (status, "saved meanwhile" in refusal, lab.read(paper)) == (409, True, edited)
    expect(page.locator("#blocks table")).to_contain_text("Random forest")
    lab.write(paper, "No front matter.")
    expect(page.locator("#errors")).to_contain_text("the file has no front matter")
    lab.write(paper, edited)
    number(page, "12").click()
    page.route("**/choices*", lambda route: route.abort())
    press(page, "n")
    expect(page.get_by_role("alert")).to_contain_text("The server did not answer")
    expect(number(page, "12")).to_be_focused()
    page.unroute("**/choices*")
    press(page, "n")
    assert lab.read(paper) == edited.replace("with 12", "with [12]{name}")


def test_only_its_own_page_can_write(lab, address):
    client, before = Client(address, GUARDED), lab.files(f"studies/{GUARDED}")
    assert "frame-ancestors 'none'" in client.response.headers["Content-Security-Policy"]
    choice, elsewhere = client.answering("640", "name"), "elsewhere.example"
    for headers in (
        *({"X-Findings-Token": token} for token in ("", "wrong", "é", client.token[:-1])),
        *({"Origin": origin} for origin in ("", "null", f"http://{elsewhere}", "http://127.0.0.1:1")),
        {"Host": elsewhere, "Origin": f"http://{elsewhere}"},
    ):
        assert client.post(choice, **headers)[0] == 403, headers
    assert client.send("GET", f"{client.path}/news")[0] == 403
    assert client.send("GET", client.path, headers={"Host": elsewhere})[0] == 403
    for path in (f"review/{GUARDED}/choices", "review/F99", "review/assets/../../pyproject.toml"):
        assert client.send("GET", client.top + path, headers=client.headers)[0] == 404
    for top in ("/", f"{client.top[:-2]}/", f"{client.top[:-1]}0/", "/%C3%A9/"):
        for method, path in (("GET", ""), ("GET", f"review/{GUARDED}"), ("POST", f"review/{GUARDED}/choices")):
            status, said = client.send(method, top + path, headers=client.headers)
            assert status == 403, "another user of the machine lacks the printed address"
            assert client.top.strip("/") not in said.decode()
    assert client.send("GET", client.top[:-1])[0] == 302
    for body in ("{", "[]", json.dumps(choice | {"answers": {"n": 1}})):
        assert client.send("POST", f"{client.path}/choices", body, client.headers)[0] == 400
    assert client.post(choice | {"answers": {"../x": "name"}})[0] == 409
    assert lab.files(f"studies/{GUARDED}") == before
    assert client.send("GET", f"{client.top}assets/icon.svg")[0] == 200
    assert client.response.headers["Content-Security-Policy"] == "sandbox"
    assert client.post(choice) == SAVED


def test_a_choice_changes_no_other_byte_and_a_bad_one_none(lab, address):
    file = lab.root / f"studies/{BYTES}/paper.md"
    file.write_bytes(before := b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    client = Client(address, BYTES)
    for said in ("= 0.966", "= run.", "from @nobody", "from a} b {c", "given", "= run.windows"):
        assert (client.answer("0.966", said)[0], file.read_bytes()) == (409, before), said
    assert client.answer("0.966", "= run.forest.auc") == SAVED
    assert file.read_bytes() == before.replace(b"of 0.966", b"of [0.966]{= run.forest.auc}")
    assert (client.undo(), file.read_bytes()) == (SAVED, before)
    assert client.undo()[0] == 409


def test_a_rejection_outlasts_the_server_rewording_and_bind(lab, review, tmp_path):
    page = review(LASTING)
    expect(number(page, "0.966")).to_have_attribute("data-state", "matches")
    press(page, "r")
    expect(number(page, "0.966")).to_have_attribute("data-state", "rejected")
    copy = lab.copy(tmp_path / "copy")
    copy.edit("draft/main.md", "The forest had an AUC of 0.966 on", "As for the forest, its AUC came to 0.966 over")
    report = findings.bind(LASTING, write=True, workspace=copy.root)
    assert [text for _, text, _ in report.bound] == ["2,122"]
    assert "run.forest.auc" not in copy.read(f"studies/{LASTING}/bindings.yaml")
    undo(page)
    expect(number(page, "0.966")).to_have_attribute("data-state", "matches")
    press(page, "Enter")
    number(page, "0.966").click()
    press(page, "r")
    assert findings.check([LASTING], workspace=lab.root).coverage[LASTING][0] == 0
    assert "'run.forest.auc'" in lab.read(f"studies/{LASTING}/rejected.yaml")


def test_a_number_that_contradicts_its_neighbours_is_red_before_it_has_a_source(review):
    page = review(IMPOSSIBLE)
    expect(number(page, ".02")).to_have_css("font-weight", "700")
    expect(number(page, "3.21")).not_to_have_css("font-weight", "700")


def test_a_source_that_gives_another_number_is_taken_the_second_time(lab, address):
    client = Client(address, GUARDED)
    assert "enter it again" in client.answer("7.3", "= run.forest.recall")[1]
    assert client.answer("7.3", "= run.forest.recall") == SAVED
    assert client.number("7.3")["state"] == "failing"
    assert client.undo() == SAVED


def test_spans_are_changed_taken_away_and_put_into_front_matter_and_charts(lab, address):
    client, paper = Client(address, SPANS), f"studies/{SPANS}/paper.md"
    assert client.number("0.81")["source"]["labels"] == ["forest", "recall"]
    assert "holds other numbers too" in client.answer("0.81", "name")[1]
    assert client.reject("0.81", "run.forest.recall") == client.answer("0.966", "from Smith") == SAVED
    assert client.answer("5", "given window") == client.answer("9", "given trees") == SAVED
    assert "It had [0.966]{from Smith}, from 0.70–0.81, in 5 s, 5 s and [9]{given trees}." in lab.read(paper)
    assert client.number("5", 1)["state"] == "declared"
    assert client.answer("2,122", "= run.windows") == client.answer("0.884", "= run.logistic.auc") == SAVED
    assert "summary: 'Of [2,122]{= run.windows} windows'" in lab.read(paper)
    assert "title: 'Best at [0.884]{= run.logistic.auc}'" in lab.read(paper)


def test_the_preview_marks_every_error_at_its_place_and_links_to_it(lab, visit, address):
    page = visit("about:blank")
    page.route("**/.edition*", lambda route: route.abort())  # Another test's save would reload it.
    page.goto(f"{address}{ERRORS}/")
    errors = [found for found in findings.check([ERRORS], workspace=lab.root).problems if found.severity == "error"]
    links, lines = page.locator(".problems a").all(), lab.read(f"studies/{ERRORS}/paper.md").split("\n")
    assert len(links) == len(errors) >= 13
    for link, error in zip(links, errors, strict=True):
        expect(mark := page.locator(link.get_attribute("href"))).to_be_visible()
        assert error.message in mark.text_content()
        block = mark.locator("xpath=ancestor::*[self::p or self::h2 or self::li or self::td][1]").text_content()
        assert lines[error.line - 1].lstrip("# ").removeprefix("rival: ")[:3] in block, error
    for words in ("First words, then", "swallowed words"):
        expect(page.locator("article")).to_contain_text(words)
    assert Client(address, ERRORS).reject("0.97")[0] == 409, "taking the span away would take the swallowed words"
    assert violations(page) == []


def test_the_preview_says_whether_a_paper_is_filed_and_recovers_from_a_404(lab, visit, address):
    page = visit(f"{address}{FILED}/")
    expect(page.locator(".notice")).to_contain_text("filed as version 1")
    assert "not filed" not in page.content()
    missing = visit(f"{address}F99/")
    expect(missing.locator("h1")).to_have_text("Not found")
    lab.edit(f"studies/{FILED}/paper.md", "It had", "It reached")
    lab.paper("Words.", number="F99", title="A late paper")
    expect(page.locator(".notice")).to_contain_text("Version 1 is filed; the changes since are not", timeout=30_000)
    expect(missing.locator("h1")).to_have_text("A late paper", timeout=30_000)
    expect(missing.locator(".notice")).to_contain_text("not filed")
