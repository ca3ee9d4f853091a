//! Finding the records in JSON: one to a line, indented, in an array, or in a page of `/api/games`.
//!
//! An array is never held whole, and a damaged line does not hide the next. A JSON parser offers neither.

use std::io::{self, BufRead};

use serde::{Deserialize, de::IgnoredAny};
use serde_json::value::RawValue;

use crate::record_text::{ReadError, RecordText};

/// The most bytes in a record, a line, or what stands between two records. It is several times the longest page of
/// `/api/games`.
const MAX_OBJECT_BYTES: usize = 16 << 20;

const NOT_UTF8: &str = "this is not UTF-8 text. Save the file as UTF-8";

/// An answer of `/api/games`, which has the newest first.
#[derive(Deserialize)]
struct Page<'a> {
    id: Option<IgnoredAny>,
    #[serde(borrow)]
    games: Vec<&'a RawValue>,
}

/// The records in UTF-8 text.
pub struct JsonRecords<R> {
    input: R,
    line: u64,
    last_byte: u8,
    read_bytes: u64,
    valid_bytes: u64,
    /// Inside an array, how many records it has had.
    array_length: Option<u64>,
    /// The rest of a page, the next record last.
    page: Vec<RecordText>,
    has_failed: bool,
}

/// Why no more of an object was read.
enum ObjectEnd {
    Closed,
    LineBreak,
    EndOfFile,
    TooLong,
}

impl<R: BufRead> JsonRecords<R> {
    /// A reader at the start of `input`.
    pub fn new(input: R) -> Self {
        Self {
            input,
            line: 1,
            last_byte: 0,
            read_bytes: 0,
            valid_bytes: 0,
            array_length: None,
            page: Vec::new(),
            has_failed: false,
        }
    }

    /// The number of bytes up to the end of the last whole record or array.
    pub fn valid_bytes(&self) -> u64 {
        self.valid_bytes
    }

    /// Reads bytes for as long as `take` accepts them. Returns the first that it does not, which stays unread.
    fn read_while(&mut self, mut take: impl FnMut(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            let buffer = self.input.fill_buf()?;
            let taken = buffer.iter().position(|&byte| !take(byte)).unwrap_or(buffer.len());
            let next = buffer.get(taken).copied();
            for &byte in &buffer[..taken] {
                self.line += u64::from(byte == b'\r' || byte == b'\n' && self.last_byte != b'\r');
                self.last_byte = byte;
            }
            self.input.consume(taken);
            self.read_bytes += taken as u64;
            if next.is_some() || taken == 0 {
                return Ok(next);
            }
        }
    }

    fn skip_byte(&mut self) -> io::Result<()> {
        let mut is_first = true;
        self.read_while(|_| std::mem::take(&mut is_first)).map(drop)
    }

    /// Joined files keep their byte-order marks, and a power cut can leave zeros where a file was to go on.
    fn skip_blanks(&mut self) -> io::Result<Option<u8>> {
        let is_blank = |byte: u8| byte.is_ascii_whitespace() || b"\0,\xef\xbb\xbf".contains(&byte);
        let mut room = 0..MAX_OBJECT_BYTES;
        self.read_while(|byte| is_blank(byte) && room.next().is_some())
    }

    /// Only an object in an array, or one whose `{` ends its line, may go on over lines.
    fn read_object(&mut self, object: &mut Vec<u8>) -> io::Result<ObjectEnd> {
        let mut may_span_lines = self.array_length.is_some();
        let mut depth = 0_usize;
        let mut in_string = false;
        let mut is_escaped = false;
        let mut end = None;
        self.read_while(|byte| {
            if end.is_some() {
                return false;
            }
            match byte {
                _ if object.len() == MAX_OBJECT_BYTES => end = Some(ObjectEnd::TooLong),
                b'\r' | b'\n' if in_string => end = Some(ObjectEnd::LineBreak),
                b'\r' | b'\n' if may_span_lines || object.trim_ascii_end() == b"{" => may_span_lines = true,
                b'\r' | b'\n' => end = Some(ObjectEnd::LineBreak),
                _ if is_escaped => is_escaped = false,
                b'\\' => is_escaped = in_string,
                b'"' => in_string = !in_string,
                b'{' if !in_string => depth += 1,
                b'}' if !in_string && depth == 1 => end = Some(ObjectEnd::Closed),
                b'}' if !in_string => depth -= 1,
                _ => {}
            }
            object.push(byte);
            true
        })?;
        Ok(end.unwrap_or(ObjectEnd::EndOfFile))
    }

