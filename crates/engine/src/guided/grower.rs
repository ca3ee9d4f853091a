//! One thread's iterations within a branch that it has to itself.

use std::ops::Range;

use uttt_core::{Board, Game, Ultimate};

use super::{
    node::{Node, Step, WHOLE_PRIOR, WIN},
    tree::Tree,
};
use crate::{
    budget::Spent,
    net::Net,
    state::ultimate::{boards, playable, vacant, winning_move},
    three,
};

const MOST_MOVES: usize = 81;

/// A quantity that grows with the net's doubt of a move.
struct ByDoubt {
    least: f32,
    slope: f32,
}

impl ByDoubt {
    #[inline]
    fn at(&self, doubt: f32) -> f32 {
        self.least + self.slope * doubt
    }
}

/// A move that is this far behind the best gets a quarter of its share of the priors.
const SPREAD: ByDoubt = ByDoubt { least: 0.012, slope: 0.68 };

/// What that share is then multiplied by: a sharp position needs more search than a quiet one.
const CURIOSITY: ByDoubt = ByDoubt { least: 0.22, slope: 2.4 };

/// The moves of the position being expanded.
struct Brood {
    steps: [Step; MOST_MOVES],
    values: [f32; MOST_MOVES],
    /// 0 where the value is proven.
    doubts: [f32; MOST_MOVES],
    weights: [f32; MOST_MOVES],
}

pub(super) struct Grower<'a> {
    net: &'a Net,
    tree: &'a Tree,
    /// Nodes that only this thread hands out.
    room: Range<usize>,
    path: Vec<&'a Node>,
    brood: Brood,
}

impl<'a> Grower<'a> {
    pub(super) fn new(net: &'a Net, tree: &'a Tree) -> Self {
        let zeros = [0.0; MOST_MOVES];
        let brood =
            Brood { steps: [Step::default(); MOST_MOVES], values: zeros, doubts: zeros, weights: zeros };
        Self { net, tree, room: 0..0, path: Vec::new(), brood }
    }

    /// Follows the highest bounds from `node`, whose position is `game`, expands the leaf there, and revises
    /// the way back. It fails only if the tree is full.
    #[inline]
    pub(super) fn iterate(&mut self, mut node: &'a Node, mut game: Ultimate) -> Result<(), Spent> {
        if self.room.len() < MOST_MOVES {
            self.room = self.tree.take_block().ok_or(Spent)?;
        }
        while !node.is_proven() {
            self.path.push(node);
            if node.children().is_empty() {
                self.expand(node, &game);
                break;
            }
            node = &self.tree.nodes[node.next_child()];
            node.step().play(&mut game);
        }
        while let Some(node) = self.path.pop() {
            node.set_visits(node.visits() + 1);
            node.revise(self.tree.children(node));
        }
        Ok(())
    }

    #[inline]
    fn expand(&mut self, parent: &Node, game: &Ultimate) {
        let (count, best) = self.score_moves(game);
        let Brood { steps, values, doubts, weights } = &mut self.brood;
        let mut total = 0.0;
        for i in 0..count {
            let spread = SPREAD.at(doubts[i]);
            let nearness = spread / (spread + best - values[i]);
            weights[i] = nearness * nearness;
            total += weights[i];
        }
        let children = self.room.start..self.room.start + count;
        let scale = WHOLE_PRIOR / total;
        for (i, child) in self.tree.nodes[children.clone()].iter().enumerate() {
            let prior = (1.0 + weights[i] * scale * CURIOSITY.at(doubts[i])) as u8;
            child.reset(steps[i], values[i], prior * u8::from(doubts[i] > 0.0), 0);
        }
        self.room.start = children.end;
        parent.adopt(children);
        // A node that was pruned starts again.
        parent.set_visits(0);
    }

    /// Fills the brood, and returns its size and its best value.
    #[inline]
    fn score_moves(&mut self, game: &Ultimate) -> (usize, f32) {
        let (me, accumulator) = (game.to_move(), self.net.accumulator(game));
        let is_in_danger = three::completions(game.won_boards(me.opponent())) & !game.closed_boards() != 0;
        let (mut count, mut best) = (0, -WIN);
        for board in boards(playable(game)) {
            let cells = vacant(game, board);
            let may_decide = if is_in_danger || three::count(cells) == 1 {
                cells
            } else {
                three::completions(game.marks(me, board))
            };
            for (&cell, guess) in
                three::squares(cells).iter().zip(self.net.score_moves(game, &accumulator, board, cells))
            {
                let proof =
                    if may_decide & 1 << cell == 0 { None } else { proof_at_a_glance(game, board, cell) };
                let (value, doubt) = proof.map_or((guess.value, guess.doubt), |value| (value, 0.0));
                (self.brood.steps[count], self.brood.values[count], self.brood.doubts[count]) =
                    (Step::new(board, cell), value, doubt);
                best = if value > best { value } else { best };
                count += 1;
            }
        }
        (count, best)
    }
}

/// The value of a move that ends the game or lets the opponent make a line.
#[inline]
fn proof_at_a_glance(game: &Ultimate, board: Board, cell: u8) -> Option<f32> {
    let mut after = *game;
    Step::new(board, cell).play(&mut after);
    match after.outcome() {
        Some(outcome) => {
            Some(outcome.winner().map_or(0.0, |winner| if winner == game.to_move() { WIN } else { -WIN }))
        }
        None => winning_move(&after).map(|_| 1.0 - WIN),
    }
}
