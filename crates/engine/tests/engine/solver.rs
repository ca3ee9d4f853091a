use std::collections::HashSet;

use engine::{Budget, Limits, Scope, StopOnDrop, Value, analyze, solve};
use uttt_core::{Board, Cell, Game, Position, Reason};

use crate::{
    after, empty,
    model::{CLASSIC, ENDINGS, Truth},
    play, solved, spec,
};

#[test]
fn the_solved_vectors_agree_and_the_best_move_keeps_the_outcome() {
    let lines: Vec<_> = include_str!("../../../../testdata/solved.jsonl").lines().collect();
    assert_eq!(lines.len(), 29);
    for line in lines {
        let line: serde_json::Value = serde_json::from_str(line).unwrap();
        let mut position = empty(line["variant"].as_str().unwrap());
        for cell in serde_json::from_value::<Vec<Cell>>(line["moves"].clone()).unwrap() {
            position.play(cell).unwrap();
        }
        let solution = solved(&position, Scope::Position);
        assert_eq!(solution.value.unwrap().outcome(), line["outcome"], "{position}");
        position.play(solution.best.unwrap()).unwrap();
        let reply = solved(&position, Scope::Position).value.unwrap();
        assert_eq!(reply.expected(), -solution.value.unwrap().expected(), "{position}");
    }
}

#[test]
fn the_small_grids_have_their_known_values() {
    for (variant, outcome) in
        [("classic", "draw"), ("grid:4:3", "win"), ("grid:4x3:3", "win"), ("grid:4", "draw")]
    {
        assert_eq!(solved(&empty(variant), Scope::Position).value.unwrap().outcome(), outcome, "{variant}");
    }
}

#[test]
fn odds_evens_is_won_with_number_13_from_the_middle_of_an_edge_and_only_so() {
    let solution = solved(&empty("odds-evens"), Scope::EveryMove);
    assert_eq!(solution.value, Some(Value::Win { plies: Some(13) }));
    assert_eq!(solution.moves.len(), 9);
    for (cell, value) in solution.moves {
        let is_edge = (cell.x + cell.y) % 2 == 1;
        assert_eq!(
            value.unwrap(),
            if is_edge { Value::Win { plies: Some(13) } } else { Value::Draw },
            "{cell}"
        );
    }
}

fn assert_matches_the_model(truth @ Truth { position, value, moves }: &Truth) {
    for scope in [Scope::Position, Scope::EveryMove] {
        let solution = solved(position, scope);
        assert_eq!(solution.value, Some(*value), "{position}");
        assert_eq!(
            solution.best.map(|best| truth.of_move(best)),
            moves.first().map(|_| *value),
            "{position}"
        );
        if scope == Scope::EveryMove {
            let expected: Vec<_> = moves.iter().map(|&(cell, value)| (cell, Some(value))).collect();
            assert_eq!(solution.moves, expected, "{position}");
        }
    }
}

#[test]
fn every_classic_position_matches_the_model() {
    assert_eq!(CLASSIC.len(), 5478);
    CLASSIC.iter().for_each(assert_matches_the_model);
}

#[test]
fn endings_of_every_variant_match_the_model() {
    ENDINGS.iter().for_each(assert_matches_the_model);
}

#[test]
fn a_short_win_is_found_on_the_largest_board() {
    let open_three = after("grid:19:5", "8,9 0,0 9,9 18,0 10,9 0,18");
    assert_eq!(solved(&open_three, Scope::Position).value, Some(Value::Win { plies: Some(3) }));
}

#[test]
fn a_tiny_table_changes_no_value() {
    let position = after("grid:5x4:4", "0,0 2,1 4,3 0,3");
    let starved = solve(
        &position,
        Scope::EveryMove,
        Limits { memory_mb: 0, threads: 1 },
        &Budget::default(),
        &mut |_| {},
    );
    assert_eq!(starved.moves, solved(&position, Scope::EveryMove).moves);
}

#[test]
fn a_long_run_reports_progress_and_guesses_nothing_when_stopped() {
    let stop = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false));
    let budget = Budget { deadline: None, stop: Some(stop.clone()) };
    let mut reports = Vec::new();
    let solution = solve(&empty("ultimate"), Scope::EveryMove, Limits::default(), &budget, &mut |progress| {
        reports.push(progress.nodes);
        stop.store(reports.len() == 2, std::sync::atomic::Ordering::Relaxed);
    });
    assert!(reports.len() == 2 && reports[0] < reports[1] && solution.nodes < reports[1] + 100);
    assert_eq!((solution.value, solution.best), (None, None));
    assert!(solution.moves.len() == 81 && solution.moves.iter().all(|(_, value)| value.is_none()));
}

/// Too large for the model, and large enough for the search with proof numbers. In `ultimate` alpha-beta would take
/// minutes over the draws, so there the solved vectors must do.
fn large_endings() -> impl Iterator<Item = Position> {
    (0..12).filter_map(|seed| {
        let (sheet, _) = play(empty("ultimate-count"), ["best:iters=30"; 2], seed);
        sheet.positions().find(|position| playable_cells(position) <= 28 && position.outcome().is_none())
    })
}

