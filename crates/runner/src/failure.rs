//! Why a bot did not come to play, or gave no move.

#![expect(missing_docs, reason = "each variant's message says what it is")]

use std::{path::PathBuf, time::Duration};

use uttt_core::{Cell, IllegalMove, Variant};

use crate::{codingame::WrongAnswer, error::Error, sandbox::PORT};

/// Who is to blame.
#[derive(Debug)]
pub enum Failure {
    /// The bot is, and starting it again may help.
    Bot(BotFailure),
    /// The user or the system is, and nothing more can be played.
    Fatal(Error),
}

impl Failure {
    /// Takes `result` apart, so that `?` passes on only what is fatal.
    pub fn blame<T>(result: Result<T, Self>) -> Result<Result<T, BotFailure>, Error> {
        match result {
            Ok(value) => Ok(Ok(value)),
            Err(Self::Bot(failure)) => Ok(Err(failure)),
            Err(Self::Fatal(error)) => Err(error),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

impl From<Cause> for Failure {
    fn from(cause: Cause) -> Self {
        Self::Bot(BotFailure { cause, output: None })
    }
}

/// A failure that is the bot's own. None of its text is yet safe to print.
#[derive(Clone, Debug)]
pub struct BotFailure {
    pub cause: Cause,
    /// The last few lines that its program wrote, if they may tell more.
    pub output: Option<String>,
}

impl BotFailure {
    /// Whether it went over its memory limit, which loses one game but does not make it a broken entry.
    pub fn is_overrun(&self) -> bool {
        matches!(self.cause, Cause::Overrun(_))
    }
}

/// What a bot did wrong. Its text is a clause, as in "it exited with status 1".
#[derive(Clone, Debug, thiserror::Error)]
pub enum Cause {
    #[error("it is to run in {0}, which is not a folder")]
    NoFolder(PathBuf),
    /// The files that its command names show what is wrong.
    #[error("{0}")]
    Unrunnable(String),
    #[error("{0}")]
    Overrun(String),
    #[error("it {0}")]
    Exited(String),
    #[error("it connected, but was turned away: {}", .0.trim_end_matches('.'))]
    Refused(String),
    #[error("it did not connect and say hello within {seconds} s. {advice}")]
    NotConnected { seconds: u64, advice: &'static str },
    #[error(
        "it did not connect and say hello within {0} s, and was still computing. \
         A longer --first-move-ms gives it more time to start"
    )]
    StillStarting(u64),
    #[error("{0}. A program that it did not start dialled port {PORT}, and was turned away")]
    Stranger(Box<Cause>),
    #[error("it left before the game began")]
    LeftEarly,
    #[error("it closed its connection{0}")]
    Closed(&'static str),
    #[error("it {0}")]
    Wrong(WrongAnswer),
    #[error("it closed its standard output, and went on running")]
    ClosedOutput,
    #[error("it played `{} {}`", .0.y, .0.x)]
    OwnMove(Cell),
    #[error("after an opening it played `{} {}`, which was not listed, so its own board may be wrong", .0.y, .0.x)]
    Astray(Cell),
    #[error("it took so long over the opening that its first move was late")]
    SlowlyLed,
    #[error("it sent a message that is no move: {0}")]
    NoMove(String),
    #[error("it played {0}, an illegal move: {1}")]
    Illegal(Cell, IllegalMove),
    #[error("it resigned")]
    Resigned,
    #[error("it did not answer within {} ms", .0.as_millis())]
    Late(Duration),
    #[error("it gave no move, even after its game had ended")]
    Silent,
    #[error(
        "at ply {ply}, on the way to the position, {}. Only the move that it made in the game was listed, \
         row {} and column {}: a CodinGame bot can be led to a position only if it plays a lone listed move",
        .cause.in_brief(), .made.y, .made.x
    )]
    NotLed { ply: usize, made: Cell, cause: Box<Cause> },
}

impl Cause {
    /// Whether a CodinGame bot has shown that it does not follow an opening.
    pub fn is_disobedience(&self) -> bool {
        match self {
            Self::NotLed { cause, .. } => cause.is_disobedience(),
            _ => matches!(self, Self::OwnMove(_) | Self::Astray(_)),
        }
    }

    /// What this says of a bot that was led through an opening of `variant`, if it named a cell that was not listed.
    /// The list is always right, so the bot goes by a board of its own, which the opening may have spoilt.
    pub fn astray(&self, variant: Variant) -> Option<Self> {
        let Self::Wrong(wrong) = self else { return None };
        wrong.cell().filter(|cell| cell.x < variant.width() && cell.y < variant.height()).map(Self::Astray)
    }

    /// Whether trying again is quick, and may turn out otherwise.
    pub(crate) fn may_be_chance(&self) -> bool {
        match self {
            Self::NotLed { cause, .. } => cause.may_be_chance(),
            _ => matches!(self, Self::Exited(_) | Self::Wrong(_)),
        }
    }

    /// Advice on a move that was not listed would mislead where only one was, so it is only quoted.
    pub(crate) fn in_brief(&self) -> String {
        match self {
            Self::Wrong(WrongAnswer::NotListed { line, .. }) => format!("it wrote {line:?}"),
            other => other.to_string().trim_end_matches('.').into(),
        }
    }
}
