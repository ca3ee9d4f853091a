//! One thread's search to a given depth.

use uttt_core::{Cell, Game, Player};

use super::score::{self, INFINITE, Stored, WIN};
use crate::{
    budget::{Meter, Spent},
    state::{Breadth, Ranked, State, take_best},
    table::Table,
};

/// The ways in which a search may stray from plain minimax's value at its depth.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pruning {
    pub(super) breadth: Breadth,
    /// Take a score from the table that a deeper search gave.
    pub(super) deeper_scores: bool,
    /// Search unlikely moves less deeply, and noisy ones past the horizon.
    pub(super) selective: bool,
}

impl Pruning {
    /// Sees all that lies within its depth, near the marks.
    pub(crate) const FULL_WIDTH: Self =
        Self { breadth: Breadth::Near, deeper_scores: true, selective: false };
    /// The strongest for a given time.
    pub(crate) const SELECTIVE: Self = Self { selective: true, ..Self::FULL_WIDTH };
}

/// On a large board, a selective search tries only this many moves below the root.
const MOST_MOVES_ON_A_LARGE_BOARD: usize = 12;

/// How far a ply of search is assumed to move the evaluation at most.
const MARGIN_PER_PLY: i32 = 150;

/// Which moves have caused cut-offs lately.
#[derive(Clone)]
pub(super) struct History(Box<[[[i16; 19]; 19]; 2]>);

impl History {
    const MOST: i32 = 4096;

    pub(super) fn new() -> Self {
        Self(Box::new([[[0; 19]; 19]; 2]))
    }

    #[inline]
    fn of(&mut self, player: Player, cell: Cell) -> &mut i16 {
        &mut self.0[player.index()][usize::from(cell.y)][usize::from(cell.x)]
    }

    #[inline]
    fn reward(&mut self, player: Player, cell: Cell, bonus: i32) {
        let entry = self.of(player, cell);
        *entry += (bonus - i32::from(*entry) * bonus.abs() / Self::MOST) as i16;
    }
}

pub(super) struct Search<'a, S> {
    pub(super) state: S,
    pub(super) table: &'a Table,
    pub(super) history: &'a mut History,
    pub(super) meter: Meter<'a>,
    pub(super) pruning: Pruning,
    /// The move lists of all the nodes on the path, end to end.
    pub(super) moves: Vec<Ranked>,
}

