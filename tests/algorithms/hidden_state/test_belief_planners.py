import json

import numpy as np
import pytest

import bellmaze
from bellmaze import InputError, Run
from bellmaze.progress import Job, Stopped

PLANNERS = ["qmdp", "point-based"]


def planned(world, name="point-based", **parameters):
    return Run(world, name, **parameters).advance(sweeps=3000).to_dict()


@pytest.mark.parametrize("seed", range(3))
def test_tiger_is_worth_what_sarsop_finds(seed):
    result = planned("tiger", seed=seed)
    assert result["converged"]
    assert 19.37 < result["start_value"] <= 19.371369


def test_qmdp_hopes_to_see_the_tiger_after_listening_once():
    assert planned("tiger", "qmdp")["start_value"] == pytest.approx(-1 + 0.95 * 200, abs=1e-3)


@pytest.mark.parametrize("name", PLANNERS)
def test_a_maze_is_observed_from_the_start_even_with_no_discount(name):
    # Three cells give themselves away. From the two that look alike, one guess in two costs two moves.
    assert planned("aliased-gridworld", name)["start_value"] == pytest.approx((8 + 10 + 8 + 9 + 7) / 5)
    assert planned("short-corridor", name)["start_value"] == pytest.approx(-3)


@pytest.mark.parametrize("name", PLANNERS)
def test_a_graph_is_not_observed_before_its_first_action(name):
    def guesses(right, wrong):
        return {right: [[1, "end", 1]], wrong: [[1, "end", 0]]}

    seen = {"a": {"a": 1}, "b": {"b": 1}}
    world = {
        "states": {"a": guesses("x", "y"), "b": guesses("y", "x"), "end": {}},
        "observations": {"x": seen, "y": seen},
    }
    assert planned(world, name)["start_value"] == pytest.approx(0.5)
    world["states"]["b"] = guesses("z", "x")  # now the actions on offer give the state away
    assert planned(world, name)["start_value"] == pytest.approx(1)


def test_an_episode_that_goes_on_is_evidence():
    # Blind, on either side of the goal. Right ends one half; the other is then two moves away.
    world = {"rows": ["SG.S"], "sight": "none", "gamma": 1, "moves": ["left", "right"]}
    assert planned(world)["start_value"] == pytest.approx((10 + 8) / 2)


def expectimax(belief, T, Z, R, gamma, depth):
    """Over all histories, a level at a time. Beliefs stay unnormalised, which scales their values."""
    if depth == 0:
        return np.zeros(len(belief))
    after = np.einsum("bs,ast,ato->baot", belief, T, Z)
    ahead = expectimax(after.reshape(-1, T.shape[1]), T, Z, R, gamma, depth - 1).reshape(after.shape[:3])
    return (belief @ R.T + gamma * ahead.sum(axis=2)).max(axis=1)


@pytest.mark.parametrize("seed", range(4))
def test_random_problems_against_a_search_of_all_histories(seed):
    rng, names = np.random.default_rng(seed), "abcd"
    T, Z, R = rng.dirichlet([0.3] * 4, (2, 4)), rng.dirichlet([0.5] * 2, (2, 4)), rng.uniform(-1, 1, (2, 4))
    world = {
        "states": {
            name: {f"go{a}": [[p, to, R[a, s]] for p, to in zip(T[a, s], names, strict=True)] for a in (0, 1)}
            for s, name in enumerate(names)
        },
        "observations": {
            f"go{a}": {name: {"x": Z[a, s, 0], "y": Z[a, s, 1]} for s, name in enumerate(names)}
            for a in (0, 1)
        },
        "gamma": 0.4,
    }
    best = expectimax(np.full((1, 4), 0.25), T, Z, R, 0.4, depth=9)[0]
    assert planned(world)["start_value"] == pytest.approx(best, abs=1e-3)
    assert planned(world, "qmdp")["start_value"] >= best - 1e-3


@pytest.mark.parametrize("name", PLANNERS)
@pytest.mark.parametrize(
    "world",
    [
        "lecture-maze",
        "cliff",
        "student-mdp",
        {"rows": ["S.+", "..-"], "tiles": {"+": {"exit_reward": 1}, "-": {"exit_reward": -1}}, "slip": 0.2},
        {"rows": ["S.G"], "gamma": 0},
        {"rows": ["S.G"], "tiles": {"G": {"reward": -1, "terminal": True}}, "step_reward": 0, "gamma": 1},
    ],
)
def test_a_world_seen_in_full_gets_its_exact_solution(name, world):
    exact, result = bellmaze.solve(bellmaze.load(world)).to_dict(), planned(world, name)
    assert result["converged"]
    assert result["values"] == pytest.approx(exact["values"], abs=1e-3)
    assert result["start_value"] == pytest.approx(exact["start_value"], abs=1e-3)
    assert result["policy"] == exact["policy"]


