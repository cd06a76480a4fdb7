import asyncio
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
import uvicorn
from fastapi import WebSocketException

from bellmaze.web.app import create_app
from bellmaze.web.rooms import hub, room
from bellmaze.web.rooms.keys import code_of, fingerprint
from bellmaze.web.rooms.messages import BYTES_IN_FLIGHT, IN_FLIGHT, MAX_NOTE, MAX_POST, Closing
from bellmaze.web.settings import Settings
from tests.rooms.clients import CARD, Follower, Presenter, asking, new_ticket


@pytest.fixture(scope="module")
def url():
    """A server in this process, so that tests can turn its clock and its limits."""
    listener = socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(
        uvicorn.Config(
            create_app(settings=Settings(room_idle=600)), log_level="warning", timeout_graceful_shutdown=1
        )
    )
    thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
    thread.start()
    yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
    server.should_exit = True
    thread.join()


@pytest.fixture
def ticket(url):
    return new_ticket(url)


@pytest.fixture
def presenter(url, ticket):
    page = Presenter(url, ticket).post(setting=b"maze", moment=b"first")
    page.until(status={"followers": 0, "presenter": True})
    yield page
    page.leave()


def tally(*counts, key=CARD["key"]):
    return {"key": key, "counts": [list(pair) for pair in counts]}


def test_a_late_joiner_gets_everything_and_then_only_what_changes(url, ticket, presenter):
    follower = Follower(url, ticket).until(setting=b"maze", moment=b"first")
    presenter.post(moment=b"second")
    follower.until(moment=b"second")
    assert b"".join(follower.messages).count(b"maze") == 1
    Follower(url, ticket).until(setting=b"maze", moment=b"second", status={"followers": 2, "presenter": True})


@pytest.mark.parametrize("size", [1, BYTES_IN_FLIGHT])
def test_a_stalled_follower_holds_nobody_up_and_skips_to_the_newest_frame(url, ticket, presenter, size):
    stalled, lively = Follower(url, ticket), Follower(url, ticket)
    stalled.receive()
    for number in range(12):
        presenter.post(moment=bytes([number]) * size)
        lively.until(moment=bytes([number]) * size)
    while "waiting" not in stalled.seen:
        stalled.receive()
    assert len(stalled.messages) <= IN_FLIGHT
    assert sum(map(len, stalled.messages[:-1])) < BYTES_IN_FLIGHT
    with pytest.raises(TimeoutError):
        stalled.receive(timeout=0)
    stalled.socket.send("")
    assert stalled.receive()["moment"] == bytes([11]) * size


def test_only_the_secret_controls_the_room_and_no_follower_hears_it(url, ticket, presenter):
    follower = Follower(url, ticket).until(moment=b"first")
    for secret in ("", ticket["code"], ticket["secret"][:-1], new_ticket(url)["secret"], "é"):
        assert Presenter(url, ticket | {"secret": secret}).closing() == Closing.FORBIDDEN
    Presenter.post(follower, moment=b"mine")
    assert follower.closing() == Closing.BAD_MESSAGE
    assert ticket["secret"].encode() not in b"".join(follower.messages)
    assert Follower(url, ticket).next()["moment"] == b"first"


def test_a_code_that_nobody_holds_cannot_be_taken_with_another_secret(url, ticket):
    assert Presenter(url, ticket | {"secret": "any"}).closing() == Closing.FORBIDDEN
    assert Follower(url, ticket).closing() == Closing.UNKNOWN


def test_the_presenters_newest_page_takes_over(url, ticket, presenter):
    follower = Follower(url, ticket).until(moment=b"first")
    Presenter(url, ticket).post(moment=b"reloaded")
    follower.until(moment=b"reloaded")
    assert presenter.closing() == Closing.REPLACED


def test_each_student_has_one_answer_until_the_reveal(url, ticket, presenter):
    presenter.post(card=asking("number")).until(tally=tally())
    ada, bo = Follower(url, ticket, "ada-ada-").answer(8), Follower(url, ticket).answer(8)
    presenter.until(tally=tally((8, 2)))
    Follower(url, ticket, "ada-ada-").answer(-2.5)
    presenter.until(tally=tally((-2.5, 1), (8, 1)))
    assert ada.until(tally=presenter.seen["tally"]).seen["card"]["truth"] is None

    presenter.post(card=asking("number", truth={"answer": "8", "number": 8}))
    while not ada.next().get("card"):
        pass
    assert ada.seen["card"]["truth"]["number"] == 8
    ada.answer(8).leave()
    presenter.post(card=asking("number", key="two")).until(tally=tally(key="two"))
    bo.answer(1, key="stale").answer(3, key="two")
    presenter.until(tally=tally((3, 1), key="two"))
    presenter.post(card=asking("number")).until(tally=tally((-2.5, 1)))


