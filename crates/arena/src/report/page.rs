//! The two pages around the tables: the report, which stands alone, and the live page.

use std::{
    fmt::Display,
    io::{self, Write},
    path::Path,
};

use uttt_core::text::pluralize;

use super::{
    html::{Escaped, script_json},
    modules,
    replays::Replays,
    tables::Tables,
};
use crate::{progress::Progress, standings::Standings};

const STYLES: [&str; 3] = [
    include_str!("../../../../frontend/css/base.css"),
    include_str!("../../../../frontend/css/replay.css"),
    include_str!("../../assets/arena.css"),
];

/// It must equal the map in `frontend/index.html`, which the server's content security policy allows by its hash.
const LIVE_IMPORT_MAP: &str = r##"{"imports":{"#js/":"/js/"}}"##;

/// Where the replay viewer reads each move out to a screen reader.
const ANNOUNCER: &str = r#"<div id="announcer" class="visually-hidden" role="log" aria-label="Moves"></div>"#;

const REPLAYS: &str = r#"<section id="replays" class="card stack"><h2>Games</h2>
<noscript><p class="muted">The replays need JavaScript.</p></noscript></section>"#;

const HEAD: &str = r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">"#;

const CONTENTS: &str = r##"<nav class="row small"><a href="#cross-table">Cross-table</a><a href="#faults">Faults</a>
<a href="#move-times">Move times</a><a href="#cpu-and-memory">CPU and memory</a><a href="#replays">Games</a></nav>"##;

fn title(standings: &Standings) -> String {
    match standings.entered[..] {
        [a, b] => format!("{} against {}", standings.players[a].name, standings.players[b].name),
        _ => format!("Tournament of {}", standings.players.len()),
    }
}

pub(super) fn write_report(file: &mut dyn Write, standings: &Standings, replays: Replays) -> io::Result<()> {
    let subtitle = format!(
        "{} of {}, {} distinct",
        pluralize(standings.games, "game"),
        standings.variants.join(", "),
        standings.distinct_games
    );
    let header = format_args!(r#"<p class="muted">{}</p>{CONTENTS}"#, Escaped(&subtitle));
    write_page(file, &title(standings), header, Tables(standings), Some(replays))
}

/// A page that needs no server.
pub(super) fn write_page(
    file: &mut dyn Write,
    title: &str,
    header: impl Display,
    sections: impl Display,
    replays: Option<Replays>,
) -> io::Result<()> {
    let title = Escaped(title);
    writeln!(file, r#"{HEAD}<title>{title}</title><link rel="icon" href="data:,">"#)?;
    writeln!(file, "<style>\n{}</style></head>", STYLES.concat())?;
    writeln!(
        file,
        r#"<body><main class="page stack"><header class="stack"><h1>{title}</h1>{header}</header>{sections}"#
    )?;
    let Some(replays) = replays else { return writeln!(file, "</main></body></html>") };
    write!(file, r#"{REPLAYS}</main>{ANNOUNCER}<script type="application/json" id="games">"#)?;
    replays.write_json(file)?;
    writeln!(file, r#"</script><script type="importmap">{}</script>"#, script_json(&modules::import_map())?)?;
    writeln!(file, r#"<script type="module">import "{}";</script></body></html>"#, modules::ENTRY)
}

/// The page that `assets/live.js` fetches again and again, to take its changing parts.
pub(crate) fn live_page(progress: &Progress, has_ended: bool, report: Option<&Path>) -> String {
    let Progress { played, scheduled, standings, is_complete, .. } = progress;
    let title = title(standings);
    let results = match report {
        Some(path) => format!("The report, with every game, is {}", path.display()),
        None => "With --out DIR a run also writes a report, with every game.".into(),
    };
    let ending = if *is_complete {
        "The run is over, and these are the final standings."
    } else {
        "The run was stopped, and these are the standings of the games that it played."
    };
    let hidden = if has_ended { "" } else { " hidden" };
    // A sequential test or a rating ends before its schedule does.
    let scheduled = if *is_complete { played } else { scheduled };
    format!(
        r#"{HEAD}<title>{title}</title><link rel="icon" href="/favicon.svg">
<link rel="stylesheet" href="/css/base.css"><link rel="stylesheet" href="/css/replay.css">
<link rel="stylesheet" href="/arena/arena.css">
<script type="importmap">{LIVE_IMPORT_MAP}</script><script type="module" src="/arena/live.js"></script></head>
<body><main class="page stack"><header class="stack"><h1>{title}</h1>
<label id="progress" class="muted">{played} of {scheduled} games
<progress value="{played}" max="{scheduled}"></progress></label>
<div role="status"><p id="ended"{hidden}><strong>{ending}</strong> {results}</p>
<p id="silent" class="bad" hidden>The arena is not answering, so these standings may be out of date. Trying again…
<span class="muted">If the run is over, the final ones are in its terminal. {results}</span></p></div></header>
<div id="tables" class="tables"></div><div id="sections" class="stack">{}</div>
<section id="replays" class="card stack" hidden><h2>Games</h2>
<p id="partial" class="muted small" hidden>The latest games and the first faults are listed. {results}</p></section></main>{ANNOUNCER}</body></html>"#,
        Tables(standings),
        title = Escaped(&title),
        results = Escaped(&results),
    )
}
