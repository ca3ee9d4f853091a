//! The games in one stream of bytes: records in any layout of JSON, or a terminal log.

use std::io::{BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytes;
use uttt_core::Variant;

use super::json::JsonRecords;
use crate::{
    log::{self, Log, SQLITE_MAGIC},
    played_game::PlayedGame,
    record_text::{ReadError, RecordText},
};

/// The start of a file that tells what it holds.
const HEAD_BYTES: u64 = 4096;

/// A log is held whole, and its records may take 25 times its room.
const MAX_UPLOADED_LOG_MB: u64 = 1;

/// After this many records in a row that are refused, the file is taken to hold something else.
const MAX_REFUSALS_IN_A_ROW: u32 = 1000;

/// A file's records, oldest first and not yet checked.
pub type Texts<'a> = Box<dyn Iterator<Item = Result<RecordText, ReadError>> + Send + 'a>;

/// A game, and the text that it was read from.
#[derive(Debug)]
pub struct FoundGame {
    /// The game.
    pub game: PlayedGame,
    /// Its record with every field, and where that stands.
    pub text: RecordText,
}

/// A file's games, oldest first. It goes on after any error that is not [fatal](ReadError::is_fatal).
pub struct Games<'a> {
    /// `None` after a fatal error.
    texts: Option<Texts<'a>>,
    refusals_in_a_row: u32,
}

impl<'a> Games<'a> {
    pub(super) fn new(texts: Texts<'a>) -> Self {
        Self { texts: Some(texts), refusals_in_a_row: 0 }
    }

    /// The games in a file that came over the network.
    pub fn in_upload(file: &'a [u8]) -> Result<Self, ReadError> {
        texts_in(file, None, MAX_UPLOADED_LOG_MB).map(Self::new)
    }
}

impl Iterator for Games<'_> {
    type Item = Result<FoundGame, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let text = self.texts.as_mut()?.next()?;
        let mut found = text.and_then(|text| Ok(FoundGame { game: text.parse()?, text }));
        self.refusals_in_a_row = if found.is_ok() { 0 } else { self.refusals_in_a_row + 1 };
        if self.refusals_in_a_row > MAX_REFUSALS_IN_A_ROW {
            let why = format!("{MAX_REFUSALS_IN_A_ROW} lines in a row hold no game, so no more was read");
            found = Err(ReadError::File(why));
        }
        if found.as_ref().is_err_and(ReadError::is_fatal) {
            self.texts = None;
        }
        Some(found)
    }
}

/// The records in a file or a pipe. `variant` is that of a log which names none.
pub(super) fn texts<'a>(
    input: impl Read + Send + 'a,
    variant: Option<Variant>,
) -> Result<Texts<'a>, ReadError> {
    texts_in(input, variant, log::MAX_MB)
}

fn texts_in<'a>(
    mut input: impl Read + Send + 'a,
    variant: Option<Variant>,
    max_log_mb: u64,
) -> Result<Texts<'a>, ReadError> {
    let mut head = Vec::new();
    input.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    if head.starts_with(SQLITE_MAGIC) {
        // Its newest games may be in the write-ahead log beside it.
        let why = "this is a database: only uttt's own can be read, and only by its path, as in `uttt serve --db FILE`";
        return Err(ReadError::File(why.into()));
    }
    let is_log = Log::is_start(&head);
    let input = Cursor::new(head).chain(input);
    if is_log {
        let log =
            Log::read(input, variant, max_log_mb).map_err(|error| ReadError::File(error.to_string()))?;
        return Ok(Box::new(log.into_records()));
    }
    Ok(Box::new(JsonRecords::new(BufReader::new(DecodeReaderBytes::new(input)))))
}
