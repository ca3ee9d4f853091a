"""The base class of Python agents. It needs only ``websockets``, and may be copied elsewhere.

import asyncio
from agents.base_agent import BaseUTTTAgent

class First(BaseUTTTAgent):
    async def deliberate(self, board, macro_board, active_macro, valid_actions):
        return valid_actions[0]

asyncio.run(First().run())
"""

from __future__ import annotations

import ast
import asyncio
import contextlib
import hashlib
import ipaddress
import json
import logging
import os
import random
import re
import signal
import socket
import ssl
import sys
import threading
import traceback
import urllib.request
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import parse_qs, quote, urlsplit

try:
    import websockets
    from websockets.exceptions import ConnectionClosed, InvalidURI, WebSocketException
    from websockets.version import version as _websockets_version
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(
        f"{missing}. Install it with: {sys.executable} -m pip install websockets", name=missing.name
    ) from None

DEFAULT_SERVER = "ws://localhost:8765"

_USES_PROXIES = int(_websockets_version.partition(".")[0]) >= 15
_RETRY_SECONDS = 0.5
# A league's server may be away for days, and then has all of its bots come back at once.
_MAX_LEAGUE_RETRY_SECONDS = 5.0
_MAX_NOTE_CHARS = 1000
_MAX_CLOSE_BYTES = 123
_PASSING_REFUSALS = ("server_full", "busy")
# With one of these in the URL, UTTT_KEY is not used.
_PLACING_OPTIONS = {"key", "room", "opponent", "ticket"}
# The flags of uttt's other clients, which say where and how long a bot plays, and not what it is.
_CLIENT_FLAGS = re.compile("--(server|name|room|league|key|bot-version|games|seed|delay-ms)")
# Taken on import, since a script may remove the flags that it has read. A notebook's are the kernel's.
_ARGUMENTS = [] if "ipykernel" in sys.modules else sys.argv[1:]


class BaseUTTTAgent:
    """An agent: subclass it, write :meth:`deliberate`, and call ``asyncio.run(agent.run())``."""

    server_uri: str = DEFAULT_SERVER
    player_id: int | None = None
    """This agent's number on the board: 1 (X) or 2 (O). It may change between games."""
    server_state: dict[str, Any]
    """The whole ``state`` being answered, with ``variant``, ``time_left_ms`` and so on."""
    _note_on_move: str | None = None

    def __init__(self, server_uri: str | None = DEFAULT_SERVER) -> None:
        """``server_uri`` may hold options, as in ``ws://localhost:8765/?name=ada&room=lab``.

        ``UTTT_SERVER`` replaces the default address, also where a subclass spells that out.
        ``UTTT_KEY`` joins a league as the member whose key it is. There the version is a digest of
        the bot's code and arguments, unless the address has a ``version``.
        """
        if server_uri is None or server_uri == DEFAULT_SERVER:
            server_uri = os.environ.get("UTTT_SERVER") or DEFAULT_SERVER
        self.server_uri = server_uri
        # Subclasses report with logging.info. This does nothing if logging is set up already.
        logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")

    async def deliberate(
        self, board: list[list[int]], macro_board: Any, active_macro: Any, valid_actions: list[list[int]]
    ) -> Sequence[int] | None:
        """Returns one of ``valid_actions``. It may block for as long as the room's clock allows.

        Args:
            board: ``board[y][x]`` is 0, 1 or 2.
            macro_board: ``macro_board[row][col]`` is 0 (open), 1, 2 or 3 (drawn). None where
                the variant has no small boards.
            active_macro: The board to play in as ``[row, col]``, or None for a free move.
            valid_actions: The legal moves, each ``[x, y]``: the column comes first.
        """
        raise NotImplementedError(f"{type(self).__name__} must define deliberate()")

    def note(self, text: object) -> None:
        """Sends the first 1,000 characters of ``text`` with the move that ``deliberate`` returns."""
        self._note_on_move = str(text)[:_MAX_NOTE_CHARS]

    async def run(self) -> None:
        """Plays until the server ends the series, waiting for it whenever it is not up.

        Raises:
            SystemExit: With status 1, if the server refuses this agent or ``deliberate`` fails.
        """
        with _immediate_ctrl_c():
            await _Client(self).run()


