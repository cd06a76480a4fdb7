import json

import pytest
from starlette.testclient import TestClient

import bellmaze
from bellmaze.runs import checkpoints
from bellmaze.web import channel
from bellmaze.web.app import create_app


@pytest.fixture(scope="module")
def client():
    with TestClient(create_app()) as running:
        yield running


def test_a_full_server_says_so_and_has_room_again_when_someone_leaves(client, monkeypatch):
    monkeypatch.setattr(channel, "MAX_RUNS", 1)
    with client.websocket_connect("/api/socket") as first:
        first.send_text("{")
        first.receive_bytes()
        with client.websocket_connect("/api/socket") as second:
            assert "The server is full" in second.receive()["reason"]
    with client.websocket_connect("/api/socket") as third:
        third.send_text("{")
        assert b"bad message" in third.receive_bytes()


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
