//! Exact values: by retrograde analysis for `odds-evens`, and by search with a table for the rest.

mod prover;
mod retrograde;
mod task;

pub use prover::Progress;
use prover::Prover;
use task::ProofTask;
use uttt_core::{Cell, Game, OddsEvens, Position, Variant};

use crate::{
    Budget, Limits, Value,
    budget::NodeCounter,
    state::{SearchState, with_state},
    transposition::TranspositionTable,
};

/// On a board of up to this many cells, every position is solved within about a second.
pub(crate) const MAX_SMALL_CELLS: u32 = 25;

/// Once the outcomes are proven, the distances get as many nodes again, and at least this many.
const NODES_FOR_DISTANCES: u64 = 200_000;

pub(crate) fn is_small(variant: Variant) -> bool {
    variant.area() <= MAX_SMALL_CELLS
}

/// How much [`solve`] is to prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The position's value and a move that keeps it.
    Position,
    /// The value of every legal move too.
    EveryMove,
}

/// What [`solve`] proved. A value is `None` where it is not proven, and never an estimate.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// The position's value.
    pub value: Option<Value>,
    /// A move that keeps that value. Where the distance is known, it is the fastest win or the slowest loss.
    pub best: Option<Cell>,
    /// Every legal move, by `y` and then by `x`.
    pub moves: Vec<(Cell, Option<Value>)>,
    /// Positions searched.
    pub nodes: u64,
}

/// Proves what it can within `budget`, and calls `progress` several times a second on a long run.
///
/// ```
/// use engine::{Budget, Limits, Scope, Value, solve};
/// use uttt_core::{Player, Position, Variant};
///
/// let empty = Position::new(Variant::OddsEvens, Player::X);
/// let solution = solve(&empty, Scope::Position, Limits::default(), &Budget::default(), &mut |_| {});
/// assert_eq!(solution.value, Some(Value::Win { plies: Some(13) }));
/// ```
pub fn solve(
    position: &Position,
    scope: Scope,
    limits: Limits,
    budget: &Budget,
    progress: &mut dyn FnMut(Progress),
) -> Solution {
    Solver::new(limits.bytes()).solve_within(position, scope, u64::MAX, budget, progress)
}

/// The proofs that a player keeps from one move to the next.
pub(crate) struct Solver {
    table: TranspositionTable,
}

impl Solver {
    pub(crate) fn new(bytes: usize) -> Self {
        Self { table: TranspositionTable::new(bytes) }
    }

    /// As [`solve`], but it begins no new slice of work after `max_nodes`.
    pub(crate) fn solve_within(
        &mut self,
        position: &Position,
        scope: Scope,
        max_nodes: u64,
        budget: &Budget,
        progress: &mut dyn FnMut(Progress),
    ) -> Solution {
        if let value @ Some(_) = Value::finished(position) {
            return Solution { value, best: None, moves: Vec::new(), nodes: 0 };
        }
        match position {
            // The search needs a game that always ends.
            Position::OddsEvens(game) => return look_up(game),
            Position::Ultimate(_) | Position::Grid(_) => self.table.new_search(),
        }
        let table = &mut self.table;
        let counter = NodeCounter::new(budget, 0);
        with_state!(position, state => {
            prove(Prover { state, attacker: position.to_move(), table, counter, progress, moves: Vec::new() }, scope, max_nodes)
        })
    }

    /// Best play from `position` on, as far as it can be proven within `budget` and `max_nodes` a ply. No one ply may
    /// take all the time.
    pub(crate) fn line(&mut self, mut position: Position, max_nodes: u64, budget: &Budget) -> Vec<Cell> {
        /// Enough of an endless game to show how it is held.
        const ENDLESS_PLIES: usize = 12;
        let mut line = Vec::new();
        while let Solution { value, best: Some(cell), .. } =
            self.solve_within(&position, Scope::Position, max_nodes, &budget.share(20), &mut |_| {})
        {
            line.push(cell);
            position.play_unchecked(cell);
            if position.as_odds_evens().is_some() && value == Some(Value::Draw) && line.len() == ENDLESS_PLIES
            {
                break;
            }
        }
        line
    }
}

