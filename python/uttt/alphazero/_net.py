"""Calls the user's net, and checks what it says."""

from __future__ import annotations

import numbers
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from uttt import _native
from uttt._arrays import Flags, Floats, Observations, observations_and_masks

Evaluate = Callable[[Observations, Flags], tuple[Any, Any]]
"""From a batch of observations and masks to ``(priors, values)``."""

MAX_BATCH_SIZE = 65_536

# Rounding in half precision can take a value a little past its bounds.
_MAX_VALUE = 1.01


def whole(name: str, number: Any) -> int:
    """It takes ``1e6`` too."""
    if not isinstance(number, numbers.Real) or not float(number).is_integer():
        raise TypeError(f"{name} must be a whole number, not {number!r}")
    return int(float(number))


def checked_batch_size(size: int) -> int:
    if not 1 <= whole("batch_size", size) <= MAX_BATCH_SIZE:
        raise ValueError(f"batch_size must be from 1 to {MAX_BATCH_SIZE}, not {size}")
    return int(size)


class Net:
    """``evaluate``, for batches of up to ``batch_size`` positions of one variant."""

    def __init__(self, evaluate: Evaluate, variant: str, batch_size: int, pad: bool | None) -> None:
        check_callable(evaluate)
        self.evaluate = evaluate
        self.shape = _native.observation_shape(variant)
        self.batch_size = checked_batch_size(batch_size)
        # JAX compiles a function again for each new shape.
        self.pad = "jax" in sys.modules if pad is None else pad

    def serve(self, job: _native.Trees | _native.SelfPlay) -> None:
        """Evaluates the job's leaves until it is done."""
        priors = values = b""
        while (leaves := job.step(priors, values, self.batch_size)) is not None:
            priors, values = self.answer(leaves)

    def answer(self, leaves: bytearray) -> tuple[bytes, bytes]:
        """The priors and the values of a batch, as 32-bit floats."""
        if not leaves:
            return b"", b""
        observations, masks = observations_and_masks(leaves, self.shape)
        rows = len(masks)
        if self.pad and rows < self.batch_size:
            repeated = np.arange(self.batch_size) % rows
            observations, masks = observations[repeated], masks[repeated]
        answer: object = self.evaluate(observations, masks)
        if not isinstance(answer, (tuple, list)) or len(answer) != 2:
            kind = f"{len(answer)} things" if isinstance(answer, (tuple, list)) else type(answer).__name__
            raise TypeError(f"evaluate() must return the pair (priors, values), not {kind}")
        priors, values = _priors(answer[0], masks.shape), _values(answer[1], len(masks))
        both = priors[:rows].tobytes(), values[:rows].tobytes()
        if _native.are_in_range(*both):
            return both
        return _mended(priors[:rows], values[:rows], masks[:rows]).tobytes(), both[1]


def check_callable(evaluate: object) -> None:
    if not callable(evaluate):
        raise TypeError(
            f"evaluate must be a function of (observations, masks), not {type(evaluate).__name__}"
        )


def _numbers(given: Any, name: str) -> NDArray[Any]:
    if type(given) is np.ndarray and given.dtype == np.float32:
        return given
    if hasattr(given, "detach"):
        # A PyTorch tensor may have a gradient, lie on a GPU, or be of a type that numpy lacks.
        given = given.detach().cpu()
        given = (given if given.element_size() > 2 else given.float()).numpy()
    try:
        array = np.asarray(given)
        if array.dtype.kind in "cOSU":
            raise TypeError(f"their type is {array.dtype}")
        return array if array.dtype == np.float64 else array.astype(np.float32, copy=False)
    except (TypeError, ValueError) as error:
        raise TypeError(f"evaluate() returned {name} that are no array of real numbers: {error}") from None


def _priors(given: Any, shape: tuple[int, ...]) -> Floats:
    priors = _numbers(given, "priors")
    if priors.shape != shape:
        raise ValueError(
            f"evaluate() returned priors of the shape {priors.shape}, where {shape} is needed: "
            "a row for each position, and a column for each action"
        )
    if priors.dtype == np.float64:
        # Its scale may lie beyond that of 32 bits.
        largest = priors.max(1, keepdims=True)
        if not 1e-20 < largest.min() <= largest.max() < 1e20:
            priors = priors / np.where(np.isfinite(largest) & (largest > 0), largest, 1)
    return priors.astype(np.float32, copy=False)


def _values(given: Any, rows: int) -> Floats:
    values = _numbers(given, "values")
    if values.shape not in ((rows,), (rows, 1)) and (values.shape, rows) != ((), 1):
        raise ValueError(f"evaluate() returned values of the shape {values.shape}, where ({rows},) is needed")
    return values.reshape(rows).astype(np.float32, copy=False)


def _mended(priors: Floats, values: Floats, masks: Flags) -> Floats:
    """The priors with 0 for the illegal actions, unless a number that counts is wrong."""
    _refuse(np.isnan(priors), priors, "prior", "Has the training diverged, or did exp() overflow?")
    priors = np.where(masks, priors, np.float32(0))
    _refuse(priors < 0, priors, "prior", "Priors are 0 or more. If these are logits, take their softmax.")
    _refuse(np.isinf(priors), priors, "prior", "Before exp(), subtract each row's largest logit.")
    _refuse(np.isnan(values), values, "value", "Has the training diverged?")
    _refuse(np.abs(values) > _MAX_VALUE, values, "value", "Values run from -1 to 1, as those of tanh do.")
    return priors


def _refuse(is_wrong: Flags, array: NDArray[Any], name: str, advice: str) -> None:
    if is_wrong.any():
        place = tuple(np.argwhere(is_wrong)[0])
        number = "NaN" if np.isnan(array[place]) else f"{array[place]:g}"
        raise ValueError(f"evaluate() returned the {name} {number} in row {place[0]}. {advice}")
