"""The Python programs in the docs play real games."""

import re
import sys

import pytest
from support import ON_THE_BOARD, ROOT, binary


@pytest.mark.parametrize("page", ["protocol.md", "writing-a-bot.md"])
def test_the_agent_on_the_page_finishes_games(server, spawn, page):
    (program,) = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"), re.M | re.S)
    assert len(program.splitlines()) <= 20
    agent = spawn(sys.executable, "-c", program, env={"UTTT_SERVER": server.url})
    dummy = spawn(binary("dummy"), "--server", server.url, "--delay-ms", 0, "--games", 2)
    assert dummy.wait() == 0
    assert len(re.findall(ON_THE_BOARD, dummy.output)) == 2, agent.output
