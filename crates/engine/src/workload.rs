//! Fixed pieces of work for `uttt bench` to time.

use std::hint::black_box;

use uttt_core::{Player, Position, Variant};

use crate::{
    Budget, Limits,
    alphabeta::{AlphaBeta, Plan},
    dice::Dice,
    guided::{Effort, Guided},
    mcts::Mcts,
    net::Net,
    state::{
        State,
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
        let (mut dice, bytes, budget) = (Dice::new(seed), Limits::default().bytes(), &Budget::default());
        match self {
            Self::Playouts => (0..100_000)
                .map(|_| black_box(playout::<false>(&mut { game }, &mut dice)))
                .fold(0, |count, _| count + 1),
            Self::MctsIterations => {
                let mut search = Mcts::new(bytes, dice);
                search.choose(&position, 50_000, budget);
                search.iterations()
            }
            Self::MinimaxNodes => {
                let (mut search, state) = (AlphaBeta::new(bytes), UltimateState::new(game));
                search.choose(
                    &state,
                    &state.candidates(&mut dice),
                    Plan { nodes: 500_000, ..Plan::OPEN },
                    budget,
                );
                search.nodes
            }
            Self::BestIterations => {
                let net = Net::of(Variant::Ultimate).expect("ultimate has a net");
                Guided::new(net, bytes).think(&game, Effort::iterations(50_000), budget).iterations()
            }
        }
    }
}
