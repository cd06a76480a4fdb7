"""Each feature through Python, the socket and the command line, by size. Each line is the slowest of
three shapes of maze at three discounts, and names it. bench/page.py times the page."""

import asyncio
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from time import perf_counter

import bellmaze
from bellmaze.formats import read
from bench.classroom import seated
from bench.common import Row
from tests.browser.driving import Server

SIDES, GAMMAS, STEPS = (10, 50, 500), (0.9, 0.99, 1), 1_000_000


def shapes(side: int) -> dict[str, list[str]]:
    winding = [
        ["." * side, "#" * (side - 1) + ".", "." * side, "." + "#" * (side - 1)][r % 4]
        for r in range(side - 1)
    ]
    return {
        "perfect maze": bellmaze.generate("perfect", side, side, seed=11).to_dict()["rows"],
        "open room": bellmaze.generate("obstacles", side, side, density=0).to_dict()["rows"],
        "corridor": ["S" + winding[0][1:], *winding[1:], "." * (side - 1) + "G"],
    }


class Stopwatch:
    def __init__(self) -> None:
        self.times: dict[str, list[tuple[float, str]]] = defaultdict(list)
        self.case = ""

    @contextmanager
    def __call__(self, what: str) -> Iterator[None]:
        began = perf_counter()
        yield
        self.times[what].append((perf_counter() - began, self.case))


def in_python(timed: Stopwatch, document: dict) -> None:
    with timed("Python: import"):
        world = read("\n".join(document["rows"])).replace(gamma=document["gamma"])
    with timed("Python: solve"):
        bellmaze.solve(world)
    with timed("Python: 1M steps"):
        run = bellmaze.Run(world, "q-learning").advance(steps=STEPS)
    with timed("Python: step and explain"):
        run.advance().explain()
    with timed("Python: seek"):
        run.seek(STEPS // 3)
    with timed("Python: edit"):
        run.edit(world.replace(slip=0.1))
    with timed("Python: export"):
        run.to_dict()
    with timed("Python: open a saved run"):
        bellmaze.restore(run.experiment())
    with timed("Python: study, 4 seeds"):
        bellmaze.compare(world, ["q-learning"], seeds=4, steps=STEPS // 10)


async def on_the_socket(timed: Stopwatch, server: Server, document: dict) -> None:
    async with seated(server, world={"rows": ["SG"]}) as student:
        for what, command, fields in [
            ("open at step 1M", "open", {"experiment": json.dumps({"world": document, "step": STEPS})}),
            ("step", "step", {}),
            ("seek", "seek", {"step": STEPS // 3}),
            ("export", "export", {"what": "values", "format": "csv"}),
            ("edit", "edit", {"fields": {"slip": 0.1}}),
            ("solve", "view", {"view": {"source": "exact"}}),
        ]:
            with timed(f"socket: {what}"):
                await student.ask(command, **fields)


def on_the_command_line(timed: Stopwatch, document: dict) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "world.json")
        path.write_text(json.dumps(document))
        for name, *options in (["convert"], ["solve", "--json"], ["train", "--json", "--steps", str(STEPS)]):
            with timed(f"command: {name}"):
                subprocess.check_output([sys.executable, "-m", "bellmaze", name, path, *options])


def measure() -> Iterator[Row]:
    server = Server()
    try:
        for index, side in enumerate((SIDES[0], *SIDES)):  # the first round compiles
            timed = Stopwatch()
            for (shape, rows), gamma in product(shapes(side).items(), GAMMAS):
                document, timed.case = {"rows": rows, "gamma": gamma}, f"{shape}, γ {gamma}"
                in_python(timed, document)
                asyncio.run(on_the_socket(timed, server, document))
                if index and (shape, gamma) == ("open room", 0.99):
                    on_the_command_line(timed, document)
            for what, times in timed.times.items() if index else ():
                seconds, case = max(times)
                yield Row(f"{side}×{side} {what} ({case})".ljust(62), 1000 * seconds)
    finally:
        server.stop()
