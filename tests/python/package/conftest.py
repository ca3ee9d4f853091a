"""These tests are of the installed package, and of the command that came with it."""

import os
import shutil
import subprocess
import sysconfig

import pytest
from support import TIMEOUT

SCRIPTS = sysconfig.get_path("scripts")


@pytest.fixture
def command():
    found = shutil.which("uttt", path=SCRIPTS)
    assert found, "the package is not installed: scripts/test python installs it"
    return found


@pytest.fixture(autouse=True)
def as_a_user(monkeypatch, tmp_path):
    """Away from the checkout, with the environment activated."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", SCRIPTS + os.pathsep + os.environ["PATH"])


@pytest.fixture
def cli(command):
    """`cli(*arguments)` runs the command, and returns its output. `status` is the one that it must have."""

    def run(*arguments, status=0):
        words = [command, *map(str, arguments)]
        done = subprocess.run(words, capture_output=True, encoding="utf-8", timeout=5 * TIMEOUT)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout if status == 0 else done.stdout + done.stderr

    return run
