//! The server and its store.

use std::io::{self, BufWriter, Write};

use server::{DbArgs, ListenArgs, ServeArgs};
use uttt_core::{Player, Record};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run the game server and its page
    Serve(ServeArgs),
    /// Print the stored games, oldest first
    Export {
        #[command(flatten)]
        db: DbArgs,
        /// A record to a line, or a table for a spreadsheet
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Exit with 0 if the server on this machine is well
    Health(ListenArgs),
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Jsonl,
    Csv,
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Serve(args) => server::run(&args),
            Self::Health(listen) => server::health(&listen),
            Self::Export { db, format } => export(&db, format),
        }
    }
}

const COLUMNS: [&str; 14] = [
    "id",
    "started_at",
    "variant",
    "room",
    "player1",
    "player2",
    "starter",
    "winner",
    "reason",
    "rated",
    "move_ms",
    "position",
    "moves",
    "times_ms",
];

fn export(db: &DbArgs, format: Format) -> anyhow::Result<()> {
    let (path, mut out) = (db.path()?, BufWriter::new(io::stdout().lock()));
    // Nothing is printed before the database has opened.
    let mut header =
        matches!(format, Format::Csv).then(|| csv_line(COLUMNS.map(String::from))).transpose()?;
    server::for_each_game(&path, |json| -> anyhow::Result<()> {
        out.write_all(&header.take().unwrap_or_default())?;
        match format {
            Format::Jsonl => writeln!(out, "{json}")?,
            Format::Csv => out.write_all(&csv_line(row(&serde_json::from_str(json)?))?)?,
        }
        Ok(())
    })?;
    out.write_all(&header.unwrap_or_default())?;
    Ok(out.flush()?)
}

fn row(record: &Record) -> [String; 14] {
    fn spaced(items: &[impl ToString]) -> String {
        items.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
    }
    [
        record.id.clone(),
        record.started_at.clone(),
        record.variant.to_string(),
        as_text(&record.room),
        as_text(&record.players[Player::X]),
        as_text(&record.players[Player::O]),
        record.starter.number().to_string(),
        record.winner.map(|winner| u8::from(winner).to_string()).unwrap_or_default(),
        record.reason.to_string(),
        record.rated.to_string(),
        record.move_ms.to_string(),
        record.position.clone().unwrap_or_default(),
        spaced(&record.moves),
        spaced(&record.times_ms),
    ]
}

fn as_text(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}") } else { text.to_owned() }
}

fn csv_line(cells: [String; 14]) -> anyhow::Result<Vec<u8>> {
    let mut line = csv::Writer::from_writer(Vec::new());
    line.write_record(cells)?;
    Ok(line.into_inner()?)
}
