//! Adding up games, one at a time.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use ratings::{Decision, Pairs, Sprt};
use uttt_core::{Outcome, Player};

use super::{
    Results, Standing,
    seen::{Seen, fingerprint},
};
use crate::{Entry, Fault, error::Result};

/// How many of a player's faults are kept whole.
const EXAMPLES: usize = 3;

/// Trials, and those among them that repeat no other.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Trials {
    pub all: Pairs,
    pub distinct: Pairs,
}

impl Trials {
    fn add(&mut self, half_points: usize, is_new: bool) {
        self.all.0[half_points] += 1;
        self.distinct.0[half_points] += u64::from(is_new);
    }

    pub fn reversed(self) -> Self {
        Self { all: self.all.reversed(), distinct: self.distinct.reversed() }
    }
}

/// The first player's results against the second.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pairing {
    pub games: Trials,
    pub pairs: Trials,
}

impl Pairing {
    pub fn reversed(self) -> Self {
        Self { games: self.games.reversed(), pairs: self.pairs.reversed() }
    }

    pub fn results(&self) -> Results {
        let [losses, _, draws, _, wins] = self.games.all.0;
        Results { wins, draws, losses }
    }
}

/// Records that were read but do not count.
#[derive(Default)]
pub(super) struct LeftOut {
    pub copies: u64,
    pub clashes: u64,
    pub aborted: u64,
    pub self_play: u64,
}

/// The sum of some games. Its memory grows with the players, not with the games.
pub(crate) struct Ledger {
    pub(super) players: Vec<Standing>,
    indices: HashMap<String, usize>,
    /// By the players' indices, the lower first.
    pub(super) pairings: BTreeMap<(usize, usize), Pairing>,
    /// The fingerprint and half points of each game whose pair is not yet complete.
    halves: HashMap<i64, (i64, usize)>,
    seen: Seen,
    /// For each run, its games so far and the last pair that they reach.
    runs: HashMap<i64, (u64, u64)>,
    pub(super) variants: BTreeSet<String>,
    pub(super) left_out: LeftOut,
    /// Whether some game belongs to no pair.
    pub(super) has_single_games: bool,
    pub(super) sprt: Option<Sprt>,
    /// What the test accepted when it first crossed a bound. Games that were running then cannot undo it.
    pub decision: Option<Decision>,
    /// How many of the latest pairs repeated an earlier one.
    pub repeats_in_a_row: u64,
}

impl Ledger {
    /// A ledger in which `names` stand from the start. `sprt` tests the lead of the first over the second.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>, sprt: Option<Sprt>) -> Result<Self> {
        let mut ledger = Self {
            players: Vec::new(),
            indices: HashMap::new(),
            pairings: BTreeMap::new(),
            halves: HashMap::new(),
            seen: Seen::new()?,
            runs: HashMap::new(),
            variants: BTreeSet::new(),
            left_out: LeftOut::default(),
            has_single_games: false,
            sprt,
            decision: None,
            repeats_in_a_row: 0,
        };
        for name in names {
            ledger.index(name);
        }
        Ok(ledger)
    }

    /// A player's place in the order of first appearance.
    fn index(&mut self, name: &str) -> usize {
        if let Some(&index) = self.indices.get(name) {
            return index;
        }
        self.indices.insert(name.to_owned(), self.players.len());
        self.players.push(Standing::new(name));
        self.players.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.pairings.is_empty()
    }

    /// How many games are absent although a later one of their run is here.
    pub fn missing(&self) -> u64 {
        let gap = |&(games, last_pair): &(u64, u64)| {
            last_pair.saturating_add(1).saturating_mul(2).saturating_sub(games)
        };
        self.runs.values().map(gap).fold(0, u64::saturating_add)
    }

    /// Whether a record with this id has been added.
    pub fn has(&self, id: &str) -> Result<bool> {
        self.seen.contains(("id", id))
    }

    /// Whether this very record has been added, and not just another with its id.
    pub fn has_same(&self, entry: &Entry) -> Result<bool> {
        self.seen.contains(("record", &entry.record.id, game_of(entry)))
    }

    /// Adds a record, and says whether it was the first with its id.
    pub fn add(&mut self, entry: &Entry) -> Result<bool> {
        let (record, game) = (&entry.record, game_of(entry));
        if !self.seen.insert(("id", &record.id))? {
            let is_copy = self.has_same(entry)?;
            *(if is_copy { &mut self.left_out.copies } else { &mut self.left_out.clashes }) += 1;
            return Ok(false);
        }
        self.seen.insert(("record", &record.id, game))?;
        match record.winner {
            None => self.left_out.aborted += 1,
            Some(_) if record.players[Player::X] == record.players[Player::O] => self.left_out.self_play += 1,
            Some(outcome) => self.count(entry, game, outcome)?,
        }
        Ok(true)
    }

    fn count(&mut self, entry: &Entry, game: i64, outcome: Outcome) -> Result<()> {
        let record = &entry.record;
        let [x, o] = Player::BOTH.map(|seat| self.index(&record.players[seat]));
        self.variants.insert(record.variant.to_string());
        self.credit(entry, outcome, [x, o]);

        let (key, first) = if x < o { ((x, o), Player::X) } else { ((o, x), Player::O) };
        let half_points = outcome.winner().map_or(1, |winner| if winner == first { 2 } else { 0 });
        let pairing = self.pairings.entry(key).or_default();
        pairing.games.add(2 * half_points, self.seen.insert(("game", game))?);

        let Some(schedule) = &record.schedule else {
            self.has_single_games = true;
            return Ok(());
        };
        let (games, last_pair) = self.runs.entry(fingerprint(&schedule.run)).or_default();
        (*games, *last_pair) = (*games + 1, schedule.pair.max(*last_pair));
        let pair = fingerprint((&schedule.run, schedule.pair, key));
        let Some((mate, mates_points)) = self.halves.remove(&pair) else {
            self.halves.insert(pair, (game, half_points));
            return Ok(());
        };
        let is_new = self.seen.insert(("pair", game.min(mate), game.max(mate)))?;
        pairing.pairs.add(half_points + mates_points, is_new);
        self.repeats_in_a_row = if is_new { 0 } else { self.repeats_in_a_row + 1 };
        self.decision = self.decision.or_else(|| self.sprt?.decide(pairing.pairs.distinct));
        Ok(())
    }

    fn credit(&mut self, entry: &Entry, outcome: Outcome, indices: [usize; 2]) {
        for (seat, ms) in entry.times() {
            self.players[indices[seat.index()]].times.add(ms);
        }
        for seat in Player::BOTH {
            let player = &mut self.players[indices[seat.index()]];
            match outcome.winner() {
                None => player.results.draws += 1,
                Some(winner) if winner == seat => player.results.wins += 1,
                Some(_) => player.results.losses += 1,
            }
            if entry.culprit() == Some(seat) {
                player.faults += 1;
                if player.examples.len() < EXAMPLES {
                    player.examples.extend(Fault::of(entry));
                }
            } else {
                player.retries += entry.evidence.refused.map_or(0, |refused| u64::from(refused[seat]));
            }
        }
    }
}

/// Equal for two games in which the same players made the same moves with the same result.
fn game_of(entry: &Entry) -> i64 {
    fingerprint((entry.sheet.start(), entry.sheet.moves(), &entry.record.players, entry.record.winner))
}
