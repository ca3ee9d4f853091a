//! Bots that misbehave lose their own games, and nothing else.

use serde_json::Value;

use crate::support::*;

fn reasons(dir: &TestDir) -> Vec<String> {
    let reason = |game: &Value| match game["reason"].as_str().unwrap() {
        "line" | "full" => "played".to_owned(),
        fault => fault.to_owned(),
    };
    dir.games("m").iter().map(reason).collect()
}

#[test]
fn a_misspelt_command_is_named_and_nothing_is_recorded() {
    let dir = TestDir::new();
    let players =
        "'a=run:pyhton3 bot.py' 'b=run:python3 bto.py' 'c=stdio:python3 tob.py' d=stdio:./none random";
    let output = dir.run(&format!("tournament {players} --out m --json"));
    assert_eq!((output.code, output.out.as_str()), (Some(1), ""));
    for expected in
        ["a (run:pyhton3 bot.py) cannot start", "cannot run pyhton3", "b (run:", "c (stdio:", "d (stdio:"]
    {
        assert_contains(&output.err, expected);
    }
    assert!(!dir.path("m/games.jsonl").exists() && !dir.path("m/report.html").exists());
}

#[test]
fn entries_that_cannot_start_forfeit_while_the_others_play_on() {
    let dir = TestDir::new();
    let line = format!("tournament a=run:pyhton3 b=stdio:./none random first --games 4 --out m {LONG_CLOCK}");
    assert_contains(&dir.run(&line).err, "With --forfeit-broken, the other 2 would play on");

    let summary = dir.json(&format!("{line} --forfeit-broken"));
    assert_eq!([results(&summary, "a"), results(&summary, "b")], [[0, 0, 8, 8]; 2]);
    assert_eq!((results(&summary, "first")[..3].iter().sum::<u64>(), results(&summary, "first")[3]), (12, 0));
    assert_contains(summary["verdict"].as_str().unwrap(), "a and b are broken");
    assert_contains(&dir.read("m/report.html"), "could not be started: cannot run pyhton3");
    let report = dir.run("report m").out;
    assert!(report.contains("4 games had no result") && !report.contains("unfinished"), "{report}");

    assert_eq!(dir.run("match a=run:pyhton3 b=stdio:./none --forfeit-broken").code, Some(1));
}

#[test]
fn a_bot_that_is_late_once_loses_that_game_only() {
    let dir = TestDir::new();
    let clock = "--move-ms 2000 --first-move-ms 60000 --concurrency 1";
    let summary = dir.json(&format!("match {} b=first --games 4 {clock} --out m", bot("a=run", "late")));
    assert_eq!(reasons(&dir), ["timeout", "played", "played", "played"]);
    assert_eq!((results(&summary, "a")[3], results(&summary, "b")[3]), (1, 0));

    // Its late answer reached no later game: they are those of a bot that is never late.
    dir.json(&format!("match {} b=first --games 4 {LONG_CLOCK} --out prompt", bot("a=run", "steady")));
    let moves = |folder| dir.games(folder)[1..].iter().map(|game| game["moves"].clone()).collect::<Vec<_>>();
    assert_eq!(moves("m"), moves("prompt"));
}

#[test]
fn a_bot_that_always_plays_illegally_gets_every_fault() {
    for kind in ["cheat=run", "cheat=stdio"] {
        let dir = TestDir::new();
        let output =
            dir.run(&format!("match random {} --games 20 --out m --json {LONG_CLOCK}", bot(kind, "illegal")));
        let summary: Value = serde_json::from_str(&output.out).unwrap();
        assert_eq!(
            (results(&summary, "cheat"), results(&summary, "random")),
            ([0, 0, 20, 20], [20, 0, 0, 0])
        );
        assert_eq!(reasons(&dir), ["illegal_moves"; 20]);
        assert_contains(summary["verdict"].as_str().unwrap(), "cheat lost 20 games by a fault");
        for expected in
            ["cheat lost game", "position:  ", "reproduce: uttt check", r"\u{1b}[2J<b>about to cheat"]
        {
            assert_contains(&output.err, expected);
        }
        assert!(!output.err.contains('\x1b') && !dir.read("m/report.html").contains("<b>"));
        assert_contains(&dir.read("m/output/2-cheat.log"), "about to cheat");
    }
}

