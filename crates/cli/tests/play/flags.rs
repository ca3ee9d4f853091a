use crate::{DEFAULT_LOG, Sandbox, assert_has};

#[test]
fn one_dash_or_two_and_the_last_flag_wins() {
    let sandbox = Sandbox::new();
    let one = sandbox.play("-variant classic -p1 random -p1 first -p2=next -no-log -log a", "");
    assert_eq!(one, sandbox.play("--variant classic --p1 first --p2 next --log b --no-log", ""));
    assert_has(&one, "classic: X first vs O next");
    assert!(sandbox.moves("a").starts_with("X:0,0 "));
    assert_eq!((sandbox.read("b"), sandbox.read(DEFAULT_LOG)), (None, None));
}

#[test]
fn the_seed_fixes_the_game() {
    let sandbox = Sandbox::new();
    let game = |seed: &str| {
        sandbox.play(&format!("-p1 random -p2 minimax:depth=2 -seed {seed}"), "");
        sandbox.moves(DEFAULT_LOG)
    };
    assert_eq!(game("-7"), game("-7"));
    assert_ne!(game("7"), game("8"));
}

#[test]
fn the_first_player_is_o_in_ultimate_sender() {
    let sandbox = Sandbox::new();
    assert_has(
        &sandbox.play("--variant ultimate-sender -p1 ada=player -p2 first", "5 1"),
        "O ada vs X first",
    );
    assert_eq!(sandbox.moves(DEFAULT_LOG), "O:4-0 X:0-0");
    sandbox.play("--variant ultimate-sender -p2 first --starter 2", "");
    assert_eq!(sandbox.moves(DEFAULT_LOG), "X:0-0");
}

#[test]
fn a_series_alternates_the_starter_and_ends() {
    let out = Sandbox::new().play("--variant classic -p1 first -p2 first --first-to 2", "");
    let results: Vec<_> = out.lines().filter(|line| line.ends_with("wins!")).collect();
    assert_eq!(results, ["X wins!", "O wins!", "X wins!"]);
    assert!(out.ends_with("X takes the series 2-1, with 0 drawn.\n"));
}

#[test]
fn bots_that_always_draw_do_not_play_for_ever() {
    let out =
        Sandbox::new().play("--variant classic --position XOX/XOO/OX. -p1 first -p2 first --first-to 1", "");
    assert!(out.ends_with("The series is called off after 100 draws in a row.\n"));
}

#[test]
fn a_wrong_call_says_why_and_writes_nothing() {
    let sandbox = Sandbox::new();
    for (flags, status, why) in [
        ("-p1 nobody", 2, "unknown player \"nobody\""),
        ("-p2 run:ls", 2, "uttt match"),
        ("-p2 perfect", 2, "-p2: ultimate is too large"),
        ("--moves '4,4 0,0'", 2, "move 2"),
        ("--first-to 0", 2, "--first-to"),
        ("-p1 replay", 1, DEFAULT_LOG),
        ("-log no/such/folder", 1, "cannot write the log no/such/folder"),
    ] {
        let run = sandbox.run(flags, "");
        assert_eq!(run.status, Some(status), "{flags}");
        assert_has(&run.err, why);
    }
    assert_eq!(sandbox.read(DEFAULT_LOG), None);
}
