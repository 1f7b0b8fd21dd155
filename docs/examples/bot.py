#!/usr/bin/env python3
"""Joins a host, drops discs at random, and agrees to every offer but that of a seat.

pip install websockets
python3 bot.py 192.168.1.20:7642 KEY [TABLE]

KEY is what `four serve` or `four guests` prints on the host's machine, or at least its first 20 digits.
"""

import hashlib
import json
import random
import secrets
import ssl
import sys
import time
from typing import Any

from websockets.sync.client import ClientConnection, connect


def connect_to(address: str, key: str) -> ClientConnection:
    """No authority vouches for a host, so its certificate is checked against the key instead."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    socket = connect(f"wss://{address}/ws", ssl=context, proxy=None)
    assert isinstance(socket.socket, ssl.SSLSocket)
    certificate = socket.socket.getpeercert(binary_form=True) or b""
    if not hashlib.sha256(certificate).hexdigest().startswith(key.lower()):
        socket.close()
        sys.exit("That host has another key, so it was told nothing.")
    return socket


def decide(state: dict[str, Any]) -> dict[str, Any] | None:
    """The request that this state calls for, if any."""
    me, offer = state["you"], state["offer"]
    if me and offer and offer["by"] != me:
        # To give away a seat is for a person to decide.
        return {"type": "answer", "offer": offer["id"], "accept": offer["kind"] != "seat"}
    if me and state["turn"] == me:
        open_columns = [number for number, cell in enumerate(state["board"][0], 1) if cell == "."]
        return {"type": "drop", "rev": state["rev"], "column": random.choice(open_columns)}
    return None


def play(address: str, key: str, table: str | None = None) -> None:
    # A bot that is to resume its seat would save this secret.
    join = {"type": "join", "protocol": 1, "secret": secrets.token_hex(16), "name": "Bot", "table": table}
    request: dict[str, Any] | None = join
    with connect_to(address, key) as socket:
        for frame in socket:
            message = json.loads(frame)
            match message:
                case {"type": "hello"}:
                    pass
                case {"type": "state"}:
                    request = decide(message)
                case {"type": "error", "code": "rate_limited"}:
                    # Nothing has changed, so no state will come. Wait, and ask again.
                    time.sleep(0.2)
                case {"type": "error", "code": code} if code != "stale":
                    print(ascii(message["message"]), file=sys.stderr)
                    continue
                case _:
                    continue
            if request:
                socket.send(json.dumps(request))


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4) or len(sys.argv[2]) < 20:
        sys.exit(__doc__)
    play(*sys.argv[1:])
