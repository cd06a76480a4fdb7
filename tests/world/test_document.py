"""World documents: faults, limits, round trips and the presets."""

import json
import math

import numpy as np
import pytest

from bellmaze import InputError, World
from bellmaze.world.presets import presets

MAZE = {"rows": ["S.G"]}
GRAPH = {"states": {"a": {"go": [[1, "b", 0]]}, "b": {"go": [[1, "end", 1]]}, "end": {}}}


def tile(**fields):
    return {"rows": ["SXG#"], "tiles": {"X": fields}}


def go(*outcomes):
    return {"states": {"a": {"go": list(outcomes)}, "end": {}}}


FAULTS = [
    ([], "a world is an object"),
    ({}, "either rows .* or states"),
    (MAZE | GRAPH, "not both"),
    (MAZE | {"gama": 1}, "unknown field 'gama'. Did you mean 'gamma'"),
    (MAZE | {"start": "0,0"}, "start: a maze does not have this field"),
    (GRAPH | {"slip": 0.1}, "slip: a graph does not have this field"),
    (MAZE | {"format": 2}, "format: this release reads format 1, not 2"),
    (MAZE | {"format": True}, "format: should be a number"),
    (MAZE | {"gamma": 1.01}, "gamma: .*1, not 1.01"),
    (MAZE | {"gamma": "0.9"}, "gamma: should be a number"),
    (MAZE | {"slip": True}, "slip: should be a number"),
    (MAZE | {"step_reward": math.nan}, "step_reward: .*nan"),
    (MAZE | {"bump_reward": -math.inf}, "bump_reward: .*inf"),
    (MAZE | {"step_limit": 0}, "step_limit: "),
    (MAZE | {"step_limit": 2.5}, "step_limit: "),
    ({"rows": []}, "rows: a maze needs at least one cell"),
    ({"rows": "S.G"}, "rows: should be a valid list"),
    ({"rows": ["S.G", ".."]}, "row 1 has 2 cells, but row 0 has 3"),
    ({"rows": ["S.G", ".?."]}, r"cell 1,1 holds '\?'"),
    ({"rows": ["S\ud800G"]}, "rows"),
    ({"rows": ["#G"]}, "no cell for the agent"),
    (MAZE | {"moves": []}, "moves: "),
    (MAZE | {"moves": ["up", "up"]}, "'up' is listed twice"),
    (MAZE | {"moves": ["up", "north"]}, r"moves\[1\]: .*not 'north'"),
    (MAZE | {"wind": [0, 1]}, "one number for each of 3 columns, not 2"),
    (MAZE | {"wind": [0, 0.5, 0]}, r"wind\[1\]"),
    (MAZE | {"sight": "wall"}, "sight: .*'walls'"),
    (MAZE | {"sensor_noise": 0.1}, "sensor_noise: it needs"),
    (MAZE | {"changes": [{"at_step": 5, "rows": ["SG"]}]}, r"changes\[0\].rows: .*1×3"),
    (MAZE | {"changes": [{"at_step": 5, "rows": ["S?G"]}]}, r"changes\[0\].rows: cell 0,1"),
    (MAZE | {"changes": [{"at_step": 5, **MAZE}] * 2}, r"changes\[1\].at_step"),
    (MAZE | {"changes": [MAZE]}, r"changes\[0\].at_step: is missing"),
    (MAZE | {"tiles": {"XY": {}}}, "tiles.XY"),
    (tile(rewards=1), "tiles.X: unknown field 'rewards'. Did you mean 'reward'"),
    (tile(reward=[[0.5, 1], [0.4, 2]]), "tiles.X.reward: the probabilities add up to 0.9"),
    (tile(reward=[[0.5, 1], [0.5, math.nan]]), r"tiles.X.reward\[1\]\[1\]"),
    (tile(wall=1), "tiles.X.wall"),
    (tile(wall=True, terminal=True), "both wall and terminal"),
    (tile(start=True, terminal=True), "both terminal and start"),
    (tile(send_to="Z"), "leads to 'Z', but no cell holds that"),
    (tile(send_to="X"), "cannot stand"),
    (tile(jump={"to": "#"}), "cannot stand"),
    (tile(swap={"left": "back"}), "tiles.X.swap.left"),
    (go([0.7, "end", 1], [0.2, "end", 2]), "states.a.go: the probabilities add up to 0.9"),
    (go(), "states.a.go: the probabilities add up to 0"),
    (go([1.5, "end", 1], [-0.5, "end", 2]), r"states.a.go\[0\]\[0\]"),
    (go([1, "end"]), r"states.a.go\[0\]"),
    (go([1, "ned", 0]), "states.a.go: unknown state 'ned'. Did you mean 'end'"),
    ({"states": {"a": {}}}, "no state has an action"),
    (GRAPH | {"start": "c"}, "start: unknown state 'c'"),
    (GRAPH | {"start": "end"}, "'end' is terminal"),
    (GRAPH | {"start": {"a": 0.5}}, "start: the probabilities add up to 0.5"),
    (GRAPH | {"observations": {"run": {}}}, "observations: unknown action 'run'"),
    (GRAPH | {"observations": {"go": {"a": {"x": 1}}}}, "what is observed in 'b'"),
    (GRAPH | {"observations": {"go": {"b": {"x": 0.5}}}}, "observations.go.b: the probabilities"),
]
PAST_LIMITS = [
    ({"rows": ["." * 513]}, "the limit is 512"),
    ({"rows": ["."] * 513}, "the limit is 512"),
    (MAZE | {"name": "x" * 201}, "name: .*200"),
    (MAZE | {"step_reward": 1.1e12}, "step_reward"),
    (MAZE | {"step_limit": 10**9 + 1}, "step_limit"),
    (MAZE | {"sight": 2}, 'sight: .*{"radius": 2}'),
    (MAZE | {"sight": {"radius": 6}}, "sight.radius: .*5"),
    (MAZE | {"tiles": {chr(1000 + i): {} for i in range(257)}}, "tiles: .*256"),
    (MAZE | {"changes": [{"at_step": i + 1, **MAZE} for i in range(51)]}, "changes: .*50"),
    ({"states": {str(i): {} for i in range(10_001)}}, "states: .*at most 10,000 items"),
    ({"states": {"a": {str(i): [[1, "a", 0]] for i in range(257)}}}, "the limit is 256"),
    ({"rows": ["A" * 100] * 100, "tiles": {"A": {"jump": {"to": "A"}}}}, "20,000,000 outcomes"),
]


