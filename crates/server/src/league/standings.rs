//! Ratings for each version of each bot, and the table of the latest versions.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::SystemTime,
};

use engine::Level;
use protocol::{Name, Version};
use ratings::{Rating, Skill, Tally, anchored_ratings};
use serde::Serialize;
use uttt_core::Variant;

use super::settings::LeagueSettings;

/// A rating is provisional until it rests on this many distinct games.
const SETTLED_GAMES: u64 = 30;

/// One version of one bot, or a level.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub version: String,
    /// The games that it lost by leaving, on time or by illegal moves.
    pub faults: u64,
    /// Sorts as its latest game does among all games.
    pub last_played: String,
}

/// The results of the entry with index `a` against that with index `b`, as wins, draws and losses.
#[derive(Clone, Copy, Debug)]
pub struct EntryTally {
    pub a: usize,
    pub b: usize,
    pub all: [u64; 3],
    /// Those that repeat no other game.
    pub distinct: [u64; 3],
}

/// All that a league's ratings follow from.
#[derive(Debug, Default)]
pub struct LeagueResults {
    pub entries: Vec<Entry>,
    pub tallies: Vec<EntryTally>,
}

/// A bot that is connected.
#[derive(Debug, PartialEq, Eq)]
pub struct Online {
    pub name: Name,
    pub version: Version,
}

/// A line of the standings: one version of one bot.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct LeagueStanding {
    /// The bot's name.
    pub name: String,
    /// `None` for a member who has never played.
    pub version: Option<String>,
    /// Whether this version is connected now.
    pub connected: bool,
    /// Its games, repeats included.
    pub games: u64,
    /// Those that repeat no other, on which the rating rests.
    pub distinct_games: u64,
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
    /// Games lost by leaving, on time or by illegal moves.
    pub faults: u64,
    /// On the level scale; `None` with no games.
    pub rating: Option<f64>,
    /// The lower end of its 95% interval.
    pub rating_low: Option<f64>,
    /// The upper end.
    pub rating_high: Option<f64>,
    /// Whether it has too few distinct games to go by.
    pub provisional: bool,
}

impl LeagueStanding {
    fn unrated(name: &str, version: Option<&str>) -> Self {
        Self { name: name.into(), version: version.map(Into::into), provisional: true, ..Self::default() }
    }

    fn skill(&self) -> Option<Skill> {
        let rating = Rating { rating: self.rating?, low: self.rating_low?, high: self.rating_high? };
        Some(Skill::fitted(rating, self.games))
    }
}

/// A level's place on a league's scale.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LevelRating {
    name: String,
    rating: f64,
    pinned: bool,
}

/// A league with its standings, as the route and the command give it.
#[derive(Debug, Serialize)]
pub struct LeagueTable {
    /// Its terms.
    #[serde(flatten)]
    pub settings: LeagueSettings,
    /// Whether it has ended.
    #[serde(rename = "final")]
    pub is_final: bool,
    levels: Vec<LevelRating>,
    /// Each bot's latest version, best first. Those with no games come last.
    pub players: Vec<LeagueStanding>,
}

/// The ratings of all of a league's entries.
#[derive(Debug)]
pub struct Fit {
    variant: Variant,
    /// Each name's versions, the one that played last at the end.
    versions: BTreeMap<String, Vec<LeagueStanding>>,
}

/// Adding 0.0 turns -0.0 into 0.0.
pub(crate) fn tenths(elo: f64) -> f64 {
    (elo * 10.0).round() / 10.0 + 0.0
}

impl Fit {
    /// That of a league with no games.
    pub fn empty(variant: Variant) -> Self {
        Self { variant, versions: BTreeMap::new() }
    }

