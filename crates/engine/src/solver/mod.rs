//! Exact values: by retrograde analysis for `odds-evens`, and by search with a table for the rest.

mod prover;
mod question;
mod retrograde;
mod task;
mod ultimate;

use prover::Prover;
pub use question::Progress;
use question::{Prove, Slice};
use task::ProofTask;
use ultimate::UltimateProver;
pub(crate) use ultimate::warm_up;
use uttt_core::{Cell, Game, OddsEvens, Player, Position, Variant};

use crate::{
    Budget, Limits, Value, budget::NodeCounter, net::Net, state::with_state,
    transposition::TranspositionTable,
};

/// On a board of up to this many cells, every position is solved within about a second.
pub(crate) const MAX_SMALL_CELLS: u32 = 25;

/// In the variants with a net, a position with this many playable cells or fewer is often solved within a second.
pub(crate) const SOLVABLE_CELLS: u16 = 44;

/// Once the outcomes are proven, the distances get one node for each this many that those took.
const NODES_PER_NODE_FOR_DISTANCES: u64 = 4;

/// They get at least this many.
const NODES_FOR_DISTANCES: u64 = 200_000;

/// More threads than this make a proof no faster.
const MAX_THREADS: usize = 16;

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
    Solver::with_threads(limits.bytes(), limits.threads).solve_within(
        position,
        scope,
        u64::MAX,
        budget,
        progress,
    )
}

/// The proofs that a player keeps from one move to the next.
///
/// Nothing is allocated before it is used, and a variant uses only one of the two.
pub(crate) struct Solver {
    table: TranspositionTable,
    ultimate: ultimate::Memory,
    nodes_for_distances: u64,
}

impl Solver {
    pub(crate) fn new(bytes: usize) -> Self {
        Self::with_threads(bytes, 1)
    }

    fn with_threads(bytes: usize, threads: usize) -> Self {
        Self {
            table: TranspositionTable::new(bytes),
            ultimate: ultimate::Memory::new(bytes, threads.min(MAX_THREADS)),
            nodes_for_distances: NODES_FOR_DISTANCES,
        }
    }

    /// This solver, with another least number of nodes for the distances.
    pub(crate) fn with_nodes_for_distances(self, nodes_for_distances: u64) -> Self {
        Self { nodes_for_distances, ..self }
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
        // The search needs a game that always ends.
        if let Some(game) = position.as_odds_evens() {
            return look_up(game);
        }
        let counter = NodeCounter::new(budget, 0);
        if let Some((net, &game)) = Net::with_game(position) {
            let prover = UltimateProver::new(game, net, &mut self.ultimate, counter, progress);
            return prove(position, prover, scope, max_nodes, self.nodes_for_distances);
        }
        let table = &mut self.table;
        table.new_search();
        with_state!(position, state => {
            let prover = Prover { state, attacker: position.to_move(), table, counter, progress, moves: Vec::new() };
            prove(position, prover, scope, max_nodes, self.nodes_for_distances)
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

fn prove<'a>(
    game: &Position,
    mut prover: impl Prove<'a>,
    scope: Scope,
    max_nodes: u64,
    for_distances: u64,
) -> Solution {
    let me = game.to_move();
    let of_moves = |prover: &mut _| {
        game.moves()
            .map(|cell| ProofTask::new(Some(cell), game.after(cell).to_move(), prover))
            .collect::<Vec<_>>()
    };
    let mut tasks = vec![ProofTask::new(None, me, &mut prover)];
    if scope == Scope::EveryMove {
        tasks.extend(of_moves(&mut prover));
    }
    prove_outcomes(&mut tasks, &mut prover, me, max_nodes);
    let nodes = prover.counter().nodes;
    let for_distances = (nodes / NODES_PER_NODE_FOR_DISTANCES).max(for_distances);
    let last_node =
        |from| if is_small(game.variant()) { max_nodes } else { max_nodes.min(from + for_distances) };
    prove_distances(&mut tasks, &mut prover, last_node(nodes));
    if scope == Scope::Position {
        tasks.extend(of_moves(&mut prover));
    } else {
        // The moves have had most of those nodes, and asking for them must not cost the root its distance.
        let nodes = prover.counter().nodes;
        prove_distances(&mut tasks[..1], &mut prover, last_node(nodes));
    }

    let mut moves: Vec<_> = tasks.iter().filter_map(|task| Some((task.after?, task.value(me)))).collect();
    let (value, best) = match tasks[0].value(me) {
        Some(value) => (Some(value), tasks[0].best_move().or_else(|| game.moves().next())),
        // The values of the moves may prove the root's, even if its own search ran out of time.
        None => {
            let values = moves.iter().map(|&(cell, value)| (cell, value.unwrap_or(Value::Estimate(0.0))));
            let value =
                Some(Value::best_of(values.clone().map(|(_, value)| value))).filter(|value| value.is_exact());
            (value, value.and(values.rev().max_by_key(|(_, value)| value.sort_key())).map(|(cell, _)| cell))
        }
    };
    // The root's proof is also that of its best move, and of every move if it is lost.
    for (cell, known) in &mut moves {
        match value {
            Some(value) if best == Some(*cell) && known.and_then(Value::plies).is_none() => {
                *known = Some(value)
            }
            Some(Value::Loss { .. }) => *known = known.or(Some(Value::Loss { plies: None })),
            _ => {}
        }
    }
    Solution { value, best, moves, nodes: prover.counter().nodes }
}

/// Gives the tasks time slices of growing length, so that a hard one starves no other. The table keeps their work.
fn prove_outcomes<'a>(tasks: &mut [ProofTask], prover: &mut impl Prove<'a>, me: Player, max_nodes: u64) {
    let is_open = |task: &ProofTask| task.outcome().is_none();
    let mut slice = max_nodes.min(256);
    while tasks.iter().any(is_open) && prover.counter().has_room_below(max_nodes) {
        let Slice { for_short_wins, for_the_end } = prover.begin_slice(slice);
        for task in tasks.iter_mut().filter(|task| is_open(task)) {
            prover.counter().allow(for_short_wins);
            let _ = task.deepen(prover);
            for attacker in [me, me.opponent()] {
                prover.counter().allow(for_the_end);
                let _ = task.decide(prover, attacker);
            }
        }
        slice = (2 * slice).min(1 << 48);
    }
}

fn prove_distances<'a>(tasks: &mut [ProofTask], prover: &mut impl Prove<'a>, last_node: u64) {
    let mut slice: u64 = 256;
    while tasks.iter().any(|task| !task.is_complete()) && prover.counter().has_room_below(last_node) {
        prover.begin_slice(slice);
        for task in &mut *tasks {
            let counter = prover.counter();
            counter.allow(slice.min(last_node.saturating_sub(counter.nodes)));
            let _ = task.deepen(prover);
        }
        slice = (2 * slice).min(1 << 48);
    }
}
