//! `uttt stdio`: a built-in player at the bot's end of the protocol.

use std::io::{self, BufRead, Read, Write};

use engine::{Bot, Budget, Limits, Spec};
use uttt_core::{Cell, Game, Player, Position, Variant, text::truncate};

use super::lines::{MAX_LINE_BYTES, cell, format_cell, parse_numbers};
use crate::{entrant::check_for_codingame, error::SpecError};

/// A built-in player that speaks the protocol.
pub struct StdioPlayer {
    bot: Box<dyn Bot>,
    position: Position,
}

fn invalid(why: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, why)
}

/// The next line that is not blank.
fn next_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    loop {
        let mut line = String::new();
        if input.take(MAX_LINE_BYTES).read_line(&mut line)? == 0 {
            return Ok(None);
        }
        if !line.trim().is_empty() {
            return Ok(Some(line));
        }
    }
}

/// Parses `line` with `read`. If that fails, the error says that `what` was expected.
fn expect<T>(line: Option<String>, what: &str, read: impl Fn(&str) -> Option<T>) -> io::Result<T> {
    let line = line.ok_or_else(|| invalid(format!("the input ended before {what}")))?;
    read(line.trim())
        .ok_or_else(|| invalid(format!("expected {what}, but read {:?}", truncate(line.trim(), 60))))
}

impl StdioPlayer {
    /// `spec`, ready for one game of `variant`. Each game has a new process, which would otherwise make its tables on its clock.
    pub fn new(spec: &Spec, variant: Variant, seed: u64) -> Result<Self, SpecError> {
        check_for_codingame(variant)?;
        let bot = spec.build(variant, seed, Limits::default()).map_err(SpecError::BuiltIn)?;
        spec.warm_up(variant);
        Ok(Self { bot, position: Position::new(variant, Player::X) })
    }

    /// Answers each turn until the input ends.
    pub fn play(mut self, mut input: impl BufRead, mut output: impl Write) -> io::Result<()> {
        while let Some(first) = next_line(&mut input)? {
            let read_last = |line: &str| {
                parse_numbers(line)
                    .and_then(|at| if at == (-1, -1) { Some(None) } else { cell(at).map(Some) })
            };
            let last = expect(Some(first), "the opponent's move as `row col`, or `-1 -1`", read_last)?;
            let count: u16 =
                expect(next_line(&mut input)?, "the number of legal moves", |line| line.parse().ok())?;
            let read_move = |_| {
                expect(next_line(&mut input)?, "a legal move as `row col`", |line| cell(parse_numbers(line)?))
            };
            let listed = (0..count).map(read_move).collect::<io::Result<Vec<Cell>>>()?;
            output.write_all(format_cell(self.reply(last, &listed).map_err(invalid)?).as_bytes())?;
            output.flush()?;
        }
        Ok(())
    }

    fn reply(&mut self, last: Option<Cell>, listed: &[Cell]) -> Result<Cell, String> {
        let variant = self.position.variant();
        let mismatch =
            |what: String| format!("{what} in this game of {variant}: does --variant match the referee's?");
        if let Some(cell) = last {
            self.position
                .play(cell)
                .map_err(|_| mismatch(format!("row {}, column {} is not legal", cell.y, cell.x)))?;
        }
        let chosen = match listed {
            &[only] => Some(only).filter(|&cell| self.position.check(cell).is_ok()),
            _ => self.bot.choose(&self.position, &Budget::default()).filter(|cell| listed.contains(cell)),
        };
        let cell = chosen.ok_or_else(|| mismatch("the moves listed are not the legal ones".into()))?;
        self.position.play_unchecked(cell);
        Ok(cell)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bad_input_is_explained() {
        for (input, says) in
            [("hello\n", "\"hello\""), ("-1 -1\n9\n0 0\n", "ended before"), ("8 8\n1\n0 0\n", "--variant")]
        {
            let player = StdioPlayer::new(&"first".parse().unwrap(), Variant::Classic, 0).unwrap();
            let message = player.play(input.as_bytes(), io::sink()).unwrap_err().to_string();
            assert!(message.contains(says), "{message}");
        }
    }
}
