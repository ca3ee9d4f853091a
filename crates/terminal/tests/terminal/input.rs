use terminal::{MoveInput, move_name, read_line};
use uttt_core::{Cell, Game};

use crate::{MIDDLE_WON, after, samples};

#[test]
fn every_legal_move_can_be_typed_by_its_name_and_by_its_coordinates() {
    for position in samples() {
        for cell in position.moves() {
            let name = move_name(&position, cell).replace(", cell", "");
            let keys = name.trim_start_matches(char::is_alphabetic);
            for line in [keys, &cell.to_string(), &format!(" ({}, {}) ", cell.x, cell.y)] {
                assert_eq!(MoveInput::new(position).read(line), Ok(Some(cell)), "{line:?} in {position}");
            }
        }
    }
}

#[test]
fn a_free_move_takes_a_board_and_then_a_cell() {
    let mut input = MoveInput::new(after("ultimate", ""));
    assert_eq!(input.read("2"), Ok(None));
    assert_eq!(input.prompt(), "cell in board 2 (1-9)");
    assert!(input.back() && !input.back());
    assert_eq!(input.read("3"), Ok(None));
    assert_eq!(input.read("4"), Ok(Some(Cell::new(6, 1))));
}

#[test]
fn a_wrong_line_is_explained() {
    for (variant, moves, line, expected) in [
        ("ultimate", "4,4", "5", "Cell 5 is already taken."),
        ("ultimate", "4,4", "1 1", "You must play in board 5, not 1."),
        ("ultimate", "4,4", "0", "\"0\" is not a move. Type the cell in board 5 (1-9)."),
        ("ultimate", "4,4", "0,0", "(0, 0) is outside the active board (x 3-5, y 3-5)."),
        ("ultimate", MIDDLE_WON, "5", "Board 5 is already won or full. Choose an open one."),
        (
            "ultimate-sender",
            MIDDLE_WON,
            "1 5",
            "\"1 5\" is not a move. Type the board that X must play in (1-9).",
        ),
        ("classic", "", "", "Type the cell (1-9)."),
        ("classic", "", "\x1b[2J", "\"\\u{1b}[2J\" is not a move. Type the cell (1-9)."),
        ("grid:5", "", "7", "\"7\" is not a move. Type the cell (x,y)."),
        ("grid:5", "", "5 1", "(5, 1) is off the board (x 0-4, y 0-4)."),
        (
            "odds-evens",
            "0,0 1,0 2,0 1,1 0,1 2,1",
            "1",
            "Square 1 is still taken: its number vanishes only after this move.",
        ),
    ] {
        assert_eq!(MoveInput::new(after(variant, moves)).read(line).unwrap_err().to_string(), expected);
    }
}

#[test]
fn odd_bytes_and_huge_lines_do_not_end_the_input() {
    let bytes = [b"\xef\xbb\xbf5\r\n\xff\n".as_slice(), &[b'x'; 10_000], b"\n7"].concat();
    let mut input = bytes.as_slice();
    let lines: Vec<_> = std::iter::from_fn(|| read_line(&mut input).unwrap()).collect();
    assert_eq!(lines, ["5", "\u{fffd}", &"x".repeat(4096), "7"]);
    assert_eq!(uttt_core::text::printable_line("é\n\u{202e}"), "é\\n\\u{202e}");
}
