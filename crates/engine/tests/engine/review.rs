use engine::{Budget, MoveReview, review_move};
use uttt_core::Game;

use crate::{
    VARIANTS, before_the_end,
    model::{CLASSIC, ENDINGS},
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