@pytest.mark.parametrize(("document", "message"), FAULTS + PAST_LIMITS)
def test_a_fault_names_its_cause_and_place(document, message):
    with pytest.raises(InputError, match=message):
        World(document)


def test_the_largest_maze_compiles():
    model = World({"rows": ["." * 512] * 512}).model
    assert model.outcomes(262_143, model.actions.index("up")) == [(1, 261_631, -1)]


def test_numpy_numbers_become_plain_ones():
    world = World(MAZE | {"gamma": np.float32(0.5), "wind": list(np.arange(3)), "step_limit": np.int64(9)})
    assert json.loads(json.dumps(world.to_dict())) == MAZE | {
        "format": 1,
        "gamma": 0.5,
        "wind": [0, 1, 2],
        "step_limit": 9,
    }


def test_every_field_survives_a_round_trip():
    document = {
        "format": 1,
        "name": "Everything",
        "gamma": 1,
        "step_limit": 50,
        "rows": ["SMCA", "X+.G"],
        "tiles": {
            "M": {"reward": [[0.5, 1], [0.5, -1.5]]},
            "C": {"reward": 0, "send_to": "S"},
            "A": {"jump": {"to": "M", "reward": 3}},
            "X": {"swap": {"left": "right"}},
            "+": {"exit_reward": 0},
        },
        "moves": ["left", "right", "stay"],
        "step_reward": 0,
        "bump_reward": -2,
        "slip": 0.1,
        "wind": [0, 1, -1, 0],
        "gusts": True,
        "changes": [{"at_step": 9, "rows": ["S...", "...G"]}],
        "sight": "walls",
        "sensor_noise": 0.05,
    }
    assert World(document).to_dict() == document


def test_a_world_does_not_change_with_its_dictionaries():
    document = {"rows": ["S.G"]}
    world = World(document)
    document["rows"].clear()
    world.to_dict()["rows"].clear()
    assert world.replace(gamma=0.5).model.gamma == 0.5
    assert world.to_dict() == {"format": 1, "rows": ["S.G"], "gamma": 0.9}
    assert list(World(world.to_dict()).to_dict()) == list(world.to_dict())


@pytest.mark.parametrize("name", presets())
def test_presets_round_trip_and_hold_distributions(name):
    world = World(presets()[name].world)
    assert json.loads(json.dumps(world.to_dict())) == presets()[name].world
    for model in map(world.layout, range(len(world.change_steps))):
        assert model.start[model.acting].sum() == pytest.approx(1)
        for s, a in np.argwhere(model.allowed):
            chances = [p for p, _, _ in model.outcomes(s, a)]
            assert min(chances) > 0
            assert sum(chances) == pytest.approx(1, abs=1e-12)
