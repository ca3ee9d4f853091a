//! The terms of a league.

use std::time::SystemTime;

use jiff::Timestamp;
use protocol::LeagueName;
use serde::{Serialize, Serializer};
use uttt_core::{TimeControl, Variant};

/// What a league plays, and until when.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LeagueSettings {
    /// Its name.
    pub name: LeagueName,
    /// The rules.
    pub variant: Variant,
    /// When its standings become final.
    pub ends: Option<Timestamp>,
    /// The time limits.
    #[serde(flatten, serialize_with = "limits")]
    pub time_control: TimeControl,
}

impl LeagueSettings {
    /// Whether its standings are final at `now`.
    pub fn has_ended(&self, now: SystemTime) -> bool {
        self.ends.is_some_and(|ends| Timestamp::try_from(now).is_ok_and(|now| now >= ends))
    }
}

fn limits<S: Serializer>(control: &TimeControl, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map([
        ("move_ms", control.move_ms),
        ("first_move_ms", control.first_move_ms),
        ("bank_ms", control.bank_ms),
        ("increment_ms", control.increment_ms),
        ("margin_ms", control.margin_ms),
    ])
}
