"""uttt.alphazero."""

import functools
import multiprocessing
import random
import subprocess
import sys
import threading
import time
import types

import numpy as np
import pytest
from support import VARIANTS

import uttt
from uttt import alphazero, envs

SELECTIONS = ["puct", "gumbel"]


def uniform(observations, masks):
    return np.ones(masks.shape, np.float32), np.zeros(len(masks), np.float32)


def erratic(observations, masks):
    """Opinions that have nothing to do with the game, and depend on the position alone."""
    flat = observations.reshape(len(masks), -1).astype(np.int64)
    code = flat @ (np.arange(flat.shape[1]) ** 3 % 1009)
    return (code[:, None] * np.arange(7, 7 + masks.shape[1]) % 23) ** 2, code % 19 / 10 - 0.9


class Counted:
    def __init__(self, evaluate=uniform):
        self.evaluate, self.sizes = evaluate, []

    def __call__(self, observations, masks):
        self.sizes.append(len(masks))
        return self.evaluate(observations, masks)


def cell(position, action):
    return divmod(int(action), position.width)[::-1]


def late_position(variant, seed, plies_left):
    rng, position = random.Random(seed), uttt.Position(variant=variant)
    while not position.is_over:
        position.push(rng.choice(position.moves()))
    for _ in range(min(plies_left, len(position.history))):
        position.pop()
    return position


@pytest.mark.parametrize("selection", SELECTIONS)
@pytest.mark.parametrize("variant", VARIANTS)
def test_games_are_played_to_their_ends_by_the_most_visited_action(variant, selection):
    search = alphazero.Search([uttt.Position(variant=variant)] * 6, seed=1, selection=selection)
    while not all(position.is_over for position in search.positions):
        before = search.visits().sum(1)
        search.run(erratic, simulations=25)
        visits, policies = search.visits(), search.policies()
        masks = np.stack(
            [envs.observe(each)[..., 2].ravel() * (not each.is_over) for each in search.positions]
        )
        running = masks.any(1)
        assert not visits[masks == 0].any() and not policies[masks == 0].any()
        assert (visits.sum(1) >= 25 * running).all() and (visits.sum(1) <= before + 25).all()
        assert np.allclose(policies.sum(1), running, atol=1e-5) and (abs(search.values()) <= 1).all()
        assert ((visits == visits.max(1, keepdims=True)).sum(1)[running] == 1).all()
        assert np.array_equal(visits.argmax(1), search.actions())
        search.play(visits.argmax(1))
    rewards = [{0: 0, each.to_move: 1}.get(each.winner, -1) for each in search.positions]
    assert search.values().tolist() == rewards and search.proven().all()


@pytest.mark.parametrize("selection", SELECTIONS)
@pytest.mark.parametrize("variant", VARIANTS)
def test_what_it_proves_is_what_the_solver_says(variant, selection):
    positions = [late_position(variant, seed, 1 + seed % 5) for seed in range(40)]
    search = alphazero.Search(positions, seed=1, selection=selection)
    search.run(erratic, simulations=400, batch_size=160)
    assert search.proven().sum() >= 15
    rows = zip(positions, search.proven(), search.values(), search.visits().argmax(1))
    for position, _, value, action in filter(lambda row: row[1], rows):
        after = position.after(cell(position, action))
        values = [{"win": 1, "draw": 0, "loss": -1}[uttt.solve(each).outcome] for each in (position, after)]
        assert values == [value, value if after.to_move == position.to_move else -value]