fn look_up(game: &OddsEvens) -> Solution {
    let values = game.moves().map(|cell| (cell, retrograde::value_of_move(game, cell)));
    let (best, value) = values.clone().min_by_key(|(_, value)| std::cmp::Reverse(value.sort_key())).unzip();
    Solution { value, best, moves: values.map(|(cell, value)| (cell, Some(value))).collect(), nodes: 0 }
}

fn prove<S: SearchState>(mut prover: Prover<'_, S>, scope: Scope, max_nodes: u64) -> Solution {
    let game = *prover.state.game();
    let me = game.to_move();
    let mut tasks = vec![ProofTask::new(None, &mut prover)];
    if scope == Scope::EveryMove {
        tasks.extend(game.moves().map(|cell| ProofTask::new(Some(cell), &mut prover)));
    }
    search_in_slices(&mut tasks, &mut prover, max_nodes);
    if scope == Scope::Position {
        tasks.extend(game.moves().map(|cell| ProofTask::new(Some(cell), &mut prover)));
    }

    let moves: Vec<_> = tasks.iter().filter_map(|task| Some((task.after?, task.value(me)))).collect();
    let (value, best) = match tasks[0].value(me) {
        Some(value) => (Some(value), tasks[0].best_move(me).or_else(|| game.moves().next())),
        // The values of the moves may prove the root's, even if its own search ran out of time.
        None => {
            let values = moves.iter().map(|&(cell, value)| (cell, value.unwrap_or(Value::Estimate(0.0))));
            let value =
                Some(Value::best_of(values.clone().map(|(_, value)| value))).filter(|value| value.is_exact());
            (value, value.and(values.rev().max_by_key(|(_, value)| value.sort_key())).map(|(cell, _)| cell))
        }
    };
    Solution { value, best, moves, nodes: prover.counter.nodes }
}

/// Gives the tasks time slices of growing length, so that a hard one starves no other. The table keeps their work.
fn search_in_slices<S: SearchState>(tasks: &mut [ProofTask], prover: &mut Prover<'_, S>, max_nodes: u64) {
    let me = prover.state.game().to_move();
    let budget = prover.counter.budget;
    let small = is_small(prover.state.game().variant());
    let is_open = |task: &&mut ProofTask| task.outcome().is_none();
    let mut slice = max_nodes.min(256);
    while tasks.iter().any(|task| task.outcome().is_none())
        && prover.counter.nodes < max_nodes
        && !budget.is_spent()
    {
        prover.table.reserve(2 * (prover.counter.nodes + slice.min(1 << 16)), budget);
        // On a large board most nodes go to finding short wins; elsewhere, to searching to the end.
        let is_large = prover.state.is_large();
        let for_short_wins = if is_large { slice } else { slice / 16 };
        let for_the_end = if is_large { slice / 8 } else { slice };
        for task in tasks.iter_mut().filter(is_open) {
            prover.counter.node_limit = prover.counter.nodes + for_short_wins;
            let _ = task.deepen(prover);
            for attacker in [me, me.opponent()] {
                prover.counter.node_limit = prover.counter.nodes + for_the_end;
                let _ = task.decide(prover, attacker);
            }
        }
        slice = (2 * slice).min(1 << 48);
    }

    let last_node =
        if small { u64::MAX } else { prover.counter.nodes + prover.counter.nodes.max(NODES_FOR_DISTANCES) };
    let last_node = last_node.min(max_nodes);
    let mut slice: u64 = 256;
    while tasks.iter().any(|task| !task.is_complete())
        && prover.counter.nodes < last_node
        && !budget.is_spent()
    {
        prover.table.reserve(2 * (prover.counter.nodes + slice.min(1 << 16)), budget);
        for task in &mut *tasks {
            prover.counter.node_limit = last_node.min(prover.counter.nodes + slice);
            let _ = task.deepen(prover);
        }
        slice = (2 * slice).min(1 << 48);
    }
}
