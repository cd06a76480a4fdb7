"""Workbooks, in which a maze is typed, painted or drawn with borders."""

import zipfile
from io import BytesIO

import numpy as np
import pytest
from openpyxl import Workbook
from openpyxl.styles import Border, Color, Font, PatternFill, Side

from bellmaze import InputError
from bellmaze.formats import Ambiguous, read
from tests.formats.drawn import as_grid, marked, perfect, solution

MAZE = marked(perfect(3, 4, doors=False))
OPEN = ["S.#.", ".##.", "....", "#..G"]
THIN = Side("thin")
RULING = Border(THIN, THIN, THIN, THIN)


def fill(colour):
    return PatternFill("solid", fgColor=colour)


def sheet_of(maze, texts=None, fills=None, corner=(1, 1), sheet=None):
    """`texts` and `fills` say how each tile is written and painted. Marks are typed by default."""
    sheet = Workbook().active if sheet is None else sheet
    for (r, c), tile in np.ndenumerate(as_grid(maze)):
        text = ({"S": "S", "G": "G"} | (texts or {})).get(tile)
        if text is not None:
            sheet.cell(r + corner[0], c + corner[1], text)
        if tile in (fills or {}):
            sheet.cell(r + corner[0], c + corner[1]).fill = fill(fills[tile])
    return sheet


def saved(sheet):
    file = BytesIO()
    sheet.parent.save(file)
    return file.getvalue()


def rows(sheet, /, **options):
    return read(saved(sheet), **options).to_dict()["rows"]


WAYS = {
    "ones and zeros": ({"#": 1, ".": 0}, None),
    "digits as text": ({"#": "1", ".": "0"}, None),
    "booleans": ({"#": True, ".": False}, None),
    "crosses": ({"#": "x"}, None),
    "typed and painted": ({"#": 1, ".": 0}, {"#": "000000", "S": "00B050"}),
    "typed on a painted floor": ({"#": "#"}, {".": "FFF2CC"}),
    "black": (None, {"#": "000000"}),
    "theme colour": (None, {"#": Color(theme=1, tint=0.35)}),
    "darkened white": (None, {"#": Color(theme=0, tint=-0.25), ".": Color(theme=0)}),
    "indexed colour": (None, {"#": Color(indexed=8)}),
    "blue": (None, {"#": Color(theme=4)}),
    "yellow": (None, {"#": "FFFF00"}),
    "painted floor": (None, {"#": "7F6000", ".": "FFF2CC"}),
    "painted marks": ({"S": None, "G": None}, {"#": "404040", "S": "00B050", "G": "FF0000"}),
    "pale marks": ({"S": None, "G": None}, {"#": "000000", "S": "C6EFCE", "G": "FFC7CE"}),
    "words": ({"S": "Start", "G": "End"}, {"#": "000000", "S": "FFFF00", "G": "00FF00"}),
}


@pytest.mark.parametrize("corner", [(1, 1), (4, 3)])
@pytest.mark.parametrize("maze", [MAZE, OPEN], ids=["walled", "open"])
@pytest.mark.parametrize("way", WAYS)
def test_typed_and_painted_mazes(way, maze, corner):
    assert rows(sheet_of(maze, *WAYS[way], corner), wall=1) == maze


@pytest.mark.parametrize("way", ["ones and zeros", "black", "painted marks"])
def test_a_title_is_no_part_of_the_maze(way):
    sheet = sheet_of(MAZE, *WAYS[way], (3, 2))
    sheet["B1"] = "Week 3: the maze"
    sheet["B1"].fill = fill("1F3864")
    sheet.merge_cells("B1:J1")
    sheet["Z90"].font = Font(bold=True)
    assert rows(sheet) == MAZE


def test_a_legend_and_numbered_rows_are_no_part_of_the_maze():
    sheet = sheet_of(MAZE, *WAYS["painted marks"], (2, 2))
    for row, (colour, word) in enumerate([("404040", "Wall"), ("00B050", "Start"), ("FF0000", "Goal")], 2):
        sheet.cell(row, 13).fill = fill(colour)
        sheet.cell(row, 14, word)
    for index in range(9):
        sheet.cell(1, index + 2, index)
    for index in range(7):
        sheet.cell(index + 2, 1, index)
    assert rows(sheet) == MAZE


