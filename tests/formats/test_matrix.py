"""0/1 matrices: their spellings, their headers, and which digit is the wall."""

import io
import json

import numpy as np
import pytest

from bellmaze import InputError, generate
from bellmaze.formats import Ambiguous, load, read, readings

GRID = np.array([[0, 1, 0, 0, 0], [0, 1, 0, 1, 0], [0, 0, 0, 1, 0]])
ROWS = [".#...", ".#.#.", "...#."]
MARKED = ["S#...", ".#.#.", "...#G"]
TEXT = "0 1 0 0 0\n0 1 0 1 0\n0 0 0 1 0\n"


def rows(content, **options):
    return read(content, **options).to_dict()["rows"]


def digits(maze, wall_and_floor):
    return "\n".join(maze).translate(str.maketrans("#.", wall_and_floor))


def saved(**options):
    file = io.StringIO()
    np.savetxt(file, GRID, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        saved(),
        saved(fmt="%.1f", delimiter=";").replace(".", ","),
        saved(fmt='"%d"', delimiter=","),
        saved(fmt='"%d"', delimiter=",", newline=',""\n'),
        saved(fmt="%d", delimiter="\t", header="my maze"),
        "sep=;\n" + saved(fmt="%d", delimiter=";") + ";;;;\n",
        json.dumps(GRID.tolist()),
        json.dumps(GRID.tolist(), indent=2),
        json.dumps(GRID.astype(str).tolist()),
        json.dumps(GRID.astype(bool).tolist()),
        str(GRID),
        str(GRID.astype(float)),
        repr(GRID.astype(np.int8)),
        f"import numpy as np\n\nmaze = np.array({GRID.tolist()}, dtype=float)\nprint(maze)",
        "maze = [\n  [0, 1, 0, 0, 0],  # top\n  [0, 1, 0, 1, 0],\n  [0, 0, 0, 1, 0],\n]",
        "int[][] maze = {{0,1,0,0,0},\n{0,1,0,1,0},\n{0,0,0,1,0}};",
        "((0,1,0,0,0), (0,1,0,1,0), (0,0,0,1,0))",
        "\n".join(map(str, GRID.tolist())),
        "\n".join(map(str, GRID)),
        ",0,1,2,3,4\n0,0,1,0,0,0\n1,0,1,0,1,0\n2,0,0,0,1,0\n",
        "0 1 2 3 4\n" + TEXT,
        "A B C D E\n" + TEXT,
        "V1 V2 V3 V4 V5\n" + TEXT,
        "3 5\n" + TEXT,
        "5,3\n" + TEXT,
        "3x5\n" + TEXT,
        "3\n5\n" + TEXT,
        "rows=3, cols=5\n" + TEXT,
    ],
)
def test_spellings(text):
    assert rows(text, wall=1) == ROWS


@pytest.mark.parametrize(
    "data", [GRID, GRID.astype(float), GRID.astype(bool), GRID.tolist(), list(GRID), GRID.astype("S1")]
)
def test_python_data(data):
    assert load(data, wall=1).to_dict()["rows"] == ROWS


@pytest.mark.parametrize(
    "text",
    [
        "3 5\n0 0\n2 4\n" + TEXT,
        "5 3\n0 0\n4 2\n" + TEXT,
        "0,0\n2,4\n" + TEXT,
        "3 5\n" + TEXT + "0 0\n2 4",
        "Size: 3 x 5\nStart: 0 0\nGoal: 2 4\n" + TEXT,
        f"maze = {GRID.tolist()}\nstart = (0, 0)  # top left\nend = (2, 4)",
        f"maze = {GRID.tolist()}\nstart, goal = (0, 0), (2, 4)",
        json.dumps({"maze": GRID.tolist(), "start": [0, 0], "goal": [2, 4]}),
        "2,1,0,0,0\n0,1,0,1,0\n0,0,0,1,3",
        "s,0,1,1,1\n1,0,1,0,1\n1,1,1,0,f",
    ],
)
def test_start_and_goal_show_the_wall(text):
    assert rows(text) == MARKED


