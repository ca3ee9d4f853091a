//! The `state` message, which is most of what the server sends, and a fast way to write it.

use std::sync::Arc;

use protocol::{ServerMessage, State, View};
use uttt_core::{Board, Cell, Game, Outcome, Player, Position, Seats, Ultimate};

/// All that a `state` says, without the lists that spell the position out.
#[derive(Clone, Debug)]
pub struct GameState {
    pub position: Position,
    pub last_move: Option<Cell>,
    pub turn: u64,
    pub record_id: Arc<str>,
    pub time_left_ms: Option<u32>,
    /// The banks, and the increment.
    pub banks_ms: Option<(Seats<u32>, u32)>,
    /// The game so far, for a player who has not been told all of it.
    pub moves: Option<Box<[Cell]>>,
}

impl GameState {
    pub fn to_message(&self) -> ServerMessage {
        let (banks_ms, increment_ms) = self.banks_ms.unzip();
        ServerMessage::State(State {
            view: View::new(&self.position, self.last_move),
            turn: Some(self.turn),
            game_id: Some(self.record_id.to_string()),
            time_left_ms: self.time_left_ms,
            banks_ms,
            increment_ms,
            moves: self.moves.as_deref().map(Vec::from),
        })
    }

    /// The JSON of [`to_message`](Self::to_message). Building and serialising that takes half of the server's
    /// instructions for a move, so the ultimate variants have it written directly.
    pub fn to_json(&self) -> serde_json::Result<Vec<u8>> {
        let Some(game) = self.position.as_ultimate().filter(|game| !game.is_picking()) else {
            return serde_json::to_vec(&self.to_message());
        };
        let mut json = Vec::with_capacity(MAX_FIXED_BYTES + CELL_BYTES * game.moves().len());
        write_view(&mut json, game);
        let out = &mut json;
        write_field(out, br#","variant":"#, &game.variant())?;
        write_field(out, br#","last_move":"#, &self.last_move)?;
        write_field(out, br#","turn":"#, &self.turn)?;
        write_field(out, br#","game_id":"#, &*self.record_id)?;
        write_field(out, br#","time_left_ms":"#, &self.time_left_ms)?;
        if let Some((banks_ms, increment_ms)) = &self.banks_ms {
            write_field(out, br#","banks_ms":"#, banks_ms)?;
            write_field(out, br#","increment_ms":"#, increment_ms)?;
        }
        if let Some(moves) = &self.moves {
            write_field(out, br#","moves":"#, moves)?;
        }
        json.push(b'}');
        Ok(json)
    }
}

/// Room for the usual message apart from its moves, and for each move.
const MAX_FIXED_BYTES: usize = 512;
const CELL_BYTES: usize = "[0,0],".len();

fn write_field(
    json: &mut Vec<u8>,
    key: &[u8],
    value: &(impl serde::Serialize + ?Sized),
) -> serde_json::Result<()> {
    json.extend_from_slice(key);
    serde_json::to_writer(json, value)
}

/// Writes up to the end of `valid_actions`. Every number there has one digit.
fn write_view(json: &mut Vec<u8>, game: &Ultimate) {
    json.extend_from_slice(br#"{"type":"state","current_turn":"#);
    json.push(b'0' + game.to_move().number());

    json.extend_from_slice(br#","board":"#);
    write_grid::<9>(json, |x, y| game.mark(Cell::new(x, y)).map_or(0, Player::number));
    json.extend_from_slice(br#","macro_board":"#);
    write_grid::<3>(json, |x, y| match game.board_outcome(Board::ALL[usize::from(y * 3 + x)]) {
        None => 0,
        Some(Outcome::Win(player)) => player.number(),
        Some(Outcome::Draw) => 3,
    });

    json.extend_from_slice(br#","active_macro":"#);
    match game.forced_board() {
        Some(board) => json.extend_from_slice(&pair(board.row(), board.column())),
        None => json.extend_from_slice(b"null"),
    }
    json.extend_from_slice(br#","valid_actions":["#);
    for (index, cell) in game.moves().enumerate() {
        if index > 0 {
            json.push(b',');
        }
        json.extend_from_slice(&pair(cell.x, cell.y));
    }
    json.push(b']');
}

fn pair(first: u8, second: u8) -> [u8; 5] {
    [b'[', b'0' + first, b',', b'0' + second, b']']
}

fn write_grid<const N: usize>(json: &mut Vec<u8>, digit: impl Fn(u8, u8) -> u8) {
    let opener = |index| if index == 0 { b'[' } else { b',' };
    for y in 0..N {
        let row: [_; N] = std::array::from_fn(|x| [opener(x), b'0' + digit(x as u8, y as u8)]);
        json.push(opener(y));
        json.extend_from_slice(row.as_flattened());
        json.push(b']');
    }
    json.push(b']');
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IteratorRandom};
    use uttt_core::{Scoresheet, Variant};

    use super::*;

    #[test]
    fn the_json_is_that_of_the_message_byte_for_byte() {
        let mut rng = StdRng::seed_from_u64(1);
        for &variant in Variant::ALL.iter().cycle().take(20 * Variant::ALL.len()) {
            let mut sheet = Scoresheet::new(Position::new(variant, Player::O));
            loop {
                let state = GameState {
                    position: *sheet.position(),
                    last_move: sheet.moves().last().copied(),
                    turn: rng.random(),
                    record_id: "a \"game\"".into(),
                    time_left_ms: rng.random::<bool>().then(|| rng.random()),
                    banks_ms: rng.random::<bool>().then(|| (Seats::from_fn(|_| rng.random()), rng.random())),
                    moves: rng.random::<bool>().then(|| sheet.moves().into()),
                };
                let json = String::from_utf8(state.to_json().unwrap()).unwrap();
                assert_eq!(json, serde_json::to_string(&state.to_message()).unwrap());
                if sheet.position().moves().choose(&mut rng).is_none_or(|cell| sheet.play(cell).is_err()) {
                    break;
                }
            }
        }
    }
}
