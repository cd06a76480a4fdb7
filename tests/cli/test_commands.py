import io
import json
import socket
import sys

import pytest

import bellmaze
from bellmaze.cli import main


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs the command line, and gives its output, or for a failure its one message."""

    def run(*words, fails=False):
        monkeypatch.setattr(sys, "argv", ["bellmaze", *map(str, words)])
        with pytest.raises(SystemExit) as ending:
            main()
        out = capsys.readouterr().out
        assert bool(ending.value.code) == fails
        assert not (fails and out)
        return ending.value.code if fails else out

    return run


def test_solve_draws_the_lectures_ten_and_eight(command):
    assert command("solve", "lecture-maze").splitlines()[10].split()[-3:] == ["8.00", "10.00", "G"]
    assert json.loads(command("solve", "lecture-maze", "--json"))["values"]["4,4"] == pytest.approx(8)


def test_output_is_utf_8_in_any_locale_and_shows_no_preference_in_a_tie(command, monkeypatch):
    monkeypatch.setattr(sys, "stdout", stdout := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    command("train", "cliff", "--steps", 0)
    command("solve", "cliff")
    stdout.seek(0)
    untrained, solved = stdout.buffer.read().decode().split("optimal values, γ")
    assert ("←" in untrained, "·" in untrained, "→" in solved) == (False, True, True)


def test_train_equals_python_and_saves_an_experiment(command, tmp_path):
    words = ["--algorithm", "sarsa", "--seed", 4, "--episodes", 20, "--set", "alpha=.3", "--set", "epsilon=0"]
    result = json.loads(command("train", "cliff", *words, "--json", "--save", tmp_path / "run.json"))
    assert (
        result == bellmaze.Run("cliff", "sarsa", seed=4, alpha=0.3, epsilon=0).advance(episodes=20).to_dict()
    )
    assert result == bellmaze.restore(tmp_path / "run.json").to_dict()


def test_train_reports_on_a_graph_whose_names_look_like_markup(command, tmp_path):
    (tmp_path / "w.json").write_text(json.dumps({"states": {"[/b]": {"go": [[1, "end", 3]]}, "end": {}}}))
    out = command("train", tmp_path / "w.json", "--algorithm", "value-iteration", "--set", "order=in-place")
    assert "converged" in out
    assert ["[/b]", "3.00", "go"] in [line.split() for line in out.splitlines()]


def test_convert_asks_which_digit_is_the_wall(command, tmp_path):
    (tmp_path / "m.csv").write_text("1,1,0\n0,1,0\n0,1,1\n")
    assert "--wall 1" in command("convert", tmp_path / "m.csv", fails=True)
    assert json.loads(command("convert", tmp_path / "m.csv", "--wall", 0))["rows"] == ["..#", "#.#", "#.."]


@pytest.mark.parametrize(("listing", "name"), [("algorithms", "q-learning"), ("presets", "lecture-maze")])
def test_listings(command, listing, name):
    assert name in [entry["name"] for entry in json.loads(command(listing, "--json"))]
    assert name in command(listing)


@pytest.mark.parametrize(
    ("words", "fault"),
    [
        (["solve", "clif"], "Did you mean the preset 'cliff'"),
        (["train", "cliff", "--set", "alpha"], "KEY=VALUE"),
        (["train", "cliff", "--set", "seed=3"], "unknown parameter 'seed'"),
        (["train", "cliff", "--set", "gamma=0.5"], "belongs to the world"),
        (["train", "cliff", "--set", "alpha=high"], "alpha: should be a number"),
    ],
)
def test_bad_input_gets_one_message(command, words, fault):
    assert fault in command(*words, fails=True)


def test_a_port_in_use_is_named(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in command("--port", port, "--no-browser", fails=True)


@pytest.mark.parametrize("name", ["", "serve", "solve", "train", "compare", "check", "convert", "lessons"])
def test_help(command, name):
    assert command(*name.split(), "--help").startswith(f"Usage: bellmaze {name}")
