//! A value for each player.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::Player;

/// A value for each player, indexed by [`Player`]. In JSON it is `{"1": …, "2": …}`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Seats<T> {
    #[serde(rename = "1")]
    x: T,
    #[serde(rename = "2")]
    o: T,
}

impl<T> Seats<T> {
    /// Player 1's value, then player 2's.
    pub const fn new(x: T, o: T) -> Self {
        Self { x, o }
    }

    /// Asks `value` for player 1's, then for player 2's.
    pub fn from_fn(mut value: impl FnMut(Player) -> T) -> Self {
        Self { x: value(Player::X), o: value(Player::O) }
    }

    /// Each player with their value.
    pub fn iter(&self) -> impl Iterator<Item = (Player, &T)> {
        Player::BOTH.into_iter().map(|player| (player, &self[player]))
    }

    /// Gives each player the other's value.
    pub fn swap(&mut self) {
        std::mem::swap(&mut self.x, &mut self.o);
    }
}

impl<T> Index<Player> for Seats<T> {
    type Output = T;

    fn index(&self, player: Player) -> &T {
        match player {
            Player::X => &self.x,
            Player::O => &self.o,
        }
    }
}

impl<T> IndexMut<Player> for Seats<T> {
    fn index_mut(&mut self, player: Player) -> &mut T {
        match player {
            Player::X => &mut self.x,
            Player::O => &mut self.o,
        }
    }
}
