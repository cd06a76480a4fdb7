import json

import numpy as np
import pytest
from threadpoolctl import threadpool_info

import bellmaze
from bellmaze import Run
from bellmaze.algorithms.approximation.threads import one_thread
from bellmaze.algorithms.display import display_of
from tests.algorithms.approximation.solving import solves

MAZE = {"rows": ["S..#", ".R..", "...G"], "slip": 0.2, "step_limit": 25}
# Sutton and Barto, 11.2. Six dashed actions make the random policy the book's behaviour policy.
UPPER = [f"upper {i}" for i in range(1, 7)]
MOVES = {f"dashed {i}": [[1, state, 0]] for i, state in enumerate(UPPER, 1)} | {"solid": [[1, "lower", 0]]}
BAIRD = {"states": dict.fromkeys([*UPPER, "lower"], MOVES), "start": "upper 1", "gamma": 0.99}
OFF_POLICY = {
    "policy": {state: {"solid": 1} for state in BAIRD["states"]},
    "behaviour": "random",
    "initial_value": 3,
}


@pytest.mark.parametrize(
    ("name", "tabular", "parameters"),
    [
        ("gradient-mc", "mc-prediction", {"visit": "every"}),
        ("gradient-mc", "mc-prediction", {"visit": "first"}),
        ("semi-gradient-td", "td-prediction", {}),
        ("semi-gradient-sarsa", "sarsa", {"epsilon": 0.2}),
        ("semi-gradient-sarsa", "sarsa", {"memory": 2}),
    ],
)
def test_one_hot_features_give_the_numbers_of_the_table(name, tabular, parameters):
    shared = parameters | {"alpha": 0.3, "initial_value": 2, "seed": 5}
    ours = Run(MAZE, name, features="one-hot", **shared).advance(steps=3000).to_dict()
    theirs = Run(MAZE, tabular, **shared).advance(steps=3000).to_dict()
    assert all(ours[key] == theirs[key] for key in ("values", "q", "returns"))


def test_dqn_stripped_of_everything_is_q_learning():
    bare = {"replay": False, "fixed_targets": False, "optimizer": "sgd", "approximator": "linear"}
    shared = {"alpha": 0.3, "epsilon": 0.2, "initial_value": 2}
    ours, theirs = Run(MAZE, "dqn", **bare, **shared), Run(MAZE, "q-learning", **shared)
    assert ours.advance(steps=3000).to_dict()["q"] == theirs.advance(steps=3000).to_dict()["q"]


@pytest.mark.parametrize("double", [False, True])
def test_targets_come_from_the_network_of_the_last_sync(double):
    run = Run(MAZE, "dqn", double=double, sync_every=50, alpha=0.02, batch_size=200)
    board = run.timeline.boards[0]
    fixed, online, _ = (run.advance(steps=steps).timeline.boards[0].q() for steps in (100, 40, 1))
    batch = board.tables.batch
    chosen = (online if double else fixed).argmax(axis=1)[batch["s_next"]]
    ahead = np.where(batch["s_next"] < 0, 0, fixed[batch["s_next"], chosen])
    assert (online.argmax(axis=1) != fixed.argmax(axis=1)).any()
    assert batch["target"] == pytest.approx(batch["r"] + 0.9 * ahead)


@pytest.mark.parametrize("approximator", ["linear", "network", "tree", "neighbours"])
def test_fitted_q_finds_the_exact_action_values(approximator):
    world = bellmaze.load({"rows": ["S..#", ".R..", "...G"]})
    run = Run(world, "fitted-q", approximator=approximator, features="one-hot", epsilon=1)
    assert run.advance(steps=2500).score()["rms_error"] < (0.2 if approximator == "network" else 1e-4)


@pytest.mark.parametrize("approximator", ["tree", "neighbours"])
def test_scikit_learn_takes_many_sparse_features(approximator):
    run = Run("windy", "fitted-q", approximator=approximator, features="one-hot").advance(steps=100)
    assert run.explain()["after"] == pytest.approx(-1)


def test_replay_approaches_the_least_squares_fit():
    run = Run(MAZE, "replay-prediction", features="coordinates", alpha=0.002, batch_size=16)
    board = run.advance(steps=20_000).timeline.boards[0]
    x, pairs, acting = (
        board.approximator.features.matrix().toarray(),
        display_of(board).stored,
        board.setting.space.acting,
    )
    best = x @ np.linalg.lstsq(x[pairs["s"]], pairs["r"])[0]
    assert display_of(board).best_fit() == pytest.approx(best, abs=1e-5)
    assert board.values()[acting] == pytest.approx(best[acting], abs=0.4)


