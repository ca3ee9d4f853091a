//! Signals, and the promise that nothing outlives a run.

use std::fs;

use nix::sys::signal::Signal;

use crate::support::*;

/// How many of the processes that the `parent` behaviour noted are still there.
fn survivors(dir: &TestDir) -> usize {
    dir.read("family").lines().filter(|id| fs::exists(format!("/proc/{id}")).unwrap()).count()
}

#[test]
fn no_descendant_outlives_a_finished_run() {
    for (kind, processes) in [("run", 3), ("stdio", 6)] {
        let dir = TestDir::new();
        dir.json(&format!(
            "match {} random --games 2 --concurrency 1 --opening-plies 0 {LONG_CLOCK}",
            bot(kind, "parent family")
        ));
        assert_eq!((dir.read("family").lines().count(), survivors(&dir)), (processes, 0));
    }
}

#[test]
fn no_descendant_outlives_a_killed_run() {
    for signal in [Signal::SIGKILL, Signal::SIGTERM, Signal::SIGHUP] {
        let dir = TestDir::new();
        let parent = bot("run", "parent family");
        let gated = bot("run", "gated gate");
        let run = dir.start(&format!("match {parent} {gated} --concurrency 1 {LONG_CLOCK}"));
        wait_until("a game", || !dir.read("gate").is_empty());
        assert_eq!(survivors(&dir), 3);
        run.send(signal);
        wait_until("the bot's family to end", || survivors(&dir) == 0);
    }
}

#[test]
fn one_ctrl_c_finishes_the_running_games_and_a_second_drops_them() {
    for (presses, kept) in [(1, 2), (2, 0)] {
        let dir = TestDir::new();
        let line = format!(
            "match {} random --games 6 --concurrency 2 --out m {LONG_CLOCK}",
            bot("run", "gated gate")
        );
        let mut run = dir.start(&line);
        wait_until("two games", || dir.read("gate").lines().count() == 2);
        run.send(Signal::SIGINT);
        wait_until("the warning", || dir.read("err.txt").contains("Ctrl-C again"));
        if presses == 1 {
            dir.write("gate.open", "")
        } else {
            run.send(Signal::SIGINT)
        }
        assert_eq!((run.wait(), dir.games("m").len()), (Some(1), kept));
        assert!(dir.games("m").iter().all(|game| game["fault"].is_null()));

        dir.write("gate.open", "");
        assert_eq!(dir.json(&line)["games"], 6);
    }
}
