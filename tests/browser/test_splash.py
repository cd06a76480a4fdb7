"""A page that cannot start says why, and one that can offers its licences."""

import json
import re

import pytest
from playwright.sync_api import expect

from bellmaze.web.page import STATIC
from tests.test_project import ROOT


@pytest.fixture
def blank(browser):
    with browser.new_context() as context:
        yield context.new_page()


def says_only(page, heading):
    expect(page.locator("#splash > [id]:visible")).to_have_count(1)
    expect(page.get_by_text(heading, exact=True)).to_be_visible()


def test_an_old_browser_is_told_what_it_needs(blank, server):
    blank.add_init_script("delete HTMLElement.prototype.showPopover")
    blank.goto(server.url)
    says_only(blank, "This browser is too old for bellmaze")
    assert blank.locator("script[type=module]").count() == 0


def test_the_message_the_manual_and_the_build_name_the_same_browsers():
    target = json.loads(
        re.search(r"const target = (\[.*\])", (ROOT / "frontend/build.js").read_text("utf-8"))[1]
    )
    for file in STATIC / "index.html", ROOT / "docs/install.md":
        named = re.findall(r"(chrome|edge|firefox|safari) (\d+)", file.read_text("utf-8").lower())
        assert set(target) <= set(map("".join, named))


def test_without_javascript(browser, server):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(server.url)
        says_only(page, "bellmaze needs JavaScript")


@pytest.mark.parametrize(
    ("script", "response", "heading"),
    [
        ("boot.js", {"status": 502}, "bellmaze needs JavaScript"),
        ("app.js", {"status": 502}, "bellmaze could not be loaded"),
        ("app.js", {"content_type": "text/plain", "body": "1"}, "bellmaze could not be loaded"),
        ("app.js", {"content_type": "text/javascript", "body": "new syntax @"}, "bellmaze could not start"),
        (
            "app.js",
            {"content_type": "text/javascript", "body": "await 0; x()"},
            "bellmaze could not start",
        ),
    ],
)
def test_a_script_that_fails(blank, server, script, response, heading):
    blank.route(f"**/{script}", lambda route: route.fulfill(**response))
    blank.goto(server.url)
    says_only(blank, heading)


def test_help_leads_to_the_notices_of_all_that_is_bundled(visit):
    page = visit().page
    page.keyboard.press("?")
    with page.expect_popup() as opening:
        page.get_by_role("link", name="Licences").click()
    notices = opening.value.inner_text("body")
    listed = set(re.findall(r"^=+\n(\S+) ", notices, re.MULTILINE))
    package = json.loads((ROOT / "frontend/package.json").read_bytes())
    assert {*package["dependencies"], "d3-quadtree", "@preact/signals-core"} <= listed
    assert not listed & package["devDependencies"].keys()
    for words in "SIL OPEN FONT LICENSE", "The Inter Project Authors", "SmartBear", "DOMPurify":
        assert words in notices
