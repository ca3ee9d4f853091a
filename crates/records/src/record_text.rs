//! One record as a file has it, and what can be wrong with a file.

use std::{borrow::Cow, io};

use uttt_core::{Record, text::truncate};

use crate::played_game::PlayedGame;

/// The longest id or name in a record. Tables, reports and messages repeat these many times over.
const MAX_NAME_BYTES: usize = 1024;

/// A parser's message may quote the value that it refuses, which may be long.
const MAX_MESSAGE_CHARS: usize = 400;

/// Why a record could not be read.
#[derive(Debug, thiserror::Error)]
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
    /// The rest of the file is refused.
    #[error("{0}")]
    File(String),
    /// The system cannot read the file.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl ReadError {
    /// Whether no more of the file can be read.
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::File(_) | Self::Io(_))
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
    /// Reads the record, and plays the game through.
    pub fn parse(&self) -> Result<PlayedGame, ReadError> {
        let record =
            serde_json::from_str(&self.json).map_err(|error| self.refusal(explain(&self.json, &error)))?;
        if let Some(field) = overlong_field(&record) {
            return Err(self.refusal(format!("its {field} is over {MAX_NAME_BYTES} bytes long")));
        }
        let sheet = record.replay().map_err(|error| self.refusal(error))?;
        // Another program may use the names of these fields for something else.
        Ok(PlayedGame { record, evidence: serde_json::from_str(&self.json).unwrap_or_default(), sheet })
    }

    /// The error that refuses this record.
    pub fn refusal(&self, why: impl ToString) -> ReadError {
        ReadError::Record { place: self.place.clone(), why: truncate(&why.to_string(), MAX_MESSAGE_CHARS) }
    }

    /// The JSON for a file with a record on each line. Valid JSON has no line break inside a string.
    pub fn one_line(&self) -> Cow<'_, str> {
        if self.json.contains(['\r', '\n']) {
            self.json.split(['\r', '\n']).map(str::trim_ascii).collect()
        } else {
            self.json.as_str().into()
        }
    }
}

fn explain(json: &str, error: &serde_json::Error) -> String {
    // Keeping track of the field takes time, so it is done only on this second reading.
    let named = serde_path_to_error::deserialize::<_, Record>(&mut serde_json::Deserializer::from_str(json));
    let message = named.err().map_or_else(|| error.to_string(), |named| named.to_string());
    let within = format!(" at line {} column {}", error.line(), error.column());
    let position = match error.line() {
        1 => format!(" at column {}", error.column()),
        line => format!(" on its line {line}"),
    };
    format!("this is not a game record: {}", message.replace(&within, &position))
}

fn overlong_field(record: &Record) -> Option<&'static str> {
    let names = record.players.iter().map(|(_, name)| ("player's name", name));
    let versions = record.versions.iter().flat_map(|it| it.iter().map(|(_, version)| ("version", version)));
    let mut fields = [("id", &record.id), ("room", &record.room), ("started_at", &record.started_at)]
        .into_iter()
        .chain(names)
        .chain(versions)
        .chain(record.league.iter().map(|league| ("league", league)))
        .chain(record.schedule.iter().map(|schedule| ("run", &schedule.run)));
    fields.find(|(_, text)| text.len() > MAX_NAME_BYTES).map(|(field, _)| field)
}
