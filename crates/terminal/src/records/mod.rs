//! Reading games from a file: records in any layout of JSON, or a terminal log.

mod json;

use std::io::{BufReader, Cursor, Read};

pub use json::JsonRecords;
use uttt_core::Variant;

use crate::{
    decode_stream,
    log::{Log, SQLITE_MAGIC},
    record_text::{ReadError, RecordText},
};

/// The start of a file that tells what it holds.
const HEAD_BYTES: u64 = 4096;

/// A file's records, oldest first. It goes on after any error but [`ReadError::File`].
pub type Records<'a> = Box<dyn Iterator<Item = Result<RecordText, ReadError>> + Send + 'a>;

/// The records in `input`. `variant` is that of a log which names none.
///
/// ```
/// let log = "# variant: classic\nX:1,1\nO:0,0\n";
/// let text = terminal::read_records(log.as_bytes(), None)?.next().unwrap()?;
/// assert_eq!(text.parse()?.0.moves.len(), 2);
/// # Ok::<(), terminal::ReadError>(())
/// ```
pub fn read_records<'a>(
    mut input: impl Read + Send + 'a,
    variant: Option<Variant>,
) -> Result<Records<'a>, ReadError> {
    let mut head = Vec::new();
    input.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    if head.starts_with(SQLITE_MAGIC) {
        return Err(ReadError::File("this is a database: `uttt export --db FILE` prints its records".into()));
    }
    let is_log = Log::is_start(&head);
    let input = Cursor::new(head).chain(input);
    if is_log {
        let log = Log::read(input, variant).map_err(|error| ReadError::File(error.to_string()))?;
        return Ok(Box::new(log.into_records()));
    }
    Ok(Box::new(JsonRecords::new(BufReader::new(decode_stream(input)))))
}