@pytest.mark.parametrize(
    ("kind", "fitting", "others"),
    [("action", "up", ["left", 1]), ("cell", 7, [-1, 0.5, "up"]), ("number", 0, ["up"])],
)
def test_an_answer_must_fit_the_question(url, ticket, presenter, kind, fitting, others):
    presenter.post(card=asking(kind)).until(tally=tally())
    follower = Follower(url, ticket)
    for guess in [fitting, *others]:
        follower.answer(guess)
    follower.leave()
    Follower(url, ticket).answer(fitting)
    presenter.until(tally=tally((fitting, 2)))


def test_a_student_who_stepped_aside_hears_of_questions_but_gets_no_frames(url, ticket, presenter):
    alone = Follower(url, ticket, aside=True)
    presenter.post(moment=b"second", card=CARD)
    assert set(alone.until(card=CARD | {"question": None, "truth": None}).seen) <= {
        "card",
        "status",
        "waiting",
    }


@pytest.mark.parametrize(
    "note", ["{", '{"key": "one", "guess": NaN}', '{"key": "one"}', " " * (MAX_NOTE + 1)]
)
def test_a_followers_bad_message_closes_only_its_own_socket(url, ticket, presenter, note):
    follower = Follower(url, ticket)
    follower.socket.send(note)
    assert follower.closing() == Closing.BAD_MESSAGE
    Follower(url, ticket).until(moment=b"first")


@pytest.mark.parametrize("parts", [{"owner": b"me"}, {"card": {"key": 1}}, {"moment": bytes(MAX_POST)}])
def test_a_presenters_bad_message_changes_nothing(url, ticket, presenter, parts):
    assert presenter.post(setting=b"other", **parts).closing() == Closing.BAD_MESSAGE
    assert Follower(url, ticket).next()["setting"] == b"maze"


def test_ending_a_room_sends_everybody_home(url, ticket, presenter):
    follower = Follower(url, ticket).until(moment=b"first")
    presenter.post(end=True)
    assert follower.closing() == Follower(url, ticket).closing() == Closing.ENDED


def test_a_full_room_says_so(url, ticket, presenter, monkeypatch):
    monkeypatch.setattr(hub, "MAX_IN_ROOM", 1)
    first = Follower(url, ticket).until(moment=b"first")
    assert Follower(url, ticket).closing() == Closing.FULL
    first.leave()
    presenter.until(status={"followers": 0, "presenter": True})
    Follower(url, ticket).until(moment=b"first")


def test_a_full_server_forgets_empty_rooms_and_no_others(monkeypatch):
    async def fill():
        rooms = hub.Hub(Settings())
        first, second, third = ((code_of(fingerprint(secret)), secret) for secret in "abc")
        await rooms.for_presenter(*first)
        busy, _ = await rooms.for_presenter(*second)
        busy.followers.add(room.Viewer())
        assert list(rooms.rooms) == [second[0]]
        with pytest.raises(WebSocketException, match=str(Closing.FULL.value)):
            await rooms.for_presenter(*third)

    monkeypatch.setattr(hub, "MAX_ROOMS", 1)
    with ThreadPoolExecutor() as thread:  # the browser tests leave an event loop running in this one
        thread.submit(asyncio.run, fill()).result()


def test_a_room_without_its_presenter_expires_and_the_secret_reopens_it(url, ticket, presenter, monkeypatch):
    follower = Follower(url, ticket).until(moment=b"first")
    presenter.leave()
    late = 500
    for module in (room, hub):
        monkeypatch.setattr(module, "time", lambda: time.time() + late)
    follower.until(status={"followers": 1, "presenter": False})
    late = 700
    assert follower.closing() == Closing.ENDED
    assert Follower(url, ticket).closing() == Closing.UNKNOWN
    Presenter(url, ticket).post(moment=b"again").next()
    assert "setting" not in Follower(url, ticket).until(moment=b"again").seen


def test_the_short_address_leads_to_the_form_for_a_code(url):
    assert httpx2.get(f"{url}join", trust_env=False).headers["location"] == "./#room="
