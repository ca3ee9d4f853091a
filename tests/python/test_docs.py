"""The WebSocket agents in the docs play real games, behind a proxy and with an old websockets too."""

import re
import sys
from pathlib import Path

import pytest
from manual import PAGES, blocks, uses_the_package
from support import ON_THE_BOARD, binary

OLD_WEBSOCKETS = Path(sys.prefix) / "old"
PROXIED = {"http_proxy": "nonsense", "https_proxy": "nonsense", "no_proxy": "", "NO_PROXY": ""}

# The blocks that import uttt are run by package/test_command.py.
AGENTS = {
    f"{page}-{number}": block
    for page in PAGES
    for number, block in enumerate(blocks(page, "python"))
    if not uses_the_package(block)
}
assert len(AGENTS) >= 2


@pytest.mark.parametrize("env", [PROXIED, {"PYTHONPATH": str(OLD_WEBSOCKETS)}], ids=["proxy", "old"])
@pytest.mark.parametrize("program", AGENTS.values(), ids=AGENTS)
def test_the_agent_on_the_page_finishes_games(server, spawn, program, env):
    assert OLD_WEBSOCKETS.is_dir(), "scripts/test python installs it"
    agent = spawn(sys.executable, "-c", program, env={"UTTT_SERVER": server.url, **env})
    dummy = spawn(binary("dummy"), "--server", server.url, "--delay-ms", 0, "--games", 2)
    assert dummy.wait() == 0
    assert len(re.findall(ON_THE_BOARD, dummy.output)) == 2, agent.output


def test_a_command_for_any_shell_has_nothing_that_powershell_lacks():
    """Commands for a POSIX shell alone are marked `bash`."""
    scripts = [block for page in PAGES for block in blocks(page, "sh")]
    posix_only = r"^ *(?:\w+=|export |sudo ).*|.*(?:&&|\$\(|<|\\$|&$|python3).*"
    assert len(scripts) > 20
    assert re.findall(posix_only, "".join(scripts), re.M) == []
