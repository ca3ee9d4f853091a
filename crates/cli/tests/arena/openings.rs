//! Openings for CodinGame bots, for each pairing, and from a file.

use serde_json::{Value, json};

use crate::support::*;

/// A bot of `classic` with a board of its own. It plays `move` and puts `kept` on that board, as `choice` sets them.
fn classic_bot(choice: &str) -> String {
    format!(
        "taken, turn = set(), 0\nwhile True:\n    taken.add(input()); turn += 1\n    \
         moves = [input() for _ in range(int(input()))]\n    \
         move = kept = own = min({{f'{{r}} {{c}}' for r in range(3) for c in range(3)}} - taken)\n    \
         {choice}\n    taken.add(kept); print(move)\n"
    )
}

fn plies(games: &[Value], name: &str) -> Vec<u64> {
    let own = games.iter().filter(|game| ["1", "2"].iter().any(|seat| game["players"][seat] == name));
    own.map(|game| game["opening_plies"].as_u64().unwrap()).collect()
}

#[test]
fn a_bot_that_is_led_plays_the_games_that_it_would_as_a_built_in_player() {
    let dir = TestDir::new();
    let stdio = shell_words::quote(&format!("a=stdio:{} stdio first", shell_words::quote(UTTT))).into_owned();
    for plies in [1, 4, 7] {
        let [led, built_in] = [(stdio.as_str(), "led"), ("a=first", "built-in")].map(|(player, out)| {
            dir.json(&format!(
                "match {player} next --games 4 --opening-plies {plies} --out {out}{plies} {LONG_CLOCK}"
            ));
            dir.games(&format!("{out}{plies}")).iter().map(|game| game["moves"].clone()).collect::<Vec<_>>()
        });
        assert_eq!(led, built_in);
    }
    dir.json(&format!("rate {stdio} --games 2 --out r {LONG_CLOCK}"));
    assert_eq!(plies(&dir.games("r"), "a"), [4, 4]);
}

#[test]
fn a_bot_that_does_not_obey_is_never_faulted_and_takes_no_openings_from_others() {
    for (choice, what) in [
        ("pass", "to choose from, it played `0 0`"),
        ("assert own in moves", "it exited with status 1"),
        ("if len(moves) == 1: move = moves[0]; kept = None", "which was not listed"),
    ] {
        let dir = TestDir::new();
        dir.write("bot.py", classic_bot(choice));
        let players = format!("{} a=first b=next c=stdio:./missing", python("stdio", "bot.py"));
        let flags = format!("--variant classic --games 6 --forfeit-broken --out t {LONG_CLOCK}");
        let output = dir.run(&format!("tournament {players} {flags}"));
        assert_contains(&output.err, "bot plays from the empty board");
        assert_contains(&output.err, what);
        assert_contains(&output.err, "if len(listed) == 1");
        assert_eq!(results(&dir.json("report t"), "bot")[3], 0, "{choice}");
        let mut games = dir.games("t");
        assert_eq!(plies(&games, "bot").iter().filter(|&&plies| plies == 0).count(), 12, "{choice}");
        games.retain(|game| plies(std::slice::from_ref(game), "bot").is_empty());
        assert_eq!(plies(&games, "a"), [2; 12]);
    }
}

#[test]
fn a_bot_that_passes_the_trial_and_fails_in_an_opening_is_not_faulted_either() {
    // No trial begins in that corner.
    let obey = "in_corner = turn == 1 and '-1 -1' in taken and moves == ['0 0']\n    if len(moves) == 1: move = kept = moves[0]";
    for choice in [
        format!("{obey} if not in_corner else '2 0'"),
        format!("{obey}; kept = None if in_corner else move"),
        format!("{obey}; assert not in_corner"),
    ] {
        let dir = TestDir::new();
        dir.write("bot.py", classic_bot(&choice));
        dir.write("lines.txt", "1,1 2,0\n0,0 2,2\n1,1 2,2\n");
        let flags = format!("--variant classic --openings lines.txt --concurrency 1 --out m {LONG_CLOCK}");
        for games in [4, 6] {
            let summary =
                dir.json(&format!("match {} next --games {games} {flags}", python("stdio", "bot.py")));
            assert_eq!(results(&summary, "bot")[3], 0, "{choice}");
        }
        assert_eq!(plies(&dir.games("m"), "bot"), [2, 2, 0, 0, 0, 0], "{choice}");
        assert_contains(&dir.run("report m").out, "played 4 games from the empty board");
    }
}

#[test]
fn check_and_the_verdict_tell_a_bot_how_to_get_openings() {
    let dir = TestDir::new();
    dir.write("bot.py", classic_bot("pass"));
    let bot = format!("{} --variant classic {LONG_CLOCK}", python("stdio", "bot.py"));
    let checked = dir.run(&format!("check {bot}"));
    assert_eq!(checked.code, Some(0));
    assert_contains(&checked.out, "warning: In a match it plays from the empty board");
    let summary = dir.json(&format!("match next {bot} --games 10"));
    assert_contains(
        summary["verdict"].as_str().unwrap(),
        "make bot play the listed move whenever only one is listed",
    );
}

#[test]
fn a_file_gives_the_openings_and_may_grow() {
    let dir = TestDir::new();
    let line = |games| format!("match first next --openings lines.txt --games {games} --out m {LONG_CLOCK}");
    dir.write("lines.txt", "4,4 3,3\n\n0,0\n");
    dir.json(&line(4));
    dir.write("lines.txt", "4,4 3,3\n\n0,0\n8,8 7,7 4,4\n");
    dir.json(&line(8));
    let mut games = dir.games("m");
    games.sort_by_key(|game| game["schedule"]["round"].as_u64());
    let opening = |game: &Value| {
        json!(game["moves"].as_array().unwrap()[..game["opening_plies"].as_u64().unwrap() as usize])
    };
    let expected = json!([[[4, 4], [3, 3]], [[0, 0]], [[8, 8], [7, 7], [4, 4]], [[4, 4], [3, 3]]]);
    assert_eq!(games.iter().step_by(2).map(opening).collect::<Value>(), expected);

    for (text, says) in
        [("0,0\n", "it has other --openings"), ("4,4\n\n4,4 0,0\n", "lines.txt: line 3, move 2: ")]
    {
        dir.write("lines.txt", text);
        let output = dir.run(&line(8));
        assert_eq!(output.code, Some(2));
        assert_contains(&output.err, says);
    }
    assert_eq!(dir.run(&format!("{} --opening-plies 2", line(8))).code, Some(2));
}

#[test]
fn the_balanced_openings_are_played_by_their_name() {
    let dir = TestDir::new();
    dir.json(&format!(
        "match first next --variant ultimate-count --openings balanced --games 2 --out run {LONG_CLOCK}"
    ));
    let set = engine::book::balanced_openings(uttt_core::Variant::UltimateCount).unwrap();
    let first = json!(uttt_core::Cell::parse_list(set.lines().nth(1).unwrap()).unwrap());
    for game in dir.games("run") {
        assert_eq!(json!(game["moves"].as_array().unwrap()[..4]), first);
    }
    let refused = dir.run("match first next --variant classic --openings balanced");
    assert_contains(&refused.err, "only ultimate and ultimate-count have balanced openings");
}
