"""The arena with the project's own agents, and its report in a JavaScript engine and a browser."""

import json
import os
import re
import shlex
import subprocess
import sys
import urllib.request

import pytest
from support import ROOT, VARIANTS, binary

UNHURRIED = ("--move-ms", "60000")


def uttt(*arguments):
    command = [binary("uttt"), *map(str, arguments), "--json"]
    return json.loads(
        subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, timeout=120).stdout
    )


def test_the_python_and_rust_agents_play_without_a_fault():
    python = f"python=run:{shlex.quote(sys.executable)} -m agents.dummy_agent"
    rust = f"rust=run:{shlex.quote(binary('dummy'))} --delay-ms 0 --server {{url}}"
    summary = uttt("match", python, rust, "--games", 10, "--concurrency", 2, *UNHURRIED)
    assert (summary["games"], summary["distinct_games"]) == (10, 10)
    assert [player["faults"] for player in summary["players"]] == [0, 0]


def test_an_agent_that_knows_nothing_of_proxies_reaches_the_arena(monkeypatch, tmp_path):
    (agent,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/protocol.md").read_text("utf-8"), re.S)
    unaware, removed = re.subn(r".*no_proxy.*", "", agent)
    (tmp_path / "bot.py").write_text(unaware)
    for name in ("http_proxy", "https_proxy"):
        monkeypatch.setenv(name, "nonsense")
    monkeypatch.setenv("no_proxy", "example.org")
    player = "run:" + shlex.join([sys.executable, str(tmp_path / "bot.py")])
    summary = uttt("match", player, "random", "--games", 2, *UNHURRIED)
    assert removed and [player["faults"] for player in summary["players"]] == [0, 0]


UNPACK = """
import { readFileSync } from "node:fs";
import { unpack } from "./frontend/js/arena/unpack.js";
const { words, games } = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify(games.map((game) => unpack(game, words))));
"""


@pytest.mark.parametrize("variant", [*VARIANTS, "grid:19:4"])
def test_replays_unpack_to_the_positions_that_the_server_gives(variant, server, tmp_path):
    uttt("match", "random", "random", "--variant", variant, "--games", 2, "--out", tmp_path / "m", *UNHURRIED)
    records = [json.loads(line) for line in (tmp_path / "m/games.jsonl").read_text().splitlines()]
    for record in records:
        record["times_ms"] = [7**ply % 2**32 for ply in range(len(record["moves"]))]
    (tmp_path / "slow.jsonl").write_text("\n".join(map(json.dumps, records)))
    uttt("report", tmp_path / "slow.jsonl", "--out", tmp_path / "r")

    packed = re.search(r'id="games">(.*?)</script>', (tmp_path / "r/report.html").read_text(), re.DOTALL)[1]
    node = ["node", "--input-type=module", "--eval", UNPACK]
    games = json.loads(subprocess.check_output(node, input=packed.encode(), cwd=ROOT))
    assert len(games) == 2
    for record, frames in zip(records, games):
        request = urllib.request.Request(
            f"http://127.0.0.1:{server.port}/api/states", json.dumps(record).encode()
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            answer = json.load(response)
        keys = ["board", "macro_board", "active_macro", "numbers", "vanishing", "last_move", "current_turn"]
        expected = [[state.get(key) for key in keys] for state in [answer["start"], *answer["states"]]]
        assert [[frame["snapshot"].get(key) for key in keys] for frame in frames] == expected
        if record["variant"].startswith("ultimate"):
            legal = [sorted(state["valid_actions"]) for state in [answer["start"], *answer["states"]]]
            assert [sorted(frame["snapshot"]["valid_actions"]) for frame in frames] == legal
        assert [frame["ms"] for frame in frames[1:]] == record["times_ms"]


def test_the_report_runs_in_a_browser_by_itself(tmp_path):
    uttt(
        "match", "<i>ada=random", "bob=first", "--games", 4, "--concurrency", 1, "--out", tmp_path, *UNHURRIED
    )
    moves = len(json.loads((tmp_path / "games.jsonl").read_text().splitlines()[0])["moves"])
    flags = (
        "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update"
    )
    chromium = [os.environ.get("CHROMIUM", "chromium"), *flags.split(), f"--user-data-dir={tmp_path}/profile"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        chromium.append("--no-sandbox")
    page = subprocess.check_output(
        [*chromium, "--dump-dom", (tmp_path / "report.html").as_uri()], timeout=120
    )
    for text in ["<canvas", "<bdi>&lt;i&gt;ada</bdi>", " of 4<", f"Move {moves} of {moves}:"]:
        assert text in page.decode()
    assert b"<i>" not in page.replace(b'title="<i>', b"")
