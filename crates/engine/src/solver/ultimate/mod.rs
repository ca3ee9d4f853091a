//! The prover of the variants that have a net: proof-number search above, and a lean depth-first search below.

mod cache;
mod depth_first;
mod ending;
mod estimates;
mod outline;
mod proof_numbers;
mod small_board;

use std::{
    sync::{LazyLock, atomic::Ordering::Relaxed},
    thread,
};

use cache::Cache;
use depth_first::DepthFirst;
use ending::Ending;
use outline::{Boards, Move};
use proof_numbers::{ProofNumbers, Team};
use small_board::{ATTACKER, DEFENDER, SMALL_BOARDS};
use uttt_core::{Board, Cell, Game, Outcome, Player, Ultimate};

use super::question::{Answer, Bounds, NODES_PER_REPORT, Progress, Prove, Slice};
use crate::{
    budget::{NodeCounter, SearchAborted},
    net::Net,
    state::{NEVER, ultimate::moves::winning_move},
    transposition::TranspositionTable,
};

/// Threads help only after this many nodes, so that a short proof names the same move on every run.
const NODES_BEFORE_THREADS: u64 = 2_000_000;

/// The nodes of a round for each thread. It is long enough that starting them costs little.
const NODES_PER_THREAD: u64 = 1 << 18;

/// Makes the table that all proofs share.
pub(crate) fn warm_up() {
    LazyLock::force(&SMALL_BOARDS);
}

/// What is kept from one proof to the next.
pub(super) struct Memory {
    table: TranspositionTable,
    /// How many entries the table has been given.
    stored: u64,
    /// One for each thread.
    caches: Vec<Cache>,
    bytes_per_cache: usize,
}

impl Memory {
    pub(super) fn new(bytes: usize, threads: usize) -> Self {
        let threads = threads.max(1);
        let for_caches = (bytes / 4).min(threads * Cache::MAX_BYTES);
        Self {
            table: TranspositionTable::new(bytes - for_caches),
            stored: 0,
            caches: (0..threads).map(|_| Cache::default()).collect(),
            bytes_per_cache: for_caches / threads,
        }
    }
}

pub(super) struct UltimateProver<'a> {
    game: Ultimate,
    net: &'static Net,
    memory: &'a mut Memory,
    counter: NodeCounter<'a>,
    progress: &'a mut dyn FnMut(Progress),
    reported_nodes: u64,
}

impl<'a> UltimateProver<'a> {
    pub(super) fn new(
        game: Ultimate,
        net: &'static Net,
        memory: &'a mut Memory,
        counter: NodeCounter<'a>,
        progress: &'a mut dyn FnMut(Progress),
    ) -> Self {
        memory.table.new_search();
        Self { game, net, memory, counter, progress, reported_nodes: 0 }
    }

    fn after(&self, cell: Option<Cell>) -> Ultimate {
        cell.map_or(self.game, |cell| self.game.after(cell))
    }

    /// A move that reaches the mover's goal, where the attacker's is a win within `plies`.
    fn search_within(
        &mut self,
        game: &Ultimate,
        attacker: Player,
        plies: u8,
    ) -> Result<Option<Move>, SearchAborted> {
        let (boards, outline) = Boards::new(game, attacker);
        let mut search = DepthFirst::new(boards, self.counter.clone(), &mut self.memory.caches[0]);
        let found = if game.to_move() == attacker {
            search.search::<ATTACKER>(&outline, plies)
        } else {
            search.search::<DEFENDER>(&outline, plies)
        };
        self.counter.nodes = search.counter.nodes;
        found
    }

    /// The same with no limit. Between its rounds the table grows and the progress is reported.
    fn search_to_the_end(
        &mut self,
        game: &Ultimate,
        attacker: Player,
    ) -> Result<Option<Move>, SearchAborted> {
        loop {
            let found = self.round(game, attacker);
            if self.counter.nodes >= self.reported_nodes + NODES_PER_REPORT {
                self.reported_nodes = self.counter.nodes;
                (self.progress)(Progress { nodes: self.counter.nodes });
            }
            match found? {
                Some(found) => return Ok(found),
                None => self.counter.tick()?,
            }
        }
    }

