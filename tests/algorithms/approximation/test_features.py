import numpy as np
import pytest

import bellmaze
from bellmaze import InputError, Run
from bellmaze.algorithms import find
from bellmaze.runs.stages import make_setting, read_parameters

OPEN = {"rows": ["S....", ".....", "....G"]}
KINDS = find("semi-gradient-td").schema.choices("features")


def board_of(world, **parameters):
    return Run(world, "semi-gradient-td", **parameters).advance(steps=60).timeline.boards[0]


def described(board, s):
    x = board.approximator.features
    row = x.matrix([s]).toarray()[0]
    return {x.name(f): row[f] for f in np.flatnonzero(row)}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("memory", [0, 2])
def test_every_state_starts_at_the_initial_value_and_no_features_are_longer_than_one(kind, memory):
    for world in OPEN, "student-mdp", "random-walk", "tiger", OPEN | {"sight": {"radius": 1}}:
        run = Run(world, "semi-gradient-td", features=kind, memory=memory, initial_value=3, alpha=1e-300)
        board = run.advance(steps=30).timeline.boards[0]
        assert board.values()[board.setting.space.acting] == pytest.approx(3)
        assert (board.approximator.features.matrix().toarray() ** 2).sum(axis=1).max() <= 1 + 1e-12


def test_features_worked_by_hand():
    def of(s, **parameters):
        return described(board_of(OPEN, **parameters), s)

    third = 3**-0.5
    assert of(8, features="one-hot") == {"1,3": 1}
    assert of(8, features="aggregation", width=2) == {"group 0,1": 1}
    assert of(3, features="coordinates") == pytest.approx(
        {"constant": third, "row": -third, "column": third / 2}
    )
    waves = {"constant": 0.5, "wave 0,1": 0.5, "wave 1,0": -0.5, "wave 1,1": -0.5}
    assert of(10, features="fourier", order=1) == pytest.approx(waves)
    assert set(of(1, features="sight")) == {"constant", "wall up", "wall up-left", "wall up-right"}
    bumps = of(0, features="radial", width=2)
    assert bumps["bump at 0,2"] / bumps["bump at 0,0"] == pytest.approx(np.exp(-(2**2) / (2 * 2)))


def test_tiles_are_shared_by_nearness():
    x = board_of(
        {"rows": ["S" + "." * 7] + ["." * 8] * 7}, features="tiles", width=4
    ).approximator.features.matrix()
    assert (x @ x.T).toarray()[0, :5] == pytest.approx([1, 0.75, 0.5, 0.25, 0])


def test_an_agent_in_fog_has_only_what_it_sees():
    board = board_of(OPEN | {"sight": "walls"}, features="coordinates")
    assert set(described(board, board.setting.space.of_slot[0])) == {"constant", "wall up", "wall left"}
    board = board_of({"rows": ["S/G"], "tiles": {"/": {}}, "sight": {"radius": 1}})
    assert {"S at +0,+0", "/ at +0,+1", "# at -1,-1"} < set(described(board, board.setting.space.of_slot[0]))


def test_memory_adds_the_features_and_the_action_of_each_past_step():
    run = Run(OPEN, "semi-gradient-td", features="aggregation", width=1, memory=2).drive("right", "down")
    board = run.timeline.boards[0]
    names = ["group 1,1", "down, 1 back", "group 0,1, 1 back", "right, 2 back", "group 0,0, 2 back"]
    assert described(board, board.status["s"]) == pytest.approx(dict.fromkeys(names, 5**-0.5))


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("dqn", {"features": "one-hot"}, "limit is 4,000,000"),
        ("semi-gradient-td", {"features": "fourier", "order": 20}, "limit of 8,000,000"),
        ("dqn", {"hidden": [64] * 5}, "hidden"),
        ("dqn", {"hidden": [0]}, r"hidden\[0\]"),
        ("semi-gradient-sarsa", {"approximator": "tree"}, "'linear' or 'network'"),
        ("fitted-q", {"approximator": "network", "hidden": [256] * 4, "fit_steps": 9000}, "fit_steps"),
    ],
)
def test_a_model_past_the_limits_is_refused(name, parameters, message):
    model, kind = bellmaze.load({"rows": ["." * 260] * 260}).model, find(name)
    with pytest.raises(InputError, match=message):
        kind.check(make_setting(kind, model, read_parameters(name, parameters)))


def test_dqn_takes_the_features_that_fit_and_follows_a_resize():
    run = Run(OPEN, "dqn").advance(steps=50)
    assert run.to_dict()["q"] == Run(OPEN, "dqn", features="one-hot").advance(steps=50).to_dict()["q"]
    run.edit({"rows": ["." * 250] * 250}).advance(steps=50)
    assert run.timeline.boards[0].approximator.features.kind == "coordinates"
    assert run.explain()["after"] != run.explain()["before"]
    assert bellmaze.restore(run.experiment()).timeline.checksum() == run.timeline.checksum()


def test_histories_that_outgrow_the_weights_stop_the_run_and_leave_it_whole(monkeypatch):
    monkeypatch.setattr("bellmaze.algorithms.approximation.architecture.MAX_WEIGHTS", 300)
    run = Run(OPEN, "semi-gradient-sarsa", features="one-hot", memory=3)
    with pytest.raises(InputError, match="limit is 300"):
        run.advance(steps=1000)
    reached = run.to_dict()
    assert run.seek(0).seek(reached["steps"]).to_dict() == reached
