"""What Dyna-Q and prioritized sweeping know, and show of it."""

import numpy as np
import pytest

from bellmaze import Run
from bellmaze.algorithms.display import display_of

MODELS = ["dyna-q", "prioritized-sweeping"]
CORRIDOR = {"rows": ["S..G"], "step_reward": 0}


def edges(run):
    board = run.timeline.boards[0]
    space = board.setting.space
    return {(space.name(s), space.actions[a], space.name(to)) for s, a, to in display_of(board).model_edges()}


@pytest.mark.parametrize("name", MODELS)
def test_one_episode_is_planned_back_to_the_start(name):
    run = Run(CORRIDOR, name, alpha=1, planning_steps=50).drive("right", "right", "right")
    assert run.to_dict()["values"] == pytest.approx({"0,0": 8.1, "0,1": 9, "0,2": 10, "0,3": 0})
    layers, shown = display_of(run.timeline.boards[0]).layers(), run.explain()
    assert layers["model"].compute()[:3].tolist() == [0.25] * 3
    assert layers["imagined"].compute().sum() == (150 if name == "dyna-q" else 3)
    assert shown["imagined"]
    assert {mark["slot"] for mark in shown["marks"]} >= {0, 1, 2}


@pytest.mark.parametrize("name", MODELS)
def test_the_model_is_wrong_until_the_agent_finds_out(name):
    run = Run(CORRIDOR, name).drive("right", "left").edit(CORRIDOR | {"rows": ["S#.G"]})
    assert edges(run) == {("0,0", "right", "0,1"), ("0,1", "left", "0,0")}
    assert edges(run.drive("right")) == {("0,0", "right", "0,0"), ("0,1", "left", "0,0")}


@pytest.mark.parametrize("name", MODELS)
def test_a_resize_forgets_only_the_moves_that_are_gone(name):
    run = Run({"rows": ["S..", "..G"]}, name).drive("down", "right", "up", "right")
    run.edit({"rows": ["S.", "..", ".G"], "moves": ["right", "down", "left"]})
    assert edges(run) == {("0,0", "down", "1,0"), ("1,0", "right", "1,1")}
    assert run.advance(episodes=200).score()["optimal"]


@pytest.mark.parametrize("name", MODELS)
def test_only_the_bonus_finds_the_shortcut(name):
    """Sutton and Barto, Example 8.3: the long way takes 16 steps, and the shortcut 10."""

    def shortest(kappa):
        parameters = {"alpha": 1, "epsilon": 0.1, "planning_steps": 50, "kappa": kappa}
        runs = [Run("shortcut-maze", name, seed=seed, **parameters).advance(steps=6000) for seed in range(5)]
        return np.median([min(run.to_dict()["lengths"]) for run in runs])

    assert (shortest(0), shortest(0.001)) == (16, 10)


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("preset", ["four-by-three", "frozenlake-4x4"])
def test_the_defaults_learn_a_slippery_world(name, preset):
    scores = [Run(preset, name, seed=seed).advance(episodes=3000).score() for seed in range(5)]
    assert np.median([float(score["greedy_value"]) for score in scores]) > scores[0]["optimal_value"] - 0.03
