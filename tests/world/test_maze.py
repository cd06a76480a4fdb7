"""The rules of a maze, checked on the compiled outcomes against values worked by hand."""

import pytest
from pytest import approx

from bellmaze import World

OPEN = ["...", "...", "..."]
KINGS = ["up", "down", "left", "right", "up-left", "up-right", "down-left", "down-right", "stay"]


def outcomes(state, action, **document):
    """{(next state, reward): probability}"""
    model = World(document).model
    listed = model.outcomes(model.index[state], model.actions.index(action))
    merged = {}
    for p, s, r in listed:
        merged[model.name(s), r] = merged.get((model.name(s), r), 0) + p
    return approx(merged)


def starts(model):
    return approx({model.name(s): p for s, p in enumerate(model.start) if p})


def test_defaults_and_built_in_tiles():
    rows = ["#R.", ".SG"]
    model = World({"rows": rows}).model
    assert (model.gamma, model.actions) == (0.9, ("up", "down", "left", "right"))
    assert list(model.index) == ["0,1", "0,2", "1,0", "1,1", "1,2"]
    assert starts(model) == {"1,1": 1}
    assert outcomes("1,1", "left", rows=rows) == {("1,0", -1): 1}
    assert outcomes("1,1", "up", rows=rows) == {("0,1", -5): 1}
    assert outcomes("1,1", "right", rows=rows) == {("1,2", 10): 1}
    assert outcomes("1,1", "down", rows=rows) == {("1,1", -1): 1}
    assert outcomes("1,0", "up", rows=rows) == {("1,0", -1): 1}


def test_the_goal_pays_once():
    model = World({"rows": ["SG"]}).model
    assert not model.acting[model.index["0,1"]]
    assert outcomes("0,1", "left", rows=["SG"]) == {}


def test_a_tile_replaces_the_built_in_one_whole():
    assert outcomes("0,0", "right", rows=["SG"], tiles={"G": {"terminal": True}}) == {("0,1", -1): 1}
    assert outcomes("0,1", "left", rows=["SG"], tiles={"G": {"reward": 3}}) == {("0,0", -1): 1}
    assert outcomes("0,0", "right", rows=["S#"], tiles={"#": {"reward": 0}}) == {("0,1", 0): 1}


def test_any_character_can_be_a_tile():
    tiles = {"🧀": {"reward": 2}, " ": {"wall": True}}
    assert outcomes("0,1", "right", rows=[" S🧀"], tiles=tiles) == {("0,2", 2): 1}
    assert outcomes("0,1", "left", rows=[" S🧀"], tiles=tiles) == {("0,1", -1): 1}


@pytest.mark.parametrize(
    ("move", "cell"),
    list(zip(KINGS, ["0,1", "2,1", "1,0", "1,2", "0,0", "0,2", "2,0", "2,2", "1,1"], strict=True)),
)
def test_each_move(move, cell):
    assert outcomes("1,1", move, rows=OPEN, moves=KINGS) == {(cell, -1): 1}


def test_only_the_landing_cell_matters_and_each_axis_is_clipped():
    assert outcomes("0,0", "down-right", rows=["S#", "#."], moves=KINGS) == {("1,1", -1): 1}
    assert outcomes("0,0", "up-right", rows=OPEN, moves=KINGS) == {("0,1", -1): 1}


def test_bump_stay_and_remaining_on_a_tile():
    maze = {"rows": ["R#"], "moves": KINGS, "step_reward": -2}
    assert outcomes("0,0", "right", **maze) == {("0,0", -2): 1}
    assert outcomes("0,0", "right", **maze, bump_reward=0) == {("0,0", 0): 1}
    assert outcomes("0,0", "up", **maze, bump_reward=-7) == {("0,0", -7): 1}
    assert outcomes("0,0", "stay", **maze, bump_reward=-7) == {("0,0", -2): 1}


def test_slip_turns_to_each_side():
    maze = {"rows": OPEN, "moves": KINGS, "slip": 0.2}
    assert outcomes("1,1", "up", **maze) == {("0,1", -1): 0.8, ("1,0", -1): 0.1, ("1,2", -1): 0.1}
    assert outcomes("1,1", "up-right", **maze) == {("0,2", -1): 0.8, ("0,0", -1): 0.1, ("2,2", -1): 0.1}
    assert outcomes("1,1", "stay", **maze) == {("1,1", -1): 1}
    assert outcomes("1,1", "left", rows=OPEN, slip=1) == {("0,1", -1): 0.5, ("2,1", -1): 0.5}


def test_slipping_beside_a_wall_keeps_all_probability():
    assert outcomes("0,0", "right", rows=["SG"], slip=0.2) == {("0,1", 10): 0.8, ("0,0", -1): 0.2}
    assert outcomes("0,0", "up", rows=["SG"], slip=0.2) == {("0,1", 10): 0.1, ("0,0", -1): 0.9}
    assert outcomes("0,0", "left", rows=["SG"], slip=0.2) == {("0,0", -1): 1}


@pytest.mark.parametrize(
    ("state", "move", "result"),
    [
        ("3,0", "right", ("3,1", -1)),  # the wind is that of the column left
        ("3,1", "right", ("1,2", -1)),
        ("3,1", "stay", ("1,1", -1)),  # over the wall between
        ("1,1", "up", ("0,1", -1)),
        ("3,1", "down", ("3,1", -7)),  # onto the wall
        ("0,1", "stay", ("0,1", -1)),
        ("1,2", "stay", ("2,2", -1)),
        ("1,2", "up", ("1,2", -7)),  # the wind cancels the move
    ],
)
def test_wind(state, move, result):
    maze = {"rows": ["...", "...", ".#.", "..."], "wind": [0, 2, -1], "moves": KINGS, "bump_reward": -7}
    assert outcomes(state, move, **maze) == {result: 1}


