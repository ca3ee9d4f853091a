//! What a check says about a bot.

/// One thing that a check found. The text is safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// Something that works.
    Good(String),
    /// Something that may cost games.
    Warning(String),
    /// Something that loses games.
    Problem(String),
}
