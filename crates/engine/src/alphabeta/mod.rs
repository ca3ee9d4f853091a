//! Iterative-deepening alpha-beta, with a transposition table that helper threads share.

mod score;
mod search;
#[cfg(test)]
mod tests;

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

use score::{INFINITE, Stored, WIN};
use search::{History, Pruning, Search};
use uttt_core::{Cell, Game};

use crate::{
    Budget, Value,
    budget::{Meter, Spent},
    state::{MOST_EVALUATION, State},
    table::Table,
};

const DEEPEST: u32 = 120;

/// Helper threads join once a search has run for long enough to repay starting them.
const NODES_BEFORE_HELPERS: u64 = 5000;

/// On a large board, only this many moves are rated beyond the first two plies.
const MOST_RATED_DEEPLY: usize = 24;

/// How far and how to search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub(crate) depth: u32,
    pub(crate) nodes: u64,
    pub(crate) pruning: Pruning,
    pub(crate) threads: usize,
}

impl Plan {
    /// As deep as the budget allows, on one thread.
    pub(crate) const OPEN: Self =
        Self { depth: u32::MAX, nodes: u64::MAX, pruning: Pruning::SELECTIVE, threads: 1 };

    pub(crate) const fn to_depth(depth: u32) -> Self {
        Self { depth, pruning: Pruning::FULL_WIDTH, ..Self::OPEN }
    }
}

/// Whether a search needs the score of every root move, or only to know the best.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Best,
    Every,
}

#[derive(Clone, Copy)]
struct Root {
    cell: Cell,
    score: i32,
}

/// What a player keeps from one search to the next.
pub(crate) struct AlphaBeta {
    table: Table,
    history: History,
    /// How many nodes the main thread has searched in all.
    pub(crate) nodes: u64,
}

impl AlphaBeta {
    pub(crate) fn new(bytes: usize) -> Self {
        Self { table: Table::new(bytes), history: History::new(), nodes: 0 }
    }

    /// The best of `moves`, which come likeliest first.
    pub(crate) fn choose<S: State>(
        &mut self,
        state: &S,
        moves: &[Cell],
        plan: Plan,
        budget: &Budget,
    ) -> Option<Cell> {
        let mut roots: Vec<_> = moves.iter().map(|&cell| Root { cell, score: 0 }).collect();
        if roots.len() > 1 {
            self.deepen(state, &mut roots, Wanted::Best, plan, budget);
        }
        roots.first().map(|root| root.cell)
    }

    /// The value of each of `moves`, best first.
    pub(crate) fn rate<S: State>(
        &mut self,
        state: &S,
        moves: &[Cell],
        plan: Plan,
        budget: &Budget,
    ) -> Vec<(Cell, Value)> {
        // A glance at each move stands if there is no time for more.
        let no_cap = Budget::default();
        let mut glance = searcher(state, &self.table, &mut self.history, Pruning::FULL_WIDTH, &no_cap);
        let mut roots: Vec<_> = moves.iter().map(|&cell| Root { cell, score: 0 }).collect();
        let _ = search_root(&mut glance, &mut roots, Wanted::Every, 1);
        let depth = self.deepen(state, &mut roots, Wanted::Every, plan, budget).max(1);

        let full_width = !plan.pruning.selective && !state.is_large();
        let value = |score: i32| {
            let plies = (WIN - score.abs()) as u32;
            // A shorter way may hide behind a reduction or past the horizon.
            let is_shortest = plies <= 2 || full_width && plies <= depth;
            if score::is_decisive(score) && (is_shortest || !state.is_large()) {
                let plies = is_shortest.then_some(plies);
                if score > 0 { Value::Win { plies } } else { Value::Loss { plies } }
            } else if full_width && depth >= state.plies_left().into() {
                Value::Draw
            } else {
                score::estimate(score)
            }
        };
        roots.iter().map(|root| (root.cell, value(root.score))).collect()
    }

    /// `first`, and the play that the table expects after it.
    pub(crate) fn line<S: State>(&self, state: &S, first: Cell) -> Vec<Cell> {
        let (mut state, mut line, mut seen) = (state.clone(), Vec::new(), Vec::new());
        let mut next = Some(first);
        while let Some(cell) =
            next.filter(|&cell| state.game().check(cell).is_ok() && !seen.contains(&state.key()))
        {
            seen.push(state.key());
            line.push(cell);
            state.play(cell);
            let stored = || self.table.get(state.key()).map(|payload| Stored::unpack(payload, 0).best);
            next = state.winning_move().or_else(stored);
        }
        line
    }

