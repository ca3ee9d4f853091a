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

use score::{INFINITY, TtData, WIN};
use search::{History, Pruning, Search};
use uttt_core::{Cell, Game};

use crate::{
    Budget, Value,
    budget::{NodeCounter, SearchAborted},
    state::{MAX_EVALUATION, SearchState},
    transposition::TranspositionTable,
};

const MAX_DEPTH: u32 = 120;

/// Helper threads join once a search has run for long enough to repay starting them.
const NODES_BEFORE_HELPERS: u64 = 5000;

/// On a large board, only this many root moves are searched beyond the first two plies.
const MAX_DEEP_ROOT_MOVES: usize = 24;

/// How far and how to search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchOptions {
    pub(crate) depth: u32,
    pub(crate) nodes: u64,
    pub(crate) pruning: Pruning,
    pub(crate) threads: usize,
}

impl SearchOptions {
    /// As deep as the budget allows, on one thread.
    pub(crate) const UNLIMITED: Self =
        Self { depth: u32::MAX, nodes: u64::MAX, pruning: Pruning::SELECTIVE, threads: 1 };

    pub(crate) const fn to_depth(depth: u32) -> Self {
        Self { depth, pruning: Pruning::FULL_WIDTH, ..Self::UNLIMITED }
    }
}

/// Whether a search needs the score of every root move, or only to know the best.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RootMode {
    BestMove,
    EveryMove,
}

#[derive(Clone, Copy)]
struct RootMove {
    cell: Cell,
    score: i32,
}

/// What a player keeps from one search to the next.
pub(crate) struct AlphaBeta {
    table: TranspositionTable,
    history: History,
    /// How many nodes the main thread has searched in all.
    pub(crate) nodes: u64,
}

impl AlphaBeta {
    pub(crate) fn new(bytes: usize) -> Self {
        Self { table: TranspositionTable::new(bytes), history: History::new(), nodes: 0 }
    }

    /// The best of `moves`, which come likeliest first.
    pub(crate) fn choose<S: SearchState>(
        &mut self,
        state: &S,
        moves: &[Cell],
        options: SearchOptions,
        budget: &Budget,
    ) -> Option<Cell> {
        let mut roots: Vec<_> = moves.iter().map(|&cell| RootMove { cell, score: 0 }).collect();
        if roots.len() > 1 {
            self.iterative_deepening(state, &mut roots, RootMode::BestMove, options, budget);
        }
        roots.first().map(|root| root.cell)
    }

    /// The value of each of `moves`, best first.
    pub(crate) fn analyze<S: SearchState>(
        &mut self,
        state: &S,
        moves: &[Cell],
        options: SearchOptions,
        budget: &Budget,
    ) -> Vec<(Cell, Value)> {
        // A search of one ply gives each move a value in case there is no time for more.
        let no_cap = Budget::default();
        let mut shallow = new_search(state, &self.table, &mut self.history, Pruning::FULL_WIDTH, &no_cap);
        let mut roots: Vec<_> = moves.iter().map(|&cell| RootMove { cell, score: 0 }).collect();
        let _ = search_root(&mut shallow, &mut roots, RootMode::EveryMove, 1);
        let depth = self.iterative_deepening(state, &mut roots, RootMode::EveryMove, options, budget).max(1);

        let full_width = !options.pruning.selective && !state.is_large();
        let value = |score: i32| {
            let plies = (WIN - score.abs()) as u32;
            // Reductions and the horizon may hide a shorter win.
            let is_shortest = plies <= 2 || full_width && plies <= depth;
            if score::is_decisive(score) && (is_shortest || !state.is_large()) {
                let plies = is_shortest.then_some(plies);
                if score > 0 { Value::Win { plies } } else { Value::Loss { plies } }
            } else if full_width && depth >= state.max_plies_left().into() {
                Value::Draw
            } else {
                score::estimate(score)
            }
        };
        roots.iter().map(|root| (root.cell, value(root.score))).collect()
    }

    /// `first`, followed by the best moves that the table holds.
    pub(crate) fn principal_variation<S: SearchState>(&self, state: &S, first: Cell) -> Vec<Cell> {
        let mut state = state.clone();
        let mut line = Vec::new();
        let mut seen = Vec::new();
        let mut next = Some(first);
        while let Some(cell) =
            next.filter(|&cell| state.game().check(cell).is_ok() && !seen.contains(&state.key()))
        {
            seen.push(state.key());
            line.push(cell);
            state.play(cell);
            let tt_data = || self.table.probe(state.key()).map(|payload| TtData::unpack(payload, 0).best);
            next = state.winning_move().or_else(tt_data);
        }
        line
    }

