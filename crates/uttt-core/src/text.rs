//! Showing text that users and their bots wrote.

use std::collections::BTreeSet;

use crate::names::steers_text;

/// A message about what a client sent, without what it quotes of that.
///
/// ```
/// use uttt_core::text::without_quotation;
///
/// assert_eq!(without_quotation(r#""{'note': 1}" is not JSON. Send {"x":1}."#), r#""…" is not JSON."#);
/// assert_eq!(without_quotation(r#"x must be whole, not {"note":"my pl…"#), r#"x must be whole, not {"…""#);
/// assert_eq!(without_quotation("That cell is taken."), "That cell is taken.");
/// ```
pub fn without_quotation(message: &str) -> String {
    let Some((before, quoted)) = message.split_once('"') else { return message.into() };
    // Only a quotation that opens the message is known to be whole and escaped.
    let mut is_escaped = false;
    let closes = |character| {
        let closes = !is_escaped && character == '"';
        is_escaped = !is_escaped && character == '\\';
        closes
    };
    let after = quoted.split_once(closes).filter(|_| before.is_empty()).map_or("", |(_, after)| after);
    let sentence = after.split_inclusive(['.', '(', '"']).next().unwrap_or_default();
    format!("{before}\"…\"{}", sentence.trim_end_matches([' ', '(', '"']))
}

/// `text` with every character that could steer a terminal written as an escape, line breaks and tabs too.
pub fn printable_line(text: &str) -> String {
    escape(text, steers_text)
}

/// As [`printable_line`], but line breaks and tabs stay.
pub fn printable(text: &str) -> String {
    escape(text, |character| steers_text(character) && !matches!(character, '\n' | '\t'))
}

fn escape(text: &str, needs_escape: impl Fn(char) -> bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if needs_escape(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// `text` without the white space and byte-order marks around it.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|character: char| character.is_whitespace() || character == '\u{feff}')
}

/// The first `max_chars` characters of `text`, with a mark if there were more.
pub fn truncate(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The start of `text` in quotes, for a message.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", printable_line(&truncate(text, 40)))
}

/// `text` with each line moved right, to stand under a heading.
pub fn indent(text: &str, margin: &str) -> String {
    text.lines().map(|line| format!("{margin}{line}")).collect::<Vec<_>>().join("\n")
}

/// `1 game`, `2 games`.
pub fn pluralize(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The names with commas between them. Of very many, it gives the first and counts the rest.
pub fn listed(names: &BTreeSet<String>) -> String {
    const MAX_LISTED: usize = 30;
    let rest =
        names.len().checked_sub(MAX_LISTED).filter(|&rest| rest > 0).map(|rest| format!("and {rest} more"));
    names.iter().take(MAX_LISTED).cloned().chain(rest).collect::<Vec<_>>().join(", ")
}

/// `value` rounded to `places`, and never `-0`.
pub fn rounded(value: f64, places: i32) -> f64 {
    let scale = 10_f64.powi(places);
    (value * scale).round() / scale + 0.0
}

/// A whole number with its sign, and none for 0.
pub fn signed(number: f64) -> String {
    match number.round() as i64 {
        0 => "0".into(),
        whole => format!("{whole:+}"),
    }
}
