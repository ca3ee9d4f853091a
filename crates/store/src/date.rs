//! A date as people type it: a league's end, or the age of the games to prune.

use std::collections::BTreeSet;

use jiff::{
    Timestamp,
    civil::{Date, DateTime},
    tz::TimeZone,
};

/// The orders of a date's parts, once a space stands between them.
const ORDERS: [&str; 7] =
    ["%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"];

/// The moment that `text` names. With no time it is the start of the day, and with no offset it is in UTC.
pub fn parse(text: &str) -> Result<Timestamp, String> {
    let text = text.trim();
    if let Ok(moment) = text.parse() {
        return Ok(moment);
    }
    let parts: Vec<_> = text.split([' ', '-', '/', '.', ',']).filter(|part| !part.is_empty()).collect();
    let spaced = parts.join(" ");
    // Digits that run together could be split in several ways.
    let orders = ORDERS.iter().filter(|_| parts.len() == 3);
    let dates = orders.filter_map(|order| Date::strptime(order, &spaced).ok().map(DateTime::from));
    // A year of two digits could be any of the parts.
    let has_whole_year = |reading: &DateTime| reading.year() >= 1900;
    let readings: BTreeSet<_> = dates.chain(text.parse().ok()).filter(has_whole_year).collect();
    match Vec::from_iter(readings)[..] {
        [reading] => TimeZone::UTC.to_timestamp(reading).map_err(|error| error.to_string()),
        [first, second, ..] => {
            Err(format!("it could be {} or {}. Write one of those", first.date(), second.date()))
        }
        [] => {
            Err("write a whole date with a four-digit year, as in 2026-09-01 or 2026-09-01T14:00+01:00"
                .into())
        }
    }
}

/// `moment` in words that cannot be misread.
pub fn describe(moment: Timestamp) -> String {
    moment.strftime("%-d %B %Y, %H:%M UTC").to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_in_any_spelling_that_has_one_meaning() {
        let spellings = "2026-09-21|2026/9/21|2026.09.21|20260921|21/09/2026|9/21/2026|21.9.2026|21 Sep 2026|\
                         21-sep-2026|September 21, 2026| 2026-09-21 00:00 |2026-09-21T01:00+01:00";
        for text in spellings.split('|') {
            assert_eq!(parse(text).map(|it| it.to_string()).as_deref(), Ok("2026-09-21T00:00:00Z"), "{text}");
        }
        assert_eq!(parse("3/3/2026").unwrap().to_string(), "2026-03-03T00:00:00Z");
        assert_eq!(parse("2026-09-21 14:30").unwrap().to_string(), "2026-09-21T14:30:00Z");
    }

    #[test]
    fn a_date_is_never_guessed() {
        assert!(parse("01/02/2026").unwrap_err().contains("2026-01-02 or 2026-02-01"));
        for text in
            ["", "2026", "2026-09", "202611", "2026111", "21/09/26", "26-09-21", "2026-02-30", "yesterday"]
        {
            assert!(parse(text).unwrap_err().contains("four-digit year"), "{text}");
        }
    }
}
