"""Every grid format, as it is typed, saved, pasted and damaged."""

import re
from typing import NamedTuple

import pytest

from bellmaze import InputError
from bellmaze.formats import FORMATS, load, read


class Sample(NamedTuple):
    format: str
    lines: list[str]
    rows: list[str]
    header: int = 0


ROOM = ["#######", "#S..#.#", "#.#...#", "#.#.#G#", "#######"]
LAKE = ["S...", ".H.H", "...H", "H..G"]
BITS = ["1111111", "1S00101", "1010001", "10101G1", "1111111"]
POSTS = ["#######", "#S..#.#", "###.#.#", "#....G#", "#######"]
SAMPLES = {
    "lake": Sample("frozenlake", ["SFFF", "FHFH", "FFFH", "HFFG"], LAKE),
    "csv": Sample("matrix", [",".join(row) for row in BITS], ROOM),
    "spaced": Sample("matrix", [" ".join(row) for row in BITS], ROOM),
    "packed": Sample("matrix", BITS, ROOM),
    "dotted": Sample("ascii", ROOM, ROOM),
    "cs50": Sample("ascii", ["#######", "#A  # #", "# #   #", "# # #B#", "#######"], ROOM),
    "crosses": Sample("ascii", ["XXXXXXX", "XS  X X", "X X   X", "X X XEX", "XXXXXXX"], ROOM),
    "letters": Sample("ascii", ["WWWWWWW", "WSOOWOW", "WOWOOOW", "WOWOWGW", "WWWWWWW"], ROOM),
    "lay": Sample("berkeley", ["%%%%%%%", "%P G%o%", "% %   %", "% % %.%", "%%%%%%%"], ROOM),
    "map": Sample(
        "movingai",
        ["type octile", "height 3", "width 5", "map", "@@.TT", ".G.S.", "O..W@"],
        ["##.##", ".....", "#..##"],
        header=4,
    ),
    "plus": Sample("edges", ["+--+--+--+", "|S    |  |", "+--+  +  +", "|       G|", "+--+--+--+"], POSTS),
    "mouse": Sample(
        "edges", ["o---o---o---o", "| S     |   |", "o---o   o   o", "|         G |", "o---o---o---o"], POSTS
    ),
}
each_sample = pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)


def rows(content, **options):
    return read(content, **options).to_dict()["rows"]


def test_every_grid_format_has_a_sample():
    assert {sample.format for sample in SAMPLES.values()} | {"json", "pomdp", "exits", "pyamaze"} == set(
        FORMATS
    )


@each_sample
def test_naming_the_format_gives_the_same_maze(sample):
    text = "\n".join(sample.lines)
    assert rows(text) == rows(text, format=sample.format) == sample.rows


HABITS = {
    "crlf": lambda text: text.replace("\n", "\r\n") + "\r\n",
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "lower case": str.lower,
    "upper case": str.upper,
    "blank rows": lambda text: "\n\n" + text.replace("\n", "\n\n") + "\n  \n\n",
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "indented": lambda text: re.sub("(?m)^", "    ", text),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "fence": lambda text: f"```text\n{text}\n```\n",
    "triple quotes": lambda text: f'maze = """{text}"""\n',
    "prose": lambda text: f"{text}\n\nGo from S to G, and avoid H.\nInput 1: left F\n42\n",
}


@each_sample
@pytest.mark.parametrize("habit", HABITS)
def test_habits_of_saving_change_nothing(sample, habit):
    assert rows(HABITS[habit]("\n".join(sample.lines))) == sample.rows


@each_sample
@pytest.mark.parametrize(
    "title",
    [
        "Maze",
        "Maze 1",
        "MAZE",
        "Base",
        "Easy stage",
        "# Week 3, exercise 2",
        "# Maze 1",
        "Frozen Lake 4x4",
        "My maze,,,,,,",
        "Level 10\n--------",
        "Bob's maze (hard)\n",
        "Labyrinthe d'été",
        "迷宫",
        "2024-01-15",
    ],
)
def test_a_title_changes_nothing(sample, title):
    assert rows("\n".join([title, *sample.lines])) == sample.rows


@each_sample
@pytest.mark.parametrize("junk", ["?", "Z", "7", "é", "U"])
def test_a_wrong_symbol_in_any_cell_names_its_line(sample, junk):
    for index, line in list(enumerate(sample.lines))[sample.header :]:
        for column in range(len(line)):
            lines = sample.lines.copy()
            lines[index] = line[:column] + junk + line[column + 1 :]
            with pytest.raises(InputError, match=f"^line {index + 1}: "):
                read("\n".join(lines))


@each_sample
@pytest.mark.parametrize(
    "damage",
    [
        lambda line: line[:2],
        lambda line: line + " the last row of the maze",
        lambda line: line[:2] + "???" + line[5:],
        lambda line: re.sub("[^, ]", "?", line),
    ],
)
@pytest.mark.parametrize("last", [False, True])
def test_a_damaged_row_at_the_edge_is_not_taken_for_a_title(sample, damage, last):
    lines = sample.lines.copy()
    index = len(lines) - 1 if last else sample.header
    lines[index] = damage(lines[index])
    with pytest.raises(InputError, match=f"^line {index + 1}: "):
        read("\n".join(lines))


