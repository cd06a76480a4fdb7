"""The book's figures, against numbers read from its graphs and from Zhang's replication of them."""

import numpy as np
import pytest

import bellmaze
from bellmaze.studies import figure


def curves(name, **options):
    result = figure(name, **options).to_dict()
    return [dict(zip(result["x"], curve["mean"], strict=True)) for curve in result["curves"]]


def mean(curve, first, last):
    return np.mean([y for x, y in curve.items() if first <= x <= last])


def test_cliff_sarsa_earns_about_minus_27_and_q_learning_about_minus_50():
    sarsa, q_learning = curves("cliff", seeds=200)
    assert mean(sarsa, 101, 500) == pytest.approx(-27, abs=1.5)
    assert mean(q_learning, 101, 500) == pytest.approx(-50, abs=1.5)


def test_cliff_q_learning_is_greedy_for_the_edge_and_sarsa_keeps_away():
    sarsa, q_learning = figure("cliff", seeds=30, measure="value", points=1).to_dict()["curves"]
    assert (q_learning["final"]["mean"], q_learning["counts"][-1]) == (pytest.approx(-13), 30)
    assert sarsa["final"]["mean"] <= -15


def test_random_walk_td_ends_below_monte_carlo():
    found = curves("random-walk", seeds=200, points=1)
    assert [curve[0] for curve in found] == pytest.approx([(1 / 18) ** 0.5] * 7)
    td, mc = [curve[100] for curve in found[:3]], [curve[100] for curve in found[3:]]
    assert td == pytest.approx([0.035, 0.055, 0.07], abs=0.006)
    assert (min(mc), max(mc)) == pytest.approx((0.075, 0.1), abs=0.015)


def test_windy_gridworld_finishes_about_170_episodes_in_8000_steps():
    (sarsa,) = curves("windy", points=4)
    assert sarsa[8000] == pytest.approx(170, abs=15)  # the book shows one run, and runs spread by 9
    assert all(np.diff(list(sarsa.values()), 2) > 0)


def test_dyna_maze_takes_25_5_and_3_episodes():
    needed = [next(x for x, length in curve.items() if length < 25) for curve in curves("dyna-maze")]
    assert needed == [pytest.approx(25, abs=3), pytest.approx(5, abs=1), 3]


def test_blocking_maze_stalls_both_and_dyna_q_plus_earns_more():
    plus, plain = curves("blocking-maze", seeds=40, points=30)
    for curve in plus, plain:
        assert curve[1200] - curve[1100] < 0.3 * (curve[1000] - curve[900])
        assert curve[3000] > curve[2500]
    assert plus[3000] == pytest.approx(150, rel=0.15)
    assert plus[3000] > plain[3000] + 25


def test_shortcut_maze_is_found_by_dyna_q_plus_alone():
    plus, plain = curves("shortcut-maze", points=6)
    assert plus[6000] == pytest.approx(400, rel=0.1)
    # The long way takes 16 steps, so it cannot pay more than 1000/16 in 1,000 steps.
    assert plain[6000] - plain[5000] < 1000 / 16 < plus[6000] - plus[5000]


def test_maximization_bias_draws_q_learning_left():
    assert bellmaze.solve(bellmaze.load("maximization-bias")).to_dict()["q"]["A"]["left"] == pytest.approx(
        -0.1
    )
    single, double = curves("maximization-bias")
    assert single[1] == pytest.approx(0.5, abs=0.05)
    assert max(single.values()) == pytest.approx(0.95, abs=0.05)
    assert max(double.values()) < 0.55
    # At the end, the book's Q-learning goes left about 5% more often than the best 5%.
    assert mean(single, 291, 300) == pytest.approx(0.11, abs=0.03)
    assert mean(double, 291, 300) == pytest.approx(0.06, abs=0.02)
