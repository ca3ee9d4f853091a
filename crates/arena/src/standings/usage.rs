//! The CPU time and memory that a player used over its games.

use records::Usage;

/// CPU time off a player's turn is worth a warning above this share of the time that its opponents took...
const MAX_OFF_TURN_SHARE: f64 = 0.2;
/// ...plus this much for each game, in which any bot reads its messages and collects its garbage.
const OFF_TURN_ALLOWANCE_S: f64 = 0.02;

/// The sum of the games in which a player's program could be measured.
#[derive(Clone, Copy, Debug, Default)]
pub struct TotalUsage {
    usage: Usage,
    games: u64,
    waited_ms: u64,
}

impl TotalUsage {
    /// Adds a game in which the opponent's moves took `waited_ms`.
    pub(crate) fn add(&mut self, game: Usage, waited_ms: u64) {
        self.usage = Usage {
            cpu_us: self.usage.cpu_us.saturating_add(game.cpu_us),
            cpu_off_turn_us: self.usage.cpu_off_turn_us.saturating_add(game.cpu_off_turn_us),
            peak_kb: self.usage.peak_kb.max(game.peak_kb),
        };
        self.games += 1;
        self.waited_ms += waited_ms;
    }

    /// All its CPU time, in seconds.
    pub fn cpu_s(&self) -> f64 {
        self.usage.cpu_us as f64 / 1e6
    }

    /// The part of that which it used while it was not to move.
    pub fn cpu_off_turn_s(&self) -> f64 {
        self.usage.cpu_off_turn_us as f64 / 1e6
    }

    /// The most memory that one of its copies held.
    pub fn peak_mb(&self) -> f64 {
        self.usage.peak_kb as f64 / 1024.0
    }

    /// The three figures, rounded as tables show them.
    pub fn cells(&self) -> [String; 3] {
        [
            format!("{:.2}", self.cpu_s()),
            format!("{:.2}", self.cpu_off_turn_s()),
            format!("{:.0}", self.peak_mb()),
        ]
    }

    /// Whether it computes on its opponents' time.
    pub(crate) fn ponders(&self) -> bool {
        let allowed =
            MAX_OFF_TURN_SHARE * self.waited_ms as f64 / 1e3 + OFF_TURN_ALLOWANCE_S * self.games as f64;
        self.cpu_off_turn_s() > allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pondering_is_a_large_share_of_the_opponents_time() {
        for (off_turn_ms, waited_ms, ponders) in [(15, 0, false), (500, 5000, false), (4000, 5000, true)] {
            let mut total = TotalUsage::default();
            let game = Usage { cpu_us: 9_000_000, cpu_off_turn_us: off_turn_ms * 1000, peak_kb: 2048 };
            for _ in 0..100 {
                total.add(game, waited_ms);
            }
            assert_eq!((total.ponders(), total.cpu_s(), total.peak_mb()), (ponders, 900.0, 2.0));
        }
    }
}
