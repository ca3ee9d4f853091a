//! Signals, and the promise that nothing outlives a run.

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};

use crate::*;

fn send(run: &Running, signal: Signal) {
    kill(Pid::from_raw(run.0.id().cast_signed()), signal).unwrap();
}

/// How many of the processes that the `parent` habit noted are still there.
fn survivors(desk: &Desk) -> usize {
    desk.read("family").lines().filter(|id| fs::exists(format!("/proc/{id}")).unwrap()).count()
}

#[test]
fn no_descendant_outlives_a_finished_run() {
    for (kind, processes) in [("run", 3), ("stdio", 6)] {
        let desk = Desk::new();
        desk.json(&format!(
            "match {} random --games 2 --concurrency 1 {UNHURRIED}",
            bot(kind, "parent family")
        ));
        assert_eq!((desk.read("family").lines().count(), survivors(&desk)), (processes, 0));
    }
}

#[test]
fn no_descendant_outlives_a_killed_run() {
    for signal in [Signal::SIGKILL, Signal::SIGTERM, Signal::SIGHUP] {
        let desk = Desk::new();
        let (parent, gated) = (bot("run", "parent family"), bot("run", "gated gate"));
        let run = desk.start(&format!("match {parent} {gated} --concurrency 1 {UNHURRIED}"));
        until("a game", || !desk.read("gate").is_empty());
        assert_eq!(survivors(&desk), 3);
        send(&run, signal);
        until("the bot's family to end", || survivors(&desk) == 0);
    }
}

#[test]
fn one_ctrl_c_finishes_the_running_games_and_a_second_drops_them() {
    for (presses, kept) in [(1, 2), (2, 0)] {
        let desk = Desk::new();
        let line = format!(
            "match {} random --games 6 --concurrency 2 --out m {UNHURRIED}",
            bot("run", "gated gate")
        );
        let mut run = desk.start(&line);
        until("two games", || desk.read("gate").lines().count() == 2);
        send(&run, Signal::SIGINT);
        until("the warning", || desk.read("err.txt").contains("Ctrl-C again"));
        if presses == 1 {
            desk.write("gate.open", "")
        } else {
            send(&run, Signal::SIGINT)
        }
        assert_eq!((run.wait(), desk.games("m").len()), (Some(1), kept));
        assert!(desk.games("m").iter().all(|game| game["fault"].is_null()));

        desk.write("gate.open", "");
        assert_eq!(desk.json(&line)["games"], 6);
    }
}