class _Client:
    """The plain protocol, under which the server waits for an agent whose event loop is blocked."""

    def __init__(self, agent: BaseUTTTAgent) -> None:
        self.agent = agent
        self.seated = False
        self.is_in_league = False
        self.should_wait = False
        self.retry_seconds = _RETRY_SECONDS
        self.last_trouble = ""
        self.last_seat = ""
        self.close_reason = ""
        self.results = {"won": 0, "drew": 0, "lost": 0}

    async def run(self) -> None:
        uri = _normal_uri(self.agent.server_uri)
        # The query may hold a token or a ticket, so it is never printed.
        place = uri.partition("?")[0]
        hello = _hello(uri, self.agent)
        while trouble := await self.visit(uri, place, hello):
            if trouble != self.last_trouble:
                _note(trouble)
            self.last_trouble = trouble
            await asyncio.sleep(self.retry_seconds * random.SystemRandom().uniform(0.75, 1))
            if self.is_in_league:
                self.retry_seconds = min(2 * self.retry_seconds, _MAX_LEAGUE_RETRY_SECONDS)

    async def visit(self, uri: str, place: str, hello: str) -> str | None:
        """Plays on one connection. Returns why another is needed, or None when play is over."""
        self.seated, self.should_wait, self.last_seat = False, False, ""
        proxy = None
        try:
            proxy = _proxy_setting(uri)
            link = await websockets.connect(uri, **_connect_options(proxy))
        except (
            OSError,
            EOFError,
            ValueError,
            ImportError,
            asyncio.TimeoutError,
            WebSocketException,
        ) as error:
            return _reason_to_wait(error, place, proxy)
        try:
            _keep_alive(link.transport.get_extra_info("socket"))
            await link.send(hello)
            while True:
                if reply := await self.handle(json.loads(await link.recv())):
                    await link.send(reply)
        except ConnectionClosed as closed:
            code, reason = (closed.rcvd.code, closed.rcvd.reason) if closed.rcvd else (1006, "")
        except json.JSONDecodeError as error:
            _fail(f"{place} does not speak the protocol: {error}")
        finally:
            await link.close(reason=self.close_reason)
        if code == 1000 and self.seated:
            _note(f"The server closed the connection. {reason}".strip())
            return None
        if code in (1000, 1008) and not self.seated and not self.should_wait:
            _fail(f"the server gave no seat. {reason}".strip())
        return f"Lost {place}: {reason or 'no reason given'} (code {code}). Connecting again."

    async def handle(self, message: dict[str, Any]) -> str | None:
        kind = message.get("type")
        if kind == "setup":
            self.sit(message)
        elif kind == "state" and message.get("current_turn") == self.agent.player_id:
            return await self.answer(message)
        elif kind == "game_over":
            self.count(message)
        elif kind == "series_over":
            _say("Series over.")
        elif kind == "error":
            refusal = f"{message.get('code')}: {message.get('message')}"
            if self.seated:
                _note(f"The server says: {refusal}")
            elif message.get("code") == "name_taken" and self.is_in_league:
                # The server has not yet noticed that this agent's last connection is dead.
                self.should_wait = True
            elif message.get("code") not in _PASSING_REFUSALS:
                _fail(f"the server refused this agent: {refusal}")
        return None

    def sit(self, setup: dict[str, Any]) -> None:
        self.agent.player_id = setup["player_id"]
        room = f" in room {setup['room']} as {setup.get('name')}" if "room" in setup else ""
        seat = f"Playing {setup.get('variant', 'ultimate')}{room}: player {setup['player_id']}."
        self.is_in_league = "league" in setup
        if self.is_in_league:
            seat = "Playing {variant} in the league {league} as {name}, version {version}.".format_map(setup)
        if seat != self.last_seat:
            _note(seat)
        self.seated, self.last_seat, self.last_trouble = True, seat, ""

    def count(self, over: dict[str, Any]) -> None:
        text = over.get("message")
        mine = f"Player {self.agent.player_id} Wins!"
        verdict = "drew" if text == "Global Draw!" else "won" if text == mine else "lost"
        self.results[verdict] += 1
        won, drawn, lost = self.results.values()
        mark = "X" if self.agent.player_id == 1 else "O"
        reason = f" ({over['reason']})" if over.get("reason") else ""
        _say(
            f"Game {won + drawn + lost}: {verdict} as {mark}{reason}. {text} "
            f"So far: {won} won, {drawn} drawn, {lost} lost"
        )

    async def answer(self, state: dict[str, Any]) -> str | None:
        self.agent.server_state = state
        self.agent._note_on_move = None
        self.retry_seconds = _RETRY_SECONDS
        # Taken now, because a search may write on the lists that it is handed.
        position = _notation(state)
        try:
            action: Any = self.agent.deliberate(
                state["board"], state.get("macro_board"), state.get("active_macro"), state["valid_actions"]
            )
            if hasattr(action, "__await__"):
                action = await action
        except Exception as error:
            traceback.print_exc()
            reason = f"crashed: {type(error).__name__}: {error}".removesuffix(": ")
            self.close_reason = reason.encode(errors="replace")[:_MAX_CLOSE_BYTES].decode(errors="ignore")
            _fail(f"deliberate() failed in this position: {position}")
        if action is None:
            _note(f"deliberate() returned None, so no move is sent and the game waits: {position}")
            return None
        try:
            x, y = _whole(action[0]), _whole(action[1])
        except (TypeError, ValueError, LookupError, OverflowError):
            _fail(f"deliberate() must return [x, y] in whole numbers, not {action!r}: {position}")
        move: dict[str, Any] = {"action": "move", "x": x, "y": y}
        if self.agent._note_on_move:
            move["note"] = self.agent._note_on_move
        return json.dumps(move)


