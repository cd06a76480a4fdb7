import json
import runpy
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bellmaze
from bellmaze import InputError, Run
from bellmaze.runs import checkpoints, exports
from bellmaze.runs.diagnostics import diagnose, error_caption
from bellmaze.runs.timeline import complete

ROOM = {"rows": ["S...", "....", "...G"], "slip": 0.1}


def with_wall(world, row, column):
    rows = world.to_dict()["rows"]
    if rows[row][column] in ".#":
        rows[row] = rows[row][:column] + ("#" if rows[row][column] == "." else ".") + rows[row][column + 1 :]
    return world.replace(rows=rows)


ACTS = st.lists(
    st.one_of(
        st.tuples(st.just("advance"), st.integers(0, 60)),
        st.tuples(st.just("back"), st.integers(0, 40)),
        st.tuples(st.just("wall"), st.tuples(st.integers(0, 2), st.integers(0, 3))),
        st.tuples(st.just("gamma"), st.sampled_from([0.5, 1])),
        st.tuples(st.just("alpha"), st.sampled_from([0.1, 1])),
        st.tuples(st.just("widen"), st.none()),
        st.tuples(st.just("drive"), st.sampled_from(["up", "right"])),
    ),
    max_size=14,
)


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(ACTS)
def test_any_history_of_edits_replays_exactly_from_its_document_and_its_snippet(tmp_path_factory, acts):
    world = ROOM | {"changes": [{"at_step": 30, "rows": ["S#..", "....", "...G"]}]}
    run = Run(world, "sarsa", seed=3, rivals=[{"algorithm": "value-iteration"}, {"algorithm": "q-learning"}])
    for act, value in acts:
        wider = [row + "." for row in run.world.to_dict()["rows"]]
        match act:
            case "advance":
                run.advance(steps=value)
            case "back":
                run.seek(max(0, run.steps - value))
            case "wall":
                run.edit(with_wall(run.world, *value))
            case "gamma":
                run.edit(run.world.replace(gamma=value))
            case "alpha":
                run.edit(board=2, alpha=value)
            case "widen":
                run.edit(run.world.replace(rows=wider, changes=[]))
            case "drive":
                run.drive(value)
    program = tmp_path_factory.mktemp("snippet") / "run.py"
    program.write_text(exports.snippet(run.timeline.experiment()))
    step, expected = run.steps, [run.to_dict(board=board) for board in range(3)]
    restored = bellmaze.restore(json.loads(json.dumps(run.experiment())))
    for other in (restored, runpy.run_path(program)["run"], run.seek(0).seek(step)):
        assert [other.to_dict(board=board) for board in range(3)] == expected


def test_an_edit_keeps_what_was_learned_and_the_agent_meets_the_new_wall():
    run = Run({"rows": ["S.G", "..."]}, "q-learning", alpha=1, epsilon=1).advance(steps=3000)
    assert run.to_dict()["values"]["0,0"] == pytest.approx(8)
    run.edit(run.world.replace(rows=["S#G", "..."]))
    assert run.to_dict()["values"]["0,0"] == pytest.approx(8)
    assert run.advance(steps=9000).to_dict()["values"]["0,0"] == pytest.approx(4.58)
    assert run.seek(2999).world.to_dict()["rows"][0] == "S.G"


def test_an_edit_taken_back_at_once_leaves_no_trace():
    run, plain = (Run(ROOM, "q-learning").advance(steps=50) for _ in range(2))
    world = run.world
    run.edit(world.replace(rows=["S###", "####", "###G"])).edit(world)
    assert run.experiment()["edits"] == []
    assert run.advance(steps=200).to_dict() == plain.advance(steps=200).to_dict()


def test_a_refused_edit_changes_nothing():
    run = Run(ROOM, "q-learning").advance(steps=50)
    before = run.experiment()
    for bad in ({"alpha": 2}, {"alfa": 0.1}, {"initial_value": 5}):
        with pytest.raises(InputError, match=next(iter(bad))):
            run.edit(**bad)
    assert run.experiment() == before


def test_checkpoints_stay_within_their_budget_and_still_rewind(monkeypatch):
    monkeypatch.setattr(checkpoints, "MOST", 6)
    run = Run(ROOM, "q-learning")
    early = run.advance(steps=1_234_567).to_dict()
    run.advance(steps=6_000_000)
    assert len(run.timeline.checkpoints._kept) <= 6
    assert len(run.to_dict()["returns"]) == 100_000 < run.to_dict()["episodes"]
    assert run.seek(1_234_567).to_dict() == early


def test_rivals_on_matched_seeds_equal_their_own_runs():
    run = Run(ROOM, "q-learning", seed=5, rivals=[{"algorithm": "sarsa"}]).advance(episodes=30)
    assert run.to_dict(board=1) == Run(ROOM, "sarsa", seed=5).advance(steps=run.steps).to_dict()


def test_only_methods_that_allow_it_are_fed_the_same_episodes():
    run = Run(ROOM, "sarsa", rivals=[{"algorithm": "q-learning"}], same_episodes=True).advance(steps=200_000)
    assert run.to_dict(board=1)["returns"] == run.to_dict()["returns"]
    assert run.to_dict(board=1)["q"] != run.to_dict()["q"]
    with pytest.raises(InputError, match="SARSA cannot learn from"):
        Run(ROOM, "q-learning", rivals=[{"algorithm": "sarsa"}], same_episodes=True)


