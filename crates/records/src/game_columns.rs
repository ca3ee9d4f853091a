//! Games as CSV.

use uttt_core::{Player, Record};

use crate::csv::{Cell, Column};

/// The columns of a table with a game in each row.
pub const GAME_COLUMNS: [Column<Record>; 16] = [
    ("id", |game| Cell::name(&game.id)),
    ("started_at", |game| Cell::text(&game.started_at)),
    ("variant", |game| Cell::plain(game.variant)),
    ("room", |game| Cell::name(&game.room)),
    ("player1", |game| Cell::name(&game.players[Player::X])),
    ("player2", |game| Cell::name(&game.players[Player::O])),
    ("starter", |game| Cell::plain(game.starter.number())),
    ("winner", |game| Cell::optional(game.winner.map(u8::from), Cell::plain)),
    ("reason", |game| Cell::plain(game.reason)),
    ("rated", |game| Cell::plain(game.rated)),
    ("move_ms", |game| Cell::plain(game.move_ms)),
    ("position", |game| Cell::optional(game.position.as_deref(), Cell::text)),
    ("moves", |game| spaced(&game.moves)),
    ("times_ms", |game| spaced(&game.times_ms)),
    ("bank_ms", |game| Cell::plain(game.bank_ms)),
    ("increment_ms", |game| Cell::plain(game.increment_ms)),
];

fn spaced(items: &[impl ToString]) -> Cell {
    Cell::plain(items.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "))
}
