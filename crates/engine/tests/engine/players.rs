use engine::{Bot, Budget, Value, Ways};
use uttt_core::{Cell, Game, Outcome, Player, Position};

use crate::{
    VARIANTS, after, before_the_end, bot, empty,
    model::{CLASSIC, ENDINGS},
    play,
};

fn choice(spec: &str, position: &Position) -> Cell {
    bot(spec, position, 0).choose(position, &Budget::default()).unwrap()
}

/// The last position of every game in which `bot` plays `side` against every possible reply.
fn every_ending(bot: &mut dyn Bot, side: Player, position: Position) -> Vec<Position> {
    let cells: Vec<_> = match position.outcome() {
        Some(_) => return vec![position],
        None if position.to_move() == side => vec![bot.choose(&position, &Budget::default()).unwrap()],
        None => position.moves().collect(),
    };
    assert!(position.as_odds_evens().is_none_or(|game| game.next_number() <= 13), "{position} goes on");
    cells.into_iter().flat_map(|cell| every_ending(bot, side, position.after(cell))).collect()
}

fn can_lose_classic(spec: &str, side: Player, seed: u64) -> bool {
    let start = empty("classic");
    let endings = every_ending(&mut *bot(spec, &start, seed), side, start);
    endings.iter().any(|end| end.outcome() == Some(Outcome::Win(side.opponent())))
}

#[test]
fn every_player_finishes_every_variant_and_the_seed_decides_the_game() {
    let specs = [
        "random",
        "first",
        "next",
        "ways",
        "minimax:depth=2",
        "mcts:iters=60",
        "best:iters=60",
        "level:2",
        "level:5",
        "perfect",
    ];
    for variant in VARIANTS {
        for spec in specs.into_iter().filter(|spec| crate::spec(spec).check(empty(variant).variant()).is_ok())
        {
            let game = |seed| play(empty(variant), [spec, "random"], seed).0;
            let sheet = game(1);
            assert_eq!(sheet.moves(), game(1).moves(), "{spec} on {variant}");
            assert_ne!(sheet.moves(), game(2).moves(), "{spec} on {variant}");
            if sheet.position().outcome().is_some() {
                assert_eq!(bot(spec, sheet.position(), 0).choose(sheet.position(), &Budget::default()), None);
            }
        }
        play(empty(variant), ["best:ms=1,threads=2", "mcts:ms=1"], 0);
    }
}

#[test]
fn perfect_plays_the_fastest_win_and_the_slowest_loss_in_every_classic_position() {
    let mut perfect = bot("perfect", &empty("classic"), 0);
    for truth in CLASSIC.iter().filter(|truth| !truth.moves.is_empty()) {
        let cell = perfect.choose(&truth.position, &Budget::default()).unwrap();
        assert_eq!(truth.of_move(cell), truth.value, "{cell} in {}", truth.position);
    }
}

#[test]
fn perfect_and_full_depth_minimax_never_lose_classic() {
    for spec in ["perfect", "minimax:depth=9", "level:8", "best:ms=600000"] {
        for (side, seed) in Player::BOTH.into_iter().flat_map(|side| (0..4).map(move |seed| (side, seed))) {
            assert!(!can_lose_classic(spec, side, seed), "{spec} as {side}");
        }
    }
}

#[test]
fn perfect_wins_odds_evens_by_number_13_against_every_defence() {
    let start = empty("odds-evens");
    for seed in 0..8 {
        let endings = every_ending(&mut *bot("perfect", &start, seed), Player::X, start);
        assert!(endings.iter().all(|end| end.outcome() == Some(Outcome::Win(Player::X))));
        assert_eq!(endings.iter().map(|end| end.as_odds_evens().unwrap().next_number() - 1).max(), Some(13));
    }
}

#[test]
fn deep_searches_keep_the_outcome_of_every_ending() {
    for truth in ENDINGS.iter() {
        for spec in ["best:ms=600000", "minimax:depth=99", "mcts:iters=10000"] {
            let value = truth.of_move(choice(spec, &truth.position));
            assert_eq!(value.outcome(), truth.value.outcome(), "{spec} in {}", truth.position);
        }
    }
}

