"""The README's way to a first bot, followed with the installed package."""

import json
import shlex
from pathlib import Path

from manual import blocks, command_lines


def commands(start):
    return [shlex.split(line) for line in command_lines("README.md") if line.startswith(start)]


def test_a_first_bot_is_written_shown_on_the_page_and_matched(cli, server, spawn):
    new, match = commands("uttt ")
    cli(*new[1:])
    assert [Path("my_bot.py").read_text("utf-8")] == blocks("README.md", "python")

    # The flags added here only make it short. Of two that conflict, the last wins.
    env = {"UTTT_SERVER": server.url}
    bots = [spawn(*words, "--delay-ms", 0, "--games", 1, env=env, cwd=".") for words in commands("python ")]
    assert [bot.wait() for bot in bots] == [0, 0], [bot.output for bot in bots]
    (game,) = server.get("/api/games?has_moves=true")["games"]
    assert (game["room"], set(game["players"].values())) == ("main", {"alpha", "beta"})
    assert game["reason"] in ("line", "full")

    summary = json.loads(cli(*match[1:], "--games", 2, "--move-ms", 60_000, "--json"))
    assert summary["games"] == 2
    assert {player["name"]: player["faults"] for player in summary["players"]} == {"my_bot": 0, "level:3": 0}