fn playable_cells(position: &Position) -> usize {
    let game = position.as_ultimate().unwrap();
    let is_playable =
        |&cell: &Cell| game.mark(cell).is_none() && game.board_outcome(Board::containing(cell)).is_none();
    position.variant().cells().filter(is_playable).count()
}

#[test]
fn large_endings_have_the_outcomes_that_alpha_beta_finds_with_any_memory() {
    let mut outcomes = HashSet::new();
    for position in large_endings() {
        let plain =
            analyze(&position, &spec("minimax:depth=30"), Limits::default(), &Budget::default()).unwrap();
        for memory_mb in [0, 64] {
            let limits = Limits { memory_mb, threads: 1 };
            let solution = solve(&position, Scope::EveryMove, limits, &Budget::default(), &mut |_| {});
            assert_eq!(plain.value_of(solution.best.unwrap()).unwrap().outcome(), plain.value.outcome());
            for ((cell, found), (_, expected)) in solution.moves.into_iter().zip(&plain.moves) {
                assert_eq!(found.unwrap().outcome(), expected.outcome(), "{cell} in {position}");
                outcomes.insert(expected.outcome());
            }
        }
    }
    assert_eq!(outcomes.len(), 3);
}

#[test]
fn a_long_proof_has_the_same_outcome_on_several_threads() {
    let position = after(
        "ultimate",
        "5,7 7,5 3,8 2,7 6,5 2,6 7,2 3,6 0,0 0,1 0,4 2,4 6,4 2,3 7,0 4,0 4,1 4,4 5,5 7,6 5,1 6,3 2,0 7,1 5,4 8,4 7,3 3,1 2,5 6,7 1,3 5,0",
    );
    let solution = solve(
        &position,
        Scope::Position,
        Limits { memory_mb: 64, threads: 3 },
        &Budget::default(),
        &mut |_| {},
    );
    assert!(solution.nodes > 3_000_000, "the threads had no share in {} nodes", solution.nodes);
    assert_eq!(solution.value, Some(Value::Draw));
    assert_eq!(solved(&position.after(solution.best.unwrap()), Scope::Position).value, Some(Value::Draw));
}

#[test]
fn a_win_on_count_has_its_distance_to_the_last_move() {
    let mut on_count = 0;
    for seed in 0..30 {
        let (sheet, _) = play(empty("ultimate-count"), ["random"; 2], seed);
        if sheet.result().unwrap().1 != Reason::Count {
            continue;
        }
        on_count += 1;
        for position in sheet.positions().skip(sheet.moves().len() - 1) {
            let solution = solved(&position, Scope::Position);
            let value = solution.value.unwrap();
            assert!(
                (value == Value::Draw || value.plies().is_some()) && solution.nodes < 10_000,
                "{position}"
            );
        }
    }
    assert!(on_count > 3);
}

#[test]
fn asking_for_every_move_does_not_cost_the_position_its_distance() {
    let position = after(
        "ultimate-count",
        "8,3 6,1 1,4 3,4 0,4 2,4 8,4 8,5 7,6 4,2 3,6 1,1 3,5 0,8 2,8 8,6 7,1 5,4 7,3 3,2 2,6 6,0 2,2 8,7 6,3 1,2 4,6 4,0 5,2 8,8 0,1 1,3 3,1 0,3 1,0 4,1 4,5 3,8",
    );
    for scope in [Scope::Position, Scope::EveryMove] {
        assert_eq!(solved(&position, scope).value, Some(Value::Loss { plies: Some(19) }), "{scope:?}");
    }
}

#[test]
fn a_proof_that_is_stopped_gives_its_best_move_the_value_of_the_position() {
    let position = after(
        "ultimate-count",
        "5,7 7,5 3,8 2,7 7,3 3,1 1,3 3,2 2,6 8,0 7,1 4,4 3,5 0,7 1,4 5,5 6,6 0,0 1,1 3,3 2,0 8,2 7,8 4,6 5,1 8,5 6,8 0,6 0,1 2,5 7,7",
    );
    let stopped_after = |nodes: u64| {
        let stop = StopOnDrop::default();
        let (budget, mut stop) = (stop.budget(None), Some(stop));
        let limits = Limits { memory_mb: 64, threads: 1 };
        solve(&position, Scope::EveryMove, limits, &budget, &mut |progress| {
            stop.take_if(|_| progress.nodes >= nodes);
        })
    };
    let first =
        (1..).map(|step| stopped_after(step << 16)).find(|solution| solution.value.is_some()).unwrap();
    assert!(first.moves.iter().any(|(_, value)| value.is_none()));
    assert!(first.moves.contains(&(first.best.unwrap(), first.value)), "{first:?}");
}
