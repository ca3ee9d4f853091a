//! How players spread a bank. No test here reads a clock.

use std::time::Duration;

use engine::{Budget, TurnClock};
use uttt_core::{Game, Player, TimeControl};

use crate::{bot, empty};

fn clock(control: TimeControl, bank: Option<Duration>) -> TurnClock {
    TurnClock { control, time_left: control.time_left(bank, false).unwrap(), bank }
}

fn first_move_ms(spec: &str, variant: &str, control: TimeControl) -> u128 {
    let position = empty(variant);
    bot(spec, &position, 0).think_time(&position, clock(control, control.bank())).as_millis()
}

#[test]
fn only_best_with_a_net_takes_more_than_the_usual_share() {
    // A bank keeps 250 ms in reserve.
    let control = TimeControl::default().with_bank(59_650, 0);
    for variant in ["ultimate", "ultimate-count"] {
        assert_eq!(first_move_ms("best", variant, control), 59_400 / 22);
        assert_eq!(first_move_ms("mcts", variant, control), 59_400 / 27);
    }
    assert_eq!(first_move_ms("best", "ultimate-sender", control), 59_400 / 27);
}

#[test]
fn best_keeps_to_the_limit_on_a_move() {
    for control in [TimeControl::per_move(1000), TimeControl::per_move(1000).with_bank(600_000, 0)] {
        assert_eq!(first_move_ms("best", "ultimate", control), 885);
    }
}

#[test]
fn best_uses_most_of_a_bank_and_never_all() {
    let control = TimeControl::default().with_bank(10_000, 0);
    for seed in 0..4 {
        let mut position = empty("ultimate-count");
        let mut best = bot("best:iters=20", &position, seed);
        let mut bank = control.bank().unwrap();
        while let Some(cell) = best.choose(&position, &Budget::default()) {
            if position.to_move() == Player::X {
                let spent = best.think_time(&position, clock(control, Some(bank))) + Duration::from_millis(1);
                bank = bank.checked_sub(spent).expect("the bank lasts");
            }
            position.play(cell).unwrap();
        }
        assert!(bank < Duration::from_secs(3), "seed {seed} left {bank:?}");
    }
}
