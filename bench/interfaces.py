"""Timing the same thing through the socket, the page and the command line."""

import asyncio
import subprocess
import sys
from collections import defaultdict
from collections.abc import Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from time import perf_counter

from playwright.sync_api import Browser, Page, sync_playwright

from bench.students import rested_server
from tests.browser.driving import Playground, Server, launch

# When the user last asked for something, and when the page was next painted with nothing left to wait for.
CLOCK = """
window.times = { asked: 0, answered: 0 };
for (const type of ["keydown", "pointerdown", "paste", "hashchange"])
  addEventListener(type, (event) => { times.asked = event.timeStamp; }, true);
new MutationObserver(() => {
  if (document.querySelector("main")?.ariaBusy === "false")
    requestAnimationFrame(() => setTimeout(() => { times.answered = performance.now(); }));
}).observe(document, { subtree: true, attributeFilter: ["aria-busy"] });
"""


class Stopwatch:
    def __init__(self) -> None:
        self.times: dict[str, list[tuple[float, str]]] = defaultdict(list)
        self.case = ""

    @contextmanager
    def __call__(self, what: str) -> Iterator[None]:
        began = perf_counter()
        yield
        self.add(what, perf_counter() - began)

    def add(self, what: str, seconds: float) -> None:
        self.times[what].append((seconds, self.case))

    @contextmanager
    def painted(self, page: Page, rest: int, what: str) -> Iterator[None]:
        """By the page's own clock, from the last key, click or new address until the answer is painted."""
        page.wait_for_timeout(rest)
        page.evaluate("times.answered = 0")
        yield
        page.wait_for_function("() => times.answered > times.asked", polling=50)
        self.add(f"page: {what}", page.evaluate("times.answered - times.asked") / 1000)


def command(*words: object) -> None:
    subprocess.check_output([sys.executable, "-m", "bellmaze", *map(str, words)])


def beside_the_browser(work: Coroutine) -> None:
    """Playwright keeps this thread's event loop to itself."""
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, work).result()


@contextmanager
def server_and_browser() -> Iterator[tuple[Server, Browser]]:
    server = rested_server()
    try:
        with sync_playwright() as playwright:
            yield server, launch(playwright)
    finally:
        server.stop()


@contextmanager
def visit(server: Server, browser: Browser) -> Iterator[Playground]:
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        context.add_init_script(CLOCK)
        yield Playground(context.new_page()).open(server.url)
