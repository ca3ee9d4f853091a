//! Matches and tournaments between uttt bots: the schedule, the bots' processes, standings and reports.
//!
//! This crate is internal to the `uttt` command: its API may change in any release.
//!
//! A [`Plan`] fixes every game in advance. [`run`] plays those that the folder lacks, under the server's own
//! referee, and appends each to `games.jsonl`. [`Standings`] and reports follow from those records alone.

mod ask;
mod check;
mod codingame;
mod command_line;
mod connect;
mod diagnosis;
mod embedded_server;
mod entrant;
mod error;
mod event;
mod fault;
mod folder;
mod game;
mod guest;
mod host;
mod inspect;
mod plain_agents;
mod plan;
mod players;
mod process;
mod puzzles;
mod rate;
mod report;
mod reproduce;
mod review;
mod roster;
mod run;
mod sandbox;
pub mod shell;
mod standings;
mod stop;
mod timer;

pub use ask::{Answer, Question, ask};
pub use check::{CheckReport, Finding, check};
pub use codingame::StdioPlayer;
pub use connect::connect;
pub use entrant::Entrant;
pub use error::Error;
pub use event::{Event, Progress};
pub use fault::Fault;
pub use plan::{
    CODINGAME_TIME_CONTROL, CODINGAME_VARIANT, DEFAULT_TIME_CONTROL, MAX_FLAG_MS, Plan, Settings, Shard,
    default_move_ms,
};
#[cfg(unix)]
pub use process::{SUPERVISOR_COMMAND, supervise};
pub use puzzles::{Attempt, solve_puzzles};
pub use rate::{LevelRating, LevelResults};
pub use report::{REPORT_FILE, report};
pub use review::{Mistake, Patterns, Review, ReviewOptions, review, review_json};
pub use roster::{parse_roster, read_names, read_roster};
pub use run::{Options, run};
pub use sandbox::SANDBOX_COMMAND;
#[cfg(target_os = "linux")]
pub use sandbox::prepare_sandbox;
pub use standings::{
    HeadToHead, MoveTimes, Participant, Section, SprtStatus, Standings, TotalUsage, match_json,
    tournament_json, verdict,
};
pub use stop::Stop;
