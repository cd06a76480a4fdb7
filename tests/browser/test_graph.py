import re
from itertools import combinations
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from bellmaze import Run
from bellmaze.world.presets import presets


def state(app, name):
    return app.page.get_by_role("button", name=re.compile(f"^State {name}(,|$)"))


def test_editing_keeps_order_odd_names_and_observations(visit, server):
    world = {
        "states": {
            "2": {"9": [[1, "__proto__", 0]], "1": [[1, "1", 5]]},
            "__proto__": {"9": [[1, "2", 1]]},
            "1": {},
        },
        "start": "2",
        "observations": {"9": {"2": {"dark": 1}, "__proto__": {"lit": 1}}},
    }
    app = visit(server.link(world=world, algorithm="value-iteration")).press("Edit")
    app.enter("Name of the state", "7").press("Add state", "Add an action")
    app.press("Add an outcome").enter("Chance 2", 0.25)
    expect(app.page.get_by_text("Adds up to 1.25")).to_be_visible()
    app.press("Add state")
    expect(state(app, "new 2")).to_be_visible()  # drawn, although the row is still unfinished
    app.press("Delete the state")
    state(app, "__proto__").click()
    state(app, "new").click()
    app.enter("Chance 1", 0.75)
    edited = app.world()
    assert list(edited["states"]) == ["7", "__proto__", "1", "new"]
    assert list(edited["states"]["7"]) == ["9", "1"]
    assert edited["states"]["new"] == {"go": [[0.75, "7", 0], [0.25, "__proto__", 0]]}
    assert (edited["start"], edited["observations"]["go"]) == (
        "7",
        {"7": {"dark": 1}, "__proto__": {"lit": 1}},
    )

    state(app, "7").click()
    deleted = app.press("Delete the state").world()
    assert deleted["states"]["__proto__"] == {"9": [[1, "__proto__", 1]]}
    assert app.press("Undo").world() == edited


def test_renaming_keeps_what_was_learned_through_undo_and_reload(visit, server):
    plain = Run("student-mdp", "q-learning").advance(300)
    app = visit(server.link(**plain.experiment())).expect_step(300).press("Edit")
    values = plain.to_dict()["values"]
    app.choose("State to edit", "class2").enter("Name of the state", "seminar")
    name = app.page.get_by_role("group", name="Action study").get_by_label("Name of the action")
    name.fill("cram")
    name.press("Tab")
    assert app.settle().table("Values")["seminar"] == values["class2"] != 0
    assert app.press("Undo", "Undo").table("Values") == values
    app.press("Redo", "Redo").advance(200).page.reload()
    values = plain.advance(200).to_dict()["values"]
    values["seminar"] = values.pop("class2")
    assert app.expect_step(500).settle().table("Values") == values
    assert list(app.world()["states"]["seminar"]) == ["sleep", "cram"]


def test_a_dragged_state_stays_put_in_a_link(visit, server):
    app = visit(server.link(world=presets()["lecture-chain"].world, algorithm="td-prediction"))
    app.press("Step").expect_step(1)
    before = state(app, "B").bounding_box()
    state(app, "B").drag_to(app.board, target_position={"x": 700, "y": 60})
    after = state(app.settle(), "B").bounding_box()
    assert after["x"] > before["x"] + 100
    assert state(visit(app.link()), "B").bounding_box() == pytest.approx(after, abs=1)

    app.press("More layers", "The board as a table…")
    expect(app.page.get_by_role("row", name="step: 60% to A for +1, 30% to B for 0")).to_be_visible()
    app.close_dialog().press("Tidy")
    state(app, "A").focus()
    app.page.keyboard.press("ArrowLeft")
    app.page.keyboard.press("Enter")
    expect(app.page.get_by_role("heading", name="State C")).to_be_visible()


def test_no_labels_overlap_on_the_presets(app):
    graphs = [preset.world for preset in presets().values() if "states" in preset.world]
    for world in graphs:
        app.preset(world["name"])
        drawing = ElementTree.fromstring(app.download("SVG"))
        boxes = [
            [float(box.get(side)) for side in ("x", "y", "width", "height")]
            for box in drawing.findall("{*}rect")
            if float(box.get("rx")) > 5
        ]
        assert boxes
        for (x, y, w, h), (u, v, p, q) in combinations(boxes, 2):
            apart = x + w <= u or u + p <= x or y + h <= v or v + q <= y
            own_badge = x < u and y < v and u + p <= x + w + 0.1 and v + q < y + h
            assert apart or own_badge, world["name"]