def test_each_method_is_judged_against_what_it_estimates():
    fresh = Run("random-walk", "td-prediction", initial_value=0.5)
    assert fresh.score()["rms_error"] == pytest.approx((10 / 36 / 5) ** 0.5)
    # q* is 10 for right, and −1 + 0.9 × 10 = 8 for the three bumps.
    assert Run({"rows": ["SG"]}, "q-learning").score()["rms_error"] == pytest.approx(
        ((100 + 3 * 64) / 4) ** 0.5
    )
    assert "ε = 0.1 keeps it away" in error_caption(Run("cliff", "sarsa").timeline.boards[0])


def test_running_until_a_goal_stops_there():
    run = Run("cliff", "q-learning").advance(steps=10**7, until_optimal=True)
    assert run.steps < 50_000
    assert run.score()["greedy_value"] == -13
    run = Run("random-walk", "td-prediction", alpha=0.05).advance(episodes=10**5, until_error=0.05)
    assert run.score()["rms_error"] <= 0.05 < run.seek(run.steps - 20).seek(100).score()["rms_error"]


def test_waiting_for_ever_is_not_optimal_just_because_it_ties():
    world = {"rows": ["S.G"], "moves": ["stay", "right"], "step_reward": 0, "gamma": 1}
    run = Run(world, "q-learning", alpha=1, initial_value=20).drive("right", "right", "right", "right")
    assert run.score() | {"rms_error": 0} == {
        "rms_error": 0,
        "greedy_value": 0,
        "optimal_value": 10,
        "optimal": False,
    }


def test_the_error_curve_is_that_of_the_past_and_follows_an_edit():
    run = Run(ROOM, "q-learning").advance(steps=2000)
    complete(run.monitor.sampling("error"))
    run.seek(500).edit(alpha=0.05).advance(steps=1000)
    complete(run.monitor.sampling("error"))
    samples = run.monitor.samples("error")
    assert samples[-1].step > 1400
    for step, (error,) in samples[::9]:
        assert error.figure == run.seek(step).score()["rms_error"]


def test_the_gap_of_value_iteration_at_gamma_1_is_explained():
    states = {"a": {"wait": [[1, "a", 0]], "go": [[1, "b", 1]]}, "b": {"go": [[1, "end", -2]]}, "end": {}}
    run = Run({"states": states, "start": "a", "gamma": 1}, "value-iteration").advance(sweeps=50)
    (note,) = diagnose(run.timeline.boards[0], run.monitor.evaluator(0))
    assert "settled on 1 in a, where the exact value is 0" in note.text


@pytest.mark.parametrize(
    ("call", "fault"),
    [
        (lambda: Run(ROOM, "qlearning"), "Did you mean 'q-learning'"),
        (lambda: Run(ROOM, "sarsa", epsilom=0), "Did you mean 'epsilon'"),
        (lambda: Run(ROOM, "sarsa", alpha=float("nan")), "alpha"),
        (lambda: Run(ROOM, "sarsa", seed=-1), "seed"),
        (lambda: Run(ROOM, "sarsa").advance(steps=-1), "steps"),
        (lambda: Run(ROOM, "sarsa").advance(episode=1), "Did you mean 'episodes'"),
        (lambda: Run(ROOM, "sarsa").advance(sweeps=1), "sarsa has no sweeps"),
        (lambda: Run(ROOM, "sarsa").seek(1.5), "step"),
        (lambda: Run(ROOM, "sarsa").drive("stay"), "unknown action 'stay'"),
        (lambda: Run(ROOM, "value-iteration").drive("up"), "no agent"),
        (lambda: Run(ROOM, "policy-evaluation", policy={"0,0": {"up": 1}}), "what to do in '0,1'"),
        (lambda: bellmaze.restore("http://x/#e=AAAA"), "damaged"),
        (lambda: bellmaze.restore({"format": 2, "world": ROOM}), "newer bellmaze"),
        (lambda: bellmaze.restore({"world": ROOM, "edits": [{"at_step": 2}, {"at_step": 1}]}), "order"),
    ],
)
def test_bad_input_names_its_cause(call, fault):
    with pytest.raises(InputError, match=fault):
        call()


def test_an_update_may_be_named_by_a_numpy_integer():
    run = Run("cliff", "sarsa").advance(steps=5)
    assert run.explain(np.int64(0)) == run.explain(0)


def test_a_replay_that_differs_says_so():
    saved = Run(ROOM, "q-learning").advance(steps=100).experiment()
    with pytest.warns(UserWarning, match="does not give the numbers"):
        bellmaze.restore(saved | {"seed": 1})


def test_csv_keeps_formulas_as_text_and_negative_numbers_as_numbers():
    world = {"states": {"=1+1": {"@go": [[1, "end", -2]]}, "end": {}}}
    table = exports.table_csv(bellmaze.solve(bellmaze.load(world)).to_dict(), "q")
    assert table.splitlines() == ["state,action,q", "'=1+1,'@go,-2.0"]


@pytest.mark.filterwarnings("error")
def test_an_experiment_saved_in_format_1_replays_to_its_checksum():
    path = Path(__file__).with_name("format-1.experiment.json")
    saved, run = json.loads(path.read_bytes()), bellmaze.restore(path)
    assert (run.steps, run.timeline.checksum()) == (saved["step"], saved["checksum"])
    assert run.experiment()["edits"] == saved["edits"]
