//! CodinGame bots as their authors write them, and `--codingame`.

use crate::support::*;

#[cfg(target_os = "linux")]
#[test]
fn a_c_bot_that_never_flushes_plays_and_check_warns_of_it() {
    let dir = TestDir::new();
    let read = r#"while (scanf("%d%d%d", &r, &c, &n) == 3) { while (n--) scanf("%d%d", &r, &c);"#;
    for (name, flush) in [("lazy", ""), ("tidy", "fflush(stdout);")] {
        dir.write("bot.c", format!("#include <stdio.h>\nint main() {{ int r, c, n; {read} printf(\"%d %d\\n\", r, c); {flush} }} }}"));
        let built =
            std::process::Command::new("cc").args(["-w", "bot.c", "-o", name]).current_dir(&dir.0).status();
        assert!(built.unwrap().success());
        let output = dir.run(&format!("check stdio:./{name} {LONG_CLOCK}"));
        assert_eq!(output.code, Some(0), "{}", output.out);
        assert_eq!(output.out.contains("does not flush"), flush.is_empty(), "{}", output.out);
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs a Node for Windows")]
fn javascript_bots_play_with_the_global_readline_or_with_their_own() {
    let dir = TestDir::new();
    dir.write(
        "global.js",
        "for (;;) { readline(); let move; for (let n = +readline(); n > 0; n--) move = readline();
         printErr('thinking'); console.log(...move.split(' ').map(Number)); }",
    );
    dir.write(
        "own.js",
        "const readline = require('readline'); let lines = [];
         readline.createInterface({ input: process.stdin }).on('line', (line) => {
         if (lines.push(line) === 2 + Number(lines[1])) { console.log(line); lines = []; } });",
    );
    let summary =
        dir.json(&format!("match 'stdio:node global.js' 'stdio:node own.js' --games 2 {LONG_CLOCK}"));
    assert_eq!([results(&summary, "global"), results(&summary, "own")].map(|results| results[3]), [0, 0]);
}

#[test]
fn a_line_before_the_prompt_is_dropped_and_its_author_told() {
    let dir = TestDir::new();
    dir.write("quiet.py", stdio_script("", "print(move)"));
    // Only on Linux can the arena see that a bot has started up.
    let greeting = if cfg!(target_os = "linux") { "print('2 2')" } else { "" };
    dir.write("chatty.py", stdio_script(greeting, "os.write(1, f'{move}\\n{moves[-1]}\\n'.encode())"));
    let moves = |name: &str| {
        let flags = format!("--games 2 --out {name} {LONG_CLOCK}");
        let output = dir.run(&format!("match {} first {flags}", python("stdio", &format!("{name}.py"))));
        assert_eq!(output.out.contains("extra lines before it was asked for a move"), name == "chatty");
        dir.games(name).iter().map(|game| game["moves"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(moves("chatty"), moves("quiet"));
    let found = dir.run(&format!("check {} {LONG_CLOCK}", python("stdio", "chatty.py")));
    assert_contains(&found.out, "warning: It wrote the extra line");
    assert!(greeting.is_empty() || found.out.contains("the extra line \"2 2\""), "{}", found.out);
}

#[test]
fn a_flood_of_lines_loses_at_once() {
    let dir = TestDir::new();
    dir.write("bot.py", "while True: print('\\n' * 999)");
    dir.json(&format!("match {} random --games 2 --out m {LONG_CLOCK}", python("stdio", "bot.py")));
    assert_contains(dir.games("m")[0]["fault"].as_str().unwrap(), "flooded its standard output");
}

#[test]
fn check_warns_of_answers_that_codingame_refuses() {
    for (turn, warning) in [
        ("print(move + ' ')", "a trailing space"),
        ("print('\\n' + move)", "a blank line"),
        ("print(move, 'hi')", ""),
    ] {
        let dir = TestDir::new();
        dir.write("bot.py", stdio_script("", turn));
        let output = dir.run(&format!("check {} --variant classic {LONG_CLOCK}", python("stdio", "bot.py")));
        assert_eq!(
            (output.code, output.out.contains("CodinGame would refuse")),
            (Some(0), !warning.is_empty())
        );
        assert_contains(&output.out, warning);
    }
}

#[test]
fn one_flag_sets_the_rules_and_the_clock_with_no_margin() {
    let dir = TestDir::new();
    dir.write("bot.py", stdio_script("", "time.sleep(0.125); print(move)"));
    dir.json(&format!("match {} random --codingame --games 2 --out m", python("stdio", "bot.py")));
    let game = &dir.games("m")[0];
    assert_eq!([&game["variant"], &game["reason"]], ["ultimate-count", "timeout"]);
    assert_eq!((&game["move_ms"], game["moves"].as_array().unwrap().len()), (&100.into(), 4 + 2));
    assert_contains(game["fault_command"].as_str().unwrap(), "--codingame --seed");
}

#[test]
fn the_listed_moves_are_shuffled_by_the_seed_and_a_fault_can_be_reproduced() {
    let dir = TestDir::new();
    dir.write("bot.py", stdio_script("", "print(move if turn < 6 else '9 9')"));
    let games = |flags: &str, out: &str| {
        dir.json(&format!(
            "match {} first --games 4 {flags} --out {out} {LONG_CLOCK}",
            python("stdio", "bot.py")
        ));
        dir.games(out).iter().map(|game| game["moves"].clone()).collect::<Vec<_>>()
    };
    let shuffled = games("--codingame", "a");
    assert_eq!(games("--codingame --concurrency 3", "b"), shuffled);
    assert_ne!(games("--codingame --seed 2", "c"), shuffled);
    assert_ne!(shuffled[0], shuffled[2]);
    assert_eq!(games("--opening-plies 0", "d")[0][0], serde_json::json!([0, 0]));

    let command = dir.games("a")[3]["fault_command"].as_str().unwrap().to_owned();
    assert_contains(&dir.run(command.strip_prefix("uttt ").unwrap()).out, &command);
}
