//! The games between two players.

use ratings::{Trial, Trials};
use uttt_core::Wdl;

/// The first player's results against the second.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Encounter {
    pub games: Trials,
    pub pairs: Trials,
}

impl Encounter {
    pub fn reversed(self) -> Self {
        Self { games: self.games.reversed(), pairs: self.pairs.reversed() }
    }

    pub fn trials(&self, trial: Trial) -> Trials {
        if trial == Trial::Pair { self.pairs } else { self.games }
    }

    pub fn results(&self) -> Wdl {
        let [losses, _, draws, _, wins] = self.games.all.0;
        Wdl { wins, draws, losses }
    }
}
