//! A search of one position that can be taken further: the solver, and then the net or alpha-beta.

use uttt_core::{Cell, Game, Outcome, Position};

use crate::{
    Budget, Scope, Value,
    alphabeta::{AlphaBeta, SearchOptions},
    net::Net,
    players::best::{ALPHA_BETA_NODES_PER_ITERATION, solver_nodes_per_iteration},
    puct::{Puct, RootMove, SearchLimits},
    rng::Rng,
    solver::{SOLVABLE_CELLS, Solver},
    state::{SearchState, ultimate::UltimateState, with_state},
};

/// On a large board, a node of alpha-beta costs about this many of the others.
const LARGE_NODE_COST: u64 = 8;
/// There the solver tries every cell at each node, and this many cells cost as much as a usual node.
const CELLS_PER_SOLVER_NODE: u64 = 4;
/// Far from the end the solver looks only for short wins, with its nodes divided by this.
const EARLY_SOLVER_DIVISOR: u64 = 10;

/// For each search's tree or table.
const MEMORY_BYTES: usize = 16 << 20;

/// A move that wins the game at once.
pub fn winning_move(position: &Position) -> Option<Cell> {
    position.moves().find(|&cell| position.after(cell).outcome() == Some(Outcome::Win(position.to_move())))
}

/// How many of the solver's nodes go with this many iterations of search.
fn solver_nodes(position: &Position, iterations: u64) -> u64 {
    let nodes = iterations * solver_nodes_per_iteration(position.variant());
    if let Some((_, game)) = Net::with_game(position) {
        // The search with the net finds short wins by itself.
        return match UltimateState::new(*game).vacant_cells() {
            ..=40 => 3 * nodes,
            41..=SOLVABLE_CELLS => nodes,
            _ => 0,
        };
    }
    with_state!(position, state => {
        if state.is_large() {
            nodes / (u64::from(position.variant().area()) / CELLS_PER_SOLVER_NODE)
        } else if state.is_endgame() {
            nodes
        } else {
            nodes / EARLY_SOLVER_DIVISOR
        }
    })
}

pub(super) struct Study {
    position: Position,
    tree: Option<Puct<'static>>,
    /// Those that the tree has had.
    iterations: u64,
    proof: Option<(Cell, Value)>,
}

impl Study {
    pub(super) fn new(position: Position) -> Self {
        let tree = Net::of(position.variant()).map(|net| Puct::new(net, MEMORY_BYTES));
        let proof = winning_move(&position).map(|cell| (cell, Value::Win { plies: Some(1) }));
        Self { position, tree, iterations: 0, proof }
    }

    /// The value of the move that led here, for the player who was to move `before` it.
    pub(super) fn value_of_move(
        &mut self,
        before: &Position,
        iterations: u64,
        solver: &mut Solver,
        budget: &Budget,
    ) -> Value {
        let value =
            Value::finished(&self.position).unwrap_or_else(|| self.best_move(iterations, solver, budget).1);
        let later = |plies: Option<u32>| plies.map(|plies| plies + 1);
        match if self.position.to_move() == before.to_move() { value } else { value.reversed() } {
            Value::Win { plies } => Value::Win { plies: later(plies) },
            Value::Loss { plies } => Value::Loss { plies: later(plies) },
            same => same,
        }
    }

    /// The best move and its value after this many `iterations` in all, in a game that is not over.
    pub(super) fn best_move(
        &mut self,
        iterations: u64,
        solver: &mut Solver,
        budget: &Budget,
    ) -> (Cell, Value) {
        let nodes = solver_nodes(&self.position, iterations);
        // Where the solver may prove the value, the net's estimate only says whether to go on.
        let iterations = if self.tree.is_some() && nodes > 0 { iterations / 2 } else { iterations };
        if self.proof.is_none() {
            let solution = solver.solve_within(&self.position, Scope::Position, nodes, budget, &mut |_| {});
            self.proof = solution.best.zip(solution.value);
        }
        let (cell, value) = self.proof.unwrap_or_else(|| self.search(iterations, budget));
        self.proof = value.is_exact().then_some((cell, value));
        (cell, value)
    }

    fn search(&mut self, iterations: u64, budget: &Budget) -> (Cell, Value) {
        if let Some((tree, game)) = self.tree.as_mut().zip(self.position.as_ultimate()) {
            let more = iterations.saturating_sub(std::mem::replace(&mut self.iterations, iterations));
            let moves = tree.search(game, SearchLimits::iterations(more), budget).moves();
            let RootMove { cell, value } = moves[0];
            // A proven draw or loss is the position's value only once every other move is proven too.
            let is_proof =
                matches!(value, Value::Win { .. }) || moves.iter().all(|other| other.value.is_exact());
            return (cell, if is_proof { value } else { Value::estimate(value.expected()) });
        }
        with_state!(&self.position, state => {
            let nodes = ALPHA_BETA_NODES_PER_ITERATION * iterations / if state.is_large() { LARGE_NODE_COST } else { 1 };
            let options = SearchOptions { nodes, ..SearchOptions::UNLIMITED };
            let candidates = state.candidates(&mut Rng::new(0));
            let (cell, value) = AlphaBeta::new(MEMORY_BYTES).analyze(&state, &candidates, options, budget)[0];
            // The search leaves moves out, so only the solver's word is a proof.
            (cell, Value::estimate(value.expected()))
        })
    }
}
