"""What a policy is worth, against answers that are known from elsewhere."""

import itertools

import numpy as np
import pytest

import bellmaze
from bellmaze import Run
from bellmaze.algorithms import registry
from bellmaze.fog import Walk, freeze
from bellmaze.runs.evaluation import beliefs, histories

TIGER_OPTIMUM = 19.3714  # Cassandra, Kaelbling and Littman's world, at γ = 0.95
# What is heard depends on the action, and `b` offers no `left`, although it can sound like `a`.
ECHO = {
    "states": {
        "a": {"left": [[0.7, "b", 1], [0.3, "a", -1]], "right": [[0.5, "c", 0], [0.5, "end", 2]]},
        "b": {"right": [[0.6, "a", 3], [0.4, "c", 0]], "wait": [[1, "b", -1]]},
        "c": {"left": [[1, "a", -2]], "right": [[0.8, "b", 1], [0.2, "end", 5]]},
        "end": {},
    },
    "start": {"a": 0.6, "c": 0.4},
    "observations": {
        "left": {"a": {"x": 0.8, "y": 0.2}, "b": {"x": 0.4, "y": 0.6}},
        "right": {"a": {"x": 1}, "b": {"x": 0.5, "y": 0.5}, "c": {"x": 0.3, "y": 0.7}, "end": {"x": 1}},
        "wait": {"b": {"y": 1}},
    },
    "gamma": 0.8,
}
NOISY = {"rows": ["S.R", ".#G"], "sight": "walls", "sensor_noise": 0.15, "slip": 0.2}


def by_recursion(run):
    """The value of a frozen learner in a graph, from the documents alone, by iterating Bellman's equation."""
    world, result = run.world.to_dict(), run.to_dict()
    memory = result["parameters"]["memory"]

    def chances(state, history):
        name = " ".join(history)
        offered = list(world["states"][state])
        if "preferences" in result:
            weights = {a: result["policy"].get(name, {}).get(a, 1) for a in offered}
        else:
            q = {a: result["q"].get(name, {}).get(a, 0) for a in offered}
            weights = {a: float(q[a] == max(q.values())) for a in offered}
        return {a: weight / sum(weights.values()) for a, weight in weights.items()}

    first = {(state, ("(nothing)",)): chance for state, chance in world["start"].items()}
    nodes, edges = list(first), {}
    for state, history in nodes:
        edges[state, history] = []
        for a, chance in chances(state, history).items():
            for p, after, r in world["states"][state][a]:
                heard = world["observations"][a][after] if world["states"][after] else {"": 1}
                for o, z in heard.items():
                    node = (after, (*history, f"—{a}→", o)[-2 * memory - 1 :])
                    edges[state, history].append((chance * p * z, r, node))
                    if o and node not in nodes:
                        nodes.append(node)
    values = {}
    for _ in range(120):
        values = {
            node: sum(p * (r + world["gamma"] * values.get(after, 0)) for p, r, after in edges[node])
            for node in nodes
        }
    return sum(chance * values[node] for node, chance in first.items())


@pytest.mark.parametrize(
    ("algorithm", "memory", "steps"),
    [*itertools.product(["q-learning"], [0, 1, 2], [15, 3000]), ("reinforce", 0, 3000)],
)
def test_a_learner_is_worth_what_bellmans_equation_over_its_histories_says(algorithm, memory, steps):
    run = Run(ECHO, algorithm, memory=memory).advance(steps=steps)
    assert run.score()["greedy_value"] == pytest.approx(by_recursion(run), abs=1e-6)
    assert "margin" not in run.score()


@pytest.mark.parametrize("algorithm", ["q-learning", "reinforce"])
def test_noise_mixes_the_actions_of_all_that_can_be_seen(algorithm):
    """Without memory a maze needs no unfolding, so the two ways check each other."""
    run = Run(NOISY, algorithm).advance(steps=3000)
    policy = run.algorithm(0).policy()
    observations = np.arange(-1, len(policy), dtype=np.int32)[:, None]
    table = np.vstack([policy[:1], policy])
    unfolded = histories.evaluate_histories(run.world.model, observations, table, is_greedy=False)
    assert run.score()["greedy_value"] == pytest.approx(unfolded.start_value, abs=1e-6)


def test_the_tigers_plan_is_worth_what_it_earns_and_not_what_seeing_would():
    run = Run("tiger", "point-based")
    assert run.score()["greedy_value"] == pytest.approx(-20)  # it listens for ever: −1 / (1 − 0.95)
    assert not run.score()["optimal"]
    score = run.advance(sweeps=1000).score()
    assert score["greedy_value"] == pytest.approx(TIGER_OPTIMUM, abs=1e-3)
    assert (score["optimal_value"], score["optimal"]) == (pytest.approx(200), False)


def test_fog_has_its_price_in_the_lecture_maze():
    run = Run("foggy-lecture-maze", "point-based").advance(sweeps=1000)
    score = run.score()
    assert score["greedy_value"] == run.to_dict()["start_value"] == pytest.approx(2.53, abs=0.01)
    assert score["optimal_value"] == pytest.approx(3.11, abs=0.01)
    assert np.nanmean(freeze(run).values) == pytest.approx(score["greedy_value"])