def test_with_no_discount_a_trap_spoils_only_the_plans_that_risk_it():
    states = {
        "a": {"x": [[0.5, "a", -1], [0.5, "b", -1]], "y": [[1, "trap", 0]]},
        "b": {"x": [[1, "trap", 0]], "y": [[1, "end", 5]]},
        "trap": {"x": [[1, "trap", -1]]},
        "end": {},
    }
    world = {"states": states, "start": "a", "gamma": 1}
    assert planned(world)["values"] == pytest.approx({"a": 3, "b": 5, "trap": "-inf", "end": 0}, abs=1e-3)
    dark = {state: {"dark": 1} for state in states}
    run = Run(world | {"observations": {"x": dark, "y": dark}}, "point-based").advance(sweeps=3000)
    assert run.to_dict()["start_value"] == "-inf"
    json.dumps([run.to_dict(), run.explain()], allow_nan=False)


def test_the_first_backup_of_tiger_by_hand():
    # Listening for ever is worth −20, and every first vector is that plan's.
    shown = Run("tiger", "point-based").advance().explain()
    assert (shown["state"], shown["action"]) == ("tiger-left", "open-right")
    assert [shown[key] for key in ("before", "target", "after")] == pytest.approx([-20, -9, -9], abs=1e-5)
    assert [line["value"] for line in shown["sums"]] == pytest.approx([-20, -119, -9], abs=1e-5)


def test_values_rise_and_stay_below_those_of_qmdp():
    run, ceiling = Run("foggy-lecture-maze", "point-based", beliefs=30), planned("foggy-lecture-maze", "qmdp")
    history = [list(run.advance(sweeps=1).to_dict()["values"].values()) for _ in range(15)]
    assert (np.diff(history, axis=0) >= 0).all()
    assert (np.array(history[-1]) <= np.array(list(ceiling["values"].values())) + 1e-5).all()
    assert run.to_dict()["start_value"] < ceiling["start_value"]
    assert run.to_dict()["beliefs"] == 27 + 30


def test_trial_walks_are_replayed_exactly():
    whole, pieces = (
        Run("foggy-lecture-maze", "point-based", seed=5),
        Run("foggy-lecture-maze", "point-based", seed=5),
    )
    for _ in range(100):
        pieces.advance(steps=7).explain()
    whole.advance(steps=900).seek(700)
    assert (whole.to_dict(), whole.explain()) == (pieces.to_dict(), pieces.explain())


def test_an_edited_world_is_planned_anew_and_a_new_threshold_is_not():
    run = Run("tiger", "point-based").advance(sweeps=3000)
    assert run.edit(threshold=1e-7).to_dict()["start_value"] > 19.37
    poorer = run.world.replace(gamma=0.75)
    assert run.edit(poorer).advance(sweeps=3000).to_dict()["start_value"] == pytest.approx(1.933, abs=1e-3)


def test_an_edit_that_is_called_off_leaves_the_plan_as_it_was():
    run, job = Run("tiger", "point-based").advance(sweeps=3), Job()
    before, job.stopped = run.to_dict(), True
    with pytest.raises(Stopped):
        job.run(lambda: run.edit(run.world.replace(gamma=0.75)))
    assert run.to_dict() == before
    assert run.advance(sweeps=2).to_dict() == Run("tiger", "point-based").advance(sweeps=5).to_dict()


def test_endless_gains_in_fog_are_refused():
    with pytest.raises(InputError, match="Lower gamma"):
        Run(bellmaze.load("tiger").replace(gamma=1), "point-based")


def test_too_many_states_that_look_alike_are_refused():
    world = {"rows": ["." * 40] * 39 + ["." * 39 + "G"], "sight": "none"}
    with pytest.raises(InputError, match=r"1,599 states look alike. The limit is 1,000,000"):
        Run(world, "point-based")
    run = Run("foggy-lecture-maze", "point-based").advance(steps=5)
    with pytest.raises(InputError, match="look alike"):
        run.edit(world)
    assert run.advance().steps == 6
