"""Faults known from other solvers, each cut down to a world that can be worked by hand."""

import json

import numpy as np
import pytest
from pytest import approx

import bellmaze
from bellmaze.exact import action_values, evaluate_model

WAITING = {"rows": ["S.G"], "moves": ["stay", "left", "right"], "step_reward": 0, "gamma": 1}


def solved(document):
    return json.loads(json.dumps(bellmaze.solve(bellmaze.load(document)).to_dict(), allow_nan=False))


def evaluated(document, policy):
    return bellmaze.evaluate(bellmaze.load(document), policy).to_dict()


def graph(gamma=1, **states):
    return {"states": states | {"end": {}}, "start": "a", "gamma": gamma}


def go(reached, reward):
    return {"go": [[1, reached, reward]]}


def test_equal_paths_share_the_policy():
    result = solved({"rows": ["S..", "...", "..G"]})
    assert result["values"]["0,0"] == approx(4.58)
    assert result["policy"]["0,0"] == {"down": 0.5, "right": 0.5}


def test_a_sealed_cell_does_not_spoil_the_others():
    world = {"rows": ["S.G#."], "gamma": 1}
    assert solved(world)["values"] == approx({"0,0": 9, "0,1": 10, "0,2": 0, "0,4": "-inf"})
    assert evaluated(world, "random")["values"] == approx({"0,0": -1, "0,1": 3, "0,2": 0, "0,4": "-inf"})


def test_the_policy_arrives_when_waiting_is_free():
    result = solved(WAITING)
    assert result["values"] == approx({"0,0": 10, "0,1": 10, "0,2": 0})
    assert evaluated(WAITING, result["policy"])["values"] == approx(result["values"])
    assert set(evaluated(WAITING, {"0,0": {"stay": 1}, "0,1": {"stay": 1}})["values"].values()) == {0}


def test_never_arriving_can_be_best():
    result = solved(WAITING | {"tiles": {"G": {"reward": -1, "terminal": True}}})
    assert set(result["values"].values()) == {0}


def test_a_reward_that_must_be_paid_back_is_not_counted():
    result = solved(graph(a={"wait": [[1, "a", 0]]} | go("b", 1), b=go("end", -2)))
    assert result["values"]["a"] == 0


@pytest.mark.parametrize(
    "states",
    [
        {"a": {"one": [[1, "end", 0.3]], "two": [[1, "b", 0.1]]}, "b": go("end", 0.2)},
        {
            "a": {"one": [[1, "end", 0]], "two": [[1, "b", 0]]},
            "b": go("c", 0.1),
            "c": go("d", 0.2),
            "d": go("end", -0.3),
        },
        {
            "a": {"one": [[1, "b", -1]], "two": [[1, "c", -1]]},
            "b": go("end", 0),
            "c": go("d", -0.1),
            "d": go("e", -0.2),
            "e": go("end", 0.3),
        },
    ],
)
def test_rounding_does_not_split_a_tie(states):
    assert solved(graph(**states))["policy"]["a"] == {"one": 0.5, "two": 0.5}


def test_rounding_brought_in_by_one_action_does_not_split_the_others():
    risky = [[0.7, "b", 0], [0.2, "a", 0], [0.1, "end", 0]]
    world = graph(
        0.9,
        a={"wait": [[1, "a", 0]], "risk": risky} | go("c", 0),
        b={"wait": [[1, "b", -1]]} | go("end", 0),
        c={"wait": [[1, "c", 0]]},
    )
    assert set(solved(world)["policy"]["a"]) == {"wait", "risk", "go"}


@pytest.mark.parametrize("gamma", [0.99, 0.999, 0.999999])
def test_values_that_rise_together_are_followed_to_the_end(gamma):
    values = solved(graph(gamma, a=go("b", 1), b=go("a", 1)))["values"]
    assert values == approx({"a": 1 / (1 - gamma), "b": 1 / (1 - gamma), "end": 0}, abs=1e-6)


@pytest.mark.parametrize(("gamma", "first"), [(0, -1), (0.9, 8), (1, 9)])
def test_the_goal_pays_once_at_any_discount(gamma, first):
    assert solved({"rows": ["S.G"], "gamma": gamma})["values"] == approx({"0,0": first, "0,1": 10, "0,2": 0})


def test_slips_into_a_wall_add_up():
    q = solved({"rows": ["SG"], "slip": 0.2, "gamma": 1})["q"]["0,0"]
    assert q == approx({"right": 9.75, "up": 8.875, "down": 8.875, "left": 8.75})


def test_a_cliff_does_not_end_the_episode():
    result = solved({"rows": ["...", "SCG"], "tiles": {"C": {"reward": -100, "send_to": "S"}}, "gamma": 1})
    assert (result["values"]["1,0"], result["q"]["1,0"]["right"]) == approx((7, -93))
    assert "1,1" not in result["values"]


def test_chances_that_add_up_only_roughly():
    outcomes = [[0.7, "end", 1], [0.2, "end", 2], [0.1, "end", 3]]
    assert solved(graph(0.9, a={"go": outcomes}))["start_value"] == approx(1.4)


@pytest.mark.parametrize(("back", "value"), [(-0.9, "inf"), (-1, 0.5), (-1.1, "-inf")])
def test_the_gain_of_a_loop_decides_its_value(back, value):
    assert solved(graph(a=go("b", 1), b=go("a", back)))["start_value"] == approx(value)


@pytest.mark.parametrize(("loss", "value"), [(-1, "inf"), (-2, 3), (-3, "-inf")])
def test_a_fork_between_endless_gain_and_endless_loss(loss, value):
    result = solved(
        graph(a={"go": [[0.5, "up", 3], [0.5, "down", 3]]}, up=go("up", 2), down=go("down", loss))
    )
    assert (result["start_value"], result["q"]["a"]["go"]) == approx((value, value))


def test_a_tied_action_that_would_lose_value_is_left_out():
    result = solved(graph(a={"wait": [[1, "a", 0]]} | go("b", -1), b=go("a", 1)))
    assert result["q"]["a"] == approx({"wait": 0, "go": 0})
    assert result["policy"]["a"] == {"wait": 1}


def test_the_lookahead_never_gives_nan():
    fork = {"even": [[0.5, "up", 1], [0.5, "down", 3]], "odd": [[0.4, "up", 0], [0.6, "down", 0]]}
    states = {"a": fork | {"safe": [[1, "a", 1]]}, "up": go("up", 1), "down": go("down", -1)}
    values = np.array([4, np.inf, -np.inf, 0])
    assert action_values(bellmaze.load(graph(**states)).model, values)[0].tolist() == [2, -np.inf, 5, 0]
    assert action_values(bellmaze.load(graph(0, **states)).model, values)[0].tolist() == [2, 0, 1, 0]


def test_solve_takes_whatever_load_does():
    assert bellmaze.solve("cliff").start_value == -13
    assert bellmaze.evaluate({"rows": ["SG"]}, {"0,0": {"right": 1}}).start_value == pytest.approx(10)


def test_bad_input_is_named():
    world = bellmaze.load({"rows": ["S.G"]})
    with pytest.raises(bellmaze.InputError, match="Did you mean 'rows'"):
        bellmaze.solve({"rows": ["S.G"], "row": 1})
    with pytest.raises(bellmaze.InputError, match="Did you mean 'random'"):
        bellmaze.evaluate(world, "randm")
    with pytest.raises(bellmaze.InputError, match="shape"):
        evaluate_model(world.model, np.ones((2, 2)))
    with pytest.raises(bellmaze.InputError, match=r"policy\.0,0"):
        evaluate_model(world.model, np.full((4, 4), np.nan))
