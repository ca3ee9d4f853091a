//! A bot is its code: the games of two codes are never added up.

use std::process::Stdio;

use serde_json::Value;

use crate::support::*;

/// A bot that imports its taste, and writes a log and a cache.
fn write_bot(dir: &TestDir, place: &str) {
    let start = "import taste\nopen(sys.argv[1], 'a').write('started')\nopen('cache.json', 'w').write(str(time.time()))";
    dir.write("bot.py", stdio_script(start, "print(moves[taste.PLACE])"));
    dir.write("taste.py", format!("PLACE = {place}\n"));
}

fn play(name: &str, flags: &str) -> String {
    format!(
        "match {} first --games 2 {flags} {LONG_CLOCK}",
        python(&format!("{name}=stdio"), "bot.py bot.log")
    )
}

fn names(summary: &Value) -> Vec<&str> {
    let mut names: Vec<_> =
        summary["players"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    names
}

#[test]
fn a_folder_refuses_an_edited_bot_names_the_file_and_takes_it_under_a_new_name() {
    let dir = TestDir::new();
    write_bot(&dir, "0");
    let digest = player(&dir.json(&play("mine", "--out m")), "mine")["digest"].clone();
    assert_eq!(dir.games("m")[1]["bots"]["2"]["digest"].as_str(), Some(digest.as_str().unwrap()));
    assert_eq!(dir.json(&play("mine", "--out m --games 4"))["games"], 4);

    write_bot(&dir, "-1");
    let before = dir.read("m/games.jsonl");
    let refused = dir.run(&play("mine", "--out m"));
    assert_eq!((refused.code, refused.out.as_str(), dir.read("m/games.jsonl")), (Some(2), "", before));
    assert_contains(&refused.err, "mine has changed since its games in m: taste.py is different");
    assert_contains(&refused.err, "mine-2=SPEC");
    assert_contains(&dir.run(&format!("match mine=ways first --out m {LONG_CLOCK}")).err, "it was stdio:");

    assert_ne!(player(&dir.json(&play("mine-2", "--out m")), "mine-2")["digest"], digest);
    assert_eq!(names(&dir.json("report m")), ["first", "mine", "mine-2"]);
    assert_contains(
        &dir.run(&play("again", "--out m")).err,
        "again joins as a new player, but has the code of mine-2",
    );
    let checked = dir.run(&format!("check {} {LONG_CLOCK}", python("stdio", "bot.py bot.log")));
    assert_contains(&checked.out, "Its code is bot.py, taste.py.");
}

#[test]
fn a_report_keeps_two_codes_of_one_name_apart() {
    let dir = TestDir::new();
    let digests = [("0", "a"), ("-1", "b")].map(|(place, out)| {
        write_bot(&dir, place);
        player(&dir.json(&play("mine", &format!("--out {out}"))), "mine")["digest"]
            .as_str()
            .unwrap()
            .to_owned()
    });
    let summary = dir.json("report a b --out both");
    for digest in digests {
        let mine = player(&summary, &format!("mine ({})", &digest[..8]));
        assert_eq!(mine["digest"], digest);
    }
    assert_eq!((names(&summary).len(), &summary["games"]), (3, &4.into()));
    assert_eq!(dir.json("report both a --out both"), summary);

    let mut piped = dir.command("report - --json");
    let piped = piped.stdin(std::fs::File::open(dir.path("both/games.jsonl")).unwrap()).stderr(Stdio::null());
    assert_eq!(serde_json::from_slice::<Value>(&piped.output().unwrap().stdout).unwrap(), summary);
}

#[test]
fn a_report_keeps_a_leagues_versions_apart() {
    let dir = TestDir::new();
    let game = |version: &str| {
        format!(
            r#"{{"format":1,"id":"{version}","variant":"ultimate","players":{{"1":"ada","2":"bob"}},"starter":1,"moves":[],"winner":1,"reason":"resign","league":"c","versions":{{"1":"{version}","2":"1"}}}}"#
        )
    };
    dir.write("games.json", game("1") + "\n" + &game("faster-search"));
    assert_eq!(names(&dir.json("report games.json")), ["ada (1)", "ada (faster-search)", "bob"]);
}

#[test]
fn a_bot_that_is_edited_during_a_run_stops_it() {
    let dir = TestDir::new();
    write_bot(&dir, "0");
    let mut run = dir.start(&play("mine", "--out m --games 100000"));
    wait_until("some games", || dir.read("m/games.jsonl").lines().count() > 2);
    write_bot(&dir, "-1");
    assert_eq!(run.wait(), Some(1));
    assert_contains(&dir.read("err.txt"), "mine changed during the run");
    assert_eq!(dir.read("out.txt"), "");

    // With the old code back, the run goes on as if nothing had happened.
    write_bot(&dir, "0");
    let games = dir.games("m").len() / 2 * 2 + 2;
    let moves = |out| dir.games(out).iter().map(|game| game["moves"].clone()).collect::<Vec<_>>();
    for out in ["m", "whole"] {
        dir.json(&play("mine", &format!("--out {out} --games {games} --concurrency 1")));
    }
    assert_eq!(moves("m")[..games], moves("whole"));
}

#[test]
fn a_folder_refuses_a_bot_whose_weights_have_changed_but_not_one_whose_log_or_cache_has() {
    let dir = TestDir::new();
    let agent = std::fs::read_to_string(format!("{TESTS_DIR}/bot.py")).unwrap();
    let start = "open('weights.txt').read(); open('bot.log', 'a').write('started')";
    dir.write("bot.py", format!("{start}\n{agent}open('cache.json', 'a').write('saved on the way out')\n"));
    for name in ["weights.txt", "bot.log", "cache.json"] {
        dir.write(name, "1");
    }
    let line = |name: &str, games| {
        let bot = python(&format!("{name}=run"), "bot.py ws one-game");
        format!("match {bot} first --games {games} --concurrency 1 --out m {LONG_CLOCK}")
    };
    dir.json(&line("mine", 2));
    let fixture = std::fs::read_to_string(format!("{TESTS_DIR}/fixtures/inputs-format-1.json")).unwrap();
    assert_eq!(dir.read("m/inputs.json"), fixture.trim());
    for name in ["bot.log", "cache.json"] {
        dir.write(name, "from another run");
    }
    assert_eq!(dir.json(&line("mine", 4))["games"], 4);

    dir.write("weights.txt", "2");
    let refused = dir.run(&line("mine", 4));
    assert_eq!((refused.code, refused.out.as_str()), (Some(2), ""));
    assert_contains(&refused.err, "mine has changed since its games in m: weights.txt is different");
    assert_eq!(dir.json(&line("mine-2", 2))["games"], 2);
}

#[test]
fn a_folder_refuses_a_bot_whose_weights_are_new_or_gone_but_not_one_that_made_a_log_or_has_moved() {
    let dir = TestDir::new();
    let agent = std::fs::read_to_string(format!("{TESTS_DIR}/bot.py")).unwrap();
    let code = format!("WEIGHTS = 'weights.txt'; open('bot.log', 'a').write('started')\n{agent}");
    let run = |name: &str, folder: &str, games| {
        dir.write(&format!("{folder}/bot.py"), &code);
        let bot = python(&format!("{name}=run"), &format!("{folder}/bot.py ws one-game"));
        dir.run(&format!("match {bot} first --games {games} --concurrency 1 --out m {LONG_CLOCK}"))
    };
    assert_eq!([run("mine", "a", 2).code, run("mine", "a", 4).code], [Some(0); 2]);
    dir.write("a/weights.txt", "1");
    assert_contains(&run("mine", "a", 4).err, "weights.txt is new");

    dir.write("b/weights.txt", "1");
    assert_eq!([run("trained", "a", 2).code, run("trained", "b", 2).code], [Some(0); 2]);
    assert_contains(&run("trained", "c", 2).err, "weights.txt is gone");
}