def test_gusts_blow_only_where_there_is_wind():
    maze = {"rows": OPEN, "wind": [1, 0, 0], "gusts": True}
    assert outcomes("2,0", "right", **maze) == {("2,1", -1): 1 / 3, ("1,1", -1): 1 / 3, ("0,1", -1): 1 / 3}
    assert outcomes("2,1", "right", **maze) == {("2,2", -1): 1}


def test_slip_and_gusts_together():
    # Right (0.4) reaches rows 2, 1, 0 of column 1; up (0.3) rows 1, 0, 0; down (0.3) rows 2, 2, 1.
    ahead = {(f"{row},1", -1): 0.4 / 3 for row in range(3)}
    aside = {(f"{row},0", -1): 0.2 for row in range(3)}
    assert outcomes("2,0", "right", rows=OPEN, wind=[1, 0, 0], gusts=True, slip=0.6) == ahead | aside


def test_a_move_is_swapped_before_it_slips():
    maze = {"rows": ["...", ".X.", "..."], "tiles": {"X": {"swap": {"left": "up", "down": "stay"}}}}
    assert outcomes("1,1", "left", **maze, slip=0.2) == {("0,1", -1): 0.8, ("1,0", -1): 0.1, ("1,2", -1): 0.1}
    assert outcomes("1,1", "down", **maze, slip=0.2) == {("1,1", -1): 1}
    assert outcomes("1,1", "right", **maze) == {("1,2", -1): 1}
    assert outcomes("1,2", "left", **maze) == {("1,1", -1): 1}


def test_random_rewards():
    maze = {"rows": ["SM"], "tiles": {"M": {"reward": [[0.25, 8], [0, 99], [0.75, -2]]}}, "slip": 0.2}
    assert outcomes("0,0", "right", **maze) == {("0,1", 8): 0.2, ("0,1", -2): 0.6, ("0,0", -1): 0.2}


def test_the_cliff_sends_back_and_is_no_state():
    maze = {"rows": ["...", "SCG"], "tiles": {"C": {"reward": -100, "send_to": "S"}}, "bump_reward": -7}
    assert outcomes("1,0", "right", **maze) == {("1,0", -100): 1}
    assert "1,1" not in World(maze).model.index


def test_a_portal_picks_evenly_and_pays_only_its_own_reward():
    maze = {"rows": ["SP#GG"], "tiles": {"P": {"send_to": "G"}}}
    assert outcomes("0,0", "right", **maze) == {("0,3", -1): 0.5, ("0,4", -1): 0.5}
    maze["tiles"]["P"]["reward"] = [[0.2, 1], [0.8, 2]]
    expected = {("0,3", 1): 0.1, ("0,4", 1): 0.1, ("0,3", 2): 0.4, ("0,4", 2): 0.4}
    assert outcomes("0,0", "right", **maze) == expected


@pytest.mark.parametrize("move", KINGS)
def test_a_jump_ignores_move_slip_and_wind(move):
    maze = {"rows": ["R.R", "SA."], "tiles": {"A": {"jump": {"to": "R", "reward": 10}}}, "moves": KINGS}
    assert outcomes("1,1", move, **maze, slip=0.5, wind=[1, 1, 1]) == {("0,0", 10): 0.5, ("0,2", 10): 0.5}
    assert outcomes("1,0", "right", **maze) == {("1,1", -1): 1}


@pytest.mark.parametrize("reward", [1, 0])
def test_an_exit_is_the_only_action_of_its_cell(reward):
    maze = {"rows": ["S+"], "tiles": {"+": {"exit_reward": reward}}}
    model = World(maze).model
    assert model.allowed[:2].tolist() == [[True] * 4 + [False], [False] * 4 + [True]]
    assert outcomes("0,0", "right", **maze) == {("0,1", -1): 1}
    assert outcomes("0,1", "exit", **maze) == {("end", reward): 1}
    assert not model.acting[-1]


def test_starts():
    tiles = {"T": {"start": True}, "C": {"send_to": "."}}
    assert starts(World({"rows": ["S.TS"], "tiles": tiles}).model) == dict.fromkeys(
        ["0,0", "0,2", "0,3"], 1 / 3
    )
    assert starts(World({"rows": [".#GRC"], "tiles": tiles}).model) == {"0,0": 0.5, "0,3": 0.5}


def test_step_limit():
    assert World({"rows": ["SG"], "step_limit": 7}).model.dynamics.step_limit == 7
    assert World({"rows": ["SG"]}).model.dynamics.step_limit == 10_000


def test_changes_take_over_at_their_steps_in_any_order():
    changes = [{"at_step": 20, "rows": [".SG"]}, {"at_step": 10, "rows": ["S#G"]}]
    world = World({"rows": ["S.G"], "changes": changes})
    assert [world.layout_at(step) for step in (0, 9, 10, 19, 20, 99)] == [0, 0, 2, 2, 1, 1]
    right = world.model.actions.index("right")
    assert world.layout(0).outcomes(0, right) == [(1, 1, -1)]
    assert world.layout(2).outcomes(0, right) == [(1, 0, -1)]
    assert starts(world.layout(1)) == {"0,1": 1}


@pytest.mark.parametrize(("first", "later"), [("S.G", "S+G"), ("S+G", "S.G")])
def test_every_layout_has_the_same_actions(first, later):
    world = World(
        {"rows": [first], "tiles": {"+": {"exit_reward": 1}}, "changes": [{"at_step": 5, "rows": [later]}]}
    )
    assert world.layout(0).actions == world.layout(1).actions == ("up", "down", "left", "right", "exit")
