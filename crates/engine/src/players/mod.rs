//! From a spec to a player.

pub(crate) mod algorithm;
pub(crate) mod best;
mod levels;
pub(crate) mod net_player;
mod simple;
pub(crate) mod ways;

use std::time::Duration;

use algorithm::Algorithm;
use best::{ALPHA_BETA_NODES_PER_ITERATION, Best, solver_nodes_per_iteration};
use net_player::NetPlayer;
use uttt_core::{Cell, Game, Player, Position, Variant};

use crate::{
    Bot, Budget, Limits, Spec, SpecError, TurnClock,
    alphabeta::{AlphaBeta, SearchOptions},
    mcts::Mcts,
    net::Net,
    puct::SearchLimits,
    rng::Rng,
    solver,
    spec::SpecKind,
    state::{SearchState, with_state},
};

/// More threads than this make the search no faster.
const MAX_THREADS: usize = 64;

/// Set aside from a player's memory for its move lists and other small things.
const RESERVED_BYTES: usize = 256 << 10;

impl Spec {
    /// Makes the tables that it shares with other players. They are otherwise made when first needed, on its clock.
    pub fn warm_up(&self, variant: Variant) {
        with_state!(&Position::new(variant, Player::X), _state => {});
        if let Ok(Algorithm::Net { net, .. }) = self.algorithm(variant, Limits::default()) {
            net.sum_all_parts();
            solver::warm_up();
        }
    }

    /// The player. Its tables are allocated on first use.
    pub fn build(&self, variant: Variant, seed: u64, limits: Limits) -> Result<Box<dyn Bot>, SpecError> {
        let rng = Rng::new(seed);
        let bytes = self.bytes(limits);
        let searcher = match self.algorithm(variant, limits)? {
            Algorithm::Random => return Ok(Box::new(simple::Random(rng))),
            Algorithm::First => return Ok(Box::new(simple::First)),
            Algorithm::Next => return Ok(Box::new(simple::Next::default())),
            Algorithm::Ways => return Ok(Box::new(ways::WaysPlayer)),
            Algorithm::Minimax { options, blunder_percent } => {
                Searcher::Minimax(Minimax { search: AlphaBeta::new(bytes), options, blunder_percent, rng })
            }
            Algorithm::Mcts { iterations } => Searcher::Mcts(Mcts::new(bytes, rng), iterations),
            Algorithm::Best { options, solver_nodes } => {
                Searcher::Best(Best::new(bytes, options, solver_nodes, rng))
            }
            Algorithm::Net { net, limits, solver_nodes } => {
                Searcher::Net(NetPlayer::new(net, bytes, limits, solver_nodes, rng))
            }
        };
        Ok(Box::new(TimedPlayer { searcher, ms: self.ms() }))
    }

    /// The counts by which it picks its move, if it is the player `ways`.
    pub fn ways(&self, position: &Position) -> Vec<ways::MoveWays> {
        if self.0 == SpecKind::Ways { ways::ways(position) } else { Vec::new() }
    }

    pub(crate) fn algorithm(&self, variant: Variant, limits: Limits) -> Result<Algorithm, SpecError> {
        self.check(variant)?;
        Ok(match self.0 {
            SpecKind::Random => Algorithm::Random,
            SpecKind::First => Algorithm::First,
            SpecKind::Next => Algorithm::Next,
            SpecKind::Ways => Algorithm::Ways,
            SpecKind::Perfect => {
                Algorithm::Best { options: SearchOptions::to_depth(0), solver_nodes: u64::MAX }
            }
            SpecKind::Minimax { depth, .. } => Algorithm::Minimax {
                options: depth.map_or(SearchOptions::UNLIMITED, SearchOptions::to_depth),
                blunder_percent: 0,
            },
            SpecKind::Mcts { iters, .. } => Algorithm::Mcts { iterations: iters.unwrap_or(u64::MAX) },
            SpecKind::Best { iters, threads, .. } => {
                let threads = (threads.unwrap_or(1) as usize).min(limits.threads).min(MAX_THREADS);
                let iterations = iters.unwrap_or(u64::MAX);
                let nodes = iterations.saturating_mul(ALPHA_BETA_NODES_PER_ITERATION);
                let solver_nodes = iterations.saturating_mul(solver_nodes_per_iteration(variant));
                let limits = SearchLimits { threads, ..SearchLimits::iterations(iterations) };
                Net::of(variant).map_or(
                    Algorithm::Best {
                        options: SearchOptions { nodes, threads, ..SearchOptions::UNLIMITED },
                        solver_nodes,
                    },
                    |net| Algorithm::Net { net, limits, solver_nodes },
                )
            }
            SpecKind::Level(level) => levels::algorithm(level, variant),
        })
    }

    /// The memory for the player's tables and trees.
    pub(crate) fn bytes(&self, limits: Limits) -> usize {
        let own = if matches!(self.0, SpecKind::Level(_)) { levels::MEMORY_BYTES } else { usize::MAX };
        limits.bytes().min(own).saturating_sub(RESERVED_BYTES)
    }
}

enum Searcher {
    Minimax(Minimax),
    Mcts(Mcts, u64),
    Best(Best),
    Net(NetPlayer),
}

/// A player that looks ahead, for at most its spec's time.
struct TimedPlayer {
    searcher: Searcher,
    ms: Option<u32>,
}

impl Bot for TimedPlayer {
    fn choose(&mut self, position: &Position, budget: &Budget) -> Option<Cell> {
        let budget = &budget.within_ms(self.ms);
        match &mut self.searcher {
            Searcher::Minimax(minimax) => with_state!(position, state => minimax.choose(&state, budget)),
            Searcher::Mcts(mcts, iterations) => mcts.choose(position, *iterations, budget),
            Searcher::Best(best) => best.choose(position, budget),
            Searcher::Net(player) => player.choose(position, budget),
        }
    }

    fn think_time(&self, position: &Position, clock: TurnClock) -> Duration {
        match (&self.searcher, position.as_ultimate()) {
            (Searcher::Net(_), Some(game)) => {
                clock.control.think_time_over(net_player::moves_to_go(game), clock.time_left, clock.bank)
            }
            _ => clock.think_time(position),
        }
    }
}

struct Minimax {
    search: AlphaBeta,
    options: SearchOptions,
    blunder_percent: u8,
    rng: Rng,
}

impl Minimax {
    fn choose<S: SearchState>(&mut self, state: &S, budget: &Budget) -> Option<Cell> {
        if self.rng.below(100) < self.blunder_percent.into() {
            // Like a person who overlooks something, it still plays beside the other marks.
            let game = state.game();
            let is_beside_a_mark = |&Cell { x, y }: &Cell| {
                let around = |at: u8| at.saturating_sub(1)..=at + 1;
                around(y).any(|y| around(x).any(|x| game.mark(Cell::new(x, y)).is_some()))
            };
            let cells: Vec<_> =
                game.moves().filter(|cell| !state.is_large() || is_beside_a_mark(cell)).collect();
            if let cell @ Some(_) = self.rng.pick(cells.into_iter()) {
                return cell;
            }
        }
        // Varying the node limit a little keeps a level from playing the same game over and over.
        let reduction = self.options.nodes / 200 * self.rng.below(100) as u64;
        let options = SearchOptions { nodes: self.options.nodes - reduction, ..self.options };
        self.search.choose(state, &state.candidates(&mut self.rng), options, budget)
    }
}
