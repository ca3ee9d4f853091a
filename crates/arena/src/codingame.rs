//! The CodinGame protocol, from both ends. A cell is `row col`, the other way round from everywhere else.

use std::{
    fmt,
    io::{self, BufRead, Read, Write},
};

use engine::{Bot, Budget, Limits, Spec};
use protocol::View;
use uttt_core::{Cell, Game, Player, Position, Variant, stable_hash, text::truncate};

use crate::error::Error;

/// The longest line that either end reads.
pub(crate) const MAX_LINE_BYTES: u64 = 16 * 1024;

/// Refuses a variant that the protocol cannot carry.
pub(crate) fn check_variant(variant: Variant) -> Result<(), String> {
    match variant {
        Variant::UltimateSender => {
            Err(format!("the CodinGame protocol tells of one action a turn, and {variant} can have two"))
        }
        Variant::Ultimate
        | Variant::UltimateCount
        | Variant::Classic
        | Variant::Grid(_)
        | Variant::OddsEvens => Ok(()),
    }
}

fn format_cell(cell: Cell) -> String {
    format!("{} {}\n", cell.y, cell.x)
}

/// What a bot reads for one turn. With a `shuffle_seed`, the order of the moves follows from it and the turn.
pub(crate) fn prompt(view: &View, shuffle_seed: Option<u64>) -> String {
    let last = view.last_move.map_or("-1 -1\n".into(), format_cell);
    let mut moves: Vec<String> = view.valid_actions.iter().copied().map(format_cell).collect();
    if let Some(seed) = shuffle_seed {
        moves.sort_by_cached_key(|listed| {
            stable_hash([&seed.to_le_bytes(), last.as_bytes(), listed.as_bytes()])
        });
    }
    format!("{last}{}\n{}", moves.len(), moves.concat())
}

/// Output that the arena accepts and CodinGame's referee does not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Quirk {
    BlankLine,
    /// An answer, and what is odd about it.
    Answer(String, &'static str),
}

impl Quirk {
    /// `line` must be an answer that [`parse_answer`] accepts.
    pub fn of(line: &str) -> Option<Self> {
        let line = line.trim_end_matches(['\r', '\n']);
        let words: Vec<&str> = line.split_whitespace().collect();
        let is_plain = |number: &&str| *number == "0" || !number.starts_with(['+', '-', '0']);
        let oddity = if line.starts_with(char::is_whitespace) {
            "a leading space"
        } else if words.len() == 2 && line.ends_with(char::is_whitespace) {
            "a trailing space"
        } else if !words.iter().take(2).all(is_plain) {
            "a sign or a leading zero"
        } else if !line.starts_with(&words.get(..2)?.join(" ")) {
            "more than one plain space between the numbers"
        } else {
            return None;
        };
        Some(Self::Answer(truncate(line, 60), oddity))
    }
}

impl fmt::Display for Quirk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BlankLine => f.write_str("a blank line"),
            Self::Answer(line, oddity) => write!(f, "{line:?}, with {oddity}"),
        }
    }
}

/// Whether `line` is two numbers and nothing else.
pub(crate) fn is_bare_move(line: &str) -> bool {
    parse_numbers(line).is_some() && line.split_whitespace().count() == 2
}

/// The row and the column that start `line`.
fn parse_numbers(line: &str) -> Option<(i64, i64)> {
    let mut words = line.split_whitespace();
    Some((words.next()?.parse().ok()?, words.next()?.parse().ok()?))
}

fn cell((row, column): (i64, i64)) -> Option<Cell> {
    Some(Cell::new(column.try_into().ok()?, row.try_into().ok()?))
}

/// The move in a bot's `line`, or what is wrong with it in the protocol's own terms.
pub(crate) fn parse_answer(line: &str, legal: &[Cell]) -> Result<Cell, String> {
    let wrote = format!("wrote {:?}", truncate(line.trim(), 60));
    let Some((row, column)) = parse_numbers(line) else {
        return Err(format!(
            "{wrote}, which is not a move: write two whole numbers, `row col`, and send anything else to standard error"
        ));
    };
    let legal_cell = |numbers| cell(numbers).filter(|cell| legal.contains(cell));
    legal_cell((row, column)).ok_or_else(|| {
        let hint = if legal_cell((column, row)).is_some() {
            " Did you swap x and y? The row comes first."
        } else {
            ""
        };
        format!("{wrote}, an illegal move: row {row}, column {column} was not among those listed.{hint}")
    })
}

/// The message that follows the move in an answer.
pub(crate) fn message(line: &str) -> Option<&str> {
    fn after_word(text: &str) -> Option<&str> {
        Some(text.trim_start().split_once(char::is_whitespace)?.1)
    }
    Some(after_word(after_word(line)?)?.trim()).filter(|message| !message.is_empty())
}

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
    /// `spec`, ready for one game of `variant`.
    pub fn new(spec: &Spec, variant: Variant, seed: u64) -> Result<Self, Error> {
        check_variant(variant).map_err(Error::Usage)?;
        let bot =
            spec.build(variant, seed, Limits::default()).map_err(|error| Error::Usage(error.to_string()))?;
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
    fn the_row_comes_first_at_both_ends() {
        let last = Cell::new(5, 3);
        let view = View::new(&Position::new(Variant::Ultimate, Player::X).after(last), Some(last));
        let prompt = prompt(&view, None);
        assert!(prompt.starts_with("3 5\n9\n0 6\n0 7\n"), "{prompt}");

        let mut output = Vec::new();
        StdioPlayer::new(&"first".parse().unwrap(), Variant::Ultimate, 0)
            .unwrap()
            .play(prompt.as_bytes(), &mut output)
            .unwrap();
        assert_eq!(output, b"0 6\n");
        assert_eq!(parse_answer("1 6 good luck\r\n", &view.valid_actions), Ok(Cell::new(6, 1)));
        assert_eq!(
            ["1 6 good  luck\r\n", " 1  6\t2 \n", "1 6 \n", "1 6"].map(message),
            [Some("good  luck"), Some("2"), None, None]
        );
        assert!(parse_answer("6 1", &view.valid_actions).unwrap_err().contains("swap"));
        assert!(parse_answer("thinking", &view.valid_actions).unwrap_err().contains("standard error"));
    }

    #[test]
    fn a_seed_shuffles_the_listed_moves_and_keeps_them_all() {
        let view = View::new(&Position::new(Variant::Ultimate, Player::X), None);
        let prompts = [None, Some(1), Some(1), Some(2)].map(|seed| prompt(&view, seed));
        assert!(prompts[0] != prompts[1] && prompts[1] == prompts[2] && prompts[2] != prompts[3]);
        let sorted =
            |prompt: &String| prompt.lines().map(String::from).collect::<std::collections::BTreeSet<_>>();
        assert!(
            prompts
                .iter()
                .all(|prompt| prompt.starts_with("-1 -1\n81\n") && sorted(prompt) == sorted(&prompts[0]))
        );
    }

    #[test]
    fn answers_that_codingame_refuses_are_told_from_those_it_takes() {
        for (line, oddity) in [
            (" 1 2\n", "leading space"),
            ("1 2 \n", "trailing space"),
            ("+1 2\n", "sign"),
            ("1 -0\n", "sign"),
            ("1 02\n", "leading zero"),
            ("1  2\n", "between"),
            ("1\t2\n", "between"),
        ] {
            assert!(Quirk::of(line).unwrap().to_string().contains(oddity), "{line:?}");
        }
        assert_eq!(["0 0\n", "1 2\r\n", "10 2 good  luck \n"].map(Quirk::of), [None, None, None]);
    }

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
