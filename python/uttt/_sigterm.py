"""SIGTERM as Ctrl-C, for a bot's own process and not for the workers that it forks."""

from __future__ import annotations

import contextlib
import os
import signal
import threading
from collections.abc import Iterator
from types import FrameType

# Whether this thread has blocked the signal for a fork.
_forking = threading.local()


def _interrupt(number: int, frame: FrameType | None) -> None:
    raise KeyboardInterrupt


@contextlib.contextmanager
def sigterm_as_ctrl_c() -> Iterator[None]:
    """A bot that is killed outright would have its seat held for it, and keep its opponent waiting."""
    is_main = threading.current_thread() is threading.main_thread()
    if is_main and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
        signal.signal(signal.SIGTERM, _interrupt)
    try:
        yield
    finally:
        if is_main:
            _remove_handler()


def _remove_handler() -> None:
    if signal.getsignal(signal.SIGTERM) is _interrupt:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _before_fork() -> None:
    """Python would drop a signal that reached the child before its handler is removed."""
    is_ours = signal.getsignal(signal.SIGTERM) is _interrupt
    _forking.blocks = is_ours and signal.SIGTERM not in signal.pthread_sigmask(
        signal.SIG_BLOCK, [signal.SIGTERM]
    )


def _after_fork() -> None:
    if _forking.blocks:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])


def _in_child() -> None:
    _remove_handler()
    _after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_in_child)