def test_a_ruling_shows_how_far_an_open_maze_reaches():
    sheet = sheet_of(["S#.", ".G.", "..."], *WAYS["black"])
    for cells in sheet["A1:C3"]:
        for cell in cells:
            cell.border = RULING
    assert rows(sheet) == ["S#.", ".G.", "..."]


def test_merged_cells_and_whole_rows():
    sheet = sheet_of(["....", "S..#", "...G"], *WAYS["black"])
    sheet.row_dimensions[1].fill = sheet["A3"].fill = fill("000000")
    sheet.merge_cells("A3:B3")
    assert rows(sheet) == ["####", "S..#", "##.G"]


def test_a_painted_solution_is_floor():
    sheet = sheet_of(MAZE, *WAYS["black"])
    for r, c in solution(MAZE)[1:-1]:
        sheet.cell(r + 1, c + 1).fill = fill("FFFF00")
    assert rows(sheet) == MAZE


@pytest.mark.parametrize(("wall", "ruling"), [("thin", None), ("thick", "thin")])
def test_borders_are_walls_between_cells(wall, ruling):
    sheet = Workbook().active
    for r, c in np.ndindex(3, 4):
        y, x = 2 * r + 1, 2 * c + 1
        beside = MAZE[y][x - 1], MAZE[y][x + 1], MAZE[y - 1][x], MAZE[y + 1][x]
        cell = sheet.cell(r + 2, c + 2, MAZE[y][x].strip(".") or None)
        cell.border = Border(*(Side(wall if tile == "#" else ruling) for tile in beside))
    assert rows(sheet) == MAZE


def test_numbers_in_a_painted_sheet_are_exits():
    sheet = sheet_of(
        ["...+", ".#.-", "S..."], {"+": 1, "-": -1}, {"#": "808080", "+": "00FF00", "-": "FF0000"}
    )
    world = read(saved(sheet)).to_dict()
    assert (world["rows"], world["tiles"]["-"]) == (["...+", ".#.-", "S..."], {"exit_reward": -1})


def test_a_colour_of_unknown_meaning_is_asked_about():
    sheet = sheet_of(["S.#.", "R##R", "...G"], fills={"#": "000000", "R": "FF0000"})
    with pytest.raises(InputError, match=r"some cells are red.*see A2"):
        rows(sheet)
    assert rows(sheet, start="none", goal="none") == ["S.#.", ".##.", "...G"]


def test_sheets():
    notes = Workbook().active
    notes["A1"] = "Find the way from the start to the goal."
    sheet_of(MAZE, *WAYS["black"], sheet=notes.parent.create_sheet("Week 1"))
    hidden = sheet_of(OPEN, *WAYS["crosses"], sheet=notes.parent.create_sheet("Week 2"))
    hidden.sheet_state = "hidden"
    assert rows(notes) == MAZE
    hidden.sheet_state = "visible"
    with pytest.raises(Ambiguous, match='--sheet "Week 1"') as doubt:
        rows(notes)
    assert [label for label, _ in doubt.value.readings] == ["Week 1", "Week 2"]
    assert rows(notes, sheet="Week 2") == OPEN
    hidden["B3"] = "?"
    with pytest.raises(InputError, match=r"sheet 'Week 2': line 3: .*'\?'"):
        rows(notes)


def test_a_formula_that_was_never_worked_out_is_no_floor():
    with pytest.raises(InputError, match="cell C1 holds a formula"):
        rows(sheet_of(OPEN, {"#": "=1"}))


def test_limits():
    sheet = sheet_of(MAZE, *WAYS["black"])
    with pytest.raises(InputError, match="damaged"):
        read(saved(sheet)[:-300], "maze.xlsx")
    bomb = BytesIO(saved(sheet))
    with zipfile.ZipFile(bomb, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(33_000_000))
    with pytest.raises(InputError, match="unpacks to 33 MB; the limit is 32 MB"):
        read(bomb.getvalue())
    tags = BytesIO(saved(sheet))
    with zipfile.ZipFile(tags, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", "<c/>" * 2_000_000)
    with pytest.raises(InputError, match="over 2,000,000 XML tags"):
        read(tags.getvalue())
    sheet["XFD1048576"].fill = fill("000000")
    with pytest.raises(InputError, match="A1 to XFD1048576 are in use; the limit is 512"):
        rows(sheet)
    with pytest.raises(InputError, match="the workbook is empty"):
        rows(Workbook().active)
