"""The library and Undo, as far as only a browser can show them. frontend/tests has their logic."""

import json
from pathlib import Path

from playwright.sync_api import expect

import bellmaze
from tests.browser.driving import Playground, Server
from tests.browser.test_keeping import paste

SAMPLES = Path(__file__).parents[2] / "frontend/tests"
FORMAT_1 = json.loads((SAMPLES / "library-format-1.json").read_text("utf-8"))


def name_it(app, name):
    app.press("Share").page.get_by_label("Name", exact=True).fill(name)
    return app


def open_card(app, name):
    app.my_experiments().filter(has_text=name).get_by_role("button").first.click()
    expect(app.button(f"Open: {name}")).to_be_visible()
    return app.settle()


def check_the_old_library(app):
    expect(app.my_experiments()).to_have_count(3)
    app.close_dialog()
    for name, expected in FORMAT_1["expected"].items():
        assert open_card(app, name).expect_step(expected["step"]).table("Q") == expected["q"]
    offline = bellmaze.restore(json.loads(open_card(app, "Offline").download("Experiment file")))
    assert (offline.world.to_dict()["rows"][0], offline.to_dict()["parameters"]["epsilon"]) == ("S#.", 0.9)
    app.press("Lessons", "My lessons", "Seminar 1 scene", "Show")
    expect(app.page.get_by_role("heading", name="First")).to_be_visible()


def test_the_library_of_format_1_opens_with_the_same_numbers(app):
    app.page.evaluate("old => Object.assign(localStorage, old)", FORMAT_1["localStorage"])
    app.page.reload()
    check_the_old_library(app.settle())


def test_a_library_file_of_format_2_opens_with_the_same_numbers(app):
    app.my_experiments()
    app.page.locator("[type=file]").set_input_files(SAMPLES / "format-2.library.json")
    expect(app.page.get_by_text("Restored 4")).to_be_visible()
    check_the_old_library(app.close_dialog())


def test_work_is_found_again_under_another_address_but_not_from_the_network(visit, tmp_path):
    server = Server(BELLMAZE_LIBRARY=str(tmp_path))
    try:
        app = visit(server.url).advance(30).press("Wall").drag((4, 1))
        app.press("Lessons", "My lessons", "New lesson", "Add this moment").close_dialog()
        name_it(app, "Mine").press("Save")
        expect(app.page.get_by_text("Saved.")).to_be_visible()
        drawn = app.close_dialog().world()
    finally:
        server.stop()
    server = Server(host="0.0.0.0", BELLMAZE_LIBRARY=str(tmp_path))
    try:
        assert open_card(app.open(server.url), "Mine").expect_step(30).world() == drawn
        app.press("Lessons", "My lessons", "My lesson 1 scene")
        student = visit(f"http://classroom.test:{server.port}/").advance(1)
        expect(student.my_experiments()).to_have_count(1)
    finally:
        server.stop()


def test_a_second_tab_takes_nothing_from_the_first(app, server):
    drawn = name_it(app.press("Wall").drag((4, 1)).advance(500), "A").close_dialog().world()
    other = Playground(app.page.context.new_page()).open(server.url).expect_step(500)
    name_it(other.press("Reset", "Wall").drag((0, 3)), "B").close_dialog()
    app.page.reload()
    assert app.settle().expect_step(500).world() == drawn
    expect(other.my_experiments()).to_have_count(2)


def test_the_list_searches_renames_duplicates_and_deletes(app):
    cards = name_it(app.advance(5), "Café").close_dialog().my_experiments()
    app.press("Duplicate Café", "Rename Café (copy)").page.get_by_label("New name").fill("Other")
    app.page.keyboard.press("Enter")
    expect(app.button("Delete Other")).to_be_visible()
    app.page.get_by_label("Search").fill("cafe")
    expect(cards).to_have_count(1)

    app.press("Delete Café").close_dialog().settle().drag((0, 1))
    expect(app.my_experiments()).to_contain_text(["Other"])
    expect(cards).to_have_count(1)
    app.press("Delete Other").page.get_by_role("dialog").get_by_role("button", name="Undo").click()
    app.page.get_by_text("Recently deleted (1)").click()
    app.press("Bring back Café")
    expect(cards).to_have_count(2)


