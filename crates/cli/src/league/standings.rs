//! A league's standings as a table, as CSV and as JSON.

use std::io::{self, BufWriter, Write};

use store::{
    date,
    league::{LeagueStanding, LeagueTable},
};
use uttt_core::text::printable_line;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Csv,
    Json,
}

const TITLES: [&str; 10] = ["#", "Rating", "From", "To", "Games", "Won", "Drawn", "Lost", "Faults", "Player"];

pub fn print(table: &LeagueTable, format: Format) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match format {
        Format::Table => write_table(&mut out, table)?,
        Format::Csv => table.write_csv(&mut out)?,
        Format::Json => writeln!(out, "{}", serde_json::to_string(table)?)?,
    }
    out.flush()
}

fn cells(player: &LeagueStanding) -> Vec<String> {
    let LeagueStanding { rank, results, details, .. } = player;
    let mut cells = vec![rank.map(|rank| rank.to_string()).unwrap_or_default()];
    cells.extend(match player.rated() {
        Some(it) => [it.rating, it.low, it.high].map(|rating| (rating.round() as i64).to_string()),
        None => ["-"; 3].map(String::from),
    });
    let counts = [results.games(), results.wins, results.draws, results.losses, details.faults];
    cells.extend(counts.map(|count| count.to_string()));
    cells.push(label(player));
    cells
}

fn label(LeagueStanding { name, results, details, .. }: &LeagueStanding) -> String {
    let notes = [
        details.version.as_ref().map(|version| format!("version {version}")),
        (results.games() == 0).then(|| "no games".into()),
        (results.games() > 0 && details.provisional).then(|| "provisional".into()),
        details.connected.then(|| "online".into()),
    ];
    printable_line(&format!("{name} ({})", notes.into_iter().flatten().collect::<Vec<_>>().join(", ")))
}

fn write_table(out: &mut impl Write, table: &LeagueTable) -> io::Result<()> {
    let name = &table.settings.name;
    if table.players.is_empty() {
        return writeln!(out, "{name} has no players yet.");
    }
    writeln!(out, "{}", crate::table::text(&TITLES, TITLES.len() - 1, table.players.iter().map(cells)))?;
    writeln!(out, "\nRatings are on the scale of the built-in levels, with 95% intervals.")?;
    match table.settings.ends.map(date::describe) {
        Some(ends) if table.is_final => writeln!(out, "These standings are final: {name} ended on {ends}."),
        Some(ends) => writeln!(out, "They are not final until {ends}."),
        None => Ok(()),
    }
}
