//! Matches and tournaments between uttt bots: the schedule, the bots' processes, standings and reports.
//!
//! This crate is internal to the `uttt` command: its API may change in any release.
//!
//! A [`Plan`] fixes every game in advance. [`run`] plays those that the folder lacks, under the server's own
//! referee, and appends each to `games.jsonl`. [`Standings`] and reports follow from those records alone.

mod check;
mod codingame;
mod entrant;
mod entry;
mod error;
mod fault;
mod folder;
mod plan;
mod players;
mod process;
mod report;
mod roster;
mod run;
mod stable;
mod standings;
mod text;

pub use check::{Checkup, Finding, check};
pub use codingame::StdioPlayer;
pub use entrant::Entrant;
pub use entry::Entry;
pub use error::Error;
pub use fault::Fault;
pub use plan::{Clock, Plan, Settings, Shard};
#[cfg(unix)]
pub use process::{KEEPER_COMMAND, keep};
pub use report::{REPORT, report};
pub use roster::{parse_roster, read_roster};
pub use run::{Event, Options, Progress, Stop, run};
pub use standings::{Duel, MoveTimes, Results, Standing, Standings, Test};
pub use text::{counted, csv_text, printable, signed};
