//! What a run reports while it is under way.

use crate::standings::{Fault, Standings};

/// How far a run has come.
#[derive(Clone, Debug)]
pub struct Progress {
    /// The games of this shard that have been played, including those before a resume.
    pub played: u64,
    /// All of this shard's games.
    pub scheduled: u64,
    /// Whether nothing is left to play.
    pub is_complete: bool,
    /// The standings of all the games in the folder.
    pub standings: Standings,
    /// What the scheduler makes of them, if that is more than the standings say.
    pub verdict: Option<String>,
}

/// Something to show the user.
pub enum Event<'a> {
    /// Something for the user to know or do.
    Notice(&'a str),
    /// A player's first fault.
    Fault(&'a Fault),
    /// The current standings.
    Progress(&'a Progress),
}

/// The callback that is given each event.
pub(crate) type OnEvent<'a> = &'a dyn Fn(Event<'_>);
