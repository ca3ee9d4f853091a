//! `uttt rate`.

use crate::support::*;

#[test]
fn a_level_is_placed_near_its_own_rating_and_a_finished_rating_plays_no_more() {
    let dir = TestDir::new();
    let line = format!("rate mcts:iters=130 --seed 1 --concurrency 2 --out run {LONG_CLOCK}");
    let rating = dir.json(&line);
    let [low, high, games] = ["rating_low", "rating_high", "games"].map(|key| rating[key].as_i64().unwrap());
    assert!(high - low < 300 && (low..=high).contains(&920) && games <= 44, "{rating}");
    assert_eq!((rating["level"].as_u64(), dir.games("run").len()), (Some(4), games as usize));
    assert_eq!(dir.json(&line), rating);
    assert_eq!(dir.games("run").len(), games as usize);
}

#[test]
fn a_rating_that_was_cut_off_goes_on_to_the_same_answer() {
    let dir = TestDir::new();
    let line = format!("rate mcts:iters=6 --seed 1 --concurrency 1 --out run {LONG_CLOCK}");
    let whole = dir.json(&line);
    let kept: String = dir.read("run/games.jsonl").split_inclusive('\n').take(7).collect();
    dir.write("run/games.jsonl", kept);
    assert_eq!(dir.json(&line), whole);
}

#[test]
fn a_bot_past_an_end_or_broken_or_short_of_games_is_told_so() {
    let dir = TestDir::new();
    let rate = |arguments: &str| dir.run(&format!("rate {arguments} --seed 1 {LONG_CLOCK}")).out;
    assert_contains(&rate(&bot("run", "resign")), "off the bottom of the scale: weaker than level 1");
    assert_contains(&rate(&bot("stdio", "illegal")), "is broken");
    assert!(!dir.run("rate run:./missing").err.contains("--forfeit-broken"));
    assert_contains(&rate("mcts:iters=6 --games 4"), "wider than 300, since --games allowed no more");
}

#[test]
fn levels_with_no_published_rating_are_measured() {
    let rating = TestDir::new().json(&format!("rate perfect --variant classic --seed 1 {LONG_CLOCK}"));
    let levels: Vec<_> =
        rating["levels"].as_array().unwrap().iter().map(|level| level["rating"].as_f64()).collect();
    assert!(levels[0] == Some(0.0) && levels.is_sorted() && rating["level"].as_u64() >= Some(6), "{rating}");
}

#[test]
fn every_kind_of_player_gets_the_same_puzzles() {
    let dir = TestDir::new();
    let score = |player: &str| {
        let mut score = dir.json(&format!("rate {player} --puzzles --games 40 {LONG_CLOCK}"));
        score["player"].take();
        for failed in score["failed"].as_array_mut().unwrap() {
            failed["ask"].take();
        }
        score
    };
    let first = score("first");
    assert!(first["puzzles"] == 40 && first["solved"].as_u64() < Some(20), "{first}");
    assert_eq!(score(&bot("run", "plain")), first);
    assert_eq!(score(&bot("stdio", "plain"))["solved"], first["solved"]);
    assert_eq!(score("best:ms=20000")["solved"], 40);
}

#[test]
fn a_failed_puzzle_comes_with_a_command_that_asks_for_the_move_again() {
    let dir = TestDir::new();
    let failed = dir.json("rate first --puzzles --games 5")["failed"][0].clone();
    let asked = dir.json(failed["ask"].as_str().unwrap().strip_prefix("uttt ").unwrap());
    assert_eq!(asked["move"], failed["played"]);
    assert_ne!(asked["move"], failed["winning"]);
}

#[test]
fn a_bot_that_fails_at_puzzles_is_started_again_unless_it_always_does() {
    let dir = TestDir::new();
    let crashes = dir.json(&format!("rate {} --puzzles --games 6 {LONG_CLOCK}", bot("run", "crash")));
    assert_eq!(crashes["puzzles"], 6);
    assert_contains(&crashes["failed"].to_string(), "out of ideas");
    for (arguments, code, expected) in [
        (
            format!("{} --move-ms 50 --first-move-ms 50", bot("run", "silent")),
            1,
            "did not answer within 50 ms",
        ),
        (bot("run", "illegal"), 1, "in 5 puzzles in a row"),
        ("run:./missing".into(), 1, "cannot start"),
        ("remote".into(), 2, "not remote"),
        ("first --variant classic".into(), 2, "cannot be used with"),
    ] {
        let output = dir.run(&format!("rate {arguments} --puzzles"));
        assert_contains(&output.err, expected);
        assert_eq!(output.code, Some(code), "{arguments}");
    }
}

#[test]
fn repeats_do_not_narrow_a_rating() {
    let flags = "--variant classic --opening-plies 0 --interval 100 --games 400 --json";
    let output = TestDir::new().run(&format!("rate first {flags} {LONG_CLOCK}"));
    let rating: serde_json::Value = serde_json::from_str(&output.out).unwrap();
    let [low, high, distinct] =
        ["rating_low", "rating_high", "distinct_games"].map(|key| rating[key].as_i64().unwrap());
    assert!(rating["games"] == 400 && distinct < 100 && high - low > 150, "{rating}");
    assert_contains(&output.err, "most games repeated others");
}
