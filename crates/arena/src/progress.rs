//! What a run reports while it is under way.

use crate::standings::Standings;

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
