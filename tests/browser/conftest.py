import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import Playground, Server, launch


@pytest.fixture(scope="session")
def server():
    running = Server()
    yield running
    running.stop()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def visit(browser, server):
    """Opens an address in a fresh profile. A script error on any of these pages fails the test."""
    visits = []

    def open_page(url=None, width=1366, height=768, **options):
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        visits.append(Playground(context.new_page()))
        return visits[-1].open(url or server.url)

    yield open_page
    for playground in visits:
        playground.page.context.close()
    assert [error for playground in visits for error in playground.errors] == []


@pytest.fixture
def app(visit):
    return visit()
