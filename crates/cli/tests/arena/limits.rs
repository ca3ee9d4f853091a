//! `--memory-mb`.

use crate::support::*;

/// The faults of two games of a bot that runs `start` and then `turn`, under a limit of 100 MB.
fn faults(start: &str, turn: &str) -> Vec<String> {
    let dir = TestDir::new();
    dir.write("bot.py", stdio_script(start, turn));
    dir.json(&format!(
        "match {} first --games 2 --memory-mb 100 --out m {LONG_CLOCK}",
        python("stdio", "bot.py")
    ));
    assert_eq!(dir.json("report m")["games"], 2);
    dir.games("m").iter().filter_map(|game| Some(game["fault"].as_str()?.to_owned())).collect()
}

/// Three workers that run `work` and then stay, while their parent waits long enough to be measured.
fn workers(work: &str) -> String {
    let worker = format!("{work}; os.write(done, b'.'); time.sleep(600)");
    format!(
        "ready, done = os.pipe()\nfor _ in range(3):\n    if not os.fork(): {worker}\n    os.read(ready, 1)\ntime.sleep(1)"
    )
}

#[test]
fn a_bot_over_the_limit_loses_each_such_game() {
    for (start, turn) in [
        ("held = b'x' * (200 << 20)", "print(move)"),
        ("", "turn == 2 and b'x' * (105 << 20); print(move)"),
        (&workers("held = b'x' * (45 << 20)"), "print(move)"),
    ] {
        let faults = faults(start, turn);
        assert_eq!(faults.len(), 2, "{start}{turn}");
        for fault in faults {
            assert_contains(&fault, "MB of memory, over the limit of 100 MB");
        }
    }
}

#[test]
fn reserved_address_space_and_shared_pages_are_not_held_against_a_bot() {
    let shared = format!("held = b'x' * (45 << 20)\n{}", workers("pass"));
    all_at_once(["import mmap\nreserved = mmap.mmap(-1, 1 << 30)", &shared], |start| {
        assert_eq!(faults(start, "print(move)"), [""; 0]);
    });
}

#[test]
fn an_agent_that_went_over_is_started_again_and_loses_no_other_game() {
    let dir = TestDir::new();
    let flags = format!("--games 4 --concurrency 1 --memory-mb 100 --out m {LONG_CLOCK}");
    let summary = dir.json(&format!("match {} random {flags}", bot("a=run", "greedy starts")));
    assert_eq!((results(&summary, "a")[3], dir.read("starts").lines().count()), (1, 2));
    assert_contains(dir.games("m")[0]["fault_command"].as_str().unwrap(), "--memory-mb 100");
}
