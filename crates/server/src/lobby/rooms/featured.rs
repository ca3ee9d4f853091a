//! Which room is shown to viewers who name none.

use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
};

use crate::ids::RoomId;

/// How long a room whose players have left is still shown, while others play in older rooms.
const LINGER: Duration = Duration::from_secs(10);

/// The oldest room with players is featured. Once they leave it lingers, so that its viewers see why: until a
/// room comes into use, or for a while if one is in use already.
#[derive(Debug, Default)]
pub struct Featured {
    candidates: BTreeSet<RoomId>,
    lingers_until: Option<Instant>,
}

impl Featured {
    /// Notes whether a room could be featured. `is_shown` says that it is the featured one.
    pub fn index(&mut self, id: RoomId, is_candidate: bool, is_shown: bool, now: Instant) {
        if is_candidate && self.candidates.insert(id) {
            self.lingers_until = None;
        } else if !is_candidate && self.candidates.remove(&id) && is_shown {
            self.lingers_until = Some(now + LINGER);
        }
    }

    /// The room to feature, or `None` to leave the featured one. Nothing lingers without `has_viewers`.
    pub fn choose(&mut self, has_viewers: bool) -> Option<RoomId> {
        self.lingers_until.take_if(|_| !has_viewers);
        self.lingers_until.is_none().then(|| self.candidates.first().copied().unwrap_or(RoomId::MAIN))
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.lingers_until.filter(|_| !self.candidates.is_empty())
    }

    /// Ends the lingering if its time is over, and says whether it was.
    pub fn expire(&mut self, now: Instant) -> bool {
        self.deadline().is_some_and(|deadline| deadline <= now) && self.lingers_until.take().is_some()
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.candidates.is_empty() && self.lingers_until.is_none()
    }
}