    /// Searches ever deeper, keeps the best root first, and returns the last depth that it finished.
    fn deepen<S: State>(
        &mut self,
        state: &S,
        roots: &mut [Root],
        wanted: Wanted,
        plan: Plan,
        budget: &Budget,
    ) -> u32 {
        self.table.age();
        // A selective search still gains from depths past the end of the game, which undo its reductions.
        let end = u32::from(state.plies_left()) * if plan.pruning.selective { 2 } else { 1 };
        let deepest = plan.depth.min(end).min(DEEPEST);
        let mut nodes = 0;
        for depth in 1..=deepest {
            let is_narrowed = wanted == Wanted::Every && state.is_large() && depth > 2;
            let (roots, rest) =
                roots.split_at_mut(roots.len().min(if is_narrowed { MOST_RATED_DEEPLY } else { usize::MAX }));
            self.table.reserve(nodes, budget);
            let mut search = searcher(state, &self.table, &mut self.history, plan.pruning, budget);
            (search.meter.nodes, search.meter.quota) = (nodes, plan.nodes);
            let helpers = if nodes < NODES_BEFORE_HELPERS { 0 } else { plan.threads.saturating_sub(1) };
            let result = search_with_helpers(&mut search, roots, wanted, depth as i32, helpers);
            self.nodes += search.meter.nodes - nodes;
            if result.is_err() {
                return depth - 1;
            }
            nodes = search.meter.nodes;
            // A move that was dropped for looking worse must not come to look better for it.
            let ceiling = roots.last().map_or(0, |worst| worst.score.max(-MOST_EVALUATION));
            rest.iter_mut().for_each(|root| root.score = root.score.min(ceiling));
            let is_settled = |root: &Root| WIN - root.score.abs() <= depth as i32;
            if roots.iter().take(if wanted == Wanted::Best { 1 } else { usize::MAX }).all(is_settled) {
                return depth;
            }
        }
        deepest
    }
}

fn searcher<'a, S: State>(
    state: &S,
    table: &'a Table,
    history: &'a mut History,
    pruning: Pruning,
    budget: &'a Budget,
) -> Search<'a, S> {
    Search {
        state: state.clone(),
        table,
        history,
        meter: Meter::new(budget, u64::MAX),
        pruning,
        moves: Vec::new(),
    }
}

/// Helpers search the same root in other orders and to other depths, and help only by filling the table.
fn search_with_helpers<S: State>(
    search: &mut Search<'_, S>,
    roots: &mut [Root],
    wanted: Wanted,
    depth: i32,
    helpers: usize,
) -> Result<(), Spent> {
    let done = Arc::new(AtomicBool::new(false));
    let budget = &Budget { deadline: search.meter.budget.deadline, stop: Some(done.clone()) };
    thread::scope(|scope| {
        for helper in (0..helpers).take_while(|_| !budget.is_spent()) {
            let (state, mut history, mut roots) =
                (search.state.clone(), search.history.clone(), roots.to_vec());
            let (table, pruning) = (search.table, search.pruning);
            let help = move || {
                let mut search = searcher(&state, table, &mut history, pruning, budget);
                let turn = (helper + 1) % roots.len().max(1);
                roots.rotate_left(turn);
                (depth + helper as i32 % 2..=DEEPEST as i32)
                    .try_for_each(|depth| search_root(&mut search, &mut roots, wanted, depth))
            };
            // A thread that the system refuses is only help forgone.
            let _ = thread::Builder::new().spawn_scoped(scope, help);
        }
        let result = search_root(search, roots, wanted, depth);
        done.store(true, Ordering::Relaxed);
        result
    })
}

fn search_root<S: State>(
    search: &mut Search<'_, S>,
    roots: &mut [Root],
    wanted: Wanted,
    depth: i32,
) -> Result<(), Spent> {
    if wanted == Wanted::Every {
        // Scores of different depths do not compare, so an unfinished pass is dropped whole.
        let scores = roots.iter().map(|root| search.score_move(root.cell, depth - 1, 0, -INFINITE, INFINITE));
        let scores = scores.collect::<Result<Vec<_>, _>>()?;
        roots.iter_mut().zip(scores).for_each(|(root, score)| root.score = score);
        roots.sort_by_key(|root| -root.score);
        return Ok(());
    }
    roots[0].score = search.score_move(roots[0].cell, depth - 1, 0, -INFINITE, INFINITE)?;
    for index in 1..roots.len() {
        let reduction = i32::from(depth >= 4 && index >= 3);
        roots[index].score =
            search.score_late_move(roots[index].cell, depth - 1, reduction, 0, roots[0].score, INFINITE)?;
        if roots[index].score > roots[0].score {
            roots[..=index].rotate_right(1);
        }
    }
    Ok(())
}
