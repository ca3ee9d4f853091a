//! Reading untrusted lines, and printing untrusted text safely.

use std::io::{self, BufRead, Read};

const MAX_LINE_BYTES: u64 = 4096;

/// The next line without the space around it, or `None` at the end of input. Bytes that are not UTF-8
/// are replaced and a huge line is cut short, so neither ends the input.
pub fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    if input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    if bytes.len() as u64 == MAX_LINE_BYTES && bytes.last() != Some(&b'\n') {
        input.skip_until(b'\n')?;
    }
    Ok(Some(trim(&String::from_utf8_lossy(&bytes)).to_owned()))
}

/// Trims white space and byte-order marks.
pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(|character: char| character.is_whitespace() || character == '\u{feff}')
}

/// `text` with every character that could steer a terminal escaped.
pub fn printable(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if uttt_core::names::steers_text(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// The start of `text` in quotes, for a message.
pub(crate) fn quoted(text: &str) -> String {
    let start: String = text.chars().take(40).collect();
    format!("\"{}{}\"", printable(&start), if start.len() < text.len() { "..." } else { "" })
}
