//! `uttt report`, and the files that it writes.

use serde_json::json;
use uttt_core::{Game, Player, Position, Scoresheet, Variant};

use crate::support::*;

/// A distinct game for each number, which `winner` wins by resignation.
fn record(number: usize, x: &str, o: &str, winner: u8) -> String {
    let mut sheet = Scoresheet::new(Position::new(Variant::Ultimate, Player::X));
    // The first move has no mirror image that is itself.
    for choice in [1, number % 8, number / 8] {
        sheet.play(sheet.position().moves().nth(choice).unwrap()).unwrap();
    }
    let moves = sheet.moves();
    let players = json!({"1": x, "2": o});
    let record = json!({"format": 1, "id": format!("g{number}"), "variant": "ultimate", "players": players,
                        "starter": 1, "moves": moves, "winner": winner, "reason": "resign", "later": "field"});
    format!("{record}\n")
}

#[test]
fn records_from_elsewhere_count_as_single_games() {
    let dir = TestDir::new();
    let mut text: String =
        (0..41).map(|number| record(number, "ada", "bob", if number < 26 { 1 } else { 2 })).collect();
    text += &(record(0, "ada", "bob", 1) + &record(1, "ada", "bob", 2) + &record(50, "ada", "ada", 1));
    dir.write("games.txt", &text);
    dir.write(
        "powershell.txt",
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    let summary = dir.json("report games.txt --out r");
    assert_eq!((results(&summary, "ada"), results(&summary, "bob")), ([26, 0, 15, 0], [15, 0, 26, 0]));
    assert_contains(
        summary["verdict"].as_str().unwrap(),
        "Too close to call between ada and bob (+96 Elo for ada",
    );
    assert_eq!(dir.json("report powershell.txt"), summary);
    assert_eq!(dir.read("r/games.jsonl").matches("\"later\"").count(), 42);
    for expected in [
        "1 record had been read already",
        "1 record had the id of a different game",
        "one name on both sides",
    ] {
        assert_contains(&dir.run("report games.txt").out, expected);
    }
}

#[test]
fn groups_that_never_met_stand_apart_in_every_output() {
    let dir = TestDir::new();
    let small =
        dir.json(&format!("match weak=minimax:depth=2 weaker=random --games 40 --out one {LONG_CLOCK}"));
    let large = dir.json(&format!("tournament a=first b=next c=ways --games 10 --out two {LONG_CLOCK}"));
    let both = dir.json("report one two --out both");
    assert_eq!(both["groups"], json!([large["groups"][0], ["weak", "weaker"]]));
    assert_eq!(both["players"].as_array().unwrap()[..3], large["players"].as_array().unwrap()[..]);
    let [large, small] = [&large, &small].map(|summary| summary["verdict"].as_str().unwrap());
    assert_eq!(
        both["verdict"],
        format!(
            "These are 2 groups that never met, so their ratings do not compare. Group 1: {large} Group 2: {small}"
        )
    );

    let mut csv = csv::Reader::from_path(dir.path("both/standings.csv")).unwrap();
    let places: Vec<_> = csv.records().flatten().map(|row| format!("{}.{}", &row[11], &row[0])).collect();
    assert_eq!(places, ["1.1", "1.2", "1.3", "2.1", "2.2"]);
    assert_contains(&dir.run("report both").out, "\nGroup 2\n1 ");
    assert_contains(&dir.read("both/report.html"), ">Group 2</th>");
}

#[test]
fn names_stay_text_in_the_terminal_the_csv_and_the_page() {
    let dir = TestDir::new();
    let formula = "=HYPERLINK(\"x\"),\u{1b}[2J\u{9b}";
    let markup = "</script><img src=x>";
    dir.write("games.jsonl", record(0, formula, markup, 1));
    let output = dir.run("report games.jsonl --out r");
    let name = "=HYPERLINK(\"x\"),[2J";
    assert_contains(&output.out, name);
    assert!(![output.out, dir.run("report r --json").out].concat().contains(['\u{1b}', '\u{9b}']));
    assert_eq!(results(&dir.json("report r"), name), [1, 0, 0, 0]);

    let rows: Vec<_> = csv::Reader::from_path(dir.path("r/standings.csv"))
        .unwrap()
        .into_records()
        .map(Result::unwrap)
        .collect();
    assert_eq!([&rows[0][1], &rows[1][1]], [r#"'=HYPERLINK("x"),[2J"#, markup]);
    let page = dir.read("r/report.html");
    assert_contains(&page, "&#60;/script&#62;&#60;img");
    assert_eq!((page.matches("</script>").count(), page.matches("<img").count()), (3, 0));
}

#[test]
fn a_report_never_overwrites_other_games() {
    let dir = TestDir::new();
    dir.write("a/games.jsonl", record(0, "ada", "bob", 1));
    dir.write("b/games.jsonl", record(1, "ada", "bob", 1));
    assert_contains(&dir.run("report a --out b").err, "would be lost");
    assert_eq!(dir.read("b/games.jsonl"), record(1, "ada", "bob", 1));
    assert_eq!(dir.json("report a b --out b")["games"], 2);
    assert_eq!(dir.games("b").len(), 2);
}

#[test]
fn what_cannot_be_read_is_named() {
    let dir = TestDir::new();
    dir.write("empty/games.jsonl", "");
    dir.write("other/notes.txt", record(0, "ada", "bob", 1) + "hello\n");
    for (path, expected) in [
        ("none", "(os error 2)"),
        ("empty", "no finished games"),
        ("other", "holds no games.jsonl"),
        ("other/notes.txt", "line 2"),
    ] {
        let output = dir.run(&format!("report {path}"));
        assert_eq!(output.code, Some(1));
        assert_contains(&output.err, expected);
    }
}
