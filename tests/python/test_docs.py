"""The WebSocket agents in the docs play real games, behind a proxy and with an old websockets too."""

import re
import sys
from pathlib import Path

import pytest
from support import ON_THE_BOARD, ROOT, binary

OLD_WEBSOCKETS = Path(sys.prefix) / "old"
PROXIED = {"http_proxy": "nonsense", "https_proxy": "nonsense", "no_proxy": "", "NO_PROXY": ""}


@pytest.mark.parametrize("env", [PROXIED, {"PYTHONPATH": str(OLD_WEBSOCKETS)}], ids=["proxy", "old"])
@pytest.mark.parametrize("page", ["protocol.md", "writing-a-bot.md"])
def test_the_agent_on_the_page_finishes_games(server, spawn, page, env):
    assert OLD_WEBSOCKETS.is_dir(), "scripts/test python installs it"
    programs = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"), re.M | re.S)
    (program,) = (program for program in programs if "import uttt" not in program)
    agent = spawn(sys.executable, "-c", program, env={"UTTT_SERVER": server.url, **env})
    dummy = spawn(binary("dummy"), "--server", server.url, "--delay-ms", 0, "--games", 2)
    assert dummy.wait() == 0
    assert len(re.findall(ON_THE_BOARD, dummy.output)) == 2, agent.output


def test_a_command_for_any_shell_has_nothing_that_powershell_lacks():
    """Commands for a POSIX shell alone are marked `bash`."""
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    blocks = re.findall(
        r"^ *```sh\n(.*?)^ *```", "".join(page.read_text("utf-8") for page in pages), re.M | re.S
    )
    posix_only = r"^ *(?:\w+=|export |sudo ).*|.*(?:&&|\$\(|<|\\$|&$|python3).*"
    assert len(blocks) > 20
    assert re.findall(posix_only, "".join(blocks), re.M) == []
