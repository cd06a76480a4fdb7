import numpy as np
import pytest

from bellmaze import InputError, Run
from bellmaze.fog import Walk


def test_listening_for_the_tiger_by_hand():
    walk, lead = Walk("tiger", seed=3), 0
    assert walk.belief == {"tiger-left": 0.5, "tiger-right": 0.5}
    for _ in range(5):
        lead += 1 if walk.step("listen").observation == "hear-left" else -1
        odds = (0.85 / 0.15) ** lead
        assert walk.belief["tiger-left"] == pytest.approx(odds / (1 + odds))
    assert walk.total == pytest.approx(-(1 - 0.95**5) / 0.05)


def test_the_working_of_an_update_adds_up():
    walk = Walk("foggy-lecture-maze", seed=1)
    for action in "up", "left", "up":
        before, shown = walk.belief, walk.step(action).explain()
        assert sum(walk.belief.values()) == pytest.approx(1)
        for line in shown["suspects"]:
            assert line["prior"] == before.get(line["state"], 0)
            worked = line["predicted"] * line["likelihood"] / shown["evidence"]
            assert worked == pytest.approx(line["posterior"]) == walk.belief[line["state"]]
            assert any(line["likelihood"] == pytest.approx(0.1**k * 0.9 ** (4 - k)) for k in range(5))


def test_no_state_left_out_of_the_working_is_likelier_than_one_in_it():
    for seed in range(20):
        walk = Walk("foggy-lecture-maze", seed=seed)
        for action in "up", "left", "up":
            listed = [line["posterior"] for line in walk.step(action).explain()["suspects"]]
            likeliest = sorted(walk.belief.values(), reverse=True)
            assert listed == pytest.approx(likeliest[: len(listed)], abs=1e-11)


def test_beliefs_are_as_often_right_as_they_claim():
    world = {"rows": ["...", ".#.", "..."], "sight": "walls", "sensor_noise": 0.25, "slip": 0.3}
    claimed, right = [], []
    for seed in range(300):
        walk = Walk(world, seed).step("right").step("down")
        state, chance = max(walk.belief.items(), key=lambda entry: entry[1])
        claimed.append(chance)
        right.append(state == walk.state)
    assert np.mean(right) == pytest.approx(np.mean(claimed), abs=0.08)


def test_the_planner_listens_until_one_side_leads_by_two():
    walk, lead = Walk(Run("tiger", "point-based").advance(sweeps=1000)), 0
    for _ in range(40):
        action = walk.advice().action
        assert action == {2: "open-right", -2: "open-left"}.get(lead, "listen")
        heard = walk.step().observation
        lead = lead + (1 if heard == "hear-left" else -1) if action == "listen" else 0


def test_acting_earns_the_planned_value_in_the_aliased_gridworld():
    run, totals = Run("aliased-gridworld", "point-based").advance(sweeps=1000), []
    for seed in range(100):
        walk = Walk(run, seed)
        while not walk.over:
            walk.step()
        totals.append(walk.total)
    assert set(totals) == {7, 8, 9, 10}
    assert np.mean(totals) == pytest.approx(8.4, abs=0.3)


def test_qmdp_sees_no_gain_in_finding_out():
    # Between the two cells that look alike, a move averages 9 and 7, and a bump gives 8 in both.
    run = Run("aliased-gridworld", "qmdp").advance(sweeps=1000)
    walk = next(walk for seed in range(50) if len((walk := Walk(run, seed)).belief) == 2)
    assert walk.advice().q == dict.fromkeys(["up", "down", "left", "right"], 8)


def test_bad_moves_are_named():
    walk = Walk({"rows": ["SG"], "sight": "none"})
    with pytest.raises(InputError, match="Did you mean 'right'"):
        walk.step("rihgt")
    with pytest.raises(InputError, match="no planner"):
        walk.step()
    assert (walk.step("right").over, walk.belief, walk.observation, walk.actions) == (True, {}, None, [])
    with pytest.raises(InputError, match="is over"):
        walk.step("left")
    with pytest.raises(InputError, match="seed"):
        Walk("tiger", seed=-1)
