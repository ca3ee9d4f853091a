"""Lets a script in this folder say ``from agents.base_agent import BaseUTTTAgent``.

Python searches the script's own folder, not the one above it, so there ``agents`` is this file.
With a ``__path__`` it stands in for the package.
"""

import os

__path__ = [os.path.dirname(os.path.abspath(__file__))]
