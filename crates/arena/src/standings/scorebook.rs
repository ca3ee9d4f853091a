//! Adding up games, one at a time.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    hash::Hash,
};

use engine::Level;
use ratings::{Decision, Pairing, Sprt, Trial};
use records::{PlayedGame, count_repeat, is_broken, rate_groups};
use uttt_core::{Outcome, Player, Record, Schedule, Variant};

use super::{
    encounter::{Encounter, Start},
    fault::Fault,
    notes::{Irregular, player_notes},
    seen::{SeenSet, hash},
    table::{Participant, SprtStatus, Standings},
};
use crate::{error::Result, plan::Command};

/// How many of a player's faults are kept whole.
pub(crate) const MAX_FAULT_EXAMPLES: usize = 3;

/// The sum of some games. Its memory grows with the players, not with the games.
pub struct Scorebook {
    players: Vec<Participant>,
    indices: HashMap<String, usize>,
    /// By the players' indices, the lower first.
    pairings: BTreeMap<(usize, usize), Encounter>,
    /// The fingerprint and half points of each game whose pair is not yet complete.
    unpaired: HashMap<i64, (i64, usize)>,
    seen: SeenSet,
    /// For each run, its games so far and the number of pairs that they reach into.
    runs: HashMap<i64, (u64, u64)>,
    variants: HashSet<Variant>,
    irregular: Irregular,
    /// Whether some game belongs to no pair.
    has_single_games: bool,
    /// Whether all games are those of `uttt match`.
    has_only_matches: bool,
    pub(crate) is_private: bool,
    sprt: Option<Sprt>,
    /// Whether the test was asked for, rather than found in the records.
    is_test_given: bool,
    /// What the test accepted when it first crossed a bound. Games that were running then cannot undo it.
    pub(crate) decision: Option<Decision>,
    /// How many of the latest pairs repeated an earlier one.
    pub(crate) repeats_in_a_row: u64,
}

