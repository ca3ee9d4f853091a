//! Resting the bots that fail again and again. Connecting anew does not end a rest, but a new version does.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use protocol::{ErrorCode, Name, Refusal, Version};
use store::league::Online;
use uttt_core::text::without_quotation;

/// How many games in a row a bot may lose by a fault before it is rested.
const MAX_FAULTS_IN_A_ROW: u32 = 3;
/// Each further fault doubles the rest.
const FIRST_REST: Duration = Duration::from_secs(60);
const MAX_REST: Duration = Duration::from_secs(3600);

#[derive(Debug)]
struct Streak {
    version: Version,
    faults: u32,
    last_fault: String,
    last_at: Instant,
}

/// A time in which a bot is given no games.
#[derive(Debug)]
pub struct Rest {
    pub until: Instant,
    pub notice: Refusal,
}

#[derive(Debug, Default)]
pub struct Conduct {
    streaks: HashMap<Name, Streak>,
}

impl Conduct {
    /// Notes a game that `bot` played, with the fault by which it lost, if any.
    pub fn note_game(&mut self, bot: &Online, fault: Option<&str>, now: Instant) {
        let earlier = self.streaks.remove(&bot.name).filter(|streak| streak.version == bot.version);
        let Some(fault) = fault else { return };
        // Anyone can make up names in the open league, so old streaks go before the table grows.
        if self.streaks.len() == self.streaks.capacity() {
            self.streaks.retain(|_, streak| now < streak.last_at + 2 * MAX_REST);
        }
        let faults = earlier.map_or(0, |streak| streak.faults) + 1;
        let streak = Streak {
            version: bot.version.clone(),
            faults,
            last_fault: without_quotation(fault),
            last_at: now,
        };
        self.streaks.insert(bot.name.clone(), streak);
    }

    /// The rest that `bot` is taking at `now`.
    pub fn rest(&self, bot: &Online, now: Instant) -> Option<Rest> {
        self.streaks.get(&bot.name).filter(|streak| streak.version == bot.version)?.rest(now)
    }

    /// The rest that awaits the version which last played under `name`, if it connects at `now`.
    pub fn rest_of_absent(&self, name: &Name, now: Instant) -> Option<Rest> {
        self.streaks.get(name)?.rest(now)
    }
}

impl Streak {
    fn rest(&self, now: Instant) -> Option<Rest> {
        let doublings = self.faults.checked_sub(MAX_FAULTS_IN_A_ROW)?;
        let until = self.last_at + FIRST_REST.saturating_mul(2_u32.saturating_pow(doublings)).min(MAX_REST);
        let minutes = until.checked_duration_since(now)?.as_secs().div_ceil(60).max(1);
        let why = format!(
            "This bot is rested for {minutes} min, since it lost {} games in a row by a fault. The last: {}. \
             Mend it and connect it again: a new version plays at once.",
            self.faults,
            self.last_fault.trim_end_matches('.')
        );
        Some(Rest { until, notice: Refusal::new(ErrorCode::Rested, why) })
    }
}
