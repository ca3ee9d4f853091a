//! The opening of each round: random moves, a balanced opening, or a line of the user's file.

use std::{fs::File, io::Read, path::Path};

use engine::book::balanced_openings;
use uttt_core::{Cell, Player, Position, Scoresheet, StableRng, Variant, stable_hash};

use crate::error::OpeningsError;

const MAX_FILE_MB: u64 = 16;

/// In place of a file, this names the set that comes with the engine.
const BALANCED: &str = "balanced";

/// The seed that keeps the file's own order, which is the one when no flag sets it.
const IN_ORDER: u64 = 1;

/// The openings of a file, which are known to be legal.
pub struct OpeningList {
    start: Position,
    lines: Vec<Box<[Cell]>>,
}

fn read_file(path: &Path) -> Result<Vec<u8>, OpeningsError> {
    if !path.try_exists()? {
        return Err(OpeningsError::Missing);
    }
    let mut bytes = Vec::new();
    let length = File::open(path)?.take((MAX_FILE_MB << 20) + 1).read_to_end(&mut bytes)?;
    if length as u64 > MAX_FILE_MB << 20 { Err(OpeningsError::TooLarge(MAX_FILE_MB)) } else { Ok(bytes) }
}

impl OpeningList {
    /// Reads one opening from each line that is neither empty nor a comment. Another `seed` gives another order.
    pub(crate) fn read(path: &Path, variant: Variant, seed: u64) -> Result<Self, OpeningsError> {
        // The user's own file of that name comes first.
        let mut list = if path.as_os_str().eq_ignore_ascii_case(BALANCED) && !path.is_file() {
            Self::parse(balanced_openings(variant).ok_or(OpeningsError::NoneBalanced(variant))?, variant)?
        } else {
            Self::parse(&records::decode(&read_file(path)?), variant)?
        };
        if seed != IN_ORDER {
            let mut rng = StableRng::new(seed);
            for last in (1..list.lines.len()).rev() {
                list.lines.swap(last, rng.below(last + 1));
            }
        }
        Ok(list)
    }

    /// The openings in the text of such a file, in its order.
    pub fn parse(text: &str, variant: Variant) -> Result<Self, OpeningsError> {
        let start = Position::new(variant, Player::X);
        let mut lines = Vec::new();
        for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
            // Shells and spreadsheets put quotes around moves, and spreadsheets their separators between and after them.
            let moves = line
                .split('#')
                .next()
                .unwrap_or_default()
                .replace("\",\"", " ")
                .replace(['"', '\'', ';'], " ");
            let moves = moves.trim_end_matches(|it: char| it == ',' || it.is_whitespace());
            let cells = Cell::parse_list(moves).map_err(|why| OpeningsError::NoCell(number, why))?;
            let mut sheet = Scoresheet::new(start);
            for (ply, &cell) in (1..).zip(&cells) {
                sheet.play(cell).map_err(|why| OpeningsError::Illegal(number, ply, why))?;
            }
            if sheet.result().is_some() {
                return Err(OpeningsError::GameOver(number));
            }
            if !cells.is_empty() {
                lines.push(cells.into());
            }
        }
        if lines.is_empty() { Err(OpeningsError::Empty) } else { Ok(Self { start, lines }) }
    }

    /// The opening of a round, from 0. After the last they repeat.
    pub fn get(&self, round: u64) -> Scoresheet {
        let mut sheet = Scoresheet::new(self.start);
        for &cell in &self.lines[(round % self.lines.len() as u64) as usize] {
            sheet.play(cell).expect("it was checked when it was read");
        }
        sheet
    }

    /// Differs between two lists.
    pub(crate) fn hash(&self) -> u64 {
        stable_hash(
            self.lines.iter().map(|line| line.iter().flat_map(|cell| [cell.x, cell.y]).collect::<Vec<_>>()),
        )
    }
}

/// Where a run's openings come from.
pub(crate) enum Openings<'a> {
    Random(engine::Openings),
    Listed(&'a OpeningList),
}

impl Openings<'_> {
    pub fn get(&mut self, round: u64) -> Scoresheet {
        match self {
            Self::Random(openings) => openings.get(round),
            Self::Listed(list) => list.get(round),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<u64, String> {
        OpeningList::parse(text, Variant::Classic).map(|list| list.hash()).map_err(|error| error.to_string())
    }

    #[test]
    fn a_file_as_people_save_it_has_the_openings_of_a_clean_one() {
        let clean = parse("1,1 0,0\n2,0\n").unwrap();
        for text in [
            "# mine\r\n\r\n 1, 1\t0,0  # the centre\r\n2,0",
            "\"1,1 0,0\",,\n,,\n\"2,0\",,\n",
            "\"1,1\",\"0,0\"\n\"2,0\",\n",
            "1,1;0,0\r2,0;\r",
        ] {
            assert_eq!(parse(text), Ok(clean), "{text:?}");
        }
        assert_ne!(parse("1,1\n0,0 2,0\n"), Ok(clean));
    }

    #[test]
    fn a_bad_line_is_refused_with_its_number() {
        for (text, says) in [
            ("1,1\r\n\r\n0,0 0,0\r\n", "line 3, move 2: "),
            ("Openings\n1,1\n", "line 1: \"Openings\" is not a cell"),
            ("1,1\n0,0 0,1 1,0 1,1 2,0\n", "line 2: these moves end the game"),
            ("# none\n", "no opening"),
        ] {
            assert!(parse(text).unwrap_err().contains(says), "{:?}", parse(text));
        }
    }
}
