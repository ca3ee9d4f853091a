"""uttt.Position."""

import contextlib
import copy
import multiprocessing
import operator
import pickle
import random
from xml.etree import ElementTree

import numpy as np
import pytest
from support import VARIANTS

import uttt

# The players pass the same six squares between them, and neither makes a line.
ENDLESS = [(0, 0), (1, 0), (2, 0), (1, 1), (0, 1), (2, 1), (1, 2), (0, 2)]


def random_game(variant, seed=1):
    rng = random.Random(seed)
    positions = [uttt.Position(variant=variant)]
    while not positions[-1].is_over:
        positions.append(positions[-1].after(rng.choice(positions[-1].moves())))
    return positions


def leaves(position, depth):
    if depth == 0:
        return 1
    count = 0
    for move in position.moves():
        position.push(move)
        count += leaves(position, depth - 1)
        assert position.pop() == move
    return count


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_walk_counts_what_the_command_does(cli, variant):
    assert leaves(uttt.Position(variant=variant), 3) == int(cli("perft", 3, "--variant", variant))


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_position_survives_its_notation_repr_copy_and_pickle(variant):
    game = random_game(variant)
    for plies, position in enumerate(game):
        fresh = [uttt.Position(position.notation, variant=variant), eval(repr(position), vars(uttt))]
        whole = [position.copy(), copy.copy(position), copy.deepcopy(position)]
        whole += [pickle.loads(pickle.dumps(position, protocol)) for protocol in (0, 5)]
        assert all(each == position and each.key == position.key for each in fresh + whole)
        assert all(each.history == game[-1].history[:plies] for each in whole)
        for each in whole * bool(plies):
            each.pop()
            assert each == game[plies - 1] != position
    assert len({position.key for position in game}) == len(game)
    assert [position.winner is None for position in game] == [True] * (len(game) - 1) + [False]
    assert game[-1].moves() == []


def test_the_fields_are_those_of_the_protocol():
    position = uttt.Position()
    for move in [(1, 0), (3, 0), (2, 0), (6, 0), (0, 0), (5, 2)]:
        position.push(move)
    assert position.board[0] == [1, 1, 1, 2, 0, 0, 2, 0, 0]
    assert position.macro_board == [[1, 0, 0], [0, 0, 0], [0, 0, 0]]
    assert (position.active_macro, position.to_move, position.winner) == ([2, 2], 1, None)
    state = {"current_turn": 1, "board": position.board, "active_macro": [2, 2], "type": "state"}
    assert uttt.Position.from_state(state) == position
    classic = uttt.Position("XXX/OO./...", variant="classic")
    assert (classic.macro_board, classic.active_macro, classic.winner) == (None, None, 1)


def test_a_transposition_has_the_same_key_in_any_process():
    first = uttt.Position(variant="classic").after((0, 0)).after((1, 1)).after((2, 0))
    second = uttt.Position(variant="classic").after((2, 0)).after((1, 1)).after((0, 0))
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(operator.attrgetter("key"), [second]) == [first.key]


def test_an_illegal_move_has_the_servers_words_and_changes_nothing():
    position = uttt.Position().after((3, 5))
    with pytest.raises(ValueError, match=r"\(7, 1\) is outside the active board .* swap x and y") as raised:
        position.push((7, 1))
    assert type(pickle.loads(pickle.dumps(raised.value))) is uttt.IllegalMove
    for move in [(-1, 0), (9, 0), (0, 2**70)]:
        with pytest.raises(uttt.IllegalMove, match="off the board"):
            position.after(move)
    for move in [None, 4, "01", (0, 6, 1), (0.5, 6)]:
        with pytest.raises(TypeError, match="a move is a pair"):
            position.push(move)
    assert position.history == [(3, 5)]
    assert position.after(np.array([0, 6])) == position.after([np.int8(0), 6]) == position.after((0, 6))
    with pytest.raises(IndexError):
        uttt.Position().pop()


def test_odds_evens_is_drawn_at_the_move_limit():
    position = uttt.Position(variant="odds-evens")
    for ply in range(200):
        position.push(ENDLESS[ply % len(ENDLESS)])
    assert (position.winner, position.moves(), position.playouts(3)) == (0, [], (0, 3, 0))
    with pytest.raises(uttt.IllegalMove, match="the game is over"):
        position.push(ENDLESS[0])


def test_playouts_are_uniform_seeded_and_for_the_side_to_move():
    classic = uttt.Position(variant="classic", starter=2)
    # The exact shares are 737, 160 and 363 in 1,260.
    assert classic.playouts(126_000, seed=1) == pytest.approx((73_700, 16_000, 36_300), abs=700)
    start = uttt.Position()
    assert start.playouts(5000, seed=-1) == start.playouts(5000, seed=-1) != start.playouts(5000, seed=2)
    assert uttt.Position("XXX/OO./...", variant="classic").playouts(7) == (0, 0, 7)


@pytest.mark.parametrize("variant", VARIANTS)
def test_it_draws_itself(variant):
    *_, before, last = random_game(variant)
    assert str(before).endswith(f"{' XO'[before.to_move]} to move")
    picture = ElementTree.fromstring(before._repr_svg_())
    assert len(picture.findall("{*}rect[@fill='#fff0b8']")) == len(before.moves())
    assert ElementTree.fromstring(last._repr_svg_())[-1].text == str(last).splitlines()[-1]


class Named(uttt.Position):
    pass


def test_a_subclass_keeps_its_attributes_in_a_pickle():
    position = Named(variant="classic")
    position.name = "ada"
    position.push((1, 1))
    back = pickle.loads(pickle.dumps(position))
    assert (type(back), back.name, back.history) == (Named, "ada", [(1, 1)])


def test_no_argument_causes_a_panic():
    """A panic is a BaseException, which nothing here catches."""
    from uttt import envs

    over = uttt.Position("XXX/OO./...", variant="classic")
    state = {"current_turn": 1, "board": [[7] * 400] * 3, "active_macro": [255, 255]}
    values = [
        None,
        -1,
        0,
        3,
        2**64,
        1.5,
        "",
        "é;;",
        "\ud800",
        "grid:99",
        "perfect",
        "classic",
        b"x",
        (255, 255),
    ]
    values += [[], {}, state, {**state, "variant": "odds-evens"}, ([(9, 9)], 1), over, uttt.Position()]
    methods = ["push", "after", "playouts", "from_state", "__setstate__", "__eq__"]
    calls = [getattr(position.copy(), name) for name in methods for position in (over, uttt.Position())]
    calls += [uttt.Position, uttt.Turn, uttt.player, uttt.Turn(over).note, envs.observe, envs.Batch]
    calls += [envs.Batch(2).step, envs.Batch(2).position, uttt.player("perfect").choose]
    calls += [lambda a, b=0: uttt.solve(a, b or 0), lambda a, b="ways": uttt.analyze(a, 0, player=b)]
    answered = 0
    for call in calls:
        for arguments in [(a,) for a in values] + [(a, b) for a in values for b in values]:
            with contextlib.suppress(ValueError, TypeError, OverflowError, IndexError, AttributeError):
                call(*arguments)
                answered += 1
    assert answered > 100
