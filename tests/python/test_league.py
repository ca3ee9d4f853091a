"""Leagues from end to end: the commands, a real server, and every kind of client."""

import csv
import io
import json
import signal
import sqlite3
import subprocess
import sys
import time
import urllib.error
from contextlib import closing
from datetime import datetime, timedelta, timezone

import pytest
from support import ON_THE_BOARD, ROOT, TEST_BOT, binary, standing, until

UNHURRIED = ("--move-ms", 60000)
PYTHON_AGENT = (sys.executable, "-m", "agents.dummy_agent")


@pytest.fixture
def league(tmp_path):
    """`league(*arguments)` runs `uttt league` on the test's database, and returns its output."""

    def run(*arguments, status=0):
        command = [binary("uttt"), "league", *map(str, arguments), "--db", tmp_path / "games.db"]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", timeout=60)
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    return run


def rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def enroll(league, *names):
    flags = [word for name in names for word in ("--name", name)]
    return {row["name"]: row["key"] for row in rows(league("enroll", "class", *flags))}


def dummy(spawn, url, *flags, **options):
    return spawn(binary("dummy"), "--server", url, "--delay-ms", 0, *flags, **options)


def test_a_class_from_its_roster_to_its_final_standings(league, start_server, spawn, tmp_path):
    server = start_server("--token", "for-the-staff")
    league("create", "Class", "--variant", "classic", *UNHURRIED)
    roster = tmp_path / "class.csv"
    roster.write_bytes("Group B;\r\nE-mail;Name\r\na@b;João\r\n;\r\nc@d;=bob\r\n;007\r\n".encode("cp1252"))
    printed = rows(league("enroll", "class", "--roster", roster))
    assert [row["name"] for row in printed] == ["João", "'=bob", "'007"]
    assert rows(league("enroll", "class", "--roster", roster)) == []
    keys = [row["key"] for row in printed]

    python = spawn(*PYTHON_AGENT, env={"UTTT_SERVER": f"{server.url}?key={keys[0]}&version=2"})
    rust = dummy(spawn, server.url, "--bot-version", "b", env={"UTTT_KEY": keys[1]})
    python.expect("in the league class as João, version 2")
    until(lambda: server.get("/api/games?league=class&player=%3Dbob&opponent=Jo%C3%A3o", keys[2])["games"])
    until(lambda: league("standings", "class").count("online") == 2)

    league("reschedule", "class", "--ends", (datetime.now(timezone.utc) + timedelta(seconds=1)).isoformat())
    assert (python.wait(), rust.wait()) == (0, 0)
    assert "has ended" in python.output and "has ended" in rust.output
    late = dummy(spawn, server.url, "--key", keys[2])
    assert late.wait() == 1 and "league_ended" in late.output

    final = json.loads(league("standings", "class", "--format", "json"))
    assert final["final"] and final == server.get("/api/leagues/class", "for-the-staff")
    grades = rows(league("standings", "class", "--format", "csv"))
    assert {row["name"]: row["version"] for row in grades} == {"João": "2", "'=bob": "b", "'007": ""}
    assert [(row["final"], row["faults"]) for row in grades] == [("true", "0")] * 3
    assert (grades[2]["rank"], grades[2]["games"], grades[2]["rating"]) == ("", "0", "")
    assert server.stop(signal.SIGTERM) == 0
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("games.db*"))
    assert not any(key in server.output or key.encode() in stored for key in keys)


def test_a_key_in_the_wrong_place_is_refused_and_shown_nowhere(league, server, spawn):
    league("create", "class")
    key = enroll(league, "ada")["ada"]
    for query in (
        f"league=open&name={key}",
        f"league=open&name=a&version=2?key={key}",
        key,
        f"move_ms=1?key={key}",
    ):
        assert dummy(spawn, f"{server.url}?{query}").wait() == 1
    server.expect("turned a client away", times=4)
    assert key[5:] not in server.output


def test_a_new_key_or_a_removal_closes_the_bot_and_keeps_its_games(league, server, spawn):
    league("create", "class", *UNHURRIED)
    old = enroll(league, "ada")["ada"]
    bot = dummy(spawn, server.url, "--key", old)
    bot.expect(ON_THE_BOARD, times=2)
    (new,) = rows(league("rekey", "class", "ada"))
    assert bot.wait() == 1 and "no longer valid" in bot.output
    assert dummy(spawn, server.url, "--key", old).wait() == 1

    bot = dummy(spawn, server.url, "--key", new["key"])
    bot.expect(ON_THE_BOARD)
    assert standing(server, "ada")["faults"] == 0
    league("remove", "class", "ada")
    assert bot.wait() == 1
    assert server.get("/api/leagues/class")["players"] == []
    assert server.get("/api/games?league=class&player=ada")["games"]


