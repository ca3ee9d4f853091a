//! One game: seating two players, and finding out what the loser did wrong.

mod evidence;
mod pending;

pub(crate) use evidence::describe_refusal;
pub(crate) use pending::{GameError, PendingGame};
