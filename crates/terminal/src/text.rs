//! Reading what is typed.

use std::io::{self, BufRead, Read};

use uttt_core::text::trim;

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
