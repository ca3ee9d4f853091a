"""AlphaZero with numpy alone: a small net learns from nothing, by playing itself.

python examples/zero.py train [MINUTES]
uttt rate "run:python examples/zero.py"
"""

from __future__ import annotations

import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

import uttt
from uttt import alphazero

WEIGHTS = Path("zero.npz")
# The first layer reads each of the nine small boards. The last gives a logit for each action, and the value.
SHAPES = [(9 * 6, 32), (9 * 32, 128), (128, 81 + 1)]
GAMES, SIMULATIONS, ROUNDS_KEPT, STEPS, BATCH, LEARNING_RATE = 256, 24, 6, 200, 256, 0.002

rng = np.random.default_rng(1)
weights = [rng.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for shape in SHAPES]
biases = [np.zeros(shape[1], np.float32) for shape in SHAPES]
net = [*weights, *biases]


def forward(observations: Any, masks: Any) -> tuple[Any, Any, list[Any]]:
    """The priors, the values, and each layer's input."""
    inputs = [observations.reshape(-1, 3, 3, 3, 18).swapaxes(2, 3).reshape(-1, 54).astype(np.float32)]
    for weight, bias, following in zip(weights, biases, weights[1:]):
        inputs.append(np.maximum(inputs[-1] @ weight + bias, 0).reshape(-1, len(following)))
    outputs = inputs[-1] @ weights[-1] + biases[-1]
    priors = np.exp(outputs[:, :-1].clip(-30, 30)) * masks
    return priors / priors.sum(1, keepdims=True), np.tanh(outputs[:, -1]), inputs


def evaluate(observations: Any, masks: Any) -> tuple[Any, Any]:
    return forward(observations, masks)[:2]


def gradients(observations: Any, masks: Any, policies: Any, targets: Any) -> list[Any]:
    """Those of the cross-entropies of the policy and the value, for each part of `net`."""
    priors, values, inputs = forward(observations, masks)
    errors = [np.column_stack([priors - policies, 2 * (values - targets)]) / len(masks)]
    for weight, layer, bias in zip(weights[:0:-1], inputs[:0:-1], biases[-2::-1]):
        errors.insert(0, (errors[0] @ weight.T * (layer > 0)).reshape(-1, len(bias)))
    return [layer.T @ error for layer, error in zip(inputs, errors)] + [error.sum(0) for error in errors]


def train(minutes: float) -> None:
    means, squares = ([np.zeros_like(part) for part in net] for _ in range(2))
    rounds: list[Any] = []
    start, games, done, tenths = time.monotonic(), 0, 0.0, 0
    print("Minutes    Games  Rating, from 40 games. Level 5 has 1250, and level 6 has 1530")
    while done < 1:
        data = alphazero.self_play(evaluate, GAMES, SIMULATIONS, seed=games)
        games += GAMES
        # A net soon learns a game's result by heart, so it mostly learns what the search expected.
        targets = 0.1 * data.results + 0.9 * data.estimates
        rounds = [(data.observations, data.masks, data.policies, targets), *rounds][:ROUNDS_KEPT]
        arrays = [np.concatenate(each) for each in zip(*rounds)]
        for step in range(STEPS):
            rows = rng.integers(len(arrays[0]), size=BATCH)
            batch = alphazero.symmetries(*(each[rows] for each in arrays), image=step % 8)
            for part, gradient, mean, square in zip(net, gradients(*batch), means, squares):  # Adam
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient**2 - square)
                part -= LEARNING_RATE * (1 - done) * mean / np.sqrt(square + 1e-12)
        done = (time.monotonic() - start) / 60 / minutes
        if int(10 * done) > tenths:
            tenths = int(10 * done)
            np.savez(WEIGHTS, *net)
            rating = uttt.rate(alphazero.Bot(evaluate, 400), games=40, quiet=True).rating
            print(f"{done * minutes:7.1f} {games:8,} {rating:7.0f} {'#' * round(rating / 40)}", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["train"]:
        train(float(sys.argv[2]) if sys.argv[2:] else 10)
    elif WEIGHTS.exists():
        for part, saved in zip(net, np.load(WEIGHTS).values()):
            part[...] = saved
        uttt.run(alphazero.Bot(evaluate, simulations=400))
    else:
        sys.exit(f"error: there is no {WEIGHTS} here. Make it with: python {sys.argv[0]} train")
