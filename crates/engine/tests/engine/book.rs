use std::collections::HashSet;

use engine::{Budget, Limits, analyze, book, glance};
use uttt_core::{Cell, Game, Player, Position};

use crate::{after, empty, spec};

const RULES: [&str; 2] = ["ultimate", "ultimate-count"];

#[test]
fn every_position_of_the_first_three_plies_is_in_the_book_and_a_move_is_worth_the_opposite_of_its_best_reply()
{
    for (variant, starter) in RULES.into_iter().zip(Player::BOTH) {
        let mut positions = vec![Position::new(variant.parse().unwrap(), starter)];
        for ply in 0..=3 {
            for position in &positions {
                let found = book::analysis(position).unwrap();
                assert!(found.moves.iter().map(|(cell, _)| *cell).eq(position.moves()), "{position}");
                assert_eq!(found.value_of(found.line[0]), Some(found.value), "{position}");
                let mut end = *position;
                found.line.iter().for_each(|&cell| end.play(cell).unwrap());
                for &(cell, value) in &found.moves {
                    let reply = book::analysis(&position.after(cell)).map(|next| -next.value.expected());
                    assert_eq!(reply, (ply < 3).then_some(value.expected()), "{cell} in {position}");
                }
            }
            positions = positions
                .iter()
                .flat_map(|position| position.moves().map(|cell| position.after(cell)))
                .collect();
        }
    }
}

#[test]
fn best_answers_from_the_book_unless_it_is_given_longer_or_a_count_of_iterations() {
    let position = after("ultimate", "4,4 5,5 8,7");
    let known = book::analysis(&position).unwrap();
    let hurried = Budget::default().within_ms(Some(0));
    let is_known = |player| analyze(&position, &spec(player), Limits::default(), &hurried).unwrap() == known;
    assert_eq!(
        ["best", "best:ms=1000", "best:ms=60000", "best:iters=9", "mcts"].map(is_known),
        [true, true, false, false, false]
    );
    assert_eq!(glance(&position, &Budget::default()), known);
    assert_eq!(book::analysis(&empty("ultimate-sender")), None);
}

#[test]
fn the_balanced_openings_are_thousands_of_different_positions_of_nearly_even_value() {
    for variant in RULES {
        let mut seen = HashSet::new();
        for line in book::balanced_openings(variant.parse().unwrap()).unwrap().lines().skip(1) {
            let (before, last) = line.rsplit_once(' ').unwrap();
            let value =
                book::analysis(&after(variant, before)).unwrap().value_of(last.parse::<Cell>().unwrap());
            let position = after(variant, line);
            assert!(value.unwrap().expected().abs() < 0.2, "{line}");
            assert!(seen.insert(position.mirrored(position.canonical_image())), "{line}");
        }
        assert!(seen.len() >= 2000);
    }
}
