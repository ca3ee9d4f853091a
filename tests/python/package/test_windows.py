"""What only Windows does differently: Job Objects, its console's Ctrl-C, and how it names programs."""

import ctypes
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import until

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="it is for Windows")

LONG_CLOCK = ("--move-ms", 60_000)

# Its child leaves an orphan, outside the console. It moves once there is a file called "open".
PARENT = """
import os, subprocess, sys, time, uttt

def note(text):
    with open("notes", "a") as file:
        print(text, file=file)

class Bot(uttt.Agent):
    def choose(self, turn):
        open("asked", "w").close()
        while not os.path.exists("open"):
            time.sleep(0.01)
        return turn.position.moves()[0]

note(os.getpid())
if sys.argv[1:] == ["orphan"]:
    time.sleep(600)
elif sys.argv[1:] == ["child"]:
    subprocess.Popen([sys.executable, __file__, "orphan"], creationflags=subprocess.DETACHED_PROCESS)
else:
    subprocess.run([sys.executable, __file__, "child"])
    while len(open("notes").readlines()) < 3:
        time.sleep(0.01)
    uttt.run(Bot())
"""

# Ctrl-C goes to everything on a console, so a program is run on one of its own, by this.
CONSOLE = """
import ctypes, os, signal, subprocess, sys, threading

def press():
    for _ in sys.stdin:
        ctypes.windll.kernel32.GenerateConsoleCtrlEvent(0, 0)

ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
signal.signal(signal.SIGINT, lambda *_: None)
program = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=sys.stdout, stderr=sys.stderr)
threading.Thread(target=press, daemon=True).start()
os._exit(program.wait())
"""


def survivors():
    def is_running(process):
        synchronize, timed_out = 0x100000, 0x102
        handle = ctypes.windll.kernel32.OpenProcess(synchronize, False, process)
        return bool(handle) and ctypes.windll.kernel32.WaitForSingleObject(handle, 0) == timed_out

    return sum(is_running(int(process)) for process in Path("notes").read_text().split())


@pytest.fixture
def match(command):
    Path("bot.py").write_text(PARENT)
    return [command, "match", "run:python bot.py", "random", "--concurrency", 1, "--out", "m", *LONG_CLOCK]


@pytest.fixture
def on_console(spawn):
    """Starts a program, to which each line that is typed is a Ctrl-C."""
    return lambda *words: spawn(
        sys.executable, "-c", CONSOLE, *words, cwd=".", creationflags=subprocess.CREATE_NO_WINDOW
    )


@pytest.mark.parametrize("is_killed", [False, True])
def test_no_descendant_outlives_the_run(spawn, match, is_killed):
    run = spawn(*match, "--games", 2, cwd=".")
    until(Path("asked").exists, lambda: run.output)
    assert survivors() == 2
    if is_killed:
        run.stop()
    else:
        Path("open").touch()
        assert run.wait() == 0
    until(lambda: survivors() == 0)


@pytest.mark.parametrize(("presses", "kept"), [(1, 1), (2, 0)])
def test_one_ctrl_c_finishes_the_running_game_and_a_second_drops_it(on_console, match, presses, kept):
    run = on_console(*match)
    until(Path("asked").exists, lambda: run.output)
    run.type("")
    run.expect("Ctrl-C again")
    if presses == 1:
        Path("open").touch()
    else:
        run.type("")
    assert run.wait() == 1
    games = [json.loads(line) for line in "".join(map(Path.read_text, Path().glob("m/*.jsonl"))).splitlines()]
    assert [game.get("fault") for game in games] == [None] * kept
    until(lambda: survivors() == 0)


def test_ctrl_c_stops_a_bot_and_a_server(on_console, command):
    server = on_console(command, "serve", "--listen", "127.0.0.1:0", "--db", "games.db")
    port = server.expect(r"listening on http://127\.0\.0\.1:(\d+)\s")[1]
    script = "import uttt; uttt.run(uttt.player('random'))"
    bot = on_console(sys.executable, "-c", script, "--server", f"127.0.0.1:{port}")
    bot.expect("Playing ultimate")
    for program in (bot, server):
        program.type("")
        assert program.wait() == 0, program.output


def test_a_rosters_programs_are_found_in_their_own_folders(cli, command):
    Path("O'Neill/my bots").mkdir(parents=True)
    for place in ("O'Neill/bot.exe", "O'Neill/my bots/bot.exe"):
        shutil.copy(command, place)
    Path("O'Neill/start.bat").write_text("@bot.exe %*\n")
    programs = [
        "./bot",
        r".\bot.exe",
        "bot",
        r'"my bots\bot.exe"',
        r"'.\my bots\bot'",
        r"..\O'Neill\bot",
        "start.bat",
    ]
    lines = [f"{program} stdio first" for program in programs]
    lines += [r"""cmd /c '"my bots\bot.exe" stdio "first" 2>nul'""", r'cmd /c "my bots\bot.exe" stdio first']
    rows = [f"b{index}\tstdio:{line}\tO'Neill" for index, line in enumerate(lines)]
    Path("class.tsv").write_text("\n".join(["name\tplayer\tfolder", *rows]))
    flags = ("--gauntlet", "random", "--games", 2, "--no-sandbox", "--json", *LONG_CLOCK)
    summary = json.loads(cli("tournament", "random", "--roster", "class.tsv", *flags))
    assert [player["faults"] for player in summary["players"]] == [0] * 10


def test_a_failure_is_explained_in_windows_terms(cli):
    Path("my bot.py").write_text(
        "import ctypes\nprint('\\u2192')\nctypes.windll.kernel32.ExitProcess(0xC0000005)"
    )
    for player, says in [
        ("run:python my bot.py", "needs quotes: write 'my bot.py'"),
        ("run:'my bot.py'", "it needs its interpreter: write python"),
        ('run:python "my bot.py"', "0xC0000005 (a bad memory access)"),
        ("run:python 'my bot.py'", "\u2192"),
        (r"run:.\none", "there is no such file in"),
    ]:
        assert says in cli("check", player, status=1)
