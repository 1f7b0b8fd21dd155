#!/usr/bin/env python3
"""Plays the real game in tmux and saves its screen as the README's picture.

Needs tmux, the DejaVu fonts, and `pip install pillow pyte`.

    python3 docs/pictures/make.py target/release/four
"""

import shlex
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pyte
from PIL import Image, ImageDraw, ImageFont

WIDTH, HEIGHT = 12, 24
"""Of one character, in pixels."""
MARGIN = 16
DARK = ("#dcdfe4", "#14161b")
MOVES = "4453345526663"
BASIC_COLOURS = {"brown": "#c4a000", "brightbrown": "#fce94f", "brightred": "#ef2929", "blue": "#204ab7"}

# Block characters as (left, top, right, bottom) in eighths. Terminals draw these themselves, without a font.
BLOCKS = {"▀": (0, 0, 8, 4), "▘": (0, 0, 4, 4), "▝": (4, 0, 8, 4), "▖": (0, 4, 4, 8), "▗": (4, 4, 8, 8)}
BLOCKS |= {symbol: (0, 7 - place, 8, 8) for place, symbol in enumerate("▁▂▃▄▅▆▇█")}
BLOCKS |= {symbol: (0, 0, place + 1, 8) for place, symbol in enumerate("▏▎▍▌▋▊▉")}


def colour(name: str, default: str) -> str:
    if name == "default":
        return default
    is_hex = len(name) == 6 and all(digit in "0123456789abcdef" for digit in name)
    return f"#{name}" if is_hex else BASIC_COLOURS.get(name, name.removeprefix("bright"))


def render(capture: str, columns: int, rows: int, theme: tuple[str, str] = DARK) -> Image.Image:
    """Draws the output of `tmux capture-pane -e`; `theme` is the default ink and paper."""
    screen = pyte.Screen(columns, rows)
    pyte.Stream(screen).feed(capture.removesuffix("\n").replace("\n", "\r\n"))
    fonts = [ImageFont.truetype(f"DejaVuSansMono{weight}.ttf", 20) for weight in ("", "-Bold")]
    image = Image.new("RGB", (columns * WIDTH + 2 * MARGIN, rows * HEIGHT + 2 * MARGIN), theme[1])
    draw = ImageDraw.Draw(image)

    def fill(x: int, y: int, eighths: tuple[int, int, int, int], ink: str) -> None:
        left, top, right, bottom = eighths
        box = (x + left * WIDTH // 8, y + top * HEIGHT // 8, x + right * WIDTH // 8 - 1, y + bottom * HEIGHT // 8 - 1)
        draw.rectangle(box, ink)

    for row in range(rows):
        for column in range(columns):
            cell = screen.buffer[row][column]
            ink, paper = colour(cell.fg, theme[0]), colour(cell.bg, theme[1])
            if cell.reverse:
                ink, paper = paper, ink
            x, y = MARGIN + column * WIDTH, MARGIN + row * HEIGHT
            fill(x, y, (0, 0, 8, 8), paper)
            if cell.data in BLOCKS:
                fill(x, y, BLOCKS[cell.data], ink)
            else:
                draw.text((x, y), cell.data, ink, fonts[cell.bold])
    return image


def play(four: str, folder: str) -> str:
    """Returns Bob's screen in the middle of a round against Ann."""

    def tmux(*arguments: str) -> str:
        command = ["tmux", "-u", "-S", f"{folder}/tmux", "-f", "/dev/null", *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def wait_for(player: str, text: str) -> None:
        deadline = time.monotonic() + 10
        while text not in tmux("capture-pane", "-p", "-t", player):
            if time.monotonic() > deadline:
                raise TimeoutError(f"{player} never saw {text!r}")
            time.sleep(0.02)

    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    common = [
        "env",
        "-u",
        "NO_COLOR",
        "COLORTERM=truecolor",
        "LC_ALL=C.UTF-8",
        four,
        "--data",
        folder,
        "--no-animation",
    ]
    try:
        for player, command in (("Ann", ["host", "--listen", address]), ("Bob", ["join", address])):
            line = shlex.join([*common, *command, "--name", player, "--table", "the den"])
            tmux("new-session", "-d", "-s", player, "-x", "80", "-y", "24", line)
            wait_for(player, f"You are {player}")
        for number, column in enumerate(MOVES):
            player = ("Ann", "Bob")[number % 2]
            wait_for(player, "Your turn")
            tmux("send-keys", "-t", player, column)
            wait_for(player, f"You dropped in column {column}")
        wait_for("Bob", "Your turn")
        return tmux("capture-pane", "-e", "-N", "-p", "-t", "Bob")
    finally:
        tmux("kill-server")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        screen = play(str(Path(sys.argv[1]).resolve()), scratch)
    render(screen, 80, 24).save(Path(__file__).with_name("game.png"), optimize=True)
