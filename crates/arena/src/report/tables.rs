//! The standings as HTML, for the report and the live page alike. They need no script and no inline style.

use std::fmt::{self, Display, Formatter};

use uttt_core::text::{pluralize, signed};

use super::html::Escaped;
use crate::standings::{Participant, Section, Standings, fault_details, verdict};

/// A cross-table of more players than this shows only the strongest.
const MAX_CROSS_TABLE_PLAYERS: usize = 60;

pub(super) struct Tables<'a>(pub &'a Standings);

impl Display for Tables<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let standings = self.0;
        write!(f, r#"<section class="card stack"><p class="verdict">{}</p>"#, Escaped(&verdict(standings)))?;
        for note in &standings.notes {
            write!(f, r#"<p class="muted small">{}</p>"#, Escaped(note))?;
        }
        writeln!(f, "</section>")?;
        self.standings(f)?;
        self.cross_table(f)?;
        self.faults(f)?;
        self.times(f)?;
        self.usage(f)
    }
}

/// A card with a table that scrolls sideways on a small screen.
pub(super) fn table(
    f: &mut Formatter<'_>,
    title: &str,
    caption: &str,
    rows: impl Fn(&mut Formatter<'_>) -> fmt::Result,
) -> fmt::Result {
    let id = title.to_lowercase().replace(' ', "-");
    write!(
        f,
        r#"<section id="{id}" class="card stack"><h2>{title}</h2><p class="muted small">{caption}</p>"#
    )?;
    write!(f, r#"<div class="scroll" role="region" aria-label="{title}" tabindex="0"><table>"#)?;
    rows(f)?;
    writeln!(f, "</tbody></table></div></section>")
}

pub(super) fn numbers<T: Display>(
    f: &mut Formatter<'_>,
    tag: &str,
    cells: impl IntoIterator<Item = T>,
) -> fmt::Result {
    for cell in cells {
        write!(f, r#"<{tag} class="number">{cell}</{tag}>"#)?;
    }
    Ok(())
}

/// Starts a player's row.
fn name(f: &mut Formatter<'_>, number: Option<usize>, player: &Participant) -> fmt::Result {
    let number = number.map(|number| number.to_string()).unwrap_or_default();
    let mark = if player.details.is_broken { r#" <span class="bad small">broken</span>"# } else { "" };
    write!(
        f,
        r#"<tr><th scope="row"><span class="rank muted">{number}</span><bdi>{}</bdi>{mark}</th>"#,
        Escaped(&player.name)
    )
}

impl Tables<'_> {
    /// A row for each of the first `limit` players, with a heading above each group. `cells` is given its place, and
    /// writes the whole row.
    fn rows(
        &self,
        f: &mut Formatter<'_>,
        limit: usize,
        cells: impl Fn(&mut Formatter<'_>, usize, &Participant) -> fmt::Result,
    ) -> fmt::Result {
        for Section { title, places } in
            self.0.sections().into_iter().filter(|section| section.places.start < limit)
        {
            if let Some(title) = title {
                writeln!(f, r#"</tbody><tbody><tr class="group"><th scope="rowgroup">{title}</th></tr>"#)?;
            }
            for place in places.take_while(|&place| place < limit) {
                cells(f, place, &self.0.players[place])?;
                writeln!(f, "</tr>")?;
            }
        }
        Ok(())
    }

    fn standings(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let ends = self.0.players.iter().filter_map(Participant::rated);
        let (min, max) = ends.fold((-1.0_f64, 1.0_f64), |(min, max), r| (min.min(r.low), max.max(r.high)));
        let at = |elo: f64| format!("{:.1}%", 3.0 + 94.0 * (elo - min) / (max - min));
        let scale = if self.0.is_on_level_scale {
            "Elo on the scale of the levels"
        } else {
            "Elo above the average of the players that games connect"
        };
        let caption = format!(
            "{scale}, with its 95% interval. Where two bars overlap, the order is not certain unless the cross-table \
             has their games in bold."
        );
        table(f, "Standings", &caption, |f| {
            // A phone shows only the first two figures without scrolling.
            write!(f, "<thead><tr><th>Player</th>")?;
            numbers(f, "th", ["Score", "Elo"])?;
            write!(f, r#"<th class="bar">Interval</th>"#)?;
            numbers(f, "th", ["From", "To", "Won", "Drawn", "Lost", "Faults"])?;
            writeln!(f, "</tr></thead><tbody>")?;
            self.rows(f, usize::MAX, |f, _, player| {
                name(f, player.rank, player)?;
                if player.rated().is_none() {
                    return write!(f, r#"<td colspan="9"></td>"#);
                }
                let Participant { rating, results, .. } = player;
                numbers(f, "td", [format!("{:.1}%", results.percent()), signed(rating.rating)])?;
                let [zero, low, middle, high] = [0.0, rating.low, rating.rating, rating.high].map(at);
                write!(
                    f,
                    r#"<td class="bar"><svg role="img"><title>{} to {}</title>"#,
                    signed(rating.low),
                    signed(rating.high)
                )?;
                write!(f, r#"<line class="zero" x1="{zero}" x2="{zero}" y2="100%"/>"#)?;
                write!(
                    f,
                    r#"<line x1="{low}" x2="{high}" y1="50%" y2="50%"/><circle cx="{middle}" cy="50%" r="4"/></svg></td>"#
                )?;
                numbers(f, "td", [signed(rating.low), signed(rating.high)])?;
                numbers(f, "td", [results.wins, results.draws, results.losses])?;
                write!(
                    f,
                    r#"<td class="number {}">{}</td>"#,
                    if player.details.faults > 0 { "bad" } else { "muted" },
                    player.details.faults
                )
            })
        })
    }

    fn cross_table(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let crossed = || self.0.players.iter().take(MAX_CROSS_TABLE_PLAYERS);
        let mut caption = "Each row's share of the points against each column, in percent. \
                           Columns are numbered as the rows are. Bold where the difference is clear."
            .to_owned();
        if self.0.players.len() > MAX_CROSS_TABLE_PLAYERS {
            caption += &format!(" Only the first {MAX_CROSS_TABLE_PLAYERS} players are shown.");
        }
        table(f, "Cross-table", &caption, |f| {
            write!(f, "<thead><tr><th>Player</th>")?;
            // Ranks may be shared, so they would not tell the columns apart.
            for (number, player) in (1..).zip(crossed()) {
                write!(f, r#"<th class="cross" title="{}">{number}</th>"#, Escaped(&player.name))?;
            }
            writeln!(f, "</tr></thead><tbody>")?;
            self.rows(f, MAX_CROSS_TABLE_PLAYERS, |f, place, player| {
                name(f, Some(place + 1), player)?;
                for (other_place, other) in crossed().enumerate() {
                    let results = self.0.pairing(place, other_place).results;
                    let percent = results.percent();
                    if results.games() == 0 {
                        write!(f, r#"<td class="cross muted">·</td>"#)?;
                        continue;
                    }
                    let shade = ((percent - 50.0) / 17.0).round() as i32 + 3;
                    let clear = if self.0.lead(place, other_place).is_decisive() { " clear" } else { "" };
                    write!(
                        f,
                        r#"<td class="cross shade-{shade}{clear}" title="{} against {}: {results}">{percent:.0}</td>"#,
                        Escaped(&player.name),
                        Escaped(&other.name)
                    )?;
                }
                Ok(())
            })
        })
    }

    pub fn faults(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, r#"<section id="faults" class="card stack"><h2>Faults</h2>"#)?;
        let mut at_fault = self.0.players.iter().filter(|player| player.details.faults > 0).peekable();
        if at_fault.peek().is_none() {
            write!(f, r#"<p class="muted">No game was lost on time, by illegal moves or by leaving.</p>"#)?;
        }
        for player in at_fault {
            let name = Escaped(&player.name);
            let games = pluralize(player.details.faults, "game");
            write!(
                f,
                r#"<details data-player="{name}"><summary><bdi>{name}</bdi> lost {games} by a fault</summary>"#
            )?;
            for fault in &player.details.examples {
                write!(
                    f,
                    r##"<div class="fault"><p>Against <bdi>{}</bdi>: {} <a href="#replays" data-game="{}">Replay</a></p>"##,
                    Escaped(&fault.opponent),
                    Escaped(if self.0.is_private { fault.kind } else { &fault.what }),
                    Escaped(&fault.game)
                )?;
                let details = if self.0.is_private {
                    fault_details(&fault.position, None, None)
                } else {
                    fault.details()
                };
                write!(f, "<pre>  game:      {}\n{}</pre></div>", Escaped(&fault.game), Escaped(&details))?;
            }
            writeln!(f, "</details>")?;
        }
        writeln!(f, "</section>")
    }

    /// A table with a figure under each of `titles` for every player.
    fn figures<const N: usize>(
        &self,
        f: &mut Formatter<'_>,
        [title, caption]: [&str; 2],
        titles: [&str; N],
        cells: impl Fn(&Participant) -> [String; N],
    ) -> fmt::Result {
        table(f, title, caption, |f| {
            write!(f, "<thead><tr><th>Player</th>")?;
            numbers(f, "th", titles)?;
            writeln!(f, "</tr></thead><tbody>")?;
            self.rows(f, usize::MAX, |f, _, player| {
                name(f, player.rank, player)?;
                numbers(f, "td", cells(player))
            })
        })
    }

    fn times(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let caption = "In milliseconds, as the referee measured them. The median and 95% keep two digits.";
        self.figures(f, ["Move times", caption], ["Mean", "Median", "95%", "Longest", "Moves"], |player| {
            let times = &player.details.times;
            let [median, high] = [50, 95].map(|percent| times.percentile(percent).to_string());
            [format!("{:.1}", times.mean()), median, high, times.longest.to_string(), times.moves.to_string()]
        })
    }

    fn usage(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let caption = "Of each bot's program and all that it started, over all its games. \
                       Built-in and remote players are not measured.";
        self.figures(f, ["CPU and memory", caption], ["CPU, s", "Off its turn, s", "Peak, MB"], |player| {
            player.details.usage.map_or(["·"; 3].map(String::from), |usage| usage.cells())
        })
    }
}
