//! One thread's iterations within a subtree that no other thread is searching.

use std::{hint::select_unpredictable, ops::Range};

use uttt_core::{Board, Game, Ultimate};

use super::{
    node::{MAX_PRIOR, Node, PackedMove, WIN},
    params::PARAMS,
    tree::Tree,
};
use crate::{
    bitboard,
    budget::SearchAborted,
    net::{Evaluator, Prediction},
    state::ultimate::moves::{boards, playable, vacant, winning_move},
};

const MAX_MOVES: usize = 81;

/// Only a proof is worth 1.
const MAX_ESTIMATE: f32 = 0.999;

/// The moves of the position being expanded.
struct ChildBuffer {
    actions: [PackedMove; MAX_MOVES],
    values: [f32; MAX_MOVES],
    /// 0 where the value is proven.
    uncertainties: [f32; MAX_MOVES],
    weights: [f32; MAX_MOVES],
}

pub(super) struct Worker<'a> {
    net: &'a dyn Evaluator,
    tree: &'a Tree,
    /// Unused nodes that are reserved for this thread.
    free_nodes: Range<usize>,
    path: Vec<&'a Node>,
    buffer: ChildBuffer,
}

impl<'a> Worker<'a> {
    pub(super) fn new(net: &'a dyn Evaluator, tree: &'a Tree) -> Self {
        let zeros = [0.0; MAX_MOVES];
        let buffer = ChildBuffer {
            actions: [PackedMove::default(); MAX_MOVES],
            values: zeros,
            uncertainties: zeros,
            weights: zeros,
        };
        Self { net, tree, free_nodes: 0..0, path: Vec::new(), buffer }
    }

    /// Selects a leaf below `node`, whose position is `game`, expands it, and backs its value up to
    /// `node`. It fails only if the tree is full.
    #[inline]
    pub(super) fn iterate(&mut self, mut node: &'a Node, mut game: Ultimate) -> Result<(), SearchAborted> {
        if self.free_nodes.len() < MAX_MOVES {
            self.free_nodes = self.tree.reserve_block().ok_or(SearchAborted)?;
        }
        while !node.is_proven() {
            self.path.push(node);
            if node.children().is_empty() {
                self.expand(node, &game);
                break;
            }
            node = &self.tree.nodes[node.next_child()];
            node.action().play(&mut game);
        }
        while let Some(node) = self.path.pop() {
            node.set_visits(node.visits() + 1);
            node.backup(self.tree.children(node));
        }
        Ok(())
    }

    #[inline]
    fn expand(&mut self, parent: &Node, game: &Ultimate) {
        let (count, best) = self.score_moves(game);
        let ChildBuffer { actions, values, uncertainties, weights } = &mut self.buffer;
        let mut total = 0.0;
        for i in 0..count {
            let temperature = PARAMS.prior_temperature.at(uncertainties[i]);
            let closeness = temperature / (temperature + best.value - values[i]);
            weights[i] = closeness * closeness;
            total += weights[i];
        }
        let children = self.free_nodes.start..self.free_nodes.start + count;
        let scale = MAX_PRIOR / total;
        let shift = PARAMS.leaf_weight * (-parent.value() - best.value)
            - PARAMS.best_move_discount * best.uncertainty;
        let shift = if best.uncertainty > 0.0 { shift } else { 0.0 };
        for (i, child) in self.tree.nodes[children.clone()].iter().enumerate() {
            let prior = (1.0 + weights[i] * scale * PARAMS.prior_scale.at(uncertainties[i])) as u8;
            let is_open = uncertainties[i] > 0.0;
            let value =
                if is_open { (values[i] + shift).clamp(-MAX_ESTIMATE, MAX_ESTIMATE) } else { values[i] };
            child.reset(actions[i], value, prior * u8::from(is_open), 0);
        }
        self.free_nodes.start = children.end;
        parent.set_children(children);
        // A node that was pruned starts again.
        parent.set_visits(0);
    }

    /// Fills the child buffer, and returns the number of moves and the best of them.
    #[inline]
    fn score_moves(&mut self, game: &Ultimate) -> (usize, Prediction) {
        let me = game.to_move();
        let mut predictions = [Prediction::default(); 9];
        let is_in_danger = bitboard::completions(game.won_boards(me.opponent())) & !game.closed_boards() != 0;
        let mut count = 0;
        let mut best = Prediction { value: -WIN, uncertainty: 0.0 };
        for board in boards(playable(game)) {
            let cells = vacant(game, board);
            let may_decide = if is_in_danger || bitboard::count(cells) == 1 {
                cells
            } else {
                bitboard::completions(game.marks(me, board))
            };
            self.net.score_moves(game, board, cells, &mut predictions);
            for (&cell, prediction) in bitboard::squares(cells).iter().zip(&predictions) {
                let proof =
                    if may_decide & 1 << cell == 0 { None } else { immediate_proof(game, board, cell) };
                let (value, uncertainty) =
                    proof.map_or((prediction.value, prediction.uncertainty), |value| (value, 0.0));
                self.buffer.actions[count] = PackedMove::new(board, cell);
                self.buffer.values[count] = value;
                self.buffer.uncertainties[count] = uncertainty;
                best = select_unpredictable(value > best.value, Prediction { value, uncertainty }, best);
                count += 1;
            }
        }
        (count, best)
    }
}

/// The value of a move that ends the game or lets the opponent make a line.
#[inline]
fn immediate_proof(game: &Ultimate, board: Board, cell: u8) -> Option<f32> {
    let mut after = *game;
    PackedMove::new(board, cell).play(&mut after);
    match after.outcome() {
        Some(outcome) => {
            Some(outcome.winner().map_or(0.0, |winner| if winner == game.to_move() { WIN } else { -WIN }))
        }
        None => winning_move(&after).map(|_| 1.0 - WIN),
    }
}
