//! One record as a file has it, and what can be wrong with a file.

use std::{borrow::Cow, io};

use uttt_core::{Record, Scoresheet};

/// Why a record could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    /// This record is refused. Those after it may be sound.
    #[error("{place}: {why}")]
    Record {
        /// Where it is, as in `line 3`.
        place: String,
        /// What is wrong with it.
        why: String,
    },
    /// The file ends in the middle of a record, as it may while it is being written.
    #[error("{0}: the file ends in the middle of a record")]
    CutOff(String),
    /// No more of the file can be read.
    #[error("{0}")]
    File(String),
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        Self::File(error.to_string())
    }
}

/// The JSON of one record, with any fields that this release does not know. It has not been checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordText {
    /// It may be spread over lines.
    pub json: String,
    /// Where it starts, as in `line 3`.
    pub place: String,
}

impl RecordText {
    /// The record, and its game played through.
    pub fn parse(&self) -> Result<(Record, Scoresheet), ReadError> {
        parse_record(self.json.as_bytes()).map_err(|why| self.refusal(why))
    }

    /// The error that refuses this record.
    pub fn refusal(&self, why: impl ToString) -> ReadError {
        ReadError::Record { place: self.place.clone(), why: why.to_string() }
    }

    /// The JSON for a file with a record on each line. Valid JSON has no line break inside a string.
    pub fn one_line(&self) -> Cow<'_, str> {
        match self.json.contains(['\r', '\n']) {
            true => self.json.split(['\r', '\n']).map(str::trim_ascii).collect(),
            false => self.json.as_str().into(),
        }
    }
}

/// Reads the JSON of one record, and plays the game through.
pub fn parse_record(json: &[u8]) -> Result<(Record, Scoresheet), String> {
    let record: Record = serde_json::from_slice(json).map_err(|error| {
        let within = format!(" at line {} column {}", error.line(), error.column());
        let position = match error.line() {
            1 => format!(" at column {}", error.column()),
            line => format!(" on its line {line}"),
        };
        format!("this is not a game record: {}", error.to_string().replace(&within, &position))
    })?;
    let sheet = record.replay().map_err(|error| error.to_string())?;
    Ok((record, sheet))
}
