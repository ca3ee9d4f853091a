//! `uttt export`: the stored games as records or as a table.

use std::io::{self, BufWriter, Write};

use anyhow::ensure;
use records::{GAME_COLUMNS, csv};
use server::DbArgs;
use store::{Filter, StoreError};
use uttt_core::{GameResult, Variant};

#[derive(clap::Args)]
pub struct Export {
    #[command(flatten)]
    db: DbArgs,
    /// A record to a line, or a table for a spreadsheet
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Only this player's games
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Only games against this player
    #[arg(long, value_name = "NAME")]
    opponent: Option<String>,
    /// Only the games that --player won, drew or lost: win, draw or loss
    #[arg(long, requires = "player")]
    result: Option<GameResult>,
    /// Only this league's games
    #[arg(long, value_name = "NAME")]
    league: Option<String>,
    /// Only this room's games
    #[arg(long, value_name = "NAME")]
    room: Option<String>,
    /// Only games of this variant
    #[arg(long)]
    variant: Option<Variant>,
    /// Only games stored before the one of this number, which /api/games gives as `next`
    #[arg(long, value_name = "NUMBER", value_parser = game_number)]
    before: Option<i64>,
    /// Only the newest N of the games that match
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Jsonl,
    Csv,
}

fn game_number(text: &str) -> Result<i64, &'static str> {
    text.parse()
        .map_err(|_| "it takes the `next` of an answer of /api/games, which is a number and not a date")
}

impl Export {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { db, format, player, opponent, result, league, room, variant, before, limit } = self;
        let filter = Filter { player, opponent, result, league, room, variant, before, ..Filter::default() };
        let games = store::matching_games(&db.path()?, filter, limit)?;
        let mut out = BufWriter::new(io::stdout().lock());
        let mut is_complete = true;
        let readable = games.filter(|game| {
            let Err(missing @ StoreError::Unreadable(_)) = game else { return true };
            is_complete = false;
            let _ = writeln!(io::stderr(), "{missing}");
            false
        });
        let mut exported = 0;
        let readable = readable.inspect(|_| exported += 1);
        match format {
            Format::Jsonl => {
                for json in readable {
                    writeln!(out, "{}", json?)?;
                }
            }
            Format::Csv => {
                let mut table = csv::Writer::new(&mut out, &GAME_COLUMNS)?;
                for json in readable {
                    table.write(&serde_json::from_str(&json?)?)?;
                }
            }
        }
        out.flush()?;
        ensure!(
            is_complete,
            "the database is damaged: what is named above cannot be read. Games exported: {exported}"
        );
        Ok(())
    }
}
