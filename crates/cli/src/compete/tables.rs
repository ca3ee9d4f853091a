//! Standings and the findings of a check, as text.

use std::io::{self, Write};

use anstyle::AnsiColor;
use arena::{CheckReport, Finding, Section, SprtStatus, Standing, Standings, signed};
use ratings::Sprt;

use crate::output::{BOLD, one_line, print_json};

/// How standings are shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Match,
    Tournament,
    Rating,
}

const TITLES: [&str; 12] =
    ["#", "Elo", "From", "To", "Score", "Won", "Drawn", "Lost", "Faults", "CPU s", "Off turn", "Peak MB"];
/// How many of the first titles are about the rating, and how many of the last about a bot's program.
const RATING_COLUMNS: usize = 4;
const USAGE_COLUMNS: usize = 3;

pub fn print(standings: &Standings, layout: Layout, json: bool) -> io::Result<()> {
    match layout {
        Layout::Match if json => return print_json(&arena::match_json(standings), &standings.notes),
        _ if json => return print_json(&arena::tournament_json(standings), &standings.notes),
        _ => {}
    }
    let mut out = anstream::stdout().lock();
    let games =
        format!("{}, {} distinct", arena::pluralize(standings.games, "game"), standings.distinct_games);
    writeln!(out, "{}\n\n{games}", table(standings, layout).join("\n"))?;
    for line in figures(standings, layout).iter().chain(&standings.notes) {
        writeln!(out, "{}", one_line(line))?;
    }
    writeln!(out, "\n{BOLD}{}{BOLD:#}", one_line(&arena::verdict(standings)))
}

/// A line of titles, then one for each player, and a heading above each group. Names come last, where their
/// width shifts nothing.
pub fn table(standings: &Standings, layout: Layout) -> Vec<String> {
    // A match has one lead, under the table, in place of two ratings.
    let first = if layout == Layout::Match { RATING_COLUMNS } else { 0 };
    let is_measured = standings.players.iter().any(|player| player.usage.is_some());
    let columns = first..TITLES.len() - if is_measured { 0 } else { USAGE_COLUMNS };
    let rows: Vec<Vec<String>> = standings.players.iter().map(cells).collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].len()).fold(TITLES[column].len(), usize::max);
    let widths: Vec<(usize, usize)> = columns.map(|column| (column, width(column))).collect();
    let line = |cells: &[String], name: &str| {
        widths.iter().map(|&(column, width)| format!("{:>width$}  ", cells[column])).collect::<String>()
            + name
    };
    let player_line = |place: usize| {
        let player = &standings.players[place];
        line(&rows[place], &(one_line(&player.name) + if player.is_broken() { " (broken)" } else { "" }))
    };

    let mut lines = vec![line(&TITLES.map(String::from), "Player")];
    if layout == Layout::Match {
        lines.extend(standings.entered.iter().copied().map(player_line));
    } else {
        for Section { title, places } in standings.sections() {
            lines.extend(title.into_iter().chain(places.map(player_line)));
        }
    }
    lines
}

/// A player's figures, in the order of [`TITLES`].
fn cells(player: &Standing) -> Vec<String> {
    let Standing { rating, results, .. } = player;
    let mut cells = vec![player.rank.to_string()];
    cells.extend([rating.rating, rating.low, rating.high].map(signed));
    cells.push(format!("{:.1}%", results.percent()));
    cells.extend([results.wins, results.draws, results.losses, player.faults].map(|count| count.to_string()));
    cells.extend(player.usage.map_or(["-"; USAGE_COLUMNS].map(String::from), |usage| usage.cells()));
    cells
}

/// The statistics of a match.
pub fn figures(standings: &Standings, layout: Layout) -> Vec<String> {
    let &[a, b] = &standings.entered[..] else { return Vec::new() };
    if layout != Layout::Match {
        return Vec::new();
    }
    let head_to_head = standings.head_to_head(a, b);
    let name = &standings.players[a].name;
    let [elo, low, high] =
        [head_to_head.estimate.elo, head_to_head.estimate.low, head_to_head.estimate.high].map(signed);
    let mut lines = vec![
        format!(
            "Lead of {name}: {elo} Elo ({low} to {high}), likelihood of superiority {:.1}%",
            head_to_head.estimate.los * 100.0
        ),
        format!(
            "Distinct pairs by its points, from 0 to 2: {}",
            head_to_head.pairs.0.map(|count| count.to_string()).join(", ")
        ),
    ];
    if let Some(SprtStatus { sprt, llr, .. }) = standings.test {
        lines.push(format!("SPRT of {sprt}: log-likelihood ratio {llr:.2}, bounds ±{:.2}", Sprt::bound()));
    }
    lines
}

pub fn print_findings(report: &CheckReport) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    for finding in &report.findings {
        let (label, colour, text) = match finding {
            Finding::Good(text) => ("ok", AnsiColor::Green, text),
            Finding::Warning(text) => ("warning", AnsiColor::Yellow, text),
            Finding::Problem(text) => ("problem", AnsiColor::Red, text),
        };
        let style = colour.on_default().bold();
        writeln!(out, "{style}{label}{style:#}: {text}")?;
    }
    Ok(())
}
