"""Small random worlds, rich in ties, free loops and traps, against exact arithmetic."""

import random

import pytest

import bellmaze
from bellmaze.exact import evaluate_model, undiscounted
from tests.exact.reference import Reference, limit

GAMMAS = [0, 0.5, 0.9, 0.999, 0.999999, 1]
CHANCES = [[1], [1], [1], [0.5, 0.5], [0.1, 0.9], [0.7, 0.2, 0.1]]
REWARDS = [[-1, 0, 0, 1], [-2, -1], [0, 0, 0, -1], [0.1, 0.2, -0.3, 0, -0.1], [-3, -1, 0, 1, 2]]


def random_graph(rng, gamma):
    names, rewards = "abcde"[: rng.randint(1, 5)], rng.choice(REWARDS)
    targets = [*names, *["end"] * rng.randint(0, 2)]
    states = {
        name: {
            action: [[p, rng.choice(targets), rng.choice(rewards)] for p in rng.choice(CHANCES)]
            for action in rng.sample("uvwxyz", rng.choice([1, 2, 2, 3]))
        }
        for name in names
    }
    return {"states": states | {"end": {}}, "gamma": gamma}


def random_maze(rng, gamma):
    cells = rng.sample(["S", *rng.choices("......##GGRHcCJEx", k=11)], 12)
    return {
        "rows": ["".join(cells[i : i + 4]) for i in (0, 4, 8)],
        "tiles": {
            "H": {"terminal": True, "reward": -10},
            "c": {"reward": rng.choice([0.5, 1, 2, [[0.5, 1], [0.5, -1]]])},
            "C": {"send_to": "S", "reward": -20},
            "J": {"jump": {"to": "S", "reward": rng.choice([0, 3])}},
            "E": {"exit_reward": rng.choice([-1, 1])},
            "x": {"swap": {"left": "right", "right": "left"}},
        },
        "moves": rng.choice([["up", "down", "left", "right"], ["stay", "up", "down", "left", "right"]]),
        "step_reward": rng.choice([-1, -1, 0, -0.04]),
        "bump_reward": rng.choice([None, None, 0, -2]),
        "slip": rng.choice([0, 0, 0.2, 2 / 3]),
        "wind": rng.choice([None, None, [0, 1, -1, 0]]),
        "gusts": rng.random() < 0.5,
        "gamma": gamma,
    }


def close_to(values):
    return pytest.approx([limit(value) for value in values], abs=1e-6, rel=0)


def assert_matches(solution, reference, values):
    assert solution.values.tolist() == close_to(values)
    assert [solution.start_value] == close_to([reference.mean(values)])
    for s, q in reference.q(values).items():
        assert solution.q[s, list(q)].tolist() == close_to(q.values())
        best, shown = max(q.values()), {a for a in q if solution.policy[s, a]}
        assert [limit(q[a]) for a in shown] == close_to([best] * len(shown))
        assert shown >= {a for a in q if q[a] == best}
    assert all(note.text for note in solution.notes)


def check(document, optimum):
    world = bellmaze.load(document)
    reference, solution = Reference(world.model), bellmaze.solve(world)
    values = optimum(reference)
    assert_matches(solution, reference, values)
    assert evaluate_model(world.model, solution.policy).values.tolist() == close_to(values)
    assert_matches(bellmaze.evaluate(world), reference, reference.random())


@pytest.mark.parametrize("gamma", GAMMAS)
def test_graphs_match_the_best_of_all_policies(gamma):
    for seed in range(150 if gamma == 1 else 30):
        check(random_graph(random.Random(seed), gamma), Reference.enumerate)


@pytest.mark.parametrize("gamma", GAMMAS)
def test_mazes_match_policy_iteration_in_fractions(gamma):
    for seed in range(30 if gamma == 1 else 10):
        check(random_maze(random.Random(seed), gamma), Reference.iterate)


def test_looking_ahead_as_in_huge_worlds_finds_the_best_of_all_policies(monkeypatch):
    """With γ = 0 for the first guess, the improvements have all the work to do."""
    monkeypatch.setattr(undiscounted, "HUGE", 0)
    solve_bounded = undiscounted.solve_bounded
    monkeypatch.setattr(undiscounted, "solve_bounded", lambda rules, _, layouts: solve_bounded(rules, 0.0))
    for seed in range(100):
        check(random_graph(random.Random(seed), 1), Reference.enumerate)
