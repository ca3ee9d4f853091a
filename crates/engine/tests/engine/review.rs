use engine::{Budget, Defeat, DefeatCause, Explanation, MoveReview, review_move};
use uttt_core::{Cell, Game, Player, Position, Reason, Scoresheet};

use crate::{
    VARIANTS, after, before_the_end, empty,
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

fn explain(defeat: Defeat<'_>) -> Explanation {
    let (ms, budget) = (MoveReview::DEFAULT_MS, Budget::default());
    defeat.explain(|position: &Position, cell| review_move(position, cell, ms, &budget), ms, &budget)
}

/// Why O lost after these moves, and the place of the move that is named.
fn why_o_lost(
    variant: &str,
    moves: &str,
    reason: Reason,
    opening_plies: usize,
) -> (DefeatCause, Option<usize>) {
    let mut sheet = Scoresheet::new(empty(variant));
    Cell::parse_list(moves).unwrap().into_iter().for_each(|cell| sheet.play(cell).unwrap());
    let found = explain(Defeat { sheet: &sheet, loser: Player::O, reason, opening_plies });
    (found.cause, found.turning_point.map(|(ply, _)| ply))
}

#[test]
fn the_turning_point_is_the_losers_last_move_from_a_position_that_was_not_lost() {
    let why = |moves, reason| why_o_lost("classic", moves, reason, 0);
    // O's first move loses by force, and its second only loses sooner.
    assert_eq!(why("1,1 1,0 0,0 2,0 2,2", Reason::Line), (DefeatCause::Move, Some(1)));
    // X lets that win go, and O then fails to block.
    assert_eq!(why("1,1 1,0 1,2 0,0 2,0 2,2 0,2", Reason::Line), (DefeatCause::Move, Some(5)));
    assert_eq!(why("1,1 1,0 0,0", Reason::Resign), (DefeatCause::Move, Some(1)));
    assert_eq!(why("1,1 0,0 2,2", Reason::Resign), (DefeatCause::Resignation, None));
    assert_eq!(why("", Reason::Resign), (DefeatCause::Resignation, None));
}

#[test]
fn a_fault_is_the_cause_and_a_move_is_named_only_if_the_position_was_still_lost() {
    for reason in [Reason::Disconnect, Reason::Timeout, Reason::IllegalMoves] {
        let why = |moves| why_o_lost("classic", moves, reason, 0);
        // X has let the win go that O's move gave it.
        assert_eq!(why("1,1 1,0 1,2"), (DefeatCause::Fault, None));
        assert_eq!(why("1,1 1,0 0,0"), (DefeatCause::Fault, Some(1)));
    }
}

#[test]
fn a_lost_start_is_the_cause_and_the_move_that_hastened_the_end_is_named() {
    // The losing move was the opening's. O then misses a block, or holds out as long as it can.
    assert_eq!(why_o_lost("classic", "1,1 1,0 0,0 2,0 2,2", Reason::Line, 2), (DefeatCause::Start, Some(3)));
    assert_eq!(
        why_o_lost("classic", "1,1 1,0 0,0 2,2 0,2 0,1 2,0", Reason::Line, 2),
        (DefeatCause::Start, None)
    );
    // Here the starter wins by force from an edge.
    assert_eq!(
        why_o_lost("odds-evens", "1,0 0,0 1,1 0,2 1,2", Reason::Line, 0),
        (DefeatCause::Start, Some(3))
    );
}

#[test]
fn every_game_that_is_lost_on_the_board_has_a_turning_point() {
    let mut lost = 0;
    for seed in 0..8 {
        let (sheet, outcome) = play(empty("ultimate"), ["level:3", "level:4"], seed);
        let Some(loser) = outcome.winner().map(Player::opponent) else { continue };
        let defeat = Defeat { sheet: &sheet, loser, reason: Reason::Line, opening_plies: 0 };
        let (ply, review) = explain(defeat).turning_point.unwrap();
        assert_eq!(sheet.positions().nth(ply).unwrap().to_move(), loser);
        assert_ne!(review.best, sheet.moves()[ply]);
        lost += 1;
    }
    assert!(lost >= 4);
}

#[test]
fn mirror_images_of_a_move_or_of_a_game_get_one_review() {
    for (variant, moves, played) in [
        ("ultimate", "4,4 3,3 0,0 1,1", "5,3"),
        ("ultimate-count", "4,4 3,3 1,0 3,1 0,3", "1,1"),
        ("grid:7", "3,3", "0,1"),
    ] {
        let (position, played) = (after(variant, moves), played.parse::<Cell>().unwrap());
        let side = position.variant().width();
        let review = |image| {
            review_move(&position.mirrored(image), played.mirrored(side, side, image), 1, &Budget::default())
        };
        let first = review(0);
        for image in 1..8 {
            let other = review(image);
            assert_eq!(
                (other.best_value, other.played_value),
                (first.best_value, first.played_value),
                "{variant}"
            );
            let reached = position.mirrored(image).after(other.best);
            assert!((0..8).any(|back| reached.mirrored(back) == position.after(first.best)), "{variant}");
        }
    }
}

#[test]
fn a_proven_draw_is_no_proof_that_nothing_wins() {
    let position = after(
        "ultimate",
        "0,4 2,4 8,4 7,4 4,4 3,5 2,8 8,6 6,2 0,6 2,0 7,2 4,8 3,6 2,2 7,6 4,0 5,1 8,3 7,0 3,0 2,1 8,5 6,6 0,1 0,3 0,0 1,2 3,8 0,7 1,5 5,6 6,1",
    );
    let review = review_move(&position, Cell::new(1, 3), MoveReview::DEFAULT_MS, &Budget::default());
    assert_eq!((review.best, review.loss(), review.is_proven()), (Cell::new(2, 3), 1.0, true));
}
