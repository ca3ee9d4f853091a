use crate::{DEFAULT_LOG, Sandbox, assert_has};

#[test]
fn two_people_play_a_game_through_their_slips() {
    let out = Sandbox::new().play("--variant classic", "1 1 ten 4 help 2 9,9 1,1 3");
    for part in
        ["Cell 1 is already taken.", "\"ten\" is not a move.", "off the board", "take back your last move"]
    {
        assert_has(&out, part);
    }
    assert!(out.ends_with("X wins!\n") && out.is_ascii() && !out.contains('\x1b'));
}

#[test]
fn quit_and_the_end_of_input_leave_cleanly() {
    let sandbox = Sandbox::new();
    for typed in ["5 5", "5 5 QUIT 1"] {
        sandbox.play("", typed);
        assert_eq!(sandbox.moves(DEFAULT_LOG), "X:4-4");
    }
}

#[test]
fn undo_takes_back_the_reply_too_and_the_lines_of_the_log() {
    let sandbox = Sandbox::new();
    let out = sandbox.play("--variant classic -p2 first", "undo 5 9 undo");
    assert_has(&out, "There is nothing to undo.");
    assert_has(&out, "Took back 2 moves.");
    assert_eq!(sandbox.moves(DEFAULT_LOG), "X:1,1 O:0,0");
}

#[test]
fn undo_first_takes_back_the_choice_of_a_board() {
    let sandbox = Sandbox::new();
    sandbox.play("", "5 undo 1 2 3 undo 9");
    assert_eq!(sandbox.moves(DEFAULT_LOG), "X:0-1 O:1-8");
}

#[test]
fn hint_and_best_tell_what_wins_draws_and_loses() {
    let out = Sandbox::new().play("--variant classic --position XX./OO./...", "hint best");
    let keys = |label: &str| {
        let line = out.lines().find_map(|line| line.strip_prefix(label)).unwrap_or_else(|| panic!("{out}"));
        line.split_whitespace().filter(|word| word.parse::<u8>().is_ok()).collect::<String>()
    };
    assert_eq!([keys("Win:"), keys("Draw:"), keys("Lose:")], ["3", "6", "789"]);
    assert_has(&out, "Best: cell 3. It wins in 1 move.");
}

#[test]
fn a_person_picks_the_opponents_board_in_ultimate_sender() {
    let sandbox = Sandbox::new();
    let out = sandbox.play("--variant ultimate-sender", "5 1 5 2 5 3 5 5 9 4");
    assert_has(&out, "Board 5 is already won or full.");
    assert_eq!(sandbox.moves(DEFAULT_LOG), crate::logs::HEADERLESS.join(" "));
}
