//! The search of one position.

use std::{convert::identity, ops::Range};

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
use serde::{Deserialize, Serialize};
use uttt_core::{Cell, Game, Outcome, Player, Position, stable_hash};

use crate::{
    Evaluations, Report, Selection, Settings,
    gumbel::Halving,
    node::{NodeState, sign},
    nodes::{Nodes, ROOT},
    puct,
};

/// Gathering gives up after this many walks, for each leaf that is wanted, have ended at a leaf that it has already.
const COLLISIONS_PER_LEAF: usize = 2;
/// It also pauses after this many simulations that needed no net, so that the caller can look at its clock.
const MAX_PROVEN_VISITS: usize = 1024;

/// Room is made for this many in advance, which is about what `ultimate` needs.
const NODES_PER_SIMULATION: usize = 10;

/// A position, and what its searches have found.
#[derive(Clone, Serialize, Deserialize)]
pub struct Tree {
    position: Position,
    plies: usize,
    settings: Settings,
    nodes: Nodes,
    /// The simulations that have yet to begin.
    simulations_left: u32,
    has_noise: bool,
    halving: Option<Halving>,
    #[serde(skip)]
    pending: Pending,
}

/// The leaves that wait for the net.
#[derive(Clone, Default)]
struct Pending {
    /// Each with its range of `steps`.
    leaves: Vec<(Position, Range<usize>)>,
    /// Paths from the root, end to end.
    steps: Vec<Step>,
}

#[derive(Clone)]
struct Step {
    node: usize,
    /// Who is to move there.
    mover: Player,
    /// The node has these too, but may have left the cache by the time that they are needed.
    children: Range<usize>,
}

/// How a walk down from the root ended.
enum Walk {
    Leaf,
    Proven,
    Collision,
    /// The root's next move depends on what the net has yet to say.
    Blocked,
}

impl Tree {
    pub(crate) fn new(position: Position, plies: usize, settings: Settings, capacity: usize) -> Self {
        Self {
            position,
            plies,
            settings,
            nodes: Nodes::new(capacity),
            simulations_left: 0,
            has_noise: false,
            halving: None,
            pending: Pending::default(),
        }
    }

    /// The position at the root.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The game's result, once it is over.
    pub fn outcome(&self) -> Option<Outcome> {
        self.position.outcome_at(self.plies)
    }

    /// Whether the result with best play is known.
    pub fn is_proven(&self) -> bool {
        self.outcome().is_some() || self.nodes[ROOT].proof().is_some()
    }

    /// The memory that its nodes take.
    pub fn bytes(&self) -> usize {
        self.nodes.bytes()
    }

    /// What it has found so far.
    pub fn report(&self) -> Report {
        let mover = self.position.to_move();
        match self.outcome() {
            Some(outcome) => Report::finished(outcome, mover),
            None => Report::new(&self.nodes[ROOT], self.nodes.children(ROOT), mover, self.halving.as_ref()),
        }
    }

    /// A move drawn from `report`'s policy, raised to the power of 1 / `temperature`. At 0 it is the best move.
    pub fn draw(&self, report: &Report, temperature: f32) -> Option<Cell> {
        report.draw(temperature, &mut self.rng("move"))
    }

    /// A stream that depends on the seed and the ply alone, so that nothing of it has to be kept.
    pub(crate) fn rng(&self, purpose: &str) -> Xoshiro256PlusPlus {
        let [seed, plies] = [self.settings.seed, self.plies as u64].map(u64::to_le_bytes);
        Xoshiro256PlusPlus::seed_from_u64(stable_hash([&seed, &plies, purpose.as_bytes()]))
    }

    /// Plays a legal move, and keeps the tree below it.
    pub(crate) fn play(&mut self, cell: Cell) {
        self.stop();
        self.nodes.keep(cell);
        self.position.play_unchecked(cell);
        self.plies += 1;
        (self.has_noise, self.halving) = (false, None);
    }

    /// Asks for this many more simulations. Evaluating the root is not one.
    pub(crate) fn start(&mut self, simulations: u32) {
        self.stop();
        self.simulations_left = if self.outcome().is_some() { 0 } else { simulations };
        self.halving = None;
        self.nodes.reserve(NODES_PER_SIMULATION * self.simulations_left.min(1000) as usize);
    }

    /// Gives up the simulations that have not ended.
    pub(crate) fn stop(&mut self) {
        for (_, path) in std::mem::take(&mut self.pending.leaves) {
            self.withdraw(path);
        }
        self.pending.steps.clear();
        self.simulations_left = 0;
    }

    pub(crate) fn has_work(&self) -> bool {
        self.simulations_left > 0 || !self.pending.leaves.is_empty()
    }

    pub(crate) fn leaves(&self) -> impl ExactSizeIterator<Item = &Position> {
        self.pending.leaves.iter().map(|(position, _)| position)
    }

    /// Reads what [`back_up`](Self::back_up) and the next walks will need, which the net has pushed out of the cache.
    /// No read depends on another, so the processor waits for many at once.
    #[inline]
    pub(crate) fn prefetch(&self) {
        for step in &self.pending.steps {
            self.nodes.prefetch(step.children.clone());
        }
    }

