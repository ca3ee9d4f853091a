//! Depth-first proof-number search (df-pn), whose first numbers come from the net.
//!
//! It always works on what looks cheapest to prove, so a poor first choice near the root does not trap it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use uttt_core::{Board, Ultimate};

use super::{
    ending::{Ending, LANES},
    estimates::costs,
    outline::{Child, Move, Outline},
    small_board::{ATTACKER, DEFENDER},
};
use crate::{
    budget::SearchAborted,
    net::{Evaluator, Net, Prediction},
    transposition::TranspositionTable,
};

/// With this many cells or fewer, the net saves less time than it takes.
const ENDING_CELLS: u8 = 24;
const _: () = assert!(ENDING_CELLS as usize <= LANES);

/// A move is left once its proof number is this many times the next lowest. Leaving it sooner means coming back more.
const PATIENCE: f32 = 1.6;

/// A move may take the sum of disproof numbers this far past its threshold, for the same reason.
const OVERSHOOT: f32 = 1.1;

/// A thread counts the proof number of a move this many times if another thread is searching it.
const BUSY_PENALTY: f32 = 8.0;

/// The work left to prove that a side reaches its goal, and to prove that it does not.
#[derive(Clone, Copy, PartialEq)]
struct Numbers {
    proof: f32,
    disproof: f32,
}

impl Numbers {
    const INFINITE: f32 = 1e30;
    const PROVEN: Self = Self { proof: 0.0, disproof: Self::INFINITE };
    const DISPROVEN: Self = Self::PROVEN.for_opponent();
    const UNLIMITED: Self = Self { proof: Self::INFINITE, disproof: Self::INFINITE };

    const fn for_opponent(self) -> Self {
        Self { proof: self.disproof, disproof: self.proof }
    }

    fn is_settled(self) -> bool {
        self.proof == 0.0 || self.disproof == 0.0
    }

    /// Each keeps the 24 bits after its sign.
    fn pack(self) -> u64 {
        u64::from(self.proof.to_bits() >> 7) << 24 | u64::from(self.disproof.to_bits() >> 7)
    }

    fn unpack(payload: u64) -> Self {
        let float = |bits: u64| f32::from_bits((bits as u32 & 0xff_ffff) << 7);
        Self { proof: float(payload >> 24), disproof: float(payload) }
    }
}

/// What the threads of one proof tell each other, beside the table.
pub(super) struct Team {
    /// The keys of positions that are being searched. One that is overwritten only costs some work.
    busy: [AtomicU64; 1024],
    /// Once this is set, every thread returns to the root.
    pub(super) is_dismissed: AtomicBool,
}

impl Team {
    pub(super) fn new() -> Self {
        Self { busy: [const { AtomicU64::new(0) }; _], is_dismissed: AtomicBool::new(false) }
    }

    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.busy[key as usize % self.busy.len()]
    }
}

/// One thread's search.
pub(super) struct ProofNumbers<'a> {
    pub(super) ending: Ending<'a>,
    net: &'a Net,
    table: &'a TranspositionTable,
    team: Option<&'a Team>,
    /// The count of nodes at which it returns to the root, with its work kept in the table.
    pause_at: u64,
    /// How many entries it has stored.
    pub(super) stored: u64,
    /// The open moves of all the nodes on the path, end to end, each with its numbers for the side that plays it.
    children: Vec<(Child, Numbers)>,
}

impl<'a> ProofNumbers<'a> {
    pub(super) fn new(
        ending: Ending<'a>,
        net: &'a Net,
        table: &'a TranspositionTable,
        team: Option<&'a Team>,
        pause_at: u64,
    ) -> Self {
        Self { ending, net, table, team, pause_at, stored: 0, children: Vec::new() }
    }

    /// Unless it pauses first: a move that reaches the mover's goal, or none if there is none.
    pub(super) fn prove<const MOVER: usize>(
        &mut self,
        game: &Ultimate,
        outline: &Outline,
    ) -> Result<Option<Option<Move>>, SearchAborted> {
        let (numbers, found) = self.search::<MOVER>(game, outline, Numbers::UNLIMITED)?;
        Ok(numbers.is_settled().then_some(found))
    }

    /// Searches until one of the mover's numbers reaches its threshold. A proof comes with its move.
    fn search<const MOVER: usize>(
        &mut self,
        game: &Ultimate,
        outline: &Outline,
        thresholds: Numbers,
    ) -> Result<(Numbers, Option<Move>), SearchAborted> {
        if outline.cells <= ENDING_CELLS {
            let found = self.ending.solve::<MOVER>(outline)?;
            return Ok((if found.is_some() { Numbers::PROVEN } else { Numbers::DISPROVEN }, found));
        }
        self.ending.counter.tick()?;
        let first = self.children.len();
        let found = match self.expand::<MOVER>(game, outline) {
            Some(found) => Ok((Numbers::PROVEN, Some(found))),
            None => self.try_moves::<MOVER>(game, first, thresholds),
        };
        self.children.truncate(first);
        found
    }

