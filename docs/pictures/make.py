#!/usr/bin/env python3
"""Plays a real round, Ann in a terminal against Bob on a phone, and saves the manual's pictures.

Needs tmux, Chromium with its driver, the DejaVu fonts, and `pip install pillow pyte selenium`.

    python3 docs/pictures/make.py target/release/four
"""

import os
import shutil
import socket
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from PIL import Image
from selenium.webdriver import Keys
from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from terminal import PATIENCE_SECONDS, Terminal, render

HERE = Path(__file__).parent
MOVES = "44454232443322"
"""Ann's last disc lets Bob land on top of it."""
PHONE_PICTURE_AFTER = 11
BETTER_COLUMN = "3"
SECONDS_FOR_A_MOVE = 0.55


class Film:
    """Each different screen, with the time at which it appeared."""

    def __init__(self, terminal: Terminal) -> None:
        self.terminal = terminal
        self.captures: list[str] = []
        self.seconds: list[float] = []

    def record(self, seconds: float) -> None:
        now = time.monotonic()
        end = now + seconds
        while now < end:
            capture = self.terminal.capture()
            if capture not in self.captures[-1:]:
                self.captures.append(capture)
                self.seconds.append(0)
            time.sleep(0.04)
            before, now = now, time.monotonic()
            self.seconds[-1] += now - before

    def save(self, path: Path) -> None:
        first, *rest = (render(capture).quantize(128, dither=Image.Dither.NONE) for capture in self.captures)
        durations = [round(1000 * seconds) for seconds in self.seconds]
        first.save(path, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


def save_screen(terminal: Terminal, name: str) -> None:
    render(terminal.capture()).quantize(256, Image.Quantize.FASTOCTREE).save(HERE / name, optimize=True)


def open_phone() -> WebDriver:
    options = Options()
    options.binary_location = shutil.which("chromium") or "chromium"
    for flag in ("--headless", "--disable-background-networking", "--no-proxy-server", "--force-dark-mode"):
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.add_experimental_option(
        "mobileEmulation", {"deviceMetrics": {"width": 390, "height": 720, "pixelRatio": 2}}
    )
    return WebDriver(options, Service(shutil.which("chromedriver")))


def play(terminal: Terminal, phone: WebDriver, address: str) -> Film:
    def phone_shows(text: str) -> None:
        WebDriverWait(phone, PATIENCE_SECONDS, 0.05).until(
            lambda _: text in phone.find_element(By.TAG_NAME, "body").text
        )

    film = Film(terminal)
    terminal.wait_for("Waiting for an opponent")
    save_screen(terminal, "invitation.png")
    film.record(2.5)
    phone.get(f"http://{address}/?table=den")
    phone_shows("Play")
    phone.find_element(By.ID, "name").send_keys("Bob" + Keys.ENTER)
    terminal.wait_for("Your turn")
    film.record(1)
    for earlier, column in enumerate(MOVES):
        if earlier % 2 == 0:
            terminal.press(column)
        else:
            phone_shows("Your turn")
            if earlier == PHONE_PICTURE_AFTER:
                phone.save_screenshot(str(HERE / "phone.png"))
            phone.find_elements(By.CSS_SELECTOR, "#board .column")[int(column) - 1].click()
        film.record(SECONDS_FOR_A_MOVE)
        terminal.wait_for(f"Total moves {earlier + 1}")
    film.record(2)
    terminal.press("v")
    terminal.wait_for("what should Ann play?")
    film.record(4.5)
    save_screen(terminal, "review.png")
    terminal.press(BETTER_COLUMN)
    terminal.wait_for("Right!")
    film.record(3)
    return film


def main(four: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    with ExitStack() as cleanup:
        folder = cleanup.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        home = Terminal(f"{folder}/home", ["USER=Ann", str(four), "--data", folder])
        cleanup.callback(home.close)
        home.wait_for("Settings")
        save_screen(home, "home.png")
        flags = ["--data", folder, "--listen", address, "--name", "Ann", "--table", "den"]
        # The invitation shows an address as on a home network, while the round stays on this machine.
        terminal = Terminal(f"{folder}/tmux", [str(four), "host", *flags, "--advertise", "192.168.1.20:7642"])
        cleanup.callback(terminal.close)
        film = play(terminal, cleanup.enter_context(open_phone()), address)
    film.save(HERE / "round.gif")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
