"""Explanations, layers and exhibits."""

import numpy as np
import pytest

import bellmaze
from bellmaze import Run
from bellmaze.algorithms.display import display_of
from bellmaze.algorithms.display.exhibits import Focus
from bellmaze.runs.run import explain
from bellmaze.world.presets import presets
from tests.algorithms.test_contract import MAZE, WORLDS, assert_arithmetic

OPEN = {"rows": ["S...", "....", "...G"]}
NETWORK = {"approximator": "network", "hidden": [8, 8]}
METHODS = [
    ("gradient-mc", {"features": "radial", "alpha": 0.3}),
    ("gradient-mc", NETWORK | {"alpha": 0.3}),
    ("semi-gradient-td", {"features": "two-weights", "policy": "optimal", "behaviour": "random"}),
    ("replay-prediction", {"features": "fourier", "alpha": 0.3, "memory": 1}),
    ("semi-gradient-sarsa", NETWORK),
    ("fitted-q", {"train_every": 5}),
    ("fitted-q", {"train_every": 5, "approximator": "neighbours"}),
    ("fitted-q", {"train_every": 5, "approximator": "linear"}),
    ("fitted-q", NETWORK | {"train_every": 5, "memory": 1}),
    ("dqn", {"double": True, "batch_size": 3}),
    ("reinforce", {"features": "coordinates", "gamma_t": True}),
    ("reinforce", NETWORK | {"baseline": False, "alpha": 0.1}),
    ("qac", {"features": "tiles", "alpha": 0.3}),
    ("actor-critic", NETWORK | {"alpha": 0.3}),
]


def exhibit(run, title):
    return next(item for item in display_of(run.timeline.boards[0]).exhibits(Focus()) if item.title == title)


def layer(run, name, focus=None):
    board = run.timeline.boards[0]
    return (display_of(board).layers() | display_of(board).focused_layers(focus or Focus()))[name].compute()


def floats(data):
    return np.frombuffer(data, "<f4")


@pytest.mark.parametrize(("name", "parameters"), METHODS)
def test_the_arithmetic_holds_and_gives_what_the_board_shows(name, parameters):
    run, checked = Run(MAZE, name, **parameters).advance(steps=30), 0
    board = run.timeline.boards[0]
    for _ in range(25):
        run.advance()
        for update in range(board.n_updates):
            shown = explain(board, update).model_dump()
            assert_arithmetic(shown)
            with display_of(board).at_update(update):
                result = board.to_dict()
            table = result.get("preferences") or result["q" if shown["action"] else "values"]
            found = table[shown["state"]]
            assert shown["after"] == pytest.approx(found[shown["action"]] if shown["action"] else found)
            checked += 1
    assert checked >= 5


@pytest.mark.parametrize(("name", "parameters"), METHODS)
def test_every_layer_and_exhibit_can_be_drawn_and_disturbs_nothing(name, parameters):
    for world in WORLDS:
        run = Run(world, name, **parameters)
        board = run.timeline.boards[0]
        for steps in 0, 30:
            run.advance(steps=steps)
            for focus in Focus(), Focus(1, 10**6):
                layers = display_of(board).layers() | display_of(board).focused_layers(focus)
                assert set(display_of(board).focus_range) <= set(layers)
                assert all(x.compute().shape == (board.setting.space.size,) for x in layers.values())
                assert "nan" not in repr(
                    [item.model_dump(exclude={"maps"}) for item in display_of(board).exhibits(focus)]
                )
        assert run.to_dict() == Run(world, name, **parameters).advance(steps=30).to_dict()


def test_one_update_lights_up_the_cells_that_share_its_features():
    run = Run(OPEN, "semi-gradient-td", features="aggregation", width=2, alpha=0.5).drive(
        "down", "down", "right"
    )
    assert np.flatnonzero(np.isfinite(layer(run, "moved"))).tolist() == [8, 9]
    assert layer(run, "moved")[9] == -0.5
    assert np.flatnonzero(layer(run, "shared", Focus(5)) == 1).tolist() == [0, 1, 4, 5]
    assert dict(exhibit(run, "The model").facts) == {
        "Features": "4 (aggregation)",
        "Weights": "4",
        "Entries of a table": "11",
    }


