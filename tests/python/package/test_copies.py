"""A copy or a pickle goes on as the original does."""

import copy
import pickle
import time
from pathlib import Path

import numpy as np
import pytest
from support import VARIANTS

import uttt
from uttt import alphazero, envs

FIXTURES = Path(__file__).parent / "fixtures"


def twins(thing):
    return [copy.deepcopy(thing), pickle.loads(pickle.dumps(thing))]


def uniform(observations, masks):
    return masks, np.zeros(len(masks))


def play_on(player, position, plies):
    """The player takes both sides, and begins a new game after each end."""
    position, moves = position.copy(), []
    for _ in range(plies):
        if position.is_over:
            position = uttt.Position(variant=position.variant)
        moves.append(player.choose(position))
        position.push(moves[-1])
    return position, moves


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("spec", ["random", "next", "level:2", "level:6", "mcts:iters=50", "best:iters=100"])
def test_a_player(spec, variant):
    player = uttt.player(spec, seed=1)
    position, _ = play_on(player, uttt.Position(variant=variant), 12)
    copies = [*twins(player), copy.copy(player)]
    expected = play_on(player, position, 70)[1]
    assert [play_on(each, position, 70)[1] for each in copies] == [expected] * 3


def test_a_players_games_differ_and_its_pickle_stays_small():
    player = uttt.player("random", seed=1)
    start = uttt.Position()
    assert len({player.choose(start) for _ in range(5000)}) == 81
    assert len({tuple(play_on(player, start, 10)[1]) for _ in range(10)}) == 10
    for _ in range(5000):
        player.choose(start)
    assert len(pickle.dumps(player)) < 50_000


def test_a_bot_that_searches_with_a_net():
    bot = alphazero.Bot(uniform, 50)
    position, _ = play_on(bot, uttt.Position(), 30)
    copies = twins(bot)
    expected = play_on(bot, position, 30)[1]
    assert [play_on(each, position, 30)[1] for each in copies] == [expected] * 2


@pytest.mark.parametrize("make", [lambda: uttt.player("level:3", 1), lambda: alphazero.Bot(uniform, 20)])
def test_playing_does_not_make_an_object_another_bot(make):
    player = make()
    for games in (2, 4):
        bot = ("a", lambda turn: player.choose(turn))
        result = uttt.match(bot, "first", games=games, variant="classic", move_ms=60_000, out="run")
    assert result.games == 4


def test_a_gymnasium_environment():
    def history(env):
        for _ in range(60):
            if env.step(env.action_masks().argmax())[2]:
                env.reset()
            yield env.position.history

    env = envs.gymnasium_env(opponent="level:3")
    env.reset(seed=1)
    list(history(env))
    assert [list(history(each)) for each in twins(env)] == [list(history(env))] * 2


def test_a_pettingzoo_environment():
    env = envs.pettingzoo_env()
    env.step(40)
    for twin in twins(env):
        twin.step(30)
        assert (twin.position.history, twin.agent_selection) == ([(4, 4), (3, 3)], "player_1")
    assert env.position.history == [(4, 4)]


def steps(batch):
    return [[each.tolist() for each in batch.step(batch.sample())] for _ in range(30)]


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_batch(variant):
    batch = envs.Batch(4, variant, seed=1)
    steps(batch)
    copies = [*twins(batch), copy.copy(batch)]
    assert [steps(each) for each in copies] == [steps(batch)] * 3


def moves_on(search):
    for _ in range(3):
        search.play(search.actions(temperature=1))
        search.run(uniform, 30)
        yield search.visits().tolist(), [each.history for each in search.positions]


@pytest.mark.parametrize("selection", ["puct", "gumbel"])
def test_a_search(selection):
    search = alphazero.Search([uttt.Position()] * 3, seed=1, selection=selection)
    search.run(uniform, 200)
    copies = [*twins(search), copy.copy(search)]
    assert [list(moves_on(each)) for each in copies] == [list(moves_on(search))] * 3


def test_a_turn_keeps_its_position_its_seed_and_its_running_clock():
    checked = []

    def bot(turn):
        turn.position.push(turn.position.moves()[0])
        pickled, left = pickle.dumps(turn), turn.time_left
        time.sleep(0.02)
        for twin in (copy.copy(turn), copy.deepcopy(turn), pickle.loads(pickled)):
            assert (twin.seed, twin.last_move) == (turn.seed, turn.last_move)
            assert twin.position.history == turn.position.history and twin.position is not turn.position
            assert 0 < twin.think_time < twin.time_left < left - 0.01 and twin.bank < 100
        copy.deepcopy(turn).note("from a copy")
        checked.append(turn)
        return turn.position.pop()

    result = uttt.match(bot, "first", games=2, variant="classic", move_ms=60_000, bank_ms=100_000)
    assert checked and "from a copy" in result.records[0].notes


def test_pickles_of_each_format_open():
    player = pickle.loads((FIXTURES / "player-with-no-state.pickle").read_bytes())
    assert repr(player) == "Player('level:3', seed=1)"
    player, batch, turn, search = pickle.loads((FIXTURES / "format-1.pickle").read_bytes())
    position = uttt.Position().after((4, 4))
    assert player.choose(position) in position.moves()
    assert [batch.position(0), turn.position, *search.positions] == [position] * 3
    assert search.visits().sum() == 20
    with pytest.raises(ValueError, match="format 2, by a later release"):
        uttt.Turn._restore(2, b"")
