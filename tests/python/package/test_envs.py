"""uttt.envs."""

import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test
from support import VARIANTS

import uttt
from uttt import envs


def documented_planes(position, player):
    """Built from the position's public fields, as the manual describes them."""
    board = np.array(position.board)
    playable = np.zeros_like(board)
    for x, y in position.moves():
        playable[y, x] = 1
    planes = [board == player, board == 3 - player, playable]
    if position.macro_board:
        boards = np.kron(position.macro_board, np.ones((3, 3)))
        planes += [boards == player, boards == 3 - player, boards == 3]
    if position.variant == "ultimate-sender":
        planes.append(np.full_like(board, position.notation.endswith("?")))
    if position.variant == "odds-evens":
        ages = np.zeros((6, 3, 3))
        for age, (x, y) in enumerate(position.history[::-1][:6]):
            ages[age, y, x] = 1
        planes += list(ages)
    return np.stack(planes, axis=-1).astype(np.int8)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_batch_plays_as_positions_do(variant):
    batch = envs.Batch(8, variant=variant, seed=1)
    games = [uttt.Position(variant=variant) for _ in range(8)]
    observations, masks = batch.reset()
    rewards_seen = set()
    for _ in range(400):
        expected = np.stack([documented_planes(game, game.to_move) for game in games])
        assert np.array_equal(observations, expected)
        assert np.array_equal(masks, expected[..., 2].reshape(8, -1))
        assert np.array_equal(envs.observe(games[0], 2), documented_planes(games[0], 2))
        assert (list(batch.to_move), batch.position(-1)) == ([game.to_move for game in games], games[-1])
        actions = batch.sample()
        observations, masks, rewards, done = batch.step(actions)
        for index, game in enumerate(games):
            mover = game.to_move
            game.push(divmod(actions[index], game.width)[::-1])
            assert (done[index], rewards[index]) == (
                game.is_over,
                {mover: 1, 3 - mover: -1}.get(game.winner, 0),
            )
            if game.is_over:
                rewards_seen.add(rewards[index])
                games[index] = uttt.Position(variant=variant)
    assert 1 in rewards_seen and (-1 in rewards_seen) == (variant == "ultimate-count")


def test_a_bad_action_is_named_and_nothing_is_played():
    batch = envs.Batch(3, variant="classic")
    batch.step([4, 4, 4])
    for actions, error, says in [
        ([0, 0, 4], uttt.IllegalMove, r"game 2, action 4: \(1, 1\) is already taken"),
        ([0, -1, 0], uttt.IllegalMove, "game 1, action -1: actions run from 0 to 8"),
        ([0, 0], ValueError, r"shape \(3,\)"),
        ([0.0, 0, 0], TypeError, "whole numbers"),
    ]:
        with pytest.raises(error, match=says):
            batch.step(actions)
    assert batch.position(0).notation == ".../.X./...;O"


def test_a_seed_fixes_the_samples():
    first, again, other = (list(envs.Batch(20, seed=seed).sample()) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("variant", VARIANTS)
def test_pettingzoo_accepts_the_environment(variant):
    api_test(envs.pettingzoo_env(variant=variant), num_cycles=200)
    seed_test(lambda: envs.pettingzoo_env(variant=variant), num_cycles=200)


@pytest.mark.parametrize(("actions", "rewards"), [([0, 3, 1, 4, 2], [1, -1]), ([0, 3, 3], [-1, 1])])
def test_in_pettingzoo_a_line_wins_and_an_illegal_action_loses(actions, rewards):
    env = envs.pettingzoo_env("classic")
    totals = {}
    actions = iter(actions)
    for agent in env.agent_iter():
        _, totals[agent], is_over, _, _ = env.last()
        env.step(None if is_over else next(actions))
    assert totals == dict(zip(["player_1", "player_2"], rewards))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("variant", VARIANTS)
def test_gymnasium_accepts_the_environment(variant):
    check_env(envs.gymnasium_env(variant=variant, opponent="level:3"))


def test_in_gymnasium_the_opponent_replies_and_sides_are_drawn():
    env = envs.gymnasium_env("ultimate-sender", "level:5")
    sides = set()
    for seed in range(6):
        _, info = env.reset(seed=seed)
        sides.add(info["player"])
        is_over = False
        while not is_over:
            assert env.position.to_move == info["player"]
            _, reward, is_over, _, info = env.step(env.action_masks().argmax())
        assert (reward, env.position.winner) == (-1, 3 - info["player"])
    assert sides == {1, 2}
    env.reset()
    _, reward, is_over, _, info = env.step(81)
    assert (reward, is_over) == (-1, True) and "off the board" in info["illegal_move"]


def test_gymnasium_makes_vectors_of_it():
    vector = gymnasium.make_vec(envs.gymnasium_env(opponent="level:2").spec, 2)
    assert vector.reset(seed=1)[1]["action_mask"].shape == (2, 81)


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_a_vector_always_has_an_action_to_take(mode):
    vector = gymnasium.make_vec("uttt/Game-v0", 3, mode, variant="classic")
    _, info = vector.reset(seed=1)
    ends = 0
    for _ in range(30):
        assert info["action_mask"].any(1).all() and "illegal_move" not in info
        _, _, is_over, _, info = vector.step(info["action_mask"].argmax(1))
        ends += is_over.sum()
    vector.close()
    assert ends > 10


def test_the_import_alone_registers_the_id():
    program = "import gymnasium, uttt.envs; gymnasium.make('uttt/Game-v0', opponent='level:2').reset()"
    subprocess.run([sys.executable, "-W", "error::UserWarning", "-c", program], check=True)
