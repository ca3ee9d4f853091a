//! Showing text that users and their bots wrote.

/// `text` with every character that could steer a terminal written as an escape. Line breaks and tabs stay.
pub fn printable(text: &str) -> String {
    let line = |line: &str| line.split('\t').map(terminal::printable).collect::<Vec<_>>().join("\t");
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

/// `text` for a cell of a CSV file, with a `'` before what a spreadsheet would run as a formula.
pub fn csv_text(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with('\t');
    format!("{}{}", if is_formula { "'" } else { "" }, printable(text))
}

/// The first `max_chars` characters of `text`, with a mark if there were more.
pub(crate) fn truncate(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// `1 game`, `2 games`.
pub fn pluralize(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A whole number of Elo with its sign, and none for 0.
pub fn signed(elo: f64) -> String {
    match elo.round() as i64 {
        0 => "0".into(),
        whole => format!("{whole:+}"),
    }
}

/// `text` with each line moved right, to stand under a heading.
pub(crate) fn indent(text: &str, margin: &str) -> String {
    text.lines().map(|line| format!("{margin}{line}")).collect::<Vec<_>>().join("\n")
}