def test_a_name_that_is_too_long_is_not_called_saved(app):
    name_it(app, "x" * 250).press("Save")
    expect(app.page.get_by_role("alert")).to_contain_text("this one has 250")
    app.page.get_by_label("Name", exact=True).fill("Short")
    with app.page.expect_download() as saving:
        app.button("Experiment file").click()
    assert bellmaze.restore(saving.value.path()).world.name == "Short"


def test_undo_outlasts_a_reload_and_brings_back_what_a_shrink_had_dropped(app):
    app.advance(900).press("Edit world").enter("Columns", 3).close_dialog().press("Step").expect_step(901)
    app.page.reload()
    values = app.settle().press("Undo").expect_step(901).table("Q")
    assert values == bellmaze.Run("lecture-maze", "q-learning").advance(901).to_dict()["q"]
    expect(app.button("Undo")).to_be_disabled()


def test_a_slider_drag_is_one_undo_and_a_cut_run_is_told(app):
    app.advance(900).page.get_by_label("Timeline").fill("736")
    slider = app.expect_step(736).page.get_by_role("slider", name="α step size")
    before = slider.input_value()
    box = slider.bounding_box()
    app.page.mouse.move(box["x"] + 5, box["y"] + box["height"] / 2)
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + box["width"] - 5, box["y"], steps=8)
    app.page.mouse.up()
    expect(app.page.get_by_text("Steps 737 to 900 are replaced")).to_be_visible()
    app.press("Undo")
    expect(slider).to_have_value(before)
    expect(app.page.get_by_label("Timeline")).to_have_attribute("max", "900")


def test_unfinished_chances_hold_up_nothing_and_travel_in_a_link(visit, server):
    world = {"states": {"a": {"go": [[0.5, "a", 0], [0.25, "b", 1], [0.25, "b", 2]]}, "b": {}}}
    app = visit(server.link(world=world)).press("Edit")
    for outcome in (1, 2, 3):
        app.enter(f"Chance {outcome}", 0.333)
    other = visit(app.press("Add state", "Add state").link())
    note = other.page.get_by_text("add up to 0.999")
    expect(note).to_be_visible()
    assert list(other.press("Discard").world()["states"]) == ["a", "b", "new", "new 2"]
    expect(note).to_have_count(0)
    other.press("Undo")
    expect(note).to_be_visible()


def test_a_deleted_scene_comes_back_after_a_reload(app):
    app.press("Lessons", "My lessons", "New lesson", "Add this moment").enter("Scene title", "Precious")
    app.press("Replace or delete the scene", "Delete this scene").page.reload()
    app.settle().press("Lessons", "My lessons", "My lesson 0 scenes")
    app.page.get_by_role("dialog").get_by_role("button", name="Undo").click()
    expect(app.page.get_by_label("Scene title")).to_have_value("Precious")


def test_a_new_maze_keeps_the_parameters_and_opens_where_it_can_be_drawn_on(app):
    app.enter("α step size, exactly", 0.25).page.get_by_role("button", name="Open:").click()
    app.press("New maze", "Use this maze")
    expect(app.page.get_by_role("button", name="Open: Braided")).to_be_visible()
    expect(app.page.get_by_label("α step size, exactly")).to_have_value("0.25")
    paste(app.preset("Tiger"), "S.#\n..G")
    expect(app.button("Wall")).to_be_visible()


def test_looking_at_a_world_that_plans_by_itself_lists_nothing(app):
    expect(app.preset("Tiger").page.get_by_text("converged in")).to_be_visible()
    app.preset("Cliff walking").press("Step")
    expect(app.my_experiments()).to_have_count(1)


def test_a_typed_document_waits_through_other_edits_and_a_reload(app):
    app.press("Edit world", "Document").page.get_by_label("World document").fill('{"rows": ["S.G"]}')
    app.close_dialog().press("Wall").drag((4, 1)).page.reload()
    app.settle().press("Edit world", "Document", "Apply")
    assert app.world()["rows"] == ["S.G"]


def test_a_reload_with_share_open_finds_the_experiment_or_the_lesson_as_it_was(app):
    app.press("Wall").drag((4, 1)).advance(50).press("Share", "Save").page.reload()
    expect(app.settle().expect_step(50).button("Undo")).to_be_enabled()
    app.page.evaluate("location.hash = 'lesson=policy-iteration&scene=3'")
    app.expect_step(1269).press("Take over", "Share").page.reload()
    app.settle().press("Leave the lesson").expect_step(50)
    expect(app.my_experiments()).to_have_count(1)
