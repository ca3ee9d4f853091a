//! Games of a net against itself.

use std::mem;

use rand::{RngExt, seq::IndexedRandom};
use uttt_core::{Cell, Player, Position, Variant};

use crate::{
    Evaluations, Job, Ply, Report, Settings, SizeError, TrainingGame, Tree,
    batch::{self, Gatherer},
};

/// As the last games end, the others fill the batch with more leaves each, but never with more than one for this
/// many simulations of a move.
const SIMULATIONS_PER_LEAF: u32 = 8;

/// The games to play.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// Their rules.
    pub variant: Variant,
    /// How many.
    pub games: usize,
    /// How many run at once.
    pub at_once: usize,
    /// The simulations for each move, beyond those of the kept tree. At least 1.
    pub simulations: u32,
    /// The [temperature](Tree::draw) of a game's first `temperature_plies` actions. After them it is 0.
    pub temperature: f32,
    /// See `temperature`.
    pub temperature_plies: usize,
    /// Each game begins with from 0 to this many random actions. Otherwise a net that has grown sure of itself plays a
    /// few openings over and over, and forgets the rest of the game.
    pub random_plies: usize,
}

/// Plays a [`Plan`]. A game that ends makes room for the next at once.
pub struct SelfPlay {
    plan: Plan,
    settings: Settings,
    capacity: usize,
    running: Vec<RunningGame>,
    finished: Vec<(usize, TrainingGame)>,
}

struct RunningGame {
    number: usize,
    plan: Plan,
    random_plies: usize,
    tree: Tree,
    plies: Vec<Ply>,
}

impl RunningGame {
    /// The move to play, unless the game is over.
    fn choose(&self, report: &Report) -> Option<Cell> {
        let ply = self.plies.len();
        if ply < self.random_plies && !self.tree.is_proven() {
            return report.moves.choose(&mut self.tree.rng("move")).copied();
        }
        self.tree.draw(report, if ply < self.plan.temperature_plies { self.plan.temperature } else { 0.0 })
    }
}

impl Gatherer for RunningGame {
    fn tree(&mut self) -> &mut Tree {
        &mut self.tree
    }

    /// It plays each move whose search is done, and goes on with the next.
    fn gather(&mut self, wanted: usize) {
        self.tree.gather(wanted);
        while !self.tree.has_work() {
            let report = self.tree.report();
            let Some(cell) = self.choose(&report) else { return };
            self.plies.push(Ply { cell, policy: report.policy, estimate: report.value });
            self.tree.play(cell);
            self.tree.start(self.plan.simulations);
            self.tree.gather(wanted);
        }
    }
}

impl SelfPlay {
    /// Nothing is played until the first [`step`](Job::step).
    pub fn new(plan: Plan, settings: Settings) -> Result<Self, SizeError> {
        let plan =
            Plan { at_once: plan.at_once.min(plan.games), simulations: plan.simulations.max(1), ..plan };
        let capacity = settings.capacity(plan.at_once, plan.variant)?;
        Ok(Self { plan, settings, capacity, running: Vec::new(), finished: Vec::new() })
    }

    /// The games that have ended, in the order in which they began.
    pub fn games(&self) -> Vec<&TrainingGame> {
        let mut finished: Vec<_> = self.finished.iter().collect();
        finished.sort_by_key(|(number, _)| *number);
        finished.into_iter().map(|(_, game)| game).collect()
    }

    fn start_position(&self) -> Position {
        Position::new(self.plan.variant, Player::X)
    }

    fn begin_game(&mut self) {
        let number = self.finished.len() + self.running.len();
        let mut tree = Tree::new(self.start_position(), 0, self.settings.of(number), self.capacity);
        tree.start(self.plan.simulations);
        tree.gather(1);
        let random_plies = tree.rng("opening").random_range(0..=self.plan.random_plies);
        self.running.push(RunningGame { number, plan: self.plan, random_plies, tree, plies: Vec::new() });
    }
}

impl Job for SelfPlay {
    fn variant(&self) -> Variant {
        self.plan.variant
    }

    fn leaves(&self) -> impl Iterator<Item = &Position> {
        self.running.iter().flat_map(|game| game.tree.leaves())
    }

    /// `size` must be at least the plan's `at_once`.
    fn step(&mut self, evaluations: Evaluations<'_>, size: usize) -> bool {
        let per_game = (self.plan.simulations / SIMULATIONS_PER_LEAF).max(1) as usize;
        let size = size.min(self.running.len().saturating_mul(per_game));
        batch::step(&mut self.running, evaluations, size, self.settings.threads);
        let start = self.start_position();
        self.running.retain_mut(|game| {
            let Some(outcome) = game.tree.outcome() else { return true };
            self.finished
                .push((game.number, TrainingGame { start, plies: mem::take(&mut game.plies), outcome }));
            false
        });
        while self.running.len() < self.plan.at_once.min(self.plan.games - self.finished.len()) {
            self.begin_game();
        }
        !self.running.is_empty()
    }
}
