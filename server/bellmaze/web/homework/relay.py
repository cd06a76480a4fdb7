"""Between a watched script and its pages: the newest snapshot goes one way, and pause and step the other."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from functools import partial
from typing import Any

import msgpack
from fastapi import APIRouter, WebSocket, WebSocketDisconnect, WebSocketException, status

from bellmaze.errors import InputError
from bellmaze.homework.messages import HEARTBEAT, Hello, Orders, Snapshot
from bellmaze.runs.view import View
from bellmaze.web import commands, replies
from bellmaze.web.channel import TRY_LATER, Channel
from bellmaze.web.frames import SceneTracker
from bellmaze.web.homework.frames import ScriptFramer
from bellmaze.web.workers import promptly, until_one_ends

MAX_RELAYS = 200
KEPT = 600  # seconds for which the last snapshot waits for a page
GRACE = 8  # seconds for which the orders outlast the last page, which may only be reloading
router = APIRouter()
relays: dict[str, "Relay"] = {}


class Relay:
    """One script and the pages that watch it."""

    def __init__(self) -> None:
        self.framer: ScriptFramer | None = None
        self.snapshot: Snapshot | None = None
        self.script: WebSocket | None = None
        self.orders = Orders()
        self.n_sockets = 0
        self.expiry: asyncio.TimerHandle | None = None
        self.pages: set[WatchPage] = set()
        self._orders_changed = asyncio.Event()
        self._release: asyncio.TimerHandle | None = None

    def order(self, **changes: Any) -> None:
        self.orders = self.orders.model_copy(update=changes)
        self.resend_orders()
        self._redraw()

    def resend_orders(self) -> None:
        self._orders_changed.set()

    async def serve_script(self, socket: WebSocket) -> None:
        hello = Hello.read(await _unpacked(socket))
        self.framer = await promptly(partial(ScriptFramer, hello))
        self.snapshot = None
        self.script = socket
        self.order(speed=hello.speed)
        try:
            await until_one_ends(self._receive_snapshots(socket), self._send_orders(socket))
        finally:
            if self.script is socket:
                self.script = None
            self._redraw()

    async def serve_page(self, socket: WebSocket) -> None:
        page = WatchPage(Channel(socket), self)
        await page.channel.send(replies.Busy(text="Waiting for your script"))
        self.pages.add(page)
        if self._release:
            self._release.cancel()
        self.order(watched=True)
        try:
            await page.channel.serve(page)
        finally:
            self.pages.remove(page)
            if not self.pages:
                release = partial(self.order, watched=False, paused=False)
                self._release = asyncio.get_running_loop().call_later(GRACE, release)

    def _redraw(self) -> None:
        for page in self.pages:
            page.channel.redraw()

    async def _receive_snapshots(self, socket: WebSocket) -> None:
        while True:
            self.snapshot = Snapshot.read(await _unpacked(socket))
            self._redraw()

    async def _send_orders(self, socket: WebSocket) -> None:
        while True:
            self._orders_changed.clear()
            await socket.send_bytes(replies.encode(self._take_orders()))
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT):
                    await self._orders_changed.wait()

    def _take_orders(self) -> Orders:
        """The orders for the script. Single steps and episodes are given out only once."""
        orders = self.orders
        self.orders = orders.model_copy(update={"steps": 0, "episodes": 0})
        if not orders.watched:
            return Orders()
        # The first frame can take seconds, and a script that is slowed down to be seen should wait for it.
        if orders.speed and self.pages and not any(page.has_frame for page in self.pages):
            return orders.model_copy(update={"paused": True})
        return orders


class WatchPage:
    """A watched script as the source of one page's channel. It obeys what makes sense for another program."""

    def __init__(self, channel: Channel, relay: Relay) -> None:
        self.channel = channel
        self.has_frame = False  # or its first frame has failed
        self._relay = relay
        self._view = View(mistakes=True)
        self._scenes = SceneTracker()

    @property
    def at_full_speed(self) -> bool:
        return not self._relay.orders.paused and self._relay.orders.speed == 0

    async def obey(self, command: commands.AnyCommand) -> None:
        relay = self._relay
        match command:
            case commands.Look():
                self._view = command.view
                relay.order(speed=command.view.speed)
            case commands.Play(until=None):
                relay.order(paused=False)
            case commands.Play(until=until) if until and until.rounds:
                relay.order(paused=True, episodes=until.rounds)
            case commands.Pause():
                relay.order(paused=True)
            case commands.Step(back=False):
                relay.order(paused=True, steps=relay.orders.steps + 1)
            case _:
                raise InputError("This page only watches. Change that in your script.")

    async def work(self) -> None:
        """The script does all the work."""

    async def frame(self, command_id: int) -> bytes | None:
        relay = self._relay
        if relay.framer is None or relay.snapshot is None:
            return None
        try:
            return await self.channel.in_thread(
                partial(self._encode, relay.framer, relay.snapshot, command_id)
            )
        finally:
            if not self.has_frame:
                self.has_frame = True
                relay.resend_orders()

    def recover(self) -> bool:
        """The same snapshot would fail again, so the page waits for the next."""
        return False

    def _encode(self, framer: ScriptFramer, snapshot: Snapshot, command_id: int) -> bytes:
        relay = self._relay
        frame = framer.frame(snapshot, relay.orders, self._view, connected=relay.script is not None)
        frame.id = command_id
        frame.scene = self._scenes.scene_if_new(framer.stages[snapshot.layout])
        return replies.encode(frame)


@router.websocket("/watch/{key}/script")
async def script_socket(socket: WebSocket, key: str) -> None:
    async with _joined(socket, key) as relay:
        await relay.serve_script(socket)


@router.websocket("/watch/{key}/page")
async def page_socket(socket: WebSocket, key: str) -> None:
    async with _joined(socket, key) as relay:
        await relay.serve_page(socket)


@contextlib.asynccontextmanager
async def _joined(socket: WebSocket, key: str) -> AsyncIterator[Relay]:
    """Accepts the socket, and closes it with the reason if it sends something bad."""
    await socket.accept()
    relay = relays.get(key) or _new_relay(key)
    relay.n_sockets += 1
    if relay.expiry:
        relay.expiry.cancel()
    try:
        with contextlib.suppress(WebSocketDisconnect):
            yield relay
    except InputError as error:
        reason = str(error).encode("ascii", "replace").decode()[:120]  # a close frame holds 123 bytes of it
        raise WebSocketException(status.WS_1008_POLICY_VIOLATION, reason) from None
    finally:
        relay.n_sockets -= 1
        if not relay.n_sockets:
            lifetime = KEPT if relay.snapshot else 0
            relay.expiry = asyncio.get_running_loop().call_later(lifetime, _forget, key)


def _new_relay(key: str) -> Relay:
    """If there are too many, it takes the place of the oldest that nobody is connected to."""
    if len(relays) >= MAX_RELAYS:
        unused = next((other for other, relay in relays.items() if not relay.n_sockets), None)
        if unused is None:
            reason = f"This server already relays {MAX_RELAYS} scripts. Try again later."
            raise WebSocketException(TRY_LATER, reason)
        _forget(unused)
    relays[key] = Relay()
    return relays[key]


def _forget(key: str) -> None:
    if expiry := relays.pop(key).expiry:
        expiry.cancel()


async def _unpacked(socket: WebSocket) -> object:
    try:
        return msgpack.unpackb(await socket.receive_bytes())
    except (KeyError, TypeError, ValueError):
        raise InputError("a script's messages are MessagePack") from None
