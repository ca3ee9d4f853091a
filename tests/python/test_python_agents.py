"""agents/*.py, run as their users run them."""

import re
import shutil
import signal
import sys

import pytest
from mock_server import CENTRE
from support import ON_THE_BOARD, ROOT, TIMEOUT, VARIANTS, binary

BOT = """
import asyncio, random, time
from {module} import BaseUTTTAgent

class Bot(BaseUTTTAgent):
    def __init__(self, server_uri="ws://localhost:8765"):
        super().__init__(server_uri=server_uri)

    async def deliberate(self, board, macro_board, active_macro, valid_actions):
        {body}

asyncio.run(Bot().run())
"""


@pytest.fixture
def bot(spawn, tmp_path):
    """Starts a user's file, in a copy of the Python files, with `body` as its deliberate()."""
    (tmp_path / "agents").mkdir()
    for source in (ROOT / "agents").glob("*.py"):
        shutil.copy(source, tmp_path / "agents")

    def start(
        url, body="return random.choice(valid_actions)", at="bot.py", module="agents.base_agent", **env
    ):
        (tmp_path / at).write_text(BOT.format(module=module, body=body))
        return spawn(sys.executable, at, cwd=tmp_path, env={"UTTT_SERVER": url, **env})

    return start


@pytest.mark.parametrize("variant", VARIANTS)
def test_any_valid_action_plays_every_variant(server, bot, variant):
    agent = bot(f"{server.url}?variant={variant}&opponent=random&max_games=2&name=João S")
    assert agent.wait() == 0
    assert len(re.findall(ON_THE_BOARD, agent.output)) == 2
    assert "as João S" in agent.output


def test_the_dummy_plays_the_rust_dummy(server, spawn):
    env = {"UTTT_SERVER": f"{server.url}?move_ms=60000&games=1"}
    python = spawn(sys.executable, "agents/dummy_agent.py", env=env)
    rust = spawn(binary("dummy"), "--delay-ms", 0, env=env)
    assert (python.wait(), rust.wait()) == (0, 0)
    verdicts = {re.search(r"Game 1: (\w+)", each.output)[1] for each in (python, rust)}
    assert verdicts in ({"won", "lost"}, {"drew"})


@pytest.mark.parametrize("module", ["agents.base_agent", "base_agent"])
def test_a_file_in_the_agents_folder_finds_the_base_class(mock, bot, module):
    bot(mock.url, "return 3, self.player_id + 1", at="agents/mine.py", module=module)
    peer = mock.accept()
    peer.prompt()
    assert (peer.hello, peer.receive()) == ({"client": "agent"}, {"action": "move", "x": 3, "y": 3})


def test_numpy_integers_are_accepted(mock, bot):
    bot(mock.url, "import numpy; return numpy.array(valid_actions)[1]")
    peer = mock.accept()
    peer.prompt()
    assert peer.socket.recv(TIMEOUT) == '{"action": "move", "x": 4, "y": 3}'


def test_the_servers_errors_are_printed(server, bot):
    agent = bot(f"{server.url}?opponent=first&max_games=1", "return [9, 0]")
    assert agent.wait() == 0
    agent.expect(r"illegal_move: \(9, 0\) is off the board", times=3)
    agent.expect(r"Game 1: lost as X \(illegal_moves\)")


def test_a_refusal_is_explained_and_fails(server, bot):
    agent = bot(f"{server.url}?variant=chess")
    assert agent.wait() == 1
    agent.expect("error: the server refused this agent: bad_hello.*chess")


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ("board[0][0] = 1; return 1 / 0", r'(?s)Traceback.*bot\.py", line 10.*ZeroDivisionError'),
        ("return 3.5, 3", r"must return \[x, y\] in whole numbers, not \(3\.5, 3\)"),
        ("return 40", r"must return \[x, y\] in whole numbers, not 40"),
    ],
)
def test_a_fault_in_deliberate_gives_the_position_and_fails(mock, bot, body, why):
    agent = bot(mock.url, body)
    peer = mock.accept()
    peer.prompt()
    assert (peer.close_code(), agent.wait()) == (1000, 1)
    agent.expect(why)
    rows = "/".join(["." * 9] * 4 + ["....X...."] + ["." * 9] * 4)
    assert f'--variant ultimate --position "{rows};O;5"' in agent.output


def test_a_deliberate_that_blocks_for_minutes_is_survived(mock, bot):
    # The event loop's clock jumps, as it does after a real block, and a keepalive would fire.
    body = """loop = asyncio.get_running_loop()
        for _ in range(20):
            loop.time = lambda now=loop.time: now() + 60
            await asyncio.sleep(0)
        return valid_actions[0]"""
    bot(mock.url, body)
    peer = mock.accept()
    for _ in range(2):
        peer.prompt()
        move = peer.receive()
        assert [move["x"], move["y"]] == CENTRE[0]


def test_one_ctrl_c_stops_a_deliberate_that_blocks(mock, bot):
    agent = bot(mock.url, "print('thinking', flush=True); time.sleep(3600)")
    peer = mock.accept()
    peer.prompt()
    agent.expect("thinking")
    agent.stop(signal.SIGINT)
    assert peer.close_code() == 1000


def test_it_waits_for_the_server_and_comes_back_after_a_drop(server, relay, bot):
    agent = bot(f"{relay.url}?opponent=random&pause_ms=600000")
    agent.expect("Waiting for a server")
    relay.lead_to(server)
    agent.expect("Game 1:")
    relay.cut()
    agent.expect("(?s)Connecting again.*Game 2:")


def test_the_manual_agent_asks_again_after_a_slip(mock, spawn):
    manual = spawn(sys.executable, "agents/manual_agent.py", env={"UTTT_SERVER": mock.url})
    peer = mock.accept()
    manual.type("5", "nonsense", "0,0", "3", "3, 5")
    for x, y in [(5, 3), (3, 5)]:
        peer.prompt()
        assert peer.receive() == {"action": "move", "x": x, "y": y}
    manual.expect(r"\[4\] X \[6\]")
    manual.expect("is not a legal move", times=3)
    manual.process.stdin.close()
    peer.prompt()
    assert (peer.close_code(), manual.wait()) == (1000, 0)


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_manual_agent_plays_every_variant(server, spawn, variant):
    url = f"{server.url}?variant={variant}&opponent=first&max_games=1"
    manual = spawn(sys.executable, "agents/manual_agent.py", env={"UTTT_SERVER": url})
    side = {"classic": 3, "odds-evens": 3}.get(variant, 9)
    # Every cell in turn, again and again, holds a legal move for each prompt.
    manual.type(*[f"{x},{y}" for y in range(side) for x in range(side)] * 100)
    assert manual.wait() == 0
    manual.expect(ON_THE_BOARD)
