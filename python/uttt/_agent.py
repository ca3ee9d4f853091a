"""A bot, and the loop that plays it on a server."""

from __future__ import annotations

import abc
import contextlib
import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from uttt._code import describe
from uttt._native import Player, Seat, Turn
from uttt._param import AgentType, declarations, flags_help, set_values, take_flags, used
from uttt._sigterm import sigterm_as_ctrl_c


class Agent(abc.ABC, metaclass=AgentType):
    """A bot: subclass it, write :meth:`choose`, and hand an instance to :func:`run`.

    Each :class:`Param` of the class is a keyword of its constructor.
    """

    if TYPE_CHECKING:

        def __init__(self, **params: float) -> None: ...

    @abc.abstractmethod
    def choose(self, turn: Turn) -> Sequence[int]:
        """Returns one of ``turn.position.moves()``, of which there is at least one.

        It may block for as long as the clock allows: the connection is looked after meanwhile.
        """


def run(agent: Agent | Player, args: Sequence[str] | None = None) -> None:
    """Plays until the games asked for are done, the series ends, or Ctrl-C is pressed.

    It waits for a server that is not up, and takes its seat back after a drop. In a league, the version is
    by default the start of a digest of the script, the modules that it imports from its own folder, and its
    own arguments. So a changed bot gets a rating of its own.

    Args:
        agent: The bot, or a built-in player.
        args: Flags such as ``["--name", "ada"]``; ``--help`` lists them. By default, the script's own.

    Raises:
        SystemExit: With 2 for wrong flags, and with 1 if the server refuses the bot.
    """
    if isinstance(agent, type):
        raise TypeError(f"run() takes an instance: write uttt.run({agent.__name__}())")
    if not callable(getattr(agent, "choose", None)):
        raise TypeError(f"run() takes a uttt.Agent, which has a method choose(turn), not {agent!r}")
    if isinstance(args, str):
        raise TypeError(f"args is a list of words, as in {args.split()}")
    if args is None:
        # In a notebook the arguments are the kernel's.
        args = [] if "ipykernel" in sys.modules else sys.argv[1:]
    values, args = take_flags(agent, [str(word) for word in args])
    bot = _with_values(agent, values)
    argv = [sys.argv[0] if sys.argv else "bot", *args]
    seat = Seat(argv, lambda: describe(bot), declarations(bot), flags_help(bot))
    process = os.getpid()
    try:
        with contextlib.suppress(KeyboardInterrupt), sigterm_as_ctrl_c():
            while turn := seat.next_turn():
                _answer(seat, bot, turn)
    finally:
        # A forked worker that exits comes here too, and has no client to wait for.
        if os.getpid() == process:
            seat.leave()


def _with_values(agent: Agent | Player, values: dict[str, float]) -> Agent | Player:
    if used(agent).isdisjoint(values):
        if values:
            set_values(agent, values)
        return agent
    # It may have filled a table from the old values.
    from uttt._copies import Copier

    copied: Agent = Copier(agent).copy(values)
    return copied


def _answer(seat: Seat, agent: Agent | Player, turn: Turn) -> None:
    # Taken now, because a search may fail with moves still pushed.
    position = turn.position.copy()
    try:
        seat.answer(agent.choose(turn))
    except Exception as error:
        seat.note_crash(f"{type(error).__name__}: {error}".removesuffix(": "))
        print(f"choose() failed in uttt.{position!r}", file=sys.stderr, flush=True)
        raise
