"""Studies from the command line and over the socket."""

import json
import threading

import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

from bellmaze import InputError, compare
from bellmaze.cli import app
from bellmaze.studies import Study, figure
from bellmaze.web.api import api

ROOM = {"rows": ["S..", "..G"]}
ENDLESS = {"methods": [{"algorithm": "sarsa"}], "seeds": 1, "unit": "step", "length": 10**11}


def command(line, *more):
    return CliRunner().invoke(app, ["compare", *line.split(), *map(str, more)], catch_exceptions=False).stdout


def test_the_command_gives_what_python_does(tmp_path):
    printed = command(
        "cliff sarsa:alpha=0.3,lam=0.5 q-learning --seeds 3 --episodes 9 --vary epsilon=0.1,0.2 --json",
        *("--set", "initial-value=1", "--csv", tmp_path / "a.csv", "--plot", tmp_path / "a.svg"),
    )
    methods = [("sarsa", {"alpha": 0.3, "lam": 0.5}), "q-learning"]
    study = compare("cliff", methods, seeds=3, episodes=9, vary={"epsilon": [0.1, 0.2]}, initial_value=1)
    assert json.loads(printed) == study.to_dict()
    assert (tmp_path / "a.csv").read_bytes().decode() == study.to_csv()
    assert "<svg" in (tmp_path / "a.svg").read_text(encoding="utf-8")


def test_the_command_sums_up_a_figure():
    assert command("--figure windy --seeds 3").strip() == figure("windy", seeds=3).summary()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "--figure with one of: cliff"),
        ("--figure clif", "Did you mean 'cliff'"),
        ("cliff sarsa --vary alpha", "KEY=A,B"),
        ("cliff sarsa --steps 1000000000 --plot a.txt", "kind of picture"),
        ("cliff sarsa --steps 1000000000 --csv nowhere/a.csv", "no folder"),
    ],
)
def test_the_command_refuses_before_it_works(line, message):
    with pytest.raises(InputError, match=message):
        command(line)


def last_news(socket):
    while (news := socket.receive_json())["type"] != "refused" and not news.get("csv"):
        pass
    return news


@pytest.fixture
def socket():
    with TestClient(api).websocket_connect("/studies/socket") as opened:
        yield opened


def test_the_socket_gives_what_python_does(socket):
    socket.send_json({"world": ROOM, "design": {"methods": [{"algorithm": "sarsa"}], "seeds": 9}})
    news, study = last_news(socket), compare(ROOM, "sarsa", seeds=9)
    assert (news["report"], news["csv"], news["share"]) == (study.to_dict(), study.to_csv(), 1)


@pytest.mark.parametrize(
    ("order", "message"),
    [
        ("nonsense", "JSON"),
        (json.dumps({"world": {"rows": ["S?"]}, "design": ENDLESS}), "not a tile"),
        (json.dumps({"world": ROOM, "design": ENDLESS | {"seeds": 2}}), "pass the limit"),
    ],
)
def test_the_socket_refuses_a_bad_order(socket, order, message):
    socket.send_text(order)
    assert message in last_news(socket)["text"]


def test_a_second_message_cancels(socket):
    socket.send_json({"world": ROOM, "design": ENDLESS})
    socket.send_text("cancel")
    assert not last_news(socket)["report"]["complete"]


def test_leaving_ends_the_work(socket, monkeypatch):
    ended, cancel = threading.Event(), Study.cancel
    monkeypatch.setattr(Study, "cancel", lambda study: (cancel(study), ended.set()))
    socket.send_json({"world": ROOM, "design": ENDLESS})
    assert [socket.receive_json()["type"] for _ in range(2)] == ["accepted", "progress"]
    socket.close()
    assert ended.wait(30)
