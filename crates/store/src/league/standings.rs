//! The table of a league's members.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    sync::Arc,
};

use engine::Level;
use records::{
    Standing,
    csv::{self, Cell, Column},
};
use serde::Serialize;
use uttt_core::names::Search;

use super::{
    chore::Online,
    finality::Finality,
    fit::Fit,
    line::{LeagueStanding, unrated},
};
use crate::facts::LeagueSettings;

/// A level's place on a league's scale.
#[derive(Clone, Debug, PartialEq, Serialize)]
struct LevelRating {
    name: String,
    rating: f64,
    pinned: bool,
}

/// Which lines of some standings are wanted.
#[derive(Clone, Copy, Debug)]
pub struct Paging<'a> {
    /// Only those whose name this [finds](Search).
    pub search: &'a str,
    /// How many of them to leave out.
    pub after: usize,
    /// The most to give.
    pub limit: usize,
}

impl Paging<'_> {
    /// Every line.
    pub const ALL: Self = Self { search: "", after: 0, limit: usize::MAX };

    /// The lines that are wanted, and the `after` of the next page if there is one.
    pub fn select<'a, D>(
        &self,
        lines: impl IntoIterator<Item = &'a Standing<D>>,
    ) -> (Vec<&'a Standing<D>>, Option<String>) {
        let search = Search::new(self.search);
        let mut rest = lines.into_iter().filter(|line| search.finds(&line.name)).skip(self.after);
        let page = rest.by_ref().take(self.limit).collect();
        (page, rest.next().map(|_| (self.after + self.limit).to_string()))
    }
}

/// A league with its standings, as the route and the command give it.
#[derive(Debug, Serialize)]
pub struct LeagueTable {
    /// Its terms.
    #[serde(flatten)]
    pub settings: LeagueSettings,
    /// Whether only `void` and `reschedule` can change them.
    #[serde(rename = "final")]
    pub is_final: bool,
    /// Why they are not final, though the league has ended.
    pub waiting: Option<String>,
    /// How many games `void` has taken out.
    pub void_games: u64,
    levels: Vec<LevelRating>,
    /// How many players there are on all pages, and how many of them are connected.
    total: usize,
    online: usize,
    /// Each member's line, best first. Those with no rating come last.
    pub players: Vec<LeagueStanding>,
    next: Option<String>,
}

impl LeagueTable {
    /// Writes a row for each player.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let columns: [Column<(&LeagueStanding, bool)>; 15] = [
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
            ("provisional", |(line, _)| Cell::plain(line.rated().is_none())),
            ("distinct_games", |(line, _)| Cell::plain(line.distinct_games)),
            ("final", |(_, is_final)| Cell::plain(is_final)),
            ("last_played", |(line, _)| Cell::optional(line.details.last_played, Cell::plain)),
        ];
        let rows: Vec<_> = self.players.iter().map(|line| (line, self.is_final)).collect();
        csv::write(out, &columns, &rows)
    }
}

impl Fit {
    /// A member's `line`, given what it has connected. With no rating to show, that version's line takes its place.
    pub(super) fn line_with(&self, line: &LeagueStanding, online: Option<&Online>) -> LeagueStanding {
        let mut line = line.clone();
        let Some(version) = online.map(|online| online.version.as_str()) else { return line };
        if line.rated().is_none() {
            line = self
                .version(&line.name, version)
                .map_or_else(|| unrated(&line.name, Some(version)), |it| it.line.clone());
        }
        line.details.connected = true;
        line.details.newer_version =
            (line.details.version.as_deref() != Some(version)).then(|| version.into());
        line
    }

    /// A page of the standings.
    pub fn table(&self, online: &[Arc<Online>], finality: Finality, paging: Paging<'_>) -> LeagueTable {
        let settings = self.charter.settings.clone();
        let is_listed =
            |bot: &&Arc<Online>| settings.name.is_open() || self.charter.is_member(bot.name.as_str());
        let online = online.iter().filter(|_| finality == Finality::Running).filter(is_listed);
        let online: BTreeMap<_, _> = online.map(|bot| (bot.name.as_str(), &**bot)).collect();
        let newcomers =
            online.keys().filter(|name| settings.name.is_open() && self.versions(name).is_empty());
        let newcomers: Vec<_> = newcomers.map(|name| unrated(name, None)).collect();
        let (page, next) = paging.select(self.lines.iter().chain(&newcomers));
        let level = |level: Level| {
            let pinned = level.published_rating(settings.variant).is_some();
            Some(LevelRating { name: level.spec().to_string(), rating: self.known_rating(level)?, pinned })
        };
        LeagueTable {
            is_final: finality == Finality::Final,
            waiting: if let Finality::Waiting(why) = finality { Some(why) } else { None },
            void_games: self.void_games,
            levels: Level::ALL.into_iter().filter_map(level).collect(),
            total: self.lines.len() + newcomers.len(),
            online: online.len(),
            players: page
                .into_iter()
                .map(|line| self.line_with(line, online.get(line.name.as_str()).copied()))
                .collect(),
            next,
            settings,
        }
    }

    /// Adds a line for each other version of the members in `table`. Those have no rank.
    pub(super) fn add_other_versions(&self, table: &mut LeagueTable) {
        let others = table.players.iter().flat_map(|shown| {
            let lines = self.versions(&shown.name).iter().rev().map(|it| it.line.clone());
            lines.filter(|line| line.details.version != shown.details.version)
        });
        table.players.extend(others.collect::<Vec<_>>());
        table.players.sort_by(Standing::best_first);
    }
}
