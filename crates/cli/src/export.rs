//! `uttt export`: the stored games as records or as a table.

use std::io::{self, BufWriter, Write};

use arena::csv_text;
use server::DbArgs;
use uttt_core::{Player, Record};

#[derive(clap::Args)]
pub struct Export {
    #[command(flatten)]
    db: DbArgs,
    /// A record to a line, or a table for a spreadsheet
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Jsonl,
    Csv,
}

type Cell = fn(&Record) -> String;

const COLUMNS: [(&str, Cell); 14] = [
    ("id", |game| game.id.clone()),
    ("started_at", |game| game.started_at.clone()),
    ("variant", |game| game.variant.to_string()),
    ("room", |game| game.room.clone()),
    ("player1", |game| game.players[Player::X].clone()),
    ("player2", |game| game.players[Player::O].clone()),
    ("starter", |game| game.starter.number().to_string()),
    ("winner", |game| game.winner.map(|winner| u8::from(winner).to_string()).unwrap_or_default()),
    ("reason", |game| game.reason.to_string()),
    ("rated", |game| game.rated.to_string()),
    ("move_ms", |game| game.move_ms.to_string()),
    ("position", |game| game.position.clone().unwrap_or_default()),
    ("moves", |game| spaced(&game.moves)),
    ("times_ms", |game| spaced(&game.times_ms)),
];

fn spaced(items: &[impl ToString]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

impl Export {
    pub fn run(self) -> anyhow::Result<()> {
        let (games, mut out) = (server::stored_games(&self.db.path()?)?, BufWriter::new(io::stdout().lock()));
        match self.format {
            Format::Jsonl => {
                for json in games {
                    writeln!(out, "{}", json?)?;
                }
            }
            Format::Csv => {
                let mut table = csv::Writer::from_writer(&mut out);
                table.write_record(COLUMNS.map(|(name, _)| name)).map_err(io_error)?;
                for json in games {
                    let game = serde_json::from_str(&json?)?;
                    table.write_record(COLUMNS.map(|(_, cell)| csv_text(&cell(&game)))).map_err(io_error)?;
                }
                table.flush()?;
            }
        }
        Ok(out.flush()?)
    }
}

/// Unwrapped, so that a closed pipe is still known for one.
fn io_error(error: csv::Error) -> anyhow::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error.into(),
        other => anyhow::anyhow!("cannot write the table: {other:?}"),
    }
}
