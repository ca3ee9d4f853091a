//! From stored games to standings: the one reader of games, the rules for repeats and ranks, and the one CSV writer.
//!
//! ```
//! let log = "# variant: classic\nX:1,1\nO:0,0\n";
//! let found = records::Games::in_upload(log.as_bytes())?.next().unwrap()?;
//! assert_eq!(found.game.record.moves.len(), 2);
//! # Ok::<(), records::ReadError>(())
//! ```

pub mod csv;
mod encoding;
mod explorer;
mod game_columns;
mod log;
mod played_game;
mod read;
mod record_text;
mod repeat;
mod standing;

pub use encoding::{decode, guess_encoding};
pub use encoding_rs::Encoding;
pub use explorer::{Continuations, Explorer, ExplorerReport, GameLine, Question};
pub use game_columns::GAME_COLUMNS;
pub use log::{Log, LogError, LogFile, LoggedGame, MoveLine};
pub use played_game::{BotOrigin, Evidence, PlayedGame, Usage};
pub use read::{FileError, FoundGame, GAMES_FILE, Games, JsonRecords, PickError, Reader, Texts};
pub use record_text::{ReadError, RecordText};
pub use repeat::{as_one_game, count_repeat, fingerprint};
pub use standing::{Standing, is_broken, rank, rate_groups};
