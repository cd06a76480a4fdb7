"""Every way of changing the maze."""

import pytest
from playwright.sync_api import expect

import bellmaze

ROOM = {"rows": ["S....", ".....", ".....", "....G"]}


@pytest.fixture
def room(visit, server):
    return visit(server.link(world=ROOM))


def rows(app):
    return "/".join(app.world()["rows"])


def use_shape(app, name):
    app.page.get_by_role("button", name="Shape:").click()
    app.page.locator(".menu").get_by_role("button", name=name).click()


def use_tile(app, name):
    app.press("More tiles").page.locator(".menu").get_by_role("button", name=name).click()


def test_shapes_fill_eraser_undo_and_redo(room):
    use_shape(room, "Rectangle")
    assert rows(room.drag((0, 1), (2, 3))) == "S###./.#.#./.###./....G"
    use_shape(room, "Fill")
    assert rows(room.press("Red").drag((1, 2))) == "S###./.#R#./.###./....G"
    use_shape(room, "Line")
    assert rows(room.press("Erase").drag((2, 0)).drag((2, 4))) == "S###./.#R#./...../....G"
    assert rows(room.press("Undo", "Undo")) == "S###./.#.#./.###./....G"
    room.page.keyboard.press("Control+Shift+Z")
    assert rows(room.settle()) == "S###./.#R#./.###./....G"


def test_a_stroke_spares_the_start_and_the_goal_which_can_be_dragged(room):
    assert rows(room.press("Wall").drag((0, 2), (0, 0))) == "S##../...../...../....G"
    assert rows(room.press("Inspect").drag((3, 4), (1, 3)).drag((0, 0), (2, 0))) == ".##../...G./S..../....."


def test_the_start_moves_and_more_has_another_start_and_a_second_goal(room):
    room.press("Start").drag((2, 1))
    assert rows(room) == "...../...../.S.../....G"
    use_tile(room, "Extra start")
    room.drag((0, 0))
    use_tile(room, "Second goal")
    world = room.drag((0, 4)).world()
    assert "/".join(world["rows"]) == "S...g/...../.S.../....G"
    assert world["tiles"] == {"g": {"reward": 3, "terminal": True}}


def test_a_notice_leaves_the_board_its_size_while_a_policy_is_painted(visit, server):
    app = visit(server.link(world=ROOM | {"gamma": 1})).press("Policy")
    before = app.board.bounding_box()
    app.drag((1, 1), (1, 2), (1, 1))
    expect(app.page.get_by_text("never reaches a goal")).to_be_visible()
    assert app.board.bounding_box() == before
    app.press("Clear")


def test_a_control_that_was_clicked_leaves_the_arrow_to_the_run(room):
    slider = room.page.get_by_role("slider", name="α step size")
    slider.click()
    chosen = slider.input_value()
    room.settle().page.keyboard.press("ArrowRight")
    room.expect_step(1)
    assert slider.input_value() == chosen

    algorithm = room.page.get_by_label("Algorithm", exact=True)
    algorithm.click()
    room.page.keyboard.press("Escape")
    room.page.keyboard.press("ArrowRight")
    room.expect_step(2)
    expect(algorithm).to_have_value("q-learning")


def test_a_link_opens_with_a_sentences_punctuation_after_it(visit, server):
    assert visit(server.link(world=ROOM) + ").").world()["rows"] == ROOM["rows"]


def test_the_keyboard_paints(room):
    for key in ("1", "Tab", "Enter", "ArrowDown", "Enter", "ArrowDown", "Shift+ArrowRight", "Enter"):
        room.page.keyboard.press(key)
    assert rows(room.settle()) == "S..../#..../##.../....G"
    assert room.step == 0


def test_the_focus_is_never_dropped(room):
    keys = room.page.keyboard
    room.press("Wall").drag((1, 1)).button("Undo").press("Enter")
    expect(room.button("Undo")).to_be_disabled()
    expect(room.button("Undo")).to_be_focused()

    room.button("Zoom in").press("Enter")
    room.button("Show the whole board").press("Enter")
    expect(room.button("Show the whole board")).to_have_count(0)
    expect(room.page.locator(".zoom")).to_be_focused()

    room.button("More layers").press("Enter")
    expect(room.button("The board as a table…")).to_be_visible()
    keys.press("ArrowUp")
    expect(room.button("The board as a table…")).to_be_focused()
    keys.press("Tab")
    expect(room.page.locator(":popover-open")).to_have_count(0)

    opener = room.page.get_by_role("button", name="Open:")
    opener.press("Enter")
    room.page.get_by_role("button", name="Cliff walking").press("Enter")
    expect(opener).to_be_focused()