    fn round(&mut self, game: &Ultimate, attacker: Player) -> Result<Option<Option<Move>>, SearchAborted> {
        let NodeCounter { budget, nodes, node_limit } = self.counter;
        let Memory { table, stored, caches, bytes_per_cache } = &mut *self.memory;
        let threads = if nodes < NODES_BEFORE_THREADS { 1 } else { caches.len() };
        let length = if threads == 1 { NODES_PER_REPORT.min(nodes + 256) } else { NODES_PER_THREAD };
        let length = length.min(node_limit.saturating_sub(nodes));
        table.reserve(2 * *stored + length / 4, budget);
        let (boards, outline) = Boards::new(game, attacker);
        let (net, table) = (self.net, &*table);
        let team = (threads > 1).then(Team::new);
        let work = |cache: &mut Cache| {
            cache.reserve(4 * (nodes + length), *bytes_per_cache);
            // Only a pause keeps the numbers, so the limit on nodes is for a depth-first search that runs far past it.
            let counter = NodeCounter::new(budget, node_limit.saturating_sub(nodes).saturating_add(length));
            let ending = Ending::new(boards.clone(), counter, cache);
            let mut search = ProofNumbers::new(ending, net, table, team.as_ref(), length);
            let found = if game.to_move() == attacker {
                search.prove::<ATTACKER>(game, &outline)
            } else {
                search.prove::<DEFENDER>(game, &outline)
            };
            team.as_ref().inspect(|team| team.is_dismissed.store(true, Relaxed));
            (found, search.ending.counter.nodes, search.stored)
        };
        let (own, others) = caches[..threads].split_first_mut().expect("there is a cache for each thread");
        let results = thread::scope(|scope| {
            // If a helper cannot be started, the search goes on without it.
            let spawn = |cache| thread::Builder::new().spawn_scoped(scope, || work(cache)).ok();
            let helpers: Vec<_> = others.iter_mut().filter_map(spawn).collect();
            let mut results = vec![work(own)];
            results.extend(helpers.into_iter().map(|helper| helper.join().expect("a search does not panic")));
            results
        });
        self.counter.nodes += results.iter().map(|(_, nodes, _)| nodes).sum::<u64>();
        *stored += results.iter().map(|(_, _, stored)| stored).sum::<u64>();
        results
            .iter()
            .map(|(found, ..)| *found)
            .find(|found| matches!(found, Ok(Some(_))))
            .unwrap_or(results[0].0)
    }
}

/// The bounds of a game that is over, or that the mover wins at once.
fn immediate_bounds(game: &Ultimate, attacker: Player) -> Option<Bounds> {
    let (outcome, plies) = match game.outcome() {
        Some(outcome) => (outcome, 0),
        None => winning_move(game).map(|_| (Outcome::Win(game.to_move()), 1))?,
    };
    Some(Bounds::exactly(if outcome == Outcome::Win(attacker) { plies } else { NEVER }))
}

impl<'a> Prove<'a> for UltimateProver<'a> {
    fn counter(&mut self) -> &mut NodeCounter<'a> {
        &mut self.counter
    }

    /// Proof-number search finds short wins by itself.
    fn begin_slice(&mut self, nodes: u64) -> Slice {
        self.memory.caches[0].reserve(4 * (self.counter.nodes + nodes), self.memory.bytes_per_cache);
        Slice { for_short_wins: 0, for_the_end: nodes }
    }

    fn known(&mut self, after: Option<Cell>, attacker: Player) -> Bounds {
        immediate_bounds(&self.after(after), attacker).unwrap_or(Bounds::UNKNOWN)
    }

    fn search(&mut self, after: Option<Cell>, attacker: Player, limit: u16) -> Result<Answer, SearchAborted> {
        let game = self.after(after);
        if let Some(bounds) = immediate_bounds(&game, attacker) {
            return Ok((bounds, winning_move(&game)));
        }
        let (boards, outline) = Boards::new(&game, attacker);
        let attacking = game.to_move() == attacker;
        let cells = u16::from(outline.cells);
        let plies = limit.min(cells);
        let found = if plies == cells {
            self.search_to_the_end(&game, attacker)?
        } else {
            self.search_within(&game, attacker, plies as u8)?
        };
        let bounds = if found.is_some() == attacking {
            Bounds { lower: 1, upper: plies }
        } else {
            // Only on count can a game be won on the loser's move.
            let is_skipped = !boards.is_counted && (plies % 2 == 1) == attacking;
            Bounds {
                lower: if plies == cells { NEVER } else { plies + 1 + u16::from(is_skipped) },
                upper: NEVER,
            }
        };
        Ok((bounds, found.map(|(board, cell)| Board::ALL[usize::from(board)].cell(cell))))
    }
}
