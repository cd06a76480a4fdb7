"""The system's Firefox, through Mozilla's Marionette. Playwright needs a Firefox build of its own."""

import os
import re
import shutil
from fnmatch import fnmatchcase

from marionette_driver import By, Wait, errors
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

PATIENCE = 30  # seconds, since the first use of an algorithm compiles it
FIELDS = "input, textarea"
BUTTONS = "button:enabled:not([aria-disabled=true])"
# Asking for each control's accessible name is slow, so this script narrows them down first.
MENTIONING = """
    const [selector, text] = arguments;
    const mentions = (element) => (element.outerHTML + element.textContent).includes(text);
    return [...document.querySelectorAll(selector)].filter((one) => [one, ...one.labels].some(mentions));
"""
# While the page redraws, an element may be missing, replaced or covered for a moment.
REDRAWING = (
    errors.NoSuchElementException,
    errors.StaleElementException,
    errors.ElementClickInterceptedException,
    errors.ElementNotInteractableException,
)
# Without names to look up, Firefox reaches nothing but the server's address.
OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0}
# A line of Firefox's log. Its own scripts have addresses of other schemes.
PAGE_ERROR = re.compile(r"^JavaScript error: (?!chrome:|resource:|moz-src:)\S*, line \d+: (.*)", re.MULTILINE)


def find_firefox():
    """The system's Firefox, or the one named by $FIREFOX."""
    names = [os.environ.get("FIREFOX", "firefox-esr"), "firefox"]
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, "this test needs Firefox on PATH, or its path in $FIREFOX"
    return path


class Firefox:
    """The page in a fresh profile, in the words of someone using it."""

    def __init__(self, folder):
        self.log = folder / "firefox.log"
        self.driver = Marionette(
            bin=find_firefox(),
            app="fxdesktop",
            port=0,
            headless=True,
            prefs=OFFLINE,
            workspace=str(folder),
            gecko_log=str(self.log),
        )

    def open(self, url):
        self.driver.start_session()
        self.driver.set_window_rect(width=1366, height=768)
        self.driver.navigate(url)

    def reload(self):
        self.driver.refresh()

    def close(self):
        self.driver.cleanup()

    def until(self, condition, what):
        wait = Wait(self.driver, PATIENCE, interval=0.05, ignored_exceptions=REDRAWING)
        return wait.until(lambda _: condition(), message=f"waited for {what}")

    def control(self, selector, name):
        """The first of that accessible name, or None. With a final `*`, the name need only begin so."""
        candidates = self.driver.execute_script(MENTIONING, [selector, name.removesuffix("*")])
        return next((control for control in candidates if fnmatchcase(control.computed_label, name)), None)

    def field(self, name):
        return self.until(lambda: self.control(FIELDS, name), f"the field {name}")

    def press(self, name):
        def click():
            button = self.control(BUTTONS, name)
            if button:
                button.click()
            return button

        self.until(click, f"the button {name}")

    def close_share(self):
        self.field("Link").send_keys(Keys.ESCAPE)
        self.until(lambda: not self.control(FIELDS, "Link"), "Share to close")

    def link(self):
        self.press("Share")
        link = self.until(lambda: self.field("Link").get_property("value"), "a link")
        self.close_share()
        return link

    @property
    def board(self):
        return self.driver.find_element(By.CSS_SELECTOR, "[data-step]")

    def expect_step(self, step):
        self.until(lambda: self.board.get_attribute("data-step") == str(step), f"step {step}")

    def expect_in_dialog(self, text):
        self.until(lambda: text in self.driver.find_element(By.CSS_SELECTOR, "dialog[open]").text, repr(text))

    def click_cell(self, row, column):
        box = self.board.rect
        left, top, cell = map(float, self.board.get_attribute("data-grid").split())
        x = box["x"] + left + (column + 0.5) * cell
        y = box["y"] + top + (row + 0.5) * cell
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(round(x), round(y)).click().perform()

    def script_errors(self):
        """All that the page has thrown. One is thrown on purpose, to prove that the log is up to date."""
        self.driver.execute_script("setTimeout(() => { throw new Error('last') })", sandbox=None)
        self.until(lambda: "Error: last" in self._logged_errors(), "the log")
        return [error for error in self._logged_errors() if error != "Error: last"]

    def _logged_errors(self):
        return PAGE_ERROR.findall(self.log.read_text("utf-8"))
