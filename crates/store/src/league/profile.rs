//! One bot's story in a league: its rating over time, whom it has met, and what went wrong.

use std::collections::{BTreeMap, HashMap};

use ratings::{Pairing, Rating, Trial, anchored_ratings};
use records::{count_repeat, fingerprint};
use serde::Serialize;
use uttt_core::{GameResult, Reason, Record, Wdl, text::rounded};

use super::standings::{Fit, LeagueStanding};

/// How many losses, and how many faults, are listed.
const LATEST: usize = 10;
/// A version's rating is worked out again each time that its games have grown by this share.
const HISTORY_STEP: usize = 8;

/// A rated game, as one of its players saw it.
#[derive(Clone, Debug, Serialize)]
pub struct RatedGame {
    id: String,
    started_at: String,
    version: String,
    opponent: String,
    opponent_version: String,
    reason: Reason,
    fault: Option<String>,
    #[serde(skip)]
    result: GameResult,
    #[serde(skip)]
    is_at_fault: bool,
    #[serde(skip)]
    fingerprint: i64,
}

impl RatedGame {
    /// `record` as `name` saw it, if it counts in a league.
    pub(crate) fn new(name: &str, record: Record) -> Option<Self> {
        let (seat, _) = record.players.iter().find(|(_, player)| *player == name)?;
        let result = record.result_for(seat).filter(|_| record.rated)?;
        let versions = record.versions.clone()?;
        Some(Self {
            result,
            is_at_fault: record.seat_at_fault() == Some(seat),
            fingerprint: fingerprint(&record),
            id: record.id,
            started_at: record.started_at,
            version: versions[seat].clone(),
            opponent: record.players[seat.opponent()].clone(),
            opponent_version: versions[seat.opponent()].clone(),
            reason: record.reason,
            fault: record.fault,
        })
    }
}

/// The latest version's results against all versions of another bot.
#[derive(Debug, Serialize)]
struct HeadToHead {
    name: String,
    #[serde(flatten)]
    results: Wdl,
}

#[derive(Debug, Serialize)]
struct HistoryPoint {
    at: String,
    version: String,
    /// Counted over all versions.
    games: usize,
    rating: f64,
    rating_low: f64,
    rating_high: f64,
}

/// One bot's page in a league.
#[derive(Debug, Serialize)]
pub struct PlayerProfile {
    #[serde(flatten)]
    latest: LeagueStanding,
    /// Why it is given no games just now.
    resting: Option<String>,
    versions: Vec<LeagueStanding>,
    history: Vec<HistoryPoint>,
    opponents: Vec<HeadToHead>,
    latest_losses: Vec<RatedGame>,
    latest_faults: Vec<RatedGame>,
}

impl PlayerProfile {
    /// `games` are the bot's, oldest first.
    pub fn new(latest: LeagueStanding, resting: Option<String>, fit: &Fit, games: &[RatedGame]) -> Self {
        let lost = |by_fault: bool| {
            let losses = games
                .iter()
                .rev()
                .filter(|game| game.result == GameResult::Loss && game.is_at_fault == by_fault);
            losses.take(LATEST).cloned().collect()
        };
        Self {
            versions: fit.versions(&latest.name).iter().rev().cloned().collect(),
            opponents: head_to_head(
                games.iter().filter(|game| Some(&game.version) == latest.details.version.as_ref()),
            ),
            latest,
            resting,
            history: history(fit, games),
            latest_losses: lost(false),
            latest_faults: lost(true),
        }
    }
}

/// The most met first.
fn head_to_head<'a>(games: impl Iterator<Item = &'a RatedGame>) -> Vec<HeadToHead> {
    let mut results = BTreeMap::<&str, Wdl>::new();
    for game in games {
        *results.entry(&game.opponent).or_default() += game.result;
    }
    let mut lines: Vec<_> =
        results.into_iter().map(|(name, results)| HeadToHead { name: name.into(), results }).collect();
    lines.sort_by_key(|line| std::cmp::Reverse(line.results.games()));
    lines
}

/// A version's distinct results so far, by opponent.
#[derive(Default)]
struct Performance<'a> {
    results: HashMap<[&'a str; 2], Wdl>,
    games: usize,
    games_at_last_point: usize,
}

impl Performance<'_> {
    /// What these results are worth against the opponents' present ratings.
    fn rating(&self, fit: &Fit) -> Rating {
        let mut pinned = vec![None];
        let mut tallies = Vec::new();
        for (&[name, version], &results) in &self.results {
            tallies.push(Pairing::of_games(0, pinned.len(), results));
            pinned.push(fit.skill(name, version).map(|skill| skill.rating));
        }
        anchored_ratings(&pinned, &tallies, Trial::Game)[0]
    }
}

fn history(fit: &Fit, games: &[RatedGame]) -> Vec<HistoryPoint> {
    let mut lines = HashMap::<i64, Wdl>::new();
    let mut versions = HashMap::<&str, Performance<'_>>::new();
    let mut points = Vec::new();
    for (index, game) in games.iter().enumerate() {
        let performance = versions.entry(&game.version).or_default();
        performance.games += 1;
        let results = performance.results.entry([&game.opponent, &game.opponent_version]).or_default();
        count_repeat(results, lines.entry(game.fingerprint).or_default(), game.result);
        let is_last = games.get(index + 1).is_none_or(|next| next.version != game.version);
        let step = (performance.games / HISTORY_STEP).max(2);
        if is_last || performance.games >= performance.games_at_last_point + step {
            performance.games_at_last_point = performance.games;
            let Rating { rating, low, high } = performance.rating(fit);
            points.push(HistoryPoint {
                at: game.started_at.clone(),
                version: game.version.clone(),
                games: index + 1,
                rating: rounded(rating, 1),
                rating_low: rounded(low, 1),
                rating_high: rounded(high, 1),
            });
        }
    }
    points
}
