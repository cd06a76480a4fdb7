import pytest
from playwright.sync_api import expect

from tests.browser.test_lessons import SCROLLING

DENY_STORAGE = """for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(
    window, name, { configurable: true, get() { throw new DOMException("denied"); } })"""


def test_a_clicker_steps_blanks_and_lights_a_cell(app):
    page, keys = app.page, app.page.keyboard
    keys.press("f")
    page.wait_for_function("() => document.fullscreenElement")
    for key, step in [("PageDown", 1), ("PageDown", 2), ("PageUp", 1)]:
        keys.press(key)
        app.expect_step(step)
    for blanks, restores in [(".", "PageDown"), ("b", "b")]:
        keys.press(blanks)
        expect(app.button("Show the screen again")).to_be_visible()
        keys.press(restores)
        expect(app.button("Show the screen again")).to_have_count(0)
    app.settle().expect_step(1)

    keys.press("s")
    app.drag((2, 4))
    x, y = app.point(2, 4)
    page.wait_for_function(
        """([x, y]) => { const box = document.querySelector(".spotlight i").getBoundingClientRect();
            return Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y) < 1 }""",
        arg=[x, y],
    )
    keys.press("Escape")
    expect(page.locator(".spotlight")).to_have_count(0)
    keys.press("Escape")
    expect(app.button("Present")).to_be_visible()
    keys.press("F5")
    expect(app.button("Open room")).to_be_visible()


@pytest.mark.parametrize(("width", "scheme"), [(1366, "light"), (1024, "dark")])
def test_every_page_fits_a_projector(visit, width, scheme):
    app = visit(width=width, color_scheme=scheme).advance(300).press("Present")
    assert (
        app.page.evaluate("parseFloat(getComputedStyle(document.querySelector('.numbers')).fontSize)") >= 22
    )
    for name in ("Board", "Compare", "Study", "Foundations", "Fog"):
        app.press("Take over", name, "Hide the controls")
        assert app.serious_findings() == [], name
        assert app.page.evaluate(SCROLLING) == [], name


def test_a_link_hides_controls_and_needs_no_storage(app, visit):
    app.advance(40).press("Share").page.get_by_text("Embed in a course page").click()
    html = app.page.get_by_label("HTML to embed").input_value()
    reader = visit()
    reader.page.context.add_init_script(DENY_STORAGE)
    reader.open(html.split('"')[1]).expect_step(40).press("Step").expect_step(41)
    for hidden in ("Share", "Wall", "Numbers"):
        expect(reader.button(hidden)).to_be_hidden()
    reader.page.reload()
    reader.expect_step(40)


def test_an_embedded_lesson_stands_alone_in_its_frame(app, server):
    app.page.evaluate(
        """(src) => document.body.replaceChildren(
            Object.assign(document.createElement("iframe"), { src, width: 900, height: 600 }))""",
        f"{server.url}?hide=header#lesson=state&scene=5",
    )
    frame = app.page.frame_locator("iframe")
    expect(frame.locator(".caption h2")).to_have_text("Many paths, few places")
    expect(frame.get_by_role("button", name="Next")).to_be_disabled()
    expect(frame.get_by_role("button", name="Leave the lesson")).to_have_count(0)
