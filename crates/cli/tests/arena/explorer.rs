//! `uttt openings`.

use serde_json::{Value, json};

use crate::support::*;

fn record(id: &str, variant: &str, [first, second]: [&str; 2], moves: Value, winner: u8) -> String {
    let players = json!({"1": first, "2": second});
    json!({"format": 1, "id": id, "variant": variant, "players": players, "starter": 1, "moves": moves, "winner": winner, "reason": "resign"})
        .to_string()
}

fn dir_with_games() -> TestDir {
    let dir = TestDir::new();
    let games = [
        record("a", "classic", ["Zo\u{eb}", "bob"], json!([[1, 1], [0, 1]]), 1),
        record("b", "classic", ["Zo\u{eb}", "bob"], json!([[1, 1], [1, 2]]), 2),
        record("c\u{1b}[2J", "classic", ["bob", "Zo\u{eb}"], json!([[1, 1], [2, 2]]), 2),
    ];
    dir.write("games.jsonl", games.join("\n"));
    dir
}

#[test]
fn mirror_images_are_one_line_with_the_results_and_the_value_for_the_side_to_move() {
    let dir = dir_with_games();
    let edge = json!({"move": [1, 0], "games": 2, "wins": 1, "draws": 0, "losses": 1, "value": -1.0});
    let corner = json!({"move": [0, 0], "games": 1, "wins": 1, "draws": 0, "losses": 0, "value": 0.0});
    // The variant is that of the games, and a file that is named twice counts once.
    assert_eq!(
        dir.json("openings games.jsonl games.jsonl --moves 1,1"),
        json!({"games": 3, "moves": [edge, corner]})
    );
    assert_eq!(
        dir.json("openings games.jsonl --moves 1,1 --player Zoe\u{308}"),
        json!({"games": 1, "moves": [corner]})
    );
    assert_eq!(
        dir.json("openings games.jsonl --position .../.X./... --opponent Zo\u{eb}")["moves"],
        json!([edge])
    );

    let text = dir.run("openings games.jsonl --moves 1,1 --player Zo\u{eb}").out;
    for expected in
        ["O to move, in 1 game.", "100%  draw", "Latest wins: c", "the other side here in 2 games"]
    {
        assert_contains(&text, expected);
    }
    assert!(!text.contains('\u{1b}') && !text.contains("given opening"));
    let text = dir.run("openings games.jsonl --moves 1,1 --opponent Zo\u{eb}").out;
    for expected in ["values are Zo\u{eb}'s", "50%  win in 6", "Latest wins: a\nLatest losses: b"] {
        assert_contains(&text, expected);
    }
}

#[test]
fn the_moves_of_a_given_opening_are_counted_and_said_to_be_nobodys_choice() {
    let dir = TestDir::new();
    dir.json(&format!("match first next --games 2 --opening-plies 2 --out run {LONG_CLOCK}"));
    let at = |ply| dir.run(&format!("openings --from run --game 1 --ply {ply}")).out;
    assert_contains(&at(1), "In 2 games, this move was part of a given opening");
    assert!(at(2).contains("to move, in 2 games") && !at(2).contains("given opening"));
}

#[test]
fn a_name_or_a_variant_that_no_game_has_is_answered_with_those_that_there_are() {
    let dir = dir_with_games();
    dir.write("grid.jsonl", record("g", "grid:4", ["ada", "bob"], json!([[1, 1]]), 1));
    for (flags, expected) in [
        ("--player zoe", "They have Zo\u{eb}, bob"),
        ("--league class", "none of these games is from a league"),
        ("--variant ultimate", "one of classic"),
        ("grid.jsonl", "one of classic, grid:4"),
        ("--moves 4,4", "--moves, move 1"),
    ] {
        let output = dir.run(&format!("openings games.jsonl {flags}"));
        assert_contains(&output.err, expected);
        assert_eq!(output.code, Some(2));
    }
}
