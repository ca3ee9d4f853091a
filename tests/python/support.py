"""Programs and servers for the tests, all on loopback."""

import contextlib
import json
import os
import re
import shlex
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TEST_BOT = f"{shlex.quote(sys.executable)} crates/cli/tests/arena/bot.py"

VARIANTS = ["ultimate", "ultimate-count", "ultimate-sender", "classic", "grid:7x6:4", "odds-evens"]
ON_THE_BOARD = r"Game \d+: \w+ as [XO] \((?:line|full|count|move_limit)\)"

# Only a failing test waits this long.
TIMEOUT = 60


def binary(name):
    path = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug" / name
    assert path.exists(), f"{path} is missing: run cargo build --workspace"
    return str(path)


def until(condition, what=lambda: ""):
    """The first true value of `condition`."""
    deadline = time.monotonic() + TIMEOUT
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting: {what()}"
        time.sleep(0.01)
    return value


class Program:
    """A running program. `output` is its standard output and error so far, together."""

    def __init__(self, *command, env=None, cwd=ROOT, **options):
        inherited = {key: value for key, value in os.environ.items() if not key.startswith("UTTT_")}
        self.output = ""
        self.process = subprocess.Popen(
            [str(part) for part in command],
            cwd=cwd,
            env={**inherited, **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            **options,
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        with self.process.stdout as stream:
            while chunk := stream.read1():
                self.output += chunk.decode(errors="replace")

    def expect(self, pattern, times=1):
        """Waits until `pattern` has been printed `times` times, and returns that match."""

        def found():
            running = self._reader.is_alive()
            matches = list(re.finditer(pattern, self.output))
            assert running or len(matches) >= times, f"ended without {pattern!r}:\n{self.output}"
            return len(matches) >= times and matches[times - 1]

        return until(found, lambda: f"{pattern!r} in\n{self.output}")

    def type(self, *lines):
        self.process.stdin.write("".join(f"{line}\n" for line in lines).encode())
        self.process.stdin.flush()

    def wait(self):
        """The exit status."""
        until(lambda: self.process.poll() is not None, lambda: f"an exit after\n{self.output}")
        self._reader.join(TIMEOUT)
        return self.process.returncode

    def stop(self, how=None):
        """Sends the signal `how`, or else kills it."""
        if how:
            self.process.send_signal(how)
        else:
            self.process.kill()
        status = self.wait()
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.close()
        return status


class Server(Program):
    """`uttt serve` on a free port, with no pause between games."""

    def __init__(self, uttt, database, *flags):
        listen = ("--listen", "127.0.0.1:0")
        super().__init__(uttt, "serve", *listen, "--db", database, "--pause-ms", 0, *flags)
        self.port = int(self.expect(r"listening on http://127\.0\.0\.1:(\d+)\s")[1])
        self.url = f"ws://127.0.0.1:{self.port}/"

    def get(self, path, secret=None):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        opener.addheaders = [("Authorization", f"Bearer {secret}")] if secret else []
        with opener.open(f"http://127.0.0.1:{self.port}{path}", timeout=TIMEOUT) as response:
            return json.load(response)


class Relay:
    """A port that stands for the network between a client and a server.

    It holds its port for the whole test, so no client ever dials one that another program may have taken.
    """

    def __init__(self):
        self.target = None
        self._sockets = []
        self._listener = socket.socket()
        self._listener.bind(("127.0.0.1", 0))
        self.url = f"ws://127.0.0.1:{self._listener.getsockname()[1]}/"

    def lead_to(self, server):
        """Until the first call, connections are refused."""
        first, self.target = self.target is None, server.port
        if first:
            self._listener.listen()
            threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                far = socket.socket()
                self._sockets += [near, far]
                if not self.target or far.connect_ex(("127.0.0.1", self.target)):
                    near.shutdown(socket.SHUT_RDWR)
                    continue
                for source, sink in ((near, far), (far, near)):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._pump, args=(source, sink), daemon=True).start()

    @staticmethod
    def _pump(source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_WR)

    def lead_nowhere(self):
        """New connections are dropped from now on."""
        self.target = 0

    def cut(self):
        """Drops every connection, with no close frame."""
        for each in list(self._sockets):
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def close(self):
        self._sockets.append(self._listener)
        self.cut()
        for each in self._sockets:
            each.close()


def standing(server, name, league="class"):
    players = server.get(f"/api/leagues/{league}")["players"]
    return next((player for player in players if player["name"] == name), {"games": 0})
