use engine::{Budget, MoveReview, review_move, turning_point};
use uttt_core::{Cell, Game, Player, Scoresheet};

use crate::{
    VARIANTS, before_the_end, empty,
    model::{CLASSIC, ENDINGS},
    play,
};

#[test]
fn what_a_review_calls_proven_is_true_and_no_lost_outcome_goes_unseen() {
    let mut blunders = 0;
    for truth in CLASSIC.iter().step_by(23).chain(ENDINGS.iter()) {
        for &(played, value) in &truth.moves {
            let review = review_move(&truth.position, played, MoveReview::DEFAULT_MS, &Budget::default());
            let is_worse = value.expected() < truth.value.expected();
            let place = format!("{played} in {}", truth.position);
            assert_eq!((review.is_blunder(), review.is_proven()), (is_worse, is_worse), "{place}");
            assert_eq!(review.played_value.outcome(), value.outcome(), "{place}");
            assert_eq!(truth.of_move(review.best).outcome(), truth.value.outcome(), "{place}");
            blunders += u32::from(is_worse);
        }
    }
    assert!(blunders > 100, "{blunders}");
}

#[test]
fn a_review_is_the_same_every_time_and_finds_nothing_wrong_with_its_own_choice() {
    for variant in VARIANTS {
        for plies in [3, 25] {
            let position = before_the_end(variant, plies, 1);
            let review = |played| review_move(&position, played, 2, &Budget::default());
            let played = position.moves().last().unwrap();
            let first = review(played);
            assert_eq!(review(played), first, "{variant} {position}");
            assert!(first.loss() >= 0.0 && !review(first.best).is_blunder(), "{variant} {position}");
        }
    }
}

#[test]
fn the_turning_point_is_the_losers_last_move_from_a_position_that_was_not_lost() {
    let ply = |moves: &str, loser| {
        let mut sheet = Scoresheet::new(empty("classic"));
        Cell::parse_list(moves).unwrap().into_iter().for_each(|cell| sheet.play(cell).unwrap());
        turning_point(&sheet, loser, MoveReview::DEFAULT_MS, &Budget::default()).map(|(ply, _)| ply)
    };
    // O's first move loses by force, and its second only loses sooner.
    assert_eq!(ply("1,1 1,0 0,0 2,0 2,2", Player::O), Some(1));
    // X lets that win go, and O then fails to block.
    assert_eq!(ply("1,1 1,0 1,2 0,0 2,0 2,2 0,2", Player::O), Some(5));
    // A side that ran out of time in a drawn position lost by no move.
    assert_eq!(ply("1,1 0,0 2,2", Player::O), None);
    assert_eq!(ply("1,1 1,0 0,0", Player::O), Some(1));
    assert_eq!(ply("", Player::X), None);
}

#[test]
fn every_game_that_is_lost_on_the_board_has_a_turning_point() {
    let mut lost = 0;
    for seed in 0..8 {
        let (sheet, outcome) = play(empty("ultimate"), ["level:3", "level:4"], seed);
        let Some(loser) = outcome.winner().map(Player::opponent) else { continue };
        let (ply, review) = turning_point(&sheet, loser, MoveReview::DEFAULT_MS, &Budget::default()).unwrap();
        assert_eq!(sheet.positions().nth(ply).unwrap().to_move(), loser);
        assert_ne!(review.best, sheet.moves()[ply]);
        lost += 1;
    }
    assert!(lost >= 4);
}
