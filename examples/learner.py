"""A small net that learns to judge positions by playing itself in uttt.envs.Batch. It needs only numpy.

python examples/learner.py train
uttt match "run:python examples/learner.py" random
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import uttt
from uttt import envs

WEIGHTS = Path("learner.npz")
GAMES_AT_ONCE = 512
HIDDEN = 128
LEARNING_RATE = 0.002

Array = NDArray[np.float32]


def features(observations: NDArray[np.int8]) -> Array:
    return observations.reshape(len(observations), -1).astype(np.float32)


def forward(net: dict[str, Array], inputs: Array) -> tuple[Array, Array]:
    """The hidden layer, and each position's expected result for the side to move."""
    hidden = np.maximum(inputs @ net["hidden"] + net["bias"], 0)
    return hidden, hidden @ net["output"]


def gradients(net: dict[str, Array], inputs: Array, targets: Array) -> dict[str, Array]:
    """Those of the mean squared error."""
    hidden, values = forward(net, inputs)
    errors = (values - targets) / len(inputs)
    hidden_errors = np.outer(errors, net["output"]) * (hidden > 0)
    return {"hidden": inputs.T @ hidden_errors, "bias": hidden_errors.sum(0), "output": errors @ hidden}


def train(steps: int, seed: int) -> dict[str, Array]:
    """Temporal-difference learning: a position is worth the game's result, or what the next one is worth."""
    rng = np.random.default_rng(seed)
    batch = envs.Batch(GAMES_AT_ONCE, seed=seed)
    inputs = features(batch.reset()[0])
    shapes = {"hidden": (inputs.shape[1], HIDDEN), "bias": (HIDDEN,), "output": (HIDDEN,)}
    net = {name: rng.normal(0, 0.02, shape).astype(np.float32) for name, shape in shapes.items()}
    mean_squares = {name: np.zeros_like(weights) for name, weights in net.items()}
    for step in range(steps):
        observations, _, rewards, done = batch.step(batch.sample())
        next_inputs = features(observations)
        # The next position is seen from the other side.
        targets = np.where(done, rewards, -forward(net, next_inputs)[1])
        for name, gradient in gradients(net, inputs, targets).items():
            # RMSProp, at a rate that falls to 0.
            mean_squares[name] += 0.01 * (gradient**2 - mean_squares[name])
            net[name] -= LEARNING_RATE * (1 - step / steps) * gradient / np.sqrt(mean_squares[name] + 1e-8)
        inputs = next_inputs
        if (step + 1) % 1000 == 0:
            print(f"step {step + 1} of {steps}", flush=True)
    return net


class Learner(uttt.Agent):
    """Plays the move that leaves the opponent the worst position."""

    def __init__(self, net: dict[str, Array]) -> None:
        self.net = net

    def choose(self, turn: uttt.Turn) -> uttt.Move:
        moves = turn.position.moves()
        positions = [turn.position.after(move) for move in moves]
        _, values = forward(self.net, features(np.stack([envs.observe(each) for each in positions])))
        values[[each.winner == turn.position.to_move for each in positions]] = -np.inf
        return moves[int(values.argmin())]


if __name__ == "__main__":
    if sys.argv[1:2] == ["train"]:
        parser = argparse.ArgumentParser(prog="learner.py train")
        parser.add_argument("--steps", type=int, default=20_000)
        parser.add_argument("--seed", type=int, default=1)
        options = parser.parse_args(sys.argv[2:])
        np.savez(WEIGHTS, allow_pickle=False, **train(options.steps, options.seed))
        print(f"Wrote {WEIGHTS}")
    elif WEIGHTS.exists():
        uttt.run(Learner(dict(np.load(WEIGHTS))))
    else:
        sys.exit(f"error: there is no {WEIGHTS} here. Make it with: python {sys.argv[0]} train")
