"""A server's resident memory when greedy clients meet `BELLMAZE_MEMORY`."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, suppress

import psutil

from bench.common import Row, random_maze
from bench.students import CLASS, Refused, at_rest, seated, serving, studying
from tests.browser.driving import Server

LIMIT = 300  # MB
BASE = 800  # MB, as docs/limits.md states it
LONG_MEMORY = {"algorithm": "dyna-q", "parameters": {"memory": 32}}
GROWING = {"world": random_maze(30), **LONG_MEMORY, "rivals": [LONG_MEMORY] * 3, "view": {"speed": 0}}


def measure() -> Iterator[Row]:
    scenes = {
        f"{CLASS} studies on 500×500": _studies,
        f"{CLASS} different 500×500 mazes": _mazes,
        "10 runs of four growing tables": _growing,
        "one of those, opened 12 times": _reopening,
        "500×500, each page and export": _features,
    }
    for what, scene in scenes.items():
        with serving(BELLMAZE_MEMORY=str(LIMIT)) as server:
            yield from asyncio.run(_watch(what, server, scene))


async def _watch(what: str, server: Server, scene: Callable[[Server], Awaitable[int]]) -> list[Row]:
    def resident() -> float:
        return psutil.Process(server.process.pid).memory_info().rss / 1e6

    await at_rest(server)
    idle = most = resident()
    playing = asyncio.ensure_future(scene(server))
    while not (await asyncio.wait([playing], timeout=0.02))[0]:
        most = max(most, resident())
    await asyncio.sleep(1.5)
    return [
        Row(f"{what}, {playing.result()} refused", most, "MB", LIMIT + BASE, "the limit and the base", 1),
        Row("  idle, before", idle, "MB"),
        Row("  once all have left", resident(), "MB"),
    ]


async def _count_refused(clients: list[Awaitable[object]]) -> int:
    outcomes = await asyncio.gather(*clients, return_exceptions=True)
    failures = [outcome for outcome in outcomes if outcome]
    assert all(isinstance(failure, Refused) for failure in failures), failures
    return len(failures)


async def _studies(server: Server) -> int:
    world = random_maze(500)

    async def study() -> None:
        async with studying(server, world, {"methods": [{"algorithm": "q-learning"}], "seeds": 1000}) as news:
            with suppress(TimeoutError):
                await asyncio.wait_for(news(), 10)

    return await _count_refused([study() for _ in range(CLASS)])


async def _mazes(server: Server) -> int:
    async def visit(world: object) -> None:
        async with seated(server, world=world, view={"source": "exact"}) as student:
            await student.play(steps=5_000_000)
            await asyncio.sleep(5)

    return await _count_refused([visit(random_maze(500, seed)) for seed in range(CLASS)])


async def _growing(server: Server) -> int:
    async with AsyncExitStack() as seats:
        students = [await seats.enter_async_context(seated(server, **GROWING, seed=i)) for i in range(10)]
        return await _count_refused([student.play(steps=200_000) for student in students])


async def _reopening(server: Server) -> int:
    async def visit() -> None:
        async with seated(server, **GROWING, step=50_000):
            pass

    return sum([await _count_refused([visit()]) for _ in range(12)])


async def _features(server: Server) -> int:
    async def visit() -> None:
        async with seated(server, world=random_maze(500), step=100_000) as student:
            for tab in "matrix", "path", "distribution", "values", "tree":
                await student.ask("view", view={"page": "chains", "chains": {"tab": tab}})
            await student.ask("view", view={"chart": "value", "heat": "error", "wedges": True})
            await student.ask("export", what="q", format="json")
            await student.ask("edit", fields={"slip": 0.1})

    return await _count_refused([visit() for _ in range(4)])