    /// Adds the open moves with their numbers, unless one is known to reach the goal.
    #[inline(always)]
    fn expand<const MOVER: usize>(&mut self, game: &Ultimate, outline: &Outline) -> Option<Move> {
        /// An only move is searched at once, with no guess.
        const NEW: Numbers = Numbers { proof: 1e-9, disproof: 1e-9 };
        let boards = &self.ending.boards;
        let first = self.children.len();
        if let found @ Some(_) =
            boards.expand::<MOVER>(outline, outline.cells, |child| self.children.push((child, NEW)))
        {
            return found;
        }
        let children = &mut self.children[first..];
        for (child, numbers) in &mut *children {
            *numbers = self.table.probe(child.key).map_or(NEW, Numbers::unpack);
            if numbers.proof == 0.0 {
                return Some((child.board, child.cell));
            }
        }
        if children.len() == 1 {
            return None;
        }
        let mut guesses = [Prediction::default(); 9];
        for in_board in children.chunk_by_mut(|a, b| a.0.board == b.0.board) {
            let board = Board::ALL[usize::from(in_board[0].0.board)];
            let cells = in_board
                .iter()
                .fold(0, |set, (child, numbers)| set | u16::from(*numbers == NEW) << child.cell);
            if cells == 0 {
                continue;
            }
            self.net.score_moves(game, &[(board, cells)], &mut guesses);
            for ((child, numbers), guess) in
                in_board.iter_mut().filter(|(_, numbers)| *numbers == NEW).zip(guesses)
            {
                let [proof, disproof] = costs::<MOVER>(boards, child, guess);
                *numbers = Numbers { proof, disproof };
            }
        }
        None
    }

    #[inline(always)]
    fn try_moves<const MOVER: usize>(
        &mut self,
        game: &Ultimate,
        first: usize,
        thresholds: Numbers,
    ) -> Result<(Numbers, Option<Move>), SearchAborted> {
        loop {
            let mut own = Numbers::DISPROVEN;
            let (mut next, mut lowest, mut second) = (first, Numbers::INFINITE, Numbers::INFINITE);
            for (index, (child, numbers)) in self.children.iter_mut().enumerate().skip(first) {
                let mut penalty = 1.0;
                if let Some(team) = self.team.filter(|_| !numbers.is_settled()) {
                    *numbers = self.table.probe(child.key).map_or(*numbers, Numbers::unpack);
                    if team.slot(child.key).load(Relaxed) == child.key {
                        penalty = BUSY_PENALTY;
                    }
                }
                if numbers.proof == 0.0 {
                    return Ok((Numbers::PROVEN, Some((child.board, child.cell))));
                }
                if numbers.disproof == 0.0 {
                    continue;
                }
                own = Numbers {
                    proof: own.proof.min(numbers.proof),
                    disproof: own.disproof + numbers.disproof,
                };
                let proof = numbers.proof * penalty;
                second = second.min(lowest.max(proof));
                if proof < lowest {
                    (next, lowest) = (index, proof);
                }
            }
            if own.disproof == 0.0
                || own.proof >= thresholds.proof
                || own.disproof >= thresholds.disproof
                || self.ending.counter.nodes >= self.pause_at
                || self.team.is_some_and(|team| team.is_dismissed.load(Relaxed))
            {
                return Ok((own, None));
            }
            let (child, numbers) = self.children[next];
            let thresholds = Numbers {
                // A move that is not the cheapest, since that one is busy, must still get somewhere.
                proof: thresholds.proof.min(second * PATIENCE).max(numbers.proof * OVERSHOOT),
                disproof: (thresholds.disproof - own.disproof + numbers.disproof) * OVERSHOOT,
            };
            self.children[next].1 = self.search_child::<MOVER>(game, &child, thresholds)?;
        }
    }

    /// The thresholds and the result are for the side that plays the move.
    #[inline(always)]
    fn search_child<const MOVER: usize>(
        &mut self,
        game: &Ultimate,
        child: &Child,
        thresholds: Numbers,
    ) -> Result<Numbers, SearchAborted> {
        let mut after = *game;
        after.play_in_unchecked(Board::ALL[usize::from(child.board)], Board::ALL[usize::from(child.cell)]);
        let nodes_before = self.ending.counter.nodes;
        let slot = self.team.map(|team| team.slot(child.key));
        slot.inspect(|slot| slot.store(child.key, Relaxed));
        let undo = self.ending.boards.play(MOVER, (child.board, child.cell));
        let (reply, _) = if MOVER == ATTACKER {
            self.search::<DEFENDER>(&after, &child.outline, thresholds.for_opponent())?
        } else {
            self.search::<ATTACKER>(&after, &child.outline, thresholds.for_opponent())?
        };
        self.ending.boards.undo(child.board, undo);
        slot.inspect(|slot| slot.store(0, Relaxed));

        // Another thread may have settled it meanwhile.
        let settled = self.table.probe(child.key).map(Numbers::unpack).filter(|known| known.is_settled());
        let numbers = settled.unwrap_or(reply.for_opponent());
        let work = (self.ending.counter.nodes - nodes_before).max(1).ilog2() as u8;
        self.table.store(
            child.key,
            numbers.pack(),
            work.max(child.outline.cells.saturating_sub(ENDING_CELLS) / 2),
        );
        self.stored += 1;
        Ok(numbers)
    }
}
