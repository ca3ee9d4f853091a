//! One thread's search to a given depth.

use uttt_core::{Cell, Game, Player};

use super::score::{self, INFINITY, TtData, WIN};
use crate::{
    budget::{NodeCounter, SearchAborted},
    state::{MoveFilter, ScoredMove, SearchState, pick_best},
    transposition::TranspositionTable,
};

/// The ways in which a search may stray from plain minimax's value at its depth.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pruning {
    pub(super) filter: MoveFilter,
    /// Accept a table entry from a deeper search.
    pub(super) deeper_cutoffs: bool,
    /// Search unlikely moves less deeply, and noisy ones past the horizon.
    pub(super) selective: bool,
}

impl Pruning {
    /// Searches every move near the marks to the full depth.
    pub(crate) const FULL_WIDTH: Self =
        Self { filter: MoveFilter::Near, deeper_cutoffs: true, selective: false };
    /// Adds reductions, pruning and quiescence, and is the strongest for a given time.
    pub(crate) const SELECTIVE: Self = Self { selective: true, ..Self::FULL_WIDTH };
}

/// On a large board, a selective search tries only this many moves below the root.
const MAX_MOVES_ON_LARGE_BOARD: usize = 12;

/// How far a ply of search is assumed to move the evaluation at most.
const FUTILITY_MARGIN_PER_PLY: i32 = 150;

/// The history heuristic: which moves have caused cut-offs lately.
#[derive(Clone)]
pub(super) struct History(Box<[[[i16; 19]; 19]; 2]>);

impl History {
    const MAX: i32 = 4096;

    pub(super) fn new() -> Self {
        Self(Box::new([[[0; 19]; 19]; 2]))
    }

    #[inline]
    fn of(&mut self, player: Player, cell: Cell) -> &mut i16 {
        &mut self.0[player.index()][usize::from(cell.y)][usize::from(cell.x)]
    }

    #[inline]
    fn update(&mut self, player: Player, cell: Cell, bonus: i32) {
        let entry = self.of(player, cell);
        *entry += (bonus - i32::from(*entry) * bonus.abs() / Self::MAX) as i16;
    }
}

pub(super) struct Search<'a, S> {
    pub(super) state: S,
    pub(super) table: &'a TranspositionTable,
    pub(super) history: &'a mut History,
    pub(super) counter: NodeCounter<'a>,
    pub(super) pruning: Pruning,
    /// The move lists of all the nodes on the path, end to end.
    pub(super) moves: Vec<ScoredMove>,
}