impl<S: State> Search<'_, S> {
    /// The score of `cell` for whoever plays it at `ply`, with `depth` plies searched after it.
    #[inline]
    pub(super) fn score_move(
        &mut self,
        cell: Cell,
        depth: i32,
        ply: i32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Spent> {
        let (mover, listed) = (self.state.game().to_move(), self.moves.len());
        let undo = self.state.play(cell);
        let score = if self.state.game().to_move() == mover {
            self.node(depth, ply + 1, alpha, beta)
        } else {
            self.node(depth, ply + 1, -beta, -alpha).map(|score| -score)
        };
        self.state.undo(undo);
        self.moves.truncate(listed);
        score
    }

    /// As `score_move`, for a move that is expected to fall short of `alpha`, which is cheaper to show than a score.
    #[inline]
    pub(super) fn score_late_move(
        &mut self,
        cell: Cell,
        depth: i32,
        reduction: i32,
        ply: i32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Spent> {
        if self.pruning.selective && (reduction > 0 || beta > alpha + 1) {
            let score = self.score_move(cell, depth - reduction, ply, alpha, alpha + 1)?;
            if score <= alpha {
                return Ok(score);
            }
        }
        self.score_move(cell, depth, ply, alpha, beta)
    }

    /// The score for the side to move. Outside the window it is a bound.
    pub(super) fn node(&mut self, depth: i32, ply: i32, alpha: i32, beta: i32) -> Result<i32, Spent> {
        self.meter.tick()?;
        if let Some(outcome) = self.state.game().outcome() {
            return Ok(score::of_outcome(outcome, self.state.game().to_move(), ply));
        }
        if self.state.winning_move().is_some() {
            return Ok(WIN - ply - 1);
        }
        if depth <= 0 {
            return if self.pruning.selective {
                self.settle(ply, alpha, beta)
            } else {
                Ok(self.state.evaluate())
            };
        }

        let key = self.state.key();
        let stored = self.table.get(key).map(|payload| Stored::unpack(payload, ply));
        if let Some(Stored { depth: searched, score, at_least, at_most, .. }) = stored
            && (i32::from(searched) == depth || self.pruning.deeper_scores && i32::from(searched) > depth)
            && (at_least || score <= alpha)
            && (at_most || score >= beta)
        {
            return Ok(score);
        }
        if self.pruning.selective
            && depth <= 4
            && beta == alpha + 1
            && !score::is_decisive(beta)
            && !self.state.is_threatened()
        {
            let assured = self.state.evaluate() - MARGIN_PER_PLY * depth;
            if assured >= beta {
                return Ok(assured);
            }
        }

        let (best, score) = self.best_move(stored.map(|stored| stored.best), depth, ply, alpha, beta)?;
        let stored =
            Stored { best, depth: depth as u8, score, at_least: score > alpha, at_most: score < beta };
        self.table.put(key, stored.pack(ply), stored.depth);
        Ok(score)
    }

    #[inline]
    fn best_move(
        &mut self,
        hint: Option<Cell>,
        depth: i32,
        ply: i32,
        mut alpha: i32,
        beta: i32,
    ) -> Result<(Cell, i32), Spent> {
        let (me, first) = (self.state.game().to_move(), self.moves.len());
        self.state.moves(self.pruning.breadth, &mut self.moves);
        let large = self.state.is_large();
        for ranked in &mut self.moves[first..] {
            // On a large board the ways through a cell say more than its history.
            let history = if large { 0 } else { (*self.history.of(me, ranked.cell)).into() };
            ranked.rank = if hint == Some(ranked.cell) { i32::MAX } else { ranked.rank + history };
        }
        let mut count = self.moves.len() - first;
        if self.pruning.selective && large {
            count = count.min(MOST_MOVES_ON_A_LARGE_BOARD);
        }
        let below = if self.pruning.selective && self.state.is_threatened() { depth } else { depth - 1 };

        let mut best = (self.moves[first].cell, -INFINITE);
        for tried in 0..count {
            let cell = take_best(&mut self.moves[first + tried..]).cell;
            let score = if tried == 0 {
                self.score_move(cell, below, ply, alpha, beta)?
            } else {
                let reduction = if depth < 3 { 0 } else { (depth.ilog2() * (tried + 1).ilog2()) as i32 / 2 };
                self.score_late_move(cell, below, reduction.min(below - 1).max(0), ply, alpha, beta)?
            };
            if score > best.1 {
                best = (if score > alpha { cell } else { best.0 }, score);
                alpha = alpha.max(score);
            }
            if score >= beta {
                let bonus = (16 * depth * depth).min(1024);
                self.history.reward(me, cell, bonus);
                for failed in &self.moves[first..first + tried] {
                    self.history.reward(me, failed.cell, -bonus);
                }
                break;
            }
        }
        Ok(best)
    }

    /// Plays out noisy moves past the horizon, until the evaluation can be trusted.
    fn settle(&mut self, ply: i32, alpha: i32, beta: i32) -> Result<i32, Spent> {
        let mut best = if self.state.is_threatened() { -INFINITE } else { self.state.evaluate() };
        if best >= beta {
            return Ok(best);
        }
        let first = self.moves.len();
        self.state.moves(Breadth::Noisy, &mut self.moves);
        for next in first..self.moves.len() {
            let cell = take_best(&mut self.moves[next..]).cell;
            best = best.max(self.score_move(cell, 0, ply, alpha.max(best), beta)?);
            if best >= beta {
                break;
            }
        }
        Ok(best)
    }
}
