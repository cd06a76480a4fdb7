import json

import numpy as np
import pytest

import bellmaze
from bellmaze.chains import chain
from tests.published import assert_answers, checks


def from_matrix(P, **fields):
    states = {
        str(i): {"step": [[p, str(j), j] for j, p in enumerate(row) if p]}
        for i, row in enumerate(np.asarray(P).tolist())
    }
    return bellmaze.load({"states": states, "start": "0"} | fields)


def test_the_lecture_chain_settles_on_17_25_and_6_in_48():
    found = chain(bellmaze.load("lecture-chain"))
    assert found.stationary() == pytest.approx({"A": 17 / 48, "B": 25 / 48, "C": 6 / 48}, abs=1e-15)
    assert found.distribution(2) == pytest.approx({"A": 0.45, "B": 0.43, "C": 0.12})
    assert found.explain().startswith("Irreducible")
    path = found.sample(100_000, seed=1)
    assert path.states.count("B") / 100_001 == pytest.approx(25 / 48, abs=0.01)
    assert path.rewards == [state == "A" for state in path.states[1:]]
    assert found.sample(10, seed=1).states == path.states[:11]


@pytest.mark.parametrize(
    ("name", "check"),
    [
        case
        for case in checks(lambda check: check["ask"] == "values" and "sweeps" not in check)
        if case.id.startswith(("lecture-chain", "student"))
    ],
)
def test_published_values(name, check):
    assert_answers(chain(bellmaze.load(name), check.get("policy", "optimal")).to_dict(), check)


def test_the_student_mdp_becomes_a_reward_process_by_hand():
    world = bellmaze.load("student-mdp")
    found = chain(world).to_dict()
    assert found["P"]["class3"] == pytest.approx({"class1": 0.1, "class2": 0.2, "class3": 0.2, "asleep": 0.5})
    assert found["R"] == {"facebook": -0.5, "class1": -1.5, "class2": -1, "class3": 5.5, "asleep": 0}
    assert chain(world, action="study").to_dict()["P"]["class3"] == {"asleep": 1}
    assert chain(world).values(0) == found["R"]


def test_the_random_walk_ends_on_the_right_in_sixths():
    found = chain(bellmaze.load("random-walk-graph"))
    for sixths, state in enumerate("ABCDE", 1):
        assert found.stationary(state)["right"] == pytest.approx(sixths / 6)
        assert found.values()[state] == pytest.approx(sixths / 6)
    assert found.explain().startswith("Absorbing: 2 states")


def test_the_vending_machine_beats_the_slot_machine():
    assert bellmaze.solve(bellmaze.load("vending-or-slot")).to_dict()["q"]["one coin"] == pytest.approx(
        {"vending": 1, "slot": 0.75}
    )


@pytest.mark.parametrize("seed", range(40))
def test_sparse_random_chains_against_dense_powers(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(1, 9)
    P = np.zeros((n, n))
    for row in P:
        row[rng.integers(n, size=rng.integers(1, 3))] = rng.uniform(0.5, 1)
    P /= P.sum(axis=1, keepdims=True)
    found = chain(from_matrix(P))
    lazy = np.linalg.matrix_power((np.eye(n) + P) / 2, 2**14)  # has the same long run, and no period
    for i in range(n):
        assert list(found.stationary(str(i)).values()) == pytest.approx(lazy[i], abs=1e-9)
    assert list(found.distribution(7).values()) == pytest.approx(np.linalg.matrix_power(P, 7)[0])
    inverse = np.linalg.inv(np.eye(n) - 0.9 * P)
    assert list(found.values().values()) == pytest.approx(inverse @ P @ np.arange(n), abs=1e-6)
    assert found.resolvent().solve(np.eye(n)[0]) == pytest.approx(inverse[:, 0])
    closed = found.to_dict()["classes"]
    assert {int(s) for group in closed for s in group["states"]} == set(np.flatnonzero(np.diag(lazy) > 1e-9))
    for group in closed:
        i = int(group["states"][0])
        returns = [t for t in range(1, 40) if np.linalg.matrix_power(P, t)[i, i]]
        assert group["period"] == np.gcd.reduce(returns)


def test_a_periodic_chain_cycles_and_says_so():
    found = chain(from_matrix(np.roll(np.eye(3), 1, axis=1), gamma=1))
    assert found.distribution(301) == {"0": 0, "1": 1, "2": 0}
    assert "multiple of 3 steps" in found.explain()
    assert found.resolvent() is None
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["values"]["0"] == "inf"


def test_rare_moves_keep_their_digits():
    found = chain(from_matrix([[1 - 4e-15, 1e-15, 3e-15], [0, 1, 0], [0, 0, 1]]))
    assert found.stationary() == pytest.approx({"0": 0, "1": 0.25, "2": 0.75}, abs=1e-12)


def test_a_long_slope_piles_up_geometrically():
    n = 600
    P = 0.9 * np.eye(n, k=1) + 0.1 * np.eye(n, k=-1)
    P[0, 0], P[-1, -1] = 0.1, 0.9
    shares = list(chain(from_matrix(P)).stationary().values())
    assert shares[-3:] == pytest.approx([8 / 729, 8 / 81, 8 / 9])


def test_a_tangled_graph_is_stationary_under_its_own_matrix():
    rng = np.random.default_rng(0)
    states = {str(i): {"go": [[0.25, str(j), 0] for j in rng.integers(3000, size=4)]} for i in range(3000)}
    found = chain(bellmaze.load({"states": states}))
    shares = np.array(list(found.stationary().values()))
    assert shares @ found.P == pytest.approx(shares, abs=1e-12)
    assert shares.sum() == pytest.approx(1)


def test_a_maze_has_no_rows_for_walls_and_one_for_its_exits():
    world = bellmaze.load({"rows": ["SE#"], "tiles": {"E": {"exit_reward": 1}}, "moves": ["right"]})
    assert chain(world).to_dict()["P"] == {"0,0": {"0,1": 1}, "0,1": {"end": 1}, "end": {"end": 1}}
    again = chain(world, restart=True)
    assert again.stationary() == pytest.approx(dict.fromkeys(["0,0", "0,1", "end"], 1 / 3))
    assert again.values() == chain(world).values()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda world: chain("lecture-chian"), "lecture-chain"),
        (lambda world: chain(world, "optimum"), "Did you mean 'optimal'"),
        (lambda world: chain(world, action="stop"), "unknown action"),
        (lambda world: chain(world).stationary("D"), "unknown state"),
        (lambda world: chain(world).sample(10**9), "steps: should be a whole number"),
        (lambda world: chain(world).distribution(1.5), "steps: should be a whole number"),
        (lambda world: chain(world).values(float("nan")), "gamma"),
        (lambda _: chain(bellmaze.load({"rows": [".G" * 30] * 60}), restart=True), "restart: 1,800 terminal"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(bellmaze.InputError, match=message):
        call(bellmaze.load("lecture-chain"))