def test_walking_an_episode_shows_the_weights_after_each_update():
    run = Run({"rows": ["S..G"]}, "gradient-mc", features="aggregation", alpha=0.5).drive(*["right"] * 3)
    board = run.timeline.boards[0]
    for update, (value, moved) in enumerate([(5, 5), (6.5, 1.5), (6.35, -0.15)]):  # returns 10, 8 and 6.2
        display = display_of(board)
        with display.at_update(update):
            assert (board.values()[0], display.layers()["moved"].compute()[0]) == pytest.approx(
                (value, moved)
            )


def test_sgd_goes_down_the_surface_to_its_minimum():
    run = Run("random-walk", "gradient-mc", features="two-weights", alpha=0.002).advance(steps=100_000)
    surface, x = exhibit(run, "J(w)"), run.timeline.boards[0].approximator.features.matrix().toarray()
    path, exact = floats(surface.path).reshape(-1, 2), np.arange(1, 6) / 6
    assert x[1:6] @ surface.minimum == pytest.approx(exact)  # the true values lie on a line
    assert path[0].tolist() == [0, 0]
    assert path[-1] == pytest.approx(surface.minimum, abs=0.08)
    errors, mu = exact - x[1:6] @ [surface.x.high, surface.y.low], np.array([1, 2, 3, 2, 1]) / 9
    assert floats(surface.heights)[surface.side - 1] == pytest.approx(mu @ errors**2, rel=0.02)


def test_a_trees_regions_are_the_states_that_share_a_value():
    run = Run("lecture-maze", "fitted-q", leaves=5).advance(steps=2000)
    board = run.timeline.boards[0]
    acting = board.setting.space.acting
    pairs = set(zip(layer(run, "regions", Focus(None, 2))[acting], board.q()[acting, 2], strict=True))
    assert sorted(region for region, _ in pairs) == [1, 2, 3, 4, 5]


def test_the_neighbours_are_the_nearest_cells_where_the_action_was_tried():
    run = Run({"rows": ["S.....G"]}, "fitted-q", approximator="neighbours", neighbours=2, train_every=3)
    distances = layer(run.drive(*["right"] * 3), "neighbours", Focus(5, 3))
    assert np.flatnonzero(np.isfinite(distances)).tolist() == [1, 2]
    assert distances[1] / distances[2] == pytest.approx(4 / 3)


def test_a_hidden_unit_is_its_rectified_input():
    run = Run(OPEN, "dqn", hidden=[3, 5]).advance(steps=50)
    board = run.timeline.boards[0]
    rows, dense = board.approximator.architectures["w"].split(board.tables.w.current)
    second = np.maximum(np.maximum(rows, 0) @ dense[:15].reshape(3, 5) + dense[15:20], 0)
    assert display_of(board).focus_range["unit"] == 8
    assert np.column_stack([layer(run, "unit", Focus(None, 3 + j)) for j in range(5)]) == pytest.approx(
        second
    )


def test_the_two_networks_agree_just_after_a_sync_only():
    run = Run(OPEN, "dqn", sync_every=40, capacity=50).advance(steps=80)
    online, target = exhibit(run, "Two networks").maps
    assert online.values == target.values
    online, later = exhibit(run.advance(steps=7), "Two networks").maps
    assert online.values != later.values == target.values
    assert dict(exhibit(run, "The model").facts)["Next sync"] == "in 33 steps"
    assert (np.nansum(layer(run, "replay")), np.nansum(layer(run, "minibatch"))) == (50, 32)


def test_a_large_maze_gets_no_exhibit_that_grows_with_it():
    world = bellmaze.generate("obstacles", 60, 60)
    for name in "dqn", "actor-critic":
        board = Run(world, name).advance(steps=5).timeline.boards[0]
        assert {item.kind for item in display_of(board).exhibits(Focus())} <= {"facts", "plot"}


def test_bairds_actions_are_credited_to_the_behaviour_policy():
    preset = presets()["baird"]
    run = Run("baird", preset.algorithm, **preset.parameters)
    shown = [run.advance().explain() for _ in range(30)]
    assert {step["choice"]["how"] for step in shown} == {"behaviour"}
    unchanged = [step for step in shown if "π never takes" in step["text"]]
    assert 5 < len(unchanged) < 25
    assert all(step["before"] == pytest.approx(step["after"]) for step in unchanged)
    assert run.drive("solid").explain()["choice"]["how"] == "given"
    assert run.edit(behaviour="policy").advance().explain()["choice"]["how"] == "policy"
