"""Every algorithm through the socket, the page and the command line, by size. The shapes of maze and the
discounts take turns. bench/learners.py times the same from Python."""

import json
import tempfile
from collections.abc import Iterator
from itertools import cycle, product
from pathlib import Path
from statistics import median

import bellmaze
from bellmaze.algorithms import registry
from bench.common import Row
from bench.features import GAMMAS, SIDES, shapes
from bench.interfaces import Stopwatch, beside_the_browser, command, server_and_browser, visit
from bench.students import seated
from tests.browser.driving import Server

STEPS = 1000


async def on_the_socket(timed: Stopwatch, server: Server, experiment: dict) -> None:
    async with seated(server, **experiment | {"step": 1}) as student:  # which loads the kernel
        for what, name, fields in [
            (f"{STEPS:,} steps", "seek", {"step": STEPS}),
            ("step", "step", {}),
            ("back", "seek", {"step": STEPS - 1}),
        ]:
            with timed(f"socket: {what}"):
                await student.ask(name, **fields)


def measure() -> Iterator[Row]:
    command("compile")
    with server_and_browser() as (server, browser), tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "world.json")
        for side in SIDES:
            timed, mazes = Stopwatch(), shapes(side)
            for name, (shape, gamma) in zip(registry(), cycle(product(mazes, GAMMAS))):
                world, timed.case = {"rows": mazes[shape], "gamma": gamma}, f"{name}, {shape}, γ {gamma}"
                experiment = {"world": world, "algorithm": name, "step": STEPS // 2}
                try:
                    bellmaze.Run(world, name)
                except bellmaze.InputError as refusal:
                    print(f"  {side}×{side} {timed.case} is refused: {refusal}")
                    continue
                beside_the_browser(on_the_socket(timed, server, experiment))
                with visit(server, browser) as app:
                    with timed.painted(app.page, 0, "link"):
                        app.page.goto(server.link(**experiment))
                    if app.button("Step").is_enabled():  # a planner may have converged
                        with timed.painted(app.page, 400 + 2 * side, "step"):
                            app.page.keyboard.press("ArrowRight")
                path.write_text(json.dumps(world))
                with timed(f"command: {STEPS:,} steps"):
                    command("train", path, "--algorithm", name, "--steps", STEPS, "--json")
            for what, times in timed.times.items():
                yield Row(f"{side}×{side} {what}, median".ljust(80), 1000 * median(t for t, _ in times))
                yield Row(f"  slowest ({max(times)[1]})".ljust(80), 1000 * max(times)[0])
