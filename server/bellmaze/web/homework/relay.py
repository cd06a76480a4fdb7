"""Between a watched script and its pages: the newest snapshot goes one way, and pause and step the other."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from functools import partial
from time import perf_counter
from typing import Any

import msgpack
from fastapi import APIRouter, WebSocket, WebSocketDisconnect, WebSocketException
from pydantic import ValidationError

from bellmaze.errors import InputError, describe
from bellmaze.homework.messages import HEARTBEAT, Hello, Orders, Snapshot
from bellmaze.runs.view import View
from bellmaze.web import commands, replies
from bellmaze.web.homework.frames import Subject
from bellmaze.web.workers import promptly, until_one_ends

MAX_RELAYS = 200
KEPT = 600  # seconds for which the last snapshot waits for a page
router = APIRouter()
relays: dict[str, "Relay"] = {}


class Relay:
    def __init__(self) -> None:
        self.subject: Subject | None = None
        self.snapshot: Snapshot | None = None
        self.script: WebSocket | None = None
        self.pages: set[Page] = set()
        self.orders = Orders()
        self.ordered = asyncio.Event()
        self.users = 0
        self.expiry: asyncio.TimerHandle | None = None

    def order(self, **changes: Any) -> None:
        """Nothing holds a script back while no page is open."""
        changes |= {"watched": True} if self.pages else {"watched": False, "paused": False}
        self.orders = self.orders.model_copy(update=changes)
        self.ordered.set()
        self.redraw()

    def redraw(self) -> None:
        for page in self.pages:
            page.stale.set()

    async def listen(self, socket: WebSocket) -> None:
        while True:
            self.snapshot = Snapshot.read(await _unpacked(socket))
            self.redraw()

    async def instruct(self, socket: WebSocket) -> None:
        while True:
            self.ordered.clear()
            orders, self.orders = self.orders, self.orders.model_copy(update={"steps": 0, "episodes": 0})
            if orders.speed and not any(page.begun for page in self.pages):
                orders = orders.model_copy(
                    update={"paused": True}
                )  # or a slow first solve would miss the start
            await socket.send_bytes(replies.encode(orders if orders.watched else Orders()))
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT):
                    await self.ordered.wait()


class Page:
    """It speaks the playground's protocol, as far as that makes sense of someone else's program."""

    def __init__(self, socket: WebSocket, relay: Relay) -> None:
        self.socket, self.relay = socket, relay
        self.view, self.done, self.begun = View(mistakes=True), 0, False
        self.stale, self.drawn = asyncio.Event(), asyncio.Event()

    async def listen(self) -> None:
        while (message := await self.socket.receive())["type"] == "websocket.receive":
            try:
                command = commands.Command.model_validate_json(message.get("text") or "").root
            except ValidationError as error:
                await self._refuse(0, f"bad message: {describe(error)}")
            else:
                await self._obey(command)

    async def _obey(self, command: commands.AnyCommand) -> None:
        relay = self.relay
        match command:
            case commands.Drawn():
                return self.drawn.set()
            case commands.Look():
                self.view = command.view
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
                return await self._refuse(command.id, "This page only watches. Change that in your script.")
        self.done = command.id
        return None

    async def draw(self) -> None:
        relay, shown = self.relay, None
        await self._send(replies.Busy(text="Waiting for your script"))
        while await self.stale.wait():
            self.stale.clear()
            subject, snapshot, done, began = relay.subject, relay.snapshot, self.done, perf_counter()
            if subject is None or snapshot is None:
                continue
            if shown is None:
                await self._send(replies.Busy(text="Solving the world. The first time takes some seconds"))
            job = partial(
                subject.frame, snapshot, relay.orders, self.view, connected=relay.script is not None
            )
            try:
                frame = await promptly(job)
            except InputError as error:
                await self._refuse(done, str(error))
                continue
            finally:
                if not self.begun:
                    self.begun = True
                    relay.ordered.set()
            frame.id = done
            if shown != (subject, snapshot.layout):
                shown, frame.scene = (subject, snapshot.layout), subject.scene(snapshot.layout)
            self.drawn.clear()
            await self._send(frame)
            # The script may need this core, so frames take a fifth of the time at most while it runs.
            await asyncio.sleep(min(4 * (perf_counter() - began), 0.2) if frame.playing else 0)
            await self.drawn.wait()

    async def _refuse(self, command_id: int, text: str) -> None:
        await self._send(replies.Refusal(id=command_id, text=text))

    async def _send(self, reply: replies.Frame | replies.Busy | replies.Refusal) -> None:
        await self.socket.send_bytes(replies.encode(reply))


@router.websocket("/watch/{key}/script")
async def script_socket(socket: WebSocket, key: str) -> None:
    async with _joined(socket, key) as relay:
        hello = Hello.read(await _unpacked(socket))
        relay.subject, relay.snapshot = await promptly(partial(Subject, hello)), None
        relay.script = socket
        relay.order(speed=hello.speed)
        try:
            await until_one_ends(relay.listen(socket), relay.instruct(socket))
        finally:
            if relay.script is socket:
                relay.script = None
            relay.redraw()


@router.websocket("/watch/{key}/page")
async def page_socket(socket: WebSocket, key: str) -> None:
    async with _joined(socket, key) as relay:
        page = Page(socket, relay)
        relay.pages.add(page)
        relay.order()
        try:
            await until_one_ends(page.listen(), page.draw())
        finally:
            relay.pages.remove(page)
            relay.order()


@contextlib.asynccontextmanager
async def _joined(socket: WebSocket, key: str) -> AsyncIterator[Relay]:
    """Accepts the socket, and closes it with the reason if it sends something bad."""
    await socket.accept()
    if key not in relays and len(relays) >= MAX_RELAYS:
        unused = next((other for other, relay in relays.items() if not relay.users), None)
        if unused is None:
            raise WebSocketException(
                1013, f"This server already relays {MAX_RELAYS} scripts. Try again later."
            )
        _forget(unused)
    relay = relays.setdefault(key, Relay())
    relay.users += 1
    if relay.expiry:
        relay.expiry.cancel()
    try:
        with contextlib.suppress(WebSocketDisconnect):
            yield relay
    except InputError as error:
        raise WebSocketException(1008, str(error).encode("ascii", "replace").decode()[:120]) from None
    finally:
        relay.users -= 1
        if not relay.users:
            relay.expiry = asyncio.get_running_loop().call_later(KEPT if relay.snapshot else 0, _forget, key)


def _forget(key: str) -> None:
    if expiry := relays.pop(key).expiry:
        expiry.cancel()


async def _unpacked(socket: WebSocket) -> object:
    try:
        return msgpack.unpackb(await socket.receive_bytes())
    except (KeyError, TypeError, ValueError):
        raise InputError("a script's messages are MessagePack") from None
