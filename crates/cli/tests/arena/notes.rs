//! Notes and output, move by move.

use serde_json::{Value, json};

use crate::support::*;

/// The move, note and output of each ply of `game`, and whether `name` chose it.
fn plies<'a>(game: &'a Value, name: &str) -> Vec<(bool, [&'a Value; 3])> {
    let count = game["moves"].as_array().unwrap().len();
    let opening = game["opening_plies"].as_u64().unwrap() as usize;
    let begins = game["players"][game["starter"].to_string()] == name;
    let ply = |ply: usize| {
        (
            ply >= opening && ply.is_multiple_of(2) == begins,
            ["moves", "notes", "output"].map(|key| &game[key][ply]),
        )
    };
    (0..count).map(ply).collect()
}

#[test]
fn each_move_has_its_own_note_and_output() {
    for kind in ["ada=run", "ada=stdio"] {
        let dir = TestDir::new();
        dir.json(&format!("match {} random --games 6 --out run {LONG_CLOCK}", bot(kind, "chatty")));
        for game in dir.games("run") {
            let lengths = ["moves", "notes", "output"].map(|key| game[key].as_array().unwrap().len());
            assert_eq!(lengths, [lengths[0]; 3]);
            for (is_own, [cell, note, output]) in plies(&game, "ada") {
                assert_eq!(*note, json!(is_own.then_some("good luck")), "{kind}");
                // Only Unix can tell that a pipe is empty at the moment of the move.
                if cfg!(unix) {
                    assert_eq!(
                        *output,
                        json!(is_own.then(|| format!("playing {},{}", cell[0], cell[1]))),
                        "{kind}"
                    );
                }
            }
        }
        assert_contains(&dir.read("run/report.html"), "good luck");
    }
}

#[test]
fn a_flood_of_output_and_notes_is_cut_and_costs_no_game() {
    let dir = TestDir::new();
    let flood = "sys.stderr.write('x' * 300_000 + 'the end'); sys.stderr.flush(); print(move, 'n' * 3000, flush=True)";
    dir.write("bot.py", stdio_script("", flood));
    let summary =
        dir.json(&format!("match {} random --games 2 --out run {LONG_CLOCK}", python("ada=stdio", "bot.py")));
    assert_eq!(results(&summary, "ada")[3], 0);
    for game in dir.games("run") {
        let mut bytes = 0;
        for (_, [_, note, output]) in plies(&game, "ada").into_iter().filter(|&(is_own, _)| is_own) {
            let output = output.as_str().unwrap();
            assert_eq!(*note, "n".repeat(1000));
            assert!(output.len() <= 2000 && (output.ends_with("xthe end") || !cfg!(unix)), "{output}");
            bytes += output.len();
        }
        assert!(bytes <= 16 * 1024, "{bytes}");
    }
}
