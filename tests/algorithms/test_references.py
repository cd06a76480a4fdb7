"""The kernels against the book's boxes in plain Python, fed the same transitions."""

from collections import defaultdict
from statistics import fmean

import pytest

from bellmaze import Run
from bellmaze.algorithms.core.agent import ONGOING, TERMINATED
from bellmaze.algorithms.display import display_of

GAMMA, ALPHA, EPSILON, START = 0.9, 0.2, 0.3, 1.5
WORLD = {"rows": ["S..", ".R.", "..G"], "slip": 0.2, "step_limit": 9, "gamma": GAMMA}
ACTIONS = range(4)


def lived(name, **parameters):
    """The board after 400 steps, and for each: s, a, r, s′, its ending, and the updates that it held."""
    run = Run(WORLD, name, seed=5, alpha=ALPHA, initial_value=START, **parameters)
    board, steps = run.timeline.boards[0], []
    for _ in range(400):
        run.advance()
        step = display_of(board).last_step[["s", "a", "r", "s_next", "end"]].item()
        steps.append((*step, board.state.updates[: board.n_updates].copy()))
    return board, steps


def table():
    return defaultdict(lambda: START)


def best(Q, s):
    return max(Q[s, a] for a in ACTIONS)


def mean(Q, s):
    return (1 - EPSILON) * best(Q, s) + EPSILON * sum(Q[s, a] for a in ACTIONS) / 4


def assert_same(array, reference):
    assert len(reference) >= 8
    assert {key: array[key] for key in reference} == pytest.approx(dict(reference), abs=1e-9)


@pytest.mark.parametrize("name", ["td-prediction", "sarsa", "q-learning"])
@pytest.mark.parametrize(("lam", "traces"), [(0, "accumulating"), (0.8, "accumulating"), (1, "replacing")])
def test_traces(name, lam, traces):
    (board, steps), Q, z = lived(name, lam=lam, traces=traces), table(), defaultdict(float)
    for s, a, r, s_next, end, (update,) in steps:
        key, ahead = (s, Q[s_next]) if name == "td-prediction" else ((s, a), 0)
        if name == "sarsa" and end != TERMINATED:
            ahead = Q[s_next, update["a_next"]]
        if name == "q-learning":
            ahead = best(Q, s_next)
            if Q[key] < best(Q, s) - 1e-12:
                z.clear()
        delta = r + (0 if end == TERMINATED else GAMMA * ahead) - Q[key]
        z[key] = 1 + (z[key] if traces == "accumulating" else 0)
        for other in z:
            Q[other] += ALPHA * delta * z[other]
            z[other] *= GAMMA * lam
        if end != ONGOING:
            z.clear()
    assert_same(
        (board.tables.Q if board.learns_q else board.tables.V),
        {key: Q[key] for key in Q if board.learns_q == isinstance(key, tuple)},
    )


def test_expected_sarsa():
    (board, steps), Q = lived("expected-sarsa", epsilon=EPSILON), table()
    for s, a, r, s_next, end, _ in steps:
        Q[s, a] += ALPHA * (r + (0 if end == TERMINATED else GAMMA * mean(Q, s_next)) - Q[s, a])
    assert_same(board.tables.Q, Q)


def test_double_q_learning():
    (board, steps), tables = lived("double-q-learning"), (table(), table())
    for s, a, r, s_next, end, (update,) in steps:
        own, other, ahead = tables[update["kind"]], tables[1 - update["kind"]], 0
        if end != TERMINATED:
            assert own[s_next, update["a_next"]] == pytest.approx(best(own, s_next))
            ahead = other[s_next, update["a_next"]]
        own[s, a] += ALPHA * (r + GAMMA * ahead - own[s, a])
    assert_same(board.q(), {key: (tables[0][key] + tables[1][key]) / 2 for key in tables[0] | tables[1]})


@pytest.mark.parametrize("n", [1, 4, 20])
def test_n_step_sarsa(n):
    (board, steps), Q, waiting = lived("n-step-sarsa", n=n), table(), []
    for s, a, r, s_next, end, updates in steps:
        waiting.append(((s, a), r))
        while len(waiting) >= (n if end == ONGOING else 1):
            G = sum(GAMMA**k * reward for k, (_, reward) in enumerate(waiting))
            G += 0 if end == TERMINATED else GAMMA ** len(waiting) * Q[s_next, updates[0]["a_next"]]
            key, _ = waiting.pop(0)
            Q[key] += ALPHA * (G - Q[key])
    assert_same(board.tables.Q, Q)


@pytest.mark.parametrize("visit", ["first", "every"])
@pytest.mark.parametrize("control", [False, True])
def test_monte_carlo(control, visit):
    name, parameters = ("mc-control", {"epsilon": EPSILON}) if control else ("mc-prediction", {})
    (board, steps), Q, keys, rewards = lived(name, visit=visit, **parameters), table(), [], []
    for s, a, r, s_next, end, _ in steps:
        keys.append((s, a) if control else s)
        rewards.append(r)
        if end != ONGOING:
            G = 0 if end == TERMINATED else mean(Q, s_next) if control else Q[s_next]
            while keys:
                key, G = keys.pop(), rewards.pop() + GAMMA * G
                if visit == "every" or key not in keys:
                    Q[key] += ALPHA * (G - Q[key])
    assert_same((board.tables.Q if board.learns_q else board.tables.V), Q)


def foreseen(Q, outcomes):
    """The mean target over all that a move has led to."""
    return fmean(r + (0 if ended else GAMMA * best(Q, s_next)) for r, s_next, ended in outcomes)


@pytest.mark.parametrize("kappa", [0, 0.05])
def test_dyna_q(kappa):
    (board, steps), Q = lived("dyna-q", planning_steps=4, kappa=kappa), table()
    model, tried_at = defaultdict(list), defaultdict(int)
    for now, (s, a, r, s_next, end, updates) in enumerate(steps, 1):
        model[s, a].append((r, s_next, end == TERMINATED))
        tried_at[s, a] = now
        Q[s, a] += ALPHA * (foreseen(Q, model[s, a][-1:]) - Q[s, a])
        assert len(updates) == 5
        for key in updates[["s", "a"]][1:].tolist():
            assert model[key] or kappa
            target = foreseen(Q, model[key] or [(0, key[0], False)]) + kappa * (now - tried_at[key]) ** 0.5
            Q[key] += ALPHA * (target - Q[key])
    assert_same(board.tables.Q, Q)


def test_prioritized_sweeping():
    (board, steps), Q = lived("prioritized-sweeping", threshold=0.01), table()
    model, queue = defaultdict(list), {}

    def weigh(key):
        error = abs(foreseen(Q, model[key]) - Q[key])
        if error > 0.01:
            queue[key] = max(queue.get(key, 0), error)

    for s, a, r, s_next, end, updates in steps:
        model[s, a].append((r, s_next, end == TERMINATED))
        weigh((s, a))
        for key in updates[["s", "a"]].tolist():
            assert max(queue.values()) == pytest.approx(queue.pop(key))
            Q[key] += ALPHA * (foreseen(Q, model[key]) - Q[key])
            for other, outcomes in model.items():
                if any(reached == key[0] for _, reached, _ in outcomes):
                    weigh(other)
        assert len(updates) == 10 or not queue
    assert_same(board.tables.Q, Q)
