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
