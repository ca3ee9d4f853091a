"""uttt.alphazero on one thread, by CPU time, beside its peers: pip install ".[rl]" open_spiel mctx pgx"""

from __future__ import annotations

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import statistics
import time
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import mctx
import numpy as np
import pgx
import pyspiel
from bench_python import GAME, ROUNDS, compare
from open_spiel.python.algorithms import mcts

import uttt
from uttt import alphazero

TREES = 256
SIMULATIONS = 100
SHAPES = [(486, 128), (128, 128), (128, 82)]
WEIGHTS = [np.random.default_rng(1).normal(0, shape[0] ** -0.5, shape).astype(np.float32) for shape in SHAPES]


def small_net(observations: Any, masks: Any) -> tuple[Any, Any]:
    layer = observations.reshape(len(masks), -1).astype(np.float32)
    for weight in WEIGHTS[:-1]:
        layer = np.maximum(layer @ weight, 0)
    outputs = layer @ WEIGHTS[-1]
    return np.exp(outputs[:, :-1]), np.tanh(outputs[:, -1])


def share_of_the_net() -> tuple[float, float]:
    """The share of self-play's time that goes to the net, and the positions that it evaluates in a second."""
    seconds, rows = 0.0, 0

    def timed(observations: Any, masks: Any) -> tuple[Any, Any]:
        nonlocal seconds, rows
        start = time.process_time()
        answer = small_net(observations, masks)
        seconds += time.process_time() - start
        rows += len(masks)
        return answer

    start = time.process_time()
    alphazero.self_play(timed, 2 * TREES, SIMULATIONS, seed=1, pad=False, threads=1)
    total = time.process_time() - start
    return seconds / total, rows / total


def free_net(actions: int) -> alphazero.Evaluate:
    priors, values = np.ones((TREES, actions), np.float32), np.zeros(TREES, np.float32)
    return lambda observations, masks: (priors[: len(masks)], values[: len(masks)])


def ours(position: uttt.Position, selection: Any) -> Callable[[], int]:
    evaluate = free_net(position.width * position.height)

    def work() -> int:
        for seed in range(10):
            search = alphazero.Search([position] * TREES, seed, selection=selection, threads=1)
            search.run(evaluate, SIMULATIONS, pad=False)
            # A proof would make the rest of the simulations free.
            assert not search.proven().any()
        return 10 * TREES * SIMULATIONS

    return work


class Blind:
    """An evaluator for OpenSpiel that makes no arrays, and so does less than any net needs."""

    def evaluate(self, state: Any) -> list[float]:
        return [0.0, 0.0]

    def prior(self, state: Any) -> list[tuple[int, float]]:
        actions = state.legal_actions()
        return [(action, 1 / len(actions)) for action in actions]


class Seeing:
    """One that hands each position to the net that costs nothing."""

    def __init__(self) -> None:
        self.net = free_net(9)

    def ask(self, state: Any) -> tuple[Any, Any]:
        return self.net(
            np.array([state.observation_tensor()], np.int8), np.array([state.legal_actions_mask()], bool)
        )

    def evaluate(self, state: Any) -> list[float]:
        value = float(self.ask(state)[1][0])
        return [value, -value]

    def prior(self, state: Any) -> list[tuple[int, float]]:
        priors, actions = self.ask(state)[0][0].tolist(), state.legal_actions()
        return [(action, priors[action] / len(actions)) for action in actions]


def open_spiel(evaluator: Blind | Seeing) -> Callable[[], int]:
    game = pyspiel.load_game(GAME)
    bot = mcts.MCTSBot(game, 1, SIMULATIONS, evaluator, child_selection_fn=mcts.SearchNode.puct_value)

    def work() -> int:
        for _ in range(TREES // 4):
            bot.step(game.new_initial_state().child(4).child(4))
        return TREES // 4 * SIMULATIONS

    return work


def compiled_mctx() -> Callable[[], int]:
    game = pgx.make("tic_tac_toe")
    zeros = jnp.zeros(TREES)

    def logits(state: Any) -> Any:
        return jnp.where(state.legal_action_mask, 0.0, -1e9)

    def step(params: Any, key: Any, action: Any, state: Any) -> Any:
        after = jax.vmap(game.step)(state, action)
        reward = after.rewards[jnp.arange(TREES), state.current_player]
        discount = jnp.where(after.terminated, 0.0, -1.0)
        return mctx.RecurrentFnOutput(
            reward=reward, discount=discount, prior_logits=logits(after), value=zeros
        ), after

    def search(key: Any) -> Any:
        state = jax.vmap(game.init)(jax.random.split(key, TREES))
        root = mctx.RootFnOutput(prior_logits=logits(state), value=zeros, embedding=state)
        return mctx.gumbel_muzero_policy((), key, root, step, SIMULATIONS).action

    compiled = jax.jit(search)

    def work() -> int:
        compiled(jax.random.key(1)).block_until_ready()
        return TREES * SIMULATIONS

    work()
    return work


if __name__ == "__main__":
    share, pace = map(statistics.median, zip(*(share_of_the_net() for _ in range(ROUNDS))))
    print(f"A small net gets {share:.0%} of self-play's time, and evaluates {pace:,.0f} positions a second")
    ultimate = ours(uttt.Position().after((4, 4)), "puct")
    compare("Beside OpenSpiel with the same net, simulations", ultimate, open_spiel(Seeing()))
    compare("Beside OpenSpiel with no arrays, simulations", ultimate, open_spiel(Blind()))
    compare("Beside mctx, simulations", ours(uttt.Position(variant="classic"), "gumbel"), compiled_mctx())
