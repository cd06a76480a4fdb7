"""The figures on screen are the evaluator's, under the right words."""

import json

import pytest
from playwright.sync_api import expect

import bellmaze


@pytest.fixture
def opened(visit, server):
    def open_on(world, **experiment):
        return visit(server.link(world=bellmaze.load(world).to_dict(), **experiment))

    return open_on


def test_the_strip_has_the_return_and_the_chart_the_total_reward(opened):
    edits = [{"at_step": step, "move": "right"} for step in range(4)]
    app = opened({"rows": ["S...G"], "gamma": 0.5}, edits=edits, step=4)
    expect(app.page.locator(".strip .total")).to_contain_text("= −0.5return")
    expect(app.page.get_by_role("list", name="The episode")).to_contain_text("+ 0.125 × 10")
    chart = app.page.get_by_role("region", name="Progress")
    expect(chart).to_contain_text("Total reward")
    expect(chart).not_to_contain_text("eturn")


def test_episode_follows_the_selected_board(opened):
    app = opened("lecture-maze", rivals=[{"algorithm": "mc-control"}], view={"board": 1})
    app.press("Episode")
    app.expect_step(bellmaze.Run("lecture-maze", "mc-control").advance(episodes=1).steps)
    expect(app.page.locator(".counter")).to_contain_text("episodes 1")


def test_a_planner_stands_beside_learners_in_a_world_without_an_end(opened):
    parameters = {"alpha": 0.1, "memory": 2}
    rivals = [{"algorithm": "sarsa", "parameters": {"memory": 8}}]
    view = {"page": "fog", "fog": {"tab": "compare"}}
    app = opened("tiger", parameters=parameters, rivals=rivals, step=50_000, view=view).press("Add a planner")
    verdicts = app.page.locator(".fog-verdict")
    expect(verdicts).to_contain_text(["exact", "sampled episodes", "19.37"])
    expect(verdicts).to_contain_text(["this world has no end"] * 3)


def test_a_sampled_value_says_so_under_the_chart(opened):
    app = opened("foggy-lecture-maze", parameters={"memory": 3}, step=2, view={"chart": "value"})
    expect(app.page.get_by_role("region", name="Progress")).to_contain_text("within ± 0.1")


def test_a_study_is_watched_with_its_varied_values(opened):
    study = {"shown": "own", "methods": [{"algorithm": "sarsa"}], "vary": "alpha", "values": [0.05, 0.9]}
    app = opened("lecture-maze", view={"page": "study", "study": study | {"seeds": 2, "length": 5}})
    app.press("Watch it on the board")
    expect(app.board).to_be_visible()
    saved = json.loads(app.download("Experiment file"))
    assert [method["parameters"]["alpha"] for method in [saved, *saved["rivals"]]] == [0.05, 0.9]


def test_a_tree_claims_only_what_it_draws(opened):
    app = opened("maximization-bias", view={"page": "chains", "chains": {"tab": "tree"}})
    expect(app.page.locator(".tally p")).to_have_text(["11leaves", "1state reached"])
    deep = opened("lecture-maze", view={"page": "chains", "chains": {"tab": "tree", "depth": 30}})
    expect(deep.page.get_by_role("region", name="Board")).to_contain_text("Share of leaves")


def test_a_lessons_number_comes_when_the_board_has_it(visit, server):
    app = visit(f"{server.url}#lesson=temporal-difference&scene=3")
    words = app.page.locator(".scene-words")
    expect(words).to_contain_text("just 0.0923 of its true 5.9", timeout=30_000)
    assert app.step == 36