def test_bots_come_back_after_a_kill_and_it_costs_them_nothing(league, start_server, spawn, relay):
    league("create", "class", *UNHURRIED)
    keys = enroll(league, "rust", "python", "connect")
    server = start_server()
    relay.lead_to(server)
    dummy(spawn, relay.url, "--key", keys["rust"])
    spawn(*PYTHON_AGENT, env={"UTTT_SERVER": relay.url, "UTTT_KEY": keys["python"]})
    spawn(
        binary("uttt"),
        "connect",
        f"stdio:{TEST_BOT} stdio good",
        "--server",
        relay.url,
        "--key",
        keys["connect"],
    )
    until(lambda: all(standing(server, name)["games"] >= 2 for name in keys))
    before = {name: standing(server, name)["games"] for name in keys}
    relay.lead_nowhere()
    server.stop(signal.SIGKILL)
    after = json.loads(league("standings", "class", "--format", "json"))["players"]
    assert all(player["games"] >= before[player["name"]] and not player["connected"] for player in after)

    server = start_server()
    relay.lead_to(server)
    until(lambda: all(standing(server, player["name"])["games"] > player["games"] for player in after))
    assert [standing(server, name)["faults"] for name in keys] == [0, 0, 0]


def test_a_server_that_is_stopped_for_a_while_charges_nobody(league, server, spawn):
    league("create", "class", "--move-ms", 2500, "--first-move-ms", 2500)
    bot = dummy(spawn, server.url, "--key", enroll(league, "ada")["ada"], "--delay-ms", 20)
    bot.expect(ON_THE_BOARD)
    server.process.send_signal(signal.SIGSTOP)
    time.sleep(3)
    server.process.send_signal(signal.SIGCONT)
    bot.expect(ON_THE_BOARD, times=3)
    assert standing(server, "ada")["faults"] == 0


CRASHING_AGENT = """
import asyncio
from agents.base_agent import BaseUTTTAgent

class Bot(BaseUTTTAgent):
    async def deliberate(self, *state):
        raise KeyError("out of ideas" + "\\xe9" * 200)

asyncio.run(Bot().run())
"""
CRASHING_BOT = """
import uttt

class Bot(uttt.Agent):
    def choose(self, turn):
        raise KeyError("out of ideas" + "\\xe9" * 200)

uttt.run(Bot())
"""


@pytest.mark.parametrize(
    "words",
    [
        [sys.executable, "-c", CRASHING_AGENT],
        [sys.executable, "-c", CRASHING_BOT],
        [binary("uttt"), "connect", f"run:{TEST_BOT} ws crash", "--games", 1],
    ],
    ids=["base_agent", "package", "connect"],
)
def test_a_crash_is_named_after_its_exception_for_the_bots_owner_alone(league, server, spawn, words):
    league("create", "class")
    keys = enroll(league, "ada", "bob")
    assert spawn(*words, env={"UTTT_SERVER": server.url, "UTTT_KEY": keys["ada"]}).wait() == 1
    game = until(lambda: server.get("/api/games?league=class", keys["bob"])["games"])[-1]
    own, other = (server.get(f"/api/games/{game['id']}", keys[name])["fault"] for name in keys)
    assert own.startswith('crashed with "') and "out of ideas" in own
    assert other == 'crashed with "…"'


def test_connect_counts_the_games_that_a_hung_bot_loses(league, server, spawn):
    league("create", "class", "--move-ms", 100, "--first-move-ms", 100)
    flags = ("--server", server.url, "--key", enroll(league, "ada")["ada"], "--games", 2)
    bot = spawn(binary("uttt"), "connect", f"run:{TEST_BOT} ws silent", *flags)
    assert bot.wait() == 1 and "gave no move" in bot.output
    assert [game["reason"] for game in server.get("/api/games")["games"]] == ["timeout", "timeout"]


