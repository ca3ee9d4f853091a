"""Play on the server from the keyboard: ``python agents/manual_agent.py``."""

from __future__ import annotations

import asyncio
import contextlib
import re
from typing import Any

from agents.base_agent import BaseUTTTAgent

Keys = dict[tuple[int, int], int]


class ManualUTTTAgent(BaseUTTTAgent):
    """Draws the board and asks for each move."""

    async def deliberate(
        self, board: list[list[int]], macro_board: Any, active_macro: Any, valid_actions: list[list[int]]
    ) -> list[int]:
        legal = [(x, y) for x, y in valid_actions]
        picking = self.server_state.get("phase") == "send"
        keys: Keys = {}
        if picking:
            keys = {(x, y): y // 3 * 3 + x // 3 + 1 for x, y in legal}
        elif active_macro or len(board) == len(board[0]) == 3:
            keys = {(x, y): y % 3 * 3 + x % 3 + 1 for x, y in legal}
        wanted = "board for your opponent" if picking else "move"
        forms = "1-9 or x,y" if keys else "x,y"
        print(f"\n{draw(board, macro_board, self.server_state.get('numbers'), legal, keys)}")
        while True:
            line = ask(f"{'.XO'[self.player_id or 0]}, your {wanted} ({forms}): ")
            if cell := read_move(line, legal, keys):
                return list(cell)
            x, y = legal[0]
            print(f"{line!r} is not a legal move. Type {forms} of a cell in brackets, such as {x},{y}.")


def ask(prompt: str) -> str:
    try:
        line = input(prompt).strip()
    except EOFError:
        line = "quit"
    except UnicodeDecodeError:
        line = ""
    if line.lower() in ("quit", "q", "exit"):
        print()
        raise SystemExit(0)
    return line


def read_move(line: str, legal: list[tuple[int, int]], keys: Keys) -> tuple[int, int] | None:
    if pair := re.fullmatch(r"[(\[]?\s*(\d{1,2})\s*[, ]\s*(\d{1,2})\s*[)\]]?", line):
        cell = (int(pair[1]), int(pair[2]))
        return cell if cell in legal else None
    return next((cell for cell, key in keys.items() if str(key) == line), None)


def draw(
    board: list[list[int]], macro_board: Any, numbers: Any, legal: list[tuple[int, int]], keys: Keys
) -> str:
    """The board under its coordinates, with each legal cell in brackets."""

    def text(x: int, y: int) -> str:
        if (x, y) in legal:
            return f"[{keys.get((x, y), ' ')}]"
        if macro_board and (closed := macro_board[y // 3][x // 3]):
            return ".XO="[closed]
        return ".XO"[board[y][x]] + (str(numbers[y][x] or "") if numbers else "")

    def line(label: object, cells: list[str]) -> str:
        width = 5 if numbers else 3
        gaps = [" | " if macro_board and x in (3, 6) else "" for x in range(len(cells))]
        return f"{label:>3} " + "".join(gaps[x] + cell.center(width) for x, cell in enumerate(cells))

    columns = range(len(board[0]))
    lines = [line("y\\x", [str(x) for x in columns])]
    for y in range(len(board)):
        if macro_board and y in (3, 6):
            lines.append("    " + "-+-".join(["-" * 9] * 3))
        lines.append(line(y, [text(x, y) for x in columns]))
    return "\n".join(lines)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(ManualUTTTAgent().run())
