//! `uttt openings`.

use std::{
    collections::{BTreeSet, HashSet},
    io::{self, Write},
    path::PathBuf,
};

use engine::{Analysis, Budget, Value};
use records::{Continuations, Explorer, GameLine, PlayedGame, Question, Reader};
use store::{Exploration, Visible};
use terminal::{Diagram, Style};
use uttt_core::{
    Cell, Game, GameResult, Variant, Wdl,
    text::{listed, pluralize},
};

use crate::{
    failure::usage_error,
    output::{notify, one_line, print_json},
    position::PositionArgs,
    table, values,
};

/// How many of the games are named.
const LATEST_GAMES: usize = 3;

#[derive(clap::Args)]
#[command(args_override_self = true)]
#[command(mut_arg("variant", |arg| arg.help("The rules, where the games have several [default: those of the games]")))]
pub struct Args {
    /// A run's folder, a file of records, a terminal log or a database [default: that of --from]
    #[arg(value_name = "PATH", required_unless_present = "from")]
    paths: Vec<PathBuf>,
    /// Only the games in which this player is to move there
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Only the games in which this player is the other side there
    #[arg(long, value_name = "NAME")]
    opponent: Option<String>,
    /// Only the games of this league
    #[arg(long, value_name = "NAME")]
    league: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    position: PositionArgs,
}

/// The games at some paths.
#[derive(Default)]
struct Games {
    explorer: Explorer,
    /// The id of each and the length of its given opening, by the number that the explorer knows it by.
    numbered: Vec<(String, usize)>,
    variants: HashSet<Variant>,
    players: BTreeSet<String>,
    leagues: BTreeSet<String>,
    notes: Vec<String>,
}

impl Games {
    /// A game that is in several files counts once. `variant` is that of a log which does not say.
    fn read(paths: &[PathBuf], variant: Option<Variant>) -> anyhow::Result<Self> {
        let mut games = Self::default();
        let mut seen = HashSet::new();
        let reader = Reader { variant, ..store::READER };
        let notes = reader.visit(&Reader::files(paths)?, |found| {
            let PlayedGame { record, .. } = found.game;
            let moves = GameLine::encode(&record);
            if let Some(line) = GameLine::of(&record, &moves)
                && seen.insert(uttt_core::stable_hash([record.id.as_bytes(), &moves]))
            {
                games.explorer.add(games.numbered.len() as i64, record.variant, &line);
                games.numbered.push((record.id.clone(), record.opening_plies.unwrap_or(0) as usize));
            }
            games.variants.insert(record.variant);
            games.players.extend(record.players.iter().map(|(_, name)| name.clone()));
            games.leagues.extend(record.league);
            anyhow::Ok(())
        })?;
        anyhow::ensure!(!games.variants.is_empty(), "there are no games in {}", paths[0].display());
        Ok(Self { notes, ..games })
    }

    /// The one that was `asked` for, or else the only one, or else the usual one.
    fn variant(&self, asked: Option<Variant>) -> anyhow::Result<Variant> {
        let only = self.variants.iter().next().copied().filter(|_| self.variants.len() == 1);
        let variant = asked.or(only).unwrap_or_default();
        if self.variants.contains(&variant) {
            return Ok(variant);
        }
        let known: BTreeSet<_> = self.variants.iter().map(Variant::to_string).collect();
        Err(usage_error(format!(
            "there is no game of {variant}: give --variant as one of {}",
            listed(&known)
        )))
    }
}

/// Refuses a name that no game has, which would otherwise look like a line that was never played.
fn check_name(flag: &str, name: Option<&str>, known: &BTreeSet<String>) -> anyhow::Result<()> {
    match name.filter(|name| !known.contains(*name)) {
        None => Ok(()),
        Some(_) if known.is_empty() => {
            Err(usage_error(format!("{flag}: none of these games is from a league")))
        }
        Some(name) => Err(usage_error(format!("{flag}: no game has {name:?}. They have {}", listed(known)))),
    }
}

