//! One bot's story in a league: its rating over time, whom it has met, and what went wrong.

use std::collections::{BTreeMap, HashMap, HashSet};

use ratings::{Rating, Tally, anchored_ratings};
use serde::Serialize;
use uttt_core::{Reason, Record};

use super::standings::{Fit, LeagueStanding, tenths};

/// How many losses, and how many faults, are listed.
const LATEST: usize = 10;
/// A version's rating is worked out again each time that its games have grown by this share.
const HISTORY_STEP: usize = 8;

/// A rated game, as one of its players saw it.
#[derive(Clone, Debug, Serialize)]
pub struct PlayedGame {
    id: String,
    started_at: String,
    version: String,
    opponent: String,
    opponent_version: String,
    reason: Reason,
    fault: Option<String>,
    /// Its place among wins, draws and losses.
    #[serde(skip)]
    column: usize,
    #[serde(skip)]
    fingerprint: i64,
}

impl PlayedGame {
    /// `record` as `name` saw it, if it counts in a league. Games that repeat one another have one `fingerprint`.
    pub fn new(name: &str, record: Record, fingerprint: i64) -> Option<Self> {
        let (seat, _) = record.players.iter().find(|(_, player)| *player == name)?;
        let winner = record.winner.filter(|_| record.rated)?.winner();
        let versions = record.versions?;
        Some(Self {
            id: record.id,
            started_at: record.started_at,
            version: versions[seat].clone(),
            opponent: record.players[seat.opponent()].clone(),
            opponent_version: versions[seat.opponent()].clone(),
            reason: record.reason,
            fault: record.fault,
            column: winner.map_or(1, |winner| if winner == seat { 0 } else { 2 }),
            fingerprint,
        })
    }
}

/// The latest version's results against all versions of another bot.
#[derive(Debug, Serialize)]
struct HeadToHead {
    name: String,
    wins: u64,
    draws: u64,
    losses: u64,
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

#[derive(Debug, Serialize)]
pub struct PlayerProfile {
    #[serde(flatten)]
    latest: LeagueStanding,
    /// Why it is given no games just now.
    resting: Option<String>,
    versions: Vec<LeagueStanding>,
    history: Vec<HistoryPoint>,
    opponents: Vec<HeadToHead>,
    latest_losses: Vec<PlayedGame>,
    latest_faults: Vec<PlayedGame>,
}

impl PlayerProfile {
    /// `games` are the bot's, oldest first.
    pub fn new(latest: LeagueStanding, resting: Option<String>, fit: &Fit, games: &[PlayedGame]) -> Self {
        let lost = |by_fault: bool| {
            let losses =
                games.iter().rev().filter(|game| game.column == 2 && game.fault.is_some() == by_fault);
            losses.take(LATEST).cloned().collect()
        };
        Self {
            versions: fit.versions(&latest.name).iter().rev().cloned().collect(),
            opponents: head_to_head(
                games.iter().filter(|game| Some(&game.version) == latest.version.as_ref()),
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
fn head_to_head<'a>(games: impl Iterator<Item = &'a PlayedGame>) -> Vec<HeadToHead> {
    let mut results = BTreeMap::<&str, [u64; 3]>::new();
    games.for_each(|game| results.entry(&game.opponent).or_default()[game.column] += 1);
    let line = |(name, [wins, draws, losses]): (&str, [u64; 3])| HeadToHead {
        name: name.into(),
        wins,
        draws,
        losses,
    };
    let mut lines: Vec<HeadToHead> = results.into_iter().map(line).collect();
    lines.sort_by_key(|line| std::cmp::Reverse(line.wins + line.draws + line.losses));
    lines
}

/// A version's distinct results so far, by opponent.
#[derive(Default)]
struct Performance<'a> {
    results: HashMap<[&'a str; 2], [u64; 3]>,
    games: usize,
    games_at_last_point: usize,
}

impl Performance<'_> {
    /// What these results are worth against the opponents' present ratings.
    fn rating(&self, fit: &Fit) -> Rating {
        let mut pinned = vec![None];
        let mut tallies = Vec::new();
        for (&[name, version], &[wins, draws, losses]) in &self.results {
            tallies.push(Tally { a: 0, b: pinned.len(), wins, draws, losses });
            pinned.push(fit.skill(name, version).map(|skill| skill.rating));
        }
        anchored_ratings(&pinned, &tallies)[0]
    }
}

fn history(fit: &Fit, games: &[PlayedGame]) -> Vec<HistoryPoint> {
    let mut seen = HashSet::new();
    let mut versions = HashMap::<&str, Performance<'_>>::new();
    let mut points = Vec::new();
    for (index, game) in games.iter().enumerate() {
        let performance = versions.entry(&game.version).or_default();
        performance.games += 1;
        if seen.insert(game.fingerprint) {
            performance.results.entry([&game.opponent, &game.opponent_version]).or_default()[game.column] +=
                1;
        }
        let is_last = games.get(index + 1).is_none_or(|next| next.version != game.version);
        let step = (performance.games / HISTORY_STEP).max(2);
        if is_last || performance.games >= performance.games_at_last_point + step {
            performance.games_at_last_point = performance.games;
            let Rating { rating, low, high } = performance.rating(fit);
            points.push(HistoryPoint {
                at: game.started_at.clone(),
                version: game.version.clone(),
                games: index + 1,
                rating: tenths(rating),
                rating_low: tenths(low),
                rating_high: tenths(high),
            });
        }
    }
    points
}
