import json

import pytest
from starlette.testclient import TestClient

import bellmaze
from bellmaze.runs import checkpoints
from bellmaze.web import channel, engine
from bellmaze.web.app import create_app


def test_a_full_server_says_so_and_has_room_again_when_someone_leaves(monkeypatch):
    monkeypatch.setattr(engine, "MAX_RUNS", 1)
    with TestClient(create_app(), headers={"host": "localhost"}) as client:
        _fill_and_leave(client)


def _fill_and_leave(client):
    with client.websocket_connect("/api/socket") as first:
        first.send_text("{")
        first.receive_bytes()
        with client.websocket_connect("/api/socket") as second:
            assert "The server is full" in second.receive()["reason"]
    with client.websocket_connect("/api/socket") as third:
        third.send_text("{")
        assert b"bad message" in third.receive_bytes()


def test_a_page_of_another_release_is_asked_to_reload(client):
    browser = {"user-agent": "Mozilla/5.0"}
    for query in ("", "?page=0.0.1"):
        with client.websocket_connect(f"/api/socket{query}", headers=dict(browser)) as old:
            assert "Reload" in old.receive()["reason"]
    version = client.get("/api/catalog").json()["version"]
    with client.websocket_connect(f"/api/socket?page={version}", headers=browser) as current:
        current.send_text("{")
        assert b"bad message" in current.receive_bytes()


def test_a_flood_of_messages_ends_the_connection(client, monkeypatch):
    monkeypatch.setattr(channel, "MAX_RATE", 5)
    with client.websocket_connect("/api/socket") as socket:
        for _ in range(200):
            socket.send_text(json.dumps({"type": "drawn"}))
        assert "messages a second" in socket.receive()["reason"]


def test_a_step_beyond_any_replay_is_refused():
    with pytest.raises(bellmaze.InputError, match="step: should be less than or equal to 1000000000000"):
        bellmaze.restore({"world": {"rows": ["SG"]}, "step": 10**15})


def test_runs_share_one_budget_for_their_checkpoints(monkeypatch):
    monkeypatch.setattr(checkpoints, "SHARED_BUDGET", 1)
    run = bellmaze.Run("lecture-maze", "q-learning").advance(steps=12_000_000)
    assert len(run.timeline.checkpoints._kept) <= checkpoints.FEWEST


def test_the_checkpoints_near_the_latest_edits_keep_to_their_budget(monkeypatch):
    run = bellmaze.Run("lecture-maze", "q-learning").drive(*["up"] * 40)
    assert 3 < len(run.timeline._recent._kept) < 9
    monkeypatch.setattr(checkpoints, "RECENT_BUDGET", 0)
    assert [checkpoint.step for _, checkpoint in run.drive("up").timeline._recent._kept] == [40]
