"""Files, links, the library and exports."""

import json
import re
import runpy
from xml.etree import ElementTree

from playwright.sync_api import expect

import bellmaze
from tests.browser.driving import Server


def paste(app, text):
    app.page.evaluate(
        """text => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", text);
            document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
        }""",
        text,
    )


def pick_file(app, name, content):
    app.page.get_by_role("button", name="Open:").click()
    app.press("File").page.locator("[type=file]").set_input_files(
        {"name": name, "mimeType": "", "buffer": content}
    )


def test_a_link_gives_identical_numbers_in_a_fresh_profile_on_a_restarted_server(visit, tmp_path):
    server = Server()
    try:
        app = visit(server.url).press("Red").drag((2, 1)).advance(3000)
        app.press("Wall").drag((3, 3)).enter("α step size, exactly", 0.25).advance(2000).press("Q")
        link, q = app.link(), app.table("Q")
        server.stop()
        server.start()
        other = visit(link).expect_step(5000)
        assert other.table("Q") == q == bellmaze.restore(link).to_dict()["q"]
        expect(other.button("Q")).to_have_attribute("aria-pressed", "true")

        other.button("The world was edited at 3,000").click()
        other.expect_step(3000).press("Back")
        assert other.world()["rows"][3] == "R#...#."
    finally:
        server.stop()


def test_the_snippet_reproduces_the_screen(app, tmp_path):
    app.advance(200).press("Wall").drag((0, 4)).press("Drive", "Move down").advance(100).press("Share")
    code = app.page.get_by_label("Python code")
    expect(code).not_to_be_empty()
    (tmp_path / "snippet.py").write_text(code.input_value())
    assert runpy.run_path(tmp_path / "snippet.py")["result"]["q"] == app.close_dialog().table("Q")


def test_pasted_and_dropped_mazes_open_and_nothing_is_lost(app):
    drawn = app.press("Wall").drag((4, 1)).advance(40).world()
    paste(app, "#####\n#S G#\n#####")
    assert app.expect_step(0).settle().world()["rows"] == ["#####", "#S.G#", "#####"]
    app.page.evaluate(
        """() => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File(["SFF\\r\\nFHG\\r\\n"], "pond.txt"));
            document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
        }"""
    )
    app.page.get_by_role("button", name="Open: pond").click()
    app.press("My experiments").page.get_by_role("button", name="step 40").click()
    assert app.expect_step(40).settle().world() == drawn


def test_an_ambiguous_matrix_shows_both_readings(app):
    pick_file(app, "either.csv", b"1,1,0\n0,1,0\n0,1,1\n")
    expect(app.button("1 is a wall")).to_be_visible()
    assert app.press("0 is a wall").world()["rows"] == ["..#", "#.#", "#.."]


def test_the_page_says_which_digit_it_took_for_the_wall_and_swaps_it(app):
    pick_file(app, "ring.csv", b"1111111\n1000001\n1011101\n1000101\n1111111\n")
    expect(app.page.get_by_text("Took 1 for a wall")).to_be_visible()
    app.press("Swap")
    expect(app.page.get_by_text("Took 0 for a wall")).to_be_visible()
    assert app.world()["rows"][1] == ".#####."


def test_a_bad_file_or_link_names_the_fault_and_leaves_the_maze_alone(app, server):
    before = app.advance(30).world()
    pick_file(app, "broken.json", b'{"rows": ["SG"],\n "gamma": }')
    expect(app.page.get_by_role("alert")).to_contain_text("line 2")
    app.close_dialog()
    for link, fault in [(app.link()[:-20], "cut short"), (server.link(world={"rows": ["S?"]}), "not a tile")]:
        app.page.goto(link)
        expect(app.page.get_by_role("alert")).to_contain_text(fault)
        assert app.expect_step(30).world() == before


def test_a_saved_moment_and_its_file_stay_as_they_were(app):
    app.advance(70).press("Share").enter("Name", "Week 3").press("Save").close_dialog()
    saved = app.download("Experiment file")
    app.advance(5).page.get_by_role("button", name="Open:").click()
    app.press("My experiments").page.get_by_role("button", name=re.compile("^Saved.*step 70")).click()
    app.expect_step(70).advance(9)
    pick_file(app, "week.json", saved)
    assert app.expect_step(70).table("Q") == bellmaze.restore(json.loads(saved)).to_dict()["q"]


def test_two_tabs_do_not_write_over_each_other(app, server):
    app.advance(11).page.reload()
    other = type(app)(app.settle().page.context.new_page()).open(server.url).expect_step(11)
    other.advance(100)
    app.advance(1)
    for tab, step in [(other, 111), (app, 12), (other, 111)]:
        tab.page.reload()
        tab.settle().expect_step(step)


def test_a_generated_maze_is_the_one_python_makes(app):
    app.page.get_by_role("button", name="Open:").click()
    app.press("New maze").choose("Kind", "rooms").enter("Seed", 7).press("Use this maze")
    expect(app.page.get_by_role("button", name="Open: Rooms")).to_be_visible()
    assert app.world() == bellmaze.generate("rooms", 9, 13, seed=7).to_dict()


def test_pictures_hold_the_numbers_and_keep_names_as_text(visit, server):
    world = {"states": {"<b>&": {"go": [[1, "2", 4]]}, "2": {"go": [[1, "1", 3]]}, "1": {}}, "gamma": 1}
    app = visit(server.link(world=world, algorithm="value-iteration", step=4))
    texts = {node.text for node in ElementTree.fromstring(app.download("SVG")).findall(".//{*}text")}
    assert {"<b>&", "7.0"} <= texts
    assert app.download("PNG").startswith(b"\x89PNG")
    assert app.download("Animated GIF of the run").count(b"\x21\xf9\x04") >= 5
    app.expect_step(4)


def test_rewinding_past_a_drawing_cannot_lose_it(app):
    drawn = app.advance(100).press("Wall").drag((0, 3)).advance(100).world()
    app.page.get_by_label("Timeline").fill("50")
    app.expect_step(50).press("Reset").page.get_by_role("button", name="Open:").click()
    app.press("My experiments").page.get_by_role("button", name="step 50").click()
    app.expect_step(50).page.get_by_label("Timeline").fill("200")
    assert app.expect_step(200).world() == drawn
