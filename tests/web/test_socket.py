import json
import time

import msgpack
import numpy as np
import pytest
from starlette.websockets import WebSocketDisconnect

import bellmaze
from bellmaze.algorithms import registry
from bellmaze.algorithms.display import display_of
from tests.web.conftest import WORLD


def test_health_turns_good_once_the_engine_can_run(client):
    while (health := client.get("/healthz")).status_code == 503:
        assert health.json() == {"status": "compiling"}
        time.sleep(0.05)
    assert health.status_code == 200
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]


def test_a_frame_holds_the_engines_values(line):
    tables = line.open(step=500)["boards"][0]["tables"]
    expected = bellmaze.Run(WORLD, "q-learning").advance(steps=500).to_dict()["values"]
    values = np.frombuffer(tables["values"], "<f4")
    assert values[2 * 7 + 1] == np.float32(expected["2,1"])
    assert np.isnan(values[1])


@pytest.mark.parametrize("algorithm", registry())
def test_every_layer_and_panel_of_every_algorithm_is_drawn(line, algorithm):
    view = {"wedges": True, "mistakes": True, "selected": 14, "panel": "inside"}
    layers = line.open(algorithm=algorithm, step=150, view=view)["boards"][0]["layers"]
    for layer in layers:
        board = line.ask("view", view=view | {"heat": layer["name"], "behaviour": True})["boards"][0]
        assert len(board["tables"]["heat"]) == 4 * 36
        assert board["inspection"]["state"] == "2,0"
    for command, fields in [
        ("edit", {"fields": {"rows": ["S..", "..G"]}}),
        ("step", {}),
        ("seek", {"step": 0}),
    ]:
        assert line.ask(command, **fields)["type"] == "frame"


def test_a_long_replay_shows_progress_and_can_be_called_off(line):
    line.tell("open", experiment=json.dumps({"world": WORLD, "step": 10**11}))
    assert line.wait(lambda reply: reply.get("share"))["text"].startswith("Replaying to step 100,000")
    assert 0 < line.ask("pause")["step"] < 10**11


def test_a_page_that_stops_drawing_gets_no_more_frames_while_the_run_goes_on(line):
    line.open(view={"speed": 0})
    line.tell("play")
    while (held := msgpack.unpackb(line.socket.receive_bytes()))["type"] != "frame":
        pass
    line.tell("export", what="python")
    assert line.wait(lambda reply: reply["type"] != "busy")["type"] == "file"
    line.socket.send_json({"type": "drawn"})
    assert line.wait(lambda reply: reply.get("playing") and reply["step"] > held["step"] + 10**5)


def test_a_goal_that_is_out_of_reach_is_told_with_its_reason(line, monkeypatch):
    monkeypatch.setattr("bellmaze.web.session.DOUBT_AFTER", 0)
    line.open(algorithm="sarsa", parameters={"epsilon": 0.3})
    line.tell("play", until={"error": 1e-9})
    frame = line.wait(lambda reply: reply.get("messages"))
    assert "ε = 0.3 keeps it away from the optimum" in frame["messages"][0]
    assert frame["playing"]


def test_bad_commands_are_refused_and_the_run_goes_on(line):
    assert line.ask("step")["text"] == "no experiment is open"
    line.open(step=5)
    assert "gamma" in line.ask("edit", fields={"gamma": 2})["text"]
    assert "alpha" in line.ask("tune", parameters={"alpha": "x"})["text"]
    assert "needs either rows" in line.open(world={"name": "pyproject.toml"})["text"]
    assert "world" in line.open(world="pyproject.toml")["text"]
    line.socket.send_text("{")
    assert "bad message" in line.wait(lambda reply: reply["type"] == "refusal")["text"]
    assert line.ask("step")["step"] == 6


