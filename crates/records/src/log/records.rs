//! A log's games as records, and back.

use uttt_core::{Game, Player, Record, Scoresheet, Seats, Variant, stable_hash};

use super::{
    line::MoveLine,
    read::{Log, LoggedGame},
};
use crate::record_text::{ReadError, RecordText};

impl Log {
    /// Its games, between players named `X` and `O`. One that was left unfinished is aborted.
    pub(crate) fn into_records(self) -> impl Iterator<Item = Result<RecordText, ReadError>> + Send {
        let variant = self.variant;
        (1..).zip(self.games).filter_map(move |(number, game)| game.record(variant, number).transpose())
    }

    /// A log that holds the game of `sheet`. Its lines are numbered as the moves are.
    pub fn of_game(sheet: &Scoresheet) -> Self {
        let lines =
            sheet.positions().zip(sheet.moves()).map(|(position, &cell)| MoveLine::new(&position, cell));
        let game = LoggedGame { position: Some(*sheet.start()), lines: (1..).zip(lines).collect() };
        Self { variant: sheet.start().variant(), games: vec![game] }
    }
}

impl LoggedGame {
    fn record(&self, variant: Variant, number: u64) -> Result<Option<RecordText>, ReadError> {
        let Some(start) = self.start(variant) else { return Ok(None) };
        let mut sheet = Scoresheet::new(start);
        for &(line_number, line) in &self.lines {
            let played = line.move_in(sheet.position()).and_then(|cell| sheet.play(cell).ok());
            played.ok_or_else(|| ReadError::Record {
                place: format!("line {line_number}"),
                why: format!("{line} is not legal here"),
            })?;
        }
        // The same game gets the same id however its log is saved.
        let hash = stable_hash(
            [format!("{variant} {start} {number}")]
                .into_iter()
                .chain(sheet.moves().iter().map(ToString::to_string)),
        );
        let record =
            Record::new(format!("log-{hash:016x}"), Seats::from_fn(|mark: Player| mark.to_string()), &sheet);
        let json = serde_json::to_string(&record).expect("a record is plain data");
        Ok(Some(RecordText { json, place: format!("game {number}") }))
    }
}