    pub fn new(variant: Variant, LeagueResults { entries, tallies }: LeagueResults) -> Self {
        let pin = |entry: &Entry| Level::named(&entry.name)?.published_rating(variant);
        let evidence =
            |&EntryTally { a, b, distinct: [wins, draws, losses], .. }| Tally { a, b, wins, draws, losses };
        let pinned: Vec<_> = entries.iter().map(pin).collect();
        let ratings = anchored_ratings(&pinned, &tallies.iter().map(evidence).collect::<Vec<_>>());
        let line = |(entry, rating): (&Entry, Rating)| LeagueStanding {
            faults: entry.faults,
            rating: Some(tenths(rating.rating)),
            rating_low: Some(tenths(rating.low)),
            rating_high: Some(tenths(rating.high)),
            ..LeagueStanding::unrated(&entry.name, Some(&entry.version))
        };
        let mut lines: Vec<_> = entries.iter().zip(ratings).map(line).collect();
        for EntryTally { a, b, all: [wins, draws, losses], distinct } in tallies {
            for (index, won, lost) in [(a, wins, losses), (b, losses, wins)] {
                let line = &mut lines[index];
                line.games += won + draws + lost;
                line.distinct_games += distinct.iter().sum::<u64>();
                line.wins += won;
                line.draws += draws;
                line.losses += lost;
                line.provisional = line.distinct_games < SETTLED_GAMES;
            }
        }
        let mut by_time: Vec<_> = entries.into_iter().zip(lines).collect();
        by_time.sort_by(|(a, _), (b, _)| a.last_played.cmp(&b.last_played));
        let mut fit = Self::empty(variant);
        by_time.into_iter().for_each(|(entry, line)| fit.versions.entry(entry.name).or_default().push(line));
        fit
    }

    /// The versions of `name` that have played, the latest at the end.
    pub fn versions(&self, name: &str) -> &[LeagueStanding] {
        self.versions.get(name).map_or(&[], Vec::as_slice)
    }

    fn line(&self, name: &str, version: &str) -> Option<&LeagueStanding> {
        self.versions(name).iter().rfind(|line| line.version.as_deref() == Some(version))
    }

    pub fn skill(&self, name: &str, version: &str) -> Option<Skill> {
        self.line(name, version)?.skill()
    }

    /// A level's published rating, or else what this league's games say of it.
    fn known_rating(&self, level: Level) -> Option<f64> {
        level
            .published_rating(self.variant)
            .or_else(|| self.versions(&level.spec().to_string()).last()?.rating)
    }

    /// The rating to pair a level by.
    pub fn level_rating(&self, level: Level) -> f64 {
        self.known_rating(level).unwrap_or(level.nominal_rating())
    }

    /// The line of a bot's latest version: the one that is connected, or else the last to play.
    pub fn latest(&self, name: &str, online: Option<&Online>) -> LeagueStanding {
        let version = online.map(|online| online.version.as_str());
        let line = version.map_or(self.versions(name).last(), |version| self.line(name, version));
        let line = line.cloned().unwrap_or_else(|| LeagueStanding::unrated(name, version));
        LeagueStanding { connected: online.is_some(), ..line }
    }

    /// The standings of these `members`. The open league has none, and lists all who have come.
    pub fn table(
        &self,
        settings: &LeagueSettings,
        members: &[Name],
        online: &[Arc<Online>],
        now: SystemTime,
    ) -> LeagueTable {
        let is_final = settings.has_ended(now);
        let online: BTreeMap<_, _> =
            online.iter().filter(|_| !is_final).map(|it| (it.name.as_str(), &**it)).collect();
        let names: BTreeSet<&str> = if settings.name.is_open() {
            let bots = self.versions.keys().map(String::as_str).filter(|name| Level::named(name).is_none());
            bots.chain(online.keys().copied()).collect()
        } else {
            members.iter().map(Name::as_str).collect()
        };
        let mut players: Vec<_> =
            names.into_iter().map(|name| self.latest(name, online.get(name).copied())).collect();
        let rating = |line: &LeagueStanding| line.rating.unwrap_or(f64::NEG_INFINITY);
        players.sort_by(|a, b| rating(b).total_cmp(&rating(a)));
        let level = |level: Level| {
            let pinned = level.published_rating(self.variant).is_some();
            Some(LevelRating { name: level.spec().to_string(), rating: self.known_rating(level)?, pinned })
        };
        let levels = Level::ALL.into_iter().filter_map(level).collect();
        LeagueTable { settings: settings.clone(), is_final, levels, players }
    }
}
