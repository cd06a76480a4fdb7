"""Sources, world documents in JSON, limits, and input that is no maze at all."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bellmaze import InputError, World, generate, load
from bellmaze.formats import FORMATS, MAX_BYTES, read

DOCUMENT = {"format": 1, "rows": ["S.G"], "gamma": 0.5}


def test_sources(tmp_path):
    path = tmp_path / "short.walk.json"
    path.write_text(json.dumps(DOCUMENT))
    world = load(DOCUMENT)
    assert load(world) is world
    assert load(path).to_dict() == load(str(path)).to_dict() == DOCUMENT | {"name": "short.walk"}
    assert load("cliff").name == "Cliff walking"


def test_an_experiment_gives_its_world():
    experiment = {"format": 1, "world": DOCUMENT, "algorithm": "sarsa"}
    assert load(experiment).to_dict() == read(json.dumps(experiment)).to_dict() == DOCUMENT


def test_names():
    assert read("S.G").name == read("SFG").name == "Untitled"
    assert read("SFG", "C:\\mazes\\pond.txt").name == "pond"
    assert read('{"name": "Own", "rows": ["SG"]}', "other.json").name == "Own"
    assert read("S.G", "x" * 300).name == "x" * 200


def test_read_never_opens_what_the_text_names(tmp_path):
    path = tmp_path / "maze.json"
    path.write_text(json.dumps(DOCUMENT))
    for text in (str(path), json.dumps({"world": str(path)})):
        with pytest.raises(InputError):
            read(text, str(path))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("clif", "no file or preset named 'clif'. Did you mean the preset 'cliff'"),
        ("nowhere/maze.txt", "no file or preset named 'nowhere/maze.txt'"),
        (".", "cannot read '.'"),
        ("a\0b", "not a valid path"),
        (None, "not NoneType"),
        ([], "empty"),
        ([0, 1, 0], "line 1: a row should be"),
        ([[0, 1, 0], [0, 1, 0], [None, None, None]], "line 3: cell 1 holds 'None'"),
        (["oops", "S..#", "...G"], "line 1: cell 1 holds 'O'"),
        (np.zeros((2, 2, 2)), "line 1"),
        (np.zeros((513, 2)), "the limit is 512"),
    ],
)
def test_bad_sources(source, message):
    with pytest.raises(InputError, match=message):
        load(source)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"wall": 2}, "wall: should be 0 or 1"), ({"wall": "1"}, "wall"), ({"format": "asci"}, "'ascii'")],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        load(["S.G"], **options)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{\n "rows": ["SG"],\n "gamma": 0.9,,\n}', "line 3: this is not valid JSON"),
        (
            '{"rows": ["S{"],\n "tiles": {"{": {}, "G": {}},\n "rows": ["SG"]}',
            "line 3: the key 'rows' is given",
        ),
        ('{"rows": ["S.G"], "step_reward": NaN}', "step_reward"),
        ('{"rows": ["S.G"], "gamma": ' + "9" * 5000 + "}", "too many digits"),
        ('{"rows": ' + "[" * 100_000, "nested too deeply"),
        ('{"row": ["SG"]}', "Did you mean 'rows'"),
        ("[" * 100_000, "line 1"),
        (b"", "empty"),
        (" \n,,,\n", "empty"),
        ("\nDear class,\nsee you on Monday.", "line 2: found no maze"),
        ("Dear class\n...\nsee you on Monday", "line 2"),
        (b"S.G\n\x81\x8d\r\n", "unknown encoding. Save the maze"),
        (b"\x01\x02\x03\x00\x00\x00\xff", "binary"),
        ("0" * (MAX_BYTES + 1), "16 MB"),
        ("." * 513, "the limit is 512"),
        ("..\n" * 513, "the limit is 512"),
        ("0,1\n" * 100_000, "the limit is 512"),
        ("0," * 100_000, "the limit is 512"),
        ("+-" * 256 + "+\n|\n" + "+-" * 256 + "+", "3×513 cells; the limit is 512"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_refusals(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_the_largest_maze():
    rows = generate("obstacles", 512, 512).document.rows
    text = "\n".join(map(",".join, rows)).replace(".", "0.0").replace("#", "1.0")
    assert read(text).document.rows == read("\n".join(rows)).document.rows == rows


PIECES = [
    *"01230101SGFHEP#%@TXo.+-| \t,;[](){}\"':=x\n\n\n",
    "+--+",
    "[[",
    "]]",
    "start",
    "height 2",
    "10",
    "é",
]


@settings(max_examples=400, derandomize=True, database=None, deadline=None)
@given(
    st.text() | st.binary() | st.lists(st.sampled_from(PIECES), max_size=40).map("".join),
    st.sampled_from([None, None, *FORMATS]),
)
def test_any_text_is_a_world_or_an_input_error(content, format):
    try:
        outcome = read(content, format=format)
    except InputError as error:
        outcome = error
    assert isinstance(outcome, World) or str(outcome)
