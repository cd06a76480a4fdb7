"""The planners against published answers, and against faults that planners are known for."""

import pytest

import bellmaze
from bellmaze import Run
from tests.published import assert_answers, checks

OPTIMISERS = ["value-iteration", "policy-iteration"]
PLANNERS = ["policy-evaluation", *OPTIMISERS]
ORDERS = ["synchronous", "in-place"]
LOOP = {"states": {"a": {"go": [[1, "b", 1]]}, "b": {"go": [[1, "a", 1]]}}, "start": "a", "gamma": 0.99}


def settled(world, name, **parameters):
    result = Run(world, name, threshold=1e-10, **parameters).advance(sweeps=100_000).to_dict()
    assert result["converged"]
    return result


@pytest.mark.parametrize(("preset", "check"), checks(lambda check: "sweeps" in check))
def test_published_sweeps(preset, check):
    policy = {"policy": check["policy"]} if "policy" in check else {}
    run = Run(preset, "policy-evaluation" if policy else "value-iteration", threshold=0, **policy)
    assert_answers(run.advance(sweeps=check["sweeps"]).to_dict(), check)


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(("preset", "check"), checks(lambda check: "sweeps" not in check))
def test_published_limits(preset, check, order):
    if "-inf" in check["expect"].values():
        run = Run(preset, "policy-evaluation", order=order, policy=check["policy"]).advance(sweeps=2000)
        values = {state: "-inf" if v < -1000 else v for state, v in run.to_dict()["values"].items()}
        assert_answers({"values": values}, check)
    elif "policy" in check:
        assert_answers(settled(preset, "policy-evaluation", order=order, policy=check["policy"]), check)
    else:
        for name in OPTIMISERS:
            assert_answers(settled(preset, name, order=order), check)


@pytest.mark.parametrize("name", OPTIMISERS)
def test_tied_actions_do_not_keep_it_going(name):
    result = settled({"rows": ["S..", "...", "..G"]}, name)
    assert result["values"]["0,0"] == pytest.approx(4.58)
    assert result["policy"]["0,0"] == {"down": 0.5, "right": 0.5}


@pytest.mark.parametrize("move", ["up", "left", "right"])
def test_policy_iteration_leaves_a_first_policy_that_never_ends(move):
    policy = {"0,0": {move: 1}, "0,1": {move: 1}}
    values = settled({"rows": ["S.G"], "gamma": 1}, "policy-iteration", policy=policy)["values"]
    assert values == pytest.approx({"0,0": 9, "0,1": 10, "0,2": 0})


@pytest.mark.parametrize(("name", "values"), [*zip(PLANNERS, [(-1, 3), (9, 10), (9, 10)], strict=True)])
def test_a_sealed_cell_does_not_spoil_the_others(name, values):
    result = Run({"rows": ["S.G#."], "gamma": 1}, name).advance(sweeps=2000).to_dict()
    assert not result["converged"]
    assert (result["values"]["0,0"], result["values"]["0,1"]) == pytest.approx(values)


@pytest.mark.parametrize("name", OPTIMISERS)
def test_the_policy_arrives_although_waiting_is_free(name):
    world = bellmaze.load({"rows": ["S.G"], "moves": ["stay", "left", "right"], "step_reward": 0, "gamma": 1})
    assert bellmaze.evaluate(world, settled(world, name)["policy"]).start_value == pytest.approx(10)


def test_undiscounted_value_iteration_settles_where_the_textbook_does():
    states = {"a": {"wait": [[1, "a", 0]], "go": [[1, "b", 1]]}, "b": {"go": [[1, "end", -2]]}, "end": {}}
    assert settled({"states": states, "start": "a", "gamma": 1}, "value-iteration")["values"]["a"] == 1


@pytest.mark.parametrize("name", PLANNERS)
def test_rounding_does_not_split_a_tie(name):
    states = {
        "a": {"one": [[1, "end", 0.3]], "two": [[1, "b", 0.1]]},
        "b": {"go": [[1, "end", 0.2]]},
        "end": {},
    }
    assert settled({"states": states, "start": "a", "gamma": 1}, name)["policy"]["a"] == {
        "one": 0.5,
        "two": 0.5,
    }


@pytest.mark.parametrize("name", PLANNERS)
def test_it_does_not_stop_while_the_values_move(name):
    assert settled(LOOP, name)["values"] == pytest.approx({"a": 100, "b": 100})


@pytest.mark.parametrize("name", PLANNERS)
@pytest.mark.parametrize(("order", "second"), [("synchronous", 1), ("in-place", 1.99)])
def test_the_two_orders_differ_after_one_sweep(name, order, second):
    assert Run(LOOP, name, order=order).advance(sweeps=1).to_dict()["values"] == {"a": 1, "b": second}


@pytest.mark.parametrize("name", OPTIMISERS)
@pytest.mark.parametrize(("gamma", "first"), [(0, -1), (1, 9)])
def test_it_stops_at_either_end_of_the_discount(name, gamma, first):
    values = settled({"rows": ["S.G"], "gamma": gamma}, name)["values"]
    assert values == pytest.approx({"0,0": first, "0,1": 10, "0,2": 0})


@pytest.mark.parametrize("name", OPTIMISERS)
def test_slips_add_up_and_a_cliff_does_not_end_the_episode(name):
    q = settled({"rows": ["SG"], "slip": 0.2, "gamma": 1}, name)["q"]["0,0"]
    assert q == pytest.approx({"right": 9.75, "up": 8.875, "down": 8.875, "left": 8.75})
    cliff = {"rows": ["...", "SCG"], "tiles": {"C": {"reward": -100, "send_to": "S"}}, "gamma": 1}
    assert settled(cliff, name)["q"]["1,0"]["right"] == pytest.approx(-93)


def test_a_synchronous_backup_names_the_old_table_and_marks_the_values_that_it_read():
    run = Run("four-by-three", "value-iteration")
    stale = 0
    for _ in range(4):
        old = run.to_dict()["values"]
        sweeps = run.to_dict()["sweeps"]
        while run.to_dict()["sweeps"] == sweeps:
            shown = run.advance().explain()
            assert "".join(term["text"] for term in shown["rule"]) == "Vₖ₊₁(s) ← maxₐ Σ p [r + γ Vₖ(s′)]"
            read = {
                run.world.model.name(mark["slot"]): mark["value"]
                for mark in shown["marks"]
                if mark["label"] == "s′"
            }
            assert read == {state: old.get(state, 0) for state in read}
            now = run.to_dict()["values"]
            outdated = any(value != now.get(state, 0) for state, value in read.items())
            assert ("from the last sweep" in shown["text"]) == outdated
            stale += outdated
    assert stale > 10


def test_a_backup_in_place_has_one_table():
    shown = Run("four-by-three", "value-iteration", order="in-place").advance(steps=28).explain()
    assert "".join(term["text"] for term in shown["rule"]) == "V(s) ← maxₐ Σ p [r + γ V(s′)]"
