//! The variants with no small boards.

use uttt_core::{Cell, Game};

use super::diagram::Diagram;
use crate::style::{DIM, PLAYABLE};

/// A 3×3 board with ruled lines. An empty square shows the key that plays it, but in `odds-evens`, whose marks are numbers
/// too, the keys stand beside the board.
pub(super) fn three_by_three(diagram: &Diagram<'_>) -> Vec<String> {
    let style = diagram.style;
    let line = diagram.position.line();
    let numbered = diagram.position.as_odds_evens();
    let digits = |number: u32| number.to_string().len();
    let widest = numbered.map_or(0, |game| digits(game.next_number()).max(2)) + 3;
    let key = |cell: Cell| match diagram.position.check(cell) {
        Ok(()) if diagram.open && diagram.has_keys => {
            style.paint(PLAYABLE, format_args!(" {} ", cell.y * 3 + cell.x + 1))
        }
        _ => diagram.dot(),
    };
    let square = |cell: Cell| {
        let (text, width) = match (diagram.marked(cell, line.contains(&cell)), numbered) {
            (Some(mark), _) => (mark, numbered.and_then(|game| game.number(cell)).map_or(0, digits) + 3),
            (None, None) if diagram.open => (key(cell), 3),
            (None, _) => (String::new(), 0),
        };
        format!(" {text}{} ", " ".repeat(widest - width))
    };
    let rule = |[left, middle, right]: [&str; 3]| {
        let across = style.pick("-", "─").repeat(widest + 2);
        let [left, middle, right] = style.pick(["+"; 3], [left, middle, right]);
        style.paint(DIM, format_args!("  {left}{across}{middle}{across}{middle}{across}{right}"))
    };
    let row = |y: u8| {
        let cells = [0, 1, 2].map(|x| Cell::new(x, y));
        let side = style.paint(DIM, style.pick("|", "│"));
        let keys = if numbered.is_some() && diagram.open && diagram.has_keys {
            cells.map(key).concat()
        } else {
            String::new()
        };
        format!("  {side}{}{side}   {keys}", cells.map(square).join(&side))
    };
    let between = || rule(["├", "┼", "┤"]);
    vec![rule(["┌", "┬", "┐"]), row(0), between(), row(1), between(), row(2), rule(["└", "┴", "┘"])]
}

/// A board with coordinates and no ruled lines, so that 19×19 fits a terminal of 80×24.
pub(super) fn grid(diagram: &Diagram<'_>) -> Vec<String> {
    let style = diagram.style;
    let variant = diagram.position.variant();
    let line = diagram.position.line();
    let empty = if diagram.open { style.paint(PLAYABLE, style.pick(" . ", " · ")) } else { diagram.dot() };
    let columns: String = (0..variant.width()).map(|x| format!("{x:>2} ")).collect();
    let rows = (0..variant.height()).map(|y| {
        let cells = (0..variant.width()).map(|x| Cell::new(x, y));
        let marks =
            cells.map(|cell| diagram.marked(cell, line.contains(&cell)).unwrap_or_else(|| empty.clone()));
        style.paint(DIM, format_args!("{y:>3} ")) + &marks.collect::<String>()
    });
    std::iter::once(style.paint(DIM, format_args!("y\\x {columns}"))).chain(rows).collect()
}
