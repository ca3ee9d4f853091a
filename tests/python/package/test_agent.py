"""uttt.Agent and uttt.run."""

import re
import shlex
import signal
import sys
from pathlib import Path

import pytest
from support import ON_THE_BOARD, VARIANTS

import uttt

BOT = """
import signal, time, uttt

signal.signal(signal.SIGINT, signal.default_int_handler)

class Bot(uttt.Agent):
    def choose(self, turn):
        {body}

uttt.run(Bot())
"""


@pytest.fixture
def bot(spawn):
    def start(url, *flags, body="return turn.position.moves()[0]", **env):
        Path("bot.py").write_text(BOT.format(body=body))
        return spawn(sys.executable, "bot.py", "--server", url, *flags, env=env, cwd=".")

    return start


@pytest.mark.parametrize("variant", VARIANTS)
def test_it_plays_every_variant(server, bot, variant):
    agent = bot(f"{server.url}?variant={variant}&opponent=random", "--games", 2)
    assert agent.wait() == 0
    assert len(re.findall(ON_THE_BOARD, agent.output)) == 2, agent.output


def test_a_turn_has_the_position_and_the_clock_and_sends_a_note(mock, bot):
    wait = "while not turn.should_stop(): time.sleep(0.01)"
    note = "turn.note(f'{turn.last_move} {left > turn.time_left} {0 < left <= 0.5} ' + 'é' * 2000)"
    bot(
        mock.url,
        body=f"left = turn.time_left\n        {wait}\n        {note}; return 3, 5".replace("é", r"\xe9"),
    )
    peer = mock.accept()
    peer.prompt(time_left_ms=500, last_move=[4, 4])
    note = "(4, 4) True True ".ljust(1000, "é")
    assert peer.receive() == {"action": "move", "x": 3, "y": 5, "note": note}


def test_it_joins_a_league_with_a_key_and_comes_back_after_a_drop(cli, server, relay, bot):
    cli("league", "create", "class", "--db", "games.db", "--variant", "classic", "--move-ms", 60_000)
    key = cli("league", "enroll", "class", "--db", "games.db", "--name", "ada").split(",")[-1].strip()
    relay.lead_to(server)
    agent = bot(relay.url, "--bot-version", "2", UTTT_KEY=key)
    agent.expect("in the league class as ada, version 2")
    agent.expect(ON_THE_BOARD)
    relay.cut()
    agent.expect(r"(?s)Connecting again.*" + ON_THE_BOARD)


@pytest.mark.parametrize(
    ("body", "why"),
    [("turn.position.push((3, 3)); 1 / 0", "ZeroDivisionError"), ("pass", "a move is a pair .* not None")],
)
def test_a_fault_in_choose_gives_the_position_and_frees_the_seat(mock, bot, body, why):
    agent = bot(mock.url, body=body)
    peer = mock.accept()
    peer.prompt()
    assert (peer.close_code(), agent.wait()) == (1000, 1)
    agent.expect(why)
    failed = eval(agent.expect(r"choose\(\) failed in (.*\))")[1])
    assert failed == uttt.Position().after((4, 4))


@pytest.mark.skipif(sys.platform == "win32", reason="test_windows.py presses Ctrl-C")
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_bot_that_thinks_for_ever(mock, bot, how):
    agent = bot(mock.url, body="print('thinking', flush=True); uttt.solve(turn.position)")
    peer = mock.accept()
    peer.prompt()
    agent.expect("thinking")
    assert (agent.stop(how), peer.close_code()) == (0, 1000)
    assert "Traceback" not in agent.output


def test_wrong_flags_and_refusals_exit_as_a_rust_bots_do(server, capsys):
    for args, status, says in [
        (["--gmes", "2"], 2, "--games"),
        (["--server", "ftp://localhost"], 2, "not a WebSocket address"),
        (["--server", server.url, "--key", "wrong"], 1, "the server refused this agent"),
    ]:
        with pytest.raises(SystemExit) as raised:
            uttt.run(uttt.player("random"), args)
        assert raised.value.code == status
        assert says in capsys.readouterr().err
    with pytest.raises(TypeError, match=r"write uttt\.run\(Agent\(\)\)"):
        uttt.run(uttt.Agent)


def test_a_built_in_player_keeps_to_a_turns_clock(mock, bot):
    bot(mock.url, body="return uttt.player('mcts:ms=1000000').choose(turn)")
    peer = mock.accept()
    peer.prompt(time_left_ms=200)
    assert peer.receive()["action"] == "move"


def test_no_proxy_stands_between_it_and_a_server(mock, bot):
    bot(mock.url, http_proxy="nonsense", https_proxy="nonsense", no_proxy="")
    assert mock.accept().hello["client"] == "agent"


def test_a_turn_has_the_moves_that_led_to_it_with_the_opening(cli):
    note = "turn.note(turn.position.history); return turn.position.moves()[0]"
    Path("bot.py").write_text(BOT.format(body=note))
    bot = f"run:{shlex.quote(sys.executable)} bot.py"
    for variant in ("ultimate", "ultimate-sender", "odds-evens"):
        cli("match", bot, "random", "--games", 2, "--variant", variant, "--move-ms", 60_000, "--out", variant)
        for game in uttt.read_records(variant):
            noted = [(ply, note) for ply, note in enumerate(game.notes) if note and len(note) < 1000]
            assert game.opening_plies and noted
            assert all(note == str(game.moves[:ply]) for ply, note in noted)
    assert "[(4, 4), (3, 3)]" in cli("ask", bot, "--moves", "4,4 3,3")


FORKING_BOT = """
import multiprocessing, os, signal, time, uttt

class Bot(uttt.Agent):
    def choose(self, turn):
        fork = multiprocessing.get_context("fork")
        for pause in [0] * 20 + [0.1]:
            worker = fork.Process(target=time.sleep, args=[600])
            worker.start()
            time.sleep(pause)
            worker.terminate()
            worker.join()
            assert worker.exitcode == -signal.SIGTERM
        with fork.Pool(2) as pool:
            pool.map(abs, [1, 2])
        print("all ended", flush=True)
        time.sleep(600)

uttt.run(Bot())
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not fork")
def test_forked_workers_die_of_sigterm_while_the_bot_still_leaves_its_seat(mock, spawn):
    agent = spawn(sys.executable, "-c", FORKING_BOT, "--server", mock.url)
    peer = mock.accept()
    peer.prompt()
    agent.expect("all ended")
    assert (agent.stop(signal.SIGTERM), peer.close_code()) == (0, 1000)
    assert "Traceback" not in agent.output
