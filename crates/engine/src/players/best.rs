//! `perfect`, and `best` with no net: the solver where it reaches, and alpha-beta among the moves that it leaves.

use uttt_core::{Cell, Game, Position};

use crate::{
    Budget, Scope, Solution, Value,
    alphabeta::{AlphaBeta, Plan},
    dice::Dice,
    solver::{self, Solver},
    state::{State, with_state},
};

const NODES_BEFORE_SOLVING: u64 = 10_000;

pub(crate) struct Best {
    solver: Solver,
    search: AlphaBeta,
    plan: Plan,
    dice: Dice,
}

/// The percentage of the time that the solver may take.
fn solver_share(state: &impl State) -> u32 {
    match (solver::is_small(state.game().variant()), state.is_ending()) {
        (true, _) => 75,
        (false, true) => 40,
        (false, false) => 0,
    }
}

/// The moves that may be the best, given what is proven.
fn contenders(solution: &Solution, mut candidates: Vec<Cell>) -> Vec<Cell> {
    let value_of = |cell| solution.moves.iter().find(|(at, _)| *at == cell).and_then(|(_, value)| *value);
    match solution.value {
        // A lost game is left to the search, which plays on for the opponent's mistakes.
        Some(Value::Loss { plies: None }) => {}
        Some(Value::Win { plies: None }) => candidates.clear(),
        Some(value) => {
            candidates.retain(|&cell| Some(cell) == solution.best || value_of(cell) == Some(value))
        }
        None if candidates.iter().all(|&cell| value_of(cell).is_some()) => {}
        None => candidates.retain(|&cell| !matches!(value_of(cell), Some(Value::Loss { .. }))),
    }
    if candidates.is_empty() { solution.best.into_iter().collect() } else { candidates }
}

impl Best {
    /// `plan` is for the search that picks among the moves that the solver cannot tell apart.
    pub(crate) fn new(bytes: usize, plan: Plan, dice: Dice) -> Self {
        Self { solver: Solver::new(bytes / 2), search: AlphaBeta::new(bytes / 2), plan, dice }
    }

    pub(crate) fn choose(&mut self, position: &Position, budget: &Budget) -> Option<Cell> {
        with_state!(position, state => {
            let mut moves = state.candidates(&mut self.dice);
            let share = solver_share(&state);
            if moves.len() > 1 && share > 0 {
                // A short search comes first, so that there is a sound move if the solver's time proves to be all there is.
                let first = self.search.choose(&state, &moves, Plan { nodes: NODES_BEFORE_SOLVING, ..self.plan }, &budget.share(30));
                moves.sort_by_key(|&cell| Some(cell) != first);
                let scope = if solver::is_small(position.variant()) { Scope::EveryMove } else { Scope::Position };
                moves = contenders(&self.solver.solve(position, scope, &budget.share(share), &mut |_| {}), moves);
            }
            self.search.choose(&state, &moves, self.plan, budget)
        })
    }

    pub(crate) fn rate(mut self, position: &Position, budget: &Budget) -> Rating {
        with_state!(position, state => {
            // Even far from the end the solver gets a turn: it alone proves short wins on a large board.
            let share = solver_share(&state).max(if state.is_large() { 30 } else { 10 });
            let (proofs, open) = prove(&mut self.solver, position, share, budget);
            let guesses = self.search.rate(&state, &open, self.plan, budget);
            proofs.complete(guesses, |cell| self.search.line(&state, cell))
        })
    }
}

/// The position's value if it is proven, the value of every legal move, and the best line.
pub(crate) type Rating = (Option<Value>, Vec<(Cell, Value)>, Vec<Cell>);

/// The solver's part of an analysis.
pub(super) struct Proofs {
    solution: Solution,
    line: Option<Vec<Cell>>,
}

/// What the solver proves in `share` percent of the time, and the moves that it leaves open.
pub(super) fn prove(
    solver: &mut Solver,
    position: &Position,
    share: u32,
    budget: &Budget,
) -> (Proofs, Vec<Cell>) {
    let solution = solver.solve(position, Scope::EveryMove, &budget.share(share), &mut |_| {});
    let line =
        solution.best.map(|cell| [vec![cell], solver.line(position.after(cell), &budget.share(30))].concat());
    let open = solution.moves.iter().filter(|(_, value)| value.is_none()).map(|(cell, _)| *cell).collect();
    (Proofs { solution, line }, open)
}

impl Proofs {
    /// Adds a search's values of the open `moves`, and its line from the best of them if none is proven.
    pub(super) fn complete(
        self,
        mut moves: Vec<(Cell, Value)>,
        line_from: impl FnOnce(Cell) -> Vec<Cell>,
    ) -> Rating {
        let Self { solution, line } = self;
        // No move is better than the position.
        for (cell, value) in &mut moves {
            *value = match (solution.value, *value) {
                (Some(Value::Loss { .. }), Value::Estimate(_)) => Value::Loss { plies: None },
                (Some(proven), _) if solution.best == Some(*cell) => proven,
                (Some(Value::Draw), Value::Estimate(estimate)) => Value::Estimate(estimate.min(0.0)),
                (_, value) => value,
            };
        }
        moves.extend(solution.moves.iter().filter_map(|&(cell, value)| Some((cell, value?))));

        let line = line.unwrap_or_else(|| {
            let best = moves.iter().rev().max_by_key(|(_, value)| value.merit());
            best.map(|&(cell, _)| line_from(cell)).unwrap_or_default()
        });
        (solution.value, moves, line)
    }
}
