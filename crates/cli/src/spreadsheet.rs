//! CSV that a spreadsheet shows as it was written.

use std::io::{self, Write};

/// Without this at its start, Excel reads a file in the system's code page.
pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

const MONTHS: &str = "january february march april may june july august september october november december";
/// Excel shows a longer number with an exponent.
const MAX_DIGITS: usize = 11;

/// The line is made in memory, so that a closed pipe is a plain I/O error and not one of the CSV writer.
pub fn write_line<const N: usize>(out: &mut impl Write, cells: [String; N]) -> io::Result<()> {
    let mut line = csv::Writer::from_writer(Vec::new());
    line.write_record(cells)?;
    out.write_all(&line.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

pub fn name_cell(name: &str) -> String {
    if is_rewritten(name) { format!("'{name}") } else { name.into() }
}

/// Whether a spreadsheet would take this for a number or a date, and show something else: `007`, `1e5`, `3-1`, `may-2`.
fn is_rewritten(text: &str) -> bool {
    if text.chars().all(|character| character.is_ascii_digit()) {
        return text.len() > MAX_DIGITS || (text.len() > 1 && text.starts_with('0'));
    }
    let text = text.to_lowercase();
    let is_month = |word: &str| word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(word));
    let mut words = text.split(|character: char| character.is_ascii_digit() || " .,-/:%".contains(character));
    let has_digit = text.contains(|character: char| character.is_ascii_digit());
    has_digit && (text.parse::<f64>().is_ok() || words.all(|word| word.is_empty() || is_month(word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_that_a_spreadsheet_would_rewrite_are_marked() {
        for name in ["007", "1e5", "312345678901", "3-1", "1/2", "10:30", "1.10", "May-2", "1sept", "50%"] {
            assert_eq!(name_cell(name), format!("'{name}"));
        }
        for name in
            ["", "0", "42", "20231234", "ada", "may", "nan", "e2", "bot-7", "level:3", "3k3x9q2m7", "李1"]
        {
            assert_eq!(name_cell(name), name);
        }
    }
}
