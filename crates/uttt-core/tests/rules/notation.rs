use proptest::prelude::*;
use uttt_core::{Cell, Game, Player, Position, Variant};

use crate::{VARIANTS, game_from, seeded, variant};

/// Ultimate notation whose first rows are given, and the rest empty.
fn ultimate(rows: &[&str], rest: &str) -> String {
    (0..9).map(|y| format!("{:.<9}", rows.get(y).unwrap_or(&""))).collect::<Vec<_>>().join("/") + rest
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_position_round_trips(
        name in prop::sample::select(&VARIANTS[..]),
        starter in prop::sample::select(&Player::BOTH[..]),
        choices in prop::collection::vec(any::<usize>(), 200),
    ) {
        for position in game_from(variant(name), starter, &choices).positions() {
            prop_assert_eq!(Position::parse(variant(name), &position.to_string()), Ok(position));
        }
    }
}

#[test]
fn reads_what_people_type() {
    for text in [
        "XOX/OXO/ X ",
        "xox/oxo/-x_",
        "XOXOXO.X.",
        "XOX\r\nOXO\r\n.X.\r\n",
        "\u{feff} XOX/OXO/.X. ; o ",
        "XOX/OXO/.X.;;-",
    ] {
        assert_eq!(Position::parse(Variant::Classic, text).unwrap().to_string(), "XOX/OXO/.X.;O", "{text:?}");
    }
    assert_eq!(Cell::parse_list(" 4, 4\t3 ,5 "), Ok(vec![Cell::new(4, 4), Cell::new(3, 5)]));
}

#[test]
fn the_side_defaults_to_fewer_marks_then_the_starter() {
    let side = |text, starter| Position::start(Variant::Classic, Some(text), starter).unwrap().to_move();
    assert_eq!(side("O../.../...", None), Player::X);
    assert_eq!(side("X../.../...", Some(Player::X)), Player::O);
    assert_eq!(side("XO./.../...", None), Player::X);
    assert_eq!(side("XO./.../...", Some(Player::O)), Player::O);
    assert_eq!(side("XO./.../...;X", Some(Player::O)), Player::X);
}

#[test]
fn impossible_positions_are_refused_with_the_reason() {
    let won_corner = ["XXX", "", "", "OO.O"];
    let cases = [
        ("classic", "XX./.../...".into(), "X has 2 marks and O has 0"),
        ("classic", "X../.../...;X".into(), "the next mark must be O's"),
        ("classic", "XXX/OOO/...".into(), "both X and O have a winning line"),
        ("classic", "XXX/OO./OO.".into(), "X has a winning line, so O cannot have moved last"),
        ("classic", "XO/.../...".into(), "row 1 has 2 cells"),
        ("classic", ".../...".into(), "has 3 rows, but 2 are given"),
        ("classic", "".into(), "but 0 cells are given"),
        ("classic", "X0./.../...".into(), "\"0\" at 1,0 is not a mark"),
        ("classic", ".../.../...;Z".into(), "must be X or O"),
        ("classic", ".../.../...;X;5".into(), "no small boards"),
        ("classic", ".../.../...;X;-;-".into(), "at most three fields"),
        ("grid:5:3", "XXX../OO.OO/...../XXX../O....".into(), "play went on after X had won"),
        ("ultimate", ultimate(&won_corner, ";X;1"), "the forced board 1 is closed"),
        ("ultimate", ultimate(&won_corner, ";X;?"), "only ultimate-sender"),
        ("ultimate", ultimate(&[], ";X;10"), "must be 1-9"),
        ("ultimate", ultimate(&["XXX", "OOO"], ""), "both X and O have a line in board 1"),
        ("ultimate", ultimate(&["XXX", "", "XXX", "OO.OO.OO"], ""), "board 1 was played in after it was won"),
        ("ultimate", ultimate(&["XXXXXXXXX", "", "", "OO.OO.OO", "", "", "OO"], ";O;5"), "the game is over"),
        ("ultimate-sender", ultimate(&["X"], ";X;?"), "no board is closed"),
        ("odds-evens", "1../3../...".into(), "each of 1 to 3 once"),
        ("odds-evens", "123/456/7..".into(), "each of 2 to 7 once"),
        ("odds-evens", "135/24./..6".into(), "X already had a line"),
        ("odds-evens", "X../.../...".into(), "is not a number"),
    ];
    for (name, text, reason) in cases {
        let error = Position::parse(variant(name), &text).unwrap_err().to_string();
        assert!(error.contains(reason), "{text}: {error}");
    }
}

#[test]
fn variant_names() {
    for name in VARIANTS {
        assert_eq!(variant(name).to_string(), name);
    }
    for (given, name) in [("Grid:4:4", "grid:4"), ("grid:5x5:4", "grid:5:4"), ("grid:4x3", "grid:4x3:3")] {
        assert_eq!(variant(given).to_string(), name);
    }
    let refused = [
        ("chess", "unknown variant"),
        ("grid:2", "from 3 to 19"),
        ("grid:99999999999", "from 3 to 19"),
        ("grid:4x3:5", "K must be from 3 to 4"),
        ("grid:4:2", "K must be from 3 to 4"),
        ("grid:", "not a grid size"),
        ("grid:4:3:3", "not a grid size"),
    ];
    for (name, reason) in refused {
        let error = name.parse::<Variant>().unwrap_err().to_string();
        assert!(error.contains(reason), "{name}: {error}");
    }
}
