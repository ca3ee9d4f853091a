//! Nine small boards, each in a frame of its own.

use uttt_core::{Board, Game, Outcome, Player, Ultimate};

use super::diagram::Diagram;
use crate::{
    Style,
    style::{BOLD, DIM, PLAYABLE, mark_style},
};

/// The corners clockwise from the top left, then the horizontal and the vertical edge.
fn frame(style: Style, heavy: bool) -> [&'static str; 6] {
    if heavy {
        style.pick(["#"; 6], ["┏", "┓", "┛", "┗", "━", "┃"])
    } else {
        style.pick(["+", "+", "+", "+", "-", "|"], ["┌", "┐", "┘", "└", "─", "│"])
    }
}

#[rustfmt::skip]
fn large(style: Style, outcome: Outcome) -> [&'static str; 3] {
    match outcome {
        Outcome::Win(Player::X) => style.pick(
            [r"\   /", r"  X  ", r"/   \"],
            ["▀▄ ▄▀", "  █  ", "▄▀ ▀▄"],
        ),
        Outcome::Win(Player::O) => style.pick(
            [r"/---\", r"| O |", r"\---/"],
            ["▄▀▀▀▄", "█   █", "▀▄▄▄▀"],
        ),
        Outcome::Draw => style.pick(
            ["=====", "     ", "====="],
            ["▄▄▄▄▄", "     ", "▀▀▀▀▀"],
        ),
    }
}

pub(super) fn lines(diagram: &Diagram<'_>, game: &Ultimate) -> Vec<String> {
    let columns = [0, 3, 6].map(|x| format!("  {x}  {}  {}  ", x + 1, x + 2)).join(" ");
    let mut lines = vec![diagram.style.paint(DIM, format_args!("   {columns}"))];
    for (row, boards) in Board::ALL.chunks(3).enumerate() {
        let drawn: Vec<_> = boards.iter().map(|board| small_board(diagram, game, *board)).collect();
        for line in 0..5 {
            let label = if (1..=3).contains(&line) { (row * 3 + line - 1).to_string() } else { " ".into() };
            let pieces: Vec<_> = drawn.iter().map(|board| board[line].as_str()).collect();
            lines.push(format!(" {} {}", diagram.style.paint(DIM, label), pieces.join(" ")));
        }
    }
    lines
}

fn small_board(diagram: &Diagram<'_>, game: &Ultimate, board: Board) -> [String; 5] {
    let style = diagram.style;
    let outcome = game.board_outcome(board);
    let only = game.forced_board().or(diagram.chosen);
    let playable = diagram.open && outcome.is_none() && only.is_none_or(|only| only == board);
    let in_line = game.line().contains(&board.centre());
    let owner_style = outcome.and_then(Outcome::winner).map_or(BOLD, mark_style);
    let frame_style = match (playable, in_line) {
        (true, _) => PLAYABLE,
        (_, true) => owner_style,
        _ => DIM,
    };
    let [top_left, top_right, bottom_right, bottom_left, across, side] = frame(style, playable || in_line);

    let cell = |index: u8| match diagram.marked(board.cell(index), false) {
        Some(mark) => mark,
        None if !playable || game.is_picking() => diagram.dot(),
        None if only.is_some() && diagram.has_keys => style.paint(PLAYABLE, format_args!(" {} ", index + 1)),
        // With several boards to choose from, the number to type first is the board's.
        None => style.paint(PLAYABLE, style.pick(" _ ", " • ")),
    };
    let row = |row: u8| {
        let inside = match outcome {
            Some(outcome) => {
                style.paint(owner_style, format_args!("  {}  ", large(style, outcome)[usize::from(row)]))
            }
            None => (row * 3..row * 3 + 3).map(cell).collect(),
        };
        format!("{side}{inside}{side}", side = style.paint(frame_style, side))
    };
    let short = across.repeat(3);
    let long = across.repeat(9);
    [
        style.paint(frame_style, format_args!("{top_left}{short} {} {short}{top_right}", board.index() + 1)),
        row(0),
        row(1),
        row(2),
        style.paint(frame_style, format_args!("{bottom_left}{long}{bottom_right}")),
    ]
}