@pytest.mark.parametrize(
    ("text", "wall"),
    [("1 = wall", 1), ("# 0 is a wall, 1 is free", 0), ("free: 0", 1), ("WALL = 0", 0)],
)
def test_a_legend_shows_the_wall(text, wall):
    assert rows(f"{text}\n{TEXT}") == rows(TEXT, wall=wall)


@pytest.mark.parametrize("seed", range(5))
def test_only_a_border_of_ones_shows_the_wall(seed):
    inner = [
        row.replace("S", ".").replace("G", ".") for row in generate("perfect", 9, 11, seed).document.rows
    ]
    walled = ["#" * 13, *(f"#{row}#" for row in inner), "#" * 13]
    assert rows(digits(walled, "10")) == walled
    for text in (digits(walled, "01"), digits(inner, "10"), digits(inner, "01")):
        with pytest.raises(Ambiguous):
            read(text)


def test_marks_that_only_the_ones_join_show_that_zero_is_the_wall():
    maze = ["#######", "#.....#", "#..S..#", "#.#...#", "#..#.G#", "#######"]
    assert rows(digits(maze, "01")) == maze
    assert rows("start: 0 0\ngoal: 1 2\n1 1 0\n0 1 1") == ["S.#", "#.G"]


def test_a_header_whose_cells_no_path_of_ones_joins_is_no_evidence():
    with pytest.raises(Ambiguous):
        read("start: 0 1\ngoal: 2 3\n" + TEXT)


def test_readings_tell_the_digit_and_offer_the_other():
    taken, swapped = readings("1 = wall\n" + TEXT)
    assert (taken.wall, taken.world.document.rows) == (1, ROWS)
    assert (swapped.wall, swapped.world.document.rows) == (0, rows(TEXT, wall=0))
    assert [reading.wall for reading in readings("start: 0 0\n" + TEXT)] == [1]
    assert [reading.wall for reading in readings("S.G")] == [None]


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        "1 = wall\n0 = wall\n" + TEXT,
        "S 0 0\n1 0 0\n1 1 G",  # both readings join them
        "S 0 1\n0 1 1\n1 1 G",  # neither does
        "00000\n01010\n00000\n01010\n00000",  # obstacles on an open field
        "1111111\n1S010G1\n1001001\n1111111",  # a walled maze with no way through
        "111\n101\n111",  # a closet, or a path round a pillar
        "0000000\n0111110\n" + "0101010\n" * 4 + "0000000",  # a free path round a comb of walls
        "1S1\nG01\n111",
        "111111\n100001\n101111\n101111\n101101\n111111",  # a border round little floor
        "S1000\n11100\n001G0\n00001",  # a field in which the start is walled in
        "11111\n11111\n11S11\n101G1\n11111",  # a walled maze in which only the walls join them
    ],
)
def test_it_asks_where_nothing_decides(text):
    with pytest.raises(Ambiguous) as asked:
        read(text, "week3.csv")
    assert all(option in str(asked.value) for option in ("wall=1", "wall=0", "--wall 1", "--wall 0"))
    assert "wall=" not in asked.value.question
    shown = {label: (world.name, world.document.rows) for label, world in asked.value.readings}
    assert shown == {f"{wall} is a wall": ("week3", rows(text, wall=wall)) for wall in (1, 0)}


def test_the_option_overrules_the_evidence():
    assert rows("111\n101\n111", wall=0) == ["...", ".#.", "..."]


