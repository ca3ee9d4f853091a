"""An agent that plays at random: ``python agents/dummy_agent.py``. Copy it to start your own."""

from __future__ import annotations

import asyncio
import contextlib
import random
from typing import Any

from agents.base_agent import BaseUTTTAgent


class DummyUTTTAgent(BaseUTTTAgent):
    """Picks any legal move, slowly enough to be watched."""

    async def deliberate(
        self, board: list[list[int]], macro_board: Any, active_macro: Any, valid_actions: list[list[int]]
    ) -> list[int]:
        # With a clock, the game is more likely a test than a show.
        if self.server_state.get("time_left_ms") is None:
            await asyncio.sleep(0.5)
        return random.choice(valid_actions)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(DummyUTTTAgent().run())
