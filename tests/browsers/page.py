"""The page in Firefox and in WebKitGTK, which is Safari's engine. Only this file knows the page's markup."""

import os
import shutil
from contextlib import ExitStack
from glob import glob
from pathlib import Path

from host import Host, wait_until
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.firefox.options import Options as FirefoxOptions
from selenium.webdriver.firefox.service import Service as FirefoxService
from selenium.webdriver.firefox.webdriver import WebDriver as Firefox
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.webkitgtk.options import Options as WebKitOptions
from selenium.webdriver.webkitgtk.service import Service as WebKitService
from selenium.webdriver.webkitgtk.webdriver import WebDriver as WebKit

VISIBLE_BUTTON = """
const isWanted = (button) => button.innerText.trim() === arguments[0] && button.getClientRects().length;
return [...document.querySelectorAll("button")].find(isWanted);
"""
IS_MOVING = """
const willEnd = (animation) => animation.effect.getComputedTiming().endTime < Infinity;
return document.getAnimations().some((animation) => animation.playState === "running" && willEnd(animation));
"""
# WebKit's driver fails on an element that goes just as it is found, so none is asked for.
IS_SHIELDED = 'return document.querySelector(".shield") !== null;'
SIDEWAYS_SCROLL = """
const { scrollWidth, clientWidth } = document.querySelector("dialog[open]");
return scrollWidth - clientWidth;
"""
COLUMNS = "#board .column"
STACK_HEIGHTS = f"""
return [...document.querySelectorAll("{COLUMNS}")].map((column) => column.querySelectorAll(".disc").length);
"""


def find_program(name: str) -> str:
    path = shutil.which(name)
    assert path, f"{name} is not on PATH; run .ci/browsers"
    return path


def firefox() -> WebDriver:
    options = FirefoxOptions()
    options.binary_location = find_program("firefox-esr")
    options.add_argument("-headless")
    # The driver turns off Firefox's wait after a failed WebSocket, which every real user has.
    options.set_preference("network.websocket.delay-failed-reconnects", True)
    return Firefox(options, FirefoxService(find_program("geckodriver")))


def webkit() -> WebDriver:
    options = WebKitOptions()
    browsers = glob("/usr/lib/*/webkit2gtk-*/MiniBrowser")
    assert browsers, "WebKit's MiniBrowser is missing; run .ci/browsers"
    options.binary_location = browsers[0]
    options.add_argument("--automation")
    return WebKit(options, WebKitService(find_program("WebKitWebDriver")))


class Page:
    def __init__(self, cleanup: ExitStack, browser: WebDriver, host: Host) -> None:
        self.browser = cleanup.enter_context(browser)
        self.host = host

    def open(self, size: tuple[int, int] = (500, 800)) -> None:
        """Follows the invitation to the table `den`. `size` is that of the page, without the window's bars."""
        width, height = size
        self.browser.set_window_size(width, height)
        self.browser.get(f"http://{self.host.address}/?table=den")
        bars = height - self.browser.execute_script("return innerHeight")
        self.browser.set_window_size(width, height + bars)
        wait_until(lambda: self.browser.execute_script("return innerHeight") == height, "the window's new size")

    def button(self, label: str) -> WebElement:
        wait_until(lambda: self.browser.execute_script(VISIBLE_BUTTON, label), f"the button {label}")
        button: WebElement = self.browser.execute_script(VISIBLE_BUTTON, label)
        return button

    def enter(self, name: str) -> None:
        self.button("Play")
        self.browser.find_element(By.ID, "name").send_keys(name + Keys.ENTER)

    def shows(self, text: str) -> None:
        # WebKit's driver leaves hidden overflow out of an element's text.
        wait_until(lambda: text in self.browser.execute_script("return document.body.innerText"), repr(text))

    def has_board(self, moves: str) -> None:
        heights = [moves.count(column) for column in "1234567"]
        wait_until(lambda: self.browser.execute_script(STACK_HEIGHTS) == heights, f"the board of {moves!r}")

    def wait_for_shields(self) -> None:
        wait_until(lambda: not self.browser.execute_script(IS_SHIELDED), "the end of a double click")

    def press(self, label: str) -> None:
        button = self.button(label)
        self.wait_for_shields()
        button.click()

    def click_column(self, column: int) -> None:
        self.wait_for_shields()
        self.browser.find_elements(By.CSS_SELECTOR, COLUMNS)[column - 1].click()

    def dialog_fits(self) -> bool:
        return not self.browser.execute_script(SIDEWAYS_SCROLL)

    def save_screenshot(self, name: str) -> None:
        """Into the folder that FOUR_SCREENSHOTS names, if it is set."""
        if folder := os.environ.get("FOUR_SCREENSHOTS"):
            wait_until(lambda: not self.browser.execute_script(IS_MOVING), "the end of the animations")
            Path(folder, f"{self.browser.name.lower()}-{name}.png").write_bytes(self.browser.get_screenshot_as_png())
