use terminal::{Diagram, Style};
use uttt_core::{Board, Cell, Position, Variant};

use crate::{MIDDLE_WON, after, samples};

fn plain(position: &Position) -> Diagram<'_> {
    Diagram::new(position, Style::Plain)
}

#[test]
fn a_won_board_is_one_large_mark_and_the_forced_board_shows_its_keys() {
    let position = after("ultimate", "3,3 1,1 4,3 4,1 5,3");
    let expected = r"     0  1  2     3  4  5     6  7  8
   +--- 1 ---+ +--- 2 ---+ #### 3 ####
 0 | .  .  . | | .  .  . | # 1  2  3 #
 1 | .  O  . | | . [O] . | # 4  5  6 #
 2 | .  .  . | | .  .  . | # 7  8  9 #
   +---------+ +---------+ ###########
   +--- 4 ---+ +--- 5 ---+ +--- 6 ---+
 3 | .  .  . | |  \   /  | | .  .  . |
 4 | .  .  . | |    X    | | .  .  . |
 5 | .  .  . | |  /   \  | | .  .  . |
   +---------+ +---------+ +---------+
";
    let drawn = plain(&position).last_move(Some(Cell::new(4, 1))).to_string();
    assert!(drawn.starts_with(expected), "{drawn}");
}

#[test]
fn a_free_move_frames_every_open_board_until_one_is_chosen() {
    let position = after("ultimate", MIDDLE_WON);
    let framed = |diagram: Diagram<'_>| diagram.to_string().matches("###########").count();
    assert_eq!(framed(plain(&position)), 8);
    assert_eq!(plain(&position).to_string().matches('_').count(), 69);
    assert_eq!(framed(plain(&position).chosen_board(Some(Board::ALL[8]))), 1);
    assert_eq!(framed(plain(&position).closed()), 0);
}

#[test]
fn a_drawn_board_is_a_large_equals_sign() {
    let rows = "XOX....../XOO....../OXX....../........./........./........./........./........./.........";
    let position = Position::parse(Variant::Ultimate, rows).unwrap();
    assert_eq!(plain(&position).to_string().matches("|  =====  |").count(), 2);
}

#[test]
fn a_winning_line_is_marked() {
    assert!(plain(&after("classic", "0,0 0,1 1,0 1,1 2,0")).to_string().contains("| *X* | *X* | *X* |"));
    assert!(plain(&after("grid:4:3", "0,0 0,1 1,0 1,1 2,0")).to_string().contains("  0 *X**X**X* .\n"));
}

#[test]
fn odds_evens_shows_numbers_and_the_one_about_to_vanish() {
    let drawn = plain(&after("odds-evens", "0,0 1,0 2,0 1,1 0,1 2,1")).to_string();
    assert!(drawn.contains("| (X1)  |  O2   |  X3   |    .  .  ."), "{drawn}");
    assert!(drawn.contains("|       |       |       |    7  8  9"), "{drawn}");
}

#[test]
fn every_variant_fits_a_terminal_and_plain_text_is_ascii() {
    for position in samples() {
        let drawn = plain(&position).to_string();
        assert!(drawn.bytes().all(|byte| byte == b'\n' || (b' '..=b'~').contains(&byte)), "{drawn}");
        assert!(drawn.lines().count() <= 20 && drawn.lines().all(|line| line.len() < 80), "{drawn}");
        let coloured = Diagram::new(&position, Style::Colour).to_string();
        assert!(coloured.contains('\x1b') && coloured.lines().count() == drawn.lines().count());
    }
}
