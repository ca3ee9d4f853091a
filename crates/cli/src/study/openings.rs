//! `uttt openings`.

use std::{
    collections::{BTreeSet, HashSet},
    io::{self, Write},
    path::PathBuf,
};

use engine::{Analysis, Budget, Value};
use records::{Continuations, Explorer, GameLine, PlayedGame, Reader};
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
    /// A run's folder, a file of records, a terminal log or a database
    #[arg(value_name = "PATH", required = true)]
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
    /// By the number that the explorer knows them by.
    ids: Vec<String>,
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
                games.explorer.add(games.ids.len() as i64, record.variant, &line);
                games.ids.push(record.id.clone());
            }
            games.variants.insert(record.variant);
            games.players.extend(record.players.iter().map(|(_, name)| name.clone()));
            games.leagues.extend(record.league);
            anyhow::Ok(())
        })?;
        Ok(Self { notes, ..games })
    }

    /// The one that was `asked` for, or else the only one, or else the usual one.
    fn variant(&self, asked: Option<Variant>) -> anyhow::Result<Variant> {
        let only = self.variants.iter().next().copied().filter(|_| self.variants.len() == 1);
        let variant = asked.or(only).unwrap_or_default();
        if self.variants.is_empty() || self.variants.contains(&variant) {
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
        Some(name) if known.is_empty() => {
            Err(usage_error(format!("{flag}: no game has {name:?}, or any other")))
        }
        Some(name) => Err(usage_error(format!("{flag}: no game has {name:?}. They have {}", listed(known)))),
    }
}

impl Args {
    pub fn run(mut self) -> anyhow::Result<()> {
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
            return Ok(print_json(
                &found.report(|cell| analysis.value_of(cell).map(Value::expected)),
                &games.notes,
            )?);
        }

        let mut out = anstream::stdout().lock();
        let style = Style::for_stdout();
        let mover = style.mark(position.to_move());
        writeln!(
            out,
            "{}",
            Diagram::new(&position, style).last_move(sheet.moves().last().copied()).without_keys()
        )?;
        writeln!(
            out,
            "{mover} to move, in {}. The results and the engine's values are {mover}'s.",
            pluralize(found.games(), "game")
        )?;
        write_moves(&mut out, &found, &analysis)?;
        for (result, title) in [(GameResult::Win, "wins"), (GameResult::Loss, "losses")] {
            let numbers = asked.games(&games.explorer, Some(result), None, LATEST_GAMES);
            let ids: Vec<_> =
                numbers.into_iter().map(|number| one_line(&games.ids[number as usize])).collect();
            if !ids.is_empty() {
                writeln!(out, "Latest {title}: {}", ids.join(", "))?;
            }
        }
        if let (Some(name), None) = (&self.player, &self.opponent)
            && let others @ 1.. = ask([None, Some(name)]).continuations(&games.explorer).games()
        {
            let (name, others) = (one_line(name), pluralize(others, "game"));
            writeln!(
                out,
                "\n{name} was the other side here in {others}. To see those, give --opponent in place of --player."
            )?;
        }
        games.notes.iter().for_each(|note| notify(note));
        Ok(())
    }
}

fn write_moves(out: &mut impl Write, found: &Continuations, analysis: &Analysis) -> io::Result<()> {
    if found.0.is_empty() {
        return Ok(());
    }
    let row = |&(cell, results): &(Cell, Wdl)| {
        let counts =
            [results.games(), results.wins, results.draws, results.losses].map(|count| count.to_string());
        let value = analysis.value_of(cell).map(values::move_value).unwrap_or_default();
        [vec![cell.to_string()], counts.into(), vec![format!("{:.0}%", results.percent()), value]].concat()
    };
    writeln!(
        out,
        "\n{}\n",
        table::text(&["x,y", "games", "won", "drawn", "lost", "score", "value"], 6, found.0.iter().map(row))
    )
}
