use std::collections::HashSet;

use engine::{
    Scope, Value,
    puzzles::{MAX_LENGTH_CLASS, Puzzle, mine_game, read_puzzles, write_puzzles},
};
use uttt_core::Game;

use crate::solved;

fn assert_proven(puzzle: &Puzzle) {
    for (step, (position, cell)) in puzzle.steps().enumerate() {
        let moves = solved(&position, Scope::EveryMove).moves;
        let is_win = |(_, value): &&(_, Option<Value>)| matches!(value.unwrap(), Value::Win { .. });
        let wins: Vec<_> = moves.iter().filter(is_win).collect();
        // The distance shows that each reply holds out longest.
        let plies = Some((puzzle.solution().len() - 2 * step) as u32);
        assert_eq!(wins, [&(cell, Some(Value::Win { plies }))], "{} in {position}", puzzle.id());
    }
}

#[test]
fn every_shipped_puzzle_has_exactly_one_winning_move_at_every_step() {
    let parts = Puzzle::shipped().chunks(Puzzle::shipped().len().div_ceil(8));
    std::thread::scope(|scope| {
        parts.for_each(|part| drop(scope.spawn(|| part.iter().for_each(assert_proven))))
    });
}

#[test]
fn the_set_has_every_length_and_distinct_ids() {
    let puzzles = Puzzle::shipped();
    assert!(puzzles.len() >= 1000);
    assert_eq!(puzzles.iter().map(Puzzle::id).collect::<HashSet<_>>().len(), puzzles.len());
    for length in 1..=MAX_LENGTH_CLASS {
        let count = puzzles.iter().filter(|puzzle| puzzle.win_in().min(MAX_LENGTH_CLASS) == length).count();
        assert!(count >= 100, "{count} of length {length}");
    }
    assert!(puzzles.iter().all(|puzzle| puzzle.sheet().position().moves().len() >= 4));
}

#[test]
fn a_seed_always_gives_the_same_puzzle_and_a_file_keeps_it() {
    let mine = || (0..12).filter_map(|seed| mine_game(seed, |win_in| win_in <= 3)).collect::<Vec<_>>();
    let puzzles = mine();
    assert!(!puzzles.is_empty());
    assert_eq!(puzzles, mine());
    puzzles.iter().for_each(assert_proven);
    assert_eq!(read_puzzles(&write_puzzles(&puzzles)), Ok(puzzles));
}

#[test]
fn a_damaged_file_is_refused_with_its_line() {
    for (text, expected) in [
        ("uttt-puzzles 2\n", "line 1: it is not the header"),
        ("uttt-puzzles 1\n3 P\n", "line 2: it must have"),
        ("uttt-puzzles 1\n3 PP P\n", "line 2: a move is illegal"),
        ("uttt-puzzles 1\n3 P é\n", "line 2: a move is illegal"),
        ("uttt-puzzles 1\n3 P O\n", "line 2: the solution does not win"),
    ] {
        let error = read_puzzles(text).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}
