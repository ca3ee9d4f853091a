//! `standings.csv`.

use std::io::{self, Write};

use crate::{
    standings::{Standing, Standings},
    text::csv_text,
};

type Cell = fn(&Standing) -> String;

/// New columns go at the end, since scripts may count them.
const COLUMNS: [(&str, Cell); 16] = [
    ("rank", |player| player.rank.to_string()),
    ("name", |player| csv_text(&player.name)),
    ("games", |player| player.results.games().to_string()),
    ("wins", |player| player.results.wins.to_string()),
    ("draws", |player| player.results.draws.to_string()),
    ("losses", |player| player.results.losses.to_string()),
    ("faults", |player| player.faults.to_string()),
    ("score_percent", |player| tenths(player.results.percent())),
    ("rating", |player| tenths(player.rating.rating)),
    ("rating_low", |player| tenths(player.rating.low)),
    ("rating_high", |player| tenths(player.rating.high)),
    ("group", |player| player.group.to_string()),
    ("broken", |player| player.is_broken().to_string()),
    ("cpu_s", |player| usage(player, 0)),
    ("cpu_off_turn_s", |player| usage(player, 1)),
    ("peak_mb", |player| usage(player, 2)),
];

/// `figure` to one place, and never `-0.0`.
fn tenths(figure: f64) -> String {
    format!("{:.1}", (figure * 10.0).round() / 10.0 + 0.0)
}

fn usage(player: &Standing, column: usize) -> String {
    player.usage.map(|usage| usage.cells()[column].clone()).unwrap_or_default()
}

pub(super) fn write_csv(file: &mut dyn Write, standings: &Standings) -> io::Result<()> {
    // Without the mark, Excel reads accented names in the wrong encoding.
    if standings.players.iter().any(|player| !player.name.is_ascii()) {
        file.write_all("\u{feff}".as_bytes())?;
    }
    let mut csv = csv::Writer::from_writer(file);
    csv.write_record(COLUMNS.map(|(title, _)| title))?;
    for player in &standings.players {
        csv.write_record(COLUMNS.map(|(_, cell)| cell(player)))?;
    }
    csv.flush()
}
