"""Clients that speak to a server as the page does, over loopback."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from time import perf_counter
from typing import Any

import msgpack
import psutil
from websockets.asyncio.client import ClientConnection, connect

from tests.browser.driving import Server

CLASS = 30


class Refused(Exception):
    pass


class Student:
    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.id = 0
        self.frame: dict[str, Any] = {}  # the latest

    async def receive(self) -> dict[str, Any]:
        reply = msgpack.unpackb(await self.socket.recv())
        if reply["type"] == "refusal":
            raise Refused(reply["text"])
        if reply["type"] == "frame":
            self.frame = reply
            await self.socket.send('{"type": "drawn"}')
        return reply

    async def ask(self, type: str, **fields: object) -> dict[str, Any]:
        self.id += 1
        await self.socket.send(json.dumps({"type": type, "id": self.id, **fields}))
        while (reply := await self.receive()).get("id") != self.id:
            pass
        return reply

    async def play(self, **until: int) -> None:
        await self.ask("play", until=until)
        while self.frame["playing"]:
            await self.receive()


def _connect(server: Server, path: str) -> connect:
    address = f"ws://127.0.0.1:{server.port}/api/{path}"
    return connect(address, max_size=None, max_queue=None, proxy=None, compression=None)


@asynccontextmanager
async def seated(server: Server, **experiment: object) -> AsyncIterator[Student]:
    async with _connect(server, "socket") as socket:
        student = Student(socket)
        await student.ask("open", experiment=json.dumps(experiment))
        yield student


@asynccontextmanager
async def studying(
    server: Server, world: object, design: object
) -> AsyncIterator[Callable[[], Awaitable[None]]]:
    """Gives a function that follows the study to its end."""

    async def follow() -> None:
        async for text in socket:
            if (news := json.loads(text))["type"] == "refused":
                raise Refused(news["text"])

    async with _connect(server, "studies/socket") as socket:
        await socket.send(json.dumps({"world": world, "design": design}))
        yield follow


def rested(server: Server) -> Server:
    """Waits until it has loaded every kernel, so that this is not timed."""
    with ThreadPoolExecutor(1) as thread:  # this one may have an event loop already
        thread.submit(asyncio.run, at_rest(server)).result()
    return server


def rested_server() -> Server:
    return rested(Server())


@contextmanager
def serving(**environment: str) -> Iterator[Server]:
    server = Server(**environment)
    try:
        yield server
    finally:
        server.stop()


async def at_rest(server: Server, longest: float = 300, glance: float = 1) -> float:
    """Waits until the server and its compilers compute no more, and gives the seconds that this took."""
    began = perf_counter()
    while perf_counter() < began + longest:
        before = _processor_time(server)
        await asyncio.sleep(glance)
        if _processor_time(server) - before < 0.1 * glance:
            break
    return perf_counter() - began


def _processor_time(server: Server) -> float:
    process = psutil.Process(server.process.pid)
    return sum(sum(each.cpu_times()[:4]) for each in [process, *process.children()])
