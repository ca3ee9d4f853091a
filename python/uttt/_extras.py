"""The libraries that only some modules need."""

from __future__ import annotations

import importlib


def require(library: str, user: str) -> None:
    """Imports ``library``, or says how to get it for the module ``user``."""
    try:
        importlib.import_module(library)
    except ModuleNotFoundError as missing:
        advice = f'{user} needs the extra "rl", or: pip install {library}'
        raise ModuleNotFoundError(f"{missing}. {advice}", name=missing.name) from None
