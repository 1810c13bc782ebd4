"""Charts under the pointer, and a finding on a phone."""

import json
import re

import pytest
from browsing import PHONE, violations
from ordinary import LONG_RULE, LONG_TEXT
from playwright.sync_api import expect

PLACE_OF_SPOT = """(svg, words) => {
  svg.scrollIntoView({block: "center"});
  const [left, top, right, bottom] = JSON.parse(svg.dataset.spots).find((spot) => spot[4].includes(words));
  const place = new DOMPoint((left + right) / 2, (top + bottom) / 2).matrixTransform(svg.getScreenCTM());
  return [place.x, place.y];
}"""
SMALLEST_LETTERING = """(svgs) => Math.min(...svgs.flatMap((svg) => [...svg.querySelectorAll("g")].map((line) => {
  const {a, b} = line.getScreenCTM();
  return 1000 * Math.hypot(a, b);
})))"""
BROKEN_WORDS = """(code) => [...code.childNodes].filter((node) => node.data).flatMap((node) =>
  [...node.data.matchAll(/\\w+/g)].filter((word) => {
    const range = new Range();
    range.setStart(node, word.index);
    range.setEnd(node, word.index + word[0].length);
    return range.getClientRects().length > 1;
  }).map(String))"""


def place_of(page, words, figure=0):
    return page.locator(".drawing svg:visible").nth(figure).evaluate(PLACE_OF_SPOT, words)


def test_pointing_at_a_mark_shows_its_values_until_the_pointer_leaves_or_escape(visit, forty_url):
    page = visit(f"{forty_url}/F5/index.html")
    page.mouse.move(*place_of(page, "Straw"))
    expect(page.locator(".tip")).to_have_text("Strawvalue: 4.25")
    assert violations(page) == []
    page.keyboard.press("Escape")
    expect(page.locator(".tip")).to_be_hidden()
    page.mouse.move(*place_of(page, "Tarpaulin"))
    expect(page.locator(".tip")).to_contain_text("3.50")
    page.mouse.move(1, 1)
    expect(page.locator(".tip")).to_be_hidden()


def test_a_tap_shows_the_values_inside_a_phone_s_screen(visit, forty_url):
    page = visit(f"{forty_url}/F5/index.html", **PHONE)
    page.touchscreen.tap(*place_of(page, "Straw"))
    expect(page.locator(".tip")).to_be_in_viewport(ratio=1)
    page.touchscreen.tap(3, 300)
    expect(page.locator(".tip")).to_be_hidden()


def test_each_form_says_all_that_its_mark_draws(visit, showcase):
    page = visit((showcase.site / "F3/index.html").as_uri())
    for figure, words, said in [
        (1, "sleep", "−0.22range: −0.41 to −0.03p 0.024"),
        (2, "heart", "AUC: 0.82control’s range: 0.44 to 0.57control’s mean: 0.51"),
        (3, "linear, held", "linear, held-out personAUC: 0.85"),
        (5, "0.4", "planted effect: 0.4power: 81%"),
        (6, "Dee", "Dee, southbefore: 0.55after: 0.69"),
        (7, "skin, effort", "no result"),
        (10, "0.85", "Held-out personAUC: 0.85"),
    ]:
        page.mouse.move(*place_of(page, words, figure))
        expect(page.locator(".tip")).to_contain_text(said)
        expect(page.locator(".tip math")).to_have_count(int(figure == 1))


def test_hostile_words_stay_text_under_the_pointer(visit, hostile):
    page = visit((hostile.site / "F1/index.html").as_uri())
    page.mouse.move(*place_of(page, "1.5"))
    expect(page.locator(".tip b")).to_contain_text("<img src=x onerror=alert()> &amp;")
    assert page.locator(".tip img, .tip script").count() == 0


def test_of_a_closed_result_the_pointer_and_the_table_give_only_what_is_plotted(visit, forty_url, forty):
    page = visit(f"{forty_url}/F6/index.html")
    page.mouse.move(*place_of(page, "x: 4"))
    expect(page.locator(".tip")).to_have_text("x: 4value: 1.25")
    assert page.locator(".chart th").all_text_contents() == ["x", "Value"]
    assert [name for name, data in forty.files("site/F6").items() if re.search(rb"zqx\d|7070[789]\b", data)] == []
    assert len(json.loads(page.locator("svg.full").get_attribute("data-spots"))) == 5


def test_lettering_is_at_least_11_px_at_any_width_and_one_drawing_shows(visit, showcase):
    page = visit((showcase.site / "F3/index.html").as_uri())
    for width in (320, 360, 432, 433, 624, 625, 1250):
        page.set_viewport_size({"width": width, "height": 800})
        drawings = page.locator(".drawing svg:visible")
        assert drawings.count() == page.locator(".drawing").count()
        assert drawings.evaluate_all(SMALLEST_LETTERING) >= 11, width


@pytest.mark.parametrize("width", [320, 360])
def test_a_long_text_value_wraps_and_a_rule_breaks_only_between_words(visit, forty_url, width):
    page = visit(f"{forty_url}/F7/index.html", viewport={"width": width, "height": 700})
    page.locator(".num", has_text=LONG_TEXT).click()
    assert page.evaluate("document.documentElement.scrollWidth") == width
    page.goto(f"{forty_url}/F3/index.html")
    page.evaluate("document.fonts.ready")
    assert page.locator("#verdicts code", has_text=LONG_RULE).evaluate(BROKEN_WORDS) == []
    assert page.locator("#verdicts .scroll").evaluate("(frame) => frame.scrollWidth - frame.clientWidth") == 0
