"""The book's figures through Python, and the cliff from a click to its finished chart in Chromium."""

from collections.abc import Iterator
from functools import partial

from playwright.sync_api import sync_playwright

from bellmaze.studies import figure
from bellmaze.studies.figures import FIGURES
from bench.common import Row, best_times
from bench.students import rested_server
from tests.browser.driving import Playground, launch

BUDGET = {"peer": 1000, "peer_name": "the budget", "target": 1}
CLIFF = "cliff figure, 2 × 500 seeds × 500"
# Resolves to the milliseconds until the frame after the one that shows the last seed.
CLICK_TO_DRAWN = """card => new Promise((resolve, reject) => {
  setTimeout(() => reject(new Error(`not drawn: ${document.querySelector("main").innerText}`)), 30000);
  const began = performance.now();
  card.click();
  const look = () => document.querySelector("main.study[aria-busy=false] .uplot canvas")
    ? requestAnimationFrame(() => resolve(performance.now() - began))
    : requestAnimationFrame(look);
  look();
})"""


def measure() -> Iterator[Row]:
    everywhere, alone = best_times(partial(figure, "cliff"), partial(figure, "cliff", cores=1))
    yield Row(f"{CLIFF}, Python", 1000 * everywhere, **BUDGET)
    yield Row(f"{CLIFF}, one core", 1000 * alone)
    yield Row(f"{CLIFF}, the page", min(click_to_drawn()), **BUDGET)
    for name in list(FIGURES)[1:]:
        yield Row(f"{name} figure, Python", 1000 * best_times(partial(figure, name), repeats=2)[0])


def click_to_drawn(repeats: int = 5) -> Iterator[float]:
    """Each time in a fresh profile, as the page keeps its last result."""
    server = rested_server()
    try:
        with sync_playwright() as playwright:
            browser = launch(playwright)
            for _ in range(repeats):
                with browser.new_context() as context:
                    page = Playground(context.new_page()).open(server.url).press("Study").page
                    yield page.get_by_role("button", name=FIGURES["cliff"].question).evaluate(CLICK_TO_DRAWN)
    finally:
        server.stop()