@pytest.mark.parametrize("selection", SELECTIONS)
def test_a_value_stays_with_a_player_who_acts_twice(selection):
    def x_is_ahead(observations, masks):
        own, other = (observations[..., plane].sum((1, 2)) for plane in (0, 1))
        is_x = own - other == observations[:, 0, 0, 6]
        return masks, np.where(is_x, 0.5, -0.5)

    positions = []
    for seed in range(40):
        rng, position = random.Random(seed), uttt.Position(variant="ultimate-sender")
        while not position.is_over and not position.notation.endswith("?"):
            before, position = position, position.after(rng.choice(position.moves()))
        # With more boards closed, the search would reach the end of the game.
        positions += [before, position] * int(np.count_nonzero(position.macro_board) == 1)
    assert len(positions) > 10
    search = alphazero.Search(positions, seed=1, selection=selection)
    search.run(x_is_ahead, simulations=20)
    expected = [0.5 if each.to_move == 1 else -0.5 for each in positions]
    assert np.allclose(search.values(), expected)


def test_the_net_gets_what_a_batch_gives_and_subtrees_are_kept():
    batch, seen = envs.Batch(3, "ultimate-sender", seed=1), []
    for _ in range(40):
        expected = batch.step(batch.sample())[:2]
    search = alphazero.Search([batch.position(index) for index in range(3)], seed=1)
    search.run(lambda *arrays: seen.append(arrays) or uniform(*arrays), simulations=300)
    for given, wanted in zip(seen[0], expected):
        assert given.dtype == wanted.dtype and np.array_equal(given, wanted)
    assert search.visits().sum(1).tolist() == [300] * 3

    search = alphazero.Search(uttt.Position().after((4, 4)), selection="puct", noise=0)
    search.run(erratic, simulations=300)
    most = search.visits().max()
    search.play(search.actions())
    assert search.visits().sum() == most - 1 > 50


def test_the_move_limit_is_a_draw():
    position = uttt.Position(variant="odds-evens")
    while len(position.history) < 198:
        position.push(uttt.solve(position).move if position.history else (1, 1))
        if position.is_over:
            pytest.fail("perfect play is a draw from the centre")
    search = alphazero.Search(position)
    search.run(erratic, simulations=100)
    assert (search.proven()[0], search.values()[0]) == (True, 0)


@pytest.mark.parametrize("selection", SELECTIONS)
def test_the_seed_fixes_the_games_and_the_threads_do_not(selection):
    def actions(seed, threads):
        options = {"variant": "grid:4:3", "batch_size": 600, "selection": selection, "threads": threads}
        return alphazero.self_play(erratic, 700, 8, seed, **options).actions.tolist()

    assert actions(1, 1) == actions(1, 2) != actions(2, 1)


@pytest.mark.parametrize("selection", SELECTIONS)
def test_only_noise_makes_equal_positions_differ(selection):
    for noise, is_varied in [(0, False), (1, True)]:
        search = alphazero.Search([uttt.Position()] * 64, seed=1, selection=selection, noise=noise)
        search.run(uniform, simulations=50)
        assert (len(set(search.actions())) > 20) == is_varied
        assert len(set(search.actions(temperature=1))) > 10


@pytest.mark.parametrize("selection", SELECTIONS)
def test_batches_are_full_and_never_too_large(selection):
    def sizes(count, **options):
        search = alphazero.Search([uttt.Position()] * count, seed=1, selection=selection)
        search.run(net := Counted(), **options)
        assert search.visits().sum(1).tolist() == [options["simulations"]] * count
        return net.sizes

    one = sizes(1, simulations=2000, batch_size=64)
    assert max(one) == 64 and np.mean(one) > 48
    assert np.mean(sizes(1, simulations=400)) > 16
    assert sizes(100, simulations=10, batch_size=20) == [20] * 55
    alphazero.self_play(net := Counted(), 100, 32, 1, batch_size=32, selection=selection)
    assert max(net.sizes) == 32 and np.mean(net.sizes) > 29


def test_with_jax_loaded_every_batch_has_one_shape(monkeypatch):
    plain = alphazero.self_play(erratic, 20, 16, 1, batch_size=16)
    monkeypatch.setitem(sys.modules, "jax", types.ModuleType("jax"))
    padded = alphazero.self_play(net := Counted(erratic), 20, 16, 1, batch_size=16)
    assert set(net.sizes) == {16} and np.array_equal(plain.policies, padded.policies)


