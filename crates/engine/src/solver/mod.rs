//! Exact values: by retrograde analysis for `odds-evens`, and by search with a table for the rest.

mod case;
mod prover;
mod retrograde;

use case::Case;
use prover::Prover;
use uttt_core::{Cell, Game, OddsEvens, Position, Variant};

use crate::{
    Budget, Limits, Value,
    budget::Meter,
    state::{State, with_state},
    table::Table,
};

/// On a board of up to this many cells, every position is solved within about a second.
pub(crate) const SMALL: u32 = 25;

/// Once the outcomes are proven, the distances get as many nodes again, and at least this many.
const NODES_FOR_DISTANCES: u64 = 200_000;

pub(crate) fn is_small(variant: Variant) -> bool {
    u32::from(variant.width()) * u32::from(variant.height()) <= SMALL
}

/// How much [`solve`] is to prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The position's value and a move that keeps it.
    Position,
    /// The value of every legal move too.
    EveryMove,
}

/// How far [`solve`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Positions searched so far.
    pub nodes: u64,
}

/// What [`solve`] proved. A value is `None` where it is not proven, and never an estimate.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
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
    Solver::new(limits.bytes()).solve(position, scope, budget, progress)
}

/// The proofs that a player keeps from one move to the next.
pub(crate) struct Solver {
    table: Table,
}

impl Solver {
    pub(crate) fn new(bytes: usize) -> Self {
        Self { table: Table::new(bytes) }
    }

    pub(crate) fn solve(
        &mut self,
        position: &Position,
        scope: Scope,
        budget: &Budget,
        progress: &mut dyn FnMut(Progress),
    ) -> Solution {
        if let value @ Some(_) = Value::finished(position) {
            return Solution { value, best: None, moves: Vec::new(), nodes: 0 };
        }
        if let Some(game) = position.as_odds_evens() {
            return look_up(game);
        }
        self.table.age();
        let (table, meter) = (&mut self.table, Meter::new(budget, 0));
        with_state!(position, state => {
            prove(Prover { state, attacker: position.to_move(), table, meter, progress, moves: Vec::new() }, scope)
        })
    }

    /// Best play from `position` on, as far as it can be proven within `budget`. No one ply may take all the time.
    pub(crate) fn line(&mut self, mut position: Position, budget: &Budget) -> Vec<Cell> {
        /// Enough of an endless game to show how it is held.
        const ENDLESS_PLIES: usize = 12;
        let mut line = Vec::new();
        while let Solution { value, best: Some(cell), .. } =
            self.solve(&position, Scope::Position, &budget.share(20), &mut |_| {})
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
    let (best, value) = values.clone().min_by_key(|(_, value)| std::cmp::Reverse(value.merit())).unzip();
    Solution { value, best, moves: values.map(|(cell, value)| (cell, Some(value))).collect(), nodes: 0 }
}

fn prove<S: State>(mut prover: Prover<'_, S>, scope: Scope) -> Solution {
    let game = *prover.state.game();
    let me = game.to_move();
    let mut cases = vec![Case::new(None, &mut prover)];
    if scope == Scope::EveryMove {
        cases.extend(game.moves().map(|cell| Case::new(Some(cell), &mut prover)));
    }
    work_through(&mut cases, &mut prover);
    if scope == Scope::Position {
        cases.extend(game.moves().map(|cell| Case::new(Some(cell), &mut prover)));
    }

    let moves: Vec<_> = cases.iter().filter_map(|case| Some((case.after?, case.value(me)))).collect();
    let (value, best) = match cases[0].value(me) {
        Some(value) => (Some(value), cases[0].best_move(me).or_else(|| game.moves().next())),
        // The moves may settle what the root's own search had no time for.
        None => {
            let values = moves.iter().map(|&(cell, value)| (cell, value.unwrap_or(Value::Estimate(0.0))));
            let value =
                Some(Value::best_of(values.clone().map(|(_, value)| value))).filter(|value| value.is_exact());
            (value, value.and(values.rev().max_by_key(|(_, value)| value.merit())).map(|(cell, _)| cell))
        }
    };
    Solution { value, best, moves, nodes: prover.meter.nodes }
}

/// Gives the cases turns of growing length, so that a hard one starves no other. The table carries the work over.
fn work_through<S: State>(cases: &mut [Case], prover: &mut Prover<'_, S>) {
    let (me, budget) = (prover.state.game().to_move(), prover.meter.budget);
    let small = is_small(prover.state.game().variant());
    let is_open = |case: &&mut Case| case.outcome().is_none();
    let mut turn: u64 = 256;
    while cases.iter().any(|case| case.outcome().is_none()) && !budget.is_spent() {
        prover.table.reserve(2 * (prover.meter.nodes + turn.min(1 << 16)), budget);
        // A large board is all but never searched to the end, and elsewhere a short win is the rare case.
        let (for_short_wins, for_the_end) =
            if prover.state.is_large() { (turn, turn / 8) } else { (turn / 16, turn) };
        for case in cases.iter_mut().filter(is_open) {
            prover.meter.quota = prover.meter.nodes + for_short_wins;
            let _ = case.deepen(prover);
            for attacker in [me, me.opponent()] {
                prover.meter.quota = prover.meter.nodes + for_the_end;
                let _ = case.decide(prover, attacker);
            }
        }
        turn = (2 * turn).min(1 << 48);
    }

    let last_node =
        if small { u64::MAX } else { prover.meter.nodes + prover.meter.nodes.max(NODES_FOR_DISTANCES) };
    let mut turn: u64 = 256;
    while cases.iter().any(|case| !case.is_closed()) && prover.meter.nodes < last_node && !budget.is_spent() {
        prover.table.reserve(2 * (prover.meter.nodes + turn.min(1 << 16)), budget);
        for case in &mut *cases {
            prover.meter.quota = last_node.min(prover.meter.nodes + turn);
            let _ = case.deepen(prover);
        }
        turn = (2 * turn).min(1 << 48);
    }
}
