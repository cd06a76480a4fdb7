"""The folder serves the user who runs the server, and nobody else."""

import os
import socket
import sys

import pytest
from starlette.requests import Request

from bellmaze.web.library import socket_table
from bellmaze.web.library.access import is_from_own_user
from tests.library.test_routes import CARD, WRITE

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists the owners of sockets")
with_ipv6 = pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="this machine has no IPv6")


def assert_kept_out(client, headers=None):
    listing = client.get("library", headers=headers)
    assert (listing.status_code, listing.json()) == (200, {"cards": None})
    assert client.get("library/maze", headers=headers).status_code == 403
    assert client.put("library/maze", json=WRITE | {"rows": []}, headers=headers).status_code == 403
    assert client.delete("library/maze", headers=headers).status_code == 403


@pytest.mark.parametrize(
    ("host", "reached_at"),
    [
        ("0.0.0.0", "localhost"),
        pytest.param("::", "127.0.0.1", marks=with_ipv6),
        pytest.param("::", "[::1]", marks=with_ipv6),
        pytest.param("127.0.0.1", "[::ffff:127.0.0.1]", marks=with_ipv6),
    ],
)
def test_work_is_found_however_the_server_is_started(serve, host, reached_at):
    serve().put("library/maze", json=WRITE)
    client = serve(host, reached_at)
    page = f"http://{client.base_url.netloc.decode()}"
    browser = {"origin": page, "referer": f"{page}/", "sec-fetch-site": "same-origin"}
    assert client.get("library", headers=browser).json() == {"cards": [CARD]}


def test_proxies_and_other_sites_are_kept_out(serve):
    client = serve("0.0.0.0")  # which answers under any name
    client.put("library/maze", json=WRITE)
    for header in [
        {"host": "rebound.test"},
        {"host": "localhost.rebound.test"},
        {"host": "127.0.0.1.rebound.test"},
        {"forwarded": "for=127.0.0.1"},
        {"x-forwarded-for": "127.0.0.1"},
        {"x-forwarded-host": "localhost"},
        {"x-forwarded-proto": "https"},
        {"via": "1.1 proxy"},
        {"x-real-ip": "127.0.0.1"},
        {"referer": "http://campus.test/bellmaze/"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ]:
        assert_kept_out(client, header)
    for origin in ["http://other.test", "http://127.0.0.1:1", "null"]:
        assert client.delete("library/maze", headers={"origin": origin}).status_code == 403
    assert client.delete("library/maze", headers={"host": "[::1"}).status_code == 400
    assert client.get("library/maze").json()["rows"] == WRITE["rows"]


@pytest.mark.parametrize("settings", [{"library": "off"}, {"public_url": "https://campus.test/"}])
def test_a_server_that_is_public_or_told_so_has_no_folder(serve, settings, tmp_path):
    assert_kept_out(serve(**settings))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("peer", "allowed"),
    [("127.0.0.1", True), ("::1", True), ("192.0.2.7", False), ("::ffff:192.0.2.7", False)],
)
def test_only_loopback_gets_in_on_a_system_without_socket_tables(monkeypatch, tmp_path, peer, allowed):
    monkeypatch.setattr(socket_table, "TABLES", [tmp_path / "missing"])
    scope = {"type": "http", "headers": [(b"host", b"localhost")], "client": (peer, 1), "server": ("::1", 2)}
    assert is_from_own_user(Request(scope)) == allowed


@on_linux
def test_another_user_of_the_computer_is_kept_out(client, monkeypatch):
    another = os.geteuid() + 1
    monkeypatch.setattr(os, "geteuid", lambda: another)
    assert_kept_out(client)


@on_linux
def test_a_client_that_has_hung_up_is_not_taken_for_the_user():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        with socket.create_connection(listener.getsockname()) as connection:
            ends = connection.getsockname(), connection.getpeername()
            assert not socket_table.may_be_another_users(*ends)
        assert socket_table.may_be_another_users(*ends)
