//! Why a bot's answer has not come.

use std::fmt;

use records::PlayedGame;
use uttt_core::{Player, TimeControl, text::truncate};

/// What a bot that has lost on time is doing instead of answering.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lateness {
    /// Its answer has come since.
    Answered,
    /// One of its threads runs.
    Computing,
    /// It sleeps for a set time.
    Sleeping,
    /// A CodinGame bot has closed its standard output.
    ClosedOutput,
    /// A CodinGame bot has written this with no line break.
    UnfinishedLine(String),
    /// A CodinGame bot has written this move to its standard error.
    WrongStream(String),
    /// A CodinGame bot has read its turn and waits for more.
    AwaitingInput,
    /// A CodinGame bot has not read its turn, and is not computing either.
    NotReading,
    /// An agent with a socket is not computing.
    AwaitingMessage,
    /// The system does not show what a CodinGame bot is doing.
    UnseenStdio,
    /// The system does not show what an agent is doing.
    UnseenAgent,
}

impl Lateness {
    /// Whether more time might have helped.
    pub fn may_be_slow(&self) -> bool {
        matches!(
            self,
            Self::Answered | Self::Computing | Self::Sleeping | Self::UnseenStdio | Self::UnseenAgent
        )
    }
}

impl fmt::Display for Lateness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const FLUSH: &str = "flush its output after each answer, and read no further than the listed moves";
        const ANSWER: &str = "answer every state whose current_turn is the player_id of the latest setup";
        match self {
            Self::Answered => f.write_str("It answered too late"),
            Self::Computing => f.write_str("It was still computing"),
            Self::Sleeping => f.write_str("It was in a call to sleep"),
            Self::ClosedOutput => f.write_str("It had closed its standard output, so no answer could come"),
            Self::UnfinishedLine(text) => {
                write!(f, "It wrote {:?} with no line break after it", truncate(text, 60))
            }
            Self::WrongStream(text) => {
                write!(f, "It wrote {text:?} to standard error, but a move goes to standard output")
            }
            Self::AwaitingInput => {
                write!(f, "It had read its turn and was waiting, not thinking. It must {FLUSH}")
            }
            Self::NotReading => {
                f.write_str("It had not read its standard input, and was not computing. A WebSocket agent needs run: or plain:")
            }
            Self::AwaitingMessage => write!(f, "It was waiting, not thinking. It must {ANSWER}"),
            Self::UnseenStdio => write!(f, "If it was not thinking, it must {FLUSH}"),
            Self::UnseenAgent => write!(f, "If it was not thinking, it must {ANSWER}"),
        }
    }
}

/// The advice for a bot in `seat` that was too slow at the end of `game`.
pub fn more_time(game: &PlayedGame, seat: Player, control: TimeControl, is_stdio: bool) -> &'static str {
    let is_first_move = !game.has_moved(seat);
    let bank = std::time::Duration::from_millis(game.bank_ms_at(seat, game.record.moves.len()).into());
    let is_bank_spent = control.bank_ms > 0 && control.time_left(Some(bank), is_first_move) == Some(bank);
    match (is_bank_spent, is_stdio) {
        (true, true) => "Think for less long, or give it more with --bank-ms or --increment-ms",
        (true, false) => {
            "Spend only a share of banks_ms on each move, or give it more with --bank-ms or --increment-ms"
        }
        (false, _) if is_first_move => {
            "Think for less long, or give it more with --move-ms and --first-move-ms"
        }
        (false, _) => "Think for less long, or give it more with --move-ms",
    }
}
