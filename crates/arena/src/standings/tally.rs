//! Adding up games, one at a time.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use ratings::{Decision, PairTally, Pairs, Rating, Sprt, Trial};
use uttt_core::{Outcome, Player};

use super::{
    fingerprints::{FingerprintSet, fingerprint},
    results::{Pairing, Trials},
    table::{SprtStatus, Standing, Standings},
};
use crate::{error::Result, fault::Fault, played_game::PlayedGame, text::pluralize};

/// How many of a player's faults are kept whole.
const MAX_FAULT_EXAMPLES: usize = 3;

/// Records that were read but do not count.
#[derive(Default)]
struct Skipped {
    copies: u64,
    clashes: u64,
    aborted: u64,
    self_play: u64,
}

/// The sum of some games. Its memory grows with the players, not with the games.
pub(crate) struct Tally {
    players: Vec<Standing>,
    indices: HashMap<String, usize>,
    /// By the players' indices, the lower first.
    pairings: BTreeMap<(usize, usize), Pairing>,
    /// The fingerprint and half points of each game whose pair is not yet complete.
    unpaired: HashMap<i64, (i64, usize)>,
    seen: FingerprintSet,
    /// For each run, its games so far and the last pair that they reach.
    runs: HashMap<i64, (u64, u64)>,
    variants: BTreeSet<String>,
    skipped: Skipped,
    /// Whether some game belongs to no pair.
    has_single_games: bool,
    sprt: Option<Sprt>,
    decision: Option<Decision>,
    repeats_in_a_row: u64,
}

impl Tally {
    /// A tally in which `names` stand from the start. `sprt` tests the lead of the first over the second.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>, sprt: Option<Sprt>) -> Result<Self> {
        let mut tally = Self {
            players: Vec::new(),
            indices: HashMap::new(),
            pairings: BTreeMap::new(),
            unpaired: HashMap::new(),
            seen: FingerprintSet::new()?,
            runs: HashMap::new(),
            variants: BTreeSet::new(),
            skipped: Skipped::default(),
            has_single_games: false,
            sprt,
            decision: None,
            repeats_in_a_row: 0,
        };
        for name in names {
            tally.index(name);
        }
        Ok(tally)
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

    /// What the test accepted when it first crossed a bound. Games that were running then cannot undo it.
    pub fn decision(&self) -> Option<Decision> {
        self.decision
    }

    /// How many of the latest pairs repeated an earlier one.
    pub fn repeats_in_a_row(&self) -> u64 {
        self.repeats_in_a_row
    }

    /// How many games are absent although a later one of their run is here.
    pub fn missing_games(&self) -> u64 {
        let gap = |&(games, last_pair): &(u64, u64)| {
            last_pair.saturating_add(1).saturating_mul(2).saturating_sub(games)
        };
        self.runs.values().map(gap).fold(0, u64::saturating_add)
    }

    /// Whether a record with this id has been added.
    pub fn contains(&self, id: &str) -> Result<bool> {
        self.seen.contains(("id", id))
    }

    /// Whether this very record has been added, and not just another with its id.
    pub fn contains_record(&self, played: &PlayedGame) -> Result<bool> {
        self.seen.contains(("record", &played.record.id, game_fingerprint(played)))
    }

    /// Adds a record, and says whether it was the first with its id.
    pub fn add(&mut self, played: &PlayedGame) -> Result<bool> {
        let record = &played.record;
        let game = game_fingerprint(played);
        if !self.seen.insert(("id", &record.id))? {
            let is_copy = self.contains_record(played)?;
            *(if is_copy { &mut self.skipped.copies } else { &mut self.skipped.clashes }) += 1;
            return Ok(false);
        }
        self.seen.insert(("record", &record.id, game))?;
        match record.winner {
            None => self.skipped.aborted += 1,
            Some(_) if record.players[Player::X] == record.players[Player::O] => self.skipped.self_play += 1,
            Some(outcome) => self.count(played, game, outcome)?,
        }
        Ok(true)
    }

    fn count(&mut self, played: &PlayedGame, game: i64, outcome: Outcome) -> Result<()> {
        let record = &played.record;
        let [x, o] = Player::BOTH.map(|seat| self.index(&record.players[seat]));
        self.variants.insert(record.variant.to_string());
        self.credit(played, outcome, [x, o]);

        let (key, first) = if x < o { ((x, o), Player::X) } else { ((o, x), Player::O) };
        let half_points = outcome.winner().map_or(1, |winner| if winner == first { 2 } else { 0 });
        let pairing = self.pairings.entry(key).or_default();
        pairing.games.add(2 * half_points, self.seen.insert(("game", game))?);

        let Some(schedule) = &record.schedule else {
            self.has_single_games = true;
            return Ok(());
        };
        let (games, last_pair) = self.runs.entry(fingerprint(&schedule.run)).or_default();
        *games += 1;
        *last_pair = schedule.pair.max(*last_pair);
        let pair = fingerprint((&schedule.run, schedule.pair, key));
        let Some((other_leg, other_points)) = self.unpaired.remove(&pair) else {
            self.unpaired.insert(pair, (game, half_points));
            return Ok(());
        };
        let is_new = self.seen.insert(("pair", game.min(other_leg), game.max(other_leg)))?;
        pairing.pairs.add(half_points + other_points, is_new);
        self.repeats_in_a_row = if is_new { 0 } else { self.repeats_in_a_row + 1 };
        self.decision = self.decision.or_else(|| self.sprt?.decide(pairing.pairs.distinct));
        Ok(())
    }