def test_a_matrix_of_one_digit_is_open():
    assert rows("0 0\n0 0") == rows("1 1\n1 1") == ["..", ".."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,1,0\n0,,0\n0,1,0", "line 2: cell 2 is empty"),
        (",1,0,0\n0,1,0,0\n0,1,0,0", "line 1: this row has 3 cells"),
        ("NaN,NaN,0\n0,1,0\n0,1,0", "line 1: cell 1 holds 'NaN'"),
        ("0,1,0\n0,1,0\n0,0.5,0", "line 3: cell 2 holds '0.5'"),
        ("0,1,0\n0,1,0\n0,1,wall", "line 3: cell 3 holds 'wall'"),
        ("0,1,0\n0,2,2\n0,1,3", "line 2: cell 2 holds 2, whose meaning is unclear"),
        ("4 5\n" + TEXT, "line 1: .*4×5, but the grid is 3×5"),
        ("3000000000 5\n" + TEXT, "line 1: '3000000000' is too large"),
        ("rows=3, cols=5000000000\n" + TEXT, "line 1: '5000000000' is too large"),
        ("start: 0 " + "9" * 5000 + "\n" + TEXT, "line 1: '999.* is too large"),
        ("rows: 3e9\n" + TEXT, "line 1: cannot read 'rows: 3e9'"),
        ("start = (0.5, 1)\n" + TEXT, "line 1: cannot read"),
        ("start: 0 0\ngoal: 3 5\n" + TEXT, "line 2: the goal 3,5 is outside"),
        ("start: 0 0\ngoal: 0 1\n" + TEXT, "line 2: this cell holds 1, which is a wall"),
        ("start: 1 0\nS 0 0\n0 1 G", "line 1: the start 1,0 disagrees"),
        ("[[0, 1],\n [0, 1]", "line 1: the bracket .* never closed"),
        ("[[0, 1],\n ...,\n [0, 1]]", "line 2: expected a row"),
        ("[[0, 1],\n [],\n [0, 1]]", "line 2: this row is empty"),
        ("[[0, 1],\n [0, 1]] * 3", "line 2: the list ends here"),
        ("[[0, 1, 0],\n [0, 1, 0],\n [wall, wall, wall]]", "line 3: cell 1 holds 'wall'"),
        ("[[[0, 1]], [[0, 1]]]", "line 1: expected a row"),
        ("a = [[0, 1]]\nb = [[1, 0]]", "line 2: a second list"),
    ],
)
def test_faults_name_their_line(text, message):
    with pytest.raises(InputError, match=message):
        read(text, wall=1)


@pytest.mark.parametrize("text", ["3 2\n0 1\n0 0\n1 0", "3x2\n01\n00\n10"])
def test_a_size_line_is_no_row_of_a_narrow_matrix(text):
    assert rows(text, wall=1) == [".#", "..", "#."]


EITHER_WAY = "0 1 0 0\n0 1 0 1\n0 0 0 1\n1 1 0 0"


@pytest.mark.parametrize(
    "legend",
    [
        "Week 3 (0 = wall)",
        "Legend: 1=free 0=wall S=start",
        "A value of 0 means a wall",
        "In this maze 0 is a wall.",
        "A grid where 1s are open cells and 0s are walls",
        "Each step costs 1. Walls are 0",
        "0 = wall, and the reward is 1",
    ],
)
def test_a_legend_may_stand_in_prose(legend):
    assert rows(f"{legend}\n{EITHER_WAY}") == rows(EITHER_WAY, wall=0)


@pytest.mark.parametrize(
    "prose",
    [
        "reward for hitting a wall = 0",
        "cost of a wall: 0",
        "Rewards: goal = 10, wall = 0",
        "Level 0: wall following",
        "Level 0: walls",
        "Row 0 is a wall",
        "number of walls: 0",
        "not wall = 1",
    ],
)
def test_other_prose_about_walls_is_no_legend(prose):
    assert rows(f"{prose}\nS 0 1 0\n0 0 1 0\n0 0 0 G") == ["S.#.", "..#.", "...G"]
    with pytest.raises(Ambiguous):
        read(f"{prose}\n{EITHER_WAY}")


def test_a_legend_that_the_marks_contradict_is_asked_about():
    with pytest.raises(Ambiguous):
        read("0 = wall\nS 0 1 0\n0 0 1 0\n0 0 0 G")
