"""`uttt connect` against a real server, with each kind of bot."""

import shlex
import signal
import sys

import pytest
from support import ON_THE_BOARD, TEST_BOT, binary, standing


@pytest.mark.parametrize(
    "spec", ["mcts:iters=5", f"run:{TEST_BOT} ws good", f"stdio:{binary('uttt')} stdio first"]
)
def test_connect_plays_each_kind_of_bot_in_a_league_and_in_a_room(server, spawn, spec):
    for place in ("league=open", "opponent=random"):
        bot = spawn(
            binary("uttt"), "connect", f"ada={spec}", "--server", f"{server.url}?{place}", "--games", 4
        )
        assert bot.wait() == 0, bot.output
        bot.expect(ON_THE_BOARD, times=4)
    assert standing(server, "ada", "open")["games"] == 4
    assert len(server.get("/api/games?player=ada")["games"]) == 8


def test_connect_leads_a_codingame_bot_through_a_leagues_openings_if_it_obeys(server, spawn, tmp_path):
    # It begins every game in the centre, whatever is listed.
    stubborn = tmp_path / "stubborn.py"
    stubborn.write_text(
        "while True:\n"
        "    last = input()\n"
        "    moves = [input() for _ in range(int(input()))]\n"
        "    print('4 4' if last == '-1 -1' else moves[0], flush=True)\n"
    )
    for name, command, plies in [
        ("ada", f"{binary('uttt')} stdio ways", 4),
        ("bob", shlex.join([sys.executable, str(stubborn)]), 0),
    ]:
        flags = ("--server", server.url, "--league", "open", "--games", 4)
        bot = spawn(binary("uttt"), "connect", f"{name}=stdio:{command}", *flags)
        assert bot.wait() == 0, bot.output
        games = server.get(f"/api/games?player={name}")["games"]
        assert [(game["opening_plies"], game.get("fault")) for game in games] == [(plies, None)] * 4
        assert ("len(listed) == 1" in bot.output) == (plies == 0)


def test_connect_gives_no_more_openings_to_a_bot_that_fails_in_one(server, spawn, tmp_path):
    # It gets through the trial, whose opening it knows, and exits in any other.
    bot = tmp_path / "bot.py"
    bot.write_text(
        "import sys\n"
        "for turn, last in enumerate(sys.stdin):\n"
        "    moves = [input() for _ in range(int(input()))]\n"
        "    assert turn > 0 or len(moves) > 1 or '2 5' in (last.strip(), moves[0])\n"
        "    print(moves[0], flush=True)\n"
    )
    command = shlex.join([sys.executable, str(bot)])
    flags = ("--server", server.url, "--league", "open", "--games", 6)
    connect = spawn(binary("uttt"), "connect", f"ada=stdio:{command}", *flags)
    assert connect.wait() == 0, connect.output
    assert connect.output.count("failed: at ply") == 1 and "plays from the empty board" in connect.output


def test_connect_starts_a_bot_that_crashes_again_until_it_is_rested(server, spawn):
    flags = ("--server", server.url, "--league", "open", "--name", "ada")
    bot = spawn(binary("uttt"), "connect", f"run:{TEST_BOT} ws crash", *flags)
    bot.expect("rested for 1 min")
    assert "out of ideas" in bot.output and "exited with status 1 in the middle of the game" in bot.output
    profile = server.get("/api/leagues/open/player?name=ada")
    assert (profile["losses"], profile["faults"], len(profile["latest_faults"])) == (6, 6, 6)
    assert "3 games in a row" in profile["resting"]
    assert bot.stop(signal.SIGINT) == 0


@pytest.mark.parametrize(
    ("spec", "query", "status", "says"),
    [
        ("perfect", "league=open&name=ada", 2, "too large for perfect"),
        ("random", "league=open", 1, "needs a name"),
        ("remote", "", 2, "by itself"),
        ("run:./no-such-bot", "", 1, "no-such-bot"),
        (f"stdio:{TEST_BOT} stdio illegal", "opponent=random", 1, "an illegal move"),
        (f"stdio:{TEST_BOT} stdio good", "variant=ultimate-sender", 2, "one action a turn"),
    ],
)
def test_connect_says_why_it_cannot_play(server, spawn, spec, query, status, says):
    bot = spawn(binary("uttt"), "connect", spec, "--server", f"{server.url}?{query}")
    assert bot.wait() == status and says in bot.output, bot.output
