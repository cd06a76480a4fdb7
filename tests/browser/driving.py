"""A real server and a real browser, for the tests and the benchmarks."""

import base64
import json
import os
import re
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

from playwright.sync_api import expect

expect.set_options(timeout=30_000)  # the first use of an algorithm compiles it

AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"
# A second name for loopback, under which a page is not a secure context, as on a LAN.
LAN_NAME = "--host-resolver-rules=MAP classroom.test 127.0.0.1"
# Chromium draws parts of its toolbar as web pages, which takes two fifths of the work of each visit.
# The switch replaces Playwright's own, so the last three lines repeat that.
BARE = (
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,"
    "WebUIReloadButton,PreloadTopChromeWebUI,"
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,LensOverlay,MediaRouter,"
    "HttpsFirstBalancedModeAutoEnable,PaintHolding,SuppressFullscreenFromUnfocusedView,OptimizationHints,"
    "ThirdPartyStoragePartitioning,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch"
)


class Server:
    """`bellmaze serve` on a free port, which it keeps through a restart.

    It has no library folder unless BELLMAZE_LIBRARY is among the arguments.
    """

    def __init__(self, host="127.0.0.1", **environment):
        self.host = host
        self.port = 0
        self.environment = os.environ | {"BELLMAZE_LIBRARY": "off"} | environment
        self.start()

    def start(self, wait=True):
        command = [sys.executable, "-m", "bellmaze", "serve", "--no-browser", "--port", str(self.port)]
        command += ["--host", self.host]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=self.environment)
        self.url, port = re.search(r"http://\S+:(\d+)/", self.process.stdout.readline()).group(0, 1)
        self.port = int(port)
        if wait:
            assert "Ready.\n" in self.process.stdout

    def stop(self):
        self.process.kill()
        self.process.communicate()

    def link(self, **experiment):
        packed = base64.urlsafe_b64encode(zlib.compress(json.dumps(experiment).encode())).decode()
        return f"{self.url}#e={packed.rstrip('=')}"


def launch(playwright):
    """The system's Chromium, or the one named by $CHROMIUM."""
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, "the browser tests need Chromium on PATH, or its path in $CHROMIUM"
    return playwright.chromium.launch(executable_path=path, args=["--disable-quic", LAN_NAME, BARE])


class Playground:
    """The page, in the words of someone using it."""

    def __init__(self, page):
        self.page, self.errors = page, []
        self.board = page.locator("[data-step]").first
        page.set_default_timeout(30_000)
        page.on("pageerror", lambda error: self.errors.append(str(error)))

    def open(self, url):
        self.page.goto(url)
        return self.settle()

    def settle(self):
        """Waits until the server has answered all that was asked."""
        expect(self.page.locator("main")).to_have_attribute("aria-busy", "false")
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()
        return self.settle()

    def choose(self, label, value):
        self.page.get_by_label(label, exact=True).select_option(value)
        return self.settle()

    def enter(self, label, value):
        field = self.page.get_by_label(label, exact=True)
        field.fill(str(value))
        field.press("Tab")
        return self.settle()

    def preset(self, title):
        self.page.get_by_role("button", name="Open:").click()
        self.page.get_by_role("button").filter(has=self.page.get_by_text(title, exact=True)).last.click()
        return self.settle()

    def my_experiments(self):
        """Opens the list, and gives its cards."""
        self.page.get_by_role("button", name="Open:").click()
        self.press("My experiments")
        return self.page.get_by_role("list", name="Experiments").locator("> li")

    def advance(self, steps):
        goal = self.step + steps
        self.press("Run until").enter("more steps:", steps)
        self.page.get_by_role("button", name="Run until more steps").click()
        return self.expect_step(goal)

    @property
    def step(self):
        return int(self.board.get_attribute("data-step"))

    def expect_step(self, step):
        expect(self.board).to_have_attribute("data-step", str(step))
        return self

    def point(self, row, column):
        """The middle of a cell, on the screen. Fractions lead toward its edges."""
        box = self.board.bounding_box()
        left, top, cell = map(float, self.board.get_attribute("data-grid").split())
        return box["x"] + left + (column + 0.5) * cell, box["y"] + top + (row + 0.5) * cell

    def drag(self, *cells):
        """A click, where there is one cell."""
        self.page.mouse.move(*self.point(*cells[0]))
        self.page.mouse.down()
        for cell in cells[1:]:
            self.page.mouse.move(*self.point(*cell), steps=3)
        self.page.mouse.up()
        return self.settle()

    def serious_findings(self):
        """What axe holds against the page as it stands."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text("utf-8"))
        found = self.page.evaluate("axe.run()")["violations"]
        return [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")]

    def close_dialog(self):
        self.button("Close").click()
        expect(self.page.get_by_role("dialog")).to_have_count(0)
        return self

    def link(self):
        self.press("Share")
        link = self.page.get_by_label("Link", exact=True).input_value()
        self.close_dialog()
        return link

    def download(self, name):
        """The bytes that a button of the Share dialog saves."""
        self.press("Share")
        with self.page.expect_download() as saving:
            self.button(name).click()
        self.close_dialog()
        return saving.value.path().read_bytes()

    def world(self):
        return json.loads(self.download("World file"))

    def table(self, title):
        return json.loads(self.download(f"{title} as JSON"))[title.lower()]
