//! A line of `games.jsonl`, and the reader of such files.

use std::io::{BufRead, Read};

use serde::{Deserialize, Serialize, de::IgnoredAny};
use uttt_core::{Game, Player, Reason, Record, Scoresheet, Seats};

/// Many times the longest game.
const MAX_LINE: u64 = 1 << 20;

/// What the arena knows of a game beyond its record.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Evidence {
    /// The last that the bot at fault wrote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault_output: Option<String>,
    /// A command that puts it in the same position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault_command: Option<String>,
    /// How many of each side's answers were refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refused: Option<Seats<u32>>,
}

/// A game whose moves have been checked.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    #[serde(flatten)]
    pub(crate) record: Record,
    #[serde(flatten)]
    pub(crate) evidence: Evidence,
    #[serde(skip)]
    pub(crate) sheet: Scoresheet,
}

impl Entry {
    /// Reads one line of a file of records.
    pub fn parse(line: &[u8]) -> Result<Self, String> {
        if !line.trim_ascii_start().starts_with(b"{") {
            return Err("this is not a game record: the file must hold one JSON object on each line".into());
        }
        let record: Record = serde_json::from_slice(line).map_err(|error| {
            let why = error.to_string().replace(" at line 1 column", " at column");
            format!("this is not a whole game record on one line: {why}")
        })?;
        let sheet = record.replay().map_err(|error| error.to_string())?;
        // Another program may use these names for something else.
        Ok(Self { record, evidence: serde_json::from_slice(line).unwrap_or_default(), sheet })
    }

    /// Who lost by a fault, if anyone did.
    pub(crate) fn culprit(&self) -> Option<Player> {
        let is_fault =
            matches!(self.record.reason, Reason::Timeout | Reason::IllegalMoves | Reason::Disconnect);
        self.record.winner?.winner().filter(|_| is_fault).map(Player::opponent)
    }

    /// Who made each move after the opening, and how long it took.
    pub(crate) fn times(&self) -> impl Iterator<Item = (Player, u32)> {
        let movers = self.sheet.positions().map(|position| position.to_move()).take(self.record.moves.len());
        movers.zip(self.record.times_ms.iter().copied()).skip(self.record.opening_plies.unwrap_or(0) as usize)
    }
}

/// Reads records one at a time, passing over blank lines and a last line that was cut off.
pub(crate) struct Reader<R> {
    input: R,
    line: Vec<u8>,
    number: u64,
    /// The bytes up to the end of the last whole record, without its line break.
    pub sound_bytes: u64,
    read_bytes: u64,
    /// Whether the file ended in half a record.
    pub is_torn: bool,
}

impl<R: BufRead> Reader<R> {
    pub fn new(input: R) -> Self {
        Self { input, line: Vec::new(), number: 0, sound_bytes: 0, read_bytes: 0, is_torn: false }
    }

    /// The text of the last record, with any fields that this release does not know.
    pub fn text(&self) -> &[u8] {
        // A power cut can leave zeros where the end of a file was to be.
        let end = self
            .line
            .iter()
            .rposition(|byte| !byte.is_ascii_whitespace() && *byte != 0)
            .map_or(0, |at| at + 1);
        self.line[..end].strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line[..end]).trim_ascii_start()
    }

    /// Moves to the next line that is not blank.
    fn advance(&mut self) -> Result<bool, String> {
        loop {
            self.line.clear();
            let read = (&mut self.input).take(MAX_LINE).read_until(b'\n', &mut self.line);
            let read = read.map_err(|error| error.to_string())? as u64;
            self.number += 1;
            self.read_bytes += read;
            if read == 0 || !self.text().is_empty() {
                return Ok(read > 0);
            }
        }
    }

    pub fn next_entry(&mut self) -> Result<Option<Entry>, String> {
        if !self.advance()? {
            return Ok(None);
        }
        let why = match Entry::parse(self.text()) {
            Ok(entry) => {
                let padding = self.line.iter().rev().take_while(|&&byte| byte != b'}').count();
                self.sound_bytes = self.read_bytes - padding as u64;
                return Ok(Some(entry));
            }
            Err(why) => format!("line {}: {why}", self.number),
        };
        let is_cut = self.text().starts_with(b"{")
            && serde_json::from_slice::<IgnoredAny>(self.text()).is_err_and(|error| error.is_eof());
        self.is_torn = is_cut && !self.advance()?;
        if self.is_torn { Ok(None) } else { Err(why) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: &str = r#"{"format":1,"id":"a","variant":"classic","position":null,"players":{"1":"Zoë","2":"\u0062"},"starter":1,"moves":[[1,1]],"winner":1,"reason":"timeout","rated":true}"#;

    fn read(bytes: &[u8]) -> Result<(usize, u64), String> {
        let (mut reader, mut count) = (Reader::new(bytes), 0);
        while reader.next_entry()?.is_some() {
            count += 1;
        }
        Ok((count, reader.sound_bytes))
    }

    #[test]
    fn a_file_may_be_cut_anywhere_in_its_last_line() {
        let file = format!("{LINE}\n{LINE}");
        for end in LINE.len()..file.len() {
            for padding in [&b""[..], b"\n", b"\0\0\0"] {
                assert_eq!(
                    read(&[&file.as_bytes()[..end], padding].concat()),
                    Ok((1, LINE.len() as u64)),
                    "{end}"
                );
            }
        }
        assert_eq!(read(file.as_bytes()), Ok((2, file.len() as u64)));
    }

    #[test]
    fn other_damage_is_named_with_its_line() {
        for (file, says) in [
            (format!("{LINE}\n\n{}\n{LINE}\n", &LINE[..30]), "line 3: this is not a whole game record"),
            ("name,player".into(), "line 1: this is not a game record"),
            (LINE.replace("timeout", "line"), "line 1: the moves do not lead"),
            (LINE.replace("\"format\":1", "\"format\":2"), "has format 2"),
        ] {
            let message = read(file.as_bytes()).unwrap_err();
            assert!(message.contains(says), "{message}");
        }
    }
}
