"""A whole class on one server, over loopback. `python -m bench.classroom MINUTES` runs the soak instead."""

import asyncio
import random
import sys
from collections.abc import Iterator
from time import perf_counter

import numpy as np
import psutil

from bench.common import Row, random_maze
from bench.students import rested_server, seated
from tests.browser.driving import Server

STUDENTS, RACING, SECONDS = 100, 20, 20


async def _lesson(server: Server) -> tuple[list[float], list[int], int]:
    """How long each single step waited, how far each racer got, and the server's most memory."""
    waits, reached, everyone = [], [], asyncio.Barrier(STUDENTS + 1)

    async def attend(seat: int) -> None:
        world = random_maze(50 if seat % 2 else 10, seed=seat)
        async with seated(server, world=world, seed=seat, view={"speed": 0}) as student:
            await everyone.wait()
            end = perf_counter() + SECONDS
            if seat < RACING:
                await student.ask("play")
                while perf_counter() < end:
                    await student.receive()
                return reached.append((await student.ask("pause"))["step"])
            pauses = random.Random(seat)
            while perf_counter() < end:
                await asyncio.sleep(pauses.uniform(0.3, 1.7))
                began = perf_counter()
                await student.ask("step")
                waits.append(perf_counter() - began)
            return None

    students, memory = asyncio.gather(*map(attend, range(STUDENTS))), 0
    await everyone.wait()
    while not (await asyncio.wait([students], timeout=0.5))[0]:
        memory = max(memory, psutil.Process(server.process.pid).memory_info().rss)
    students.result()
    return waits, reached, memory


def measure() -> Iterator[Row]:
    server = rested_server()
    try:
        waits, reached, memory = asyncio.run(asyncio.wait_for(_lesson(server), 10 * SECONDS))
    finally:
        server.stop()
    what = f"{STUDENTS} students, {RACING} at full speed"
    yield Row(f"{what}: step, 95%", 1000 * np.percentile(waits, 95), "ms", 100, "the limit", 1)
    yield Row("  the slowest of those at full speed", min(reached) / SECONDS / 1e6, "M steps/s")
    yield Row("  the server's most memory", memory / 2**20, "MB", 1024, "the limit", 1)


async def _soak(server: Server, minutes: int) -> None:
    """Four students at a time come, draw, play, rewind and leave, some in the middle of a run."""
    end, visits = perf_counter() + 60 * minutes, 0

    async def come_and_go(luck: random.Random) -> None:
        nonlocal visits
        while perf_counter() < end:
            world = random_maze(luck.choice([10, 30, 50]), seed=luck.randrange(10**6))
            algorithm = luck.choice(["q-learning", "sarsa", "value-iteration"])
            view = {"speed": 100_000, "chart": luck.choice(["returns", "error"])}
            async with seated(server, world=world, algorithm=algorithm, step=20_000, view=view) as student:
                await student.ask("edit", fields={"slip": 0.1})
                await student.ask("seek", step=500)
                await student.ask("play")
                await asyncio.sleep(luck.uniform(0.2, 1))
            visits += 1

    students = asyncio.gather(*(come_and_go(random.Random(seat)) for seat in range(4)))
    for minute in range(1, minutes + 1):
        await asyncio.sleep(60)
        memory = psutil.Process(server.process.pid).memory_info().rss / 2**20
        print(f"minute {minute}: {visits} visits, {memory:.0f} MB", flush=True)
    await students


if __name__ == "__main__":
    soaked = rested_server()
    try:
        asyncio.run(_soak(soaked, int(sys.argv[1])))
    finally:
        soaked.stop()
