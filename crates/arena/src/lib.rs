//! Matches and tournaments between uttt bots: the schedule, the games, standings and reports.
//!
//! A [`Plan`] has the players and the conditions, and a [`Scheduler`] says who meets whom. [`run`] plays the games
//! that the folder lacks, under the server's own referee, and appends each to `games.jsonl`. [`Standings`] and
//! reports follow from those records alone.

mod check;
mod error;
mod experiment;
pub mod flags;
mod folder;
mod game;
mod params;
mod plan;
mod progress;
mod report;
mod reproduce;
mod review;
mod roster;
mod run;
mod schedule;
mod solo;
mod standings;
mod stop;

pub use self::roster::listed_players;
pub use check::{CheckReport, Finding, check};
pub use error::{Error, ParamError};
pub use experiment::{Results, Sweep, SweepRequest, TuneRequest, Tuning, sweep, tune};
pub use folder::{FolderLock, Terms};
pub use game::{Call, Caller};
pub use params::{Choices, Template, Values, Wanted};
pub use plan::{
    CODINGAME_TIME_CONTROL, CODINGAME_VARIANT, DEFAULT_MEMORY_MB, DEFAULT_TIME_CONTROL, MAX_FLAG_MS,
    OpeningList, Plan, Settings, default_move_ms,
};
pub use progress::Progress;
pub use report::{AtomicFile, Feedback, REPORT_FILE, WorstMove, report};
pub use review::{LostGame, Mistake, Patterns, Review, ReviewOptions, review, review_json};
pub use run::{Options, run};
pub use schedule::{LevelRating, LevelResults, Rater, Rounds, Scheduler, Shard, level_rating};
pub use solo::{Answer, Attempt, Question, ask, connect, solve_puzzles};
pub use standings::{
    Fault, MoveTimes, Participant, Section, SprtStatus, Standings, TotalUsage, match_json, tournament_json,
    verdict,
};
pub use stop::Stop;
