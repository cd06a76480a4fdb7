import numpy as np
import pytest
from scipy.special import softmax

import bellmaze
from bellmaze import Run
from bellmaze.algorithms.display import display_of
from bellmaze.algorithms.display.exhibits import Focus
from bellmaze.exact import evaluate_model
from bellmaze.notation import number
from bellmaze.runs.objective import with_objective
from tests.algorithms.approximation.solving import solves

CHOICE = {"states": {"a": {"win": [[1, "end", 4]], "lose": [[1, "end", 0]]}, "end": {}}, "start": "a"}
SMALL = {"rows": ["S.R", "..G"], "slip": 0.2, "gamma": 0.7}


def objective(run):
    board = run.timeline.boards[0]
    exhibits = with_objective(display_of(board).exhibits(Focus()), board, run.monitor.evaluator(0))
    return [text for item in exhibits if item.title == "The objective" for _, text in item.facts]


def distribution(run):
    return display_of(run.timeline.boards[0]).layers()["distribution"].compute()


def mean_gradient_and_exact(name, **parameters):
    """From random weights, with a step so small that the policy stays where it is."""
    run = Run(SMALL, name, alpha=1e-10, **parameters)
    board, model = run.timeline.boards[0], run.world.model
    theta = board.tables.theta.current[:] = np.random.default_rng(1).normal(
        0, 0.5, len(board.tables.theta.current)
    )

    def J(theta):
        return evaluate_model(
            model, softmax(board.approximator.architectures["theta"].evaluate(theta), axis=1)
        ).start_value

    exact = np.array([J(theta + h) - J(theta - h) for h in 1e-5 * np.eye(len(theta))]) / 2e-5
    run.advance(episodes=60_000)
    return (board.tables.theta.current - theta) / 1e-10 / 60_000, exact


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("reinforce", {"baseline": False}),
        ("reinforce", {}),
        ("reinforce", {"features": "coordinates"}),
        ("qac", {"beta": 0.005}),
        ("actor-critic", {"beta": 0.005}),
    ],
)
def test_the_mean_sampled_gradient_is_the_exact_one(name, parameters):
    sampled, exact = mean_gradient_and_exact(name, gamma_t=True, **parameters)
    assert np.linalg.norm(sampled - exact) < 0.06 * np.linalg.norm(exact)


def test_without_the_discount_it_is_another_direction():
    sampled, exact = mean_gradient_and_exact("reinforce")
    assert np.linalg.norm(sampled - exact) > np.linalg.norm(exact)


def test_a_networks_update_follows_the_gradient_of_log_pi():
    run = Run(SMALL, "actor-critic", approximator="network", hidden=[5, 4], alpha=0.5).advance(steps=200)
    board = run.timeline.boards[0]
    theta = board.tables.theta.current.copy()
    run.advance()
    step = board.episode()[1][-1]

    def log_pi(theta):
        return np.log(
            softmax(board.approximator.architectures["theta"].evaluate(theta)[step["s"]])[step["a"]]
        )

    gradient = np.array([log_pi(theta + h) - log_pi(theta - h) for h in 1e-6 * np.eye(len(theta))]) / 2e-6
    delta = board.state.td_errors[step["s"]]
    expected = 0.5 * delta * gradient / max(1, gradient @ gradient)
    assert board.tables.theta.current - theta == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize(
    ("name", "parameters", "preference", "value"),
    [
        ("reinforce", {"baseline": False}, 0.1 * 4 / 2, 0),
        ("reinforce", {}, 0.1 * (4 - 1) / 2, 2.5),
        ("actor-critic", {}, 0.1 * (4 - 1) / 2, 2.5),
        ("qac", {}, 0.1 * 1 / 2, 1 + 1.5 / (1 + np.exp(-0.1))),  # by Q before its own update
    ],
)
def test_one_update_by_hand(name, parameters, preference, value):
    result = Run(CHOICE, name, alpha=0.1, beta=0.5, initial_value=1, **parameters).drive("win").to_dict()
    assert result["preferences"]["a"] == pytest.approx({"win": preference, "lose": -preference})
    assert result["values"]["a"] == pytest.approx(value)


def test_softmax_does_not_overflow():
    world = CHOICE | {"states": {"a": {"win": [[1, "end", 1e6]], "lose": [[1, "end", 0]]}, "end": {}}}
    result = Run(world, "reinforce", alpha=1).advance(episodes=200).to_dict()
    assert (result["policy"]["a"], result["episodes"]) == ({"win": 1}, 200)


@pytest.mark.parametrize("baseline", [True, False])
def test_reinforce_finds_the_short_corridors_best_chance(baseline):
    for seed in range(3):
        run = Run("short-corridor", "reinforce", seed, baseline=baseline).advance(steps=200_000)
        [chances] = run.to_dict()["policy"].values()
        assert chances["right"] == pytest.approx(2 - 2**0.5, abs=0.04)


@pytest.mark.parametrize("name", ["reinforce", "qac", "actor-critic"])
def test_the_defaults_solve_mazes(name):
    for seed in range(2):
        assert solves(bellmaze.load("lecture-maze"), name, seed)
        assert solves(bellmaze.generate("obstacles", 7, 7, seed=500 + seed), name, seed)


def test_an_episodic_objective_is_the_value_of_the_start():
    world = {
        "states": {
            "a": {"on": [[1, "b", 0]], "off": [[1, "end", 1]]},
            "b": {"go": [[1, "end", 10]]},
            "end": {},
        }
    }
    run = Run(world | {"start": "a", "gamma": 0.5}, "reinforce")
    assert objective(run) == ["3", "5"]
    assert distribution(run) == pytest.approx([0.8, 0.2, 0])


def test_a_continuing_objective_is_the_average_reward():
    run = Run("lecture-chain", "actor-critic")  # d = dP solved by hand; entering A pays 1
    assert distribution(run) == pytest.approx(np.array([17, 25, 6]) / 48)
    assert objective(run) == ["0.354", "0.354"]


@pytest.mark.parametrize("memory", [0, 1])
def test_in_fog_the_objective_is_what_the_agent_can_really_earn(memory):
    run = Run("tiger", "actor-critic", memory=memory).advance(steps=3000)
    assert objective(run) == [number(run.score()["greedy_value"]), "200"]