    /// Searches ever deeper, keeps the best root first, and returns the last depth that it finished.
    fn iterative_deepening<S: SearchState>(
        &mut self,
        state: &S,
        roots: &mut [RootMove],
        mode: RootMode,
        options: SearchOptions,
        budget: &Budget,
    ) -> u32 {
        self.table.new_search();
        // A selective search still gains from depths past the end of the game, which undo its reductions.
        let end = u32::from(state.max_plies_left()) * if options.pruning.selective { 2 } else { 1 };
        let max_depth = options.depth.min(end).min(MAX_DEPTH);
        let mut nodes = 0;
        for depth in 1..=max_depth {
            let is_narrowed = mode == RootMode::EveryMove && state.is_large() && depth > 2;
            let (roots, rest) = roots.split_at_mut(roots.len().min(if is_narrowed {
                MAX_DEEP_ROOT_MOVES
            } else {
                usize::MAX
            }));
            self.table.reserve(nodes, budget);
            let mut search = new_search(state, &self.table, &mut self.history, options.pruning, budget);
            search.counter.nodes = nodes;
            search.counter.node_limit = options.nodes;
            let helpers = if nodes < NODES_BEFORE_HELPERS { 0 } else { options.threads.saturating_sub(1) };
            let result = search_with_helpers(&mut search, roots, mode, depth as i32, helpers);
            self.nodes += search.counter.nodes - nodes;
            if result.is_err() {
                return depth - 1;
            }
            nodes = search.counter.nodes;
            // Moves that are no longer searched must not outscore those that are.
            let ceiling = roots.last().map_or(0, |worst| worst.score.max(-MAX_EVALUATION));
            rest.iter_mut().for_each(|root| root.score = root.score.min(ceiling));
            let is_proven = |root: &RootMove| WIN - root.score.abs() <= depth as i32;
            if roots.iter().take(if mode == RootMode::BestMove { 1 } else { usize::MAX }).all(is_proven) {
                return depth;
            }
        }
        max_depth
    }
}

fn new_search<'a, S: SearchState>(
    state: &S,
    table: &'a TranspositionTable,
    history: &'a mut History,
    pruning: Pruning,
    budget: &'a Budget,
) -> Search<'a, S> {
    Search {
        state: state.clone(),
        table,
        history,
        counter: NodeCounter::new(budget, u64::MAX),
        pruning,
        moves: Vec::new(),
    }
}

/// Lazy SMP: helpers search the same root in other orders and to other depths, and help only by filling the table.
fn search_with_helpers<S: SearchState>(
    search: &mut Search<'_, S>,
    roots: &mut [RootMove],
    mode: RootMode,
    depth: i32,
    helpers: usize,
) -> Result<(), SearchAborted> {
    let done = Arc::new(AtomicBool::new(false));
    let budget = &Budget { deadline: search.counter.budget.deadline, stop: Some(done.clone()) };
    thread::scope(|scope| {
        for helper in (0..helpers).take_while(|_| !budget.is_spent()) {
            let state = search.state.clone();
            let mut history = search.history.clone();
            let mut roots = roots.to_vec();
            let table = search.table;
            let pruning = search.pruning;
            let help = move || {
                let mut search = new_search(&state, table, &mut history, pruning, budget);
                let rotation = (helper + 1) % roots.len().max(1);
                roots.rotate_left(rotation);
                (depth + helper as i32 % 2..=MAX_DEPTH as i32)
                    .try_for_each(|depth| search_root(&mut search, &mut roots, mode, depth))
            };
            // If a helper cannot be started, the search goes on without it.
            let _ = thread::Builder::new().spawn_scoped(scope, help);
        }
        let result = search_root(search, roots, mode, depth);
        done.store(true, Ordering::Relaxed);
        result
    })
}

fn search_root<S: SearchState>(
    search: &mut Search<'_, S>,
    roots: &mut [RootMove],
    mode: RootMode,
    depth: i32,
) -> Result<(), SearchAborted> {
    if mode == RootMode::EveryMove {
        // Scores of different depths do not compare, so an unfinished pass is dropped whole.
        let scores =
            roots.iter().map(|root| search.search_move(root.cell, depth - 1, 0, -INFINITY, INFINITY));
        let scores = scores.collect::<Result<Vec<_>, _>>()?;
        roots.iter_mut().zip(scores).for_each(|(root, score)| root.score = score);
        roots.sort_by_key(|root| -root.score);
        return Ok(());
    }
    roots[0].score = search.search_move(roots[0].cell, depth - 1, 0, -INFINITY, INFINITY)?;
    for index in 1..roots.len() {
        let reduction = i32::from(depth >= 4 && index >= 3);
        roots[index].score =
            search.search_late_move(roots[index].cell, depth - 1, reduction, 0, roots[0].score, INFINITY)?;
        if roots[index].score > roots[0].score {
            roots[..=index].rotate_right(1);
        }
    }
    Ok(())
}
