"""The folder, as the page sees it."""

import json
from pathlib import Path

import httpx2
import pytest

from bellmaze.homework import hosting
from bellmaze.web.library import routes
from bellmaze.web.settings import Settings

CARD = {"name": "Maze", "id": "maze", "revision": 1}
WRITE = {"card": CARD, "start": 0, "rows": ["a", "b"]}


def test_a_record_is_stored_listed_read_and_deleted(client):
    assert client.get("library").json() == {"cards": []}
    assert client.put("library/maze", json=WRITE).json() == {"stored": True}
    assert client.put("library/maze", json=WRITE | {"start": 10**30}).json() == {"stored": False}
    assert client.get("library").json() == {"cards": [CARD]}
    assert client.get("library/maze").json() == {"card": CARD, "rows": ["a", "b"]}
    assert [client.delete("library/maze").json() for _ in range(2)] == [{}, {}]
    assert client.get("library/maze").status_code == 404
    assert "library" not in client.get("openapi.json").text


def test_any_text_comes_back_as_it_was_sent(client):
    texts = ["", "γ 迷路 🙂", "nul \0 inside", "half a pair \ud83d", "007", '{"2": 1, "1": 2}']
    record = {"card": {"names": texts, "revision": 0, "id": "../a b/é"}, "rows": texts}
    address = "library/..%2Fa%20b%2F%C3%A9"
    assert client.put(address, content=json.dumps(record | {"start": 0})).json() == {"stored": True}
    assert client.get(address).text == json.dumps(record)


def test_a_bad_write_is_refused_in_words(client, monkeypatch):
    monkeypatch.setattr(routes, "MAX_BYTES", 10**6)
    refusals = {
        "{": "the request is not JSON",
        "[" * 10**5: "the request is not JSON",
        "[]": "should be an object",
        json.dumps(WRITE | {"start": -1}): "start: should be greater",
        json.dumps(WRITE | {"rows": ["a", 1]}): "rows[1]: should be a valid string",
        json.dumps(WRITE | {"card": {"id": "maze"}}): "card.revision: is missing",
        json.dumps(WRITE | {"card": CARD | {"revision": "2"}}): "card.revision: should be a valid integer",
        json.dumps(WRITE | {"card": CARD | {"id": "other"}}): "card.id: should be the id in the address",
        json.dumps(WRITE | {"card": CARD | {"size": float("inf")}}): "card: should hold finite numbers",
        json.dumps(WRITE | {"rows": ["a" * 10**6]}): "this is larger than the limit of 1 MB",
    }
    for content, words in refusals.items():
        reply = client.put("library/maze", content=content)
        assert (reply.status_code, reply.json()["error"][: len(words)]) == (400, words)
    assert client.get("library").json() == {"cards": []}


def test_a_record_may_be_larger_than_other_requests(client):
    assert client.put("library/maze", json=WRITE | {"rows": ["a" * 17 * 10**6]}).json() == {"stored": True}


def test_a_folder_that_cannot_be_made_is_named(serve, tmp_path):
    (tmp_path / "file").touch()
    folder = tmp_path / "file" / "library"
    reply = serve(library=folder).put("library/maze", json=WRITE)
    assert reply.status_code == 507
    assert reply.json() == {"error": f"cannot write the library in {folder}: Not a directory"}


def test_the_server_that_show_starts_finds_what_another_stored(client, tmp_path, monkeypatch):
    client.put("library/maze", json=WRITE)
    monkeypatch.setenv("BELLMAZE_LIBRARY", str(tmp_path / "library"))
    process, address = hosting._start()
    try:
        assert httpx2.get(f"{address.direct}api/library", trust_env=False, timeout=60).json() == {
            "cards": [CARD]
        }
    finally:
        process.kill()
        process.wait()


@pytest.mark.parametrize(
    ("value", "folder"),
    [("off", None), ("OFF", None), ("~/mazes", Path.home() / "mazes"), ("mazes", Path.cwd() / "mazes")],
)
def test_the_environment_names_the_folder(monkeypatch, value, folder):
    monkeypatch.setenv("BELLMAZE_LIBRARY", value)
    assert Settings.from_environment().library == folder


def test_the_folder_is_the_users_data_folder_by_default(monkeypatch, tmp_path):
    monkeypatch.delenv("BELLMAZE_LIBRARY")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert Settings.from_environment().library == tmp_path / "bellmaze"


def test_no_server_of_the_tests_has_the_real_folder():
    assert (Settings().library, Settings.from_environment().library) == (None, None)