def test_an_edit_after_a_rewind_drops_the_later_ones_and_outlives_a_reset(line):
    line.open(step=50)
    assert line.ask("edit", fields={"slip": 0.1})["recipe"]["edits"][0]["step"] == 50
    line.ask("seek", step=20)
    edit = {"step": 20, "kind": "world", "text": '{"at_step":20,"world":{"fields":{"slip":0.3}}}'}
    assert line.ask("edit", fields={"slip": 0.3})["recipe"] == {"start": None, "kept": 0, "edits": [edit]}
    assert json.loads(line.ask("restart")["scene"]["world"])["slip"] == 0.3


def test_another_sites_page_is_turned_away(client):
    elsewhere = {"origin": "http://elsewhere.example"}
    with pytest.raises(WebSocketDisconnect), client.websocket_connect("/api/socket", headers=elsewhere):
        pass
    assert client.post("/api/read", content="S.G", headers=elsewhere).status_code == 403
    assert client.post("/api/read", content="S.G", headers={"origin": "http://localhost"}).status_code == 200


def test_http_faults_are_worded(client):
    assert "height" in client.get("/api/generate?kind=rooms&height=9999&width=5").json()["error"]
    assert "width" in client.get("/api/generate?kind=rooms&height=5&width=nan").json()["error"]
    assert "limit" in client.post("/api/read", content=b"." * 16_000_001).json()["error"]


def test_commands_sent_in_a_burst_are_all_obeyed(line):
    line.open()
    for command, fields in [("step", {}), ("step", {}), ("edit", {"fields": {"slip": 0.5}}), ("step", {})]:
        line.tell(command, **fields)
    line.tell("pause")
    assert line.wait(lambda reply: reply.get("id") == line.id)["step"] == 3
    assert '"slip": 0.5' in line.ask("restart")["scene"]["world"]


def test_the_strip_of_a_long_episode_ends_at_the_present_and_drops_ten_steps_at_a_time(line):
    line.open(world={"rows": ["S" + "." * 200 + "G"], "gamma": 0.5}, step=29)
    strips = [line.ask("step")["boards"][0]["walker"]["strip"] for _ in range(12)]
    assert [strip["begin"] for strip in strips] == [0] + [10] * 10 + [20]
    for strip in strips:
        shown = len(strip["moments"])
        assert strip["begin"] + shown == strip["length"]
        assert strip["total"] == pytest.approx(-sum(0.5**k for k in range(shown)), abs=1e-12)


def test_a_slow_layer_follows_its_frame_and_says_which_step_it_is_from(line):
    def title(frame):
        return next(
            layer["title"] for layer in frame["boards"][0]["layers"] if layer["name"] == "distribution"
        )

    def heat(frame):
        return np.frombuffer(frame["boards"][0]["tables"]["heat"], "<f4")

    world = bellmaze.generate("obstacles", 60, 60).to_dict()
    first = line.open(world=world, algorithm="qac", step=500, view={"heat": "distribution"})
    assert (title(first), np.isnan(heat(first)).all()) == ("d(s), on its way", True)
    line.wait(lambda reply: reply["type"] == "frame" and title(reply) == "d(s)")
    assert title(line.ask("seek", step=900)) == "d(s) at step 500"
    last = line.wait(lambda reply: reply["type"] == "frame" and title(reply) == "d(s)")
    board = bellmaze.Run(world, "qac").advance(steps=900).timeline.boards[0]
    expected = display_of(board).layers()["distribution"].compute()
    assert np.nan_to_num(heat(last)) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize(("side", "marked"), [(20, 19 * 20), (120, 0)])
def test_a_notice_marks_all_of_its_cells_or_none(line, side, marked):
    rows = ["S" + "." * (side - 1), *["." * side] * (side - 2), "#" * side, "G" + "#" * (side - 1)]
    notices = line.open(world={"rows": rows}, view={"source": "exact"})["exact"]["notices"]
    assert sorted(len(notice["slots"]) for notice in notices) == sorted([1, marked])  # the 1 is the goal