def test_mistakes_in_commands_and_routes_are_named(league, server):
    league("create", "class")
    for arguments, says in [
        (("create", "class"), "already"),
        (("create", "other", "--move-ms", 0), "needs a clock"),
        (("create", "other", "--ends", "01/02/2027"), "could be"),
        (("enroll", "clas", "--name", "ada"), "It has: class, open"),
        (("enroll", "open", "--name", "ada"), "no members"),
        (("enroll", "class", "--name", "ada", "--name", "Random"), "reserved"),
        (("rekey", "class", "ada"), "not a member"),
        (("rename", "class", "ada", "bob"), "not a member"),
        (("void", "class", "--member", "ada"), "not a member"),
        (("set", "class"), "--public"),
        (("enroll", "class", "--name", "ada", "--out", "README.md"), "name and key"),
    ]:
        assert says in league(*arguments, status=2)
    assert [each["name"] for each in server.get("/api/leagues")["leagues"]] == ["class", "open"]
    for path, status in [
        ("leagues/clas", 404),
        ("leagues/class/player?name=ada", 404),
        ("games?result=win", 400),
        ("games?player=ada&result=won", 400),
    ]:
        with pytest.raises(urllib.error.HTTPError) as failure:
            server.get(f"/api/{path}")
        assert failure.value.code == status
        failure.value.close()


def test_a_stored_member_with_a_blank_name_plays_and_can_be_removed(league, server, spawn, tmp_path):
    blank = "\u3164"
    league("create", "class", "--variant", "classic", *UNHURRIED)
    assert "visible" in league("enroll", "class", "--name", blank, status=2)
    enroll(league, "ada")
    with closing(sqlite3.connect(tmp_path / "games.db")) as database, database:
        database.execute(
            "UPDATE league_facts SET subject = 'member ' || ?1, "
            "fact = json_set(fact, '$.subject.member.name', ?1) WHERE subject = 'member ada'",
            [blank],
        )
    (member,) = rows(league("rekey", "class", blank))
    flags = ("--server", server.url, "--key", member["key"], "--games", "2")
    bot = spawn(binary("uttt"), "connect", "random", *flags)
    assert bot.wait() == 0, bot.output
    assert "Removed" in league("remove", "class", blank)


NOTING_AGENT = """
import asyncio, sys
from agents.base_agent import BaseUTTTAgent

class Noting(BaseUTTTAgent):
    async def deliberate(self, board, macro_board, active_macro, valid_actions):
        self.note(f"plan of {sys.argv[1]}")
        return valid_actions[0]

asyncio.run(Noting().run())
"""


def test_only_its_own_key_reads_a_bots_notes(league, server, spawn):
    league("create", "class", "--variant", "classic", *UNHURRIED)
    keys = enroll(league, "ada", "bob")
    for name, key in keys.items():
        spawn(sys.executable, "-c", NOTING_AGENT, name, env={"UTTT_SERVER": server.url, "UTTT_KEY": key})
    listing = "/api/games?player=ada&opponent=bob"
    game = until(lambda: server.get(listing)["games"])[0]["id"]

    def writers(path):
        return {name for name in keys if f"plan of {name}" in json.dumps(server.get(path))}

    for path in (f"{listing}&", f"/api/games/{game}?"):
        assert writers(path) == set()
        assert [writers(f"{path}key={key}") for key in keys.values()] == [{"ada"}, {"bob"}]
    for path in (f"/api/games/{game}/states", "/api/leagues/class/player?name=ada"):
        assert writers(path) == set()
    league("rekey", "class", "ada")
    with pytest.raises(urllib.error.HTTPError, match="401"):
        writers(f"/api/games/{game}?key={keys['ada']}")


def status(server, path, secret=None):
    try:
        return server.get(path, secret) and 200
    except urllib.error.HTTPError as error:
        with error:
            return error.code


