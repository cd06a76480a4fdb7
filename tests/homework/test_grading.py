import json
import pickle

import gymnasium
import numpy as np
import pytest
from typer.testing import CliRunner

import bellmaze
from bellmaze.cli import app
from bellmaze.runs.exports import table_csv, table_json
from bellmaze.world.presets import presets

# By hand: 10 beside the goal, and −1 + 0.9 v for each step further.
WORLD = {"rows": ["S.#", "..G"]}
Q = [[4.58, 6.2, 4.58, 6.2], [6.2, 8, 4.58, 6.2], [4.58, 6.2, 6.2, 8], [6.2, 8, 6.2, 10], [0, 0, 0, 0]]
CELLS = [(0, 0), (0, 1), (1, 0), (1, 1), (1, 2)]


@pytest.mark.parametrize(
    "table",
    [
        {"values": [6.2, 8, 8, 10, 0]},
        {"values": np.array([6.2, 8, 0, 8, 10, 0], np.float32)},
        {"values": [[6.2, 8, "#"], [8, 10, None]]},
        {"values": {"0,0": 6.2, "0,1": 8, "1,0": 8, "1,1": 10}},
        {"values": dict(zip(CELLS, [6.2, 8, 8, 10, 0], strict=True))},
        {"values": {0: 6.2, 1: 8, 3: 8, 4: 10}},
        {"q": Q},
        {"q": dict(enumerate(np.array(Q)))},
        {"q": {(s, a): Q[s][a] for s in range(4) for a in range(4)}},
        {"q": {(CELLS[s], a): Q[s][a] for s in range(4) for a in range(4)}},
        {"q": [[Q[0], Q[1], None], Q[2:]]},
        {"q": np.array(Q)[:, [2, 1, 3, 0]], "actions": "frozenlake"},
        {"policy": [1, 1, 3, 3, -1]},
        {"policy": [3, 1, 3, 3, 0]},
        {"policy": [["↓→", "v", "#"], ["R", "right", "G"]]},
        {"policy": {(0, 0): 3, (0, 1): 1, (1, 0): 3, (1, 1): 3}},
        {"policy": {"0,0": {"down": 0.3, "right": 0.7}, "0,1": ["down"], "1,0": "right", "1,1": "right"}},
        {"policy": np.eye(4)[[1, 1, 3, 3, 0]]},
    ],
)
def test_a_right_table_passes_in_any_form_and_with_any_tied_action(table):
    assert bellmaze.check(WORLD, **table)


@pytest.mark.parametrize("name", presets())
def test_the_exact_answer_passes_as_a_dict_and_as_an_array(name):
    world = bellmaze.load(name)
    best = bellmaze.solve(world)
    for kind in ("values", "q", "policy"):
        for table in (best.to_dict()[kind], best.to_numpy(kind), getattr(best, kind)):
            assert bellmaze.check(world, **{kind: table}), kind


def test_the_worst_cells_come_first():
    report = bellmaze.check(WORLD, values={"0,0": 6.3, "0,1": 2, "1,1": 10})
    assert not report
    assert report.wrong == ["1,0", "0,1", "0,0"]
    assert "0,1: it has 2, but the exact value is 8" in str(report)
    assert json.loads(json.dumps(report.to_dict(), allow_nan=False))["mistake"] is None
    assert "0,1: it takes up, but the best is down" in str(bellmaze.check(WORLD, policy=[1, 0, 3, 3, 0]))


def test_waiting_for_ever_is_wrong_although_it_ties():
    world = {"rows": ["S.G"], "moves": ["stay", "right"], "step_reward": 0, "gamma": 1}
    assert bellmaze.check(world, policy=[1, 1, 0])
    assert bellmaze.check(world, policy=[0, 1, 0]).wrong == ["0,0"]


@pytest.mark.parametrize(
    ("kind", "table"),
    [
        ("gamma", {"values": [1, 4, 4, 10, 0]}),
        ("goal-twice", {"values": [13.49, 16.1, 16.1, 19, 10]}),
        ("goal-twice", {"values": [79.1, 89, 89, 100, 100]}),
        ("swapped", {"values": [[6.2, 8], [8, 10], [0, 0]]}),
        ("swapped", {"values": [6.2, 8, 8, 10, 0, 0]}),
        ("swapped", {"q": {(c, r): row for (r, c), row in zip(CELLS, Q, strict=True)}}),
        ("upside-down", {"values": [[8, 10, 0], [6.2, 8, 0]]}),
        ("action-order", {"q": np.array(Q)[:, [2, 1, 3, 0]]}),
        ("discounted-reward", {"values": [5.58, 7.2, 7.2, 9, 0]}),
    ],
)
def test_common_mistakes_are_named(kind, table):
    report = bellmaze.check(WORLD, **table)
    assert not report
    assert report.mistake.kind == kind


