import pytest

from tests.browser.driving import Server


@pytest.fixture(scope="session")
def server():
    running = Server()
    yield running
    running.stop()
