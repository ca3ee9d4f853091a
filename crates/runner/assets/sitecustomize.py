"""Lets pdb use the terminal in a CodinGame bot, whose standard input and output carry the game."""

import cmd
import os
import sys
from typing import IO, Any

_ASKED_FILE = os.path.join(os.path.dirname(__file__), "asked")
_init_prompt = cmd.Cmd.__init__


def _init_on_terminal(
    self: cmd.Cmd, completekey: str = "tab", stdin: "IO[str] | None" = None, stdout: "IO[str] | None" = None
) -> None:
    keyboard = stdin or open("CONIN$" if os.name == "nt" else "/dev/tty")  # noqa: SIM115
    _init_prompt(self, completekey, keyboard, stdout or sys.stderr)
    self.use_rawinput = False


def _break_once_asked(*_args: Any, **_options: Any) -> None:
    """Does nothing while the bot is told its earlier turns."""
    if os.path.exists(_ASKED_FILE):
        import pdb

        pdb.Pdb().set_trace(sys._getframe(1))


setattr(cmd.Cmd, "__init__", _init_on_terminal)  # noqa: B010
if "PYTHONBREAKPOINT" not in os.environ:
    sys.breakpointhook = _break_once_asked