#[test]
fn the_command_of_a_fault_reproduces_it() {
    for kind in ["run", "stdio"] {
        let dir = TestDir::new();
        dir.json(&format!("match {} random --games 2 --out m {LONG_CLOCK}", bot(kind, "swapped")));
        let game = dir.games("m").remove(0);
        let command = game["fault_command"].as_str().unwrap();
        let output = dir.run(command.strip_prefix("uttt ").unwrap());
        assert_eq!(output.code, Some(1));
        assert_contains(&output.out, game["fault"].as_str().unwrap());
        assert_contains(&output.out, command.split("--moves").nth(1).unwrap().split("--").next().unwrap());
    }
}

#[test]
fn a_crashed_bot_is_started_again() {
    let dir = TestDir::new();
    dir.json(&format!("match {} random --games 4 --out m {LONG_CLOCK}", bot("run", "crash")));
    assert_eq!(reasons(&dir), ["disconnect"; 4]);
    for game in dir.games("m") {
        assert_eq!(
            game["fault"],
            "crashed with RuntimeError: out of ideas. It exited with status 1 in the middle of the game"
        );
        assert_contains(game["fault_output"].as_str().unwrap(), "RuntimeError: out of ideas");
    }
}

#[test]
fn a_stuck_bot_is_started_again() {
    let dir = TestDir::new();
    let clock = "--move-ms 2000 --first-move-ms 60000 --concurrency 1";
    dir.json(&format!("match {} random --games 4 {clock} --out m", bot("run", "stuck starts")));
    assert_eq!(reasons(&dir), ["timeout", "played", "played", "played"]);
    assert_eq!(dir.read("starts").lines().count(), 2);
}

#[test]
fn a_bot_that_exits_after_each_game_loses_none_by_it() {
    let dir = TestDir::new();
    dir.json(&format!("match {} random --games 4 --out m {LONG_CLOCK}", bot("run", "one-game")));
    assert_eq!(reasons(&dir), ["played"; 4]);
}

#[test]
fn a_flood_on_standard_error_is_harmless() {
    for kind in ["a=run", "a=stdio"] {
        let dir = TestDir::new();
        dir.json(&format!(
            "match {} random --variant classic --games 2 --out m {LONG_CLOCK}",
            bot(kind, "noisy")
        ));
        assert_eq!(reasons(&dir), ["played"; 2]);
        assert!((4_000_000..4_200_000).contains(&dir.read("m/output/1-a.log").len()));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn endless_standard_output_forfeits_in_bounded_memory() {
    for (kind, reason) in [("stdio", "illegal_moves"), ("run", "timeout")] {
        let dir = TestDir::new();
        let first_move_ms = if kind == "run" { 1000 } else { 60_000 };
        let flags = format!("--games 2 --concurrency 2 --first-move-ms {first_move_ms} --out m");
        let mut run = dir.start(&format!("match {} random {flags}", bot(kind, "endless")));
        let mut peak_kb = 0;
        wait_until("uttt to exit", || {
            let status = std::fs::read_to_string(format!("/proc/{}/status", run.0.id())).unwrap();
            let line = status.lines().find(|line| line.starts_with("VmHWM:"));
            peak_kb = line.map_or(peak_kb, |line| line.split_whitespace().nth(1).unwrap().parse().unwrap());
            run.0.try_wait().unwrap().is_some()
        });
        assert_eq!(reasons(&dir), [reason; 2]);
        assert!((1..64_000).contains(&peak_kb), "{peak_kb} kB");
    }
}
