"""Whose requests are answered: by name, by origin, and by the secret path."""

import mimetypes
import socket

import pytest
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient, WebSocketDenialResponse

from bellmaze.errors import InputError
from bellmaze.web.guard import Guard
from bellmaze.web.page import MEDIA_TYPES, STATIC, page_files
from bellmaze.web.settings import Settings

SECRET = "s3cret-of-20-letters"


async def greet(websocket):
    await websocket.accept()
    await websocket.send_text("hello")


APP = Starlette(routes=[Route("/", lambda _: PlainTextResponse("hello")), WebSocketRoute("/", greet)])


def answer(headers, path="/", listening="127.0.0.1", **settings):
    """The status and the text, which are the same for a request and for a socket."""
    client = TestClient(Guard(APP, listening, Settings(**settings)))
    response = client.get(path, headers=headers)
    try:
        with client.websocket_connect(path, headers=headers.copy()) as opened:
            assert (response.status_code, response.text) == (200, opened.receive_text())
    except WebSocketDenialResponse as denial:
        assert (response.status_code, response.text) == (denial.status_code, denial.text)
    return response.status_code, response.text


def status(*arguments, **settings):
    return answer(*arguments, **settings)[0]


def page_at(host):
    return {"host": host, "origin": f"http://{host}"}


@pytest.mark.parametrize(
    "host",
    [
        *["localhost:8000", "LOCALHOST.:8000", "maze.localhost", "127.0.0.1:8000", "[::1]:8000"],
        "localhost:9999",  # the near end of an SSH tunnel
        "192.0.2.7:8080",  # a proxy on the same computer, opened by its address
        f"{socket.gethostname()}:8000",
    ],
)
def test_names_that_no_other_site_can_have_are_known(host):
    assert status(page_at(host)) == 200


@pytest.mark.parametrize("listening", ["127.0.0.1", "::1", "127.0.1.1"])
@pytest.mark.parametrize("name", ["rebound.test", "localhost.rebound.test", "127.0.0.1.rebound.test"])
def test_a_rebound_name_is_refused_with_the_way_to_allow_it(listening, name):
    forged = {"x-forwarded-host": "localhost:8000", "x-forwarded-for": "127.0.0.1"}
    for headers in {"host": name}, page_at(f"{name}:8000"), page_at(name) | forged:
        code, text = answer(headers, listening=listening)
        assert code == 403
        assert f"BELLMAZE_HOSTS={name}," in text


@pytest.mark.parametrize(
    "settings",
    [
        {"hosts": "other.test, Maze.Campus.test"},
        {"hosts": "*.campus.test"},
        {"hosts": "*"},
        {"public_url": "http://maze.campus.test/bellmaze/"},
        {"listening": "0.0.0.0"},
    ],
)
def test_a_name_can_be_allowed_and_other_sites_stay_out(settings):
    assert status(page_at("maze.campus.test"), **settings) == 200
    assert status({"host": "maze.campus.test", "origin": "http://evil.campus.test"}, **settings) == 403


def test_allowing_a_name_allows_no_other():
    for name in "evilcampus.test", "campus.test.evil.test":
        assert status(page_at(name), hosts="*.campus.test", public_url="http://campus.test/") == 403


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({"host": "campus.test", "origin": "http://campus.test:8080"}, 200),  # nginx's $host
        ({"host": "campus.test:443", "origin": "https://campus.test"}, 200),
        ({"host": "inner:8000", "x-forwarded-host": "campus.test", "origin": "https://campus.test"}, 200),
        ({"host": "inner:8000", "x-forwarded-host": "a.test, b.test", "origin": "https://a.test"}, 200),
        ({"host": "inner:8000", "origin": "https://public.test"}, 200),
        ({"host": "inner:8000", "origin": "http://public.test"}, 403),
        ({"host": "localhost:8000", "origin": "http://localhost:8001"}, 403),
        ({"host": "localhost:8000", "origin": "http://localhost"}, 403),
    ],
)
def test_the_origin_must_be_the_servers_own(headers, expected):
    assert status(headers, listening="0.0.0.0", public_url="https://public.test/") == expected


@pytest.mark.parametrize(
    "text",
    ["", "[x", "[::1", "]", "localhost:x", "localhost:1:2", "localhost/", "a@localhost", "local host", "<b>"],
)
@pytest.mark.parametrize("listening", ["127.0.0.1", "0.0.0.0"])
def test_malformed_headers_are_refused_cleanly(text, listening):
    assert status({"host": text}, listening=listening) == 400
    for origin in text, f"http://{text}", "null", "file://localhost":
        headers = {"host": "localhost", "origin": origin, "x-forwarded-host": text}
        assert status(headers, listening=listening) == 403


def test_the_secret_path_opens_the_server_to_any_proxy():
    headers = {"host": "runtime.internal", "origin": "https://notebooks.test"}
    assert answer(headers, f"/{SECRET}/", secret_path=SECRET) == (200, "hello")
    for path in "/", f"/{SECRET[:-1]}/", f"/{SECRET}x/", f"/x/{SECRET}/", "/é/", "/None/":
        assert status(headers, path, secret_path=SECRET) == status(headers, path) == 403


@pytest.mark.parametrize(
    ("name", "value"), [("HOSTS", "http://campus.test"), ("HOSTS", "campus.test:80"), ("SECRET_PATH", "maze")]
)
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"BELLMAZE_{name}", value)
    with pytest.raises(InputError, match=f"^BELLMAZE_{name}: should be"):
        Settings.from_environment()


def test_media_types_do_not_depend_on_the_system():
    for suffix in MEDIA_TYPES:
        mimetypes.add_type("text/x-from-the-registry", suffix)
    client = TestClient(page_files())
    assert client.get("/app.js").headers["content-type"].startswith("text/javascript")
    assert client.get("/app.css").headers["content-type"].startswith("text/css")
    assert {file.suffix for file in STATIC.rglob("*.*")} <= MEDIA_TYPES.keys()
