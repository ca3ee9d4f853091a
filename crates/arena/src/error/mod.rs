//! What can stop a run, a check or a report.

mod param;

use std::{
    io,
    path::{Path, PathBuf},
};

pub use param::ParamError;
use protocol::Name;
use records::{FileError, PickError};
use runner::{BotFailure, Cause, Launcher, SpecError};
use uttt_core::{Cell, IllegalMove, ParseCellError, RecordError, Variant};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a command failed. The text may hold what a user or a bot wrote, and is not yet safe to print.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message says what it is")]
pub enum Error {
    #[error(transparent)]
    Usage(#[from] UsageError),
    #[error(transparent)]
    Spec(#[from] SpecError),
    #[error(transparent)]
    Param(#[from] ParamError),
    #[error(transparent)]
    Runner(#[from] runner::Error),
    #[error(transparent)]
    Pick(#[from] PickError),
    #[error(transparent)]
    Read(#[from] FileError),
    #[error(transparent)]
    Client(#[from] agents::Error),
    #[error(transparent)]
    Referee(#[from] server::HostError),
    #[error(transparent)]
    Thread(#[from] tokio::task::JoinError),
    #[error("{0}: {1}")]
    Io(PathBuf, io::Error),
    #[error("cannot keep track of the games in a temporary file: {0}")]
    Scratch(rusqlite::Error),
    #[error("another uttt is writing to {0}: wait for it, or give each run or shard its own --out")]
    FolderInUse(PathBuf),
    #[error("{0} holds no games")]
    NoGames(String),
    #[error("{places}: no finished games between two players.{}", .notes.iter().flat_map(|note| [" ", note]).collect::<String>())]
    NoResults { places: String, notes: Vec<String> },
    #[error("game {0}: {1}")]
    BadRecord(String, RecordError),
    #[error("the referee stopped in the middle of a game")]
    RefereeStopped,
    #[error("no thread could be started for {0}")]
    NoThread(Name),
    #[error("the connection of {0} was given up")]
    RemoteLost(Name),
    #[error("{}", .lines.join("\n"))]
    CannotStart { lines: Vec<String>, first: Box<BotFailure> },
    #[error("{0} gave no move: {1}")]
    NoMove(Name, Cause),
    #[error("{0} played {1}, an illegal move: {2}")]
    IllegalMove(Name, Cell, IllegalMove),
    #[error("{0} gave no move in {1} puzzles in a row: {2}")]
    NoSolutions(Name, usize, String),
    #[error("{0} failed: {1}")]
    BotFailed(String, Cause),
    #[error(
        "{name} changed during the run: {file} is no longer as it was, so the run has stopped. Play the new code under \
         a new name or with another --out, and edit only a copy while a run goes on"
    )]
    ChangedInRun { name: Name, file: PathBuf },
    #[error(
        "the bot lost each of {0} games by a fault, whatever its values, so there is nothing to tune. Try `uttt check`"
    )]
    AlwaysFails(u64),
    #[error("the chart cannot be drawn: {0}")]
    Chart(String),
    #[error("interrupted")]
    Interrupted,
    #[error("the check was interrupted")]
    CheckInterrupted,
}

impl Error {
    /// That of the one bot which `launcher` starts.
    pub(crate) fn cannot_start(launcher: &Launcher<'_>, failure: BotFailure) -> Self {
        Self::CannotStart { lines: vec![launcher.describe(&failure)], first: failure.into() }
    }

    /// Whether the command's arguments are to blame, for which it exits with status 2.
    pub fn is_usage(&self) -> bool {
        match self {
            Self::Runner(error) => error.is_usage(),
            Self::Pick(error) => error.is_wrong_choice(),
            _ => matches!(
                self,
                Self::Usage(_) | Self::Spec(_) | Self::Param(_) | Self::Client(agents::Error::BadUrl(_))
            ),
        }
    }

    /// For `map_err`: a failure to read or write `path`.
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::Io(path.to_owned(), error)
    }
}

/// Players or settings that make no sense.
#[derive(Debug, thiserror::Error)]
pub enum UsageError {
    #[error("it takes two players or more: list them, or give --roster FILE")]
    TooFewPlayers,
    #[error("--increment-ms adds to a bank, and there is none: give --bank-ms too")]
    IncrementWithoutBank,
    #[error("--memory-mb: only on Linux can a bot's memory be measured")]
    NoMeter,
    #[error("{0}: {1}")]
    Unfit(Name, SpecError),
    #[error("--gauntlet: no player is named {wanted}. There are {known}")]
    NoSuchPlayer { wanted: String, known: String },
    #[error("--opening-plies: games of {0} are over before {1} random moves")]
    LongOpening(Variant, u32),
    #[error(
        "{0} was made with other settings: {1}. Repeat its command to resume it, or choose another --out"
    )]
    OtherRun(PathBuf, String),
    #[error(
        "{name} has changed since its games in {folder}: {what}. To keep those and add the new code, give it a new \
         name, {new}. Or choose another --out"
    )]
    ChangedBot { name: Name, folder: PathBuf, what: String, new: String },
    #[error("the bot has changed since its games in {0}: {1}. For the new code, choose another --out")]
    ChangedSubject(PathBuf, String),
    #[error(
        "{0} is for the sandbox, and this run has none: give --sandbox, or leave it out. Without one, bots have all \
         your files and variables"
    )]
    NeedsSandbox(&'static str),
    #[error("--shard: each game of this command depends on those before it, so they cannot be shared out")]
    CannotShard,
    #[error("--openings {0}: {1}")]
    Openings(PathBuf, OpeningsError),
    #[error("{0} holds other games, which would be lost: choose another --out")]
    OtherGames(PathBuf),
    #[error("--game picks from one place: give one path")]
    SeveralPlaces,
    #[error("--player: {name} has no games in {place}. There are {known}")]
    PlayerWithoutGames { name: String, place: String, known: String },
    #[error("say whose moves to review with --player NAME. There are {0}")]
    WhoseMoves(String),
    #[error("--moves: that game is over")]
    NothingToCheck,
    #[error("the game is over in this position, so there is no move to ask for")]
    NothingToAsk,
    #[error("a remote agent connects to the server by itself")]
    RemoteConnects,
    #[error("--puzzles takes a built-in player or a program, not remote")]
    RemotePuzzles,
}

/// What is wrong with a file of openings.
#[derive(Debug, thiserror::Error)]
pub enum OpeningsError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("there is no such file. The set that comes with uttt is called balanced")]
    Missing,
    #[error("it has more than {0} MB")]
    TooLarge(u64),
    #[error("it holds no opening: write one on each line, as in 4,4 3,3")]
    Empty,
    #[error("only ultimate and ultimate-count have balanced openings, and this is {0}")]
    NoneBalanced(uttt_core::Variant),
    #[error("line {0}: {1}")]
    NoCell(usize, ParseCellError),
    #[error("line {0}, move {1}: {2}")]
    Illegal(usize, usize, IllegalMove),
    #[error("line {0}: these moves end the game")]
    GameOver(usize),
}
