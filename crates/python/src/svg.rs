//! A position as a picture, for notebooks. The colours are those of the page's light theme.

use std::fmt::{self, Display, Formatter};

use uttt_core::{Board, Cell, Game, Outcome, Player, Ultimate};

use crate::line::Line;

const MARK_COLOURS: [&str; 2] = ["#c93a20", "#1565c0"];
const PLAYABLE: &str = "#fff0b8";
const LAST_MOVE: &str = "#e4e0d4";
const INK: &str = "#1f2430";

/// Who is to move, or how the game ended.
pub fn caption(line: &Line) -> String {
    match line.outcome() {
        None => format!("{} to move", line.position().to_move()),
        Some(Outcome::Win(player)) => format!("{player} has won"),
        Some(Outcome::Draw) => "A draw".into(),
    }
}

/// Its unit is a tenth of a cell.
pub struct Picture<'a>(pub &'a Line);

impl Display for Picture<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let position = self.0.position();
        let variant = position.variant();
        let [width, height] = [variant.width(), variant.height()].map(|cells| 10 * u32::from(cells));
        let [frame_width, frame_height] = [width + 10, height + 18];
        let scale = (400 / width.max(height)).clamp(3, 5);
        write!(
            f,
            r##"<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{}" viewBox="-8 -8 {frame_width} {frame_height}" font-family="sans-serif" font-size="4" text-anchor="middle" stroke-linecap="round" fill="{INK}"><title>{position}</title><rect x="-8" y="-8" width="100%" height="100%" fill="#fffefb"/>"##,
            frame_width * scale
        )?;
        let shaded = self.0.moves().map(|cell| (cell, PLAYABLE));
        for (cell, colour) in shaded.chain(self.0.last_move().map(|cell| (cell, LAST_MOVE))) {
            let [x, y] = centre(cell).map(|middle| middle - 5);
            write!(f, r#"<rect x="{x}" y="{y}" width="10" height="10" fill="{colour}"/>"#)?;
        }
        grid(f, [width, height], 10, r##"stroke="#b3ab99" stroke-width=".25""##)?;
        for column in 0..variant.width() {
            write!(f, r#"<text x="{}" y="-2">{column}</text>"#, centre(Cell::new(column, 0))[0])?;
        }
        for row in 0..variant.height() {
            write!(f, r#"<text x="-4" y="{}">{row}</text>"#, centre(Cell::new(0, row))[1] + 1)?;
            (0..variant.width()).try_for_each(|column| self.cell(f, Cell::new(column, row)))?;
        }
        if let Some(game) = position.as_ultimate() {
            small_boards(f, game)?;
        }
        if let [first, .., last] = position.line()[..] {
            let [[x1, y1], [x2, y2]] = [first, last].map(centre);
            write!(f, r#"<path d="M{x1} {y1}L{x2} {y2}" stroke="{INK}" opacity=".7"/>"#)?;
        }
        write!(f, r#"<text x="{}" y="{}">{}</text></svg>"#, width / 2, height + 7, caption(self.0))
    }
}

impl Picture<'_> {
    fn cell(&self, f: &mut Formatter<'_>, cell: Cell) -> fmt::Result {
        let position = self.0.position();
        let Some(player) = position.mark(cell) else { return Ok(()) };
        let Some(number) = position.as_odds_evens().and_then(|game| game.number(cell)) else {
            return mark(f, player, cell, 1);
        };
        let [x, y] = centre(cell);
        let colour = MARK_COLOURS[player.index()];
        write!(f, r#"<text x="{x}" y="{}" font-size="5.5" fill="{colour}">{number}</text>"#, y + 2)
    }
}

fn centre(cell: Cell) -> [u32; 2] {
    [cell.x, cell.y].map(|index| 10 * u32::from(index) + 5)
}

fn grid(f: &mut Formatter<'_>, [width, height]: [u32; 2], step: usize, style: &str) -> fmt::Result {
    write!(f, r#"<path {style} d=""#)?;
    (0..=width).step_by(step).try_for_each(|x| write!(f, "M{x} 0V{height}"))?;
    (0..=height).step_by(step).try_for_each(|y| write!(f, "M0 {y}H{width}"))?;
    write!(f, r#""/>"#)
}

fn small_boards(f: &mut Formatter<'_>, game: &Ultimate) -> fmt::Result {
    for board in Board::ALL {
        let Some(outcome) = game.board_outcome(board) else { continue };
        let [x, y] = centre(board.centre()).map(|middle| middle - 15);
        write!(f, r##"<rect x="{x}" y="{y}" width="30" height="30" fill="#f4f1ea" opacity=".75"/>"##)?;
        outcome.winner().map_or(Ok(()), |player| mark(f, player, board.centre(), 3))?;
    }
    grid(f, [90, 90], 30, &format!(r#"stroke="{INK}" stroke-width=".7""#))
}

fn mark(f: &mut Formatter<'_>, player: Player, cell: Cell, scale: u32) -> fmt::Result {
    let [x, y] = centre(cell);
    let shape = [r#"path d="M-2.7-2.7 2.7 2.7M2.7-2.7-2.7 2.7""#, r#"circle r="3""#][player.index()];
    let colour = MARK_COLOURS[player.index()];
    write!(f, r#"<{shape} transform="translate({x} {y}) scale({scale})" fill="none" stroke="{colour}"/>"#)
}
