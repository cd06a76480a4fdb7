import json
import sys

import pytest
from starlette.testclient import TestClient

import bellmaze
from bellmaze.web import http_api
from bellmaze.web.api import api
from bellmaze.web.homework import relay
from tests.formats.drawn import blocks, saved


@pytest.fixture(scope="module")
def client():
    with TestClient(api) as running:
        yield running


def test_solve_spells_out_infinity(client):
    world = {"rows": ["S.G#."], "gamma": 1}
    assert client.post("/solve", json={"world": world}).json()["values"] == {
        "0,0": 9,
        "0,1": 10,
        "0,2": 0,
        "0,4": "-inf",
    }
    random = client.post("/solve", json={"world": world, "policy": "random"}).json()
    assert random["start_value"] == pytest.approx(-1)


def test_train_gives_the_librarys_numbers(client):
    reply = client.post(
        "/train", json={"world": "cliff", "parameters": {"alpha": 0.25}, "seed": 3, "episodes": 20}
    )
    assert reply.json() == bellmaze.Run("cliff", "q-learning", 3, alpha=0.25).advance(episodes=20).to_dict()


def test_a_picture_is_converted_with_its_options(client):
    picture = saved(blocks(["#.", ".."], 20))
    reply = client.post("/convert", params={"cell": 10, "wall": "light"}, content=picture)
    assert reply.json()["rows"] == ["..##", "..##", "####", "####"]
    assert "start" in client.post("/convert", params={"start": "pink"}, content=picture).json()["error"]


def test_a_world_may_be_one_of_gymnasiums_own_ids(client):
    assert len(client.post("/solve", json={"world": "FrozenLake8x8-v1"}).json()["values"]) == 64
    for world in "this:Env-v0", "CartPole-v1":
        assert "Gymnasium" in client.post("/solve", json={"world": world}).json()["error"]
    assert "this" not in sys.modules


def test_convert(client):
    assert client.post("/convert", content="SFH\nFFG").json()["rows"] == ["S.H", "..G"]


def test_the_page_is_told_which_digit_is_the_wall_and_gets_the_other_reading(client):
    reply = client.post("/read", content="1 = wall\nS,0,1\n1,0,G").json()
    shown = [(reading["label"], json.loads(reading["world"])["rows"]) for reading in reply["readings"]]
    assert (reply["wall"], reply["question"]) == (1, None)
    assert shown == [("1 is a wall", ["S.#", "#.G"]), ("0 is a wall", ["S#.", ".#G"])]
    assert client.post("/read", content="S.G").json()["wall"] is None


def test_an_experiment_in_a_code_fence_is_still_an_experiment(client):
    text = '```json\n{"world": {"rows": ["S.G"]}, "algorithm": "sarsa"}\n```'
    assert "sarsa" in client.post("/read", content=text).json()["experiment"]


def test_the_schema_lists_the_public_routes_and_their_examples_work(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert set(paths) == {"/solve", "/train", "/convert"}
    for path in ("/solve", "/train"):
        example = paths[path]["post"]["requestBody"]["content"]["application/json"]["schema"]["example"]
        assert client.post(path, json=example).status_code == 200


def test_a_world_is_never_a_path(client, tmp_path):
    (file := tmp_path / "maze.json").write_text('{"rows": ["SG"]}')
    named = {"world": str(file)}
    for path, body in [
        ("/solve", named),
        ("/train", named | {"steps": 1}),
        ("/lessons/stage", {"experiment": named}),
        ("/lessons/read", {"title": "T", "scenes": [{"experiment": named}]}),
    ]:
        assert "unknown preset" in client.post(path, json=body).json()["error"]
    for path, body in [("/solve", {"world": named}), ("/convert", named), ("/convert", str(file))]:
        assert client.post(path, json=body).status_code == 400
    assert client.post("/convert", params={"name": str(file)}, content="S.G").json()["rows"] == ["S.G"]


@pytest.mark.parametrize(
    ("path", "body", "message"),
    [
        ("/solve", "{", "not valid JSON"),
        ("/solve", "[]", "should be an object"),
        ("/solve", '{"world": {"rows": ["SG"], "gamma": NaN}}', "gamma"),
        ("/solve", '{"world": "cliff", "policy": 3}', "policy"),
        ("/train", '{"world": "cliff"}', "how long"),
        ("/train", '{"world": "cliff", "steps": 1e12}', "steps"),
        ("/train", '{"world": "cliff", "steps": 1, "parameters": {"seed": 1}}', "unknown parameter"),
        pytest.param("/convert", "." * 17_000_000, "limit of 16 MB", id="huge"),
    ],
)
def test_bad_requests_get_one_message(client, path, body, message):
    reply = client.post(path, content=body)
    assert reply.status_code == 400
    assert message in reply.json()["error"]


def test_training_that_never_ends_is_stopped(client, monkeypatch):
    monkeypatch.setattr(http_api, "MAX_SECONDS", 0)
    endless = {"world": {"rows": ["S."], "step_limit": 10**9}, "episodes": 1000}
    assert "reached the limit" in client.post("/train", json=endless).json()["error"]


def test_one_script_too_many_is_told_why(client, monkeypatch):
    monkeypatch.setattr(relay, "MAX_RELAYS", 0)
    monkeypatch.setattr(relay, "relays", {})
    with client.websocket_connect("/watch/key/page") as socket:
        assert "already relays" in socket.receive()["reason"]