def _whole(number: Any) -> int:
    """A plain int from any number that is whole, numpy's and torch's included."""
    whole = int(number)
    if whole != number or isinstance(number, bool):
        raise ValueError(number)
    return whole


def _notation(state: dict[str, Any]) -> str:
    """The position as the flags that ``uttt play`` and ``uttt analyze`` take."""
    if state.get("numbers"):
        rows = [",".join(str(number or ".") for number in row) for row in state["numbers"]]
    else:
        rows = ["".join(".XO"[mark] for mark in row) for row in state["board"]]
    fields = ["/".join(rows), ".XO"[state["current_turn"]]]
    if state.get("phase") == "send":
        fields.append("?")
    elif active := state.get("active_macro"):
        fields.append(str(active[0] * 3 + active[1] + 1))
    return f'--variant {state.get("variant", "ultimate")} --position "{";".join(fields)}"'


def _normal_uri(uri: str) -> str:
    """Also takes the ``http://`` address that the server prints, and a bare ``HOST[:PORT]``."""
    place, mark, query = uri.strip().partition("?")
    if place.startswith(("http://", "https://")):
        place = "ws" + place[len("http") :]
    elif "://" not in place:
        host, slash, path = place.partition("/")
        port = "" if ":" in host.rpartition("]")[2] else ":8765"
        place = f"ws://{host}{port}{slash}{path}"
    return place + mark + quote(query, safe="%&=+:/,;?@")


def _hello(uri: str, agent: BaseUTTTAgent) -> str:
    hello = {"client": "agent"}
    options = parse_qs(uri.partition("?")[2]).keys()
    if (key := os.environ.get("UTTT_KEY", "").strip()) and not _PLACING_OPTIONS & options:
        hello["key"] = key
    if {"key", "league"} & {*hello, *options} and "version" not in options:
        # A bot can play without a digest.
        with contextlib.suppress(Exception):
            if digest := _digest(agent):
                hello["version"] = digest[:8]
    return json.dumps(hello)