def test_a_full_tree_stays_within_its_memory_and_goes_on():
    search = alphazero.Search([uttt.Position()] * 32, seed=1, memory_mb=1)
    for _ in range(5):
        search.run(erratic, simulations=500)
        assert 0.9 < search.memory_mb <= 1 and (search.visits().sum(1) >= 500).all()
        search.play(search.actions())


def test_priors_may_have_any_scale_and_anything_on_illegal_actions():
    def visits(change):
        search = alphazero.Search(late_position("ultimate", 1, 40), seed=1)
        search.run(
            lambda o, masks: (change(erratic(o, masks)[0] + 1.0, masks), erratic(o, masks)[1][:, None]), 99
        )
        return search.visits().tolist()

    expected = visits(lambda priors, masks: priors)
    for scale in (2.0**-500, 2.0**500):
        assert visits(lambda priors, masks, scale=scale: priors * scale) == expected
    assert visits(lambda priors, masks: np.where(masks, priors, -np.inf).tolist()) == expected
    assert visits(lambda priors, masks: 0 * priors) == visits(lambda priors, masks: masks) != expected


def fails(observations, masks):
    raise KeyError("mine")


@pytest.mark.parametrize("selection", SELECTIONS)
@pytest.mark.parametrize(
    ("wrong", "error", "says"),
    [
        (fails, KeyError, "mine"),
        (lambda o, m: m, TypeError, r"the pair \(priors, values\), not ndarray"),
        (lambda o, m: uniform(o, m)[::-1], ValueError, r"priors of the shape \(4,\), where \(4, 81\)"),
        (lambda o, m: (m, 0.0), ValueError, r"values of the shape \(\), where \(4,\)"),
        (lambda o, m: (m, None), TypeError, "values that are no array of real numbers"),
        (lambda o, m: (m * np.nan, [0] * 4), ValueError, "the prior NaN in row 0"),
        (lambda o, m: (m - 1.5, [0] * 4), ValueError, "logits"),
        (lambda o, m: (m + np.inf, [0] * 4), ValueError, "the prior inf"),
        (lambda o, m: (m, [0, 0, np.nan, 0]), ValueError, "the value NaN in row 2"),
        (lambda o, m: (m, [0, 3, 0, 0]), ValueError, "the value 3 in row 1. Values run from -1 to 1"),
    ],
)
def test_a_wrong_answer_is_explained_and_the_search_goes_on(wrong, error, says, selection):
    search = alphazero.Search([uttt.Position()] * 4, seed=1, selection=selection)
    for good_calls in (0, 6):
        nets = iter([uniform] * good_calls + [wrong])
        with pytest.raises(error, match=says):
            search.run(lambda *arrays, nets=nets: next(nets)(*arrays), simulations=20, batch_size=4)
    search.run(uniform, simulations=20)
    assert search.visits().sum(1).tolist() == [25] * 4


def test_wrong_arguments_are_explained():
    start = uttt.Position()
    search = alphazero.Search([start] * 2)
    for call, error, says in [
        (lambda: alphazero.Search([]), ValueError, "from 1 to 65536 positions, not 0"),
        (lambda: alphazero.Search(256), TypeError, "uttt.Position or a list of them"),
        (lambda: alphazero.Search([start, uttt.Position(variant="classic")]), ValueError, "of one variant"),
        (lambda: alphazero.Search(start, selection="ucb"), ValueError, '"puct" or "gumbel"'),
        (lambda: alphazero.Search(start, noise=np.nan), ValueError, "noise must be from 0 to 4"),
        (lambda: alphazero.Search([start] * 9999, memory_mb=1), ValueError, "need memory_mb=19"),
        (search.actions, RuntimeError, r"call run\(\) first"),
        (lambda: search.run(uniform, 0), ValueError, "simulations must be from 1"),
        (lambda: search.run(uniform, batch_size=0), ValueError, "batch_size must be from 1"),
        (lambda: search.run(uniform, 2.5), TypeError, "simulations must be a whole number"),
        (lambda: alphazero.self_play(uniform, 4, 8, "classic"), TypeError, "seed must be a whole number"),
        (lambda: search.run(100, uniform), TypeError, "evaluate must be a function"),
        (
            lambda: search.run(lambda *arrays: search.play([0, 0]) or uniform(*arrays)),
            RuntimeError,
            "was changed",
        ),
        (lambda: search.play([1, 0]), uttt.IllegalMove, "game 1, action 0"),
        (lambda: alphazero.self_play(uniform, games=-1), ValueError, "games must be from 1"),
        (lambda: alphazero.Bot(uniform, simulations=0), ValueError, "simulations must be from 1"),
        (lambda: alphazero.symmetries(np.zeros((2, 486))), ValueError, "height, width, planes"),
        (lambda: alphazero.symmetries(np.zeros((2, 3, 3, 3)), np.zeros((3, 9))), ValueError, r"\(2, 9\)"),
    ]:
        with pytest.raises(error, match=says):
            call()
    assert [each.history for each in search.positions] == [[(0, 0)]] * 2


