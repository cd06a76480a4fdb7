"""How long people wait for the compiler and for classmates, beside the same action on an idle server."""

import asyncio
import signal
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager
from time import perf_counter

import httpx2

from bellmaze.algorithms import registry
from bellmaze.world.presets import presets
from bench.common import Row, random_maze
from bench.students import CLASS, Student, at_rest, seated, serving, studying
from tests.browser.driving import Server

LECTURE = presets()["lecture-maze"].world
IDLE_TIME = 120  # seconds
Action = Callable[[], Awaitable[object]]


def measure() -> Iterator[Row]:
    for scene in _picks_on_a_cold_server, _picks_after_a_rest:
        with tempfile.TemporaryDirectory() as cache, serving(NUMBA_CACHE_DIR=cache) as server:
            yield from asyncio.run(scene(server))
    for scene in _one_large_maze, _late_layer, _long_steps:
        with serving() as server:
            yield from asyncio.run(scene(server))


async def _timed(action: Action) -> float:
    began = perf_counter()
    await action()
    return perf_counter() - began


async def _slowest(action: Action, meanwhile: Awaitable[object]) -> float:
    """Repeats an action ten times a second, until something else is over."""
    over = asyncio.ensure_future(meanwhile)
    waits = [await _timed(action)]
    while not (await asyncio.wait([over], timeout=0.1))[0]:
        waits.append(await _timed(action))
    over.result()
    return max(waits)


async def _beside_idle(what: str, action: Action, crowd: Action) -> list[Row]:
    idle = await _slowest(action, asyncio.sleep(2))
    busy = await _slowest(action, crowd())
    return [Row(what, 1000 * busy, "ms", 500, "the limit", 1), Row("  with nobody else", 1000 * idle)]


@asynccontextmanager
async def _lecturer(server: Server) -> AsyncIterator[Student]:
    async with seated(server, world=LECTURE) as lecturer:
        await lecturer.ask("step")
        yield lecturer


async def _pick(server: Server, algorithm: str) -> float:
    """Seconds until the method is on the board, has made a step and has run an episode or a sweep."""
    async with seated(server, world=LECTURE) as student:
        began = perf_counter()
        await student.ask("restart", methods=[{"algorithm": algorithm}])
        await student.ask("step")
        await student.play(rounds=1)
        return perf_counter() - began


async def _picks_on_a_cold_server(server: Server) -> list[Row]:
    names = list(registry())
    waits = []

    async def everyone_picks() -> None:
        waits.extend(await asyncio.gather(*(_pick(server, names[i % len(names)]) for i in range(CLASS))))

    async with _lecturer(server) as lecturer:
        what = f"cold, {CLASS} pick {len(names)} methods: slowest step"
        rows = await _beside_idle(what, lambda: lecturer.ask("step"), everyone_picks)
    return [*rows, Row("  the last student's wait", max(waits), "s")]


async def _picks_after_a_rest(server: Server) -> list[Row]:
    first = await _pick(server, "reinforce")
    began = perf_counter()
    await at_rest(server, IDLE_TIME - first)
    compiling = first + perf_counter() - began
    slowest = max([await _pick(server, name) for name in registry()])
    return [
        Row("cold: picking REINFORCE at once", first, "s"),
        Row("cold: until all is compiled", compiling, "s", IDLE_TIME, "the limit", 1),
        Row("  the slowest pick after that", slowest, "s", 1, "the limit", 1),
    ]


async def _one_large_maze(server: Server) -> list[Row]:
    world = random_maze(500)
    await at_rest(server)
    seconds = []

    async def sit_down(seats: AsyncExitStack, name: str) -> None:
        student = await seats.enter_async_context(seated(server, world=world | {"name": name}))
        while student.frame["boards"][0]["curve"]["goal"] is None:  # it comes with the solution
            await student.receive()

    async def everyone_opens() -> None:
        async with AsyncExitStack() as seats:
            crowd = [sit_down(seats, f"Maze {i}") for i in range(CLASS)]
            seconds.append(await _timed(lambda: asyncio.gather(*crowd)))

    async with _lecturer(server) as lecturer:
        what = f"{CLASS} open one 500×500 maze: slowest step"
        rows = await _beside_idle(what, lambda: lecturer.ask("step"), everyone_opens)
    return [*rows, Row("  until all have it solved", seconds[0], "s")]


async def _late_layer(server: Server) -> list[Row]:
    await at_rest(server)
    rows = []
    for heat, what in ("distribution", "actor-critic at 500×500, d(s): slowest step"), ("values", "  values"):
        view = {"heat": heat}
        async with seated(server, world=random_maze(500), algorithm="actor-critic", view=view) as student:
            slowest = await _slowest(lambda student=student: student.ask("step"), asyncio.sleep(5))
        rows.append(Row(what, 1000 * slowest, "ms", 500, "the limit", 1))
    return rows


async def _long_steps(server: Server) -> list[Row]:
    """The last step of an episode makes up to 500,000 updates of a large network."""
    rows = ["." * 250] * 250
    world = {"rows": ["S" + rows[0][1:], *rows[2:], rows[0][1:] + "G"]}
    network = {"approximator": "network", "hidden": [256] * 4, "features": "coordinates"}
    design = {"methods": [{"algorithm": "gradient-mc", "parameters": network}], "measure": "return"}
    await at_rest(server)

    async def study_for(seconds: float) -> None:
        async with studying(server, world, design):
            await asyncio.sleep(seconds)

    async with _lecturer(server) as mate, httpx2.AsyncClient(trust_env=False) as http:
        what = "beside a study of long steps: slowest"
        found = await _beside_idle(f"{what} Episode", lambda: mate.play(rounds=1), lambda: study_for(10))
        ending = await at_rest(server, 10, 0.2)
        rooms = f"{server.url}api/rooms"
        found += await _beside_idle(f"{what} room", lambda: http.post(rooms), lambda: study_for(5))
    found.append(Row("  its work ends after its owner leaves", ending, "s", 1, "the limit", 1))

    async with studying(server, world, design):
        await asyncio.sleep(2)
        server.process.send_signal(signal.SIGINT)
        stopping = await _timed(lambda: asyncio.to_thread(server.process.wait, 30))
    return [*found, Row("  one Ctrl+C stops the server", stopping, "s", 2, "the limit", 1)]
