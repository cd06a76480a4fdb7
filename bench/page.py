"""Starting the server, and the page in a real browser: keys, brush strokes and full speed."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from statistics import median
from time import perf_counter

from playwright.sync_api import Browser, sync_playwright

import bellmaze
from bench.common import Row, best_times, random_maze
from bench.students import rested
from tests.browser.driving import Playground, Server, launch

# Milliseconds from each key or press to the paint that follows the next frame from the server.
STOPWATCH = """
window.waits = [];
window.received = 0;
let since = null;
const start = (event) => { since = event.timeStamp; };
for (const type of ["keydown", "pointerdown"]) addEventListener(type, start, true);
window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    this.addEventListener("message", () => {
      received++;
      const began = since;
      since = null;
      if (began === null) return;
      requestAnimationFrame(() => setTimeout(() => waits.push(performance.now() - began)));
    });
  }
};
"""
# A brush that moves on every display frame for two seconds. Gives the frames drawn a second.
SCRIBBLE = """async ([x, y, reach]) => {
  const board = document.querySelector("[data-step]");
  const began = performance.now();
  let frames = 0;
  for (; performance.now() - began < 2000; frames++) {
    const turn = frames / 12, radius = reach * (1 - frames / 200);
    const at = { clientX: x + radius * Math.cos(turn), clientY: y + radius * Math.sin(turn) };
    board.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, pointerType: "mouse", ...at }));
    await new Promise(requestAnimationFrame);
  }
  return frames / 2;
}"""


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as cache:
        server = Server(NUMBA_CACHE_DIR=cache)
        try:
            with sync_playwright() as playwright:
                browser = launch(playwright)
                yield from _starts(server, browser, cache)
                yield from _in_the_page(server, browser)
        finally:
            server.stop()
    for words in (["solve", "lecture-maze"], ["train", "cliff", "--episodes", "500"], ["convert", "cliff"]):
        command = [sys.executable, "-m", "bellmaze", *words]
        (seconds,) = best_times(lambda command=command: subprocess.check_output(command), repeats=2)
        yield Row(f"bellmaze {' '.join(words)}", seconds, "s")


def _starts(server: Server, browser: Browser, cache: str) -> Iterator[Row]:
    def start() -> tuple[float, float, float]:
        """Seconds until the page is on screen, until the board has its values, and until it has stepped."""
        page = browser.new_page()
        began = perf_counter()
        server.start(wait=False)
        page.goto(server.url, wait_until="commit")
        page.locator("#starting, main").first.wait_for()
        shown = perf_counter() - began
        app = Playground(page).settle()
        filled = perf_counter() - began
        app.press("Step")
        stepped = perf_counter() - began
        page.close()
        return shown, filled, stepped

    server.stop()
    shutil.rmtree(cache)
    shown, filled, stepped = start()
    yield Row("cold start, until the page shows progress", shown, "s", 1, "the limit", 1)
    yield Row("cold start, until the board has its values", filled, "s", 5, "the limit", 1)
    yield Row("cold start, until the first step", stepped, "s")
    rested(server).stop()
    yield Row("warm start, until the board has its values", start()[1], "s", 2, "the limit", 1)
    rested(server)


def _in_the_page(server: Server, browser: Browser) -> Iterator[Row]:
    def visit(side: int, **fields: object) -> Playground:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.add_init_script(STOPWATCH)
        return Playground(page).open(server.link(world=random_maze(side, seed=side), **fields))

    def wait_of(app: Playground, act) -> float:
        for index in range(21):
            act(index)
            app.page.wait_for_timeout(250)  # asking sooner would take the page's time, and be measured too
            app.settle()
        waits = app.page.evaluate("waits.splice(0)")
        app.page.close()
        return median(waits[-20:])

    for side in (10, 50, 500):
        app = visit(side, step=5000)
        wait = wait_of(app, lambda _, app=app: app.page.keyboard.press("ArrowRight"))
        yield Row(
            f"key to painted step, {side}×{side}", wait, "ms", *((30, "the limit", 1) if side < 500 else ())
        )

    app = visit(50, view={"source": "exact"}).press("Wall")
    floor = [(25, column) for column, cell in enumerate(random_maze(50, seed=50)["rows"][25]) if cell == "."]
    wait = wait_of(app, lambda index: app.page.mouse.click(*app.point(*floor[index])))
    yield Row("stroke to re-solved values, 50×50", wait, "ms", 50, "the limit", 1)

    for moves in (10, 90_000):
        driven = [{"at_step": step, "move": ("left", "right")[step % 2]} for step in range(moves)]
        app = visit(10, edits=driven, step=moves).press("Drive")
        wait = wait_of(app, lambda _, app=app: app.page.keyboard.press("ArrowDown"))
        yield Row(f"key to painted move, after {moves:,} moves", wait, "ms", 30, "the limit", 1)

    app = visit(200, step=5000).press("Wall")
    middle = app.point(100, 100)
    app.page.mouse.move(*middle)
    app.page.mouse.down()
    yield Row(
        "painting on 200×200", app.page.evaluate(SCRIBBLE, [*middle, 240]), "frames/s", 60, "the display", 0.9
    )
    app.page.close()

    # Both make the same stretch of the same run, in turns, and the best of each counts.
    alone, watched = [], []
    for _ in range(3):
        run, began = bellmaze.Run(random_maze(50, seed=50), "q-learning"), perf_counter()
        alone.append(run.advance(steps=100_000_000).steps / (perf_counter() - began))
        watched.append(_rates(visit(50, view={"speed": 0}).press("Play")))
    steps, frames = max(watched)
    yield Row("full speed in the page, 50×50", steps / 1e6, "M steps/s", max(alone) / 1e6, "Python", 0.8)
    yield Row("frames meanwhile", frames, "frames/s", 30, "the least", 1)

    targets = [run.steps * share // 97 for share in range(96, 0, -7)]
    slowest = 0.0
    for target in targets:
        began = perf_counter()
        run.seek(target)
        slowest = max(slowest, perf_counter() - began)
    yield Row("slowest of 14 seeks in 100M steps, 50×50", 1000 * slowest, "ms", 100, "the limit", 1)


def _rates(app: Playground) -> tuple[float, float]:
    """The steps and the frames a second of a page that is playing. It is then closed."""
    look = "[Number(document.querySelector('[data-step]').dataset.step), received, performance.now() / 1000]"
    before = app.page.evaluate(look)
    app.page.wait_for_timeout(4000)
    steps, frames, elapsed = (a - b for a, b in zip(app.page.evaluate(look), before, strict=True))
    app.page.close()
    return steps / elapsed, frames / elapsed