def replay(data, variant):
    """Each row's position, and the winner of its game."""
    for game in range(data.games.max() + 1):
        positions = [uttt.Position(variant=variant)]
        for action in data.actions[data.games == game]:
            positions.append(positions[-1].after(cell(positions[0], action)))
        assert positions[-1].is_over
        yield from ((position, positions[-1].winner) for position in positions[:-1])


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("source", ["self_play", "best_play"])
def test_training_data_describes_whole_games(variant, source):
    play = functools.partial(alphazero.self_play, erratic) if source == "self_play" else alphazero.best_play
    data = play(5, 20, 1, variant=variant)
    positions, winners = zip(*replay(data, variant))
    assert len(data) == len(positions) and data.games[-1] == 4
    assert np.array_equal(data.observations, [envs.observe(each) for each in positions])
    assert np.array_equal(data.masks, data.observations[..., 2].reshape(len(data), -1))
    assert np.allclose(data.policies.sum(1), 1, atol=1e-5) and not data.policies[~data.masks].any()
    assert data.results.tolist() == [{0: 0, p.to_move: 1}.get(w, -1) for p, w in zip(positions, winners)]
    assert np.array_equal(data.values, data.results if source == "self_play" else data.estimates)
    assert data.estimates[-1] == data.results[-1]
    assert np.array_equal(data.policies, play(5, 20, 1, variant=variant, threads=1).policies)


def test_a_net_that_is_sure_of_itself_still_plays_many_openings():
    def sure(observations, masks):
        return masks * 1e-9 ** (masks.cumsum(1) > 1), np.zeros(len(masks))

    def openings(**options):
        data = alphazero.self_play(sure, 50, 8, 1, **options)
        return len({tuple(data.actions[data.games == game][:10]) for game in range(50)})

    assert openings(random_plies=0) == 1 and openings() > 40


def test_the_policy_of_best_keeps_the_value_of_a_solved_game():
    data = alphazero.best_play(20, seed=1, variant="classic")
    assert not data.values.any() and len({tuple(game) for game in data.actions.reshape(20, 9)}) > 10


@pytest.mark.parametrize("variant", VARIANTS)
def test_symmetries_are_those_of_the_positions(variant):
    data = alphazero.self_play(uniform, 1, 2, 1, variant=variant)
    observations, masks, values, played = alphazero.symmetries(
        data.observations, data.masks, data.values, actions=data.actions
    )
    with pytest.raises(ValueError, match="pass it as actions="):
        alphazero.symmetries(data.observations, data.actions)
    if variant != "classic":
        with pytest.raises(ValueError, match="planes last"):
            alphazero.symmetries(data.observations.transpose(0, 3, 1, 2))
    positions = [position for position, _ in replay(data, variant)]
    count = 8 if positions[0].width == positions[0].height else 4
    images = [position.mirrored(image) for image in range(count) for position in positions]
    assert np.array_equal(observations, [envs.observe(each) for each in images])
    assert np.array_equal(masks, observations[..., 2].reshape(len(images), -1))
    assert np.array_equal(values, np.tile(data.values, count))
    last = images[-1]
    assert [cell(last, action) for action in played[-len(data) : -1]] == last.history
    assert np.array_equal(alphazero.symmetries(data.observations, image=7)[0], observations[-len(data) :])
    assert len({last.mirrored(image).canonical().notation for image in range(8)}) == 1


