"""The bins of the `agents` package, against the real server and a scripted one."""

import re
import signal

import pytest
from mock_server import CENTRE
from support import ON_THE_BOARD, TIMEOUT, VARIANTS, binary


@pytest.fixture
def bot(spawn):
    def start(name, url, *flags):
        return spawn(binary(name), "--delay-ms", 0, *flags, env={"UTTT_SERVER": url})

    return start


def tally(program):
    return [int(count) for count in re.findall(r"(\d+) won, (\d+) drawn, (\d+) lost", program.output)[-1]]


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_searching_bins_play_every_variant(server, bot, variant):
    url = f"{server.url}?variant={variant}"
    pair = bot("minimax", url, "--depth", 2, "--games", 2), bot("mcts", url, "--iters", 50, "--games", 2)
    for program in pair:
        assert program.wait() == 0
        assert len(re.findall(ON_THE_BOARD, program.output)) == 2
        assert "The server says" not in program.output
    assert tally(pair[0]) == tally(pair[1])[::-1]


def test_printed_results_agree_with_the_store_and_the_seed_fixes_them(server, bot):
    games = []
    for room in ("one", "two"):
        ada = bot("dummy", server.url, "--name", "ada", "--room", room, "--seed", 1, "--games", 5)
        ada.expect("player 1")
        bot("dummy", server.url, "--room", room, "--seed", 2)
        assert ada.wait() == 0
        records = server.get(f"/api/games?room={room}&player=ada")["games"]
        assert tally(ada) == [sum(game["winner"] == winner for game in records) for winner in (1, 0, 2)]
        games.append([game["moves"] for game in records])
    assert games[0] == games[1]


def test_a_search_keeps_within_the_rooms_clock(mock, bot):
    bot("minimax", mock.url, "--ms", 3_600_000, "--delay-ms", 3_600_000)
    peer = mock.accept()
    peer.prompt(turn=1, time_left_ms=100)
    assert peer.receive()["turn"] == 1


def test_a_bot_that_is_killed_and_started_again_plays_at_once(server, bot):
    url = f"{server.url}?room=lab&hold_ms=120000"
    steady = bot("dummy", url)
    steady.expect("player 1")
    stuck = bot("manual", url, "--name", "ada")
    stuck.expect("O, cell in board")
    stuck.stop()
    again = bot("dummy", url, "--name", "ada", "--games", 1)
    assert again.wait() == 0
    again.expect(ON_THE_BOARD)
    steady.expect(r"Game 1: won as X \(disconnect\)")


def test_a_game_goes_on_after_a_drop(server, relay, bot):
    relay.lead_to(server)
    person = bot("manual", f"{relay.url}?variant=classic&opponent=first&hold_ms=120000", "--games", 1)
    person.type(5)
    person.expect("X, cell", times=2)
    relay.cut()
    person.expect("Playing classic", times=2)
    person.type(3, 7)
    assert person.wait() == 0
    person.expect(r"(?s)\| \*X\* \|.*Game 1: won as X \(line\)")


def test_a_bot_waits_for_the_server_and_joins_afresh_after_a_restart(start_server, relay, bot):
    dummy = bot("dummy", f"{relay.url}?opponent=random&pause_ms=600000", "--games", 2)
    dummy.expect("Waiting for a server")
    first = start_server()
    relay.lead_to(first)
    dummy.expect("Game 1:")
    relay.lead_nowhere()
    first.stop(signal.SIGTERM)
    relay.lead_to(start_server())
    assert dummy.wait() == 0
    dummy.expect("(?s)Joining afresh.*Game 2:")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_closes_cleanly_even_in_mid_search(mock, bot, how):
    minimax = bot("minimax", mock.url, "--ms", 3_600_000)
    peer = mock.accept()
    peer.prompt(turn=1)
    assert peer.socket.ping().wait(TIMEOUT)
    assert minimax.stop(how) == 0
    assert peer.close_code() == 1000


def test_ctrl_c_ends_the_wait_for_a_server(relay, bot):
    dummy = bot("dummy", relay.url)
    dummy.expect("Waiting for a server")
    assert dummy.stop(signal.SIGINT) == 0


def test_a_plain_server_is_enough(mock, bot):
    dummy = bot("dummy", f"{mock.url}?ticket=a%2Fb", "--games", 1)
    peer = mock.accept()
    assert (peer.path, peer.hello) == ("/?ticket=a%2Fb", {"client": "agent", "protocol": 2, "max_games": 1})
    peer.send(type="news")
    peer.prompt()
    move = peer.receive()
    assert [move.pop("x"), move.pop("y")] in CENTRE
    assert move == {"action": "move"}
    peer.send(type="game_over", message="Player 2 Wins!")
    assert (peer.close_code(), dummy.wait(), tally(dummy)) == (1000, 0, [1, 0, 0])


def test_a_search_stops_when_its_game_ends_and_its_late_move_is_sent(mock, bot):
    mcts = bot("mcts", mock.url, "--ms", 3_600_000)
    peer = mock.accept()
    peer.prompt(turn=9)
    peer.send(type="game_over", message="Player 1 Wins!", winner=1, reason="timeout")
    assert peer.receive()["turn"] == 9
    peer.send(type="error", code="late_move", message="Too\x1b[2J late.")
    mcts.expect(re.escape(r"The server says: late_move: Too\u{1b}[2J late."))


def test_a_refusal_is_explained_and_fails(start_server, bot):
    url = start_server("--token", "sesame").url
    for query, why in [("", "unauthorized"), ("?token=sesame&colour=red", 'bad_hello.*"colour"')]:
        dummy = bot("dummy", url + query)
        assert dummy.wait() == 1
        dummy.expect(f"error: the server refused this agent: {why}")
        assert "sesame" not in dummy.output
    assert bot("dummy", "ws://127.0.0.1:port").wait() == 2


def test_the_end_of_a_series_ends_the_bot(server, bot):
    dummy = bot("dummy", f"{server.url}?opponent=first&games=3")
    assert dummy.wait() == 0
    dummy.expect("Game 3:.*\nSeries over")


def test_manual_asks_again_after_a_slip_and_leaves_at_the_end_of_input(mock, bot):
    manual = bot("manual", mock.url)
    peer = mock.accept()
    manual.type("5", "nonsense", "0,0", "3", "3,5")
    for x, y in [(5, 3), (3, 5)]:
        peer.prompt()
        assert peer.receive() == {"action": "move", "x": x, "y": y}
    manual.expect("(?s)# 4  X  6 #.*already taken.*not a move.*outside the active board")
    manual.process.stdin.close()
    peer.prompt()
    assert (peer.close_code(), manual.wait()) == (1000, 0)
