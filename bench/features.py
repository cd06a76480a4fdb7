"""Each feature through Python, the socket, the page and the command line, by size. Each line is the slowest
of three shapes of maze at three discounts, and names it. The last two take each shape at one discount."""

import json
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from urllib.request import urlopen

from playwright.sync_api import Browser
from websockets.asyncio.client import connect

import bellmaze
from bellmaze.formats import read
from bench.common import Row
from bench.interfaces import Stopwatch, beside_the_browser, command, server_and_browser, visit
from bench.students import seated
from tests.browser.driving import Server

SIDES, GAMMAS, STEPS = (10, 50, 500), (0.9, 0.99, 1), 1_000_000
STUDY = {"methods": [{"algorithm": "q-learning"}], "seeds": 4, "unit": "step", "length": STEPS // 10}
PASTE = """text => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text", text);
  dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
}"""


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
    with timed("Python: link"):
        bellmaze.restore(run.experiment())
    with timed("Python: study, 4 seeds"):
        bellmaze.compare(world, ["q-learning"], seeds=4, steps=STEPS // 10)


async def on_the_socket(timed: Stopwatch, server: Server, document: dict) -> None:
    with timed("socket: import"):
        urlopen(f"{server.url}api/read", "\n".join(document["rows"]).encode()).read()
    async with seated(server, world={"rows": ["SG"]}) as student:
        for what, name, fields in [
            ("link", "open", {"experiment": json.dumps({"world": document, "step": STEPS})}),
            ("step", "step", {}),
            ("seek", "seek", {"step": STEPS // 3}),
            ("export", "export", {"what": "values", "format": "csv"}),
            ("edit", "edit", {"fields": {"slip": 0.1}}),
            ("solve", "view", {"view": {"source": "exact"}}),
        ]:
            with timed(f"socket: {what}"):
                await student.ask(name, **fields)
    with timed("socket: study"):
        async with connect(f"ws://127.0.0.1:{server.port}/api/studies/socket", proxy=None) as socket:
            await socket.send(json.dumps({"world": document, "design": STUDY}))
            while not (news := json.loads(await socket.recv())).get("csv"):
                assert news["type"] != "refused", news["text"]


def in_the_page(timed: Stopwatch, server: Server, browser: Browser, document: dict) -> None:
    with visit(server, browser) as app:
        page, side = app.page, len(document["rows"])
        until_painted = partial(timed.painted, page, 100 + 2 * side)

        with until_painted("import"):
            page.evaluate(PASTE, "\n".join(document["rows"]))
        with until_painted("link"):
            page.goto(server.link(world=document, step=STEPS, view={"study": STUDY | {"shown": "own"}}))
        with until_painted("step"):
            page.keyboard.press("ArrowRight")
        with until_painted("seek"):
            page.get_by_label("Timeline").click()
        app.press("Share")
        with until_painted("export"):
            app.button("Values as CSV").click()
        app.close_dialog().press("Red")
        row = next(r for r in range(side // 2, side) if document["rows"][r][side // 2] == ".")
        with until_painted("edit"):
            page.mouse.click(*app.point(row, side // 2))
        for what, button in [("solve", "Exact"), ("study", "Study")]:
            with until_painted(what):
                app.button(button).click()


def on_the_command_line(timed: Stopwatch, document: dict) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "world.json")
        path.write_text(json.dumps(document))
        for what, name, *options in [
            ("import", "convert"),
            ("solve", "solve", "--json"),
            ("1M steps and export", "train", "--json", "--steps", STEPS),
            ("study", "compare", "q-learning", "--json", "--seeds", 4, "--steps", STEPS // 10),
        ]:
            with timed(f"command: {what}"):
                command(name, path, *options)


def measure() -> Iterator[Row]:
    with server_and_browser() as (server, browser):
        for index, side in enumerate((SIDES[0], *SIDES)):  # the first round compiles
            timed, mazes = Stopwatch(), shapes(side)
            for shape, gamma in product(mazes, GAMMAS):
                document, timed.case = {"rows": mazes[shape], "gamma": gamma}, f"{shape}, γ {gamma}"
                in_python(timed, document)
                beside_the_browser(on_the_socket(timed, server, document))
                if index and (shape, gamma) in zip(mazes, GAMMAS, strict=True):
                    in_the_page(timed, server, browser, document)
                    on_the_command_line(timed, document)
            for what, times in timed.times.items() if index else ():
                seconds, case = max(times)
                yield Row(f"{side}×{side} {what} ({case})".ljust(62), 1000 * seconds)
