//! One thread's iterations within a subtree that no other thread is searching.

use std::{hint::select_unpredictable, ops::Range};

use fearless_simd::Simd;
use uttt_core::{Board, Game, Outcome, Ultimate};

use super::{
    corrections::{Corrections, Patterns},
    node::{MAX_PRIOR, Node, PackedMove, WIN},
    outline::Outline,
    params::PARAMS,
    tree::Tree,
};
use crate::{
    Budget,
    bitboard::{self, FULL},
    budget::NodeCounter,
    net::{Evaluator, Prediction},
    state::ultimate::moves::{boards, playable, vacant},
};

const MAX_MOVES: usize = 81;

/// Only a proof is worth 1.
const MAX_ESTIMATE: f32 = 0.999;

/// The moves of the position being expanded.
struct ChildBuffer {
    /// Those that the net scores.
    open: [PackedMove; MAX_MOVES],
    open_count: usize,
    /// For each of those.
    corrections: [f32; MAX_MOVES],
    predictions: [Prediction; MAX_MOVES],
    weights: [f32; MAX_MOVES],
    /// Those that end the game or let the opponent make a line, with their values.
    proven: [(PackedMove, f32); MAX_MOVES],
    proven_count: usize,
}

pub(super) struct Worker<'a> {
    net: &'a dyn Evaluator,
    tree: &'a Tree,
    /// Unused nodes that are reserved for this thread.
    free_nodes: Range<usize>,
    corrections: &'a mut Corrections,
    counter: NodeCounter<'a>,
    /// Whether the tree is full or the time is up.
    pub(super) is_stopped: bool,
    buffer: ChildBuffer,
}

impl<'a> Worker<'a> {
    pub(super) fn new(
        net: &'a dyn Evaluator,
        tree: &'a Tree,
        corrections: &'a mut Corrections,
        budget: &'a Budget,
    ) -> Self {
        let buffer = ChildBuffer {
            open: [PackedMove::default(); _],
            open_count: 0,
            corrections: [0.0; _],
            predictions: [Prediction::default(); _],
            weights: [0.0; _],
            proven: [Default::default(); _],
            proven_count: 0,
        };
        Self {
            net,
            tree,
            free_nodes: 0..0,
            corrections,
            counter: NodeCounter::new(budget, u64::MAX),
            is_stopped: false,
            buffer,
        }
    }

    /// Gives `node`, whose position is `game`, a batch of up to `limit` iterations. Returns how many it took.
    ///
    /// Its children get smaller batches in turn, which spares most of the walking up and down the tree. A batch ends
    /// early if the node's value falls, since its parent may then want another move.
    ///
    /// `simd` only lets the compiler use newer instructions for bits and floats, which give the same results.
    pub(super) fn search<S: Simd>(
        &mut self,
        simd: S,
        node: &Node,
        game: &Ultimate,
        outline: &Outline,
        limit: u32,
    ) -> u32 {
        simd.vectorize(
            #[inline(always)]
            || {
                let floor = node.value() - PARAMS.batch_ending_fall;
                let mut done = 0;
                while done < limit && !node.is_proven() && node.value() > floor && !self.is_stopped {
                    let batch = if node.children().is_empty() {
                        if !self.may_expand() {
                            break;
                        }
                        self.expand(node, game, outline);
                        1
                    } else {
                        self.search_next_child(simd, node, game, outline, limit - done)
                    };
                    done += batch;
                    node.set_visits(node.visits() + batch);
                    node.backup(self.tree.children(node));
                }
                done
            },
        )
    }

    #[inline(always)]
    fn search_next_child<S: Simd>(
        &mut self,
        simd: S,
        node: &Node,
        game: &Ultimate,
        outline: &Outline,
        limit: u32,
    ) -> u32 {
        let child = &self.tree.nodes[node.next_child()];
        let (board, cell) = (child.action().board(), child.action().index());
        let (visits, value) = (child.visits(), child.value());
        let after = outline.after(board, cell);
        let mut game = *game;
        child.action().play(&mut game);
        let done = self.search(simd, child, &game, &after, child.batch().min(limit));
        if visits < PARAMS.visits_learnt_from {
            let change = child.value().clamp(-1.0, 1.0) - value;
            self.corrections.learn(Patterns::of(outline, board, cell, after.large), change, visits == 0);
        }
        done
    }

