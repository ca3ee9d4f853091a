//! Reading a file of records, one line at a time.

use std::io::{BufRead, Read};

use serde::de::IgnoredAny;
use uttt_core::{Record, Scoresheet};

/// This is many times the length of the longest game.
const MAX_LINE_BYTES: u64 = 1 << 20;

/// Reads one line of a file of records, and plays the game through.
pub fn parse_record(line: &[u8]) -> Result<(Record, Scoresheet), String> {
    if !line.trim_ascii_start().starts_with(b"{") {
        return Err("this is not a game record: the file must hold one JSON object on each line".into());
    }
    let record: Record = serde_json::from_slice(line).map_err(|error| {
        let why = error.to_string().replace(" at line 1 column", " at column");
        format!("this is not a whole game record on one line: {why}")
    })?;
    let sheet = record.replay().map_err(|error| error.to_string())?;
    Ok((record, sheet))
}

/// Reads records one at a time, passing over blank lines and a last line that was cut off.
pub struct RecordReader<R> {
    input: R,
    line: Vec<u8>,
    line_number: u64,
    valid_bytes: u64,
    read_bytes: u64,
    is_truncated: bool,
}

impl<R: BufRead> RecordReader<R> {
    /// A reader of UTF-8 text.
    pub fn new(input: R) -> Self {
        Self { input, line: Vec::new(), line_number: 0, valid_bytes: 0, read_bytes: 0, is_truncated: false }
    }

    /// The number of bytes up to the end of the last whole record, without its line break.
    pub fn valid_bytes(&self) -> u64 {
        self.valid_bytes
    }

    /// Whether the file ended in half a record.
    pub fn is_truncated(&self) -> bool {
        self.is_truncated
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
            let read = (&mut self.input).take(MAX_LINE_BYTES).read_until(b'\n', &mut self.line);
            let read = read.map_err(|error| error.to_string())? as u64;
            self.line_number += 1;
            self.read_bytes += read;
            if read == 0 || !self.text().is_empty() {
                return Ok(read > 0);
            }
        }
    }

    /// The next record and its game. An error names the line.
    pub fn next_game(&mut self) -> Result<Option<(Record, Scoresheet)>, String> {
        if !self.advance()? {
            return Ok(None);
        }
        let why = match parse_record(self.text()) {
            Ok(game) => {
                let padding = self.line.iter().rev().take_while(|&&byte| byte != b'}').count();
                self.valid_bytes = self.read_bytes - padding as u64;
                return Ok(Some(game));
            }
            Err(why) => format!("line {}: {why}", self.line_number),
        };
        let is_cut = self.text().starts_with(b"{")
            && serde_json::from_slice::<IgnoredAny>(self.text()).is_err_and(|error| error.is_eof());
        self.is_truncated = is_cut && !self.advance()?;
        if self.is_truncated { Ok(None) } else { Err(why) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: &str = r#"{"format":1,"id":"a","variant":"classic","position":null,"players":{"1":"Zoë","2":"\u0062"},"starter":1,"moves":[[1,1]],"winner":1,"reason":"timeout","rated":true}"#;

    fn read(bytes: &[u8]) -> Result<(usize, u64), String> {
        let mut reader = RecordReader::new(bytes);
        let mut count = 0;
        while reader.next_game()?.is_some() {
            count += 1;
        }
        Ok((count, reader.valid_bytes()))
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