    fn credit(&mut self, played: &PlayedGame, outcome: Outcome, indices: [usize; 2]) {
        for (seat, ms) in played.times() {
            self.players[indices[seat.index()]].times.add(ms);
        }
        for seat in Player::BOTH {
            let player = &mut self.players[indices[seat.index()]];
            match outcome.winner() {
                None => player.results.draws += 1,
                Some(winner) if winner == seat => player.results.wins += 1,
                Some(_) => player.results.losses += 1,
            }
            if played.seat_at_fault() == Some(seat) {
                player.faults += 1;
                if player.examples.len() < MAX_FAULT_EXAMPLES {
                    player.examples.extend(Fault::of(played));
                }
            } else {
                player.retries += played.evidence.refused.map_or(0, |refused| u64::from(refused[seat]));
            }
        }
    }

    pub fn standings(&self) -> Standings {
        let trial = if self.has_single_games { Trial::Game } else { Trial::Pair };
        let pair_tally = |(&(a, b), pairing): (_, &Pairing)| {
            let Trials { all, distinct } = pairing.trials(trial);
            PairTally { a, b, all, distinct }
        };
        let tallies: Vec<PairTally> = self.pairings.iter().map(pair_tally).collect();
        let ratings = ratings::bradley_terry_with_repeats(self.players.len(), &tallies, trial);
        let rated = |(player, rating): (&Standing, Rating)| Standing { rating, ..player.clone() };
        let mut ranked: Vec<(usize, Standing)> =
            self.players.iter().zip(ratings).map(rated).enumerate().collect();
        // Ratings are rounded, so that equal players stand in the same order however their games were read.
        ranked
            .sort_by_key(|(_, player)| (-(player.rating.rating * 100.0).round() as i64, player.name.clone()));
        let mut entered = vec![0; ranked.len()];
        ranked.iter().enumerate().for_each(|(place, &(index, _))| entered[index] = place);

        let total =
            |count: fn(&Pairing) -> Pairs| self.pairings.values().map(|pairing| count(pairing).count()).sum();
        let games = total(|pairing| pairing.games.all);
        let distinct_games = total(|pairing| pairing.games.distinct);
        let unpaired = if trial == Trial::Pair { games - 2 * total(|pairing| pairing.pairs.all) } else { 0 };
        let tested = self.pairings.get(&(0, 1)).map(|pairing| pairing.pairs.distinct).unwrap_or_default();
        Standings {
            games,
            distinct_games,
            players: ranked.into_iter().map(|(_, player)| player).collect(),
            variants: self.variants.iter().cloned().collect(),
            notes: self.notes(games - distinct_games, unpaired),
            test: self.sprt.map(|sprt| SprtStatus { sprt, llr: sprt.llr(tested), decision: self.decision }),
            pairings: self
                .pairings
                .iter()
                .map(|(&(a, b), &pairing)| ((entered[a], entered[b]), pairing))
                .collect(),
            entered,
            trial,
        }
    }

    fn notes(&self, repeats: u64, unpaired: u64) -> Vec<String> {
        let skipped = &self.skipped;
        let counts = [
            (
                repeats,
                "game",
                "repeated another move for move. Repeats count in the score, but narrow no interval.",
            ),
            (unpaired, "game", "had no return game yet. Such games count in the score, but not in the Elo."),
            (skipped.copies, "record", "had been read already, and counted once."),
            (
                skipped.clashes,
                "record",
                "had the id of a different game, and did not count. Give each run its own --seed.",
            ),
            (skipped.aborted, "game", "had no result, and did not count."),
            (skipped.self_play, "game", "had one name on both sides, and did not count."),
        ];
        let note = |(count, noun, rest)| (count > 0).then(|| format!("{} {rest}", pluralize(count, noun)));
        let mut notes: Vec<String> = counts.into_iter().filter_map(note).collect();
        if self.variants.len() > 1 {
            notes.push("These games are of different variants, and are rated together.".into());
        }
        for player in self.players.iter().filter(|player| player.retries > 0) {
            let answers = pluralize(player.retries, "refused answer");
            notes.push(format!("{} played on after {answers}; `uttt check` explains them.", player.name));
        }
        notes
    }
}

/// A fingerprint that is equal for two games in which the same players made the same moves with the same result.
fn game_fingerprint(played: &PlayedGame) -> i64 {
    fingerprint((played.sheet.start(), played.sheet.moves(), &played.record.players, played.record.winner))
}
