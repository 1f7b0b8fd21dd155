"""Runs `four` in tmux, and draws its screen as a picture."""

import re
import shlex
import subprocess
import time

import pyte
from PIL import Image, ImageDraw, ImageFont

COLUMNS, ROWS = 80, 24
WIDTH, HEIGHT = 12, 24
"""Of one character, in pixels."""
MARGIN = 16
INK, PAPER = "#dcdfe4", "#14161b"
FAINT_INK = "#8b9099"
PATIENCE_SECONDS = 20

BLOCKS = {block: (0.0, 1 - eighths / 8, 1.0, 1.0) for eighths, block in enumerate("▁▂▃▄▅▆▇", 1)}
BLOCKS |= {"▌": (0, 0, 0.5, 1), "▐": (0.5, 0, 1, 1)}
"""Their left, top, right and bottom, in shares of a character. Most terminals draw these themselves, without a font."""


class Terminal:
    def __init__(self, socket: str, command: list[str]) -> None:
        self.socket = socket
        line = shlex.join(["env", "-u", "NO_COLOR", "COLORTERM=truecolor", "LC_ALL=C.UTF-8", *command])
        self.tmux("new-session", "-d", "-x", str(COLUMNS), "-y", str(ROWS), line)

    def tmux(self, *arguments: str) -> str:
        command = ["tmux", "-u", "-S", self.socket, "-f", "/dev/null", *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def press(self, key: str) -> None:
        self.tmux("send-keys", key)

    def wait_for(self, text: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while text not in " ".join(self.tmux("capture-pane", "-p").split()):
            if time.monotonic() > deadline:
                raise TimeoutError(f"the terminal never showed {text!r}")
            time.sleep(0.02)

    def capture(self) -> str:
        return self.tmux("capture-pane", "-e", "-N", "-p")

    def close(self) -> None:
        self.tmux("kill-server")


def colour(name: str, default: str) -> str:
    if name == "default":
        return default
    return f"#{name}" if all(digit in "0123456789abcdef" for digit in name) else name


def render(capture: str) -> Image.Image:
    screen = pyte.Screen(COLUMNS, ROWS)
    # pyte does not know faint text, so an attribute that the game never uses stands for it.
    capture = re.sub(r"\x1b\[((?:0;)?)2([;m])", "\x1b[" + r"\g<1>9\2", capture)
    pyte.Stream(screen).feed(capture.removesuffix("\n").replace("\n", "\r\n"))
    fonts = [ImageFont.truetype(f"DejaVuSansMono{weight}.ttf", 20) for weight in ("", "-Bold")]
    image = Image.new("RGB", (COLUMNS * WIDTH + 2 * MARGIN, ROWS * HEIGHT + 2 * MARGIN), PAPER)
    draw = ImageDraw.Draw(image)
    for row in range(ROWS):
        for column in range(COLUMNS):
            cell = screen.buffer[row][column]
            ink, paper = colour(cell.fg, INK), colour(cell.bg, PAPER)
            if cell.reverse:
                ink, paper = paper, ink
            elif cell.strikethrough:
                ink = FAINT_INK
            x, y = MARGIN + column * WIDTH, MARGIN + row * HEIGHT
            draw.rectangle((x, y, x + WIDTH - 1, y + HEIGHT - 1), paper)
            if cell.data in BLOCKS:
                left, top, right, bottom = BLOCKS[cell.data]
                draw.rectangle(
                    (x + left * WIDTH, y + top * HEIGHT, x + right * WIDTH - 1, y + bottom * HEIGHT - 1), ink
                )
            else:
                draw.text((x, y), cell.data, ink, fonts[cell.bold])
    return image
