//! Judging a move that was played. The searches are bounded by nodes, so the answer is the same on every run.

use uttt_core::{Cell, Game, Outcome, Player, Position};

use crate::{
    Budget, Scope, Value,
    alphabeta::{AlphaBeta, SearchOptions},
    net::Net,
    players::best::{ALPHA_BETA_NODES_PER_ITERATION, SOLVER_NODES_PER_ITERATION},
    puct::{Puct, RootMove, SearchLimits},
    rng::Rng,
    solver::Solver,
    state::{SearchState, with_state},
};

/// The loss of expected result that makes a blunder. A win that becomes a draw loses 1.
const BLUNDER_LOSS: f32 = 0.3;

/// A move that seems to lose this much is judged again, with [`SECOND_LOOK`] times the effort.
pub(crate) const SUSPECT_LOSS: f32 = 0.15;
const SECOND_LOOK: u64 = 4;

/// A position that is worth less than this is as good as lost.
pub(crate) const LOST_BELOW: f32 = -0.4;

/// What each search does for a millisecond of effort, which is shared by up to three positions.
const PUCT_ITERATIONS_PER_MS: u64 = 200;
const ALPHA_BETA_NODES_PER_MS: u64 = PUCT_ITERATIONS_PER_MS * ALPHA_BETA_NODES_PER_ITERATION;
const SOLVER_NODES_PER_MS: u64 = PUCT_ITERATIONS_PER_MS * SOLVER_NODES_PER_ITERATION;
/// On a large board, a node of alpha-beta costs about this many of the others.
const LARGE_NODE_COST: u64 = 8;
/// There the solver tries every cell at each node, and this many cells cost as much as a usual node.
const CELLS_PER_SOLVER_NODE: u64 = 4;
/// Far from the end the solver looks only for short wins, with its nodes divided by this.
const EARLY_SOLVER_DIVISOR: u64 = 10;

/// For each of the solver's table and the search's.
const MEMORY_BYTES: usize = 8 << 20;

/// How a move compares with the best. Both values are for the player who moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoveReview {
    /// The best move found, which is the one played if none is better.
    pub best: Cell,
    /// Its value, and so the position's.
    pub best_value: Value,
    /// The value of the move played.
    pub played_value: Value,
}

impl MoveReview {
    /// The effort of `uttt review` and of the page's marks.
    pub const DEFAULT_MS: u32 = 10;

    /// The expected result that the move gave away, from 0 to 2.
    pub fn loss(&self) -> f32 {
        self.best_value.expected() - self.played_value.expected()
    }

    /// Whether it gave away enough to be pointed out.
    pub fn is_blunder(&self) -> bool {
        self.loss() >= BLUNDER_LOSS
    }

    /// Whether the best move is proven to lead to a better outcome.
    pub fn is_proven(&self) -> bool {
        self.best_value.is_exact() && self.played_value.is_exact() && self.loss() > 0.0
    }
}

/// Judges the legal move `played`, with the nodes that take a usual core about `ms` milliseconds, and more if it
/// looks bad. The answer is unreliable if `budget` runs out.
///
/// ```
/// use engine::{Budget, review_move};
/// use uttt_core::{Cell, Position, Variant};
///
/// let position = Position::parse(Variant::Classic, "XX./OO./...")?;
/// let review = review_move(&position, Cell::new(0, 2), 10, &Budget::default());
/// assert_eq!((review.best, review.loss(), review.is_proven()), (Cell::new(2, 0), 2.0, true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn review_move(position: &Position, played: Cell, ms: u32, budget: &Budget) -> MoveReview {
    let mut judge = Judge::new(ms, budget);
    let first = judge.review(position, played);
    if first.loss() < SUSPECT_LOSS || first.is_proven() {
        return first;
    }
    judge.ms *= SECOND_LOOK;
    judge.review(position, played)
}

/// Whether `seat` has lost a game that is not over yet, as far as a quick search shows.
pub fn stands_lost(position: &Position, seat: Player) -> bool {
    const MS: u32 = 10;
    position.moves().next().is_some_and(|any| {
        let value = review_move(position, any, MS, &Budget::default()).best_value.expected();
        (if position.to_move() == seat { value } else { -value }) < LOST_BELOW
    })
}

