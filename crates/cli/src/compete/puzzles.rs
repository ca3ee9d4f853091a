//! `uttt rate --puzzles`.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use anyhow::bail;
use arena::{Attempt, Settings};
use engine::puzzles::{MAX_LENGTH_CLASS, Puzzle};
use indicatif::{ProgressBar, ProgressStyle};
use runner::Entrant;
use serde_json::{Value, json};
use uttt_core::text::pluralize;

use super::signals::{self, OnCtrlC};
use crate::output::{BOLD, LABEL_WIDTH, one_line, print_json, write_field};

/// How many of the puzzles that it failed are shown.
const FAILURES_SHOWN: usize = 3;

/// Puzzles solved, and puzzles given.
type Score = (usize, usize);

pub fn run(player: &Entrant, settings: &Settings, json: bool) -> anyhow::Result<()> {
    // An id is a hash, so in this order the first few are a fair sample.
    let mut puzzles: Vec<_> = Puzzle::shipped().iter().collect();
    puzzles.sort_by_cached_key(|puzzle| puzzle.id());
    puzzles.truncate(settings.games as usize);

    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} puzzles, {eta} left")?;
    let bar = ProgressBar::new(puzzles.len() as u64).with_style(style);
    let mut attempts = Vec::new();
    let name = signals::run(OnCtrlC::FinishGames(bar.clone()), async |stop| {
        let note = |attempt| {
            bar.inc(1);
            attempts.push(attempt);
        };
        arena::solve_puzzles(player, &puzzles, settings, stop, note).await
    });
    bar.finish_and_clear();
    let name = name?;

    attempts.sort_by_key(|attempt| (attempt.puzzle.win_in(), attempt.puzzle.grade()));
    if json {
        print_json(&to_json(&name, &attempts), &[])?;
    } else {
        print(&name, &attempts)?;
    }
    if attempts.len() < puzzles.len() {
        bail!("interrupted after {} of {}", attempts.len(), pluralize(puzzles.len() as u64, "puzzle"));
    }
    Ok(())
}

fn scores(attempts: &[Attempt], class: impl Fn(&Puzzle) -> usize) -> BTreeMap<usize, Score> {
    let mut scores = BTreeMap::<usize, Score>::new();
    for attempt in attempts {
        let (solved, given) = scores.entry(class(attempt.puzzle)).or_default();
        *solved += usize::from(attempt.is_solved());
        *given += 1;
    }
    scores
}

fn by_length(attempts: &[Attempt]) -> BTreeMap<usize, Score> {
    scores(attempts, |puzzle| puzzle.win_in().min(MAX_LENGTH_CLASS))
}

fn failures(attempts: &[Attempt]) -> impl Iterator<Item = &Attempt> {
    attempts.iter().filter(|attempt| !attempt.is_solved())
}

fn to_json(name: &str, attempts: &[Attempt]) -> Value {
    let rows = |key: &str, scores: BTreeMap<usize, Score>| -> Vec<Value> {
        let row = |(class, (solved, given))| json!({ key: class, "solved": solved, "puzzles": given });
        scores.into_iter().map(row).collect()
    };
    let failure = |attempt: &Attempt| {
        json!({
            "id": attempt.puzzle.id(),
            "win_in": attempt.puzzle.win_in(),
            "grade": attempt.puzzle.grade(),
            "played": attempt.answer.as_ref().ok(),
            "fault": attempt.answer.as_ref().err(),
            "winning": attempt.winning,
            "ask": attempt.ask,
        })
    };
    json!({
        "player": name,
        "puzzles": attempts.len(),
        "solved": attempts.len() - failures(attempts).count(),
        "by_length": rows("win_in", by_length(attempts)),
        "by_grade": rows("grade", scores(attempts, |puzzle| puzzle.grade().into())),
        "failed": failures(attempts).map(failure).collect::<Vec<_>>(),
    })
}

fn print(name: &str, attempts: &[Attempt]) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    for attempt in failures(attempts).take(FAILURES_SHOWN) {
        let Attempt { puzzle, answer, winning, ask } = attempt;
        writeln!(out, "{BOLD}Puzzle {}, a win in {}{BOLD:#}", puzzle.id(), puzzle.win_in())?;
        let played = answer.as_ref().map_or_else(|why| format!("nothing: {why}"), ToString::to_string);
        for (label, text) in [("played", played), ("wins", winning.to_string()), ("ask", ask.clone())] {
            write_field(&mut out, label, LABEL_WIDTH, &text)?;
        }
        writeln!(out)?;
    }
    let rows = by_length(attempts).into_iter().map(|(length, (solved, given))| {
        let length = format!("{length}{}", if length == MAX_LENGTH_CLASS { "+" } else { "" });
        [length, solved.to_string(), given.to_string()]
    });
    writeln!(out, "{}", crate::table::text(&["Win in", "Solved", "Of"], 3, rows))?;
    let faults = attempts.iter().filter(|attempt| attempt.answer.is_err()).count();
    if faults > 0 {
        writeln!(
            out,
            "\nIn {} it gave an illegal move, or none in time.",
            pluralize(faults as u64, "puzzle")
        )?;
    }
    let solved = attempts.len() - failures(attempts).count();
    let given = pluralize(attempts.len() as u64, "puzzle");
    writeln!(out, "\n{BOLD}{} solved {solved} of {given}.{BOLD:#}", one_line(name))
}
