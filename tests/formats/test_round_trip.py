"""A maze in any form reads back as itself, or is refused. It never silently becomes another maze."""

import json
import random

import pytest

from bellmaze import InputError
from bellmaze.formats import load, read


def strings(grid):
    return ["".join(row) for row in grid]


def on_many_lines(rows):
    return "maze = [\n" + "".join(f"    {row!r},\n" for row in rows) + "]\n"


def sheet(separator):
    return lambda grid: "".join(separator.join(row) + "\n" for row in grid)


def labelled_sheet(grid):
    header = ["", *"ABCDEFGHI"[: len(grid[0])]]
    return sheet(",")([header, *([str(number), *row] for number, row in enumerate(grid, 1))])


SPELLINGS = {
    "data": list,
    "python": repr,
    "python on many lines": on_many_lines,
    "json": json.dumps,
    "json on many lines": lambda rows: json.dumps(rows, indent=2),
    "json object": lambda rows: json.dumps({"maze": rows}),
}
DRAWN = {
    "text": lambda grid: "\n".join(strings(grid)),
    **{
        f"strings, {name}": lambda grid, spell=spell: spell(strings(grid))
        for name, spell in SPELLINGS.items()
    },
}
SEPARATED = {
    "tabs": sheet("\t"),
    "commas": sheet(","),
    "semicolons": sheet(";"),
    "labelled": labelled_sheet,
    **{f"lists, {name}": spell for name, spell in SPELLINGS.items()},
}
FORMS = DRAWN | SEPARATED


def random_maze(rng):
    """It has some wall and some floor, and is often open enough for whole rows and columns of floor."""
    height = rng.randint(2, 7)
    width = rng.randint(3, 8)
    cells = [*"SG#.", *rng.choices(rng.choice(["#.", "#...", "#......."]), k=height * width - 4)]
    rng.shuffle(cells)
    return ["".join(cells[start : start + width]) for start in range(0, len(cells), width)]


def cases(form, count):
    """Each is a maze, its symbols for wall and floor, and the maze as `form` writes it."""
    rng = random.Random(form)
    for _ in range(count):
        maze = random_maze(rng)
        wall = rng.choice("#XW1")
        floor = rng.choice([" ", " ", ".", "0"] + [""] * (form in SEPARATED))
        grid = [[{"#": wall, ".": floor}.get(cell, cell) for cell in row] for row in maze]
        yield maze, wall, floor, FORMS[form](grid)


def rows(source, **options):
    return (read if isinstance(source, str) else load)(source, **options).to_dict()["rows"]


def may_be_refused(form, wall, floor):
    if floor == "0":
        return wall != "1"
    return floor == " " and form in DRAWN and (wall == "1" or form == "text")


@pytest.mark.parametrize("form", FORMS)
def test_a_maze_reads_back_as_itself(form):
    for maze, wall, floor, source in cases(form, 150):
        try:
            # Which digit is the wall is a question of its own, which test_matrix.py covers.
            found = rows(source, wall=1)
        except InputError:
            assert may_be_refused(form, wall, floor), source
        else:
            assert found == maze, source


@pytest.mark.parametrize(
    "drawing",
    [
        ["S  #  G", "   #   ", "       "],
        ["S  #  ", "  #  #", "      ", " # # #", "     G"],
        ["S#G", " # ", "   "],
        ["S#G ", " #  ", "    "],
        ["    ", "    ", " S#G", " ###"],
        ["S #", "# #", "# G"],
    ],
)
@pytest.mark.parametrize("form", DRAWN)
def test_rows_and_columns_of_spaces_are_floor(drawing, form):
    assert rows(DRAWN[form](drawing)) == [row.replace(" ", ".") for row in drawing]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S# \n## \nG  ", "line 1: every line ends in spaces"),
        ("G#S \n# # \n# # ", "line 1: every line ends in spaces"),
        (" S# \n ## G", "line 1: every line begins with spaces"),
        ("S #\n\n# #\n  G", "line 2: this empty line may be a row of floor"),
        ("S,X,G\n\n,X,\n,,\n", "line 2: this empty line may be a row of floor"),
        ("S1 \n 1G", "line 1: a space among 1s may be floor"),
        ("S,,O\n,O,\n,,G", "line 1: the letter O may be a wall or floor"),
        ("S.O\n.O.\n..G", "line 1: the letter O may be a wall or floor"),
    ],
)
def test_what_may_be_floor_or_not_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("text", ["S,X,G\n\n,X,\n\nX,,\n", "S#G\n\n # \n\n#  \n"])
def test_a_blank_line_after_every_row_is_spacing(text):
    assert rows(text) == ["S#G", ".#.", "#.."]


def test_spaces_outside_a_wall_with_doors_are_margin():
    maze = ["# ###", "#S  #", "# # #", "#  G ", "#####"]
    text = "".join(f" {row} \n" for row in [*maze, "     "])
    assert rows(text) == [row.replace(" ", ".") for row in maze]


@pytest.mark.parametrize("separator", ["", ",", "\t"])
@pytest.mark.parametrize("floor", " .")
def test_the_letter_o_is_a_wall_where_it_runs_all_round(separator, floor):
    maze = ["#####", "#S..#", "#.#.#", "#..G#", "#####"]
    assert rows(sheet(separator)(row.replace("#", "O").replace(".", floor) for row in maze)) == maze


@pytest.mark.parametrize(
    "text", [",0,1,2\n0,S,,X\n1,,,\n2,,,G", "A,B,C\n1,S,,X\n2,,,\n3,,,G", "A,B,C\nS,,X\n,,\n,,G"]
)
def test_the_labels_of_a_sheet_are_dropped(text):
    assert rows(text) == ["S.#", "...", "..G"]
