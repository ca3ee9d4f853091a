//! Games as CSV.

use std::io::{self, Write};

use arena::csv_text;
use uttt_core::{Player, Record};

use crate::spreadsheet::{BYTE_ORDER_MARK, name_cell, write_line};

type Cell = fn(&Record) -> String;

/// New columns go at the end, since scripts may count them.
const COLUMNS: [(&str, Cell); 16] = [
    ("id", |game| name_cell(&game.id)),
    ("started_at", |game| game.started_at.clone()),
    ("variant", |game| game.variant.to_string()),
    ("room", |game| name_cell(&game.room)),
    ("player1", |game| name_cell(&game.players[Player::X])),
    ("player2", |game| name_cell(&game.players[Player::O])),
    ("starter", |game| game.starter.number().to_string()),
    ("winner", |game| game.winner.map(|winner| u8::from(winner).to_string()).unwrap_or_default()),
    ("reason", |game| game.reason.to_string()),
    ("rated", |game| game.rated.to_string()),
    ("move_ms", |game| game.move_ms.to_string()),
    ("position", |game| game.position.clone().unwrap_or_default()),
    ("moves", |game| spaced(&game.moves)),
    ("times_ms", |game| spaced(&game.times_ms)),
    ("bank_ms", |game| game.bank_ms.to_string()),
    ("increment_ms", |game| game.increment_ms.to_string()),
];

pub fn write_header(out: &mut impl Write) -> io::Result<()> {
    out.write_all(BYTE_ORDER_MARK)?;
    write_line(out, COLUMNS.map(|(name, _)| name.into()))
}

pub fn write_row(out: &mut impl Write, game: &Record) -> io::Result<()> {
    write_line(out, COLUMNS.map(|(_, cell)| csv_text(&cell(game))))
}

fn spaced(items: &[impl ToString]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}
