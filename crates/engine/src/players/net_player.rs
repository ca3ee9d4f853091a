//! `best` in the variants that have a value net: the guided search, and the solver near the end.

use uttt_core::{Board, Cell, Game, Player, Position, Ultimate};

use super::best::{self, Rating};
use crate::{
    Budget, Scope, Solution, Value,
    dice::Dice,
    guided::{Effort, Guided, Rated},
    net::Net,
    solver::Solver,
    state::{State, ultimate::UltimateState},
    symmetry, three,
};

/// The percentage of the time that the solver may take in an ending.
const SOLVER_SHARE: u32 = 25;

/// With the outcome known, the search only looks for the move that gives the opponent most room to go wrong.
const ITERATIONS_ONCE_SOLVED: u64 = 20_000;

/// The search's own line runs twice as far, but its end is little searched.
const LONGEST_GUESSED_LINE: usize = 16;

/// While there are fewer marks than this, it plays any move whose value is within `OPENING_SLACK` of the best.
/// It would otherwise play a few games over and over, and one win against it could be repeated at will.
const OPENING_MARKS: usize = 24;
const OPENING_SLACK: f32 = 0.03;

/// The moves to choose among, of `moves` that come best first.
fn choices(game: &Ultimate, moves: &[Rated]) -> Vec<Cell> {
    let marks = |board| three::count(game.marks(Player::X, board) | game.marks(Player::O, board));
    let is_opening = Board::ALL.into_iter().map(marks).sum::<usize>() < OPENING_MARKS;
    let is_close = |other: &&Rated| match (moves[0].value, other.value) {
        (Value::Estimate(best), Value::Estimate(value)) => is_opening && value >= best - OPENING_SLACK,
        _ => false,
    };
    moves.iter().take(1).chain(moves.iter().skip(1).take_while(is_close)).map(|rated| rated.cell).collect()
}

pub(crate) struct NetPlayer {
    search: Guided<'static>,
    solver: Solver,
    threads: usize,
    dice: Dice,
}

impl NetPlayer {
    pub(crate) fn new(net: &'static Net, bytes: usize, threads: usize, dice: Dice) -> Self {
        Self { search: Guided::new(net, bytes / 4 * 3), solver: Solver::new(bytes / 4), threads, dice }
    }

    pub(crate) fn choose(&mut self, position: &Position, budget: &Budget) -> Option<Cell> {
        let game = position.as_ultimate()?;
        if game.moves().len() <= 1 {
            return game.moves().next();
        }
        let solution = UltimateState::new(*game)
            .is_ending()
            .then(|| self.solver.solve(position, Scope::Position, &budget.share(SOLVER_SHARE), &mut |_| {}));
        let cell = match solution {
            Some(Solution { value: Some(Value::Win { .. }), best, .. }) => best?,
            Some(Solution { value: Some(Value::Draw), best, .. }) => {
                let moves = self.moves(game, ITERATIONS_ONCE_SOLVED, budget);
                moves.iter().find(|rated| rated.value == Value::Draw).map(|rated| rated.cell).or(best)?
            }
            Some(Solution { value: Some(_), .. }) => {
                self.moves(game, ITERATIONS_ONCE_SOLVED, budget).first()?.cell
            }
            _ => {
                let moves = self.moves(game, u64::MAX, budget);
                self.dice.pick(choices(game, &moves).into_iter())?
            }
        };
        // The net is not quite symmetric, and would open every game towards the same corner.
        self.dice.pick(symmetry::twins(game, cell).into_iter())
    }

    fn moves(&mut self, game: &Ultimate, iterations: u64, budget: &Budget) -> Vec<Rated> {
        let effort = Effort { threads: self.threads, ..Effort::iterations(iterations) };
        self.search.think(game, effort, budget).moves()
    }

    pub(crate) fn rate(mut self, position: &Position, budget: &Budget) -> Rating {
        let game = position.as_ultimate().expect("only ultimate variants have a net");
        let share = if UltimateState::new(*game).is_ending() { 50 } else { 5 };
        let (proofs, open) = best::prove(&mut self.solver, position, share, budget);
        let iterations = if open.is_empty() { 0 } else { u64::MAX };
        let view = self.search.think(
            game,
            Effort { scope: Scope::EveryMove, iterations, threads: self.threads },
            budget,
        );
        let moves = view.moves();
        let guesses = moves.iter().filter(|rated| open.contains(&rated.cell));
        proofs.complete(guesses.map(|rated| (rated.cell, rated.value)).collect(), |cell| {
            let is_proven = moves.iter().any(|rated| rated.cell == cell && rated.value.is_exact());
            view.line(cell)
                .into_iter()
                .take(if is_proven { usize::MAX } else { LONGEST_GUESSED_LINE })
                .collect()
        })
    }
}
