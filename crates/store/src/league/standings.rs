//! Ratings for each version of each bot, and the table of the latest versions.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{self, Write},
    sync::Arc,
    time::SystemTime,
};

use engine::Level;
use protocol::{Name, Version};
use ratings::{Rating, Skill, Trial, anchored_ratings};
use records::{
    Standing,
    csv::{self, Cell, Column},
};
use serde::Serialize;
use uttt_core::Variant;

use super::settings::LeagueSettings;
use crate::tally::HeadToHead;

/// A rating is provisional until it rests on this many distinct games.
const SETTLED_GAMES: u64 = 30;

/// One version of one bot, or a level.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub name: String,
    pub version: String,
    /// The games that it lost by a fault.
    pub faults: u64,
    /// Sorts as its latest game does among all games.
    pub last_played: String,
}

/// All that a league's ratings follow from.
#[derive(Debug, Default)]
pub struct LeagueResults {
    pub(crate) entries: Vec<Entry>,
    /// These index `entries`.
    pub(crate) tallies: Vec<HeadToHead>,
}

/// A bot that is connected.
#[derive(Debug, PartialEq, Eq)]
pub struct Online {
    /// Its name.
    pub name: Name,
    /// The version that it plays as.
    pub version: Version,
}

/// A line of the standings: one version of one bot, on the level scale.
pub type LeagueStanding = Standing<VersionDetails>;

/// What a league knows of one version of a bot, besides its results.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct VersionDetails {
    /// `None` for a member who has never played.
    pub version: Option<String>,
    /// Whether this version is connected now.
    pub connected: bool,
    /// The games that it lost by a fault.
    pub faults: u64,
    /// Whether it has too few distinct games to go by.
    pub provisional: bool,
}

fn unrated(name: &str, version: Option<&str>) -> LeagueStanding {
    let details =
        VersionDetails { version: version.map(Into::into), provisional: true, ..Default::default() };
    Standing { details, ..Standing::new(name) }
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

impl LeagueTable {
    /// Writes a row for each player, for a grade book.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let columns: [Column<(&LeagueStanding, bool)>; 14] = [
            ("rank", |(line, _)| Cell::optional(line.rank, Cell::plain)),
            ("name", |(line, _)| Cell::name(&line.name)),
            ("version", |(line, _)| Cell::optional(line.details.version.as_deref(), Cell::name)),
            ("games", |(line, _)| Cell::plain(line.results.games())),
            ("wins", |(line, _)| Cell::plain(line.results.wins)),
            ("draws", |(line, _)| Cell::plain(line.results.draws)),
            ("losses", |(line, _)| Cell::plain(line.results.losses)),
            ("faults", |(line, _)| Cell::plain(line.details.faults)),
            ("rating", |(line, _)| Cell::optional(line.rated(), |it| Cell::tenths(it.rating))),
            ("rating_low", |(line, _)| Cell::optional(line.rated(), |it| Cell::tenths(it.low))),
            ("rating_high", |(line, _)| Cell::optional(line.rated(), |it| Cell::tenths(it.high))),
            ("provisional", |(line, _)| Cell::plain(line.details.provisional)),
            ("distinct_games", |(line, _)| Cell::plain(line.distinct_games)),
            ("final", |(_, is_final)| Cell::plain(is_final)),
        ];
        let rows: Vec<_> = self.players.iter().map(|line| (line, self.is_final)).collect();
        csv::write(out, &columns, &rows)
    }
}

/// The ratings of all of a league's entries.
#[derive(Debug)]
pub struct Fit {
    variant: Variant,
    /// Each name's versions, the one that played last at the end.
    versions: BTreeMap<String, Vec<LeagueStanding>>,
}

impl Fit {
    /// That of a league with no games.
    pub fn empty(variant: Variant) -> Self {
        Self { variant, versions: BTreeMap::new() }
    }

    /// Rates every entry, on the scale of the levels.
    pub fn new(variant: Variant, LeagueResults { entries, tallies }: LeagueResults) -> Self {
        let pin = |entry: &Entry| Level::named(&entry.name)?.published_rating(variant);
        let pinned: Vec<_> = entries.iter().map(pin).collect();
        let evidence: Vec<_> = tallies.iter().map(HeadToHead::evidence).collect();
        let ratings = anchored_ratings(&pinned, &evidence, Trial::Game);
        let line = |(entry, rating): (&Entry, Rating)| Standing {
            rating,
            ..unrated(&entry.name, Some(&entry.version))
        };
        let mut lines: Vec<_> = entries.iter().zip(ratings).map(line).collect();
        for tally in &tallies {
            tally.credit(&mut lines);
        }
        let mut by_time: Vec<_> = entries.into_iter().zip(lines).collect();
        by_time.sort_by(|(a, _), (b, _)| a.last_played.cmp(&b.last_played));
        let mut fit = Self::empty(variant);
        for (entry, mut line) in by_time {
            line.details.faults = entry.faults;
            line.details.provisional = line.distinct_games < SETTLED_GAMES;
            fit.versions.entry(entry.name).or_default().push(line);
        }
        fit
    }

    /// The versions of `name` that have played, the latest at the end.
    pub fn versions(&self, name: &str) -> &[LeagueStanding] {
        self.versions.get(name).map_or(&[], Vec::as_slice)
    }

    fn line(&self, name: &str, version: &str) -> Option<&LeagueStanding> {
        self.versions(name).iter().rfind(|line| line.details.version.as_deref() == Some(version))
    }

    /// What the matchmaker is to go by for this version, if it has played.
    pub fn skill(&self, name: &str, version: &str) -> Option<Skill> {
        let line = self.line(name, version)?;
        Some(Skill::fitted(line.rated()?, line.results.games()))
    }

    /// A level's published rating, or else what this league's games say of it.
    fn known_rating(&self, level: Level) -> Option<f64> {
        level
            .published_rating(self.variant)
            .or_else(|| Some(self.versions(&level.spec().to_string()).last()?.rated()?.rating))
    }

    /// The rating to pair a level by.
    pub fn level_rating(&self, level: Level) -> f64 {
        self.known_rating(level).unwrap_or(level.nominal_rating())
    }

    /// The line of a bot's latest version: the one that is connected, or else the last to play.
    pub fn latest(&self, name: &str, online: Option<&Online>) -> LeagueStanding {
        let version = online.map(|online| online.version.as_str());
        let line = version.map_or(self.versions(name).last(), |version| self.line(name, version));
        let mut line = line.cloned().unwrap_or_else(|| unrated(name, version));
        line.details.connected = online.is_some();
        line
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
        records::rank(&mut players);
        let level = |level: Level| {
            let pinned = level.published_rating(self.variant).is_some();
            Some(LevelRating { name: level.spec().to_string(), rating: self.known_rating(level)?, pinned })
        };
        let levels = Level::ALL.into_iter().filter_map(level).collect();
        LeagueTable { settings: settings.clone(), is_final, levels, players }
    }
}
