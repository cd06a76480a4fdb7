"""Drawing, stepping, rewinding and playing, as in a first lecture."""

import base64
import io
import re

import numpy as np
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

import bellmaze
from tests.browser.driving import Server

LECTURE = bellmaze.load("lecture-maze")


def test_draw_step_rewind_and_play_to_the_optimal_path(app):
    app.press("Wall").drag((2, 3), (2, 4))
    drawn = app.world()
    assert drawn["rows"] == ["S#.....", ".#.##R.", "...##..", "R#...#.", "...#..G"]

    app.press("Step", "Step", "Step").expect_step(3)
    run = bellmaze.Run(drawn, "q-learning").advance(steps=3)
    assert app.table("Q") == run.to_dict()["q"]
    app.press("Back").expect_step(2)
    assert app.table("Q") == run.seek(2).to_dict()["q"]

    app.page.get_by_label("Speed", exact=True).press("End")
    app.press("Play")
    expect(app.page.get_by_text("step").locator("b").first).to_contain_text(",")
    expect(app.button("Play")).to_have_count(0)
    while app.step < 20_000:
        app.page.wait_for_timeout(20)
    app.press("Pause")
    policy, best = app.table("Policy"), bellmaze.solve(bellmaze.load(drawn)).to_dict()["policy"]
    for cell in ("0,0", "1,0", "2,0", "2,1", "2,2", "3,2", "3,3", "3,4", "4,4", "4,5"):
        assert policy[cell] == best[cell]

    app.page.get_by_label("Timeline").fill("3")
    app.expect_step(3)
    assert app.table("Q") == run.seek(3).to_dict()["q"]
    app.press("Reset").expect_step(0)
    assert app.world() == drawn

    app.page.get_by_role("button", name="Open:").click()
    app.press("My experiments").page.get_by_role("button", name="Q-learning, step 3").click()
    app.expect_step(3).page.get_by_label("Timeline").fill("20000")
    assert app.expect_step(20_000).table("Q") == run.advance(steps=20_000 - 3).to_dict()["q"]


def test_the_equation_shows_the_engines_numbers_and_the_choice(app):
    app.advance(670)
    told = bellmaze.Run(LECTURE, "q-learning").advance(steps=670).explain()
    update = app.page.get_by_label("The last update")
    expect(update.locator(".numbers")).to_contain_text("".join(term["text"] for term in told["numbers"]))
    expect(update).to_contain_text(told["choice"]["how"].capitalize())
    expect(update.locator("[aria-live]")).to_have_text(f"Step 670. {told['text']}")
    expect(app.page.get_by_role("img", name="Total reward per episode")).to_have_accessible_name(
        re.compile(r"Q-learning: \S+ at 1, .* optimal policy: 1$")
    )

    run = bellmaze.Run(LECTURE, "q-learning").advance(steps=670)
    while (choice := run.explain()["choice"])["how"] != "explored" or choice["chance"] < 0.9:
        run.advance(steps=1)
    app.advance(run.steps - 670)
    expect(update).to_contain_text("Explored, but drew the greedy action")


def test_the_diagram_fits_under_an_equation_that_wraps(visit, server):
    app = visit(server.link(world=LECTURE.to_dict() | {"step_reward": -123.45}, step=300), 1920, 1080)
    expect(app.page.get_by_role("img", name="Backup diagram")).to_be_visible()
    assert app.page.locator(".update .scroll").evaluate("part => part.scrollHeight - part.clientHeight") == 0


def test_a_planner_shows_each_actions_sum_and_stops_when_converged(app):
    app.choose("Algorithm", "value-iteration").press("Sweep").expect_step(27)
    expect(app.page.locator(".sums tr")).to_have_count(4)
    expect(app.page.locator(".sums tr.best")).to_contain_text("= 10")
    app.page.get_by_label("Speed", exact=True).press("End")
    app.press("Play")
    expect(app.page.get_by_text("Converged after")).to_be_visible()
    app.drag((4, 4))
    expect(app.page.get_by_label("Inspector", exact=True)).to_contain_text("worth 8 · exact 8")


def test_keys_drive_the_transport(app):
    for key, step in [("ArrowRight", 1), (".", 2), ("ArrowLeft", 1), ("End", 2), ("Home", 0)]:
        app.page.keyboard.press(key)
        app.expect_step(step)
    app.page.keyboard.press("e")
    app.expect_step(bellmaze.Run(LECTURE, "q-learning").advance(episodes=1).steps)
    app.page.keyboard.press("r")
    app.expect_step(0).page.keyboard.press(" ")
    expect(app.button("Pause")).to_be_visible()
    expect(app.page.locator(".update [aria-live]")).to_be_empty()
    app.page.keyboard.press(" ")
    expect(app.button("Play")).to_be_visible()


