//! Games as CSV that a spreadsheet shows as it was written.

use std::io::{self, Write};

use arena::csv_text;
use uttt_core::{Player, Record};

type Cell = fn(&Record) -> String;

/// New columns go at the end, since scripts may count them.
const COLUMNS: [(&str, Cell); 16] = [
    ("id", |game| name_cell(&game.id)),
    ("started_at", |game| game.started_at.clone()),
    ("variant", |game| game.variant.to_string()),
    ("room", |game| name_cell(&game.room)),
    ("player1", |game| name_cell(&game.players[Player::X])),
    ("player2", |game| name_cell(&game.players[Player::O])),
    ("starter", |game| game.starter.number().to_string()),
    ("winner", |game| game.winner.map(|winner| u8::from(winner).to_string()).unwrap_or_default()),
    ("reason", |game| game.reason.to_string()),
    ("rated", |game| game.rated.to_string()),
    ("move_ms", |game| game.move_ms.to_string()),
    ("position", |game| game.position.clone().unwrap_or_default()),
    ("moves", |game| spaced(&game.moves)),
    ("times_ms", |game| spaced(&game.times_ms)),
    ("bank_ms", |game| game.bank_ms.to_string()),
    ("increment_ms", |game| game.increment_ms.to_string()),
];

const MONTHS: &str = "january february march april may june july august september october november december";
/// Excel shows a longer number with an exponent.
const MAX_DIGITS: usize = 11;

pub fn write_header(out: &mut impl Write) -> io::Result<()> {
    // Without a byte-order mark, Excel reads the file in the system's code page.
    out.write_all("\u{feff}".as_bytes())?;
    write_line(out, COLUMNS.map(|(name, _)| name.into()))
}

pub fn write_row(out: &mut impl Write, game: &Record) -> io::Result<()> {
    write_line(out, COLUMNS.map(|(_, cell)| csv_text(&cell(game))))
}

/// The line is made in memory, so that a closed pipe is a plain I/O error and not one of the CSV writer.
fn write_line(out: &mut impl Write, cells: [String; COLUMNS.len()]) -> io::Result<()> {
    let mut line = csv::Writer::from_writer(Vec::new());
    line.write_record(cells)?;
    out.write_all(&line.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

fn spaced(items: &[impl ToString]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

fn name_cell(name: &str) -> String {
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
