//! Measuring the CPU time and the memory of one bot's processes.

use std::time::{Duration, Instant};

use records::Usage;

use super::family::Family;
use crate::inspect;

/// During a game, totals and the list of a bot's processes are brought up to date this often.
const REFRESH_INTERVAL: Duration = Duration::from_millis(50);

/// Shared pages are divided among a bot's processes again after this long, or when their sum has grown by a twentieth.
const SHARING_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Meter {
    family: Family,
    members: Vec<u32>,
    refreshed_at: Option<Instant>,
    cpu: Duration,
    /// The part of `cpu` that earlier games were charged with, if there were any.
    charged: Option<Duration>,
    off_turn: Duration,
    /// Whether its last game ended while it was thinking about a move.
    is_late: bool,
    /// The opponent's turn at the last sample, and each process's CPU time then.
    last_sample: Option<(u64, Vec<(u32, Duration)>)>,
    pub(super) peak_kb: u64,
    /// When shared pages were last divided, and the plain sum at that time.
    last_sharing: Option<(Instant, u64)>,
}

impl Meter {
    pub(super) fn new(family: Family) -> Self {
        Self { family, ..Self::default() }
    }

    /// Brings the totals up to date. Those of a program that has ended stay as they were last seen.
    pub fn refresh(&mut self) {
        self.members =
            self.family.members(if self.members.is_empty() { Duration::ZERO } else { REFRESH_INTERVAL });
        let living = self.members.iter().copied().filter_map(inspect::own_cpu);
        let parents = self.members.iter().copied().chain(self.family.supervisor());
        self.cpu = self.cpu.max(living.chain(parents.filter_map(inspect::children_cpu)).sum());
        self.refresh_memory();
        self.refreshed_at = Some(Instant::now());
    }

    fn refresh_memory(&mut self) {
        let sizes: Vec<_> = self.members.iter().filter_map(|&id| Some((id, inspect::memory(id)?))).collect();
        self.peak_kb = sizes.iter().map(|(_, memory)| memory.peak_kb).fold(self.peak_kb, u64::max);
        // Forked workers share most of their pages, so their plain sum is only an upper bound.
        let sum: u64 = sizes.iter().map(|(_, memory)| memory.now_kb).sum();
        let is_due = |(at, then): (Instant, u64)| at.elapsed() > SHARING_INTERVAL || sum > then + then / 20;
        if sum > self.peak_kb && self.last_sharing.is_none_or(is_due) {
            let shares = sizes
                .iter()
                .map(|&(id, _)| inspect::proportional_kb(id).or_else(|| Some(inspect::memory(id)?.now_kb)));
            self.peak_kb = self.peak_kb.max(shares.flatten().sum());
            self.last_sharing = Some((Instant::now(), sum));
        }
    }

    /// What the bot has computed since its last game counts as off its turn, unless it was finishing a move.
    pub fn start_game(&mut self) {
        self.refresh();
        self.off_turn =
            self.charged.filter(|_| !self.is_late).map_or(Duration::ZERO, |charged| self.cpu - charged);
        self.last_sample = None;
    }

    /// Takes a sample. `opponents_turn` gives the number of the turn that the opponent is thinking about, if it is.
    /// Only the time between two samples within one such turn counts as off the bot's own.
    pub fn sample(&mut self, opponents_turn: impl Fn() -> Option<u64>) {
        if self.refreshed_at.is_none_or(|at| at.elapsed() >= REFRESH_INTERVAL) {
            self.refresh();
        }
        let last_sample = self.last_sample.take();
        let Some(turn) = opponents_turn() else { return };
        let now: Vec<(u32, Duration)> =
            self.members.iter().filter_map(|&id| Some((id, inspect::own_cpu(id)?))).collect();
        if opponents_turn() != Some(turn) {
            return;
        }
        for (id, before) in
            last_sample.filter(|(then, _)| *then == turn).map(|(_, times)| times).unwrap_or_default()
        {
            if let Ok(index) = now.binary_search_by_key(&id, |&(id, _)| id) {
                self.off_turn += now[index].1.saturating_sub(before);
            }
        }
        self.last_sample = Some((turn, now));
    }

    /// What the bot used for the game that has just ended, if it could be seen. It `is_late` if it was to move.
    pub fn finish_game(&mut self, is_late: bool) -> Option<Usage> {
        self.is_late = is_late;
        self.refresh();
        let cpu = self.cpu - self.charged.replace(self.cpu).unwrap_or_default();
        let [cpu_us, cpu_off_turn_us] = [cpu, self.off_turn.min(cpu)].map(|time| time.as_micros() as u64);
        (self.peak_kb > 0).then_some(Usage { cpu_us, cpu_off_turn_us, peak_kb: self.peak_kb })
    }
}
