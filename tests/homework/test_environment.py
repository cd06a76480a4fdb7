import subprocess
import sys
from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.toy_text.frozen_lake import generate_random_map
from gymnasium.utils.env_checker import check_env

import bellmaze
from bellmaze.world.presets import presets


def value_iteration(P, gamma):
    """DP homework, on a P table alone."""
    V = [0.0] * len(P)
    while True:
        old = V
        V = [
            max(sum(p * (r + gamma * old[to] * (not done)) for p, to, r, done in P[s][a]) for a in P[s])
            for s in range(len(P))
        ]
        if np.allclose(V, old, rtol=0, atol=1e-10):
            return np.array(V)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", presets())
def test_every_preset_passes_check_env_and_its_p_table_gives_the_exact_values(name):
    world = bellmaze.load(name).replace(gamma=0.7)
    env = bellmaze.make_env(world)
    check_env(env)
    np.testing.assert_allclose(value_iteration(env.P, 0.7), bellmaze.solve(world).to_numpy(), atol=1e-6)


@pytest.mark.parametrize("imports", ["bellmaze, gymnasium", "gymnasium, bellmaze"])
def test_the_id_is_registered_in_either_order_of_imports(imports):
    code = f"import sys, {imports}; gymnasium.spec('bellmaze/World-v0'); assert 'numba' not in sys.modules"
    subprocess.run([sys.executable, "-W", "error", "-c", code], check=True)


def test_gymnasium_makes_and_renders_it():
    env = gymnasium.make("bellmaze/World-v0", world={"rows": ["S#", ".G"]}, render_mode="ansi")
    assert env.reset(seed=0) == (0, {"state": 0})
    assert env.step(1) == (1, -1, False, False, {"state": 1})
    assert env.render() == "S#\n@G\n"
    assert env.unwrapped.state_names == ["0,0", "1,0", "1,1"]
    assert env.unwrapped.P[2][0] == [(1, 2, 0, True)]


def test_a_cut_is_not_an_ending():
    env = bellmaze.make_env({"rows": ["SG"], "step_limit": 1})
    for action, flags in [(2, (False, True)), (3, (True, False))]:
        env.reset()
        assert env.step(action)[2:4] == flags


def test_the_layout_changes_on_time_and_a_seed_turns_it_back():
    env = bellmaze.make_env({"rows": ["S#G"], "changes": [{"at_step": 2, "rows": ["S.G"]}]})
    for _ in range(2):
        env.reset(seed=0)
        assert env.P[0][3] == [(1, 0, -1, False)]
        assert [env.step(3)[0] for _ in range(4)] == [0, 0, 1, 2]
        assert env.P[0][3] == [(1, 1, -1, False)]


def test_a_wall_that_lands_on_the_agent_cuts_the_episode():
    env = bellmaze.make_env({"rows": ["S.G"], "changes": [{"at_step": 1, "rows": ["S#G"]}]})
    env.reset()
    assert env.step(3)[2:4] == (False, True)


def test_any_move_takes_an_exit():
    env = bellmaze.make_env({"rows": ["SE"], "tiles": {"E": {"exit_reward": 3}}})
    assert env.state_names == ["0,0", "0,1", "end"]
    assert list(env.P[1].values()) == [[(1, 2, 3, True)]] * 4


def test_an_action_that_a_state_lacks_is_masked_and_does_as_its_first():
    env = bellmaze.make_env({"states": {"a": {"x": [[1, "b", 1]]}, "b": {"y": [[1, "a", 2]]}}, "start": "a"})
    assert env.reset()[1]["action_mask"].tolist() == [1, 0]
    assert env.step(1)[:2] == (1, 1)


def test_the_tiger_is_heard_rightly_85_times_in_100():
    env = bellmaze.make_env("tiger")
    env.reset(seed=0)
    heard = Counter(env.step(env.action_names.index("listen"))[0] for _ in range(3000))
    assert max(heard.values()) / 3000 == pytest.approx(0.85, abs=0.02)


@pytest.mark.parametrize("action", [-1, 4, 1.5, "up", None, [1]])
def test_a_bad_action_is_refused(action):
    env = bellmaze.make_env("cliff")
    env.reset()
    with pytest.raises(bellmaze.InputError, match="from 0 to 3"):
        env.step(action)


LAKES = [
    {"is_slippery": False},
    {},
    {"success_rate": 0.8, "reward_schedule": (10, -7, -1)},
    {"success_rate": 1.0, "reward_schedule": (0, 0, -1)},
    {"success_rate": 0.0, "reward_schedule": (-1, 2, 0.5)},
]


@pytest.mark.parametrize("seed", range(10))
def test_random_lakes_are_mazes_with_gymnasiums_own_values(seed):
    lake = gymnasium.make(
        "FrozenLake-v1", desc=generate_random_map(2 + seed // 2, seed=seed), **LAKES[seed % 5]
    )
    world = bellmaze.load(lake)
    assert [row.replace(".", "F") for row in world.document.rows] == [
        b"".join(r).decode() for r in lake.unwrapped.desc
    ]
    assert world.document.step_limit == 100
    np.testing.assert_allclose(
        bellmaze.solve(world).to_numpy(), value_iteration(lake.unwrapped.P, 0.9), atol=1e-6
    )


@pytest.mark.parametrize("slippery", [False, True])
def test_cliff_walking_is_a_maze(slippery):
    cliff = gymnasium.make("CliffWalking-v1", is_slippery=slippery)
    assert bellmaze.load(cliff).document.rows == presets()["cliff"].world["rows"]
    assert bellmaze.check(cliff, values=value_iteration(cliff.unwrapped.P, 0.9), tolerance=1e-6)


def test_taxi_is_a_graph():
    taxi = gymnasium.make(next(name for name in gymnasium.registry if name.startswith("Taxi")))
    values = bellmaze.solve(bellmaze.load(taxi)).to_numpy()
    np.testing.assert_allclose(values[:500], value_iteration(taxi.unwrapped.P, 0.9), atol=1e-6)


def test_a_lake_that_was_tampered_with_is_a_graph():
    lake = gymnasium.make("FrozenLake-v1")
    lake.unwrapped.P[9][2] = [(1.0, 14, 0.5, False)]
    world = bellmaze.load(lake)
    assert "states" in world.to_dict()
    np.testing.assert_allclose(
        bellmaze.solve(world).to_numpy(), value_iteration(lake.unwrapped.P, 0.9), atol=1e-6
    )


def test_sampled_transitions_match_gymnasiums_table():
    lake = gymnasium.make("FrozenLake-v1", success_rate=0.6)
    env, seen = bellmaze.make_env(lake), Counter()
    env.reset(seed=0)
    for action in [0, 1, 2, 3] * 2000:
        env.s = 6
        seen[action, env.step(action)[:3]] += 1 / 2000
    expected = {(a, (to, r, done)): p for a in range(4) for p, to, r, done in lake.unwrapped.P[6][a]}
    assert seen == pytest.approx(expected, abs=0.035)


def test_what_cannot_be_read_is_named():
    with pytest.raises(bellmaze.InputError, match="CartPole-v1 has no P table"):
        bellmaze.load(gymnasium.make("CartPole-v1"))
    lake = gymnasium.make("FrozenLake-v1")
    lake.unwrapped.P[3][1] = [(1.0, 2)]
    with pytest.raises(bellmaze.InputError, match=r"P\[3\]\[1\]"):
        bellmaze.load(lake)
