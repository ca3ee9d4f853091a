//! `perfect`, and `best` with no net: the solver, then alpha-beta among the moves that it cannot rule out.

use uttt_core::{Cell, Game, Position, Variant};

use crate::{
    Budget, Scope, Solution, Value,
    alphabeta::{AlphaBeta, SearchOptions},
    net,
    rng::Rng,
    solver::{self, Solver},
    state::{SearchState, with_state},
};

const NODES_BEFORE_SOLVING: u64 = 10_000;

/// The nodes that take about as long as one iteration of the search with the net.
pub(crate) const ALPHA_BETA_NODES_PER_ITERATION: u64 = 5;

/// The same for the solver.
pub(crate) fn solver_nodes_per_iteration(variant: Variant) -> u64 {
    if net::embedded(variant).is_some() { 6 } else { 3 }
}

/// A solver that takes a share of a move: of its time, and of the nodes that it allows.
pub(super) struct MoveSolver {
    solver: Solver,
    nodes: u64,
}

pub(crate) struct Best {
    solver: MoveSolver,
    search: AlphaBeta,
    options: SearchOptions,
    rng: Rng,
}

/// The percentage of the time that the solver may take.
fn solver_share(state: &impl SearchState) -> u32 {
    match (solver::is_small(state.game().variant()), state.is_endgame()) {
        (true, _) => 75,
        (false, true) => 40,
        (false, false) => 0,
    }
}

/// The moves that may be the best, given what is proven.
fn best_candidates(solution: &Solution, mut candidates: Vec<Cell>) -> Vec<Cell> {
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
    /// `options` is for the search that picks among the moves that the solver cannot tell apart.
    pub(crate) fn new(bytes: usize, options: SearchOptions, solver_nodes: u64, rng: Rng) -> Self {
        Self {
            solver: MoveSolver::new(bytes / 2, solver_nodes),
            search: AlphaBeta::new(bytes / 2),
            options,
            rng,
        }
    }

    pub(crate) fn choose(&mut self, position: &Position, budget: &Budget) -> Option<Cell> {
        with_state!(position, state => {
            let mut moves = state.candidates(&mut self.rng);
            let share = solver_share(&state);
            if moves.len() > 1 && share > 0 {
                // A short search comes first, so that there is a sound move even if the solver uses up the time.
                let short = SearchOptions { nodes: NODES_BEFORE_SOLVING.min(self.options.nodes), ..self.options };
                let first = self.search.choose(&state, &moves, short, &budget.share(30));
                moves.sort_by_key(|&cell| Some(cell) != first);
                let scope = if solver::is_small(position.variant()) { Scope::EveryMove } else { Scope::Position };
                let solution = self.solver.solve(position, scope, share, budget);
                moves = best_candidates(&solution, moves);
            }
            self.search.choose(&state, &moves, self.options, budget)
        })
    }

    pub(crate) fn analyze(mut self, position: &Position, budget: &Budget) -> MoveValues {
        with_state!(position, state => {
            // Even far from the end the solver gets some time: it alone proves short wins on a large board.
            let share = solver_share(&state).max(if state.is_large() { 30 } else { 10 });
            let (proofs, open) = self.solver.prove(position, share, budget);
            let estimates = self.search.analyze(&state, &open, self.options, budget);
            proofs.complete(estimates, |cell| self.search.principal_variation(&state, cell))
        })
    }
}

/// The position's value if it is proven, the value of every legal move or of a mirror image of it, and the best line.
pub(crate) type MoveValues = (Option<Value>, Vec<(Cell, Value)>, Vec<Cell>);

/// The solver's part of an analysis.
pub(super) struct SolverAnalysis {
    solution: Solution,
    line: Option<Vec<Cell>>,
}

impl MoveSolver {
    pub(super) fn new(bytes: usize, nodes: u64) -> Self {
        Self { solver: Solver::new(bytes), nodes }
    }

    /// What it proves in `percent` of the move.
    pub(super) fn solve(
        &mut self,
        position: &Position,
        scope: Scope,
        percent: u32,
        budget: &Budget,
    ) -> Solution {
        let nodes = self.nodes.div_ceil(100).saturating_mul(percent.into());
        self.solver.solve_within(position, scope, nodes, &budget.share(percent), &mut |_| {})
    }

    /// What it proves of every move in `percent` of the analysis, and the moves that it leaves open.
    pub(super) fn prove(
        &mut self,
        position: &Position,
        percent: u32,
        budget: &Budget,
    ) -> (SolverAnalysis, Vec<Cell>) {
        let solution = self.solve(position, Scope::EveryMove, percent, budget);
        let line = solution.best.map(|cell| {
            [vec![cell], self.solver.line(position.after(cell), self.nodes, &budget.share(30))].concat()
        });
        let open =
            solution.moves.iter().filter(|(_, value)| value.is_none()).map(|(cell, _)| *cell).collect();
        (SolverAnalysis { solution, line }, open)
    }
}

impl SolverAnalysis {
    /// Adds a search's values of the open `moves`, and its line from the best of them if none is proven.
    pub(super) fn complete(
        self,
        mut moves: Vec<(Cell, Value)>,
        line_from: impl FnOnce(Cell) -> Vec<Cell>,
    ) -> MoveValues {
        let Self { solution, line } = self;
        // No move is better than the position.
        for (_, value) in &mut moves {
            if let (Some(Value::Draw), Value::Estimate(estimate)) = (solution.value, value) {
                *estimate = estimate.min(0.0);
            }
        }
        moves.extend(solution.moves.iter().filter_map(|&(cell, value)| Some((cell, value?))));

        let line = line.unwrap_or_else(|| {
            let best = moves.iter().rev().max_by_key(|(_, value)| value.sort_key());
            best.map(|&(cell, _)| line_from(cell)).unwrap_or_default()
        });
        (solution.value, moves, line)
    }
}