@pytest.mark.parametrize("kind", ["values", "q"])
@pytest.mark.parametrize("gamma", [0.5, 0.85, 0.995, 1])
def test_the_discount_that_was_used_is_found(kind, gamma):
    world = bellmaze.load("lecture-maze").replace(slip=0.1)
    table = bellmaze.solve(world.replace(gamma=gamma)).to_numpy(kind, grid=True)
    assert f"fits γ = {gamma:g}," in str(bellmaze.check(world, **{kind: table}))
    assert bellmaze.check(world, **{kind: table}, gamma=gamma)


def test_policy_evaluation_against_sutton_and_barto_figure_4_1():
    values = [[0, -14, -20, -22], [-14, -18, -20, -20], [-20, -20, -18, -14], [-22, -20, -14, 0]]
    assert bellmaze.check("gridworld-4x4", values=values, following="random")
    assert bellmaze.check("gridworld-4x4", values=values).mistake.kind == "random-policy"


def test_a_policy_in_frozenlakes_own_numbering():
    policy = [0, 3, 3, 3, 0, 0, 0, 0, 3, 1, 0, 0, 0, 2, 1, 0]
    assert bellmaze.check(gymnasium.make("FrozenLake-v1"), policy=policy, gamma=0.99)
    assert 'actions="frozenlake"' in str(bellmaze.check("frozenlake-4x4", policy=policy))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({}, "give one table"),
        ({"values": [1, 2]}, r"shape is \(2,\), but this world needs \(5,\)"),
        ({"values": {"9,9": 1}}, "unknown state '9,9'"),
        ({"values": [1, "x", 1, 1, 0]}, "in state '0,1': 'x' is not a number"),
        ({"policy": [1, 7, 3, 3, 0]}, "in state '0,1': actions are numbered from 0 to 3"),
        ({"policy": {"0,0": "rigth"}}, "Did you mean 'right'"),
        ({"q": Q, "actions": ["up"]}, "name each of"),
        ({"q": Q, "tolerance": -1}, "tolerance"),
    ],
)
def test_bad_input_is_named(table, message):
    with pytest.raises(bellmaze.InputError, match=message):
        bellmaze.check(WORLD, **table)


@pytest.fixture
def grade(tmp_path):
    def run(kind, content, world=WORLD):
        (tmp_path / "world.json").write_text(json.dumps(world))
        table = tmp_path / "table"
        if isinstance(content, np.ndarray):
            with table.open("wb") as file:
                np.save(file, content)
        else:
            table.write_bytes(content.encode() if isinstance(content, str) else content)
        words = ["check", str(tmp_path / "world.json"), f"--{kind}", str(table)]
        return CliRunner().invoke(app, words, catch_exceptions=False).exit_code

    return run


Q_LINES = [",".join(map(str, row)) for row in Q]


def backwards(header, labels):
    return "\n".join(
        [header, *[f"{label},{line}" for label, line in zip(labels, Q_LINES, strict=True)][::-1]]
    )


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("values", "6.2,8,#\n8,10,0\n"),
        ("values", "\ufeffMy values\r\n\r\n6,2;8;\r\n8;10;0\r\n"),
        ("values", "6.2\t8\t\n8\t10\t0\n".encode("utf-16")),
        ("values", "# values\n6.2e+00 8 nan\n8 10 0\n"),
        ("values", "state,value\n0,0,6.2\n0,1,8\n(1, 0),8\n1,1,10\n"),
        ("values", "6.2\n8\n8\n10\n0\n"),
        ("values", '"state", "value"\n"0,0", "6.2"\n"0,1", "8"\n"1,0", "8"\n"1,1", "10"\n'),
        ("values", '"state" "value"\n"0,0" 6.2\n"0,1" 8\n"1,0" 8\n"1,1" 10\n'),
        ("values", "My values\n6,2 | 8,0 | 8,0 | 10,0 | 0,0\n"),
        ("values", "value\n6,2\n8\n8\n10\n0\n"),
        ("values", "Größe\n6,2;8;\n8;10;0\n".encode("cp1252")),
        ("values", "My values, at last\n6.2   8  nan\n  8  10    0\n"),
        ("values", "6.2 ;  8 ;  # \n  8 ; 10 ;  0 \n"),
        ("values", ",0,1,2\n0,6.2,8,\n1,8,10,0\n"),
        ("values", "row,col,value\n0,0,6.2\n0,1,8\n1,0,8\n1,1,10\n"),
        ("values", '{"(0, 0)": 6.2, "(0, 1)": 8, "(1, 0)": 8, "(1, 1)": 10}'),
        ("q", "\n".join(Q_LINES)),
        ("q", "\n".join(["0,1,2,3", *Q_LINES])),
        ("q", "\n".join(["Right,left,down,up", *(",".join(map(str, row[::-1])) for row in Q)])),
        ("q", backwards(",up,down,left,right", [f'"{cell}"' for cell in CELLS])),
        ("q", backwards("", [f'"{cell}"' for cell in CELLS])),
        ("q", backwards(",up,down,left,right", range(5))),
        ("q", backwards(",0,1,2,3", range(5))),
        ("q", backwards("state,0,1,2,3", [f"{s:e}" for s in range(5)])),
        ("q", backwards("r,c,up,down,left,right", [f"{r},{c}" for r, c in CELLS])),
        ("q", "\n".join([",up,down,left,right", *(f"{s},{line}" for s, line in enumerate(Q_LINES, 1))])),
        ("values", "# row,col,value\n0.0,0.0,6.2\n0.0,1.0e+00,8\n1.0,0.0,8\n1.0,1.0,10\n"),
        ("policy", "state,action\n0,1.0\n1,1.0\n2,3.0\n3,3.0\n"),
        ("q", np.array(Q)),
        ("policy", "right,down,#\nright,right,G\n"),
        ("policy", "state,action\n0,1\n1,1\n2,3\n3,3\n"),
    ],
)
def test_files_as_people_save_them(grade, kind, content):
    assert grade(kind, content) == 0