    fn read_record(&mut self) -> Result<Option<RecordText>, ReadError> {
        let start = self.read_bytes;
        while self.page.is_empty() {
            let next = self.skip_blanks()?;
            let mut place = format!("line {}", self.line);
            if self.read_bytes - start >= MAX_OBJECT_BYTES as u64 {
                return Err(too_long(&place));
            }
            match (next, &mut self.array_length) {
                (None, open) => return open.take().map_or(Ok(None), |_| Err(ReadError::CutOff(place))),
                (Some(b'['), length @ None) => {
                    *length = Some(0);
                    self.skip_byte()?;
                }
                (Some(b']'), length @ Some(_)) => {
                    *length = None;
                    self.skip_byte()?;
                    self.valid_bytes = self.read_bytes;
                }
                (Some(b'{'), length) => {
                    if let Some(length) = length {
                        *length += 1;
                        place += &format!(", record {length}");
                    }
                    let text = self.read_text(place)?;
                    self.page = unpack_page(&text).unwrap_or_else(|| vec![text]);
                }
                (Some(_), _) => return Err(self.refuse_line(place)?),
            }
        }
        Ok(self.page.pop())
    }

    fn read_text(&mut self, place: String) -> Result<RecordText, ReadError> {
        let mut object = Vec::new();
        let end = self.read_object(&mut object)?;
        let why = match end {
            ObjectEnd::Closed => match as_text(&object) {
                Some(json) => {
                    self.valid_bytes = self.read_bytes;
                    return Ok(RecordText { json: json.into(), place });
                }
                None => NOT_UTF8,
            },
            ObjectEnd::TooLong => return Err(too_long(&place)),
            ObjectEnd::LineBreak if self.skip_blanks()?.is_some() => "this is not a whole record on one line",
            ObjectEnd::LineBreak | ObjectEnd::EndOfFile => {
                self.array_length = None;
                return Err(ReadError::CutOff(place));
            }
        };
        Err(ReadError::Record { place, why: why.into() })
    }

    /// Passes over a line that holds no record.
    fn refuse_line(&mut self, place: String) -> io::Result<ReadError> {
        let mut start = Vec::new();
        self.read_while(|byte| {
            start.push(byte);
            start.len() < MAX_OBJECT_BYTES && !matches!(byte, b'\r' | b'\n')
        })?;
        // An array that ended on this line must not seem to be cut off.
        self.array_length = None;
        let why = match as_text(&start) {
            _ if start.len() == MAX_OBJECT_BYTES => return Ok(too_long(&place)),
            Some(_) => {
                "this is not a game record: the file must hold one JSON object on each line, or a list of them"
            }
            None => NOT_UTF8,
        };
        Ok(ReadError::Record { place, why: why.into() })
    }
}

fn as_text(bytes: &[u8]) -> Option<&str> {
    str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))
}

fn too_long(place: &str) -> ReadError {
    ReadError::File(format!("{place}: over {} MB go by without a whole record", MAX_OBJECT_BYTES >> 20))
}

/// The records of `text` if it is a page, the oldest last.
fn unpack_page(text: &RecordText) -> Option<Vec<RecordText>> {
    let json = Some(&text.json).filter(|json| json.contains("\"games\""))?;
    let page = serde_json::from_str::<Page<'_>>(json).ok().filter(|page| page.id.is_none())?;
    let record = |(number, json): (u64, &RawValue)| RecordText {
        json: json.get().to_owned(),
        place: format!("{}, record {number}", text.place),
    };
    Some((1..).zip(page.games).map(record).collect())
}

