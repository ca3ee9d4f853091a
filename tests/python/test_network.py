"""Proxies, and links that die in silence."""

import contextlib
import http.server
import sys
import threading
from pathlib import Path

import pytest
from support import binary, until

# Only the test's own proxy ever hears this name.
FAR = "ws://games.invalid:8080"


@pytest.fixture
def python_agent(spawn):
    def start(url, proxy):
        env = {"http_proxy": proxy, "https_proxy": proxy, "no_proxy": "", "NO_PROXY": ""}
        return spawn(sys.executable, "agents/dummy_agent.py", env={"UTTT_SERVER": url, **env})

    return start


@contextlib.contextmanager
def proxy_that_answers(status):
    class Handler(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_CONNECT(self):
            self.send_error(status)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        yield f"http://ada:secret@127.0.0.1:{proxy.server_port}"
        proxy.shutdown()


@pytest.mark.parametrize("proxy", ["nonsense", "socks5://{}", "http://{}"])
def test_a_local_server_is_reached_whatever_the_proxy(mock, relay, python_agent, proxy):
    python_agent(mock.url, proxy.format(relay.url.split("/")[2]))
    assert mock.accept().hello == {"client": "agent"}


def test_a_proxy_that_refuses_is_blamed(python_agent):
    with proxy_that_answers(403) as proxy:
        agent = python_agent(FAR, proxy)
        assert agent.wait() == 1
    agent.expect(f"the proxy in https_proxy refuses to connect to {FAR}: HTTP 403.*no_proxy=games.invalid")
    assert "secret" not in agent.output


def test_a_proxy_that_fails_or_is_down_is_blamed_and_waited_for(python_agent, relay):
    with proxy_that_answers(502) as failing:
        for proxy in (failing, relay.url.replace("ws:", "http:")):
            python_agent(FAR, proxy).expect(f"Waiting: the proxy in https_proxy does not lead to {FAR}")


@pytest.mark.parametrize(
    ("proxy", "says"),
    [
        ("ada:secret@{}", "is not a proxy's address"),
        ("http://ada:secret@127.0.0.1:port", "is not a proxy's address"),
        ("socks5://ada:secret@{}", "names a SOCKS proxy"),
    ],
)
def test_a_malformed_or_socks_proxy_gives_a_sentence(python_agent, relay, proxy, says):
    agent = python_agent(FAR, proxy.format(relay.url.split("/")[2]))
    assert agent.wait() == 1
    assert agent.output.startswith(f"error: https_proxy {says}") and agent.output.count("\n") == 1
    assert "secret" not in agent.output


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the kernel's table of sockets")
@pytest.mark.parametrize("language", ["rust", "python"])
def test_an_idle_link_is_probed_within_a_minute(mock, spawn, language):
    command = [binary("dummy")] if language == "rust" else [sys.executable, "agents/dummy_agent.py"]
    spawn(*command, env={"UTTT_SERVER": mock.url})
    socket = mock.accept().socket
    ends = [f"0100007F:{port:04X}" for _, port in (socket.remote_address, socket.local_address)]

    def keepalive_timer():
        rows = (line.split() for line in Path("/proc/net/tcp").read_text().splitlines())
        kind, _, hundredths = next((row[5] for row in rows if row[1:3] == ends), "").partition(":")
        return kind == "02" and int(hundredths, 16)

    assert until(keepalive_timer) <= 60 * 100
