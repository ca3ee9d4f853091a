//! From a spec to a player.

pub(crate) mod best;
mod ladder;
pub(crate) mod net_player;
mod simple;
pub(crate) mod ways;

use best::Best;
use net_player::NetPlayer;
use uttt_core::{Cell, Game, Position, Variant};

use crate::{
    Bot, Budget, Limits, Spec, SpecError,
    alphabeta::{AlphaBeta, Plan},
    dice::Dice,
    mcts::Mcts,
    net::Net,
    spec::Kind,
    state::{State, with_state},
};

/// More threads than this only get in each other's way.
const MOST_THREADS: usize = 64;

/// Set aside from a player's memory for its move lists and other small things.
const SPARE_BYTES: usize = 256 << 10;

/// What a spec comes to in a given variant.
#[derive(Clone, Copy)]
pub(crate) enum Recipe {
    Random,
    First,
    Next,
    Ways,
    /// `careless` is the percentage of moves made with no thought.
    Minimax {
        plan: Plan,
        careless: u8,
    },
    Mcts {
        iterations: u64,
    },
    Best {
        plan: Plan,
    },
    Net {
        net: &'static Net,
        threads: usize,
    },
}

impl Spec {
    /// The player. Its tables are allocated on first use, but the first `best` of a variant with a net waits
    /// some tens of milliseconds here for the net, so that no move has to.
    pub fn build(&self, variant: Variant, seed: u64, limits: Limits) -> Result<Box<dyn Bot>, SpecError> {
        let (dice, bytes) = (Dice::new(seed), self.bytes(limits));
        let searcher = match self.recipe(variant, limits)? {
            Recipe::Random => return Ok(Box::new(simple::Random(dice))),
            Recipe::First => return Ok(Box::new(simple::First)),
            Recipe::Next => return Ok(Box::new(simple::Next::default())),
            Recipe::Ways => return Ok(Box::new(ways::WaysPlayer)),
            Recipe::Minimax { plan, careless } => {
                Searcher::Minimax(Minimax { search: AlphaBeta::new(bytes), plan, careless, dice })
            }
            Recipe::Mcts { iterations } => Searcher::Mcts(Mcts::new(bytes, dice), iterations),
            Recipe::Best { plan } => Searcher::Best(Best::new(bytes, plan, dice)),
            Recipe::Net { net, threads } => Searcher::Net(NetPlayer::new(net, bytes, threads, dice)),
        };
        Ok(Box::new(Timed { searcher, ms: self.ms() }))
    }

    pub(crate) fn recipe(&self, variant: Variant, limits: Limits) -> Result<Recipe, SpecError> {
        self.check(variant)?;
        Ok(match self.0 {
            Kind::Random => Recipe::Random,
            Kind::First => Recipe::First,
            Kind::Next => Recipe::Next,
            Kind::Ways => Recipe::Ways,
            Kind::Perfect => Recipe::Best { plan: Plan::to_depth(0) },
            Kind::Minimax { depth, .. } => {
                Recipe::Minimax { plan: depth.map_or(Plan::OPEN, Plan::to_depth), careless: 0 }
            }
            Kind::Mcts { iters, .. } => Recipe::Mcts { iterations: iters.unwrap_or(u64::MAX) },
            Kind::Best { threads, .. } => {
                let threads = (threads.unwrap_or(1) as usize).min(limits.threads).min(MOST_THREADS);
                Net::of(variant).map_or(Recipe::Best { plan: Plan { threads, ..Plan::OPEN } }, |net| {
                    Recipe::Net { net, threads }
                })
            }
            Kind::Level(level) => ladder::recipe(level, variant),
        })
    }

    /// The memory for its tables and trees.
    pub(crate) fn bytes(&self, limits: Limits) -> usize {
        let own = if matches!(self.0, Kind::Level(_)) { ladder::BYTES } else { usize::MAX };
        limits.bytes().min(own).saturating_sub(SPARE_BYTES)
    }
}

enum Searcher {
    Minimax(Minimax),
    Mcts(Mcts, u64),
    Best(Best),
    Net(NetPlayer),
}

/// A player that looks ahead, for at most its spec's time.
struct Timed {
    searcher: Searcher,
    ms: Option<u32>,
}

impl Bot for Timed {
    fn choose(&mut self, position: &Position, budget: &Budget) -> Option<Cell> {
        let budget = &budget.within_ms(self.ms);
        match &mut self.searcher {
            Searcher::Minimax(minimax) => with_state!(position, state => minimax.choose(&state, budget)),
            Searcher::Mcts(mcts, iterations) => mcts.choose(position, *iterations, budget),
            Searcher::Best(best) => best.choose(position, budget),
            Searcher::Net(player) => player.choose(position, budget),
        }
    }
}

struct Minimax {
    search: AlphaBeta,
    plan: Plan,
    careless: u8,
    dice: Dice,
}

impl Minimax {
    fn choose<S: State>(&mut self, state: &S, budget: &Budget) -> Option<Cell> {
        if self.dice.below(100) < self.careless.into() {
            // Like a person who overlooks something, it still plays beside the other marks.
            let game = state.game();
            let is_beside_a_mark = |&Cell { x, y }: &Cell| {
                let around = |at: u8| at.saturating_sub(1)..=at + 1;
                around(y).any(|y| around(x).any(|x| game.mark(Cell::new(x, y)).is_some()))
            };
            let cells: Vec<_> =
                game.moves().filter(|cell| !state.is_large() || is_beside_a_mark(cell)).collect();
            if let cell @ Some(_) = self.dice.pick(cells.into_iter()) {
                return cell;
            }
        }
        // An effort that varies a little, as a clock's does, keeps a level from playing one game over and over.
        let spared = self.plan.nodes / 200 * self.dice.below(100) as u64;
        let plan = Plan { nodes: self.plan.nodes - spared, ..self.plan };
        self.search.choose(state, &state.candidates(&mut self.dice), plan, budget)
    }
}