def _digest(agent: BaseUTTTAgent) -> str | None:
    """The digest that uttt's arena gives this bot. One that was typed at a prompt has none."""
    main = sys.modules["__main__"]
    files: dict[Path, bytes] = {}
    words = []
    for module in (main, sys.modules[type(agent).__module__]):
        file = Path(getattr(module, "__file__", None) or "").resolve()
        if file in files or not file.is_file() or _is_installed(file):
            continue
        name = getattr(module.__spec__, "name", "__main__")
        depth = name.count(".") + (file.name == "__init__.py")
        _add_code(files, file, name, file.parents[depth])
        if module is main and name != "__main__":
            words = [name.removesuffix(".__main__")]
    arguments = iter(_ARGUMENTS)
    for word in arguments:
        if _CLIENT_FLAGS.fullmatch(word):
            next(arguments, None)
        elif not _CLIENT_FLAGS.fullmatch(word.partition("=")[0]) and not re.search("wss?://", word):
            words.append(word)
    parts = [hashlib.sha256(text).digest() for text in files.values()] + list(map(os.fsencode, words))
    digest = hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts))
    return digest.hexdigest() if files else None


def _add_code(files: dict[Path, bytes], start: Path, name: str, home: Path) -> None:
    """Adds the module ``name``, and what it imports from the bot's folders, in the arena's order."""
    outside = {Path(each).resolve() for each in os.environ.get("PYTHONPATH", "").split(os.pathsep) if each}
    # The arena takes a file that spells out this attribute for one that changes it.
    searched = [Path(each).resolve() for each in vars(sys)["path"]]
    roots = [home] + [each for each in searched if each not in outside and not _is_installed(each)]
    unread = []

    def add(file: Path) -> None:
        if file.resolve() not in files:
            files[file.resolve()] = file.read_bytes()
            unread.append(file)

    def follow(name: str, folder: Path) -> bool:
        is_found = False
        for part in filter(None, name.split(".")):
            choices = [folder / part / "__init__.py", folder / f"{part}.py"]
            file = next(filter(os.path.isfile, choices), None)
            if file:
                add(file)
                is_found = True
            # A module that sets __path__, as agents.py does, stands in for the folder that it is in.
            if file != choices[1] or b"\n__path__ =" not in files[choices[1].resolve()]:
                folder /= part
        return is_found

    if name != "__main__":
        follow(name, home)
    add(start)
    while unread:
        file = unread.pop()
        for name in sorted(_imports(files[file.resolve()])):
            dots = len(name) - len(name.lstrip("."))
            any(follow(name, root) for root in (list(file.parents)[dots - 1 : dots] if dots else roots))


def _imports(source: bytes) -> Iterator[str]:
    """The dotted names that ``source`` may import. In ``from a import b``, b may be a module."""
    with contextlib.suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from (each.name for each in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = "." * node.level + (f"{node.module}." if node.module else "")
                yield from (module + each.name for each in node.names)


def _is_installed(path: Path) -> bool:
    is_standard = path.is_relative_to(Path(os.__file__).resolve().parent)
    return is_standard or not {"site-packages", "dist-packages"}.isdisjoint(path.parts)


def _keep_alive(tcp: Any) -> None:
    """The server sends nothing while an agent waits, so only the kernel can notice that it is gone."""
    with contextlib.suppress(OSError, AttributeError):
        tcp.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        tcp.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL, 5)
        idle = "TCP_KEEPIDLE" if hasattr(socket, "TCP_KEEPIDLE") else "TCP_KEEPALIVE"
        tcp.setsockopt(socket.IPPROTO_TCP, getattr(socket, idle), 15)
        # No keepalive is sent while a move is unacknowledged, and Linux would repeat that for 15 minutes.
        if sys.platform == "linux":
            tcp.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 60_000)