/// The review of `played` if it loses by force, and another move is proven to hold out longer.
pub(crate) fn review_resistance(
    position: &Position,
    played: Cell,
    ms: u32,
    budget: &Budget,
) -> Option<MoveReview> {
    let mut judge = Judge::new(ms, budget);
    let played_value = judge.value_of(position, played);
    let Value::Loss { plies: Some(soon) } = played_value else { return None };
    let (best, best_value) = judge.best_move(position);
    let holds_out = matches!(best_value, Value::Loss { plies: Some(late) } if late > soon);
    holds_out.then_some(MoveReview { best, best_value, played_value })
}

struct Judge<'a> {
    solver: Solver,
    ms: u64,
    budget: &'a Budget,
}

impl<'a> Judge<'a> {
    fn new(ms: u32, budget: &'a Budget) -> Self {
        Self { solver: Solver::new(MEMORY_BYTES), ms: ms.max(1).into(), budget }
    }

    fn review(&mut self, position: &Position, played: Cell) -> MoveReview {
        let (best, value) = self.best_move(position);
        if best == played || matches!(value, Value::Loss { .. }) {
            return MoveReview { best: played, best_value: value, played_value: value };
        }
        // A search says little of the moves that it does not like, so each of the two gets its own.
        let best_value = if value.is_exact() { value } else { self.value_of(position, best) };
        let played_value = self.value_of(position, played);
        if played_value.expected() <= best_value.expected() {
            return MoveReview { best, best_value, played_value };
        }
        // No estimate is above a proof of the position's value.
        let value = if value.is_exact() { value } else { played_value };
        MoveReview { best: played, best_value: value, played_value: value }
    }

    /// The value of `cell` for the player who plays it.
    fn value_of(&mut self, position: &Position, cell: Cell) -> Value {
        let after = position.after(cell);
        let value = Value::finished(&after).unwrap_or_else(|| self.best_move(&after).1);
        let later = |plies: Option<u32>| plies.map(|plies| plies + 1);
        match (value, after.to_move() == position.to_move()) {
            (Value::Win { plies }, true) | (Value::Loss { plies }, false) => {
                Value::Win { plies: later(plies) }
            }
            (Value::Loss { plies }, true) | (Value::Win { plies }, false) => {
                Value::Loss { plies: later(plies) }
            }
            (Value::Estimate(estimate), false) => Value::Estimate(-estimate),
            (same, _) => same,
        }
    }

    /// The best move and its value, in a game that is not over.
    fn best_move(&mut self, position: &Position) -> (Cell, Value) {
        if let Some(cell) = winning_move(position) {
            return (cell, Value::Win { plies: Some(1) });
        }
        with_state!(position, state => {
            let solver_nodes = SOLVER_NODES_PER_MS * self.ms / solver_divisor(&state);
            let solution = self.solver.solve_within(position, Scope::Position, solver_nodes, self.budget, &mut |_| {});
            if let Some(proven) = solution.best.zip(solution.value) {
                return proven;
            }
            if let Some((net, game)) = Net::of(position.variant()).zip(position.as_ultimate()) {
                let limits = SearchLimits::iterations(PUCT_ITERATIONS_PER_MS * self.ms);
                let moves = Puct::new(net, MEMORY_BYTES).search(game, limits, self.budget).moves();
                let RootMove { cell, value } = moves[0];
                // A proven draw or loss is the position's value only once every other move is proven too.
                let is_proof = matches!(value, Value::Win { .. }) || moves.iter().all(|other| other.value.is_exact());
                return (cell, if is_proof { value } else { Value::estimate(value.expected()) });
            }
            let nodes = ALPHA_BETA_NODES_PER_MS * self.ms / if state.is_large() { LARGE_NODE_COST } else { 1 };
            let options = SearchOptions { nodes, ..SearchOptions::UNLIMITED };
            let candidates = state.candidates(&mut Rng::new(0));
            let (cell, value) = AlphaBeta::new(MEMORY_BYTES).analyze(&state, &candidates, options, self.budget)[0];
            // The search leaves moves out, so only the solver's word is a proof.
            (cell, Value::estimate(value.expected()))
        })
    }
}

/// By how much the solver's nodes are cut in this state.
fn solver_divisor(state: &impl SearchState) -> u64 {
    if state.is_large() {
        u64::from(state.game().variant().area()) / CELLS_PER_SOLVER_NODE
    } else if state.is_endgame() {
        1
    } else {
        EARLY_SOLVER_DIVISOR
    }
}

/// A move that wins the game at once.
pub fn winning_move(position: &Position) -> Option<Cell> {
    position.moves().find(|&cell| position.after(cell).outcome() == Some(Outcome::Win(position.to_move())))
}
