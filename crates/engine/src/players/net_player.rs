//! `best` in the variants that have a value net: the PUCT search, and the solver near the end.

use uttt_core::{Board, Cell, Game, Player, Position, Ultimate};

use super::best::{MoveSolver, MoveValues};
use crate::{
    Budget, Scope, Solution, Value, bitboard,
    net::Net,
    puct::{Puct, RootMove, SearchLimits},
    rng::Rng,
    solver::SOLVABLE_CELLS,
    state::{SearchState, ultimate::UltimateState},
    symmetry::Symmetries,
};

/// The percentage of the time that the solver may take in an ending.
const SOLVER_SHARE: u32 = 15;

/// With the outcome known, the search only looks for the move that gives the opponent most room to go wrong.
const ITERATIONS_ONCE_SOLVED: u64 = 200_000;

/// An unproven line is cut here. The tree goes twice as deep, but has few visits there.
const MAX_UNPROVEN_LINE: usize = 16;

/// While there are fewer marks than this, it plays any move whose value is within `OPENING_MARGIN` of the best.
/// It would otherwise play a few games over and over, and one win against it could be repeated at will.
const OPENING_MARKS: usize = 16;
const OPENING_MARGIN: f32 = 0.01;

/// The moves to choose among at random. `moves` is sorted best first.
fn choices(game: &Ultimate, moves: &[RootMove]) -> Vec<Cell> {
    let marks = |board| bitboard::count(game.marks(Player::X, board) | game.marks(Player::O, board));
    let is_opening = Board::ALL.into_iter().map(marks).sum::<usize>() < OPENING_MARKS;
    let is_close = |other: &&RootMove| match (moves[0].value, other.value) {
        (Value::Estimate(best), Value::Estimate(value)) => is_opening && value >= best - OPENING_MARGIN,
        _ => false,
    };
    moves
        .iter()
        .take(1)
        .chain(moves.iter().skip(1).take_while(is_close))
        .map(|root_move| root_move.cell)
        .collect()
}

/// How many moves to spread a bank over. The last few need no time, since they are solved at once.
pub(super) fn moves_to_go(game: &Ultimate) -> u32 {
    const SOLVED_CELLS: u16 = 15;
    const CELLS_PER_MOVE: u16 = 3;
    const MIN: u16 = 4;
    (UltimateState::new(*game).vacant_cells().saturating_sub(SOLVED_CELLS) / CELLS_PER_MOVE).max(MIN).into()
}

pub(crate) struct NetPlayer {
    search: Puct<'static>,
    solver: MoveSolver,
    limits: SearchLimits,
    rng: Rng,
}

impl NetPlayer {
    pub(crate) fn new(
        net: &'static Net,
        bytes: usize,
        limits: SearchLimits,
        solver_nodes: u64,
        rng: Rng,
    ) -> Self {
        Self {
            search: Puct::new(net, bytes / 4 * 3),
            solver: MoveSolver::new(bytes / 4, solver_nodes),
            limits,
            rng,
        }
    }

    pub(crate) fn choose(&mut self, position: &Position, budget: &Budget) -> Option<Cell> {
        let game = position.as_ultimate()?;
        if game.moves().len() <= 1 {
            return game.moves().next();
        }
        let solution = UltimateState::new(*game)
            .is_endgame()
            .then(|| self.solver.solve(position, Scope::Position, SOLVER_SHARE, budget));
        let cell = match solution {
            Some(Solution { value: Some(Value::Win { .. }), best, .. }) => best?,
            Some(Solution { value: Some(Value::Draw), best, .. }) => {
                let moves = self.moves(game, ITERATIONS_ONCE_SOLVED, budget);
                moves
                    .iter()
                    .find(|root_move| root_move.value == Value::Draw)
                    .map(|root_move| root_move.cell)
                    .or(best)?
            }
            Some(Solution { value: Some(_), .. }) => {
                self.moves(game, ITERATIONS_ONCE_SOLVED, budget).first()?.cell
            }
            _ => {
                let moves = self.moves(game, u64::MAX, budget);
                self.rng.pick(choices(game, &moves).into_iter())?
            }
        };
        // The search settles on one of several mirror images, and would open every game towards the same corner.
        self.rng.pick(Symmetries::of(game).images_of(cell))
    }

    fn moves(&mut self, game: &Ultimate, iterations: u64, budget: &Budget) -> Vec<RootMove> {
        let limits = SearchLimits { iterations: iterations.min(self.limits.iterations), ..self.limits };
        self.search.search(game, limits, budget).moves()
    }

    pub(crate) fn analyze(mut self, position: &Position, budget: &Budget) -> MoveValues {
        let game = position.as_ultimate().expect("only ultimate variants have a net");
        let share = match UltimateState::new(*game).vacant_cells() {
            ..=SOLVABLE_CELLS => 50,
            // No game is decided this early.
            65.. => 0,
            _ => 5,
        };
        let (proofs, open) = self.solver.prove(position, share, budget);
        let iterations = if open.is_empty() { 0 } else { self.limits.iterations };
        let result = self.search.search(
            game,
            SearchLimits { scope: Scope::EveryMove, iterations, ..self.limits },
            budget,
        );
        let moves = result.moves();
        let estimates = moves.iter().filter(|root_move| open.contains(&root_move.cell));
        proofs.complete(estimates.map(|root_move| (root_move.cell, root_move.value)).collect(), |cell| {
            let is_proven =
                moves.iter().any(|root_move| root_move.cell == cell && root_move.value.is_exact());
            result
                .line(cell)
                .into_iter()
                .take(if is_proven { usize::MAX } else { MAX_UNPROVEN_LINE })
                .collect()
        })
    }
}
