import numpy as np
import pytest

import bellmaze
from bellmaze import InputError, Run
from bellmaze.fog import freeze
from bellmaze.fog.comparison import aliased_comparison


@pytest.mark.parametrize("seed", range(3))
def test_in_the_aliased_gridworld_chance_beats_greed_and_memory_beats_chance(seed):
    run = bellmaze.restore(aliased_comparison(seed).model_dump())
    greedy, stochastic, remembering = (freeze(run, board=board) for board in range(3))
    assert greedy.start_value == -np.inf
    assert greedy.stuck >= 0.4
    assert 6.5 < stochastic.start_value <= 7.2  # a fair coin in the two cells: (6 + 7 + 10 + 7 + 6) / 5
    assert remembering.start_value == pytest.approx(8.4)  # the best that any agent can do here
    assert stochastic.stuck == remembering.stuck == 0


def test_an_agent_that_sees_its_state_is_judged_as_evaluate_would():
    run = Run({"rows": ["..R", ".#G"], "slip": 0.2}, "q-learning").advance(steps=30)
    exact, verdict = bellmaze.evaluate(run.world, run.to_dict()["policy"]).to_dict(), freeze(run).to_dict()
    assert verdict["start_value"] == pytest.approx(exact["start_value"], abs=1e-5)
    assert verdict["values"] == pytest.approx({s: exact["values"][s] for s in verdict["values"]}, abs=1e-5)


def test_an_untrained_agent_acts_at_random_whatever_it_remembers():
    world = bellmaze.load(
        {"rows": ["S.G"], "sight": "walls", "sensor_noise": 0.1, "moves": ["left", "right"]}
    )
    verdict = freeze(Run(world, "q-learning", memory=1))
    assert verdict.start_value == pytest.approx(bellmaze.evaluate(world, "random").start_value, abs=1e-5)


def test_memory_of_two_steps_solves_the_short_corridor():
    run = Run("short-corridor", "q-learning", memory=2, alpha=0.1).advance(steps=20_000)
    assert freeze(run).start_value == pytest.approx(-3)


def test_nobody_is_stuck_in_a_world_that_has_no_end():
    frozen = freeze(Run("tiger", "q-learning").advance(steps=1000)).to_dict()
    assert (frozen["continuing"], frozen["stuck"]) == (True, 0)
    circling = freeze(Run("short-corridor", "q-learning", alpha=0.1).advance(steps=100_000)).to_dict()
    assert (circling["continuing"], circling["stuck"]) == (False, 1)


@pytest.mark.parametrize("planner", ["qmdp", "point-based"])
def test_a_planner_is_frozen_too(planner):
    frozen = freeze(Run("tiger", planner).advance(sweeps=1000)).to_dict()
    assert frozen["values"] == pytest.approx({"tiger-left": 19.3714, "tiger-right": 19.3714}, abs=1e-3)


def test_only_a_run_can_be_frozen():
    with pytest.raises(InputError, match="expected a Run"):
        freeze("tiger")
