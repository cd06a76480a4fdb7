"""One server process plays a 20×20 run and passes it on to a room full of followers, over loopback.

A frame's age runs from when the presenter asks the engine for it to when a follower has it. The presenter and
all the followers share one other process, whose own delays count against the server.
"""

import asyncio
import json
import struct
from collections.abc import Iterator
from time import perf_counter

import httpx2
import msgpack
import numpy as np
import psutil
import uvloop
from websockets.asyncio.client import ClientConnection, connect

from bellmaze.cli.serving import allow_many_sockets
from bellmaze.web.rooms.messages import IN_FLIGHT
from bellmaze.web.rooms.routes import WAITING
from bench.common import Row, random_maze
from bench.students import rested_server
from tests.browser.driving import Server

RATE, WARM_UP, SECONDS, STALLED = 15, 2, 6, 20
MARK = b"asked at"


def measure() -> Iterator[Row]:
    allow_many_sockets()
    server = rested_server()
    try:
        for crowd, required in ((500, True), (1000, False)):
            yield from uvloop.run(_lecture(server, crowd, required))
    finally:
        server.stop()


async def _lecture(server: Server, crowd: int, required: bool) -> list[Row]:
    api, process = f"ws://127.0.0.1:{server.port}/api", psutil.Process(server.process.pid)
    ticket = httpx2.post(f"{server.url}api/rooms", trust_env=False).json()
    room = f"{api}/rooms/{ticket['code']}"
    engine, presenter = await _connect(f"{api}/socket"), await _connect(f"{room}/present")
    await presenter.send(json.dumps({"secret": ticket["secret"]}))
    await presenter.recv()
    followers = [await _connect(f"{room}/follow?voter=voter{i:05}") for i in range(crowd + STALLED)]
    ages: list[float] = []
    tasks = [asyncio.create_task(_follow(each, ages)) for each in followers[STALLED:]]
    tasks.append(asyncio.create_task(_present(engine, presenter)))

    await asyncio.sleep(WARM_UP)
    ages.clear()
    began, memory, cpu = perf_counter(), process.memory_info().rss, sum(process.cpu_times()[:2])
    await asyncio.sleep(SECONDS)
    seconds, age, frames = perf_counter() - began, 1000 * np.percentile(ages, 95), len(ages)
    growth, cpu = process.memory_info().rss - memory, sum(process.cpu_times()[:2]) - cpu
    for task in tasks:
        task.cancel()
    queued = max(await asyncio.gather(*map(_count_waiting, followers[:STALLED])))
    await asyncio.gather(*(each.close() for each in (engine, presenter, *followers)))

    name, (even, nearly) = f"{crowd:,} followers", (1, 0.95) if required else (None, None)
    return [
        Row(f"{name}: age of 95% of frames", age, "ms", 100, "the limit", even),
        Row(f"{name}: each receives", frames / crowd / seconds, "frames/s", RATE, "those sent", nearly),
        Row(f"{name}: server's load", 100 * cpu / seconds, "% of a core"),
        Row(f"  {STALLED} more stop answering: most sent", queued, "messages", IN_FLIGHT, "the limit", 1),
        Row("  server's growth meanwhile", growth / 1e6, "MB"),
    ]


async def _connect(address: str) -> ClientConnection:
    return await connect(address, proxy=None, compression=None, ping_interval=None, max_queue=None)


async def _present(engine: ClientConnection, room: ClientConnection) -> None:
    """Does as the presenter's page does."""
    experiment = {"world": random_maze(20), "step": 100_000, "view": {"speed": 1000}}
    await engine.send(json.dumps({"type": "open", "experiment": json.dumps(experiment)}))
    await engine.send(json.dumps({"type": "play"}))
    due = perf_counter()
    while True:
        asked = perf_counter()
        while (frame := msgpack.unpackb(await engine.recv()))["type"] != "frame":
            pass
        setting = {part: frame.pop(part) for part in ("scene", "recipe")}
        post = {"moment": MARK + struct.pack("d", asked) + msgpack.packb({"frame": frame})}
        await room.send(
            msgpack.packb(post | ({"setting": msgpack.packb(setting)} if setting["scene"] else {}))
        )
        due = max(due + 1 / RATE, perf_counter())
        await asyncio.sleep(due - perf_counter())
        await engine.send(json.dumps({"type": "drawn"}))


async def _follow(socket: ClientConnection, ages: list[float]) -> None:
    while True:
        news = await socket.recv(decode=False)
        if (at := news.find(MARK)) >= 0:
            ages.append(perf_counter() - struct.unpack_from("d", news, at + len(MARK))[0])
        if news.endswith(WAITING):
            await socket.send("")


async def _count_waiting(socket: ClientConnection) -> int:
    count = 0
    try:
        while await asyncio.wait_for(socket.recv(), 0.5):
            count += 1
    except TimeoutError:
        pass
    return count