#[test]
fn on_grids_a_search_takes_a_win_in_one_and_blocks_a_loss_in_one() {
    let mut seen = [0; 2];
    for variant in ["classic", "grid:7x6:4", "grid:15:5", "grid:19:5", "grid:19x3:6"] {
        for (plies, seed) in (0..15).flat_map(|seed| [(1, seed), (2, seed)]) {
            let position = before_the_end(variant, plies, seed);
            let Position::Grid(grid) = position else { unreachable!() };
            let completing =
                |player| grid.moves().filter(|&cell| grid.completes_line(player, cell)).collect::<Vec<_>>();
            let urgent = [grid.to_move(), grid.to_move().opponent()].map(completing);
            let Some(kind) = urgent.iter().position(|cells| !cells.is_empty()) else { continue };
            seen[kind] += 1;
            for spec in ["minimax:depth=1", "minimax:ms=0", "mcts:iters=1", "best:ms=0", "best:iters=1"] {
                assert!(urgent[kind].contains(&choice(spec, &position)), "{spec} in {position}");
            }
        }
    }
    assert!(seen[0] > 20 && seen[1] > 10, "{seen:?}");
}

#[test]
fn first_goes_by_board_and_then_by_cell() {
    // X is sent to the closed top left board, so the move is free.
    let position =
        after("ultimate", "1,0 3,0 0,0 0,1 0,3 1,1 3,3 2,1 6,4 1,4 4,3 4,0 4,1 3,4 0,4 1,3 5,0 6,0");
    assert_eq!(position.moves().next(), Some(Cell::new(7, 0)));
    assert_eq!(choice("first", &position), Cell::new(3, 1));
}

#[test]
fn next_counts_on_from_its_last_choice_and_wraps_round() {
    let mut next = bot("next", &empty("classic"), 0);
    let mut choose = |moves| next.choose(&after("classic", moves), &Budget::default()).unwrap().to_string();
    assert_eq!([choose(""), choose(""), choose("2,0 0,1")], ["0,0", "1,0", "1,1"]);
    assert_eq!([choose("2,1 0,2 1,2"), choose("0,0")], ["2,2", "1,0"]);
}

#[test]
fn ways_has_its_known_arrays_on_the_empty_board() {
    for variant in ["classic", "odds-evens", "ultimate"] {
        let all = "ways".parse::<engine::Spec>().unwrap().ways(&empty(variant));
        for (cell, lines) in [(Cell::new(1, 1), 4), (Cell::new(0, 0), 3), (Cell::new(1, 0), 2)] {
            let expected = Ways { win: vec![0, 0, lines, -lines], lose: vec![0, 0, 0, -lines] };
            assert_eq!(all.iter().find(|ways| ways.cell == cell).unwrap().cells, expected, "{variant}");
        }
        assert_eq!(choice("ways", &empty(variant)), Cell::new(1, 1));
    }
}

#[test]
fn ways_never_loses_moving_first_but_can_moving_second() {
    assert!(!can_lose_classic("ways", Player::X, 0));
    assert!(can_lose_classic("ways", Player::O, 0));
}

/// The score of `stronger`, from 0 to 1, with the first move alternating.
fn score(variant: &str, stronger: &str, weaker: &str, games: u64) -> f64 {
    let points = (0..games).map(|seed| {
        let start = Position::new(variant.parse().unwrap(), Player::BOTH[seed as usize % 2]);
        play(start, [stronger, weaker], seed).1.winner().map_or(0.5, |winner| f64::from(winner == Player::X))
    });
    points.sum::<f64>() / games as f64
}

#[test]
fn searches_beat_random_even_when_a_player_acts_twice() {
    for variant in ["ultimate", "ultimate-count", "ultimate-sender", "grid:9:5", "odds-evens"] {
        for spec in ["minimax:depth=4", "mcts:iters=400"] {
            assert!(score(variant, spec, "random", 20) >= 0.9, "{spec} on {variant}");
        }
    }
}

#[test]
fn each_low_level_beats_the_one_before() {
    for (variant, games) in [("ultimate", 60), ("classic", 1000), ("grid:9:5", 100)] {
        for level in 2..=5 {
            let score = score(variant, &format!("level:{level}"), &format!("level:{}", level - 1), games);
            assert!(score > 0.54, "level {level} scores {score} on {variant}");
        }
    }
}

#[test]
fn a_lost_game_is_still_played() {
    let lost = after("grid:4:3", "1,1");
    assert!(matches!(crate::solved(&lost, engine::Scope::Position).value, Some(Value::Loss { .. })));
    for spec in ["perfect", "best:ms=5", "minimax:depth=16", "mcts:iters=100000"] {
        assert!(lost.check(choice(spec, &lost)).is_ok(), "{spec}");
    }
}
