//! `uttt check`.

use crate::*;

#[track_caller]
fn assert_finds(player: &str, flags: &str, says: &str) {
    let ran = Desk::new().run(&format!("check {player} {flags}"));
    assert_eq!(ran.code, Some(1), "{}{}", ran.out, ran.err);
    assert_has(&ran.out, says);
    assert_has(&ran.out, "reproduce: uttt check");
}

#[test]
fn a_sound_bot_passes() {
    for player in [bot("run", "steady"), bot("stdio", "steady"), "random".into()] {
        let ran = Desk::new().run(&format!("check {player} --variant classic {UNHURRIED}"));
        assert_eq!(ran.code, Some(0), "{}{}", ran.out, ran.err);
        assert_has(&ran.out, "nothing was refused");
    }
}

#[test]
fn swapped_coordinates_wrong_types_and_crashes_are_spotted() {
    assert_finds(&bot("run", "swapped"), UNHURRIED, "Did you swap x and y?");
    assert_finds(&bot("stdio", "swapped"), UNHURRIED, "The row comes first");
    assert_finds(&bot("run", "fraction"), UNHURRIED, "x must be a whole number, not 0.5");
    assert_finds(&bot("stdio", "fraction"), UNHURRIED, "two whole numbers");
    assert_finds(&bot("stdio", "crash"), UNHURRIED, "RuntimeError: out of ideas");
}

#[test]
fn silence_is_spotted() {
    assert_finds(&bot("run", "silent"), "--move-ms 100 --first-move-ms 100", "It is silent");
}

#[test]
fn slowness_is_told_from_silence() {
    assert_finds(&bot("stdio", "late"), "--move-ms 1000 --first-move-ms 60000", "It is too slow");
}
