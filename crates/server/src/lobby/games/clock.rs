//! The two sides' clocks in one game.

use std::time::{Duration, Instant};

use uttt_core::{Player, Seats, TimeControl};

use crate::lobby::time::millis;

#[derive(Debug)]
pub struct Clock {
    control: TimeControl,
    /// Each bank as its side's turn began. It includes the margin, which can be overdrawn only once.
    banks: Seats<Duration>,
    has_moved: Seats<bool>,
    running: Player,
    started_at: Instant,
}

impl Clock {
    /// Starts the clock of `first`.
    pub fn new(control: TimeControl, first: Player, now: Instant) -> Self {
        let bank = control.bank().unwrap_or_default() + margin(control);
        Self {
            control,
            banks: Seats::new(bank, bank),
            has_moved: Seats::default(),
            running: first,
            started_at: now,
        }
    }

    pub fn control(&self) -> TimeControl {
        self.control
    }

    /// When the side on turn was asked.
    pub fn started_at(&self) -> Instant {
        self.started_at
    }

    /// What `side` has left for the rest of the game.
    pub fn bank(&self, side: Player, now: Instant) -> Option<Duration> {
        self.control.bank()?;
        let spent = if side == self.running { now - self.started_at } else { Duration::ZERO };
        Some(self.banks[side].saturating_sub(spent + margin(self.control)))
    }

    pub fn banks_ms(&self, now: Instant) -> Option<Seats<u32>> {
        let bank_ms = |side| self.bank(side, now).map(millis);
        Some(Seats::new(bank_ms(Player::X)?, bank_ms(Player::O)?))
    }

    /// The time that the side on turn was given for this move.
    fn allowance(&self) -> Option<Duration> {
        self.control.time_left(self.bank(self.running, self.started_at), !self.has_moved[self.running])
    }

    pub fn time_left(&self, now: Instant) -> Option<Duration> {
        self.allowance().map(|allowance| allowance.saturating_sub(now - self.started_at))
    }

    /// When the side on turn is out of time, margin and all.
    pub fn deadline(&self) -> Option<Instant> {
        let limit = self.allowance()? + margin(self.control);
        Some(self.started_at + self.control.bank().map_or(limit, |_| limit.min(self.banks[self.running])))
    }

    /// What a side that passes the deadline has failed to do.
    pub fn fault(&self) -> String {
        let ms = self.allowance().map_or(0, millis);
        if self.allowance() == self.bank(self.running, self.started_at) {
            format!("no legal move within the {ms} ms left in its bank")
        } else {
            format!("no legal move within {ms} ms")
        }
    }

    /// Ends the running side's move and starts the clock of `next`. Returns how long the move took.
    pub fn press(&mut self, next: Player, now: Instant) -> Duration {
        let mover = self.running;
        let spent = self.switch_to(next, now);
        self.banks[mover] += Duration::from_millis(self.control.increment_ms.into());
        self.has_moved[mover] = true;
        spent
    }

    /// Starts the clock of `next` without a move. Returns the time that the running side was charged.
    pub fn switch_to(&mut self, next: Player, now: Instant) -> Duration {
        let spent = now - self.started_at;
        self.banks[self.running] = self.banks[self.running].saturating_sub(spent);
        self.running = next;
        self.started_at = now;
        spent
    }
}

fn margin(control: TimeControl) -> Duration {
    Duration::from_millis(control.margin_ms.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_margin_is_granted_once_for_a_bank_and_on_every_move_for_a_move_limit() {
        let start = Instant::now();
        let at = |ms| start + Duration::from_millis(ms);
        let control = TimeControl::default().with_margin(50);

        let mut clock = Clock::new(control.with_bank(100, 0), Player::X, start);
        assert_eq!(clock.deadline(), Some(at(150)));
        clock.press(Player::X, at(130));
        assert_eq!((clock.time_left(at(130)), clock.deadline()), (Some(Duration::ZERO), Some(at(150))));

        let mut clock = Clock::new(TimeControl::per_move(100).with_margin(50), Player::X, start);
        clock.press(Player::X, at(130));
        assert_eq!(clock.deadline(), Some(at(280)));
    }
}
