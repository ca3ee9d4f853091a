//! A league's standings as a table, as CSV and as JSON.

use std::io::{self, BufWriter, Write};

use arena::csv_text;
use server::{LeagueStanding, LeagueTable};
use terminal::printable;

use crate::{
    date,
    spreadsheet::{BYTE_ORDER_MARK, name_cell, write_line},
};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Csv,
    Json,
}

/// New columns go at the end, since scripts may count them.
const CSV_COLUMNS: [&str; 14] = [
    "rank",
    "name",
    "version",
    "games",
    "wins",
    "draws",
    "losses",
    "faults",
    "rating",
    "rating_low",
    "rating_high",
    "provisional",
    "distinct_games",
    "final",
];

const TITLES: [&str; 9] = ["#", "Rating", "From", "To", "Games", "Won", "Drawn", "Lost", "Faults"];

pub fn print(table: &LeagueTable, format: Format) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match format {
        Format::Table => write_table(&mut out, table)?,
        Format::Csv => write_csv(&mut out, table)?,
        Format::Json => writeln!(out, "{}", serde_json::to_string(table)?)?,
    }
    out.flush()
}

/// Each player with its rank, which equal ratings share. One that has not played has none.
fn ranked(players: &[LeagueStanding]) -> impl Iterator<Item = (String, &LeagueStanding)> {
    players.iter().map(|player| {
        let rank = player.rating.map(|_| 1 + players.partition_point(|other| other.rating > player.rating));
        (rank.map(|rank| rank.to_string()).unwrap_or_default(), player)
    })
}

fn write_csv(out: &mut impl Write, table: &LeagueTable) -> io::Result<()> {
    if table.players.iter().any(|player| !player.name.is_ascii()) {
        out.write_all(BYTE_ORDER_MARK)?;
    }
    write_line(out, CSV_COLUMNS.map(String::from))?;
    for (rank, player) in ranked(&table.players) {
        let text = |text: &str| csv_text(&name_cell(text));
        let rating = |rating: Option<f64>| rating.map(|rating| format!("{rating:.1}")).unwrap_or_default();
        write_line(
            out,
            [
                rank,
                text(&player.name),
                text(player.version.as_deref().unwrap_or_default()),
                player.games.to_string(),
                player.wins.to_string(),
                player.draws.to_string(),
                player.losses.to_string(),
                player.faults.to_string(),
                rating(player.rating),
                rating(player.rating_low),
                rating(player.rating_high),
                player.provisional.to_string(),
                player.distinct_games.to_string(),
                table.is_final.to_string(),
            ],
        )?;
    }
    Ok(())
}

fn cells(rank: String, player: &LeagueStanding) -> Vec<String> {
    let ratings = [player.rating, player.rating_low, player.rating_high]
        .map(|rating| rating.map_or("-".into(), |rating| (rating.round() as i64).to_string()));
    let counts = [player.games, player.wins, player.draws, player.losses, player.faults]
        .map(|count| count.to_string());
    [rank].into_iter().chain(ratings).chain(counts).collect()
}

fn label(player: &LeagueStanding) -> String {
    let notes = [
        player.version.as_ref().map(|version| format!("version {version}")),
        (player.games == 0).then(|| "no games".into()),
        (player.games > 0 && player.provisional).then(|| "provisional".into()),
        player.connected.then(|| "online".into()),
    ];
    printable(&format!("{} ({})", player.name, notes.into_iter().flatten().collect::<Vec<_>>().join(", ")))
}

/// Names come last, where their width shifts nothing.
fn write_table(out: &mut impl Write, table: &LeagueTable) -> io::Result<()> {
    let name = &table.settings.name;
    if table.players.is_empty() {
        return writeln!(out, "{name} has no players yet.");
    }
    let mut rows = vec![(TITLES.map(String::from).to_vec(), "Player".to_owned())];
    rows.extend(ranked(&table.players).map(|(rank, player)| (cells(rank, player), label(player))));
    let width = |column: usize| rows.iter().map(|(cells, _)| cells[column].len()).max().unwrap_or(0);
    let widths: Vec<_> = (0..TITLES.len()).map(width).collect();
    for (cells, label) in &rows {
        let figures: String =
            cells.iter().zip(&widths).map(|(cell, width)| format!("{cell:>width$}  ")).collect();
        writeln!(out, "{figures}{label}")?;
    }
    writeln!(out, "\nRatings are on the scale of the built-in levels, with 95% intervals.")?;
    match table.settings.ends.map(date::describe) {
        Some(ends) if table.is_final => writeln!(out, "These standings are final: {name} ended on {ends}."),
        Some(ends) => writeln!(out, "They are not final until {ends}."),
        None => Ok(()),
    }
}
