//! Standings and the findings of a check, as text.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use arena::{CheckReport, Finding, SprtStatus, Standing, Standings, printable, signed};
use ratings::Sprt;

/// How standings are shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Match,
    Tournament,
}

const BOLD: Style = Style::new().bold();

/// Makes text safe to print on one line. A file of records can put anything in a name.
fn one_line(text: &str) -> String {
    printable(text).replace(['\n', '\t'], " ")
}

pub fn print(standings: &Standings, layout: Layout, json: bool) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    if json {
        let json = match layout {
            Layout::Match => serde_json::to_string(&arena::match_json(standings))?,
            Layout::Tournament => serde_json::to_string(&arena::tournament_json(standings))?,
        };
        for note in &standings.notes {
            let _ = writeln!(io::stderr(), "{}", one_line(note));
        }
        // JSON's own escapes stop short of these controls, some of which steer a terminal.
        let escape =
            |c: char| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
        return writeln!(out, "{}", json.chars().map(escape).collect::<String>());
    }
    let games =
        format!("{}, {} distinct", arena::pluralize(standings.games, "game"), standings.distinct_games);
    writeln!(out, "{}\n\n{games}", table(standings, layout).join("\n"))?;
    for line in figures(standings, layout).iter().chain(&standings.notes) {
        writeln!(out, "{}", one_line(line))?;
    }
    writeln!(out, "\n{BOLD}{}{BOLD:#}", one_line(&arena::verdict(standings)))
}

/// A line of titles, then one for each player. Names come last, where their width shifts nothing.
pub fn table(standings: &Standings, layout: Layout) -> Vec<String> {
    let titles = ["#", "Elo", "±", "Score", "Won", "Drawn", "Lost", "Faults"].map(String::from);
    let mut rows = vec![(titles, "Player".to_owned())];
    for order in 0..standings.players.len() {
        let player =
            &standings.players[if layout == Layout::Match { standings.entered[order] } else { order }];
        let Standing { rating, results, .. } = player;
        let cells = [
            (order + 1).to_string(),
            signed(rating.rating),
            (rating.high - rating.rating).ceil().to_string(),
            format!("{:.1}%", results.percent()),
            results.wins.to_string(),
            results.draws.to_string(),
            results.losses.to_string(),
            player.faults.to_string(),
        ];
        rows.push((cells, one_line(&player.name)));
    }
    // A match has one lead, under the table, in place of two ratings.
    let columns = if layout == Layout::Match { 3..8 } else { 0..8 };
    let width =
        |column: usize| rows.iter().map(|(cells, _)| cells[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<(usize, usize)> = columns.map(|column| (column, width(column))).collect();
    let line = |(cells, name): &([String; 8], String)| {
        widths.iter().map(|&(column, width)| format!("{:>width$}  ", cells[column])).collect::<String>()
            + name
    };
    rows.iter().map(line).collect()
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
