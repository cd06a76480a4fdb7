"""A presenter and a follower that speak a room's protocol, and a Redis for them to meet through."""

import json
import shutil
import socket
import subprocess
import time
from secrets import token_hex

import httpx2
import msgpack
import pytest
import redis
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

PATIENCE = 20
CARD = {"key": "one", "lesson": "Values", "number": 1, "count": 2, "title": "Guess", "text": "Look."}


def new_ticket(url):
    return httpx2.post(f"{url}api/rooms", timeout=PATIENCE, trust_env=False).json()


def asking(kind, **fields):
    return CARD | {"question": {"kind": kind, "text": "Which?", "actions": ["up", "down"]}} | fields


class Page:
    def __init__(self, url, path):
        self.socket = connect(
            f"ws{url[4:]}api/rooms/{path}", max_size=None, max_queue=None, proxy=None
        ).__enter__()
        self.seen, self.messages = {}, []

    def receive(self, timeout=PATIENCE):
        self.messages.append(self.socket.recv(timeout))
        unpacker = msgpack.Unpacker()
        unpacker.feed(self.messages[-1])
        news = {topic: value for part in unpacker for topic, value in part.items()}
        self.seen |= news
        return news

    def next(self):
        return self.receive()

    def until(self, **wanted):
        deadline = time.monotonic() + PATIENCE
        while (seen := {topic: self.seen.get(topic) for topic in wanted}) != wanted:
            assert time.monotonic() < deadline, f"{seen} is not {wanted}"
            self.next()
        return self

    def closing(self):
        """The code with which the server closes the socket."""
        with pytest.raises(ConnectionClosed) as closed:
            self.until(nothing="ever")
        return closed.value.rcvd.code

    def leave(self):
        self.socket.close()


class Presenter(Page):
    def __init__(self, url, ticket):
        super().__init__(url, f"{ticket['code']}/present")
        self.socket.send(json.dumps({"secret": ticket["secret"]}))

    def post(self, **parts):
        self.socket.send(msgpack.packb(parts))
        return self


class Follower(Page):
    def __init__(self, url, ticket, voter=None, aside=False):
        super().__init__(url, f"{ticket['code']}/follow?voter={voter or token_hex(4)}&aside={aside}")

    def next(self):
        news = self.receive()
        if news.get("waiting"):
            self.socket.send("")
        return news

    def answer(self, guess, key=CARD["key"]):
        self.socket.send(json.dumps({"key": key, "guess": guess}))
        return self


class Redis:
    """A `redis-server` that keeps nothing on disk, on a free port that it keeps through a restart."""

    def __init__(self):
        assert shutil.which("redis-server"), "these tests need redis-server on PATH"
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"redis://127.0.0.1:{self.port}"
        self.client = redis.Redis.from_url(self.url)
        self.start()

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        assert any("Ready to accept connections" in line for line in self.process.stdout)

    def stop(self):
        self.process.kill()
        self.process.communicate()


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