def test_a_reload_and_a_restart_come_back_to_the_same_step(visit):
    server = Server()
    try:
        app = visit(server.url).advance(500).press("Wall").drag((0, 3)).advance(300)
        before = app.world(), app.table("Q")
        app.page.reload()
        app.settle().expect_step(800)
        assert (app.world(), app.table("Q")) == before

        server.stop()
        expect(app.page.get_by_text("The connection is lost")).to_be_visible()
        app.press("Wall").page.mouse.click(*app.point(4, 0))
        server.start()
        expect(app.page.get_by_text("The connection is lost")).to_have_count(0)
        app.settle().expect_step(800)
        assert app.world()["rows"] == [*before[0]["rows"][:4], "#..#..G"]
        assert app.table("Q")["2,2"] == before[1]["2,2"]
    finally:
        server.stop()


def test_monte_carlo_updates_are_walked_one_visit_at_a_time(app):
    app.choose("Algorithm", "mc-prediction").press("Episode")
    run = bellmaze.Run(LECTURE, "mc-prediction").advance(episodes=1)
    count = run.explain()["updates"]
    app.press("Back", "Back").expect_step(run.steps)
    expect(app.page.get_by_label("The last update")).to_contain_text(f"{count - 2} of {count}")
    assert app.table("Values")[run.explain(-1)["state"]] == 0
    app.press("Step", "Step").expect_step(run.steps)
    assert app.table("Values") == run.to_dict()["values"]


def test_run_until_stops_at_an_optimal_policy(app):
    app.press("Run until", "Run until optimal")
    expect(app.page.get_by_text("the greedy path from the start is optimal")).to_be_visible()
    assert bellmaze.Run(LECTURE, "q-learning").advance(steps=app.step).score()["optimal"]


def test_compared_boards_share_a_timeline_and_can_share_their_episodes(app):
    app.advance(400).press("Compare")
    expect(app.page.locator("[data-step='400']")).to_have_count(2)
    app.page.get_by_label("Feed them the very same episodes").click()
    app.settle().page.get_by_role("button", name="SARSA").first.click()
    led = app.settle().download("Episodes as CSV")
    app.page.get_by_role("button", name="Q-learning").first.click()
    assert app.settle().download("Episodes as CSV") == led
    assert (
        led.count(b"\n") == 1 + bellmaze.Run(LECTURE, "sarsa", alpha=0.5).advance(400).to_dict()["episodes"]
    )


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize(("width", "height"), [(1366, 768), (390, 844)])
def test_nothing_overflows_and_axe_finds_nothing_serious(visit, scheme, width, height):
    app = visit(width=width, height=height, color_scheme=scheme).advance(300)
    for opener in (None, "Edit world", "Share"):
        if opener:
            app.press(opener)
        assert app.serious_findings() == []
        assert app.page.evaluate("document.documentElement.scrollWidth") == width
        if opener:
            app.close_dialog()


@pytest.mark.parametrize("side", [6, 20, 45, 90])
def test_repainting_only_what_changed_gives_the_same_picture(visit, server, side):
    world = bellmaze.generate("obstacles", side, side).to_dict()
    app = visit(
        server.link(world=world, step=300 * side, view={"wedges": side < 10}), device_scale_factor=1.25
    )
    app.press(*["Step"] * 8, "Wall").drag((1, 1), (1, 3)).press("Step", "Back")

    def pixels():
        address = app.board.locator("canvas").first.evaluate("canvas => canvas.toDataURL()")
        return imread(io.BytesIO(base64.b64decode(address.partition(",")[2])))

    patched = pixels()
    app.press("Arrows", "Arrows")
    assert np.mean(np.abs(patched - pixels()) > 0.15) < 1e-4


def test_a_phone_on_its_side_shows_the_whole_board(visit):
    app = visit(width=844, height=390, has_touch=True, is_mobile=True)
    assert app.point(4.5, 0)[1] < app.button("Play").bounding_box()["y"]
    assert app.page.evaluate("document.documentElement.scrollWidth") == 844


def test_a_hidden_chart_outlasts_a_change_of_its_axes(app):
    app.press("Error").advance(3000)  # far enough for a log axis
    chart = app.page.get_by_role("img", name="RMS error by step")
    expect(chart).to_have_attribute("aria-label", re.compile(r"at [23]\d{3}$"))
    app.press("Settings").page.get_by_label("Timeline", exact=True).fill("3")
    app.expect_step(3).press("Settings")
    expect(chart).to_have_attribute("aria-label", re.compile(r"at 3\b"))