impl Scorebook {
    /// A scorebook in which `names` stand from the start. `sprt` tests the lead of the first over the second.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>, sprt: Option<Sprt>) -> Result<Self> {
        let mut scorebook = Self {
            players: Vec::new(),
            indices: HashMap::new(),
            pairings: BTreeMap::new(),
            unpaired: HashMap::new(),
            seen: SeenSet::new()?,
            runs: HashMap::new(),
            variants: HashSet::new(),
            irregular: Irregular::default(),
            has_single_games: false,
            has_only_matches: true,
            is_private: false,
            sprt,
            is_test_given: sprt.is_some(),
            decision: None,
            repeats_in_a_row: 0,
        };
        for name in names {
            scorebook.index(name);
        }
        Ok(scorebook)
    }

    /// A player's place in the order of first appearance.
    fn index(&mut self, name: &str) -> usize {
        if let Some(&index) = self.indices.get(name) {
            return index;
        }
        self.indices.insert(name.to_owned(), self.players.len());
        self.players.push(Participant::new(name));
        self.players.len() - 1
    }

    /// How many games are absent although a later one of their run is here.
    pub fn missing_games(&self) -> u64 {
        let gap = |&(games, pairs): &(u64, u64)| pairs.saturating_mul(2).saturating_sub(games);
        self.runs.values().map(gap).fold(0, u64::saturating_add)
    }

    /// Whether this very record has been added, and not just another with its id.
    pub fn contains_record(&self, played: &PlayedGame) -> Result<bool> {
        self.seen.contains(identity(&played.record))
    }

    /// Adds a record, and says whether it was the first of its game.
    pub fn add(&mut self, played: &PlayedGame) -> Result<bool> {
        let record = &played.record;
        if !self.seen.insert(("id", &record.id))? {
            let is_copy = self.contains_record(played)?;
            *(if is_copy { &mut self.irregular.copies } else { &mut self.irregular.clashes }) += 1;
            return Ok(false);
        }
        self.seen.insert(identity(record))?;
        self.is_private |= played.is_private();
        if !self.is_test_given {
            self.follow_test(played);
        }
        if let Some(schedule) = &record.schedule {
            let (games, pairs) = self.runs.entry(hash(&schedule.run)).or_default();
            // A run that extends others leaves out the games that they played.
            // A sweep leaves out those that a point does not need.
            if schedule.extends.is_none() && !is_from(record, Command::Sweep) {
                *games += 1;
                *pairs = schedule.pair.saturating_add(1).max(*pairs);
            }
        }
        // Further players share the schedule out anew, so one shard may play a game that another has.
        if let Some(schedule @ Schedule { round: Some(round), .. }) = &record.schedule
            && !self.seen.insert(("place", schedule.first_run(), round, &record.players))?
        {
            self.irregular.replayed += 1;
            return Ok(false);
        }
        match record.winner {
            None => self.irregular.aborted += 1,
            Some(_) if record.players[Player::X] == record.players[Player::O] => {
                self.irregular.self_play += 1
            }
            Some(outcome) => self.count(played, outcome)?,
        }
        Ok(true)
    }

    /// Takes up the sequential test that the first record belongs to, and drops it if other games are mixed in.
    fn follow_test(&mut self, played: &PlayedGame) {
        let Some(schedule) = &played.record.schedule else { return self.drop_test() };
        if self.players.is_empty() {
            self.sprt = played.evidence.sprt.as_ref().and_then(|hypotheses| hypotheses.parse().ok());
            // The player entered first is X in the first leg.
            let first = if schedule.leg == 0 { Player::X } else { Player::O };
            if self.sprt.is_some() {
                self.index(&played.record.players[first]);
            }
        } else if !self.runs.is_empty() && !self.runs.contains_key(&hash(&schedule.run)) {
            self.drop_test();
        }
    }

    fn drop_test(&mut self) {
        self.sprt = None;
        self.decision = None;
    }

    fn count(&mut self, played: &PlayedGame, outcome: Outcome) -> Result<()> {
        let record = &played.record;
        let [x, o] = Player::BOTH.map(|seat| self.index(&record.players[seat]));
        self.variants.insert(record.variant);
        self.has_only_matches &= is_from(record, Command::Match);

        let (key, first) = if x < o { ((x, o), Player::X) } else { ((o, x), Player::O) };
        let (line, result) = (records::fingerprint(record), outcome.result_for(first));
        let pairing = self.pairings.entry(key).or_default();
        let lines_before = pairing.distinct.games();
        self.seen.change_results(line, |repeats| count_repeat(&mut pairing.distinct, repeats, result))?;
        pairing.results += result;
        pairing.start = Start::of(record);
        if let Some(seat) = record.seat_at_fault() {
            pairing.faults[usize::from(seat != first)] += 1;
        }
        let is_distinct = pairing.distinct.games() > lines_before;
        self.credit(played, outcome, is_distinct, [x, o]);

        let Some(schedule) = &record.schedule else {
            self.has_single_games = true;
            return Ok(());
        };
        let pair = hash((&schedule.run, schedule.pair, key));
        let Some((other_line, other_points)) = self.unpaired.remove(&pair) else {
            self.unpaired.insert(pair, (line, result.half_points()));
            return Ok(());
        };
        // Each line is evidence in one pair only, whatever other game it is paired with later.
        let is_new = !self.seen.contains(("paired", line))? && self.seen.insert(("paired", other_line))?;
        if is_new {
            self.seen.insert(("paired", line))?;
        }
        let pairing = self.pairings.entry(key).or_default();
        pairing.pairs.add(result.half_points() + other_points, is_new);
        self.repeats_in_a_row = if is_new { 0 } else { self.repeats_in_a_row + 1 };
        self.decision = self.decision.or_else(|| self.sprt?.decide(pairing.pairs));
        Ok(())
    }

    fn credit(&mut self, played: &PlayedGame, outcome: Outcome, is_distinct: bool, indices: [usize; 2]) {
        for (seat, ms) in played.times() {
            self.players[indices[seat.index()]].details.times.add(ms);
        }
        for seat in Player::BOTH {
            let player = &mut self.players[indices[seat.index()]];
            player.results += outcome.result_for(seat);
            player.distinct_games += u64::from(is_distinct);
            player.details.level = level_of(played, seat);
            if let Some(origin) = played.origin(seat) {
                player.details.digest = player.details.digest.take().or_else(|| origin.digest.clone());
                player.details.unled_games +=
                    u64::from(origin.no_openings && played.record.opening_plies == Some(0));
            }
            if let Some(usage) = played.evidence.usage.and_then(|usage| usage[seat]) {
                player.details.usage.get_or_insert_default().add(usage, played.thinking_ms(seat.opponent()));
            }
            player.details.dropped_lines +=
                played.evidence.dropped_lines.map_or(0, |lines| u64::from(lines[seat]));
            if played.record.seat_at_fault() == Some(seat) {
                player.details.faults += 1;
                if player.details.examples.len() < MAX_FAULT_EXAMPLES {
                    player.details.examples.extend(Fault::of(played));
                }
            } else {
                player.details.retries +=
                    played.evidence.refused.map_or(0, |refused| u64::from(refused[seat]));
            }
        }
    }

    pub fn standings(&self) -> Standings {
        let trial = if self.has_single_games { Trial::Game } else { Trial::Pair };
        let pairing =
            |(&(a, b), encounter): (_, &Encounter)| Pairing { a, b, trials: encounter.trials(trial) };
        let pairings: Vec<_> = self.pairings.iter().map(pairing).collect();
        let is_a_match = self.has_only_matches && self.players.len() == 2;
        let variant = self.variants.iter().next().filter(|_| self.variants.len() == 1 && !is_a_match);
        let pinned = |player: &Participant| player.details.level?.published_rating(*variant?);
        let mut players = Vec::new();
        let mut groups = Vec::new();
        let mut entered = vec![0; self.players.len()];
        for (group, members) in (1..).zip(rate_groups(self.players.clone(), &pairings, trial, pinned)) {
            groups.push(players.len()..players.len() + members.len());
            for mut player in members {
                player.details.group = group;
                player.details.is_broken = is_broken(player.details.faults, player.results.games());
                entered[self.indices[&player.name]] = players.len();
                players.push(player);
            }
        }

        let total = |count: fn(&Encounter) -> u64| self.pairings.values().map(count).sum::<u64>();
        let games = total(|pairing| pairing.results.games());
        let distinct_games = total(|pairing| pairing.distinct.games());
        let unpaired = if trial == Trial::Pair { games - 2 * total(|it| it.pairs.all.count()) } else { 0 };
        let tested = self.pairings.get(&(0, 1)).copied().unwrap_or_default();
        let test = self.sprt.map(|sprt| SprtStatus {
            sprt,
            llr: sprt.llr(tested.pairs.distinct),
            decision: self.decision.filter(|_| !tested.is_about_faults()),
        });
        let is_on_level_scale = players.iter().any(|player| pinned(player).is_some());
        let mut variants: Vec<String> = self.variants.iter().map(Variant::to_string).collect();
        variants.sort();
        Standings {
            games,
            distinct_games,
            notes: self.notes(&players, games - distinct_games, unpaired),
            players,
            groups,
            is_on_level_scale,
            is_private: self.is_private,
            variants,
            test,
            pairings: self
                .pairings
                .iter()
                .map(|(&(a, b), &pairing)| ((entered[a], entered[b]), pairing))
                .collect(),
            entered,
            trial,
        }
    }

    fn notes(&self, players: &[Participant], repeats: u64, unpaired: u64) -> Vec<String> {
        let mut notes: Vec<String> = Irregular { repeats, unpaired, ..self.irregular }.notes().collect();
        if self.variants.len() > 1 {
            notes.push("These games are of different variants, and are rated together.".into());
        }
        notes.extend(players.iter().flat_map(player_notes));
        notes
    }
}

/// Whether a run of this `command` played the game.
fn is_from(record: &Record, command: Command) -> bool {
    let played_by = record.schedule.as_ref().and_then(|schedule| schedule.settings.get("command"));
    played_by.is_some_and(|it| it == command.as_str())
}

/// What tells a record from another with its id.
fn identity(record: &Record) -> impl Hash {
    ("record", &record.id, record.variant, &record.players, record.starter, &record.moves, record.winner)
}

/// The level that played in `seat`, under whatever name. Outside an arena no other player may have a level's name.
pub(crate) fn level_of(game: &PlayedGame, seat: Player) -> Option<Level> {
    Level::named(game.origin(seat).map_or(&game.record.players[seat], |origin| &origin.spec))
}
