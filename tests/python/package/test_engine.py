"""Built-in players, the solver, the analysis and records."""

import dataclasses
import json
import pickle
import signal
import threading
from pathlib import Path

import pytest
from support import ROOT, VARIANTS

import uttt

CLASSIC = "X../.O./..X"


def as_json(result):
    """Without the fields that the commands leave out when they have no value."""

    def is_printed(name, value):
        return value is not None or not (name == "moves" or "ways" in name)

    fields = dataclasses.asdict(
        result, dict_factory=lambda items: dict(it for it in items if is_printed(*it))
    )
    return json.loads(json.dumps(fields))


def play(variant, players):
    position = uttt.Position(variant=variant)
    while not position.is_over:
        position.push(players[position.to_move - 1].choose(position))
    return position


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_seed_fixes_a_players_games(variant):
    players = [uttt.player("level:3", seed=1), uttt.player("random", seed=2)]
    copies = pickle.loads(pickle.dumps(players))
    game = play(variant, players)
    assert game.history == play(variant, copies).history
    with pytest.raises(ValueError, match="the game is over"):
        players[0].choose(game)


def test_a_level_beats_random_and_a_wrong_spec_is_explained():
    games = [
        play("ultimate", [uttt.player("random", seed), uttt.player("level:5", seed)]) for seed in range(5)
    ]
    assert [game.winner for game in games] == [2] * 5
    with pytest.raises(ValueError, match=r"unknown player .* use random"):
        uttt.player("deep-blue")
    with pytest.raises(ValueError, match="too large for perfect"):
        uttt.player("perfect").choose(uttt.Position())


def test_the_answers_have_the_fields_of_the_commands(cli):
    position = uttt.Position(CLASSIC, variant="classic")
    flags = ("--variant", "classic", "--position", CLASSIC, "--json")
    assert as_json(uttt.solve(position)) == json.loads(cli("solve", *flags))
    assert as_json(uttt.solve(position, all=True)) == json.loads(cli("solve", "--all", *flags))
    for player in ("minimax:depth=3", "ways"):
        printed = json.loads(cli("analyze", "--player", player, *flags))
        assert as_json(uttt.analyze(position, player=player)) == printed
    assert uttt.solve(position).move in position.moves()
    assert uttt.solve(uttt.Position(), ms=1).outcome == "unknown"
    assert uttt.analyze(uttt.Position(), ms=10).player == "best:ms=10"


@pytest.mark.parametrize(
    "endless",
    [
        uttt.solve,
        lambda position: uttt.analyze(position, ms=10**9),
        lambda position: position.playouts(10**15),
        uttt.player("best:ms=1000000000").choose,
    ],
)
def test_a_long_call_lets_other_threads_run_and_answers_ctrl_c(endless):
    position = uttt.Position()

    def meddle():
        position.push((4, 4))
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.3, meddle).start()
        endless(position)
    assert position.history == [(4, 4)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_stored_records_are_read_and_replayed(encoding):
    text = (ROOT / "testdata/record-format-1.jsonl").read_text("utf-8")
    Path("games.jsonl").write_bytes(f"\n{text}\n".replace("\n", "\r\n").encode(encoding))
    stored = [json.loads(line) for line in text.splitlines()]
    records = uttt.read_records("games.jsonl")
    assert [(it.id, it.players[2], it.winner) for it in records] == [
        (it["id"], it["players"]["2"], it["winner"]) for it in stored
    ]
    for record in records:
        last = record.positions()[-1]
        assert last.history == record.moves
        assert last.winner == (record.winner if record.reason in ("line", "full", "count") else None)


def test_an_array_and_a_terminal_log_are_read():
    stored = [
        json.loads(line) for line in (ROOT / "testdata/record-format-1.jsonl").read_bytes().splitlines()
    ]
    Path("array.json").write_text(json.dumps(stored, indent=2))
    assert uttt.read_records("array.json") == uttt.read_records(ROOT / "testdata/record-format-1.jsonl")
    Path("game.log").write_text("# variant: classic\nX:1,1\nO:0,2\n")
    assert [record.moves for record in uttt.read_records("game.log")] == [[(1, 1), (0, 2)]]


def test_a_runs_folder_is_read_and_damage_is_named(cli):
    cli("match", "random", "first", "--games", 4, "--out", "run", "--move-ms", 60_000)
    assert len(uttt.read_records(Path("run"))) == 4
    lines = Path("run/games.jsonl").read_bytes().splitlines()
    Path("cut").write_bytes(b"\n".join(lines)[:-30])
    with pytest.warns(UserWarning, match="half a record"):
        assert len(uttt.read_records("cut")) == 3
    Path("bad").write_bytes(lines[0] + b"\nname,key\n")
    with pytest.raises(ValueError, match="bad: line 2: this is not a game record"):
        uttt.read_records("bad")
    with pytest.raises(FileNotFoundError):
        uttt.read_records("none")


def test_python_reads_every_place_and_every_field_that_the_commands_do(cli):
    for shard in (1, 2):
        flags = ["--games", 4, "--shard", f"{shard}/2", "--out", f"runs/{shard}", "--move-ms", 60_000]
        cli("match", "random", "first", *flags)
    records = uttt.read_records("runs")
    assert [record.schedule["pair"] for record in records] == [0, 0, 1, 1]
    cli("import", "runs", "--db", "games.db")
    assert uttt.read_records("games.db") == records

    stored = json.loads(Path("runs/1/games.jsonl").read_bytes().splitlines()[0])
    more = {"assisted": True, "league": "c", "versions": {"1": "a", "2": "b"}, "later": 1}
    Path("more.jsonl").write_text(json.dumps({**stored, **more}))
    (record,) = uttt.read_records("more.jsonl")
    assert (record.assisted, record.league, record.versions) == (True, "c", {1: "a", 2: "b"})


def test_text_past_a_limit_is_refused_in_a_few_words():
    stored = json.loads((ROOT / "testdata/record-format-1.jsonl").read_bytes().splitlines()[0])
    Path("long.jsonl").write_text(json.dumps({**stored, "players": {"1": "n" * 100_000, "2": "b"}}))
    with pytest.raises(ValueError, match="line 1: its player's name is over 1024 bytes"):
        uttt.read_records("long.jsonl")
    long = "X" * 10**7
    with pytest.raises(ValueError, match="a position takes at most 4096 bytes"):
        uttt.Position(long)
    for call in (lambda: uttt.Position(variant=long), lambda: uttt.player(long)):
        with pytest.raises(ValueError) as refusal:
            call()
        assert len(str(refusal.value)) < 500


def test_a_list_of_positions_is_analysed_in_its_order():
    positions = [uttt.Position().after((x, 4)) for x in range(9)]
    each = [uttt.analyze(position, player="best:iters=200") for position in positions]
    assert uttt.analyze(iter(positions), player="best:iters=200") == each
    assert uttt.analyze([]) == []
    with pytest.raises(TypeError, match="Position or a list of them is needed, not str"):
        uttt.analyze("XX./OO./...")
