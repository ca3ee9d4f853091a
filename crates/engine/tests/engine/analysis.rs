use engine::{Analysis, Budget, Limits, Value, analyze};
use uttt_core::{Game, Position};

use crate::{
    VARIANTS, after, before_the_end, empty,
    model::{ENDINGS, Truth},
    spec,
};

/// The analysis, checked for what holds of every one.
fn analysis(position: &Position, player: &str) -> Analysis {
    let analysis = analyze(position, &spec(player), Limits::default(), &Budget::default()).unwrap();
    assert!(analysis.moves.iter().map(|(cell, _)| *cell).eq(position.moves()), "{player} in {position}");
    for value in analysis.moves.iter().map(|(_, value)| *value).chain([analysis.value]) {
        assert!(value.is_exact() || value.expected().abs() < 1.0, "{player} in {position}");
        assert!(value.expected() <= analysis.value.expected(), "{player} in {position}");
    }
    assert_eq!(analysis.line.is_empty(), position.outcome().is_some(), "{player} in {position}");
    let mut end = *position;
    analysis.line.iter().for_each(|&cell| end.play(cell).unwrap());
    analysis
}

#[test]
fn every_player_analyses_every_stage_of_every_variant() {
    for variant in VARIANTS {
        for position in [0, 1, 2, 9, 25, 400].map(|plies| before_the_end(variant, plies, 3)) {
            for player in [
                "best:ms=0",
                "best:ms=10",
                "minimax:depth=1",
                "minimax:ms=0",
                "minimax:ms=3",
                "mcts:ms=0",
                "mcts:iters=200",
                "best:iters=200",
                "level:3",
                "ways",
                "random",
            ] {
                let value = analysis(&position, player).value;
                assert!(
                    position.outcome().is_none()
                        || matches!(
                            value,
                            Value::Draw | Value::Loss { plies: Some(0) } | Value::Win { plies: Some(0) }
                        )
                );
            }
        }
    }
}

#[test]
fn best_is_exact_in_an_ending_and_its_line_ends_as_promised() {
    for Truth { position, value, moves } in ENDINGS.iter() {
        let found = analysis(position, "best:ms=600000");
        assert_eq!((&found.value, &found.moves), (value, moves), "{position}");
        let end = found.line.iter().fold(*position, |position, &cell| position.after(cell));
        assert!(end.outcome().is_some(), "{position}");
        assert!(found.value.plies().is_none_or(|plies| plies as usize == found.line.len()), "{position}");
    }
}

#[test]
fn no_player_claims_what_is_not_so() {
    let mut claims = 0;
    for Truth { position, value, moves } in ENDINGS.iter() {
        for player in [
            "minimax:depth=3",
            "minimax:depth=12",
            "minimax:ms=1",
            "mcts:iters=300",
            "best:iters=300",
            "best:ms=0",
            "best:ms=1",
        ] {
            let found = analysis(position, player);
            let of_moves = found.moves.iter().zip(moves).map(|(claim, truth)| (claim.1, truth.1));
            for (claim, truth) in of_moves.chain([(found.value, *value)]) {
                claims += u32::from(claim.is_exact());
                assert!(
                    !claim.is_exact() || claim.outcome() == truth.outcome(),
                    "{player}: {claim:?} in {position}"
                );
                assert!(claim.plies().is_none() || claim == truth, "{player}: {claim:?} in {position}");
            }
        }
    }
    assert!(claims > 5000, "{claims}");
}

#[test]
fn estimates_are_near_zero_at_the_start_and_favour_whoever_is_well_ahead() {
    assert!(analysis(&empty("ultimate"), "minimax:depth=4").value.expected().abs() < 0.25);
    let rows = "XXX....O./....O..../O......../...XXX.../.O.....O./........./......X.X/.O..O..../........O";
    let value = |side| {
        analysis(
            &Position::parse("ultimate".parse().unwrap(), &format!("{rows};{side};4")).unwrap(),
            "minimax:depth=2",
        )
        .value
    };
    assert!(value("X").expected() > 0.5 && value("O").expected() < -0.5, "{:?} {:?}", value("X"), value("O"));
}

#[test]
fn an_endless_game_has_a_line_that_ends() {
    let found = analysis(&after("odds-evens", "1,1"), "best");
    assert_eq!((found.value, found.line.len() > 6), (Value::Draw, true));
}

#[test]
fn mirror_images_of_a_move_have_one_value_for_every_player() {
    for (variant, moves, player) in [
        ("ultimate", "4,4", "best:iters=3000"),
        ("ultimate", "4,4 3,3 0,0 1,1", "best:ms=5"),
        ("ultimate-sender", "", "best:iters=300"),
        ("ultimate", "4,4", "mcts:iters=500"),
        ("grid:7x6:4", "", "minimax:depth=2"),
    ] {
        let position = after(variant, moves);
        let found = analysis(&position, player);
        let [width, height] = [position.variant().width(), position.variant().height()];
        let images: Vec<_> = (1..8).filter(|&image| position.mirrored(image) == position).collect();
        assert!(!images.is_empty() && found.moves.iter().any(|(_, value)| *value != found.value));
        for (image, &(cell, value)) in
            images.iter().flat_map(|&image| found.moves.iter().map(move |it| (image, it)))
        {
            assert_eq!(
                found.value_of(cell.mirrored(width, height, image)),
                Some(value),
                "{player} in {position}"
            );
        }
    }
}
