//! The values of the first moves, from long searches, and the balanced openings that those found. `train book` makes both.
//!
//! A book's first line is `uttt-book 1`. Each other has four fields between semicolons: the moves that lead to a position,
//! the iterations of search behind it, the value of each legal move in reading order and in thousandths, and the best line.

use std::{collections::HashMap, sync::OnceLock};

use uttt_core::{Cell, Game, Player, Position, Variant};

use crate::{Value, findings::Analysis, net::embedded_index, symmetry::unmirrored};

const HEADER: &str = "uttt-book 1\n";

static BOOKS: [&str; 2] =
    [include_str!("../book/ultimate.book"), include_str!("../book/ultimate-count.book")];
static BALANCED: [&str; 2] =
    [include_str!("../book/ultimate-balanced.txt"), include_str!("../book/ultimate-count-balanced.txt")];

/// What is known of one position.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// How long it was searched.
    pub iterations: u64,
    /// What was found.
    pub analysis: Analysis,
}

/// Openings in which neither side stands better, one on each line, if the variant has a book.
pub fn balanced_openings(variant: Variant) -> Option<&'static str> {
    embedded_index(variant).map(|index| BALANCED[index])
}

/// The book's view of a position, if it has one.
pub fn analysis(position: &Position) -> Option<Analysis> {
    entry(position).map(|entry| entry.analysis)
}

pub(crate) fn entry(position: &Position) -> Option<Entry> {
    static READ: [OnceLock<HashMap<Position, &str>>; 2] = [const { OnceLock::new() }; 2];
    let index = embedded_index(position.variant())?;
    let book = READ[index]
        .get_or_init(|| positions(position.variant(), BOOKS[index]).expect("the books are tested"));
    let (image, fields) = (0..8).find_map(|image| Some((image, book.get(&position.mirrored(image))?)))?;
    let Entry { iterations, analysis: Analysis { value, moves, line } } =
        read_entry(&position.mirrored(image), fields)?;
    let own = |cell| unmirrored(position, cell, image);
    let mut moves: Vec<_> = moves.into_iter().map(|(cell, value)| (own(cell), value)).collect();
    moves.sort_by_key(|(cell, _)| (cell.y, cell.x));
    Some(Entry { iterations, analysis: Analysis { value, moves, line: line.into_iter().map(own).collect() } })
}

/// Each position of a book, with either player beginning, and the rest of its line.
fn positions(variant: Variant, text: &str) -> Option<HashMap<Position, &str>> {
    let mut positions = HashMap::new();
    for line in text.lines().skip(1) {
        let (moves, rest) = line.split_once(';')?;
        let moves = Cell::parse_list(moves).ok()?;
        for starter in Player::BOTH {
            let mut position = Position::new(variant, starter);
            moves.iter().try_for_each(|&cell| position.play(cell)).ok()?;
            positions.insert(position, rest);
        }
    }
    Some(positions)
}

fn read_entry(position: &Position, fields: &str) -> Option<Entry> {
    let [iterations, values, line] = fields.split(';').collect::<Vec<_>>().try_into().ok()?;
    let value = |text: &str| Some(Value::Estimate(f32::from(text.parse::<i16>().ok()?) / 1000.0));
    let moves: Vec<_> =
        position.moves().zip(values.split(' ').map(value).collect::<Option<Vec<_>>>()?).collect();
    let value = Value::best_of(moves.iter().map(|&(_, value)| value));
    let analysis = Analysis { value, moves, line: Cell::parse_list(line).ok()? };
    Some(Entry { iterations: iterations.parse().ok()?, analysis })
}

/// Moves as a book or a file of openings has them.
pub fn write_moves(moves: &[Cell]) -> String {
    moves.iter().map(Cell::to_string).collect::<Vec<_>>().join(" ")
}

/// The text of a book with these entries, each after the moves that lead to it.
pub fn write<'a>(entries: impl IntoIterator<Item = (&'a [Cell], &'a Entry)>) -> String {
    let line = |(moves, Entry { iterations, analysis }): (&[Cell], &Entry)| {
        let thousandths =
            |(_, value): &(Cell, Value)| ((1000.0 * value.expected()).round() as i16).to_string();
        let values = analysis.moves.iter().map(thousandths).collect::<Vec<_>>().join(" ");
        format!("{};{iterations};{values};{}\n", write_moves(moves), write_moves(&analysis.line))
    };
    std::iter::once(HEADER.to_owned()).chain(entries.into_iter().map(line)).collect()
}
