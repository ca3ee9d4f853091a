"""The command that comes with the package, its first bot, and the examples."""

import ast
import json
import os
import shlex
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest
from manual import PAGES, blocks, uses_the_package
from support import ROOT, TIMEOUT

import uttt

LONG_CLOCK = ("--move-ms", 60_000)


def match(cli, script, opponent, games):
    """The share of the points that `script` takes, with no fault."""
    printed = cli(
        "match", f"bot=run:python '{script}' --seed 1", opponent, "--games", games, "--json", *LONG_CLOCK
    )
    bot = next(player for player in json.loads(printed)["players"] if player["name"] == "bot")
    assert bot["faults"] == 0
    return (bot["wins"] + bot["draws"] / 2) / games


def test_it_serves_the_page_and_also_runs_as_a_module(server):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(f"http://127.0.0.1:{server.port}/", timeout=TIMEOUT) as page:
        assert b'<script type="module"' in page.read()
    printed = subprocess.check_output([sys.executable, "-m", "uttt", "--version"], text=True)
    assert printed == f"uttt {uttt.__version__}\n"


@pytest.mark.parametrize("name", ["my_bot", "João bot.py", "mcts"])
def test_the_commands_that_new_prints_work(cli, name):
    commands = [shlex.split(line) for line in cli("new", name).splitlines() if "  uttt" in line]
    source = Path(name.removesuffix(".py") + ".py").read_text()
    assert len(source.splitlines()) < 10
    assert [words[:2] for words in commands] == [["uttt", "check"], ["uttt", "rate"], ["uttt", "match"]]
    cli(*commands[0][1:], *LONG_CLOCK)
    for command in commands[1:]:
        assert json.loads(cli(*command[1:], "--games", 2, "--json", *LONG_CLOCK))["games"] == 2


def test_new_overwrites_nothing_and_hides_no_module(cli):
    Path("mine.py").write_text("work")
    assert "mine.py is there already" in cli("new", "mine", status=1)
    assert Path("mine.py").read_text() == "work"
    for name in ("uttt", "random", "json"):
        assert f"would hide Python's module {name}" in cli("new", name, status=2)
    assert "no name for a bot" in cli("new", "a;b", status=2)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(map(uses_the_package, blocks(page, "python")))]
)
def test_the_python_in_the_docs_runs(cli, page):
    cli("match", "random", "first", "--games", 2, "--out", "results", *LONG_CLOCK)
    for block in filter(uses_the_package, blocks(page, "python")):
        if "uttt.run(" in block:
            Path("bot.py").write_text(block, "utf-8")
            assert match(cli, "bot.py", "random", 10) > 0.5
        else:
            exec(block, {})


def test_the_mcts_example_beats_a_level(cli):
    assert match(cli, ROOT / "examples/mcts.py", "level:3", 6) > 0.8


def test_the_net_of_the_example_learns_and_then_plays(cli):
    # Its clock counts the rounds, so that it trains as much on any machine.
    program = f"""
import itertools, numpy, runpy, types, uttt
uttt.rate = lambda bot, rate=uttt.rate, **flags: rate(bot, **{{**flags, "games": 2}})
example = runpy.run_path({str(ROOT / "examples/zero.py")!r})
clock = types.SimpleNamespace(monotonic=itertools.count().__next__)
example["train"].__globals__.update(time=clock, GAMES=64, STEPS=60)
example["train"](20 / 60)
# Untrained, its values correlate with the results by under 0.1, and trained by about 0.4.
data = uttt.alphazero.best_play(400, iterations=10, seed=1)
assert numpy.corrcoef(example["evaluate"](data.observations, data.masks)[1], data.values)[0, 1] > 0.25
"""
    # Further threads only spin on so small a net, and slow the tests that run beside this.
    env = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    printed = subprocess.check_output([sys.executable, "-c", program], env=env, text=True)
    assert len(printed.splitlines()) == 11
    assert match(cli, ROOT / "examples/zero.py", "level:3", 6) > 0.8


def test_the_stubs_describe_the_module():
    subprocess.run([sys.executable, "-m", "mypy.stubtest", "uttt._native"], check=True)
    for stub in ast.parse(Path(uttt.__file__).with_name("_native.pyi").read_text()).body:
        if isinstance(stub, ast.ClassDef) and stub.name in uttt.__all__:
            real = getattr(uttt, stub.name)
            members = [it for it in stub.body if isinstance(it, ast.FunctionDef) and it.name[0] != "_"]
            for node, thing in [(stub, real)] + [(it, getattr(real, it.name)) for it in members]:
                assert thing.__doc__.startswith(ast.get_docstring(node))