def _connect_options(proxy: str | None) -> dict[str, Any]:
    # With pings on, a deliberate() that blocks would be taken for a dead server.
    options: dict[str, Any] = {"ping_interval": None, "compression": None, "close_timeout": 1}
    if _USES_PROXIES and not proxy:
        options["proxy"] = None
    return options


def _proxy_setting(uri: str) -> str | None:
    """The name of the setting whose proxy leads to ``uri``. websockets would use one even for localhost."""
    parts = urlsplit(uri)
    host = parts.hostname or ""
    is_secure = parts.scheme == "wss"
    port = parts.port or (443 if is_secure else 80)
    if not _USES_PROXIES or _is_local(host) or urllib.request.proxy_bypass(f"{host}:{port}"):
        return None
    schemes = ("wss", "socks", "https") if is_secure else ("ws", "socks", "https", "http")
    return next((f"{scheme}_proxy" for scheme in schemes if scheme in urllib.request.getproxies()), None)


def _reason_to_wait(error: Exception, place: str, proxy: str | None) -> str:
    """What to say of a connection that failed. It exits if trying again would not help."""
    if isinstance(error, ssl.SSLCertVerificationError):
        _fail(f"cannot trust {place}: {_certificate_trouble(error)}")
    if isinstance(error, InvalidURI) or (isinstance(error, ValueError) and not proxy):
        _fail(f"cannot use the server {place!r}. Write it like {DEFAULT_SERVER}")
    status = getattr(getattr(error, "response", error), "status_code", 500)
    if status < 500 and type(error).__name__ != "InvalidProxyStatus":
        _fail(f"{place} does not take this WebSocket: HTTP {status}")
    if not proxy:
        return f"Waiting for a server at {place} ({error}). Start one with: uttt serve"
    # The proxy's address may hold a password, so it is never printed.
    advice = f"To go around the proxy, set no_proxy={urlsplit(place).hostname}"
    if isinstance(error, ImportError):
        _fail(f"{proxy} names a SOCKS proxy, which needs: pip install python-socks[asyncio]. {advice}")
    if isinstance(error, ValueError) or type(error).__name__ == "InvalidProxy":
        _fail(f"{proxy} is not a proxy's address. Write it like http://HOST:PORT. {advice}")
    if status < 500:
        _fail(f"the proxy in {proxy} refuses to connect to {place}: HTTP {status}. {advice}")
    cause = str(error) or "no answer"
    return f"Waiting: the proxy in {proxy} does not lead to {place} ({cause}). {advice}"


def _certificate_trouble(error: ssl.SSLCertVerificationError) -> str:
    # OpenSSL's codes for a bad signature, a self-signed certificate and an unknown issuer.
    if error.verify_code not in (2, 7, 18, 19, 20, 21):
        return error.verify_message
    if file := os.environ.get("SSL_CERT_FILE"):
        return f"{error.verify_message}. {file}, which SSL_CERT_FILE names, must hold it or its authority's"
    return f"{error.verify_message}. SSL_CERT_FILE can name it, or its authority's"


def _is_local(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost" or host == socket.gethostname().lower()
    return address.is_loopback or address.is_unspecified


@contextlib.contextmanager
def _immediate_ctrl_c() -> Iterator[None]:
    """From Python 3.11, asyncio.run holds Ctrl-C back until the next await: minutes, in a search."""
    handler = signal.getsignal(signal.SIGINT)
    is_asyncio = getattr(getattr(handler, "func", None), "__module__", None) == "asyncio.runners"
    if not is_asyncio or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, handler)


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def _say(text: str) -> None:
    # A closed pipe is no reason to forfeit a game.
    with contextlib.suppress(BrokenPipeError):
        print(_printable(text), flush=True)


def _note(text: str) -> None:
    with contextlib.suppress(BrokenPipeError):
        print(_printable(text), file=sys.stderr, flush=True)


def _fail(text: str) -> NoReturn:
    _note(f"error: {text}")
    raise SystemExit(1)
