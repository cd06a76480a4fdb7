"""The relay between a watched script and its page. A plain socket plays the script."""

import json
from contextlib import contextmanager

import msgpack
import pytest

from bellmaze.web.homework import relay
from tests.web.conftest import Line


@pytest.fixture
def key(request):
    return request.node.name


@pytest.fixture
def script(client, key):
    with client.websocket_connect(f"/api/watch/{key}/script") as socket:
        socket.send_bytes(msgpack.packb({"world": json.dumps({"rows": ["S.G"]}), "speed": 30}))
        socket.send_bytes(msgpack.packb({"steps": 7}))
        yield socket


@pytest.fixture
def open_page(client, key, script):
    @contextmanager
    def page():
        with client.websocket_connect(f"/api/watch/{key}/page") as socket:
            line = Line(socket)
            yield line, line.wait(lambda reply: reply["type"] == "frame")

    return page


def orders_until(script, wanted):
    heard = [msgpack.unpackb(script.receive_bytes())]
    while not wanted(heard[-1]):
        heard.append(msgpack.unpackb(script.receive_bytes()))
    return heard


def test_a_reloaded_page_finds_its_script_paused_at_the_same_step_and_speed(script, open_page):
    with open_page() as (page, _):
        page.ask("pause")
        page.ask("view", view={"speed": 5})
        orders_until(script, lambda orders: orders["speed"] == 5)
    while_away = msgpack.unpackb(script.receive_bytes())
    with open_page() as (page, frame):
        assert (frame["playing"], frame["step"], frame["progress"]["speed"]) == (False, 7, 5)
        assert (frame["opening"], frame["recipe"], frame["scene"]["layout"]) == (0, None, 0)
        page.ask("step")
        heard = orders_until(script, lambda orders: orders["steps"])
    assert all(orders["paused"] and orders["watched"] for orders in [while_away, *heard])


def test_a_script_is_let_go_once_its_page_stays_away(script, open_page, monkeypatch):
    monkeypatch.setattr(relay, "GRACE", 0.01)
    with open_page() as (page, _):
        page.ask("pause")
        orders_until(script, lambda orders: orders["paused"])
    assert not orders_until(script, lambda orders: not orders["watched"])[-1]["paused"]
    with open_page() as (_, frame):
        assert frame["playing"]


def test_what_would_change_the_script_is_refused_and_a_bad_snapshot_is_told(script, open_page):
    with open_page() as (page, _):
        assert "only watches" in page.ask("revise", kept=0, edits=[], step=0, reached=0)["text"]
        script.send_bytes(msgpack.packb({"layout": 3}))
        assert "no layout 3" in page.wait(lambda reply: reply["type"] == "refusal")["text"]
        script.send_bytes(msgpack.packb({"steps": 8}))
        assert page.wait(lambda reply: reply.get("step") == 8)["scene"] is None
