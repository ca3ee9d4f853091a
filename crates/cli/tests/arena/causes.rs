//! Each way in which a bot fails to start or to answer is named by its true cause.

use std::fs;

use crate::support::*;

#[test]
fn a_program_that_cannot_run_is_explained_by_its_file() {
    let dir = TestDir::new();
    let mut foreign = fs::read("/bin/true").unwrap();
    foreign[18] = 0x15;
    for (name, content) in [
        ("crlf", &b"#!/bin/sh\r\nexec cat\r\n"[..]),
        ("crlf-env", b"#!/usr/bin/env sh\r\nexec cat\r\n"),
        ("lost", b"#!/usr/bin/python9\n"),
        ("lost-env", b"#!/usr/bin/env pythn\n"),
        ("marked", b"\xef\xbb\xbf#!/usr/bin/env python3\nprint(1)\n"),
        ("sound", b"#!/bin/sh\nexec cat\n"),
        ("bare.py", b"print(1)\n"),
        ("windows.exe", b"MZ\x90\0\0\0"),
        ("foreign", &foreign),
        ("empty", b""),
    ] {
        dir.write_program(name, content);
    }
    dir.write("unmarked", "#!/bin/sh\nexec cat\n");
    dir.write("my bots/bot.py", "");
    dir.write("src/main.c", "int main() {}\n");
    dir.write("crlf.sh", "if true\r\nthen cat\r\nfi\r\n");
    for (command, cause) in [
        ("./crlf", "Windows line ends"),
        ("./crlf-env", "Windows line ends"),
        ("sh crlf.sh", "Windows line ends"),
        ("./lost", "interpreter /usr/bin/python9, which is not installed"),
        ("./lost-env", "interpreter pythn, which is not installed"),
        ("./marked", "byte order mark"),
        ("sound", "write ./sound"),
        ("./Sound", "the file is called sound"),
        ("./bare.py", "write python3 ./bare.py"),
        ("./windows.exe", "a Windows program"),
        ("./foreign", "another processor"),
        ("./empty", "the file is empty"),
        ("./unmarked", "chmod +x ./unmarked"),
        ("./src", "it is a folder"),
        ("src/main.c", "compile it"),
        ("python3 my bots/bot.py", "needs quotes: write 'my bots/bot.py'"),
        ("my bots/bot.py", "needs quotes: write 'my bots/bot.py'"),
        ("DEPTH=3 ./sound", "put env in front"),
        ("cd src", "inside sh -c"),
        ("$HOME/bot", "not expanded"),
        ("python3 bto.py", "cannot run bto.py: there is no such file in"),
        (r#"python3 ".\bare.py""#, "forward slashes, as ./bare.py"),
    ] {
        let output = dir.run(&format!("check {}", shell_words::quote(&format!("stdio:{command}"))));
        assert_eq!(output.code, Some(1), "{command}");
        assert_contains(&output.err, cause);
        assert!(!output.err.contains("no such program"), "{}", output.err);
    }
}

#[test]
fn a_bot_of_another_kind_or_with_a_bad_hello_is_told_so() {
    let dir = TestDir::new();
    let agent = fs::read_to_string(format!("{TESTS_DIR}/bot.py")).unwrap();
    dir.write("agent.py", &agent);
    dir.write("rude.py", agent.replace("client=\"agent\"", "client=\"bot\""));
    dir.write("lines.py", stdio_script("", "print(move)"));
    for (player, cause) in [
        (python("run", "lines.py"), "It reads its standard input: for a CodinGame bot, write stdio:"),
        (python("stdio", "agent.py ws steady"), "write run: or plain: in place of stdio:"),
        (python("run", "rude.py ws steady"), "turned away: The first message must give \"client\""),
    ] {
        assert_contains(&dir.run(&format!("check {player}")).err, cause);
    }
}

#[test]
fn a_missing_answer_is_explained_by_what_the_bot_is_doing() {
    let cases = [
        ("held = open(1, 'w', 4096)", "held.write(move + '\\n')", "It must flush its output", false),
        ("", "input()", "read no further than the listed moves", false),
        ("", "print(move, end='')", "with no line break after it", false),
        ("", "print(move, file=sys.stderr)", "to standard error, but a move goes to standard output", false),
        ("os.read(os.pipe()[0], 1)", "", "It had not read its standard input", false),
        ("", "while True: pass", "It was still computing", true),
        ("", "time.sleep(600)", "It was in a call to sleep", true),
    ];
    all_at_once(cases, |(start, turn, cause, is_slow)| {
        let dir = TestDir::new();
        dir.write("bot.py", stdio_script(start, turn));
        let flags = "--games 2 --concurrency 2 --first-move-ms 1000 --out m";
        dir.json(&format!("match {} random {flags}", python("stdio", "bot.py")));
        let fault = dir.games("m")[0]["fault"].to_string();
        assert_contains(&fault, cause);
        assert_eq!(fault.contains("--move-ms"), is_slow, "{fault}");
    });
}

#[test]
fn check_never_says_that_an_answer_came_when_none_did() {
    let dir = TestDir::new();
    dir.write("bot.py", stdio_script("", "while True: pass"));
    let found =
        dir.run(&format!("check {} --move-ms 200 --first-move-ms 200", python("stdio", "bot.py"))).out;
    assert_contains(
        &found,
        "it was still computing 4 s later. Think for less long, or give it more with --move-ms",
    );
    assert!(!found.contains("answer came"), "{found}");
}

#[test]
fn an_exit_in_the_middle_of_a_game_is_explained() {
    for (turn, cause) in [
        ("os.kill(os.getpid(), 11)", "SIGSEGV (a bad memory access"),
        ("print(move); break", "must go on reading turns"),
    ] {
        let dir = TestDir::new();
        dir.write("bot.py", stdio_script("", turn));
        assert_contains(&dir.run(&format!("check {} {LONG_CLOCK}", python("stdio", "bot.py"))).out, cause);
    }
}

#[test]
fn a_bare_script_is_told_its_whole_spec() {
    let advice = format!("write \"run:{} my_bot.py\"", runner::shell::PYTHON);
    assert_contains(&TestDir::new().run("check my_bot.py").err, &advice);
}
