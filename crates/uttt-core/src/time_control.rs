//! How much time players have, and how much of it a program should spend on a move.

use std::time::Duration;

use crate::{Game, Position};

/// The time limits of a game, in milliseconds. The default has none. Where both `move_ms` and `bank_ms`
/// are set, both hold.
///
/// ```
/// use std::time::Duration;
/// use uttt_core::{Player, Position, TimeControl, Variant};
///
/// let control = TimeControl::per_move(5000).with_bank(60_000, 1000);
/// let bank = control.bank();
/// let time_left = control.time_left(bank, false).unwrap();
/// assert_eq!(time_left, Duration::from_secs(5));
///
/// let start = Position::new(Variant::Ultimate, Player::X);
/// assert_eq!(control.think_time(&start, time_left, bank).as_millis(), 2962);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TimeControl {
    /// The most that one move may take; 0 is no such limit.
    pub move_ms: u32,
    /// Replaces a `move_ms` that is shorter for each side's first move, which may have to load a model.
    pub first_move_ms: u32,
    /// Each side's time for the whole game; 0 is no bank.
    pub bank_ms: u32,
    /// What each of its moves adds to a side's bank.
    pub increment_ms: u32,
    /// How far a move or a bank may be overdrawn without losing. Players are not told of it.
    pub margin_ms: u32,
}

fn millis(ms: u32) -> Duration {
    Duration::from_millis(ms.into())
}

impl TimeControl {
    /// A limit on each move, and no bank.
    pub const fn per_move(move_ms: u32) -> Self {
        Self { move_ms, first_move_ms: 0, bank_ms: 0, increment_ms: 0, margin_ms: 0 }
    }

    /// These limits with a bank.
    #[must_use]
    pub const fn with_bank(self, bank_ms: u32, increment_ms: u32) -> Self {
        Self { bank_ms, increment_ms, ..self }
    }

    /// These limits with a longer first move.
    #[must_use]
    pub const fn with_first_move(self, first_move_ms: u32) -> Self {
        Self { first_move_ms, ..self }
    }

    /// These limits with a margin.
    #[must_use]
    pub const fn with_margin(self, margin_ms: u32) -> Self {
        Self { margin_ms, ..self }
    }

    /// Whether a game can be lost on time.
    pub const fn is_timed(&self) -> bool {
        self.move_ms > 0 || self.bank_ms > 0
    }

    /// Each side's bank at the start of a game.
    pub fn bank(&self) -> Option<Duration> {
        (self.bank_ms > 0).then(|| millis(self.bank_ms))
    }

    /// The most that a move may take, for a side that has `bank` left. `None` if nothing limits it.
    pub fn time_left(&self, bank: Option<Duration>, is_first_move: bool) -> Option<Duration> {
        let move_ms = if is_first_move { self.move_ms.max(self.first_move_ms) } else { self.move_ms };
        (self.move_ms > 0).then(|| millis(move_ms)).into_iter().chain(bank).min()
    }

    /// How long to think in `position`, with `time_left` for this move and `bank` for the rest of the game.
    /// It is a share of the bank plus most of the increment, and leaves time for the answer to arrive.
    pub fn think_time(&self, position: &Position, time_left: Duration, bank: Option<Duration>) -> Duration {
        self.think_time_over(moves_to_go(position), time_left, bank)
    }

    /// [`think_time`](Self::think_time) for a player that spreads its bank over `moves` more moves. 0 counts as 1.
    pub fn think_time_over(&self, moves: u32, time_left: Duration, bank: Option<Duration>) -> Duration {
        let usable = |time: Duration| without_reserve(time.saturating_add(millis(self.margin_ms))).min(time);
        let share = |bank| usable(bank) / moves.max(1) + millis(self.increment_ms) * 3 / 4;
        usable(time_left).min(bank.map_or(Duration::MAX, share))
    }
}

/// `time`, less what a busy machine may take to get round to a thread: a few time slices.
fn without_reserve(time: Duration) -> Duration {
    time - (Duration::from_millis(15) + time / 10).min(time / 2).min(Duration::from_millis(250))
}

/// How many more moves the side to move should keep time for. Most games end with a third of the board empty.
fn moves_to_go(position: &Position) -> u32 {
    const MIN: usize = 4;
    const MAX: usize = 50;
    let variant = position.variant();
    let empty = variant.cells().filter(|&cell| position.mark(cell).is_none()).count();
    // A game that needs a move limit does not fill its board.
    variant.move_limit().unwrap_or(empty / 3).clamp(MIN, MAX) as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Player, Scoresheet, Variant};

    #[test]
    fn the_reserve_grows_with_the_clock_and_never_takes_more_than_half() {
        let start = Position::new(Variant::Ultimate, Player::X);
        let think = |margin_ms, ms| {
            TimeControl::per_move(ms).with_margin(margin_ms).think_time(&start, millis(ms), None).as_millis()
        };
        assert_eq!([0, 20, 100, 1000, 60_000].map(|ms| think(0, ms)), [0, 10, 75, 885, 59_750]);
        assert_eq!([20, 100, 1000].map(|ms| think(50, ms)), [20, 100, 930]);
    }

    #[test]
    fn a_bank_is_spread_over_the_moves_given() {
        let control = TimeControl::default().with_bank(10_250, 100);
        let think = |moves, left| control.think_time_over(moves, millis(left), control.bank()).as_millis();
        assert_eq!([20, 4, 1, 0].map(|moves| think(moves, 10_250)), [575, 2575, 10_000, 10_000]);
        assert_eq!(think(4, 1000), 885);
    }

    #[test]
    fn the_shorter_limit_holds() {
        let control = TimeControl::per_move(100).with_first_move(500);
        let left = |bank: Option<u32>, first| control.time_left(bank.map(millis), first).unwrap().as_millis();
        assert_eq!([left(None, false), left(None, true)], [100, 500]);
        assert_eq!([left(Some(300), false), left(Some(300), true), left(Some(0), true)], [100, 300, 0]);
        assert_eq!(TimeControl::default().with_first_move(500).time_left(None, true), None);
    }

    #[test]
    fn a_bank_is_used_and_lasts_with_a_millisecond_lost_on_every_move() {
        for variant in ["ultimate", "ultimate-sender", "classic", "grid:19", "odds-evens"] {
            let control = TimeControl::default().with_bank(5000, 0);
            let mut sheet = Scoresheet::new(Position::new(variant.parse().unwrap(), Player::X));
            let mut bank = millis(control.bank_ms);
            while sheet.result().is_none() {
                let position = *sheet.position();
                if position.to_move() == Player::X {
                    let spent = control.think_time(&position, bank, Some(bank)) + millis(1);
                    bank = bank.checked_sub(spent).expect(variant);
                }
                // Moves that do not end the game make it as long as they can.
                let quiet = position.moves().find(|&cell| position.after(cell).outcome().is_none());
                sheet.play(quiet.or(position.moves().next()).unwrap()).unwrap();
            }
            assert!(bank < millis(2500), "{variant} left {bank:?}");
        }
    }
}
