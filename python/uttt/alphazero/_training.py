"""Arrays to train a net on."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from uttt import _native
from uttt._arrays import PLAYABLE, Flags, Floats, Integers, Observations, action_bytes, observations_and_masks
from uttt.alphazero._net import Evaluate, Net, whole
from uttt.alphazero._search import EXPLORATION, MEMORY_MB, SELECTION, Selection


@dataclass(frozen=True, eq=False, repr=False)
class Data:
    """A row for each position in which an action was played, game after game."""

    observations: Observations
    masks: Flags
    policies: Floats
    """The priors to learn. Each row sums to 1."""
    values: Floats
    """The values to learn: ``results`` from :func:`self_play`, and ``estimates`` from :func:`best_play`."""
    results: Floats
    """How the game ended for the side to move: 1, 0 or -1."""
    estimates: Floats
    """What the search expected for the side to move."""
    actions: Integers
    """What was played."""
    games: Integers
    """The number of the game, from 0."""

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        return f"<Data of {len(self)} positions>"


def _data(arrays: list[bytearray], variant: str, *, learns_results: bool) -> Data:
    observations, masks = observations_and_masks(arrays[0], _native.observation_shape(variant))
    policies, results, estimates = (np.frombuffer(each, np.float32) for each in arrays[1:4])
    actions, games = (np.frombuffer(each, np.int64) for each in arrays[4:])
    values = (results if learns_results else estimates).copy()
    return Data(
        observations, masks, policies.reshape(masks.shape), values, results, estimates, actions, games
    )


def self_play(
    evaluate: Evaluate,
    games: int = 256,
    simulations: int = 100,
    seed: int | None = None,
    *,
    variant: str = "ultimate",
    random_plies: int | None = None,
    temperature: float = 1.0,
    temperature_plies: int | None = None,
    batch_size: int = 256,
    pad: bool | None = None,
    selection: Selection = SELECTION,
    noise: float = 1.0,
    exploration: float = EXPLORATION,
    memory_mb: int = MEMORY_MB,
    threads: int | None = None,
) -> Data:
    """Plays the net against itself. The same arguments and ``seed`` give the same games.

    ``batch_size`` games run at once. One that ends makes room for the next, and the last ones fill the batch
    with several leaves each.

    Each game begins with from 0 to ``random_plies`` random actions. The others of its first
    ``temperature_plies`` are drawn from the policy with ``temperature``. By default these two are an eighth
    and a quarter of the board's cells. The other arguments are those of :class:`Search`.
    """
    net = Net(evaluate, variant, batch_size, pad)
    cells = net.shape[0] * net.shape[1]
    variety = (
        temperature,
        cells // 4 if temperature_plies is None else temperature_plies,
        cells // 8 if random_plies is None else random_plies,
    )
    options = (selection, noise, exploration, seed, memory_mb, threads)
    games, simulations = whole("games", games), whole("simulations", simulations)
    job = _native.SelfPlay(variant, games, net.batch_size, simulations, variety, options)
    net.serve(job)
    return _data(job.arrays(), variant, learns_results=True)


def best_play(
    games: int = 256,
    iterations: int = 1000,
    seed: int | None = None,
    *,
    variant: str = "ultimate",
    threads: int | None = None,
) -> Data:
    """Games of the built-in player ``best`` against itself, for a net to imitate. They use every core.

    It analyses each position for ``iterations``. The policy is a softmax of the moves' values, and each move
    is drawn from it.
    """
    games, iterations = whole("games", games), whole("iterations", iterations)
    return _data(_native.best_play(variant, games, iterations, seed, threads), variant, learns_results=False)


@functools.cache
def _images(height: int, width: int) -> NDArray[np.intp]:
    return np.array(_native.mirror_images(width, height), np.intp)


def _are_actions(array: NDArray[Any], boards: NDArray[Any]) -> bool:
    count, height, width, planes = boards.shape
    if array.dtype.kind not in "iu" or array.size != count or count == 0 or planes <= PLAYABLE:
        return False
    y, x = np.divmod(array.ravel().astype(np.int64), width)
    return bool(0 <= y.min() <= y.max() < height and boards[np.arange(count), y, x, PLAYABLE].all())


def symmetries(
    observations: ArrayLike, *arrays: ArrayLike, actions: ArrayLike | None = None, image: int | None = None
) -> tuple[NDArray[Any], ...]:
    """Mirrors a batch of observations, and arrays that go with it, in each of the board's 8 ways, or 4 ways
    if it is not square.

    Policies and masks are mirrored with the board. An array with one number for each position is repeated.
    The images follow one another whole, in the order of :meth:`uttt.Position.mirrored`, so the batch itself
    comes first. ``image`` asks for only that one. ``actions`` are mirrored too, and returned last.
    """
    boards = np.asarray(observations)
    if boards.ndim != 4 or max(boards.shape[1:3]) > 19:
        raise ValueError(f"observations must have the shape (n, height, width, planes), not {boards.shape}")
    count, height, width, planes = boards.shape
    if boards.shape[1:] in ((6, 9, 9), (7, 9, 9), (9, 3, 3)) or (
        height == 3 and planes > 3 and boards.shape[2:] != (3, 9)
    ):
        raise ValueError(
            f"observations have their planes last, so {boards.shape} must be mirrored before its transpose"
        )
    images = _images(height, width)
    if image is not None:
        if not 0 <= image < 8:
            raise ValueError(f"image must be from 0 to 7, not {image}")
        images = images[[image % len(images)]]

    def mirrored(array: NDArray[Any]) -> NDArray[Any]:
        result = np.empty((len(images), *array.shape), array.dtype)
        for part, sources in zip(result, images):
            np.take(array, sources, axis=1, out=part, mode="clip")
        return result.reshape(len(images) * count, *array.shape[1:])

    results: list[NDArray[Any]] = [
        mirrored(boards.reshape(count, height * width, planes)).reshape(-1, height, width, planes)
    ]
    for array in map(np.asarray, arrays):
        if array.shape == (count, height * width):
            results.append(mirrored(array))
        elif _are_actions(array, boards):
            raise ValueError(
                "an array holds legal actions: pass it as actions=, or as floats if they are not actions"
            )
        elif array.shape in ((count,), (count, 1)):
            results.append(np.concatenate([array] * len(images)))
        else:
            raise ValueError(
                f"beside {count} observations an array must have the shape ({count}, {height * width}) or "
                f"({count},), not {array.shape}"
            )
    if actions is not None:
        played = np.frombuffer(action_bytes(actions, count), np.int64)
        results.append(images.argsort(1)[:, played].ravel())
    return tuple(results)
