//! A game cut down to what the explorer needs.

use uttt_core::{Cell, GameResult, Position, Record, Variant};

/// What the explorer needs of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameLine<'a> {
    /// Its league.
    pub league: Option<&'a str>,
    /// Who began it, and the other player.
    pub players: [&'a str; 2],
    /// How it ended for the first of those.
    pub result: GameResult,
    /// Its moves, as [`GameLine::encode`] writes them.
    pub moves: &'a [u8],
}

/// A move is its [`Variant::action`], in two bytes, little-endian, where one cannot hold it. This form is stored.
#[inline]
pub(super) fn bytes_per_move(variant: Variant) -> usize {
    if variant.area() > 256 { 2 } else { 1 }
}

#[inline]
pub(super) fn decode(bytes: &[u8]) -> usize {
    bytes.iter().rev().fold(0, |action, &byte| action << 8 | usize::from(byte))
}

impl<'a> GameLine<'a> {
    /// The moves of a record, in few bytes.
    pub fn encode(record: &Record) -> Vec<u8> {
        let bytes = |&cell: &Cell| {
            record.variant.action(cell).to_le_bytes().into_iter().take(bytes_per_move(record.variant))
        };
        record.moves.iter().flat_map(bytes).collect()
    }

    /// The line of a record with these encoded `moves`, unless it has no result, no move or a start of its own.
    pub fn of(record: &'a Record, moves: &'a [u8]) -> Option<Self> {
        let empty = Position::new(record.variant, record.starter);
        let is_empty = |notation: &String| {
            Position::start(record.variant, Some(notation), Some(record.starter)) == Ok(empty)
        };
        let line = Self {
            league: record.league.as_deref(),
            players: [record.starter, record.starter.opponent()].map(|seat| record.players[seat].as_str()),
            result: record.result_for(record.starter)?,
            moves,
        };
        (!moves.is_empty() && record.position.as_ref().is_none_or(is_empty)).then_some(line)
    }
}
