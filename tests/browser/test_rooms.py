import contextlib
import json
import re
import socket
import struct
import threading

import msgpack
import pytest
from playwright.sync_api import expect

from tests.browser.driving import Server
from tests.rooms.clients import Follower, Redis

PHONE = {"width": 390, "height": 844, "has_touch": True}


class Doorway:
    """A port that leads to the first of its servers that answers, as a load balancer would."""

    def __init__(self, *servers):
        self.servers, self.muted = servers, set()
        self.listener, self.visitors = socket.create_server(("127.0.0.1", 0)), []
        self.url = f"http://classroom.test:{self.listener.getsockname()[1]}/"
        threading.Thread(target=self._admit, daemon=True).start()

    def go_silent(self):
        """As when Wi-Fi drops: the connections of this moment carry nothing more, and nobody is told."""
        self.muted.update(self.visitors)

    def _admit(self):
        while visitor := self.listener.accept()[0]:
            self.visitors.append(visitor)
            for server in self.servers:
                with contextlib.suppress(OSError):
                    inside = socket.create_connection(("127.0.0.1", server.port))
                    for ends in ((visitor, inside), (inside, visitor)):
                        threading.Thread(target=self._carry, args=ends, daemon=True).start()
                    break

    def _carry(self, source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                if not self.muted & {source, sink}:
                    sink.sendall(data)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def lan(server):
    return server.url.replace("127.0.0.1", "classroom.test")


def open_room(presenter):
    presenter.press("Present", "Open room")
    return presenter.page.get_by_role("link", name="Join").get_attribute("href")


def sees(app, text):
    expect(app.page.get_by_text(text).first).to_be_visible()


def check_looks(app):
    assert app.serious_findings() == []
    assert app.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_server_on_loopback_says_how_to_open_up_and_shows_no_qr_code(app, server):
    assert open_room(app).startswith(f"{server.url}#room=")
    sees(app, "bellmaze serve --host 0.0.0.0")
    expect(app.page.get_by_role("dialog").get_by_role("img")).to_have_count(0)


def test_a_phone_joins_follows_branches_off_and_rejoins_over_plain_http(visit, lan):
    presenter = visit(lan).advance(300)
    link = open_room(presenter)
    assert not presenter.page.evaluate("isSecureContext")
    expect(presenter.page.get_by_role("img", name="QR code")).to_be_visible()
    secret = json.loads(presenter.page.evaluate("sessionStorage['bellmaze.room']"))["secret"]
    assert secret not in presenter.page.content() + presenter.page.url + link
    check_looks(presenter)

    phone = visit(lan, **PHONE).preset("4x3 world").press("Step").open(f"{lan}join")
    phone.page.get_by_label("Room code").fill(presenter.page.locator(".code").inner_text())
    phone.button("Follow").click()
    phone.expect_step(300)
    assert phone.page.url == link
    sees(presenter, "1 following")
    presenter.close_dialog().press("Step")
    phone.expect_step(301)
    sees(phone, presenter.page.locator(".sentence").inner_text())
    check_looks(phone)

    phone.button("Try it yourself").click()
    phone.press("Step", "Step").expect_step(303)
    presenter.page.reload()
    presenter.expect_step(301).press("Back")
    phone.button("Rejoin").click()
    phone.expect_step(300).page.reload()
    phone.expect_step(300).button("My copy").click()
    phone.expect_step(303)
    expect(phone.my_experiments()).to_contain_text(["Lecture maze", "4x3 world"])
    phone.close_dialog()

    presenter.press("Open room", "End the room")
    sees(phone, "The room has closed")


def test_a_question_becomes_a_poll_and_its_truth_comes_only_with_the_reveal(visit, server, lan):
    presenter = visit(f"{lan}#lesson=value-iteration")
    link = open_room(presenter)
    phone = visit(link, color_scheme="dark", **PHONE)
    sees(phone, "Which cell will be worth the most")
    expect(phone.button("Try it yourself")).to_be_disabled()
    other = Follower(server.url, {"code": link[-8:]})
    card = other.next()["card"]
    assert card["truth"] is None
    other.answer(0, card["key"])
    presenter.close_dialog().drag((0, 0))  # which must not close the poll
    expect(phone.board).to_have_attribute("data-grid", re.compile(r" [1-9][\d.]*$"))
    for cell in ((2, 2), (4, 5)):
        phone.page.touchscreen.tap(*phone.point(*cell))
    sees(presenter, "2 of 2 answered")
    phone.page.reload()
    sees(phone, "Your answer is in")
    check_looks(phone)

    presenter.page.keyboard.press("PageDown")
    expect(phone.page.locator(".verdict.right")).to_be_visible()
    sees(presenter, "1 of 2 had it right")
    expect(presenter.page.locator(".board .poll-heat")).to_be_visible()
    check_looks(presenter)


def test_a_poll_keeps_hidden_numbers_from_the_class_and_its_words_stay_text(visit, server, lan):
    markup = "=1+1 <img src=x onerror=alert(1)></p><script>alert(1)</script>"
    states = {markup: {markup: [[1, "next", 0]], "quit": [[1, "end", 0]]}, "next": {"go": [[1, "end", 14.6]]}}
    world = {"name": markup, "states": states | {"end": {}}, "start": markup, "gamma": 0.5}
    view = {"source": "exact", "numbers": False, "arrows": False, "selected": 0}
    question = {"text": markup, "answer": f'{{best "{markup}"}}', "why": markup}
    scene = {
        "title": markup,
        "text": markup,
        "experiment": {"world": world, "algorithm": "value-iteration", "view": view},
        "rounds": 5,
        "question": question | {"reveal": {"view": {"numbers": True}}},
    }
    presenter = visit(server.link(title=markup, scenes=[scene]).replace(f"{server.url}#e=", f"{lan}#l="))
    link = open_room(presenter)
    phone, other = visit(link, **PHONE).press(markup), Follower(server.url, {"code": link[-8:]})

    def start_value_was_sent():
        heard = b"".join(other.messages)
        return struct.pack("<f", 7.3) in heard or struct.pack(">d", 7.3) in heard

    assert phone.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    other.next()
    assert not any(msgpack.unpackb(other.seen["moment"])["frame"]["exact"]["tables"]["policy"])
    assert msgpack.unpackb(other.seen["setting"])["document"] is None
    assert not start_value_was_sent()
    presenter.close_dialog().press("Reveal")
    while not other.seen["card"]["truth"]:
        other.next()
    assert start_value_was_sent()

    for app in (presenter, phone):
        sees(app, "1 of 1 had it right")
        for part in (".scene-words h2", ".scene-words p", ".asked", ".truth > b", ".why", ".poll .correct"):
            expect(app.page.locator(part)).to_contain_text(markup.replace("=1+1 ", ""))
        expect(app.page.locator("img[src=x], body script")).to_have_count(0)
    presenter.press("Stop presenting", "Edit a copy", "Hand out")
    with presenter.page.expect_download() as saving:
        presenter.button("Lesson file").click()
    assert re.fullmatch(r"\w[\w-]+\.lesson\.json", saving.value.suggested_filename)
    assert json.loads(saving.value.path().read_bytes())["title"] == markup


def test_the_other_pages_are_followed_or_explained(visit, lan):
    presenter = visit(lan)
    phone = visit(open_room(presenter), **PHONE)
    presenter.close_dialog().press("Stop presenting")
    for page, shown in (
        ("Foundations", "main.foundations"),
        ("Fog", "main.fog"),
        ("Study", "text=running a study"),
    ):
        presenter.press(page)
        expect(phone.page.locator(shown)).to_be_visible()
    presenter.page.goto(f"{lan}#lesson=return&scene=2")
    expect(phone.page.get_by_role("list", name="The episode")).to_be_visible()
    presenter.page.goto(f"{lan}#lesson=temporal-difference&scene=6")
    expect(phone.page.get_by_role("region", name="Results")).to_contain_text("mean of 50 seeds")


def test_the_room_and_the_run_outlive_wifi_redis_and_either_replica(visit):
    with contextlib.ExitStack() as running:
        redis = Redis()
        running.callback(redis.stop)
        first, second = replicas = [Server(BELLMAZE_REDIS_URL=redis.url) for _ in range(2)]
        for replica in replicas:
            running.callback(lambda replica=replica: replica.process.poll() is None and replica.stop())
        front, back = Doorway(first, second), Doorway(second, first)
        presenter = visit(front.url).advance(300)
        phone = visit(open_room(presenter).replace(front.url, back.url), **PHONE).expect_step(300)
        presenter.close_dialog()

        def stay_in_step(step):
            expect(presenter.page.get_by_text("The connection is lost")).to_have_count(0)
            presenter.settle().press("Step").expect_step(step)
            phone.expect_step(step)

        def lose(replica):
            with presenter.page.expect_websocket(lambda line: "api/socket?" in line.url):
                replica.stop()

        back.go_silent()
        redis.stop()
        redis.start()
        stay_in_step(301)
        lose(first)
        stay_in_step(302)
        first.start()
        lose(second)
        stay_in_step(303)