@pytest.mark.parametrize("name", registry())
def test_no_method_beats_the_best_plan_for_the_tiger(name):
    score = Run("tiger", name).advance(steps=600).score()
    assert score["greedy_value"] <= TIGER_OPTIMUM + 1e-3 + score.get("margin", 0)
    assert not score["optimal"]


def test_a_table_that_reads_the_hidden_state_is_not_called_optimal():
    for world in "tiger", "aliased-gridworld", "foggy-lecture-maze":
        report = bellmaze.check(world, q=bellmaze.solve(world).to_dict()["q"])
        assert (report.passed, report.optimal) == (True, False)


@pytest.mark.parametrize(
    ("algorithm", "parameters"),
    [("point-based", {}), ("qmdp", {}), ("q-learning", {"memory": 2, "alpha": 0.1})],
)
def test_fog_that_costs_nothing_leaves_the_optimum_within_reach(algorithm, parameters):
    run = Run("short-corridor", algorithm, **parameters)
    assert not run.score()["optimal"]
    score = run.advance(steps=100_000, until_optimal=True).score()
    assert (score["greedy_value"], score["optimal"]) == (pytest.approx(-3), True)


def test_qmdp_earns_what_its_walks_do():
    run = Run(NOISY, "qmdp").advance(sweeps=1000)
    returns = []
    for seed in range(400):
        walk = Walk(run, seed)
        while not walk.over:
            walk.step()
        returns.append(walk.total)
    score = run.score()
    assert abs(score["greedy_value"] - np.mean(returns)) < 3 * np.std(returns) / 20 + score["margin"]
    assert score["greedy_value"] < score["optimal_value"]


@pytest.mark.parametrize(
    ("world", "algorithm", "parameters"),
    [
        (ECHO, "q-learning", {"memory": 2}),
        (ECHO, "reinforce", {}),
        (NOISY, "sarsa", {"memory": 1}),
        ("aliased-gridworld", "qmdp", {}),
        ("tiger", "qmdp", {}),
    ],
    ids=["memory", "stochastic", "noise", "undiscounted", "continuing"],
)
def test_a_sampled_value_has_the_exact_one_within_its_margin(world, algorithm, parameters, monkeypatch):
    run = Run(world, algorithm, **parameters).advance(steps=2000)
    exact = freeze(run)
    monkeypatch.setattr(histories, "MAX_OUTCOMES", 1)
    monkeypatch.setattr(beliefs, "MAX_OUTCOMES", 1)
    sampled = freeze(run)
    assert exact.sampling is None
    assert 0 < sampled.sampling.margin < 0.1 * max(1, abs(exact.start_value))
    assert abs(sampled.start_value - exact.start_value) < 1.5 * sampled.sampling.margin
    assert sampled.moves == pytest.approx(exact.moves, abs=0.05)
    assert run.score()["greedy_value"] == sampled.start_value


def test_a_sample_bounds_nothing_if_undiscounted_episodes_go_on(monkeypatch):
    monkeypatch.setattr(histories, "MAX_OUTCOMES", 1)
    run = Run({"rows": ["S.#G"], "gamma": 1}, "q-learning", memory=1)
    assert run.score()["margin"] == "inf"
    assert freeze(run).text == "−10000 (sampled, with episodes cut after 10,000 steps)"


@pytest.mark.parametrize(("step_limit", "total"), [(None, 8), (3, 8), (2, -2)])
def test_the_total_reward_to_aim_for_is_undiscounted_and_stops_at_the_step_limit(step_limit, total):
    evaluator = Run({"rows": ["S..G"], "step_limit": step_limit}, "q-learning").monitor.evaluator(0)
    evaluator.solve_reference()
    assert evaluator.reference.total_reward == pytest.approx(total)


def test_one_step_of_memory_in_the_foggy_lecture_maze_is_solved_exactly():
    score = Run("foggy-lecture-maze", "q-learning", memory=1).score()
    assert "margin" not in score
    assert score["greedy_value"] == pytest.approx(
        bellmaze.evaluate("foggy-lecture-maze").start_value, abs=1e-6
    )


@pytest.mark.parametrize("algorithm", ["reinforce", "qac", "actor-critic"])
def test_a_stochastic_policy_is_optimal_once_its_likeliest_actions_are(algorithm):
    run = Run("lecture-maze", algorithm).advance(steps=5_000_000, until_optimal=True)
    score, policy = run.score(), run.to_dict()["policy"]
    likeliest = {state: {max(chances, key=chances.get): 1} for state, chances in policy.items()}
    assert run.steps < 5_000_000
    assert score["optimal"]
    assert bellmaze.evaluate(run.world, likeliest).start_value == pytest.approx(score["optimal_value"])
    assert score["greedy_value"] == pytest.approx(bellmaze.evaluate(run.world, policy).start_value)
    assert score["greedy_value"] < score["optimal_value"]
