"""Grids from a spreadsheet, in which empty cells may be floor."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bellmaze import InputError
from bellmaze.formats import load, read

OPEN = [".....", ".S#..", "..#G.", "....."]
ROOM = ["#####", "#S.##", "##.G#", "#####"]


def rows(content, **options):
    return read(content, **options).to_dict()["rows"]


def cells(maze, wall="#", floor=""):
    return [[{"#": wall, ".": floor}.get(cell, cell) for cell in row] for row in maze]


def sheet(maze, separator=",", wall="#", floor=""):
    return "".join(separator.join(row) + "\n" for row in cells(maze, wall, floor))


@st.composite
def mazes(draw):
    """With an open corner, so that no wall runs all round."""
    height = draw(st.integers(2, 7))
    width = draw(st.integers(2, 7))
    others = st.lists(st.sampled_from("..#"), min_size=height * width - 4, max_size=height * width - 4)
    text = "." + "".join(draw(st.permutations([*draw(others), *"SG#"])))
    return [text[i : i + width] for i in range(0, len(text), width)]


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(mazes(), st.sampled_from(",;\t"), st.sampled_from("#XxWw1█"), st.sampled_from(["", " ", '""']))
def test_every_empty_cell_of_an_open_maze_is_floor(maze, separator, wall, floor):
    assert rows(sheet(maze, separator, wall, floor)) == maze


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(mazes(), st.sampled_from([",", ";", "\t", " ", ""]), st.sampled_from("#XW1"), st.sampled_from(".O"))
def test_dots_or_the_letter_o_are_floor(maze, separator, wall, floor):
    assert rows(sheet(maze, separator, wall, floor)) == maze


@pytest.mark.parametrize("floor", ["", " "])
def test_a_list_keeps_its_rows_and_columns_of_floor(floor):
    assert load(cells(OPEN, floor=floor)).to_dict()["rows"] == rows(repr(cells(OPEN, floor=floor))) == OPEN


def test_a_list_of_strings_keeps_its_last_column_of_spaces():
    assert load(["S# ", " # ", "G  "]).to_dict()["rows"] == ["S#.", ".#.", "G.."]


def test_a_sheet_with_no_wall_is_an_open_room():
    assert rows("S,,\n,,\n,,G") == rows("S,,\n,,\n,,F") == ["S..", "...", "..G"]


def test_the_letter_o_alone_is_an_open_room():
    assert rows("SOO\nOOG") == ["S..", "..G"]


def test_empty_cells_among_holes_are_ice():
    assert read("S,H,G\n,,").to_dict() == read("SHG\nFFF").to_dict()


def test_an_editor_may_strip_the_last_tabs_of_a_line():
    assert rows("S\t\t#\n#\n\t\t\tG") == ["S.#.", "#...", "...G"]
    assert rows("S\t\t#\n#\n#\n#\n\t\tG") == ["S.#", "#..", "#..", "#..", "..G"]


@pytest.mark.parametrize("floor", ["", ".", "O"])
def test_margins_round_an_outer_wall_are_dropped(floor):
    body = "".join(f",,{line},\n" for line in sheet(ROOM, floor=floor).splitlines())
    assert rows(f"Week 3,,,,,,,\n,,,,,,,\n{body},,,,,,,\n") == ROOM


def test_margins_are_dropped_where_floor_is_written():
    assert rows(",,,\n,S,.,#\n,.,.,G\n,,,\n") == ["S.#", "..G"]


def test_a_title_and_notes_may_touch_an_open_maze():
    assert rows("Week 3, part 2\nS;#;\n;;G\nGo from S to G, quickly, and stop.") == ["S#.", "..G"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Week 3,,\n,,\nS,#,\n,,G", "line 2: this empty row may be floor"),
        ("S,#,\n,,G\n,,\nMade by Ada,,", "line 3: this empty row may be floor"),
        ("S\t#\tG\n\n#\t#", "line 2: this empty line may be a row of floor"),
        ("Start,,\n#,#,\nG,,", "line 1: cell 1 holds 'Start'"),
        ("S,,\n#,#,\n,lava,#", "line 3: cell 2 holds 'lava'"),
        ("S,,\n,XX,\nX,,G", "line 2: cell 2 holds 'XX'"),
        ("S,Z,\n,Z,\n,,G", "line 1: cell 2 holds 'Z'"),
        ("Z,Z,Z,Z\nZ,S,,Z\nZ,,G,Z\nZ,Z,Z,Z", "holds 'Z'"),
        ("S\tZ\t\n\tZ\t\n\t\tG", "line 1: cell 2 holds 'Z'"),
        (",,1,0,0\n,,0,?,0\n,,0,0,1", r"line 2: cell 4 holds '\?'"),
        ("S,0,1,\n,1,0,G", "line 2: cell 1 is empty"),
        ("S,.,#\n.,O,G", "line 2: cell 2 holds 'O'"),
        ("#########\n#\t#\n#S     G#\n#########", "line 2: this row has tabs"),
    ],
)
def test_what_is_unclear_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("margin", ["\t", ",", ";;"])
def test_a_maze_may_be_typed_into_one_column(margin):
    assert rows("".join(f"{margin}{row}\n" for row in ROOM)) == ROOM


@pytest.mark.parametrize("row", ["\t{}", "[{}]", "  [{}],"])
@pytest.mark.parametrize("separator", [",", "; "])
def test_rows_may_be_indented_or_in_brackets(row, separator):
    assert rows("\n".join(map(row.format, sheet(OPEN, separator).splitlines()))) == OPEN


def test_ones_among_empty_cells_are_walls_unless_told_otherwise():
    text = "S,1,\n,1,\n,1,G"
    assert rows(text) == ["S#.", ".#.", ".#G"]
    assert rows(text, wall=0) == rows(f"1 = path\n{text}") == ["S.#", "#.#", "#.G"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_the_encodings_that_excel_writes(encoding):
    assert rows(f"Größe – été;;;;\n{sheet(ROOM, ';')}".encode(encoding)) == ROOM
