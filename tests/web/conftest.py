import json

import msgpack
import pytest
from starlette.testclient import TestClient

from bellmaze.web.app import create_app
from bellmaze.world.presets import presets

WORLD = presets()["lecture-maze"].world


@pytest.fixture(scope="module")
def client():
    with TestClient(create_app(), headers={"host": "localhost"}) as running:
        yield running


class Line:
    def __init__(self, socket):
        self.socket, self.id = socket, 0

    def tell(self, type, **fields):
        self.id += 1
        self.socket.send_json({"type": type, "id": self.id, **fields})

    def receive(self):
        reply = msgpack.unpackb(self.socket.receive_bytes())
        if reply["type"] == "frame":
            self.socket.send_json({"type": "drawn"})
        return reply

    def wait(self, wanted):
        while not wanted(reply := self.receive()):
            pass
        return reply

    def ask(self, type, **fields):
        self.tell(type, **fields)
        return self.wait(lambda reply: reply.get("id") == self.id)

    def open(self, **experiment):
        return self.ask("open", experiment=json.dumps({"world": WORLD} | experiment))


@pytest.fixture
def line(client):
    with client.websocket_connect("/api/socket") as socket:
        yield Line(socket)
