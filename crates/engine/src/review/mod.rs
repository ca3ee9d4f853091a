//! Judging a move that was played. The searches are bounded by nodes, so the answer is the same on every run.

mod study;
mod verdict;

use study::Study;
pub use study::winning_move;
use uttt_core::{Cell, Game, Player, Position, Ultimate};
use verdict::BLUNDER_LOSS;
pub use verdict::MoveReview;

use crate::{
    Budget, Value, book,
    net::Net,
    solver::{SOLVABLE_CELLS, Solver},
    state::ultimate::UltimateState,
    symmetry::{Symmetries, mirrored, unmirrored},
};

/// A move that seems to lose this much may have lost the game.
pub(crate) const SUSPECT_LOSS: f32 = 0.15;

/// A position that is worth less than this is as good as lost.
pub(crate) const LOST_BELOW: f32 = -0.4;

/// What each search first does for a millisecond of effort.
const ITERATIONS_PER_MS: u64 = 180;

/// With the net, the effort is doubled up to this many times while the verdict is in doubt.
const MAX_DOUBLINGS: u32 = 7;

/// With no net, a suspect move is judged once more, with this many times the effort.
const SECOND_LOOK: u64 = 4;

const SOLVER_BYTES: usize = 8 << 20;

/// A review needs the distance to the end only where it is short.
const NODES_FOR_DISTANCES: u64 = 20_000;

/// Judges the legal move `played`, with nodes that take a usual core up to `ms` milliseconds, and many more where the
/// verdict is in doubt. Mirror images get the same verdict. It is unreliable if `budget` runs out.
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
    let image = position.canonical_image();
    let canonical = position.mirrored(image);
    let own = Symmetries::of(&canonical).first_image(mirrored(position, played, image));
    let review = Judge::new(canonical, ms, budget).review(own);
    let best = if review.best == own { played } else { unmirrored(position, review.best, image) };
    MoveReview { best, ..review }
}

/// Whether `seat` has lost a game that is not over yet, as far as a quick search shows.
pub fn stands_lost(position: &Position, seat: Player) -> bool {
    const MS: u32 = 20;
    position.moves().next().is_some() && {
        let value = Judge::new(*position, MS, &Budget::default()).best_move().1.expected();
        (if position.to_move() == seat { value } else { -value }) < LOST_BELOW
    }
}

/// The review of `played` if it loses by force, and another move is proven to hold out longer.
pub(crate) fn review_resistance(
    position: &Position,
    played: Cell,
    ms: u32,
    budget: &Budget,
) -> Option<MoveReview> {
    let mut judge = Judge::new(*position, ms, budget);
    let played_value = judge.value_of(played);
    let Value::Loss { plies: Some(soon) } = played_value else { return None };
    let (best, best_value) = judge.best_move();
    let holds_out = matches!(best_value, Value::Loss { plies: Some(late) } if late > soon);
    holds_out.then_some(MoveReview { best, best_value, played_value })
}

/// How far a much longer search may move a value, in proportion. One near 0 is mostly a quiet position's, and one near
/// 1 or -1 is as good as decided. Those in between are still on their way.
fn unsteadiness(value: Value) -> f32 {
    let Value::Estimate(value) = value else { return 0.0 };
    (value.abs() + 0.25) * (1.02 - value * value)
}

/// Whether a much longer search may well give another verdict, after this many `doublings` of the effort.
fn is_in_doubt(review: &MoveReview, game: &Ultimate, doublings: u32) -> bool {
    if review.best_value.is_exact() && review.played_value.is_exact() {
        return false;
    }
    let cells = UltimateState::new(*game).vacant_cells();
    // The fewer cells are left, the sharper the position. An opening's values hardly move, and an ending's swing
    // until they are proven.
    let sharpness = (0.51 + 0.031 * (54.0 - f32::from(cells))).max(0.15);
    let swing = (unsteadiness(review.best_value) + unsteadiness(review.played_value))
        * sharpness
        * (0.82 - 0.09 * doublings as f32);
    match cells {
        ..=38 => true,
        39..=SOLVABLE_CELLS => review.loss() >= BLUNDER_LOSS - swing,
        _ => (review.loss() - BLUNDER_LOSS).abs() <= swing,
    }
}

struct Judge<'a> {
    position: Position,
    study: Study,
    solver: Solver,
    iterations: u64,
    budget: &'a Budget,
}

impl<'a> Judge<'a> {
    fn new(position: Position, ms: u32, budget: &'a Budget) -> Self {
        let solver = Solver::new(SOLVER_BYTES).with_nodes_for_distances(NODES_FOR_DISTANCES);
        let iterations = ITERATIONS_PER_MS * u64::from(ms.max(1));
        Self { position, study: Study::new(position), solver, iterations, budget }
    }

    fn best_move(&mut self) -> (Cell, Value) {
        self.study.best_move(self.iterations, &mut self.solver, self.budget)
    }

    fn value_in(&mut self, after: &mut Study) -> Value {
        after.value_of_move(&self.position, self.iterations, &mut self.solver, self.budget)
    }

    fn value_of(&mut self, cell: Cell) -> Value {
        self.value_in(&mut Study::new(self.position.after(cell)))
    }

    /// `played` is the first of its mirror images, and so is the best move that this gives.
    fn review(mut self, played: Cell) -> MoveReview {
        if let Some(known) = book::analysis(&self.position) {
            let best = Symmetries::of(&self.position).first_image(known.line[0]);
            return MoveReview::of(played, known.value_of(played).unwrap_or(known.value), best, known.value);
        }
        let after = &mut Study::new(self.position.after(played));
        let mut review = self.compare(played, after);
        let Some((_, &game)) = Net::with_game(&self.position) else {
            if review.loss() >= SUSPECT_LOSS && !review.is_proven() {
                self.iterations *= SECOND_LOOK;
                review = self.compare(played, after);
            }
            return review;
        };
        for doublings in 0..MAX_DOUBLINGS {
            if !is_in_doubt(&review, &game, doublings) || self.budget.is_spent() {
                break;
            }
            self.iterations *= 2;
            review = self.compare(played, after);
        }
        review
    }

    fn has_net(&self) -> bool {
        Net::of(self.position.variant()).is_some()
    }

    fn compare(&mut self, played: Cell, after: &mut Study) -> MoveReview {
        let (best, value) = self.best_move();
        let best = Symmetries::of(&self.position).first_image(best);
        if best == played || matches!(value, Value::Loss { .. }) {
            return MoveReview::of_best(played, value);
        }
        // A search says little of the moves that it does not like, so that one gets its own. Alpha-beta's values
        // depend on the depth, so there the best move needs its own too.
        let best_value = if value.is_exact() || self.has_net() { value } else { self.value_of(best) };
        MoveReview::of(played, self.value_in(after), best, best_value)
    }
}
