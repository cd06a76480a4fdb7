"""The main path in a second browser engine."""

import pytest

import bellmaze
from tests.browser.firefox import Firefox

FIRST, SECOND = CELLS = [(4, 1), (3, 3)]  # empty in the maze of a first visit


@pytest.fixture
def firefox(tmp_path_factory, request):
    """Opens an address in a fresh profile."""

    def open_page(url):
        page = Firefox(tmp_path_factory.mktemp("firefox"))
        request.addfinalizer(page.close)
        page.open(url)
        return page

    return open_page


def expect_walls(page, *cells):
    """The board is a canvas, so its maze is read from the link that shares it."""

    def walls():
        rows = bellmaze.restore(page.link()).world.to_dict()["rows"]
        return tuple((row, column) for row, column in CELLS if rows[row][column] == "#")

    page.until(lambda: walls() == cells, f"walls at {cells}")


def test_drawing_stepping_saving_and_sharing(firefox, server):
    page = firefox(server.url)
    page.expect_step(0)
    page.press("Wall")
    page.click_cell(*FIRST)
    for step in (1, 2, 3):
        page.press("Step")
        page.expect_step(step)

    page.press("Share")
    name = page.field("Name")
    name.clear()
    name.send_keys("Fox’s maze")
    page.press("Save")
    page.close_share()

    page.click_cell(*SECOND)
    page.reload()
    page.expect_step(3)
    expect_walls(page, FIRST, SECOND)

    page.press("Undo")
    expect_walls(page, FIRST)

    friend = firefox(page.link())
    friend.expect_step(3)
    expect_walls(friend, FIRST)
    friend.press("Open: Fox’s maze*")

    page.press("Open:*")
    page.press("My experiments")
    page.expect_in_dialog("Fox’s maze")

    assert page.script_errors() == friend.script_errors() == []