@pytest.mark.parametrize("name", ["gradient-mc", "semi-gradient-td", "replay-prediction"])
@pytest.mark.parametrize("approximator", ["linear", "network"])
def test_prediction_finds_the_values_of_the_random_walk(name, approximator):
    run = Run("random-walk", name, approximator=approximator).advance(steps=20_000)
    assert run.score()["rms_error"] < 0.12  # from 0.55


def test_importance_sampling_finds_the_values_of_a_policy_that_is_not_followed():
    run = Run(
        {"rows": ["S..", "..G"]}, "semi-gradient-td", features="one-hot", policy="optimal", behaviour="random"
    )
    assert run.advance(steps=20_000).score()["rms_error"] < 1e-6


def test_bairds_counterexample_diverges_and_rewinds():
    run = Run(BAIRD, "semi-gradient-td", features="baird", **OFF_POLICY)
    early = run.advance(steps=100).to_dict()
    last = run.advance(steps=100_000).to_dict()
    assert last["diverged"] and run.explain()["heading"] == "Diverged"
    assert run.seek(100).to_dict() == early
    assert run.seek(last["steps"]).to_dict() == last


@pytest.mark.parametrize("cure", [{"features": "one-hot"}, {"behaviour": "policy"}])
def test_bairds_counterexample_needs_all_three_of_the_triad(cure):
    run = Run(BAIRD, "semi-gradient-td", **{"features": "baird"} | OFF_POLICY | cure)
    values = run.advance(steps=100_000).to_dict()["values"]
    assert abs(values["lower"]) < 0.01
    assert max(map(abs, values.values())) < 3


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("dqn", {"optimizer": "sgd", "alpha": 1, "hidden": [16] * 4}),
        ("gradient-mc", {"approximator": "network", "alpha": 1, "hidden": [16] * 4}),
        ("reinforce", {"approximator": "network", "alpha": 1, "beta": 1, "hidden": [16] * 4}),
    ],
)
def test_divergence_leaves_only_numbers_that_can_be_drawn(name, parameters):
    run = Run(MAZE | {"step_reward": -1e12}, name, **parameters).advance(steps=2000)
    board = run.timeline.boards[0]
    assert board.finished == "diverged"
    assert np.isfinite(board.values().astype(np.float32)).all()
    assert not any(np.isinf(layer.compute()).any() for layer in display_of(board).layers().values())
    json.dumps([run.to_dict(), run.explain()], allow_nan=False)


@pytest.mark.parametrize(("name", "seeds"), [("fitted-q", 1), ("dqn", 1), ("semi-gradient-sarsa", 3)])
def test_the_defaults_solve_mazes(name, seeds):
    for seed in range(seeds):
        assert solves(bellmaze.load("lecture-maze"), name, seed)
        assert solves(bellmaze.generate("obstacles", 7, 7, seed=500 + seed), name, seed)


@pytest.mark.parametrize("seed", [504, 508])
def test_qac_finds_the_end_of_a_long_corridor(seed):
    assert solves(bellmaze.generate("perfect", 7, 7, seed=seed), "qac", seed)


def test_dqn_solves_the_qmaze():
    assert solves(bellmaze.load("qmaze-8x8"), "dqn", 0)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("semi-gradient-sarsa", {"features": "aggregation"}),
        ("semi-gradient-sarsa", {"features": "one-hot", "memory": 1}),
        ("semi-gradient-sarsa", {"features": "aggregation", "memory": 1}),
        ("dqn", {}),
        ("fitted-q", {}),
        ("qac", {}),
    ],
)
def test_a_wider_maze_with_other_moves_keeps_what_was_learned(name, parameters):
    run = Run(MAZE, name, **parameters).advance(steps=300)
    before = run.to_dict()["q"]
    wider = {"rows": [f"{row}." for row in MAZE["rows"]], "moves": ["stay", "right", "left", "down", "up"]}
    after = run.edit(MAZE | wider).to_dict()["q"]
    for state, row in before.items():
        assert {action: after[state][action] for action in row} == pytest.approx(row)


def test_an_edit_keeps_the_memories_that_still_make_sense():
    run = Run({"rows": ["S..", "..G"]}, "dqn").drive("right", "right", "left", "down", "right")
    board = run.edit({"rows": ["S.", ".G"], "moves": ["down", "right"]}).timeline.boards[0]
    assert display_of(board).stored.tolist() == [(0, 1, 1, -1), (1, 0, 3, -1), (3, 1, -1, 10)]


def test_blas_has_one_thread_until_the_last_run_leaves():
    def threads():
        return [pool["num_threads"] for pool in threadpool_info() if "scipy.libs" in pool["filepath"]]

    Run(MAZE, "dqn").advance()
    before = threads()
    with one_thread:
        Run(MAZE, "dqn").advance()
        assert threads() == [1] * len(before)
    assert threads() == before
