//! Who meets whom, in which order. The schedule is computed as it is read, and never stored.

use std::str::FromStr;

use uttt_core::Seats;

use super::Plan;
use crate::stable;

/// One of N equal shares of a schedule. As text it is `I/N`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl Shard {
    /// This shard's one pair among the `block`th N. Taking every Nth would tie a shard to some pairings,
    /// and leave those of a slow bot to a few machines.
    fn pair_in(self, block: u64) -> u128 {
        let (count, turn) = (u128::from(self.count), u128::from(stable::hash([block.to_le_bytes()])));
        u128::from(block) * count + (u128::from(self.index) + if block == 0 { 0 } else { turn }) % count
    }

    fn has(self, pair: u64) -> bool {
        self.pair_in(pair / self.count) == u128::from(pair)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| text.trim().parse::<u64>().ok();
        match text.split_once('/').and_then(|(index, count)| number(index).zip(number(count))) {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index: index - 1, count }),
            _ => Err("write I/N with I from 1 to N, as in 2/8"),
        }
    }
}

/// One game of the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    /// In a round, every pairing plays the same opening from both sides.
    pub round: u64,
    pub pair: u64,
    pub leg: u8,
    /// Indices of entrants. X always starts.
    pub seats: Seats<usize>,
}

impl Plan {
    /// The pairings, in waves in which nobody plays twice, so that games at once seldom need a second
    /// process of one bot.
    fn waves(&self) -> Vec<Vec<(usize, usize)>> {
        let players = self.entrants.len();
        if let Some(hero) = self.gauntlet {
            return (0..players).filter(|&other| other != hero).map(|other| vec![(hero, other)]).collect();
        }
        let wave =
            |sum| (0..players).map(|a| (a, (players + sum - a) % players)).filter(|(a, b)| a < b).collect();
        (0..players).map(wave).collect()
    }

    fn pairings(&self) -> u64 {
        self.waves().iter().map(|wave| wave.len() as u64).sum()
    }

    pub(crate) fn rounds(&self) -> u64 {
        u64::from(self.settings.games / 2)
    }

    /// How many games `shard` has.
    pub(crate) fn games(&self, shard: Shard) -> u64 {
        let pairs = self.rounds() * self.pairings();
        let whole_blocks = pairs / shard.count;
        2 * (whole_blocks + u64::from(shard.pair_in(whole_blocks) < u128::from(pairs)))
    }

    /// The games of `shard`, round by round, so that standings are fair at any moment. Both games of a
    /// pair are in the same shard.
    pub(crate) fn slots(&self, shard: Shard) -> impl Iterator<Item = Slot> + use<> {
        let (waves, mut pairs) = (self.waves(), 0..);
        (0..self.rounds()).flat_map(move |round| {
            let mut slots = Vec::new();
            for wave in &waves {
                let numbered = wave.iter().zip(&mut pairs);
                let ours: Vec<_> = numbered.filter(|&(_, pair)| shard.has(pair)).collect();
                slots.extend(ours.iter().map(|&(&(a, b), pair)| Slot {
                    round,
                    pair,
                    leg: 0,
                    seats: Seats::new(a, b),
                }));
                slots.extend(ours.iter().map(|&(&(a, b), pair)| Slot {
                    round,
                    pair,
                    leg: 1,
                    seats: Seats::new(b, a),
                }));
            }
            slots
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use uttt_core::Player;

    use super::*;
    use crate::Settings;

    fn plan(players: usize, gauntlet: Option<&str>) -> Plan {
        let entrants = (0..players).map(|index| format!("p{index}=random").parse().unwrap()).collect();
        Plan::new(entrants, Settings { games: 6, gauntlet: gauntlet.map(Into::into), ..Settings::default() })
            .unwrap()
    }

    #[test]
    fn everyone_meets_everyone_once_a_round_from_each_side() {
        for players in 2..9 {
            let slots: Vec<Slot> = plan(players, None).slots(Shard::default()).collect();
            let meetings: HashSet<_> = slots.iter().map(|slot| (slot.round, slot.seats)).collect();
            assert_eq!([slots.len(), meetings.len()], [3 * players * (players - 1); 2]);
            assert!(slots.iter().all(|slot| slot.seats[Player::X] != slot.seats[Player::O]));
        }
    }

    #[test]
    fn a_gauntlet_has_its_hero_in_every_game() {
        let slots: Vec<Slot> = plan(5, Some("p2")).slots(Shard::default()).collect();
        assert_eq!(slots.len(), 24);
        assert!(slots.iter().all(|slot| slot.seats.iter().any(|(_, &entrant)| entrant == 2)));
    }

    #[test]
    fn a_shard_is_not_tied_to_one_pairing() {
        let seats: HashSet<_> = plan(4, None).slots("2/6".parse().unwrap()).map(|slot| slot.seats).collect();
        assert!(seats.len() > 2);
    }

    #[test]
    fn shards_share_out_the_whole_schedule() {
        let plan = plan(4, None);
        let mut whole: Vec<Slot> = plan.slots(Shard::default()).collect();
        whole.sort_by_key(|slot| (slot.pair, slot.leg));
        for count in [2, 5, 40] {
            let mut merged = Vec::new();
            for shard in (0..count).map(|index| Shard { index, count }) {
                assert_eq!(plan.slots(shard).count() as u64, plan.games(shard));
                merged.extend(plan.slots(shard));
            }
            merged.sort_by_key(|slot| (slot.pair, slot.leg));
            assert_eq!(merged, whole);
        }
    }
}