impl Args {
    pub fn run(mut self) -> anyhow::Result<()> {
        if self.paths.is_empty() {
            self.paths.extend(self.position.from.clone());
        }
        let mut games = Games::read(&self.paths, self.position.variant)?;
        if self.position.from.is_none() {
            self.position.variant = Some(games.variant(self.position.variant)?);
        }
        let sheet = self.position.scoresheet()?;
        let position = *sheet.position();
        let ask = |players| Exploration::new(sheet.clone(), players, self.league.as_deref(), Visible::All);
        let asked = ask([self.player.as_deref(), self.opponent.as_deref()]);
        check_name("--player", asked.question.player.as_deref(), &games.players)?;
        check_name("--opponent", asked.question.opponent.as_deref(), &games.players)?;
        check_name("--league", asked.league.as_deref(), &games.leagues)?;
        if games.variants.len() > 1 {
            games.notes.push(format!(
                "These are the games of {} alone. --variant chooses another.",
                position.variant()
            ));
        }
        let found = asked.continuations(&games.explorer);
        let analysis = engine::glance(&position, &Budget::default());
        if self.json {
            let report = found.report(|cell| analysis.value_of(cell).map(Value::expected));
            return Ok(print_json(&report, &games.notes)?);
        }
        let mut out = anstream::stdout().lock();
        if position.outcome().is_some() {
            return Ok(writeln!(out, "{}", values::heading(&position, None))?);
        }
        write_answer(&mut out, &games, &asked, &found, &analysis)?;
        if let (Some(name), None) = (&self.player, &self.opponent)
            && let others @ 1.. = ask([None, Some(name)]).continuations(&games.explorer).games()
        {
            let (name, others) = (one_line(name), pluralize(others, "game"));
            writeln!(
                out,
                "{name} was the other side here in {others}. To see those, give --opponent in place of --player."
            )?;
        }
        games.notes.iter().for_each(|note| notify(note));
        Ok(())
    }
}

/// The results are those of the player who is asked about, also where the other side is to move.
fn write_answer(
    out: &mut impl Write,
    games: &Games,
    asked: &Exploration,
    found: &Continuations,
    analysis: &Analysis,
) -> io::Result<()> {
    let Question { sheet, player, opponent } = &asked.question;
    let is_reversed = player.is_none() && opponent.is_some();
    let style = Style::for_stdout();
    let mover = style.mark(sheet.position().to_move());
    let whose =
        player.as_ref().or(opponent.as_ref()).map_or_else(|| mover.to_string(), |name| one_line(name));
    let board = Diagram::new(sheet.position(), style).last_move(sheet.moves().last().copied()).without_keys();
    writeln!(
        out,
        "{board}\n{mover} to move, in {}. The results and values are {whose}'s.",
        pluralize(found.games(), "game")
    )?;
    if found.0.is_empty() {
        return Ok(());
    }

    let row = |&(cell, results): &(Cell, Wdl)| {
        let results = if is_reversed { results.reversed() } else { results };
        let counts =
            [results.games(), results.wins, results.draws, results.losses].map(|count| count.to_string());
        let value = analysis
            .value_of(cell)
            .map(|value| values::move_value(if is_reversed { value.reversed() } else { value }));
        [
            vec![cell.to_string()],
            counts.into(),
            vec![format!("{:.0}%", results.percent()), value.unwrap_or_default()],
        ]
        .concat()
    };
    writeln!(
        out,
        "\n{}\n",
        table::text(&["x,y", "games", "won", "drawn", "lost", "score", "value"], 6, found.0.iter().map(row))
    )?;

    let through = |result, limit| {
        asked
            .games(&games.explorer, result, None, limit)
            .into_iter()
            .map(|number| &games.numbered[number as usize])
    };
    let results =
        if is_reversed { [GameResult::Loss, GameResult::Win] } else { [GameResult::Win, GameResult::Loss] };
    for (result, title) in results.into_iter().zip(["wins", "losses"]) {
        let ids: Vec<_> = through(Some(result), LATEST_GAMES).map(|(id, _)| one_line(id)).collect();
        if !ids.is_empty() {
            writeln!(out, "Latest {title}: {}", ids.join(", "))?;
        }
    }
    let given = through(None, usize::MAX).filter(|(_, opening)| *opening > asked.question.plies()).count();
    if given > 0 {
        writeln!(
            out,
            "In {}, this move was part of a given opening, and nobody's choice.",
            pluralize(given as u64, "game")
        )?;
    }
    Ok(())
}
