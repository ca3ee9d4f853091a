//! Seeded random openings that differ from one another and leave the game open.
//!
//! The search here is deliberately not the players': a better engine must not change a stored run's openings.

use std::collections::HashSet;

use uttt_core::{Game, Outcome, Player, Position, Scoresheet, StableRng, Variant, stable_hash};

/// After this many tries in a row bring nothing new, the openings are taken to have run out.
const MAX_FAILED_TRIES: usize = 2000;

/// This bounds the memory of a very long match.
const MAX_OPENINGS: usize = 1 << 16;

/// How many plies ahead a forced win makes an opening decided. On 3×3 that is to the end.
fn horizon(variant: Variant) -> u32 {
    match variant.area() {
        ..=9 => 13,
        10..=16 => 7,
        17..=49 => 5,
        _ if variant.is_ultimate() => 5,
        _ => 3,
    }
}

fn forces_win(position: &Position, player: Player, plies: u32) -> bool {
    let wins = |cell| forces_win(&position.after(cell), player, plies - 1);
    match position.outcome() {
        Some(outcome) => outcome == Outcome::Win(player),
        None if plies == 0 => false,
        None if position.to_move() == player => position.moves().any(wins),
        None => position.moves().all(wins),
    }
}

/// The opening of each round. Once there are no new ones, they repeat.
pub struct Openings {
    variant: Variant,
    plies: u32,
    horizon: u32,
    state: u64,
    /// The `state` from which each opening is played.
    found: Vec<u64>,
    tried: HashSet<u64>,
    exhausted: bool,
}

impl Openings {
    /// How many random moves suit `variant`.
    pub fn default_plies(variant: Variant) -> u32 {
        if variant.area() >= 49 { 4 } else { 2 }
    }

    /// Openings of `plies` random moves, unless every game is over before then.
    pub fn new(variant: Variant, plies: u32, seed: u64) -> Option<Self> {
        // Where the starter wins by force, as on grid:4:3, every opening may be decided.
        for horizon in [horizon(variant), 0] {
            let mut openings = Self {
                variant,
                plies,
                horizon,
                state: seed,
                found: Vec::new(),
                tried: HashSet::new(),
                exhausted: false,
            };
            openings.find_another();
            if !openings.found.is_empty() {
                return Some(openings);
            }
        }
        None
    }

    /// Whether the openings had to be taken although one side wins them by force.
    pub fn are_decided(&self) -> bool {
        self.horizon == 0
    }

    /// The opening of a round, from 0.
    pub fn get(&mut self, round: u64) -> Scoresheet {
        while !self.exhausted && self.found.len() as u64 <= round {
            self.find_another();
        }
        self.play(self.found[(round % self.found.len() as u64) as usize])
    }

    fn play(&self, state: u64) -> Scoresheet {
        let mut rng = StableRng::new(state);
        let mut sheet = Scoresheet::new(Position::new(self.variant, Player::X));
        for _ in 0..self.plies {
            let mut moves = sheet.position().moves();
            if moves.nth(rng.below(moves.len())).is_none_or(|cell| sheet.play(cell).is_err()) {
                break;
            }
        }
        sheet
    }

    fn find_another(&mut self) {
        for _ in 0..MAX_FAILED_TRIES {
            self.state = stable_hash([self.state.to_le_bytes()]);
            let sheet = self.play(self.state);
            let position = sheet.position();
            let is_decided = || Player::BOTH.iter().any(|&player| forces_win(position, player, self.horizon));
            if sheet.result().is_none()
                && self.tried.insert(stable_hash([position.to_string()]))
                && (self.plies == 0 || !is_decided())
            {
                self.found.push(self.state);
                self.exhausted = self.found.len() == MAX_OPENINGS;
                return;
            }
        }
        self.exhausted = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn positions(variant: &str, plies: u32, rounds: u64) -> HashSet<Position> {
        let mut openings = Openings::new(variant.parse().unwrap(), plies, 1).unwrap();
        (0..rounds).map(|round| *openings.get(round).position()).collect()
    }

    #[test]
    fn openings_differ_while_they_can() {
        assert_eq!(positions("ultimate", 4, 300).len(), 300);
        assert_eq!(positions("ultimate", 1, 300).len(), 81);
        assert_eq!(positions("ultimate", 0, 300).len(), 1);
    }

    #[test]
    fn only_the_24_drawn_openings_of_classic_are_played() {
        assert_eq!(positions("classic", 2, 100).len(), 24);
    }

    #[test]
    fn the_winning_edge_is_no_opening_of_odds_evens() {
        assert_eq!(positions("odds-evens", 1, 20).len(), 5);
    }

    #[test]
    fn a_round_has_its_opening_whatever_was_asked_before() {
        let [mut one, mut other] = [(); 2].map(|()| Openings::new(Variant::Ultimate, 4, 7).unwrap());
        let late_first = [9, 2].map(|round| one.get(round));
        assert_eq!([2, 9].map(|round| other.get(round)), [late_first[1].clone(), late_first[0].clone()]);
    }

    #[test]
    fn an_opening_longer_than_the_game_is_refused() {
        assert!(Openings::new(Variant::Classic, 9, 1).is_none());
        assert!(Openings::new(Variant::Classic, 8, 1).is_some());
    }
}
