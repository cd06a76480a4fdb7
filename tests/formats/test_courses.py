"""The forms in which courses and libraries keep their worlds, and files that hold none."""

import gzip
import json
import pickle
import sys
import zipfile
from io import BytesIO
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
from PIL import Image
from scipy.sparse import csr_matrix
from typer.testing import CliRunner

import bellmaze
from bellmaze import InputError, load
from bellmaze.cli import app
from bellmaze.formats import read
from tests.formats.drawn import blocks, perfect, saved


def rows(world):
    return world.to_dict()["rows"]


def npy(array):
    file = BytesIO()
    np.save(file, array)
    return file.getvalue()


def zipped(*names):
    file = BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name in names:
            archive.writestr(name, "S.G")
    return file.getvalue()


PYAMAZE = '  cell  ,E,W,N,S\r\n"(1, 1)",1,0,0,0\r\n"(2, 1)",1,0,0,0\r\n"(1, 2)",0,1,0,1\r\n"(2, 2)",0,1,1,0'


@pytest.mark.parametrize(
    "text",
    [
        PYAMAZE,
        PYAMAZE.replace('"', ""),
        PYAMAZE.replace('",', '";').replace("\r\n", "\r\n\r\n"),
        "Week 3\n" + PYAMAZE.replace(",1", ",1.0"),
        "," + PYAMAZE.replace('\n"', '\n7,"'),
    ],
)
def test_pyamaze(text):
    assert rows(read(text)) == ["#####", "#...#", "###.#", "#...#", "#####"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('1)",1,0,0,0', '1)",1,0,0,1', r"line 2: the cells \(1, 1\) and \(2, 1\) disagree"),
        ('"(2, 1)",1,0,0,0', "", r"no line for the cell \(2, 1\)"),
        ("(2, 1)", "(1, 1)", "line 3: line 2 has already given"),
        ("0,1,0,1", "0,1,0", "line 4: expected a cell and four"),
        ("(2, 1)", "(0, 1)", "counts from 1"),
        ("(2, 1)", "(256, 1)", "the limit is 512"),
    ],
)
def test_pyamaze_faults(old, new, message):
    with pytest.raises(InputError, match=message):
        read(PYAMAZE.replace(old, new, 1))


BOOK = [[" ", " ", " ", +1], [" ", "#", " ", -1], ["S", " ", " ", " "]]


@pytest.mark.parametrize(
    "text",
    [
        f"def getBookGrid():\n    grid = {BOOK}\n    return Gridworld(grid)",
        'grid: """\n    _ _ _ 1\n    _ # _ -1\n    S _ _ _\n"""',
        ",,,+1\n,#,,−1\nS,,,\n",
        ";;;1,0\n;#;;-1,0\nS;;;\n",
    ],
)
def test_the_values_of_cs188s_book_grid_are_those_on_its_slides(text):
    assert read(text).to_dict() == load(BOOK).to_dict()
    values = bellmaze.solve(read(text)).to_dict()["values"]
    assert [round(values[cell], 2) for cell in ("0,0", "0,2", "0,3", "1,3", "2,0")] == [
        0.64,
        0.85,
        1,
        -1,
        0.49,
    ]


