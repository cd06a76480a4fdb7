"""A watched script's line to the server. All that can block or fail happens on a thread of its own."""

import threading
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

import msgpack
from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from bellmaze.homework.messages import HEARTBEAT, Hello, Orders, Snapshot

TICK = 0.03  # seconds
LEASE = 4 * HEARTBEAT  # orders that are not renewed lapse, so that a frozen server holds nobody
RETRY = 1.0


class Link:
    def __init__(self, address: str, hello: Hello, tick: Callable[[], None]) -> None:
        """`tick` is called on the thread, every TICK or sooner, for as long as there is a connection."""
        self.address, self.hello, self.tick = address, hello, tick
        self.changed = threading.Condition()
        self.steps = self.episodes = 0  # granted, and not yet taken up
        self.connected = self.refused = self.closed = False
        self.latest: Snapshot | None = None
        self.sent: Snapshot | None = None
        self._orders, self._heard = Orders(), 0.0
        self.thread = threading.Thread(target=self._run, name="bellmaze-watch", daemon=True)

    @property
    def orders(self) -> Orders:
        return self._orders if monotonic() < self._heard + LEASE else _FREE

    def wait(self, until: Callable[[], object], seconds: float) -> None:
        with self.changed:
            self.changed.wait_for(until, seconds)

    def _run(self) -> None:
        while not self.closed:
            with (
                suppress(OSError, WebSocketException, ValueError),
                connect(
                    self.address, compression=None, proxy=None, open_timeout=60, ping_interval=None
                ) as ws,
            ):
                self._converse(ws)
            self.connected, self.refused = False, True
            self._obey(_FREE)
            self.wait(lambda: self.closed, RETRY)

    def _converse(self, ws: ClientConnection) -> None:
        ws.send(msgpack.packb(self.hello.model_dump()))
        self.connected, self.refused, self.sent = True, False, None
        while not (self.sent and self.sent.ended):
            self.tick()
            if (snapshot := self.latest) and snapshot is not self.sent:
                ws.send(msgpack.packb(vars(snapshot), unicode_errors="replace"))
                self.sent = snapshot
            else:
                with suppress(TimeoutError):
                    self._obey(Orders.read(msgpack.unpackb(ws.recv(TICK))))

    def _obey(self, orders: Orders) -> None:
        with self.changed:
            self._orders, self._heard = orders, monotonic()
            self.steps = (self.steps + orders.steps) * orders.paused
            self.episodes = (self.episodes + orders.episodes) * orders.paused
            self.changed.notify_all()


_FREE = Orders()
