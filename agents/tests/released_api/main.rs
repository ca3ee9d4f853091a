//! A program frozen against the released API of `uttt-core`, `protocol` and `agents`. It names every public item,
//! field, variant, signature and trait implementation, so a breaking change stops it from compiling.
//!
//! Never edit a module to make it compile. After a release, add modules for what that release added.

#![allow(
    dead_code,
    clippy::ptr_arg,
    reason = "most of it is only compiled, and its signatures are as released"
)]

use std::panic::{RefUnwindSafe, UnwindSafe};

use agents::{Agent, Turn};
use serde::{Serialize, de::DeserializeOwned};
use uttt_core::{Board, Cell, Game, Player, Position, Record, Variant};

/// Compiles only if the type meets the bounds.
macro_rules! implements {
    ($type:ty: $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            check::<$type>();
        };
    };
}

#[rustfmt::skip]
mod agents_0_1;
#[rustfmt::skip]
mod protocol_0_1;
#[rustfmt::skip]
mod uttt_core_0_1;

/// Every auto trait.
trait Auto: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}

impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Auto for T {}

trait Json: Serialize + DeserializeOwned {}

impl<T: Serialize + DeserializeOwned> Json for T {}

#[test]
fn a_type_with_only_choose_and_a_closure_are_agents() {
    struct First;

    impl Agent for First {
        fn choose(&mut self, turn: &Turn) -> Cell {
            turn.position.moves().next().unwrap()
        }
    }

    let turn = Turn::new(Position::new(Variant::Classic, Player::X));
    let mut last = |turn: &Turn| turn.position.moves().last().unwrap();
    let both: [&mut dyn Agent; 2] = [&mut First, &mut last];
    assert_eq!(both.map(|agent| agent.choose(&turn)), [Cell { x: 0, y: 0 }, Cell { x: 2, y: 2 }]);
}

#[test]
fn constants_keep_their_values_and_agents_re_exports_the_other_crates() {
    assert_eq!(agents::uttt_core::Player::BOTH, [Player::X, Player::O]);
    assert_eq!([Player::X as u8, Player::O as u8], [0, 1]);
    assert_eq!(Board::ALL.map(Board::index), [0, 1, 2, 3, 4, 5, 6, 7, 8]);
    const { assert!(Record::FORMAT >= 1 && agents::protocol::MAX_MESSAGE_BYTES >= 16 * 1024) };
}