def test_special_tiles_and_rules_reach_the_engine(room):
    for name, cells in [
        ("Pit", [(1, 1)]),
        ("Cliff", [(1, 2)]),
        ("Slot machine", [(1, 3)]),
        ("Exit", [(0, 4)]),
    ]:
        use_tile(room, name)
        room.drag(*cells)
    use_tile(room, "Portal")
    room.drag((2, 0), (3, 3))
    room.press("Edit world", "up-left").enter("Chance of slipping", 0.2).enter("Bump reward", -3)
    room.enter("Upward wind in each column", "0, 1").enter("Columns", 6).close_dialog()
    world = room.world()
    assert world["rows"] == ["S...E.", ".HC?..", "P.....", "...pG."]
    assert world["tiles"]["P"] == {"send_to": "p"}
    assert (world["slip"], world["bump_reward"], world["wind"]) == (0.2, -3, [0, 1, 0, 0, 0, 0])
    assert room.press("Exact").table("Q") == bellmaze.solve(bellmaze.load(world)).to_dict()["q"]


def test_an_edit_that_breaks_the_world_is_refused_and_taken_back(room):
    use_tile(room, "Cliff")
    room.drag((1, 1)).press("Erase").drag((0, 0))
    expect(room.page.get_by_role("alert")).to_contain_text("Tile C sends the agent to tile S")
    assert rows(room) == "S..../.C.../...../....G"


@pytest.mark.parametrize(
    ("tile", "stroke", "kind"),
    [("Wall", [(0, 2), (3, 2)], "unreachable-goal"), ("Erase", [(3, 4)], "no-goal")],
)
def test_trouble_is_pointed_out_while_drawing(room, tile, stroke, kind):
    room.press(tile).drag(*stroke)
    notes = bellmaze.solve(bellmaze.load(room.world())).notes
    expect(room.page.locator(".notice")).to_contain_text(
        next(note.text for note in notes if note.kind == kind)
    )


def test_the_learner_learns_from_the_arrow_keys(room):
    room.press("Drive")
    for key in ["ArrowRight"] * 4 + ["ArrowDown"] * 3:
        room.page.keyboard.press(key)
    room.expect_step(7).press("Back").page.keyboard.press("ArrowDown")
    q = room.expect_step(7).table("Q")
    assert (q["0,0"]["right"], q["0,0"]["down"], q["2,4"]["down"]) == (-0.5, 0, 5)


def test_a_painted_policy_shows_its_exact_value_and_can_be_predicted(room):
    room.press("Policy").drag((0, 0), (0, 4), (3, 4))
    by_hand = -(1 - 0.9**6) / 0.1 + 10 * 0.9**6
    expect(room.page.locator(".hint")).to_contain_text(f"The start is worth {by_hand:.3g}")
    room.drag((0.4, 0))
    assert room.table("Values")["0,0"] < by_hand
    room.press("Undo", "Predict it").advance(7 * 400)
    assert room.table("Values")["0,0"] == pytest.approx(by_hand, abs=0.01)


def test_touch_lands_on_the_right_cell_at_any_zoom(visit, server):
    link = server.link(world={"rows": ["S" + "." * 59] + ["." * 60] * 38 + ["." * 59 + "G"]})
    app = visit(link, width=390, height=844, has_touch=True, is_mobile=True, device_scale_factor=3).press(
        "Wall"
    )
    fingers = app.page.context.new_cdp_session(app.page)
    painted = set()
    for cell in [(20, 30), (19, 29), (21, 31), (20, 28)]:
        before = app.point(0, 1)[0] - app.point(0, 0)[0]
        app.page.touchscreen.tap(*app.point(*cell))
        painted.add(cell)
        x, y = app.point(20, 30)
        for kind, gap in [("touchStart", 20), ("touchMove", 30), ("touchMove", 40), ("touchEnd", None)]:
            points = [{"x": x + side * gap, "y": y, "id": side + 1} for side in (-1, 1)] if gap else []
            fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        app.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        assert app.point(0, 1)[0] - app.point(0, 0)[0] > 1.4 * before
    grid = app.settle().world()["rows"]
    assert {(r, c) for r, row in enumerate(grid) for c, cell in enumerate(row) if cell == "#"} == painted
