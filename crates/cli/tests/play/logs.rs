use crate::{DEFAULT_LOG, Sandbox, assert_has};

pub const HEADERLESS: [&str; 8] = ["O:4-0", "X:0-4", "O:4-1", "X:1-4", "O:4-2", "X:2-4", "X:8", "O:8-3"];

const REPLAY: &str = "-p1 replay -p2 replay";
const COPY: &str = "-p1 replay -p2 replay -replay-file in -log out";

#[test]
fn a_log_with_no_header_replays_however_it_was_saved() {
    let plain = HEADERLESS.join("\n");
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for bytes in [
        plain.clone().into_bytes(),
        (HEADERLESS.join("\r\n") + "\r\n").into_bytes(),
        HEADERLESS.join("\r").into_bytes(),
        format!("\u{feff}{plain}").into_bytes(),
        plain.to_lowercase().into_bytes(),
        format!("\n{}\n\n", HEADERLESS.join(" \n\n\t")).into_bytes(),
        [b"# Jo\xe3o's game: a good one\n", HEADERLESS.join(" # good\n").as_bytes()].concat(),
        utf16(format!("\u{feff}{plain}")),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("in", bytes);
        assert_has(&sandbox.play(COPY, ""), "X, cell in board 4 (1-9): ");
        assert_eq!(
            sandbox.read("out").unwrap(),
            format!("# format: 1\n# variant: ultimate-sender\n{plain}\n")
        );
    }
}

#[test]
fn a_line_that_cannot_be_read_is_reported_with_its_number() {
    let sandbox = Sandbox::new();
    sandbox.write("out", "kept");
    for (log, why) in [
        ("O:4-0\r\n\r\nX:0-9\r\n", "line 3: cannot read \"X:0-9\""),
        (
            "# variant: classic\nX:4-0",
            "line 2: cannot read \"X:4-0\": a move of classic is written like X:1,2",
        ),
        ("# variant: chess", "line 1: unknown variant"),
        ("\n# format: 2\n???", "line 2: format 2 is newer"),
        ("# variant: classic\n# position: XXX/.../...", "line 2: X has 3 marks"),
    ] {
        sandbox.write("in", log);
        let run = sandbox.run(COPY, "");
        assert_eq!((run.status, sandbox.read("out").as_deref()), (Some(1), Some("kept")));
        assert_has(&run.err, why);
    }
}

#[test]
fn the_last_game_of_every_variant_replays_with_no_other_flag() {
    for flags in [
        "",
        "--variant ultimate-count --starter 2",
        "--variant ultimate-sender --first-to 2",
        "--variant classic --position X../.../... --moves 1,1 --first-to 2",
        "--variant grid:12x4:4",
        "--variant odds-evens --position 1../.2./...",
    ] {
        let sandbox = Sandbox::new();
        let played = sandbox.play(&format!("-p1 random -p2 random -seed 3 {flags}"), "");
        let log = sandbox.read(DEFAULT_LOG);
        let replayed = sandbox.play(REPLAY, "");
        let ending = |out: &str| out.lines().rev().take(9).map(str::to_owned).collect::<Vec<_>>();
        assert_eq!(ending(&replayed), ending(&played), "{flags}");
        sandbox.play(&format!("{REPLAY} -log copy"), "");
        assert_eq!((sandbox.read(DEFAULT_LOG), sandbox.read("copy")), (log.clone(), log), "{flags}");
    }
}

#[test]
fn a_log_of_format_1_still_opens() {
    let sandbox = Sandbox::new();
    sandbox.write("in", include_bytes!("fixtures/format-1.log"));
    let out = sandbox.play(COPY, "");
    let results: Vec<_> = out.lines().filter(|line| line.ends_with("wins!")).collect();
    assert_eq!(results, ["X wins!", "O wins!", "X wins!"]);
    assert!(out.ends_with("X takes the series 2-1, with 0 drawn.\n"));
}

#[test]
fn a_log_that_replays_itself_is_untouched_until_a_new_move() {
    let sandbox = Sandbox::new();
    let original = HEADERLESS.join("\r\n").to_lowercase();
    sandbox.write(DEFAULT_LOG, &original);
    sandbox.play(&format!("{REPLAY} -log ./{DEFAULT_LOG}"), "undo undo");
    assert_eq!(sandbox.read(DEFAULT_LOG).unwrap(), original);
    sandbox.play(REPLAY, "undo 1");
    assert_eq!(sandbox.moves(DEFAULT_LOG), HEADERLESS[..7].join(" ") + " O:8-0");
}

#[test]
fn starting_a_game_keeps_the_last_one_until_a_move_is_made() {
    let sandbox = Sandbox::new();
    sandbox.write(DEFAULT_LOG, "O:4-0\n");
    sandbox.play("", "quit");
    assert_eq!(sandbox.read(DEFAULT_LOG).unwrap(), "O:4-0\n");
}

#[test]
fn a_replay_takes_its_next_legal_line_and_gets_it_back_on_undo() {
    let sandbox = Sandbox::new();
    sandbox.write("in", "# variant: classic\nX:0,0\nO:2,2\nX:1,1\nO:2,1\nX:2,0\n");
    let out = sandbox.play("-p1 replay -replay-file in -log out", "5 undo 9 4 2 8");
    assert_has(&out, "Line 4 of the log, X:1,1, is not legal here. Going on with line 6.");
    assert_has(&out, "The keyboard takes over.");
    assert_eq!(sandbox.moves("out"), "X:0,0 O:2,2 X:1,1 O:0,1 X:2,0 O:1,0 X:1,2");
}

#[test]
fn a_variant_that_differs_from_the_logs_is_a_wrong_call() {
    let sandbox = Sandbox::new();
    sandbox.write("in", "# variant: classic\nX:0,0\n");
    let run = sandbox.run(&format!("{COPY} --variant ultimate"), "");
    assert_eq!(run.status, Some(2));
    assert_has(&run.err, "in is a game of classic, not ultimate");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported_but_the_game_goes_on() {
    let run = Sandbox::new().run("--variant classic -p1 first -p2 first -log /dev/full", "");
    assert_eq!(run.status, Some(1));
    assert_has(&run.out, "X wins!");
    assert_has(&run.err, "cannot write the log: No space left");
}
