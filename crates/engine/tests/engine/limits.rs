//! No spec outlasts its budget or outgrows its limits. The margins in time tell a hang from a busy machine, no more.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use engine::{Budget, Limits, analyze};
use uttt_core::Game;

use crate::{after, spec};

const GREEDY: [&str; 5] = [
    "minimax:depth=4294967295",
    "minimax:ms=4294967295",
    "mcts:iters=18446744073709551615",
    "best:ms=4294967295,threads=4294967295",
    "level:8",
];

fn each_greedy_spec_answers(limits: Limits, budget: impl Fn() -> Budget) {
    for variant in ["ultimate-count", "ultimate-sender", "grid:19:5", "grid:19", "grid:19:3", "odds-evens"] {
        let position = after(variant, "1,1");
        for player in GREEDY {
            let start = Instant::now();
            let cell =
                spec(player).build(position.variant(), 0, limits).unwrap().choose(&position, &budget());
            assert!(position.check(cell.unwrap()).is_ok());
            assert_eq!(
                analyze(&position, &spec(player), limits, &budget()).unwrap().moves.len(),
                position.moves().len()
            );
            assert!(start.elapsed() < Duration::from_secs(10), "{player} on {variant}");
        }
    }
}

#[test]
fn a_deadline_ends_every_search() {
    each_greedy_spec_answers(Limits { memory_mb: usize::MAX, threads: usize::MAX }, || {
        Budget::default().within_ms(Some(15))
    });
}

#[test]
fn a_deadline_in_the_past_and_no_memory_still_give_a_move() {
    each_greedy_spec_answers(Limits { memory_mb: 0, threads: 0 }, || Budget::default().within_ms(Some(0)));
}

#[test]
fn the_stop_flag_ends_every_search() {
    each_greedy_spec_answers(Limits { memory_mb: 0, threads: 2 }, || {
        let stop = Arc::new(AtomicBool::new(false));
        let setter = stop.clone();
        thread::spawn(move || {
            thread::sleep(Duration::from_millis(10));
            setter.store(true, Ordering::Relaxed);
        });
        Budget { deadline: None, stop: Some(stop) }
    });
}

#[test]
fn memory_stays_within_the_limit_and_an_idle_player_holds_little() {
    let limits = Limits { memory_mb: 1, threads: 1 };
    for (variant, player) in [
        ("ultimate", "minimax:depth=10"),
        ("ultimate", "mcts:iters=40000"),
        ("ultimate", "best:ms=100"),
        ("grid:19:5", "mcts:iters=3000"),
        ("grid:5x4:4", "perfect"),
    ] {
        let mut position = after(variant, "1,1");
        // The tables that all players share are built once, and count for none of them.
        spec(player).warm_up(position.variant());
        let mut bot = None;
        let idle =
            allocation_counter::measure(|| bot = spec(player).build(position.variant(), 0, limits).ok());
        let thinking = allocation_counter::measure(|| {
            for _ in 0..3 {
                position.play(bot.as_mut().unwrap().choose(&position, &Budget::default()).unwrap()).unwrap();
            }
        });
        assert!(idle.bytes_max < 4096, "{player}: {idle:?}");
        assert!(thinking.bytes_max <= 1 << 20, "{player} on {variant}: {thinking:?}");
    }
}

#[test]
fn a_level_plays_alike_under_any_limit_from_4_mb_up() {
    for variant in ["ultimate", "grid:15:5"] {
        let game = |memory_mb| {
            let mut position = after(variant, "4,4");
            let mut bot = spec("level:8")
                .build(position.variant(), 5, Limits { memory_mb, threads: memory_mb })
                .unwrap();
            (0..4).for_each(|_| position.play(bot.choose(&position, &Budget::default()).unwrap()).unwrap());
            position
        };
        assert_eq!(game(4), game(4000));
    }
}