def test_a_bot_never_loses_the_classic_game_and_keeps_its_tree():
    result = uttt.match(
        alphazero.Bot(uniform, 3000), "perfect", games=6, variant="classic", opening_plies=0, move_ms=0
    )
    assert {game.winner for game in result.records} == {0}

    result = uttt.match(("a", alphazero.Bot(erratic, 100)), "first", games=2, move_ms=0, seed=1)
    visits = [
        int(note.rpartition("visits=")[2]) for note in result.records[0].notes if "visits" in (note or "")
    ]
    assert visits[0] == 100 and max(visits) > 100


class FakeClock:
    """A turn whose time passes only in its net, which takes `fixed` seconds and `each` for a position."""

    def __init__(self, monkeypatch, fixed, each):
        self.position, self.fixed, self.each = uttt.Position(), fixed, each
        self.now, self.deadline, self.bank_ends, self.notes = 0.0, 0.0, None, []
        monkeypatch.setattr(time, "perf_counter", lambda: self.now)

    think_time = property(lambda self: max(self.deadline - self.now, 0))
    bank = property(lambda self: self.bank_ends and self.bank_ends - self.now)

    def should_stop(self):
        return self.now >= self.deadline

    def note(self, text=None, **numbers):
        self.notes.append(text or numbers["visits"])

    def net(self, observations, masks):
        self.now += self.fixed + self.each * len(masks)
        return uniform(observations, masks)

    def think(self, bot, share):
        """The seconds that the bot takes for a move."""
        start, self.deadline = self.now, self.now + share
        assert bot.choose(self) in self.position.moves()
        return self.now - start


@pytest.mark.parametrize(("fixed", "each", "visits"), [(0, 0.002, 30), (0.01, 0, 150), (0.03, 0, 30)])
def test_a_bot_fills_its_share_of_the_clock_with_large_batches(monkeypatch, fixed, each, visits):
    clock = FakeClock(monkeypatch, fixed, each)
    bot = alphazero.Bot(clock.net, 1e9)
    clock.think(bot, 1)
    assert all(0.05 < clock.think(bot, 0.075) <= 0.075 for _ in range(5))
    assert clock.notes[-1] >= visits
    # One slow call, as of a compiler, is soon forgotten.
    clock.fixed += 2
    clock.think(bot, 0.075)
    clock.fixed -= 2
    assert all(clock.think(bot, 0.075) <= 0.075 for _ in range(5)) and (
        fixed > 0.02 or clock.notes[-1] >= visits
    )


def test_a_bot_does_not_empty_its_bank(monkeypatch):
    clock = FakeClock(monkeypatch, 0.04, 0)
    clock.bank_ends, bot = 1.0, alphazero.Bot(clock.net)
    for _ in range(40):
        clock.think(bot, clock.bank / 30)
    assert 0.04 < clock.bank < 0.1 and "no time left" in clock.notes[-1]


def test_searches_run_in_threads_and_in_forked_workers():
    def work(results):
        results.put(alphazero.self_play(erratic, 600, 2, 1, variant="classic", batch_size=600).actions.sum())

    forks = "fork" in multiprocessing.get_all_start_methods()
    context = multiprocessing.get_context("fork" if forks else None)
    work(results := context.SimpleQueue())
    for kind in (threading.Thread, context.Process if forks else threading.Thread):
        (worker := kind(target=work, args=[results])).start()
        worker.join()
    assert results.get() == results.get() == results.get()


def test_it_imports_numpy_alone():
    program = "import sys, uttt.alphazero; assert not {'gymnasium', 'pettingzoo'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)
