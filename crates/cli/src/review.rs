//! `uttt review`.

use std::{
    io::{self, Write},
    path::PathBuf,
    sync::Mutex,
    time::{Duration, Instant},
};

use arena::{Mistake, Review, ReviewOptions};
use clap::value_parser;
use engine::MoveReview;
use indicatif::{ProgressBar, ProgressStyle};
use runner::Entrant;
use terminal::{Diagram, Style};
use uttt_core::{Game, text::pluralize};

use crate::{
    output::{BOLD, LABEL_WIDTH, one_line, print_json, write_field},
    values,
};

const DEFAULT_TOP: usize = 5;

/// With no terminal for a bar, a log gets a line this often.
const LOG_INTERVAL: Duration = Duration::from_secs(5);

/// How many of the last lines of a move's output are shown.
const OUTPUT_LINES: usize = 6;

const HEADING_WIDTH: usize = 23;

#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct Args {
    /// A run's folder, a file of records, a terminal log (whose players are X and O) or a database
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Whose moves [default: the only player that is not built in]
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// The effort: a fixed amount of search, about this long for a quiet move and more for a sharp one
    #[arg(long, value_name = "MS", default_value_t = MoveReview::DEFAULT_MS, value_parser = value_parser!(u32).range(1..=60_000))]
    ms: u32,
    /// How many mistakes to show [default: 5, and all with --json]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Only this game: its id, its number from 1, or last
    #[arg(long, value_name = "GAME", conflicts_with = "last")]
    game: Option<String>,
    /// Only the player's latest N games
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    last: Option<u32>,
    /// The bot for the `ask` commands, as in "run:python bot.py" [default: the one that the run played]
    #[arg(long, value_name = "SPEC")]
    bot: Option<Entrant>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { paths, player, ms, top, game, last, bot, json } = self;
        let options = ReviewOptions { player, game, last: last.map(|last| last as usize), bot, ms };
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} moves, {eta} left")?;
        let bar = ProgressBar::no_length().with_style(style);
        let logged = Mutex::new(Instant::now());
        let review = arena::review(&paths, &options, &|done, total| {
            if !bar.is_hidden() {
                bar.set_length(total);
                bar.inc(1);
            } else if let Ok(mut logged) = logged.try_lock()
                && logged.elapsed() >= LOG_INTERVAL
            {
                *logged = Instant::now();
                let _ = writeln!(io::stderr(), "{done} of {total} moves reviewed");
            }
        });
        bar.finish_and_clear();
        let review = review?;
        if json {
            Ok(print_json(&arena::review_json(&review, top.unwrap_or(usize::MAX)), &review.notes)?)
        } else {
            Ok(print(&review, top.unwrap_or(DEFAULT_TOP))?)
        }
    }
}

fn print(review: &Review, top: usize) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    let Review { player, mistakes, patterns, notes, .. } = review;
    for (number, mistake) in (1..).zip(mistakes.iter().take(top)) {
        write_mistake(&mut out, number, mistake)?;
    }
    let [blunders, moves, games] =
        [(patterns.blunders, "blunder"), (patterns.moves, "move"), (patterns.games, "game")]
            .map(|(count, noun)| pluralize(count, noun));
    let has_smaller = mistakes.iter().take(top).any(|mistake| !mistake.review.is_blunder());
    let smaller = if has_smaller { " Smaller mistakes are shown for the games that it lost." } else { "" };
    let more = if mistakes.len() > top { " --top N shows more." } else { "" };
    writeln!(
        out,
        "{BOLD}{} made {blunders} in {moves} of {games}.{BOLD:#}{smaller}{more}\n",
        one_line(player)
    )?;
    for (heading, sentence) in patterns.sentences() {
        write_field(&mut out, heading, HEADING_WIDTH, &sentence)?;
    }
    for note in notes {
        writeln!(out, "\n{}", one_line(note))?;
    }
    Ok(())
}

fn write_mistake(out: &mut impl Write, number: usize, mistake: &Mistake) -> io::Result<()> {
    let Mistake { game, opponent, ply, position, played, review, games, .. } = mistake;
    let again = if games.len() > 1 { format!(", and in {} more", games.len() - 1) } else { String::new() };
    let heading =
        format!("{number}. Ply {ply} as {} against {opponent}, in game {game}{again}", position.to_move());
    let board = Diagram::new(position, Style::for_stdout()).last_move(mistake.last_move).without_keys();
    writeln!(out, "{BOLD}{}{BOLD:#}\n\n{board}", one_line(&heading))?;

    let proof = if review.best_value.is_exact() && review.played_value.is_exact() {
        "This is proven."
    } else {
        "This is an estimate."
    };
    let better = if review.best == *played {
        "none. The search cannot improve on any of its moves in this game.".into()
    } else {
        format!("{}: {}. {proof}", review.best, values::prospect(review.best_value))
    };
    let printed = mistake.output.as_ref().map(|output| {
        let lines: Vec<&str> = output.lines().collect();
        lines[lines.len().saturating_sub(OUTPUT_LINES)..].join("\n")
    });
    let fields = [
        ("played", Some(format!("{played}: {}", values::prospect(review.played_value)))),
        ("better", Some(better)),
        ("note", mistake.note.clone()),
        ("printed", printed),
        ("ask", Some(mistake.ask.clone())),
    ];
    for (label, text) in fields {
        if let Some(text) = text {
            write_field(out, label, LABEL_WIDTH, &text)?;
        }
    }
    writeln!(out)
}
