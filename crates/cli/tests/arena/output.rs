//! What a bot printed in the move that it lost by, and how its program ended.

use crate::support::*;

/// The agent of the other tests, which runs `code` before each move.
fn agent(code: &str) -> String {
    let agent = std::fs::read_to_string(format!("{TESTS_DIR}/bot.py")).unwrap();
    agent.replace("    prompts += 1\n", &format!("    prompts += 1\n    {code}\n"))
}

#[test]
fn the_move_that_crashed_keeps_its_output_however_long_the_traceback() {
    for kind in ["run", "stdio"] {
        let dir = TestDir::new();
        let fail = "print('CLUE', file=sys.stderr); print('  frame\\n' * 5000, file=sys.stderr); sys.exit(1)";
        dir.write(
            "bot.py",
            agent(&format!("if prompts == 5: {fail}\n    print('earlier', file=sys.stderr)")),
        );
        let bot = python(kind, &format!("bot.py {} steady", kind.replace("run", "ws")));
        let output = dir.run(&format!("match {bot} first --games 2 --out m {LONG_CLOCK}"));
        assert_contains(&output.err, "| CLUE");
        for game in dir.games("m") {
            let printed = game["fault_output"].as_str().unwrap();
            assert!(
                printed.starts_with("CLUE\n") && printed.ends_with("  frame") && !printed.contains("earlier")
            );
        }
    }
}

#[test]
fn a_timeout_shows_nothing_of_the_game_before() {
    let dir = TestDir::new();
    let late = "if 'over' in globals(): time.sleep(600)\n    print('the first game')";
    let agent = agent(late).replace(
        "        seat = message",
        "        if message['type'] == 'game_over': globals()['over'] = 1\n        seat = message",
    );
    dir.write("bot.py", agent);
    let flags = "--variant classic --games 2 --concurrency 1 --move-ms 2000 --first-move-ms 2000 --out m";
    dir.json(&format!("match {} first {flags}", python("run", "bot.py ws steady")));
    let game = &dir.games("m")[1];
    assert!(game["reason"] == "timeout" && !game.to_string().contains("the first game"), "{game}");
}

#[test]
fn a_status_a_signal_and_a_closed_output_are_each_called_what_they_are() {
    let sandbox = cfg!(target_os = "linux").then_some("--sandbox");
    for flag in [""].into_iter().chain(sandbox) {
        for (turn, cause) in [
            ("sys.exit(139)", "exited with status 139 in"),
            (
                "print('half a line', end='', file=sys.stderr); os.kill(os.getpid(), 11)",
                "was ended by SIGSEGV",
            ),
            ("os.kill(os.getpid(), 9)", "was ended by SIGKILL"),
            ("os.close(1); time.sleep(600)", "closed its standard output"),
        ] {
            let dir = TestDir::new();
            dir.write("bot.py", stdio_script("", turn));
            let flags =
                format!("--games 2 --concurrency 2 --opening-plies 0 --first-move-ms 3000 --out m {flag}");
            dir.json(&format!("match {} first {flags}", python("stdio", "bot.py")));
            let game = dir.games("m")[0].to_string();
            assert_contains(&game, cause);
            assert!(!game.contains("less long") && !game.contains("ended by signal"), "{game}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn finishing_a_late_move_is_not_computing_on_the_opponents_time() {
    let dir = TestDir::new();
    dir.write("bot.py", agent("end = time.process_time() + 0.4\n    while time.process_time() < end: pass"));
    let flags = "--games 4 --concurrency 1 --move-ms 50 --first-move-ms 50";
    let summary = dir.json(&format!("match {} first {flags}", python("run", "bot.py ws steady")));
    let [all, off_turn] =
        ["cpu_s", "cpu_off_turn_s"].map(|key| player(&summary, "bot")[key].as_f64().unwrap());
    assert!(all > 1.0 && off_turn < all / 10.0, "{summary}");
}