@pytest.mark.parametrize("flags", [("--token", "staff"), ("--allow-host", "games.example.org")])
def test_a_private_league_is_shown_only_for_its_own_keys_and_the_token(league, start_server, tmp_path, flags):
    league("create", "class", "--variant", "classic")
    key = enroll(league, "ada", "bob")["bob"]
    league("create", "other")
    (outsider,) = rows(league("enroll", "other", "--name", "eve"))
    game = {"format": 1, "id": "g", "variant": "classic", "rated": True, "starter": 1, "moves": []}
    game |= {"players": {1: "ada", 2: "bob"}, "league": "class", "versions": {1: "1", 2: "1"}}
    game |= {"winner": 2, "reason": "illegal_moves", "fault": '"SECRET" is not a JSON object.'}
    subprocess.run(
        [binary("uttt"), "import", "-", "--db", tmp_path / "games.db"],
        input=json.dumps(game),
        text=True,
        check=True,
    )
    server = start_server(*flags)
    named = ["/api/leagues/class", "/api/leagues/class/live", "/api/leagues/class/player?name=ada"]
    named += ["/api/games?league=CLASS", "/api/games/g", "/api/games/g/states"]
    lists = [
        "/api/games",
        "/api/games?player=ada&count=1",
        "/api/players",
        "/api/leagues",
        "/api/leaderboard",
    ]

    def read(paths, secret):
        return json.dumps([server.get(path, secret) for path in paths])

    for stranger in (None, "guess", outsider["key"]):
        assert [status(server, path, stranger) for path in named] == [401] * 6
        assert not any(word in read(lists, stranger) for word in ('"ada"', '"class"'))
    for secret in [key, "staff"] if "--token" in flags else [key]:
        assert '"ada"' in read(lists, secret) and "SECRET" not in read(named + lists, secret)
    (ada,) = rows(league("rekey", "class", "ada"))
    assert "SECRET" in read(["/api/games/g"], ada["key"])
    league("set", "class", "--public")
    assert "is not a JSON object" in read(named, None) and "SECRET" not in read(named + lists, None)


def test_a_renamed_members_bot_plays_on_under_its_new_name(league, server, spawn):
    league("create", "class", "--variant", "classic", *UNHURRIED)
    bot = dummy(spawn, server.url, "--key", enroll(league, "ada")["ada"], "--delay-ms", 20)
    bot.expect(ON_THE_BOARD, times=2)
    league("rename", "class", "ada", "Ada L")
    bot.expect("as Ada L")
    assert standing(server, "Ada L")["games"] >= 2 and standing(server, "Ada L")["faults"] == 0
    assert server.get("/api/games?player=ada")["games"] == []


def test_a_report_the_leaderboard_and_a_league_agree_on_repeats_faults_and_ranks(
    league, start_server, tmp_path
):
    variant = "grid:11x12:5"

    def games(**fields):
        """Ada wins 64 against each, of which four are mirror images. Only João loses by faults."""
        openings = [[[x, y], [x, 9]] for x in range(5) for y in range(6)]
        openings += [[[x, y], [x + 1, 9]] for x in range(5) for y in range(6)]
        openings += [[[10 - x, y] for x, y in opening] for opening in openings[:4]]
        for loser, reason in [("João", "timeout"), ("007", "resign")]:
            for number, moves in enumerate(openings):
                yield {
                    **{"format": 1, "id": f"{fields}-{loser}-{number}", "variant": variant, "rated": True},
                    **{"players": {"1": "ada", "2": loser}, "starter": 1, "moves": moves},
                    **{"winner": 1, "reason": reason, **fields},
                }

    def uttt(*arguments):
        done = subprocess.run([binary("uttt"), *arguments], cwd=tmp_path, capture_output=True, check=True)
        return done.stdout.decode()

    league("create", "class", "--variant", variant)
    keys = league("enroll", "class", "--name", "ada", "--name", "João", "--name", "007")
    (tmp_path / "casual.json").write_text(json.dumps(list(games())))
    (tmp_path / "league.json").write_text(json.dumps(list(games(league="class", versions={1: "1", 2: "1"}))))
    uttt("import", "casual.json", "league.json", "--db", "games.db")
    report = json.loads(uttt("report", "casual.json", "--json", "--out", "out"))["players"]
    server = start_server()
    board = server.get(f"/api/leaderboard?variant={variant}")["players"]
    ladder = server.get("/api/leagues/class")["players"]

    for players in (report, board, ladder):
        lines = [(it["rank"], it["name"], it["wins"], it["losses"]) for it in players]
        assert lines == [(1, "ada", 128, 0), (2, "007", 0, 64), (2, "João", 0, 64)]
    assert [[it["faults"] for it in players] for players in (report, ladder)] == [[0, 0, 64]] * 2
    assert [[it["distinct_games"] for it in players] for players in (board, ladder)] == [[120, 60, 60]] * 2
    assert [it["rating"] for it in board] == pytest.approx([it["rating"] for it in report], abs=0.06)

    tables = [
        (tmp_path / "out/standings.csv").read_text("utf-8"),
        league("standings", "class", "--format", "csv"),
    ]
    for text in (*tables, keys):
        assert text[0] == "\ufeff" and sorted(row["name"] for row in rows(text)) == ["'007", "João", "ada"]
    assert [[row["rank"] for row in rows(text)] for text in tables] == [["1", "2", "2"]] * 2
