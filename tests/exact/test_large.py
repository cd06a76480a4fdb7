"""Worlds large enough for underflow, long horizons and slow sweeps."""

import random
from decimal import Decimal, localcontext

import numpy as np
import pytest
from scipy.sparse import csr_array

import bellmaze
from bellmaze.exact import blocks, elimination, evaluate_model, layout, linear, ordering, sweeps, undiscounted
from bellmaze.exact.guess import guess_policy
from bellmaze.exact.longrun import LongRun
from bellmaze.exact.rules import Rules
from bench.common import random_maze


def winding(side):
    """One corridor that fills a square, from the top left to the bottom."""
    rows = ["." * side, "#" * (side - 1) + ".", "." * side, "." + "#" * (side - 1)] * (side // 4)
    return ["S" + rows[0][1:], *rows[1:-1], "G" + rows[-1][1:]]


def sprinkled(rows, character, share):
    rng = random.Random(1)
    return ["".join(character if c == "." and rng.random() < share else c for c in row) for row in rows]


def dense_values(model, policy):
    """By LAPACK, from the model's outcomes."""
    system, reward = np.eye(model.n_slots), np.zeros(model.n_slots)
    for s, a in zip(*np.nonzero(policy), strict=True):
        for p, reached, r in model.outcomes(s, a):
            system[s, reached] -= model.gamma * policy[s, a] * p
            reward[s] += policy[s, a] * p * r
    return np.linalg.solve(system, reward)


def assert_optimal(world):
    solution = bellmaze.solve(world)
    values = dense_values(world.model, solution.policy)
    np.testing.assert_allclose(solution.values, values, rtol=0, atol=1e-6)
    assert (solution.q - values[:, None])[world.model.allowed].max() < 1e-8


@pytest.mark.parametrize("gamma", [0.9, 0.999])
@pytest.mark.parametrize("step_reward", [-1, 0])
@pytest.mark.parametrize(
    "tile", [{"reward": -5}, {"reward": 3}, {"terminal": True}, {"send_to": "S"}, {"jump": {"to": "."}}]
)
def test_slippery_mazes_match_lapack(tile, step_reward, gamma):
    maze = random_maze(25, gamma=gamma, step_reward=step_reward, tiles={"x": tile})
    assert_optimal(bellmaze.load(maze | {"rows": sprinkled(maze["rows"], "x", 0.03)}))


@pytest.mark.parametrize("gamma", [0.999, 1])
def test_blocks_match_lapack_however_the_work_is_cut(monkeypatch, gamma):
    monkeypatch.setattr(linear, "LARGE", 0)
    monkeypatch.setattr(blocks, "WORK_PER_REPORT", 1000)
    maze = random_maze(30, gamma=gamma, slip=2 / 3, tiles={"x": {"send_to": "S"}, "H": {"terminal": True}})
    rows = sprinkled([row.replace("#", ".") for row in maze["rows"]], "x", 0.01)
    world = bellmaze.load(maze | {"rows": [row.replace("x", "H", i % 2) for i, row in enumerate(rows)]})
    model, chain = world.model, bellmaze.chain(world)
    values = dense_values(model, model.allowed / 4)
    np.testing.assert_allclose(bellmaze.evaluate(world).values, values, rtol=0, atol=1e-9)
    ending = chain.beginning(None) @ np.linalg.matrix_power(chain.P.toarray(), 2**16)
    np.testing.assert_allclose([*chain.stationary().values()], ending, rtol=0, atol=1e-9)


def test_reports_change_no_digit(monkeypatch):
    world = bellmaze.load(random_maze(20, gamma=0.9999))
    expected = bellmaze.solve(world).to_dict(), bellmaze.evaluate(world).to_dict()
    monkeypatch.setattr(sweeps, "WORK_PER_REPORT", 1)
    monkeypatch.setattr(elimination, "WORK_PER_REPORT", 1)
    assert (bellmaze.solve(world).to_dict(), bellmaze.evaluate(world).to_dict()) == expected


def test_a_large_chain_finds_a_way_out_whose_chance_underflows():
    rows = ["G" + "." * 499] * 7
    world = bellmaze.load({"rows": rows, "moves": ["left", "right"], "gamma": 1, "step_reward": 0})
    values = evaluate_model(world.model, np.tile([0.1, 0.9], (world.model.n_slots, 1))).values
    np.testing.assert_allclose(values[world.model.acting], 10, rtol=0, atol=1e-6)


def test_a_free_walk_upwind_has_the_note_too():
    rows = ["S" + "." * 49, *["." * 50] * 48, "." * 49 + "G"]
    maze = {"rows": rows, "wind": [1] * 50, "gusts": True, "slip": 0.2, "gamma": 1, "step_reward": 0}
    solution = bellmaze.solve(bellmaze.load(maze))
    assert solution.start_value == pytest.approx(10, abs=1e-6)
    assert [note.kind for note in solution.notes] == ["too-long"]


@pytest.mark.parametrize("gamma", [0.999, 1])
def test_a_tangled_graph_matches_lapack(gamma):
    rng, n = random.Random(0), 1200
    states = {
        str(s): {a: [[p, str(rng.randrange(n)), rng.uniform(-1, 0.1)] for p in (0.5, 0.3, 0.2)] for a in "ab"}
        for s in range(5, n)
    }
    assert_optimal(bellmaze.load({"states": states | {str(s): {} for s in range(5)}, "gamma": gamma}))


@pytest.mark.parametrize("gamma", [0.999, 0.999999, 1])
def test_the_longest_corridor_matches_a_geometric_sum(gamma):
    world = bellmaze.load({"rows": winding(500), "gamma": gamma, "step_reward": -1.1})
    steps, g = int(world.model.acting.sum()) - 1, Decimal(gamma)
    expected = Decimal("-1.1") * (steps if gamma == 1 else (1 - g**steps) / (1 - g)) + 10 * g**steps
    assert bellmaze.solve(world).start_value == pytest.approx(float(expected), abs=1e-6)


@pytest.mark.parametrize("step_reward", [-1, -0.04, 0])
@pytest.mark.parametrize(("slip", "red"), [(0, 0), (0, 0.05), (0.2, 0)])
def test_far_arrows_match_value_iteration_in_long_decimals(step_reward, slip, red):
    rows = sprinkled(["S" + "." * 59, "." * 60, "." * 59 + "G"], "R", red)
    world = bellmaze.load({"rows": rows, "gamma": 0.01, "slip": slip, "step_reward": step_reward})
    model, gamma = world.model, Decimal("0.01")
    moves = {
        s: [[(Decimal(f"{p:.9f}"), t, Decimal(str(r))) for p, t, r in model.outcomes(s, a)] for a in range(4)]
        for s in np.flatnonzero(model.acting)[::-1].tolist()
    }
    values, q, policy = [0] * model.n_slots, {}, bellmaze.solve(world).policy
    with localcontext(prec=200):
        for s in list(moves) * 100:
            q[s] = [sum(p * (r + gamma * values[t]) for p, t, r in outcomes) for outcomes in moves[s]]
            values[s] = max(q[s])
        for s, row in q.items():
            loss = (values[s] - np.array(row)) / max(
                abs(values[s] - Decimal(str(step_reward)) / (1 - gamma)), Decimal("1e-170")
            )
            assert (loss[policy[s] > 0] < 1e-9).all(), model.name(s)
            assert (policy[s][loss < 1e-20] > 0).all(), model.name(s)


@pytest.mark.parametrize("slip", [0, 0.2, 2 / 3])
def test_arrows_point_home_while_the_discount_is_above_1e_300(slip):
    world = bellmaze.load(
        {"rows": ["G" + "." * 498], "gamma": 0.251, "slip": slip, "moves": ["left", "right"]}
    )
    assert (bellmaze.solve(world).policy[1:499, 0] == 1).all()


@pytest.mark.parametrize(("step_reward", "expected"), [(0, 10), (-1, -(9**40 - 1) * 9 / 6.4)])
def test_a_policy_that_takes_1e38_steps_to_end(step_reward, expected):
    """Gambler's ruin against odds of nine to one, from the far wall."""
    rows = ["G" + "." * 39 + "S"]
    world = bellmaze.load({"rows": rows, "moves": ["left", "right"], "gamma": 1, "step_reward": step_reward})
    policy = np.tile([0.1, 0.9], (world.model.n_slots, 1))
    assert evaluate_model(world.model, policy).start_value == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("tile", [{"reward": -5}, {"reward": 1}, {"reward": 5}, {"terminal": True}])
@pytest.mark.parametrize("step_reward", [-1, 0])
@pytest.mark.parametrize("slip", [0, 0.2, 2 / 3])
def test_without_a_discount_the_policy_earns_the_values(tile, step_reward, slip):
    maze = random_maze(40, gamma=1, slip=slip, step_reward=step_reward, tiles={"x": tile})
    world = bellmaze.load(maze | {"rows": sprinkled(maze["rows"], "x", 0.02)})
    solution, acting = bellmaze.solve(world), world.model.acting
    earned = evaluate_model(world.model, solution.policy).values
    np.testing.assert_allclose(earned, solution.values, rtol=0, atol=1e-6, equal_nan=False)
    best = np.where(world.model.allowed, solution.q, -np.inf).max(axis=1)
    np.testing.assert_allclose(best[acting], solution.values[acting], rtol=0, atol=1e-8)


@pytest.mark.parametrize(
    "tile",
    [
        {"terminal": True},
        {"terminal": True, "reward": -1},
        {"reward": -1},
        {"reward": 1},
        {"send_to": "S"},
        {"jump": {"to": "."}},
    ],
)
@pytest.mark.parametrize("share", [0.02, 0.1])
@pytest.mark.parametrize("slip", [0.2, 2 / 3])
def test_the_shortcuts_for_huge_worlds_find_the_same_values(monkeypatch, tile, share, slip):
    rows = sprinkled(["S" + "." * 39, *["." * 40] * 38, "." * 39 + "G"], "x", share)
    world = bellmaze.load({"rows": rows, "tiles": {"x": tile}, "slip": slip, "gamma": 1, "step_reward": 0})
    expected = bellmaze.solve(world).values
    monkeypatch.setattr(linear, "LARGE", 0)
    monkeypatch.setattr(layout, "HUGE", 0)
    monkeypatch.setattr(ordering, "PIECE", 100)
    monkeypatch.setattr(undiscounted, "HUGE", 0)
    solution = bellmaze.solve(world)
    np.testing.assert_allclose(solution.values, expected, rtol=0, atol=1e-6)
    np.testing.assert_allclose(
        evaluate_model(world.model, solution.policy).values, expected, rtol=0, atol=1e-6
    )


@pytest.mark.parametrize("hole", [0, -1])
@pytest.mark.parametrize("share", [0, 0.06, 0.1, 0.15, 0.4])
def test_the_guess_for_a_huge_lake_earns_the_best_values(share, hole):
    rows = sprinkled(["S" + "." * 69, *["." * 70] * 68, "." * 69 + "G"], "H", share)
    tiles = {"H": {"terminal": True, "reward": hole}}
    world = bellmaze.load({"rows": rows, "tiles": tiles, "slip": 2 / 3, "gamma": 1, "step_reward": 0})
    rules = Rules.of(world.model)
    earned = LongRun(rules.choosing(guess_policy(rules, layout.Layouts(rules)))).bias
    np.testing.assert_allclose(earned, bellmaze.solve(world).values, rtol=0, atol=1e-6)


@pytest.mark.parametrize("walls", [0, 0.3, 0.6, 1])
@pytest.mark.parametrize("hubs", [0, 2])
def test_dissection_gives_every_state_one_place(monkeypatch, walls, hubs):
    monkeypatch.setattr(ordering, "PIECE", 20)
    floor = np.random.default_rng(0).random((30, 30)).ravel() >= walls
    row, column = np.divmod(np.arange(900), 30)
    links = (abs(row[:, None] - row) + abs(column[:, None] - column) == 1) & floor & floor[:, None]
    links[:hubs] = links[:, :hubs] = True
    assert sorted(ordering.dissection(csr_array(links * 1.0))) == list(range(900))


@pytest.mark.parametrize("actions", [1, 4, 5, 9])
@pytest.mark.parametrize("outcomes", [1, 4, 5, 13])
def test_sweeps_alone_solve_states_with_many_actions_and_outcomes(monkeypatch, actions, outcomes):
    monkeypatch.delattr(linear.System, "solve")
    rng = random.Random(0)
    states = {
        str(s): {
            f"a{a}": [[1 / outcomes, str(rng.randrange(30)), rng.uniform(-1, 1)] for _ in range(outcomes)]
            for a in rng.sample(range(actions), rng.randint(1, actions))
        }
        for s in range(1, 30)
    }
    assert_optimal(bellmaze.load({"states": states | {"0": {}}, "gamma": 0.3}))


@pytest.mark.parametrize("share", [0.08, 0.1, 0.12])
def test_a_tangled_walk_of_1e14_steps_is_worth_its_goal(share):
    """Each way back to the start brings far cells close, so the maze looks like a graph for BiCGSTAB."""
    rows = sprinkled(["S" + "." * 39, *["." * 40] * 38, "." * 39 + "G"], "x", share)
    maze = {"rows": rows, "tiles": {"x": {"send_to": "S"}}, "slip": 0.2, "gamma": 1, "step_reward": 0}
    values = bellmaze.evaluate(maze).values
    np.testing.assert_allclose(values[bellmaze.load(maze).model.acting], 10, rtol=0, atol=1e-6)


def test_a_goal_upwind_is_solved_until_the_note_says_otherwise():
    def gale(side):
        rows = ["S" + "." * (side - 1), *["." * side] * (side - 2), "." * (side - 1) + "G"]
        return bellmaze.solve(
            bellmaze.load({"rows": rows, "wind": [1] * side, "gusts": True, "slip": 0.2, "gamma": 1})
        )

    near = gale(60)
    assert near.start_value < -1e14
    assert evaluate_model(near.model, near.policy).start_value == pytest.approx(near.start_value, rel=1e-12)
    assert [note.kind for note in gale(100).notes] == ["too-long"]
