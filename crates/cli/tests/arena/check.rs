//! `uttt check`.

use crate::support::*;

#[track_caller]
fn assert_finds(player: &str, flags: &str, expected: &str) {
    let output = TestDir::new().run(&format!("check {player} {flags}"));
    assert_eq!(output.code, Some(1), "{}{}", output.out, output.err);
    assert_contains(&output.out, expected);
    assert_contains(&output.out, "reproduce: uttt check");
}

#[test]
fn a_sound_bot_passes() {
    for player in [bot("run", "steady"), bot("stdio", "steady"), "random".into()] {
        let output = TestDir::new().run(&format!("check {player} --variant classic {LONG_CLOCK}"));
        assert_eq!(output.code, Some(0), "{}{}", output.out, output.err);
        assert_contains(&output.out, "nothing was refused");
    }
}

#[test]
fn swapped_coordinates_wrong_types_and_crashes_are_spotted() {
    assert_finds(&bot("run", "swapped"), LONG_CLOCK, "Did you swap x and y?");
    assert_finds(&bot("stdio", "swapped"), LONG_CLOCK, "The row comes first");
    assert_finds(&bot("run", "fraction"), LONG_CLOCK, "x must be a whole number, not 0.5");
    assert_finds(&bot("stdio", "fraction"), LONG_CLOCK, "two whole numbers");
    assert_finds(&bot("stdio", "crash"), LONG_CLOCK, "RuntimeError: out of ideas");
}

#[test]
fn silence_is_spotted() {
    assert_finds(&bot("run", "silent"), "--move-ms 100 --first-move-ms 100", "It is silent");
}

#[test]
fn slowness_is_told_from_silence() {
    assert_finds(&bot("stdio", "late"), "--move-ms 1000 --first-move-ms 60000", "It is too slow");
}
