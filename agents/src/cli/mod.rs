//! What this package's programs share. Apart from [`run`], it is no part of the API.

mod flags;
mod manual;
mod searcher;

pub use flags::{Flags, exit_status, run};
pub use manual::play_by_hand;
pub use searcher::{search, searcher};
