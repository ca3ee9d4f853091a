"""A WebSocket server whose every message a test writes. Its helpers send only the plain fields."""

import json
import queue
import threading

from support import TIMEOUT
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

CENTRE = [[x, y] for y in (3, 4, 5) for x in (3, 4, 5) if (x, y) != (4, 4)]


class Peer:
    """One client, whose hello has been read."""

    def __init__(self, socket):
        self.socket = socket
        self.path = socket.request.path
        self.hello = self.receive()

    def send(self, **message):
        self.socket.send(json.dumps(message))

    def receive(self):
        return json.loads(self.socket.recv(TIMEOUT))

    def prompt(self, **extra):
        """Seats it as O, and asks for the reply to X in the very centre."""
        self.send(type="setup", player_id=2)
        board = [[int((x, y) == (4, 4)) for x in range(9)] for y in range(9)]
        plain = {"macro_board": [[0] * 3] * 3, "active_macro": [1, 1], "valid_actions": CENTRE}
        self.send(type="state", current_turn=2, board=board, **plain, **extra)

    def close_code(self):
        """The code that it leaves with, having sent nothing more."""
        try:
            unexpected = self.socket.recv(TIMEOUT)
        except ConnectionClosed as closed:
            return closed.rcvd and closed.rcvd.code
        raise AssertionError(f"it sent {unexpected}")


class MockServer:
    def __init__(self, ssl=None):
        self._arrivals = queue.Queue()
        self._over = threading.Event()
        self._server = serve(self._hold, "127.0.0.1", 0, ssl=ssl)
        self.url = f"{'wss' if ssl else 'ws'}://127.0.0.1:{self._server.socket.getsockname()[1]}/"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def _hold(self, socket):
        self._arrivals.put(socket)
        self._over.wait()

    def accept(self):
        return Peer(self._arrivals.get(timeout=TIMEOUT))

    def close(self):
        self._over.set()
        self._server.shutdown()
