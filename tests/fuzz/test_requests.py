"""A damaged request is answered with strict JSON, and never with a server's error."""

import asyncio
import json

import pytest
from starlette.testclient import TestClient

from bellmaze.web.app import create_app
from bellmaze.web.studies import connection
from tests.fuzz import inputs


@pytest.fixture(scope="module")
def client():
    with TestClient(create_app(), headers={"host": "localhost"}) as running:
        yield running


@inputs.fuzz(200)
def test_a_request_is_answered_or_refused(client, rng):
    world = inputs.world(rng)
    path, body = rng.choice(
        [
            ("solve", {"world": world, "policy": rng.choice(["optimal", "random", inputs.policy(rng)])}),
            ("train", {"world": world, "steps": 40, **inputs.method(rng)}),
            ("convert", world),
            ("read", inputs.experiment(rng)),
        ]
    )
    reply = client.post(f"/api/{path}", content=json.dumps(rng.choice([body, inputs.damaged(rng, body)])))
    assert reply.status_code == (
        400 if "error" in json.loads(reply.text, parse_constant=pytest.fail) else 200
    )


def test_a_full_server_refuses_a_study(client, monkeypatch):
    monkeypatch.setattr(connection, "_capacity", asyncio.Semaphore(0))
    with client.websocket_connect("/api/studies/socket") as socket:
        socket.send_json({"world": {"rows": ["SG"]}, "design": {"methods": [{"algorithm": "q-learning"}]}})
        assert "the server is full" in socket.receive_json()["text"]