impl<S: SearchState> Search<'_, S> {
    /// The score of `cell` for whoever plays it at `ply`, with `depth` plies searched after it.
    #[inline]
    pub(super) fn search_move(
        &mut self,
        cell: Cell,
        depth: i32,
        ply: i32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, SearchAborted> {
        let mover = self.state.game().to_move();
        let listed = self.moves.len();
        let undo = self.state.play(cell);
        let score = if self.state.game().to_move() == mover {
            self.negamax(depth, ply + 1, alpha, beta)
        } else {
            self.negamax(depth, ply + 1, -beta, -alpha).map(|score| -score)
        };
        self.state.undo(undo);
        self.moves.truncate(listed);
        score
    }

    /// As `search_move`, but first tries a reduced null-window search, since the move is expected to fail low.
    #[inline]
    pub(super) fn search_late_move(
        &mut self,
        cell: Cell,
        depth: i32,
        reduction: i32,
        ply: i32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, SearchAborted> {
        if self.pruning.selective && (reduction > 0 || beta > alpha + 1) {
            let score = self.search_move(cell, depth - reduction, ply, alpha, alpha + 1)?;
            if score <= alpha {
                return Ok(score);
            }
        }
        self.search_move(cell, depth, ply, alpha, beta)
    }

    /// The score for the side to move. Outside the window it is a bound.
    pub(super) fn negamax(
        &mut self,
        depth: i32,
        ply: i32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, SearchAborted> {
        self.counter.tick()?;
        if let Some(outcome) = self.state.game().outcome() {
            return Ok(score::of_outcome(outcome, self.state.game().to_move(), ply));
        }
        if self.state.winning_move().is_some() {
            return Ok(WIN - ply - 1);
        }
        if depth <= 0 {
            return if self.pruning.selective {
                self.quiescence(ply, alpha, beta)
            } else {
                Ok(self.state.evaluate())
            };
        }

        let key = self.state.key();
        let tt_data = self.table.probe(key).map(|payload| TtData::unpack(payload, ply));
        if let Some(TtData { depth: searched, score, is_lower_bound, is_upper_bound, .. }) = tt_data
            && (i32::from(searched) == depth || self.pruning.deeper_cutoffs && i32::from(searched) > depth)
            && (is_lower_bound || score <= alpha)
            && (is_upper_bound || score >= beta)
        {
            return Ok(score);
        }
        if self.pruning.selective
            && depth <= 4
            && beta == alpha + 1
            && !score::is_decisive(beta)
            && !self.state.is_threatened()
        {
            let futility_score = self.state.evaluate() - FUTILITY_MARGIN_PER_PLY * depth;
            if futility_score >= beta {
                return Ok(futility_score);
            }
        }

        let (best, score) =
            self.search_moves(tt_data.map(|tt_data| tt_data.best), depth, ply, alpha, beta)?;
        let tt_data = TtData {
            best,
            depth: depth as u8,
            score,
            is_lower_bound: score > alpha,
            is_upper_bound: score < beta,
        };
        self.table.store(key, tt_data.pack(ply), tt_data.depth);
        Ok(score)
    }

    #[inline]
    fn search_moves(
        &mut self,
        tt_move: Option<Cell>,
        depth: i32,
        ply: i32,
        mut alpha: i32,
        beta: i32,
    ) -> Result<(Cell, i32), SearchAborted> {
        let me = self.state.game().to_move();
        let first = self.moves.len();
        self.state.moves(self.pruning.filter, &mut self.moves);
        let large = self.state.is_large();
        for scored in &mut self.moves[first..] {
            // On a large board the static move score orders moves better than the history does.
            let history = if large { 0 } else { (*self.history.of(me, scored.cell)).into() };
            scored.score = if tt_move == Some(scored.cell) { i32::MAX } else { scored.score + history };
        }
        let mut count = self.moves.len() - first;
        if self.pruning.selective && large {
            count = count.min(MAX_MOVES_ON_LARGE_BOARD);
        }
        let child_depth =
            if self.pruning.selective && self.state.is_threatened() { depth } else { depth - 1 };

        let mut best = (self.moves[first].cell, -INFINITY);
        for tried in 0..count {
            let cell = pick_best(&mut self.moves[first + tried..]).cell;
            let score = if tried == 0 {
                self.search_move(cell, child_depth, ply, alpha, beta)?
            } else {
                let reduction = if depth < 3 { 0 } else { (depth.ilog2() * (tried + 1).ilog2()) as i32 / 2 };
                self.search_late_move(
                    cell,
                    child_depth,
                    reduction.min(child_depth - 1).max(0),
                    ply,
                    alpha,
                    beta,
                )?
            };
            if score > best.1 {
                best = (if score > alpha { cell } else { best.0 }, score);
                alpha = alpha.max(score);
            }
            if score >= beta {
                let bonus = (16 * depth * depth).min(1024);
                self.history.update(me, cell, bonus);
                for failed in &self.moves[first..first + tried] {
                    self.history.update(me, failed.cell, -bonus);
                }
                break;
            }
        }
        Ok(best)
    }

    /// Plays out noisy moves past the horizon, until the evaluation can be trusted.
    fn quiescence(&mut self, ply: i32, alpha: i32, beta: i32) -> Result<i32, SearchAborted> {
        let mut best = if self.state.is_threatened() { -INFINITY } else { self.state.evaluate() };
        if best >= beta {
            return Ok(best);
        }
        let first = self.moves.len();
        self.state.moves(MoveFilter::Noisy, &mut self.moves);
        for next in first..self.moves.len() {
            let cell = pick_best(&mut self.moves[next..]).cell;
            best = best.max(self.search_move(cell, 0, ply, alpha.max(best), beta)?);
            if best >= beta {
                break;
            }
        }
        Ok(best)
    }
}
