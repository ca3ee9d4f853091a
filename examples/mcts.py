"""Monte Carlo tree search on uttt.Position. Try: uttt match "run:python examples/mcts.py" level:4"""

from __future__ import annotations

import math
import random

import uttt

ITERATIONS = 2000
PLAYOUTS = 4
EXPLORATION = 0.7


class Node:
    """The position after `move`. Its `points` are those of `player`, who made that move."""

    def __init__(self, position: uttt.Position, move: uttt.Move, player: int) -> None:
        self.position = position
        self.move = move
        self.player = player
        self.untried = position.moves()
        self.children: list[Node] = []
        self.visits = 0
        self.points = 0.0

    def select(self) -> Node:
        """The child with the best upper confidence bound."""
        scale = EXPLORATION * math.sqrt(math.log(self.visits))
        return max(self.children, key=lambda it: it.points / it.visits + scale / math.sqrt(it.visits))

    def expand(self, rng: random.Random) -> Node:
        move = self.untried.pop(rng.randrange(len(self.untried)))
        self.children.append(Node(self.position.after(move), move, self.position.to_move))
        return self.children[-1]


def iterate(root: Node, rng: random.Random) -> None:
    path = [root]
    while path[-1].children and not path[-1].untried:
        path.append(path[-1].select())
    if path[-1].untried:
        path.append(path[-1].expand(rng))
    leaf = path[-1].position
    wins, draws, _ = leaf.playouts(PLAYOUTS, seed=rng.getrandbits(32))
    score = (wins + draws / 2) / PLAYOUTS
    for node in path:
        node.visits += 1
        node.points += score if node.player == leaf.to_move else 1 - score


class Mcts(uttt.Agent):
    def choose(self, turn: uttt.Turn) -> uttt.Move:
        rng = random.Random(turn.seed)
        root = Node(turn.position, move=(0, 0), player=0)
        iterate(root, rng)
        while root.visits < ITERATIONS and not turn.should_stop():
            iterate(root, rng)
        best = max(root.children, key=lambda child: child.visits)
        turn.note(f"{root.visits} iterations, expecting {best.points / best.visits:.0%}")
        return best.move


if __name__ == "__main__":
    uttt.run(Mcts())
