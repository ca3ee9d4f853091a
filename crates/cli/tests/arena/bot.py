"""A bot with a behaviour, on the standard library alone: bot.py ws|plain|stdio BEHAVIOUR [FILE].

It plays the first legal move. Its WebSocket client is the least that will talk to the arena.
"""

import json
import os
import socket
import struct
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

transport, behaviour, *files = sys.argv[1:]
prompts = 0


def note(text):
    with open(files[0], "a") as file:
        file.write(f"{text}\n")


def choose(legal):
    global prompts
    prompts += 1
    x, y = legal[0]
    if behaviour == "illegal":
        print("\x1b[2J<b>about to cheat", file=sys.stderr)
        return 20, 20
    if behaviour == "swapped":
        return y, x
    if behaviour == "fraction":
        return x + 0.5, y
    if behaviour == "chatty":
        print(f"playing {x},{y}", file=sys.stderr if transport == "stdio" else sys.stdout)
    if behaviour == "noisy":
        sys.stderr.write("x" * 10_000_000)
    while behaviour == "endless":
        sys.stdout.write("x" * 65536)
    if behaviour in ("crash", "starts-once") and prompts == 2:
        raise RuntimeError("out of ideas")
    if behaviour == "slow":
        time.sleep(0.4)
    if behaviour == "late" and prompts == 2:
        time.sleep(2.5)
    if behaviour == "silent" or (
        behaviour == "stuck" and prompts == 2 and len(Path(files[0]).read_text().split()) == 1
    ):
        time.sleep(600)
    if behaviour == "greedy" and len(Path(files[0]).read_text().split()) == 1:
        bytes(bytearray(200 << 20))
    if behaviour == "gated":
        note("asked")
        while not os.path.exists(files[0] + ".open"):
            time.sleep(0.01)
    return x, y


def over_stdio():
    while sys.stdin.readline():
        legal = [[int(word) for word in reversed(input().split())] for _ in range(int(input()))]
        x, y = choose(legal)
        print(y, x, "good luck", flush=True)


def over_websocket(url):
    url = urlsplit(url)
    connection = socket.create_connection((url.hostname, url.port))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.sendall(
        f"GET /?{url.query} HTTP/1.1\r\nHost: {url.netloc}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n".encode()
    )
    stream = connection.makefile("rb")
    while stream.readline().strip():
        pass

    def send(**message):
        text = json.dumps(message).encode()
        connection.sendall(bytes([0x81, 0x80 | len(text), 0, 0, 0, 0]) + text)

    send(client="agent")
    seat = None
    while (head := stream.read(2))[:1] == b"\x81":
        message = json.loads(
            stream.read(struct.unpack(">H", stream.read(2))[0] if head[1] == 126 else head[1])
        )
        seat = message.get("player_id", seat)
        if message["type"] == "game_over" and behaviour == "one-game":
            return
        if message["type"] == "state" and message["current_turn"] == seat:
            x, y = choose(message["valid_actions"])
            send(action="resign" if behaviour == "resign" else "move", x=x, y=y, note="good luck")


if behaviour == "starts-once" and os.path.exists(files[0]):
    sys.exit("not again")
if behaviour in ("counted", "greedy", "stuck", "starts-once"):
    note(os.getpid())
if behaviour == "parent":
    # One child stays in the process group. The other leaves it, ignores SIGTERM and loses its parent.
    note(subprocess.Popen(["sleep", "600"]).pid)
    subprocess.run(["sh", "-c", f"trap '' TERM; sleep 600 & echo $! >> '{files[0]}'"], start_new_session=True)
    note(os.getpid())
if transport == "stdio":
    over_stdio()
else:
    over_websocket("ws://localhost:8765" if transport == "plain" else os.environ["UTTT_SERVER"])