    #[inline(always)]
    fn may_expand(&mut self) -> bool {
        if self.free_nodes.len() < MAX_MOVES {
            self.free_nodes = self.tree.reserve_block().unwrap_or_default();
        }
        self.is_stopped = self.free_nodes.is_empty() || self.counter.tick().is_err();
        !self.is_stopped
    }

    #[inline(always)]
    fn expand(&mut self, parent: &Node, game: &Ultimate, outline: &Outline) {
        self.score_moves(game, outline);
        let ChildBuffer { open, open_count, corrections, predictions, weights, proven, proven_count } =
            &mut self.buffer;
        let predictions = &mut predictions[..*open_count];
        let mut best = Prediction { value: -WIN, uncertainty: 0.0 };
        for (prediction, correction) in predictions.iter_mut().zip(corrections) {
            prediction.value = (prediction.value + *correction).clamp(-MAX_ESTIMATE, MAX_ESTIMATE);
            best = select_unpredictable(prediction.value > best.value, *prediction, best);
        }
        let mut total = 0.0;
        for (weight, prediction) in weights.iter_mut().zip(&*predictions) {
            let temperature = PARAMS.prior_temperature.at(prediction.uncertainty);
            let closeness = temperature / (temperature + best.value - prediction.value);
            *weight = closeness * closeness;
            total += *weight;
        }
        let scale = MAX_PRIOR / total;
        let shift = PARAMS.leaf_weight * (-parent.value() - best.value)
            - PARAMS.best_move_discount * best.uncertainty;

        let children = self.free_nodes.start..self.free_nodes.start + *open_count + *proven_count;
        let (open_children, proven_children) = self.tree.nodes[children.clone()].split_at(*open_count);
        for (i, (child, prediction)) in open_children.iter().zip(predictions).enumerate() {
            let prior = (1.0 + weights[i] * scale * PARAMS.prior_scale.at(prediction.uncertainty)) as u8;
            child.reset(open[i], (prediction.value + shift).clamp(-MAX_ESTIMATE, MAX_ESTIMATE), prior, 0);
        }
        for (child, &(action, value)) in proven_children.iter().zip(&*proven) {
            child.reset(action, value, 0, 0);
        }
        self.free_nodes.start = children.end;
        parent.set_children(children);
        // A node that was pruned starts again.
        parent.set_visits(0);
    }

    /// Fills the child buffer, but for its weights.
    #[inline(always)]
    fn score_moves(&mut self, game: &Ultimate, outline: &Outline) {
        let me = game.to_move();
        let buffer = &mut self.buffer;
        // The boards that would give each player a line.
        let [mine, theirs] = [me, me.opponent()].map(|player| bitboard::completions(game.won_boards(player)));
        let mut to_score = [(Board::ALL[0], 0); 9];
        let (mut boards_to_score, mut open, mut proven) = (0, 0, 0);
        for board in boards(playable(game)) {
            let mut cells = 0;
            for &cell in bitboard::squares(vacant(game, board)) {
                let action = PackedMove::new(board, cell);
                let after = outline.large_board_after(board, cell);
                if (after.won(me) & mine != 0) | (after.closed() == FULL) {
                    buffer.proven[proven] = (action, final_value(game, action));
                    proven += 1;
                    continue;
                }
                let deadly = theirs & after.threats(me.opponent());
                let loses = (deadly != 0) & ((deadly | after.closed()) & 1 << cell != 0);
                // The move is written to both lists and counted in one, since a branch would often be mispredicted.
                buffer.proven[proven] = (action, 1.0 - WIN);
                buffer.open[open] = action;
                buffer.corrections[open] = self.corrections.get(Patterns::of(outline, board, cell, after));
                proven += usize::from(loses);
                open += usize::from(!loses);
                cells |= u16::from(!loses) << cell;
            }
            to_score[boards_to_score] = (board, cells);
            boards_to_score += usize::from(cells != 0);
        }
        (buffer.open_count, buffer.proven_count) = (open, proven);
        if open > 0 {
            self.net.score_moves(game, &to_score[..boards_to_score], &mut buffer.predictions);
        }
    }
}

/// The value of a move that ends the game.
fn final_value(game: &Ultimate, action: PackedMove) -> f32 {
    let mut after = *game;
    action.play(&mut after);
    after
        .outcome()
        .and_then(Outcome::winner)
        .map_or(0.0, |winner| if winner == game.to_move() { WIN } else { -WIN })
}
