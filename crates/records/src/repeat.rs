//! When one game repeats another.

use uttt_core::{Player, Record, stable_hash};

/// The same for two games exactly if one repeats the other: the same players in the same seats made the same moves
/// from the same start, with the same result. Databases store it, so changing it takes a migration.
pub fn fingerprint(record: &Record) -> i64 {
    let moves: Vec<u8> = record.moves.iter().flat_map(|cell| [cell.x, cell.y]).collect();
    let variant = record.variant.to_string();
    let version = |seat| record.versions.as_ref().map_or("", |versions| &versions[seat]);
    // From the empty board every early forfeit looks alike, and a bot that chose to leave would be let off.
    let is_unique =
        record.opening_plies == Some(0) && record.league.is_some() && !record.reason.is_on_the_board();
    let texts = [
        if is_unique { &record.id } else { "" },
        &variant,
        record.league.as_deref().unwrap_or_default(),
        record.position.as_deref().unwrap_or_default(),
        &record.players[Player::X],
        &record.players[Player::O],
        version(Player::X),
        version(Player::O),
    ];
    let result = [record.starter.number(), record.winner.map_or(3, u8::from)];
    stable_hash(texts.map(str::as_bytes).into_iter().chain([&result[..], &moves])).cast_signed()
}