@pytest.mark.parametrize("marks", [",.", ".,", "'.", "\u202f,"])
def test_thousands_may_be_set_apart(grade, marks):
    world = {"rows": ["S", ".", "G"], "tiles": {"G": {"reward": 1_234_567.5, "terminal": True}}, "gamma": 1}
    lines = ["1,234,566.5;", "1,234,567.5;", "0;"]
    assert grade("values", "\n".join(lines).translate(str.maketrans(",.", marks)), world) == 0


def test_a_row_with_an_empty_state_is_refused_and_not_numbered(grade):
    with pytest.raises(bellmaze.InputError, match="unknown state ''"):
        grade("q", "\n".join(["state,up,down,left,right", *(f",{line}" for line in Q_LINES[:1])]))


def test_one_huge_entry_loosens_no_other():
    world = {"rows": ["S.G", "C.."], "tiles": {"C": {"reward": -1e7, "terminal": True}}}
    q = bellmaze.solve(world).to_numpy("q")
    assert bellmaze.check(world, q=np.where(q < -1e6, q + 5, q))
    assert not bellmaze.check(world, q=np.where(q < -1e6, q, q + 5))


def test_keys_may_be_names_or_numbers_where_the_names_are_numerals():
    world = {"states": {"1": {"go": [[1, "2", 1]]}, "2": {"go": [[1, "0", 2]]}, "0": {}}, "gamma": 1}
    assert bellmaze.check(world, values={"1": 3, "2": 2, "0": 0})
    assert bellmaze.check(world, values={0: 3, 1: 2, 2: 0})
    assert not bellmaze.check(world, values={0: 2, 1: 3, 2: 0})


@pytest.mark.parametrize("export", [table_csv, table_json])
@pytest.mark.parametrize("kind", ["values", "q", "policy"])
@pytest.mark.parametrize(
    "world", [WORLD, {"states": {"=a": {"+": [[1, "q", 1]], "-": [[1, "=a", -1]]}, "q": {}}, "gamma": 1}]
)
def test_the_pages_own_exports(grade, export, kind, world):
    assert grade(kind, export(bellmaze.solve(bellmaze.load(world)).to_dict(), kind), world) == 0


def test_a_wrong_file_fails_and_a_pickle_is_refused(grade):
    assert grade("values", "1,2,3\n4,5,6") == 1
    for content in (np.array([{"a": 1}]), pickle.dumps(Q)):
        with pytest.raises(bellmaze.InputError, match="Save"):
            grade("q", content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1," * 600_000, "far more than a table of 5 states"),
        ("1," * 2000 + "\n1,2" * 2000, "different lengths"),
    ],
    ids=["long", "ragged"],
)
def test_a_file_that_no_table_of_this_world_could_fill_is_refused_unread(grade, content, message):
    with pytest.raises(bellmaze.InputError, match=message):
        grade("values", content)


def test_a_report_prints_names_as_they_are(tmp_path):
    name = "[red]<b>=1+1[/] :smile:"
    (world := tmp_path / "world.json").write_text(json.dumps({"states": {name: {"go": [[1, name, 1]]}}}))
    (table := tmp_path / "table.json").write_text("[0]")
    assert (
        f"{name}: it has 0" in CliRunner().invoke(app, ["check", str(world), "--values", str(table)]).stdout
    )