@each_sample
def test_text_between_rows_is_refused(sample):
    with pytest.raises(InputError, match=f"^line {len(sample.lines)}: "):
        read("\n".join([*sample.lines[:-1], "continued overleaf", sample.lines[-1]]))


@pytest.mark.parametrize("name", ["lake", "csv", "dotted"])
def test_two_mazes_in_one_file_are_refused(name):
    lines = SAMPLES[name].lines
    with pytest.raises(InputError, match=f"line {len(lines) + 2}: a second maze"):
        read("\n".join([*lines, "", *lines]))


@pytest.mark.parametrize("separator", [",", ", ", ";", "\t", " "])
@pytest.mark.parametrize("name", ["lake", "packed", "dotted"])
def test_any_separator(name, separator):
    sample = SAMPLES[name]
    assert rows("\n".join(separator.join(line) + separator for line in sample.lines)) == sample.rows


@pytest.mark.parametrize("name", ["lake", "packed", "dotted", "cs50", "lay", "plus"])
def test_pasted_lists(name):
    _, lines, expected, _ = SAMPLES[name]
    assert rows(repr(lines)) == rows(repr(tuple(lines))) == expected
    assert rows("desc = [\n" + "".join(f'    "{line}",  # a row\n' for line in lines) + "]") == expected
    assert rows(repr([list(line) for line in lines])) == expected
    assert load(lines).to_dict()["rows"] == expected


def test_a_lake_has_the_rules_of_frozenlake():
    lake = read('gym.make("FrozenLake-v1", desc=["SFFF", "FHFH", "FFFH", "HFFG"])')
    assert lake.replace(name="FrozenLake 4x4").to_dict() == load("frozenlake-4x4").to_dict()


def test_f_is_ice_in_a_lake_and_the_finish_elsewhere():
    assert rows("SFF\nFFG") == ["S..", "..G"]
    assert rows("S.#\n..F") == ["S.#", "..G"]


def test_spaces_are_floor_and_short_rows_are_padded():
    assert rows("  ###\nS #\n#   G  ") == ["..###", "S.#..", "#...G"]
    assert rows("  # G\n     \n S#  ") == ["..#.G", ".....", ".S#.."]
    assert rows("S # G\n    #\n# #") == ["S.#.G", "....#", "#.#.."]


def test_a_dotted_maze_must_be_rectangular():
    with pytest.raises(InputError, match="line 2: this row has 3 cells, but the others have 4"):
        read("S..#\n.#.\n...G")


def test_two_letters_for_the_goal_are_refused():
    with pytest.raises(InputError, match="line 2: both G and E"):
        read("S.G\n#.E")


def test_no_start_or_goal_is_invented():
    assert rows("#.#\n...") == ["#.#", "..."]
    assert rows("+-+-+\n|   |\n+-+-+") == ["#####", "#...#", "#####"]


def test_every_food_dot_is_a_goal():
    assert rows("%%%%%%\n%.PG.%  \n%%%%%%") == ["######", "#GS.G#", "######"]


def test_the_suffix_settles_a_layout_without_pacman():
    text = "%%%%\n%.G%\n%%%%"
    assert rows(text, name="a.LAY")[1] == "#G.#"
    assert rows(text, name="a.txt")[1] == "#.G#"


def test_a_moving_ai_map_must_match_its_header():
    with pytest.raises(InputError, match=r"line 2: .*says 3, but the grid is 2×5"):
        read("\n".join(SAMPLES["map"].lines[:-1]))


@pytest.mark.parametrize("height", ["3000000000", "9" * 5000, "3e9", "3,000,000,000", "-3", "three", ""])
def test_no_size_in_a_moving_ai_header_is_passed_over(height):
    with pytest.raises(InputError, match=r"^line 2: "):
        read("\n".join(SAMPLES["map"].lines).replace("height 3", f"height {height}"))


def test_edge_mazes_with_doors_tall_cells_and_a_trail():
    text = "+ S +---+\n| .     |\n| . . G |\n+---+---+\n\n+-------+"
    assert rows(text) == ["#S###", "#..G#", "#####", ".....", "#####"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["+--+--+", "|     |", "+- +--+"], "line 3: '- '"),
        (["+--+--+", "| |   |", "+--+--+"], r"line 2: ' \|'"),
        (["+--+--+", "|     |", "+--+--+", "|     |"], "line 4: .*ends with a line of posts"),
        (["+--+--+", "+--+--+", "|     |", "+--+--+"], "line 2: a row of cells is missing"),
        (["+--+--+", "|  |  |", "|     |", "+--+--+"], "line 3: a line of posts is missing"),
    ],
)
def test_broken_edge_mazes(lines, message):
    with pytest.raises(InputError, match=message):
        read("\n".join(lines))
