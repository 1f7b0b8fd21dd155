#!/usr/bin/env python3
"""Joins a host, drops discs at random, and agrees to every offer.

pip install websockets
python3 bot.py 192.168.1.20:7642 [TABLE]
"""

import json
import random
import secrets
import sys
from typing import Any

from websockets.sync.client import connect


def decide(state: dict[str, Any]) -> dict[str, Any] | None:
    """The request that this state calls for, if any."""
    me, offer = state["you"], state["offer"]
    if me and offer and offer["by"] != me:
        return {"type": "answer", "offer": offer["id"], "accept": True}
    if me and state["turn"] == me:
        open_columns = [number for number, cell in enumerate(state["board"][0], 1) if cell == "."]
        return {"type": "drop", "rev": state["rev"], "column": random.choice(open_columns)}
    return None


def play(address: str, table: str | None) -> None:
    # A bot that is to resume its seat would save this secret.
    join = {"type": "join", "protocol": 1, "secret": secrets.token_hex(16), "name": "Bot", "table": table}
    with connect(f"ws://{address}/ws", proxy=None) as socket:
        for frame in socket:
            message = json.loads(frame)
            if message["type"] == "hello":
                socket.send(json.dumps(join))
            elif message["type"] == "state" and (request := decide(message)):
                socket.send(json.dumps(request))
            elif message["type"] == "error" and message["code"] != "stale":
                print(ascii(message["message"]), file=sys.stderr)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    play(sys.argv[1], sys.argv[2] if len(sys.argv) == 3 else None)
