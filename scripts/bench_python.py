"""The Python package beside OpenSpiel's Python API, by CPU time: pip install ".[rl]" open_spiel"""

from __future__ import annotations

import random
import statistics
import time
from collections.abc import Callable
from typing import Any

import pyspiel
from open_spiel.python import rl_environment

import uttt
from uttt import envs

GAME = "ultimate_tic_tac_toe"
ROUNDS = 7
DEPTH = 6


def our_leaves(position: uttt.Position, depth: int) -> int:
    if depth == 0:
        return 1
    count = 0
    for move in position.moves():
        position.push(move)
        count += our_leaves(position, depth - 1)
        position.pop()
    return count


def their_leaves(state: Any, depth: int) -> int:
    if depth == 0:
        return 1
    count = 0
    for action in state.legal_actions():
        count += their_leaves(state.child(action), depth - 1)
    return count


def our_walk() -> int:
    position = uttt.Position()
    position.push((4, 4))
    return our_leaves(position, DEPTH)


def their_walk() -> int:
    # There a free move is two actions: a board, and then a cell.
    return their_leaves(pyspiel.load_game(GAME).new_initial_state().child(4).child(4), DEPTH)


def our_steps() -> int:
    batch = envs.Batch(4096, seed=1)
    batch.reset()
    for _ in range(500):
        batch.step(batch.sample())
    return 500 * len(batch)


def their_steps() -> int:
    environment = rl_environment.Environment(GAME)
    step = environment.reset()
    for _ in range(20_000):
        if step.last():
            step = environment.reset()
        step = environment.step([random.choice(step.observations["legal_actions"][step.current_player()])])
    return 20_000


def rate(work: Callable[[], int]) -> float:
    start = time.process_time()
    return work() / (time.process_time() - start)


def compare(name: str, ours: Callable[[], int], theirs: Callable[[], int]) -> None:
    rounds = [(rate(ours), rate(theirs)) for _ in range(ROUNDS)]
    our_rate, their_rate = map(statistics.median, zip(*rounds))
    ratios = sorted(a / b for a, b in rounds)
    print(
        f"{name} a second: {our_rate:,.0f} against {their_rate:,.0f}. "
        f"Ratio {statistics.median(ratios):.1f} ({ratios[0]:.1f} to {ratios[-1]:.1f})"
    )


if __name__ == "__main__":
    compare("Leaves", our_walk, their_walk)
    compare("Steps", our_steps, their_steps)
    playouts = rate(lambda: sum(uttt.Position().playouts(1_000_000)))
    print(f"Playouts a second: {playouts:,.0f}")
