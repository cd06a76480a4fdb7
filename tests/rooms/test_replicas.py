import pytest

from bellmaze.web.rooms.messages import Closing
from tests.browser.driving import Server
from tests.rooms.clients import Follower, Presenter, Redis, asking, eventually, new_ticket


@pytest.fixture(scope="module")
def redis():
    running = Redis()
    yield running
    running.stop()


@pytest.fixture(scope="module")
def replicas(redis):
    pair = [Server(BELLMAZE_REDIS_URL=redis.url) for _ in range(2)]
    yield pair
    for replica in pair:
        replica.stop()


@pytest.fixture
def lecture(redis, replicas):
    """A presenter on one replica, and on the other a follower who has answered."""
    ticket = new_ticket(replicas[0].url)
    presenter = Presenter(replicas[0].url, ticket).post(
        setting=b"maze", moment=b"first", card=asking("action")
    )
    eventually(lambda: redis.client.hexists(f"bellmaze:room:{ticket['code']}", "card"))
    follower = Follower(replicas[1].url, ticket).until(setting=b"maze", moment=b"first").answer("up")
    presenter.until(tally=ONE_UP, status={"followers": 1, "presenter": True})
    return ticket, presenter, follower


ONE_UP = {"key": "one", "counts": [["up", 1]]}


def test_frames_the_secret_and_the_end_cross_replicas(redis, replicas, lecture):
    ticket, presenter, follower = lecture
    for size in (1, 10_000, 3_000_000):
        presenter.post(moment=bytes(size))
        follower.until(moment=bytes(size))
    key = f"bellmaze:room:{ticket['code']}"
    assert ticket["secret"].encode() not in b"".join(redis.client.hvals(key))
    assert 3500 < redis.client.ttl(key) <= 3630
    assert Presenter(replicas[1].url, ticket | {"secret": "guess"}).closing() == Closing.FORBIDDEN

    moved = Presenter(replicas[1].url, ticket)
    assert presenter.closing() == Closing.REPLACED
    other = Follower(replicas[0].url, ticket).until(setting=b"maze")
    moved.post(end=True)
    assert other.closing() == follower.closing() == Closing.ENDED
    eventually(lambda: redis.client.ttl(key) <= 30)


def test_a_redis_that_restarts_empty_is_refilled(redis, replicas, lecture):
    ticket, presenter, follower = lecture
    redis.stop()
    presenter.post(moment=b"meanwhile")
    Follower(replicas[0].url, ticket).until(moment=b"meanwhile").answer("up")
    redis.start()
    follower.until(moment=b"meanwhile", tally={"key": "one", "counts": [["up", 2]]})
    presenter.post(moment=b"after")
    follower.until(moment=b"after")
    eventually(
        lambda: {b"owner", b"setting", b"card"} <= set(redis.client.hkeys(f"bellmaze:room:{ticket['code']}"))
    )


def test_the_room_and_its_answers_outlive_both_replicas(replicas, lecture):
    ticket, _, _ = lecture
    replicas.pop().stop()
    (replica,) = replicas
    replica.stop()
    replica.start()
    follower = Follower(replica.url, ticket).until(setting=b"maze", moment=b"first", tally=ONE_UP)
    Presenter(replica.url, ticket).post(moment=b"back")
    follower.until(moment=b"back")