def test_each_number_is_an_exit_of_its_own():
    world = load([["#", -100, -100, "#"], [1, "S", " ", 10.5]]).to_dict()
    assert world["rows"] == ["#--#", "aS.+"]
    assert [world["tiles"][tile]["exit_reward"] for tile in "-a+"] == [-100, 1, 10.5]
    assert rows(load([["S", " ", 1]])) == ["S.+"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",,,,#DIV/0!\n,#,,,-1\nS,,,,\n", "line 1: cell 5 holds '#DIV/0!'"),
        ("Week 3,,,\n,,,\n,#,,-1\nS,,,\n", "line 2: this empty row may be floor"),
        (",,1\n,#,,-1\nS,,,\n", "line 2: this row has 4 cells"),
    ],
)
def test_no_row_of_a_gridworld_is_lost_or_added(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_ones_among_empty_cells_are_still_walls():
    assert rows(read("S,1,\n,1,\n,,G")) == ["S#.", ".#.", "..G"]


def test_point_maze():
    assert rows(read("[[1, 1, 1, 1], [1, R, G, 1], [1, 1, 1, 1]]")) == ["####", "#SG#", "####"]
    assert rows(load([[1] * 4, [1, "r", 0, 1], [1, 1, "g", 1], [1] * 4])) == ["####", "#S.#", "##G#", "####"]
    with pytest.raises(InputError, match="both S and R could mark the start"):
        load([["S", 0, 1], [1, "r", "g"]])
    with pytest.raises(InputError, match="line 2: cell 2 holds 'C'"):
        load([[1, 1, 1, 1], [1, "c", 0, 1], [1, 1, 1, 1]])


@pytest.mark.parametrize("kind", [bool, np.uint8, ">i4", np.float32, str])
def test_npy(kind):
    grid = np.asfortranarray([[0, 0, 1], [1, 0, 0]]).astype(kind)
    assert rows(read(npy(grid), wall=1)) == rows(read(npy(grid[None]), wall=1)) == ["..#", "#.."]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (npy(np.array([["S", 0]], object)), "pickled Python objects, which are never opened"),
        (npy(np.zeros((2, 3, 4))), r"shape \(2, 3, 4\)"),
        (npy(np.zeros((9, 9)))[:-8], "cut short"),
        (npy(np.zeros((9, 9))).replace(b"(9, 9), }        ", b"(99999, 99999), }"), "the limit is 32 MB"),
        (saved(Image.new("L", (9, 9)), "PDF"), "this is a PDF document"),
        (saved(Image.new("L", (9, 9)), "TIFF"), "this is a TIFF picture. Save it as PNG"),
        (zipped("docProps/app.xml", "word/document.xml"), "this is a Word document"),
        (zipped("maze.txt"), "this is a zip archive"),
        (gzip.compress(b"S.G"), "this is a gzip archive"),
        (b"{\\rtf1\\ansi S.G}", "this is an RTF document"),
        (b'<?xml version="1.0"?>\n<svg width="9"></svg>', "this is an SVG drawing"),
        (b"fLaC\0\0\0\x22" + bytes(40), "FLAC"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_that_hold_no_maze_are_named(content, message):
    with pytest.raises(InputError, match=message):
        read(content, "maze.txt")


def test_a_pickle_is_named_and_text_is_not_taken_for_a_picture():
    with pytest.raises(InputError, match="a Python pickle"):
        read(pickle.dumps([[0, 1]]), "maze.pkl")
    assert rows(read(b"BMW factory floor\nS.#\n..G")) == ["S.#", "..G"]


def test_a_gymnasium_id_is_its_environment():
    expected = load(gymnasium.make("FrozenLake8x8-v1")).to_dict()
    assert load("FrozenLake8x8-v1").to_dict() == read(" FrozenLake8x8-v1\n").to_dict() == expected
    with pytest.raises(InputError, match="Did you mean 'FrozenLake-v1'"):
        load("FrozenLake-v0")
    with pytest.raises(InputError, match="CartPole-v1 has no P table"):
        load("CartPole-v1")


def test_only_the_users_own_code_may_name_a_module(tmp_path, monkeypatch):
    (tmp_path / "course_envs.py").write_text(
        "import gymnasium\ngymnasium.register('Pond-v0', lambda: gymnasium.make('FrozenLake-v1').unwrapped)"
    )
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match="Gymnasium itself has no environment"):
        read("course_envs:Pond-v0")
    assert "course_envs" not in sys.modules
    assert load("course_envs:Pond-v0").model.shape == (4, 4)
    with pytest.raises(InputError, match="not one of Gymnasium's own"):
        read("Pond-v0")
    del gymnasium.registry["Pond-v0"]


def test_a_bare_table_or_any_object_with_one():
    env = gymnasium.make("FrozenLake-v1")
    P = env.unwrapped.P
    expected = bellmaze.solve(env).to_numpy()
    listed = [list(actions.values()) for actions in P.values()]
    for world in (P, listed, SimpleNamespace(P=P), {"P": P}, read(json.dumps(P))):
        np.testing.assert_allclose(bellmaze.solve(world).to_numpy(), expected, atol=1e-9)


def test_a_table_of_two_states_is_no_pair_of_arrays():
    P = [[[(0.25, 1, 4, True)] * 4] * 4, [[(1.0, 1, 0, True)]] * 4]
    assert bellmaze.solve(P).to_numpy().tolist() == [4, 0]


# pymdptoolbox's forest, whose values at γ = 0.9 are in its documentation.
FOREST = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3])
PAY = np.array([[0.0, 0], [0, 1], [4, 2]])
BY_MOVE = np.repeat(PAY.T[..., None], 3, axis=2)


@pytest.mark.parametrize(
    "P", [FOREST, FOREST.tolist(), [*map(csr_matrix, FOREST)], np.array([*map(csr_matrix, FOREST)])]
)
@pytest.mark.parametrize(
    "R", [PAY, PAY.tolist(), csr_matrix(PAY), PAY[:, 0], BY_MOVE, tuple(map(csr_matrix, BY_MOVE))]
)
def test_toolbox_arrays(P, R):
    np.testing.assert_allclose(bellmaze.solve((P, R)).to_numpy(), [26.244, 29.484, 33.484])


def test_toolbox_arrays_in_files_and_in_a_solver():
    file = BytesIO()
    np.savez_compressed(file, P=FOREST, R=PAY)
    solver = SimpleNamespace(P=tuple(FOREST), R=tuple(PAY.T), discount=0.9)
    text = json.dumps({"P": FOREST.tolist(), "R": PAY.tolist()})
    for world in read(file.getvalue()), read(text), load(solver):
        assert world.to_dict() == load((FOREST, PAY)).to_dict()


@pytest.mark.parametrize(
    ("P", "R", "message"),
    [
        (FOREST.transpose(1, 0, 2), PAY, r"pass P.transpose\(1, 0, 2\)"),
        (FOREST, PAY.T, r"R: its shape is \(2, 3\)"),
        (FOREST * 0.9, PAY, r"P\[0\]\[0\]: the probabilities add up to 0.9"),
        (FOREST, PAY * np.nan, "finite"),
        (FOREST, "many", "R: should be an array of numbers"),
        (np.full((2, 800, 800), 1 / 800), np.zeros(800), "more than 1,000,000 chances"),
    ],
)
def test_toolbox_faults(P, R, message):
    with pytest.raises(InputError, match=message):
        load((P, R))


def test_the_command_line_takes_the_options_of_load(tmp_path):
    (tmp_path / "m.png").write_bytes(saved(blocks(perfect(1, 1), 4)))
    done = CliRunner().invoke(app, ["convert", str(tmp_path / "m.png"), "--cell", "2", "--wall", "light"])
    assert json.loads(done.stdout)["rows"] == ["..##.."] * 6
