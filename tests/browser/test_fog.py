import pytest
from playwright.sync_api import expect

import bellmaze
from bellmaze.fog import Walk


@pytest.fixture
def fog(visit, server):
    def open_on(world, algorithm="point-based", parameters=None, size=(), scheme="light", **view):
        link = server.link(
            world=bellmaze.load(world).to_dict(),
            algorithm=algorithm,
            parameters=parameters or {},
            view={"page": "fog", "fog": view},
        )
        return visit(link, *size, color_scheme=scheme)

    return open_on


def history(app):
    return app.page.get_by_role("list", name="The history")


def test_a_walk_by_key_button_and_tap_is_the_one_of_python_and_survives_a_link(fog, visit):
    app, walk = fog("foggy-lecture-maze", "q-learning", seed=2), Walk("foggy-lecture-maze", seed=2)
    app.page.keyboard.press("ArrowUp")
    app.settle().press("Move: left", "Move: left", "Undo move")
    row, column = map(int, walk.step("up").step("left").state.split(","))
    box = app.board.bounding_box()
    cell = box["width"] / 7
    app.board.click(position={"x": (column + 1.4) * cell, "y": (row + 0.5) * cell})
    text = walk.step("right").explain()["text"]
    expect(app.page.get_by_text(text)).to_be_visible()
    listed = app.page.locator(".fog-working tbody th").all_inner_texts()
    assert listed == sorted(line["state"] for line in walk.explain()["suspects"])

    best = walk.explain()["suspects"][0]
    share = f"{best['posterior']:.0%}"
    assert f">{share}<" in app.download("SVG").decode()
    app.page.get_by_role("button", name="As a table : The belief").press("Enter")
    expect(app.page.get_by_role("dialog").get_by_role("row", name=best["state"])).to_contain_text(share)
    app.close_dialog()
    expect(visit(app.link()).page.get_by_text(text)).to_be_visible()


def test_the_fog_is_let_in_and_a_planner_finds_the_goal(app):
    app.press("Fog", "Let the fog in", "Point-based")
    expect(app.page.get_by_text("converged in")).to_be_visible()
    assert (app.world()["sight"], app.world()["sensor_noise"]) == ("walls", 0.1)
    app.page.clock.install()
    app.press("Let it act")
    for _ in range(60):
        if app.page.get_by_text("The episode has ended", exact=True).is_visible():
            break
        app.page.clock.run_for(700)
        app.settle()
    expect(history(app).get_by_role("listitem").last).to_contain_text("+10")


def test_both_planners_value_the_tiger(fog):
    app = fog("tiger")
    planner = app.page.get_by_role("region", name="Planner")
    expect(planner).to_contain_text("worth 19.37 · converged")
    expect(planner.locator("[aria-current=true]")).to_contain_text("listen")
    app.press("Take its move")
    expect(app.page.get_by_role("definition").filter(has_text="85%")).to_be_visible()
    app.press("QMDP")
    expect(planner).to_contain_text("worth 19.37, though it expects 189 · converged")


def test_the_state_is_a_position_an_observation_or_a_history(fog):
    app = fog("aliased-gridworld", "q-learning", tab="state")
    table, marked = (
        app.page.get_by_role("region", name="The state and its table"),
        history(app).locator(".in-state"),
    )
    app.advance(200)
    expect(table).to_contain_text("4 states in its table")
    expect(marked).to_have_count(1)
    app.press("Position").advance(200)
    expect(table).to_contain_text("5 states in its table")
    app.press("With memory").expect_step(0)
    assert app.world()["sight"] == "walls"
    while history(app).get_by_role("listitem").count() < 4:
        app.press("Step")
    expect(marked).to_have_count(3)  # O, A and O


def test_position_keeps_the_tigers_observations_through_a_reload(fog):
    app = fog("tiger").press("State", "Try it with Q-learning", "Position")
    app.page.reload()
    expect(app.settle().button("Position")).to_have_attribute("aria-pressed", "true")
    app.press("Observation")
    assert app.world() == bellmaze.load("tiger").to_dict()


def test_a_planner_joins_the_learner_and_a_board_set_aside_outlasts_a_link(fog, visit):
    app = fog("tiger", "sarsa", {"alpha": 0.25})
    planner = app.page.get_by_role("region", name="Planner")
    expect(planner).to_contain_text("beside SARSA")
    for name, worth in ("Point-based", "19.37"), ("QMDP", "19.37, though it expects 189"):
        app.press(name)
        expect(planner).to_contain_text(f"{worth} · converged")
    app.press("State")
    expect(app.page.get_by_label("α step size, exactly")).to_have_value("0.25")

    other = visit(app.press("Compare", "Board").link()).press("Compare")
    expect(other.page.locator(".rivals .chip")).to_have_text(["SARSA", "QMDP"])


def test_a_table_past_its_limit_stops_the_run(fog):
    app = fog("foggy-lecture-maze", "q-learning", {"memory": 12}, tab="state")
    app.press("Run until").enter("more steps:", 1_000_000)
    app.page.get_by_role("button", name="Run until more steps").click()
    expect(app.page.get_by_text("limit of 250,000 states, so the run stops")).to_be_visible()
    expect(app.button("Play")).to_be_visible()


def test_the_aliased_comparison_takes_one_click(fog):
    app = fog("lecture-maze", "q-learning", tab="compare").press("Train, freeze and evaluate")
    verdicts = app.page.locator(".fog-verdict")
    expect(verdicts).to_contain_text(["stuck for ever", "every episode ends", "8.4"])


@pytest.mark.parametrize(("scheme", "size"), [("light", (1366, 768)), ("dark", (390, 844))])
def test_nothing_overflows_and_axe_finds_nothing_serious(fog, scheme, size):
    app = fog("foggy-lecture-maze", "q-learning", {"memory": 1}, size, scheme, moves=["up", "left"])
    for buttons in ["State", "Step", "Step"], ["Aliasing", "Train, freeze and evaluate"], ["Walk", "QMDP"]:
        app.press(*buttons)
        assert app.serious_findings() == []
        width, height = app.page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]")
        assert width <= size[0]
        assert height <= size[1] or size[0] < 860