    /// Ends the pending simulations with the net's answers.
    pub(crate) fn back_up(&mut self, evaluations: Evaluations<'_>) {
        let variant = self.position.variant();
        let width = usize::from(variant.width());
        for (leaf, (priors, value)) in evaluations.rows(variant).enumerate() {
            let path = self.pending.leaves[leaf].1.clone();
            let Step { node, mover, .. } = self.pending.steps[path.end - 1];
            self.nodes.set_priors(node, |cell| priors[usize::from(cell.y) * width + usize::from(cell.x)]);
            self.visit(path, sign(mover) * value);
        }
        self.pending.leaves.clear();
        self.pending.steps.clear();
    }

    /// Begins simulations until `wanted` leaves wait for the net, or no more can be found.
    pub(crate) fn gather(&mut self, wanted: usize) {
        let mut collisions = Vec::new();
        let mut proven_visits = 0;
        while self.pending.leaves.len() < wanted
            && self.simulations_left > 0
            && !self.is_proven()
            && collisions.len() < COLLISIONS_PER_LEAF * wanted
            && proven_visits < MAX_PROVEN_VISITS
        {
            let start = self.pending.steps.len();
            match self.walk() {
                Walk::Leaf => {}
                Walk::Proven => proven_visits += 1,
                // Its path stays pending for now, which steers the next walk elsewhere.
                Walk::Collision => collisions.push(start..self.pending.steps.len()),
                Walk::Blocked => break,
            }
        }
        for path in collisions {
            self.withdraw(path);
        }
        if self.is_proven() && self.simulations_left > 0 {
            self.give_the_rest_to_the_proof();
        }
    }

    /// Every simulation that is left would take the proven move.
    fn give_the_rest_to_the_proof(&mut self) {
        let best = self.report().best();
        if let Some(child) = self.nodes.children_mut(ROOT).iter_mut().find(|child| Some(child.cell) == best) {
            child.visits = child.visits.saturating_add(self.simulations_left);
        }
        self.simulations_left = 0;
    }

    fn walk(&mut self) -> Walk {
        let mut forced = None;
        match self.nodes[ROOT].state {
            NodeState::Leaf if self.nodes[ROOT].pending > 0 => return Walk::Blocked,
            NodeState::Inner if self.settings.selection == Selection::Gumbel => {
                forced = self.next_candidate();
                if forced.is_none() {
                    return Walk::Blocked;
                }
            }
            NodeState::Inner => self.add_noise_once(),
            NodeState::Leaf | NodeState::Proven(_) => {}
        }

        let start = self.pending.steps.len();
        let (index, position) = match self.position {
            // It is less than half as much to copy, and its rules are inlined.
            Position::Ultimate(game) => self.descend(game, forced, Position::Ultimate),
            position => self.descend(position, forced, identity),
        };
        let path = start..self.pending.steps.len();
        if self.nodes[index].state == NodeState::Leaf {
            if self.nodes[index].pending > 1 {
                return Walk::Collision;
            }
            self.nodes.expand(index, &position, self.plies + path.len() - 1);
            self.pending.steps[path.end - 1].children = self.nodes[index].children();
        }
        if index != ROOT {
            self.simulations_left -= 1;
            if let Some(halving) = &mut self.halving {
                halving.begin_visit();
            }
        }
        if self.nodes[index].state == NodeState::Leaf {
            self.pending.leaves.push((position, path));
            return Walk::Leaf;
        }
        for step in self.pending.steps[path.clone()].iter().rev().skip(1) {
            if !self.nodes.try_to_prove(step.node, step.mover) {
                break;
            }
        }
        self.visit(path, self.nodes[index].value);
        self.pending.steps.truncate(start);
        Walk::Proven
    }

    /// Follows the best children from the root to a node that is not an inner one, and marks the path as pending.
    fn descend<G: Game>(
        &mut self,
        mut game: G,
        mut forced: Option<usize>,
        wrap: impl Fn(G) -> Position,
    ) -> (usize, Position) {
        let mut index = ROOT;
        loop {
            let mover = game.to_move();
            self.nodes[index].pending += 1;
            let node = &self.nodes[index];
            self.pending.steps.push(Step { node: index, mover, children: node.children() });
            if node.state != NodeState::Inner {
                return (index, wrap(game));
            }
            let select = || puct::select(node, self.nodes.children(index), mover, self.settings.exploration);
            index = node.children().start + forced.take().unwrap_or_else(select);
            game.play_unchecked(self.nodes[index].cell);
        }
    }

    fn next_candidate(&mut self) -> Option<usize> {
        let (children, mover) = (self.nodes.children(ROOT), self.position.to_move());
        if self.halving.is_none() {
            let rng = &mut self.rng("noise");
            self.halving =
                Some(Halving::new(children, mover, self.simulations_left, self.settings.noise, rng));
        }
        self.halving.as_mut()?.next(&self.nodes[ROOT], children, mover)
    }

    fn add_noise_once(&mut self) {
        if !self.has_noise && self.settings.noise > 0.0 {
            let rng = &mut self.rng("noise");
            puct::add_noise(self.nodes.children_mut(ROOT), self.settings.noise, rng);
            self.has_noise = true;
        }
    }

    fn visit(&mut self, path: Range<usize>, mut value: f32) {
        for step in self.pending.steps[path].iter().rev() {
            value = self.nodes[step.node].visit(value);
        }
    }

    fn withdraw(&mut self, path: Range<usize>) {
        for step in &self.pending.steps[path] {
            self.nodes[step.node].pending -= 1;
        }
    }
}
