"""Fixtures. Each stops what it started."""

import contextlib
import signal

import pytest
from mock_server import MockServer
from support import Program, Relay, Server, binary


def pytest_configure():
    # A run started in the background ignores SIGINT, and so would the programs that tests send Ctrl-C to.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def spawn():
    """`spawn(*command, env=…, cwd=…)` starts a Program."""
    with contextlib.ExitStack() as stack:

        def start(*command, **options):
            program = Program(*command, **options)
            stack.callback(program.stop)
            return program

        yield start


@pytest.fixture
def command():
    """The `uttt` that servers run."""
    return binary("uttt")


@pytest.fixture
def start_server(command, tmp_path):
    """`start_server(*flags)` starts a Server. Those of one test share a database."""
    with contextlib.ExitStack() as stack:

        def start(*flags):
            server = Server(command, tmp_path / "games.db", *flags)
            stack.callback(server.stop)
            return server

        yield start


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture
def relay():
    with contextlib.closing(Relay()) as relay:
        yield relay


@pytest.fixture
def mock():
    with contextlib.closing(MockServer()) as mock:
        yield mock