impl<R: BufRead> Iterator for JsonRecords<R> {
    type Item = Result<RecordText, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        let record = self.read_record().transpose();
        self.has_failed = matches!(&record, Some(Err(error)) if error.is_fatal());
        record
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    const LINE: &str = r#"{"format":1,"id":"a","variant":"classic","position":null,"players":{"1":"Zoë","2":"\u0062 \"}\\"},"starter":1,"moves":[[1,1]],"winner":1,"reason":"timeout","rated":true}"#;

    /// The id of each record, or its error.
    fn read(bytes: &[u8]) -> (Vec<String>, u64) {
        // A tiny buffer puts every token across two reads.
        let mut records = JsonRecords::new(io::BufReader::with_capacity(3, bytes));
        let id = |text: Result<RecordText, ReadError>| {
            let text = text?;
            let record = text.parse()?.record;
            assert_eq!(serde_json::from_str::<uttt_core::Record>(&text.one_line()).unwrap(), record);
            assert!(!text.one_line().contains(['\r', '\n']));
            Ok(record.id)
        };
        let ids = records.by_ref().map(|text| id(text).unwrap_or_else(|error: ReadError| error.to_string()));
        (ids.collect(), records.valid_bytes())
    }

    #[test]
    fn every_layout_gives_the_same_records() {
        let second = LINE.replace("\"a\"", "\"b\"");
        let [a, b]: [Value; 2] = [LINE, &second].map(|line| serde_json::from_str(line).unwrap());
        for file in [
            format!("{LINE}\r\n\r\n\u{feff}{second}"),
            format!("{LINE}\r{second}\r"),
            format!("{LINE}{second}"),
            format!("[{LINE},{second}]"),
            format!("[{LINE}]\n[]\n[{second}]"),
            format!("{:#}\n", json!([a, b])).replace('\n', "\r\n"),
            format!("{a:#}\n{b:#}\n"),
            json!({"games": [b, a], "next": null}).to_string(),
            format!("{:#}", json!({"games": [b, a]})),
        ] {
            assert_eq!(
                read(file.as_bytes()),
                (vec!["a".into(), "b".into()], file.trim_end().len() as u64),
                "{file}"
            );
        }
    }

    #[test]
    fn a_file_may_be_cut_anywhere_in_its_last_line() {
        let file = format!("{LINE}\n{LINE}");
        for end in LINE.len() + 2..file.len() {
            for padding in [&b""[..], b"\n", b"\0\0\0"] {
                let cut = ReadError::CutOff("line 2".into()).to_string();
                let read = read(&[&file.as_bytes()[..end], padding].concat());
                assert_eq!(read, (vec!["a".into(), cut], LINE.len() as u64), "{end}");
            }
        }
        assert_eq!(
            read(format!("[{LINE},\n").as_bytes()).0[1],
            ReadError::CutOff("line 2".into()).to_string()
        );
    }

    #[test]
    fn other_damage_is_named_with_its_line_and_hides_nothing() {
        let latin: Vec<u8> = LINE.chars().map(|character| character as u8).collect();
        for (damaged, says) in [
            (LINE.as_bytes()[..30].into(), "line 3: this is not a whole record"),
            ("name,player".into(), "line 3: this is not a game record"),
            ("[1,2]".into(), "line 3: this is not a game record"),
            (LINE.replace("timeout", "line").into(), "line 3: the moves do not lead"),
            (LINE.replace("\"format\":1", "\"format\":2").into(), "has format 2"),
            ("[{}]".into(), "line 3, record 1: this is not a game record: missing field"),
            (latin, "line 3: this is not UTF-8"),
        ] {
            let (ids, _) = read(&[LINE.as_bytes(), b"\r\n\n", &damaged, b"\n", LINE.as_bytes()].concat());
            assert!(ids.len() == 3 && ids[1].contains(says) && ids[2] == "a", "{ids:?}");
        }
    }

    #[test]
    fn a_record_has_a_greatest_length() {
        let endless = io::Read::chain(&b"{\"id\":\""[..], io::repeat(b'a'));
        let records = JsonRecords::new(io::BufReader::new(endless));
        let errors: Vec<_> = records.map(|text| text.unwrap_err().to_string()).collect();
        assert_eq!(errors, ["line 1: over 16 MB go by without a whole record"]);
    }
}
