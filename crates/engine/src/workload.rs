//! Fixed pieces of work for `uttt bench` to time.

use std::hint::black_box;

use uttt_core::{Player, Position, Variant};

use crate::{
    Budget, Limits,
    alphabeta::{AlphaBeta, SearchOptions},
    mcts::Mcts,
    net::Net,
    puct::{Puct, SearchLimits},
    rng::Rng,
    state::{
        SearchState,
        ultimate::{UltimateState, playout::playout},
    },
};

/// About a tenth of a second's work on one thread, from the empty board of `ultimate`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workload {
    /// Games of uniformly random moves.
    Playouts,
    /// Iterations of one move of `mcts`.
    MctsIterations,
    /// Nodes of one move of `minimax`.
    MinimaxNodes,
    /// Iterations of one move of `best`. Each scores all the moves of one position with the net.
    BestIterations,
}

impl Workload {
    /// Does the work, and returns how many units it did.
    pub fn run(self, seed: u64) -> u64 {
        let position = Position::new(Variant::Ultimate, Player::X);
        let game = *position.as_ultimate().expect("it was made so");
        let mut rng = Rng::new(seed);
        let bytes = Limits::default().bytes();
        let budget = &Budget::default();
        match self {
            Self::Playouts => (0..100_000)
                .map(|_| black_box(playout::<false>(&game, &mut rng)))
                .fold(0, |count, _| count + 1),
            Self::MctsIterations => {
                let mut search = Mcts::new(bytes, rng);
                search.choose(&position, 50_000, budget);
                search.iterations()
            }
            Self::MinimaxNodes => {
                let mut search = AlphaBeta::new(bytes);
                let state = UltimateState::new(game);
                search.choose(
                    &state,
                    &state.candidates(&mut rng),
                    SearchOptions { nodes: 500_000, ..SearchOptions::UNLIMITED },
                    budget,
                );
                search.nodes
            }
            Self::BestIterations => {
                let net = Net::of(Variant::Ultimate).expect("ultimate has a net");
                Puct::new(net, bytes).search(&game, SearchLimits::iterations(50_000), budget).iterations()
            }
        }
    }
}
