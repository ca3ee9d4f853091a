//! What a run will play, settled before any bot starts.

mod schedule;
mod settings;

use engine::{Level, Openings};
use protocol::Name;
pub use schedule::Shard;
pub(crate) use schedule::{Schedule, ScheduledGame};
pub use settings::{
    CODINGAME_TIME_CONTROL, CODINGAME_VARIANT, DEFAULT_TIME_CONTROL, MAX_FLAG_MS, Settings, default_move_ms,
};
use unicode_normalization::UnicodeNormalization;
use uttt_core::{TimeControl, names::normalize, stable_hash};

use crate::{
    entrant::{Entrant, PlayerKind, assign_names},
    error::{Error, Result},
    inspect,
};

/// The version of a folder: how its run is named, and how its schedule and openings follow from the
/// settings. It starts every run's name. A release that changes any of these must keep the old way too.
pub(crate) const FORMAT: u32 = 1;

/// Checked settings and players.
pub struct Plan {
    settings: Settings,
    entrants: Vec<Entrant>,
    names: Vec<Name>,
    opening_plies: u32,
    run_name: String,
    notes: Vec<String>,
    gauntlet: Option<usize>,
}

impl Plan {
    /// Checks that these players can play under these settings.
    pub fn new(entrants: Vec<Entrant>, mut settings: Settings) -> Result<Self> {
        let (names, spellings): (Vec<Name>, Vec<String>) =
            assign_names(&entrants)?.into_iter().map(|named| (named.name, named.spelling)).unzip();
        if names.len() < 2 {
            return Err(Error::Usage(
                "it takes two players or more: list them, or give --roster FILE".into(),
            ));
        }
        if settings.time_control.increment_ms > 0 && settings.time_control.bank_ms == 0 {
            return Err(Error::Usage(
                "--increment-ms adds to a bank, and there is none: give --bank-ms too".into(),
            ));
        }
        if settings.memory_mb.is_some() && !inspect::IS_AVAILABLE {
            return Err(Error::Usage("--memory-mb: only on Linux can a bot's memory be measured".into()));
        }
        for (entrant, name) in entrants.iter().zip(&names) {
            entrant.kind.check(settings.variant).map_err(|why| Error::Usage(format!("{name}: {why}")))?;
        }
        let find = |wanted: &String| {
            names.iter().position(|name| name.as_str() == normalize(wanted.trim())).ok_or_else(|| {
                let known = names.iter().map(Name::as_str).collect::<Vec<_>>().join(", ");
                Error::Usage(format!("--gauntlet: no player is named {wanted}. There are {known}"))
            })
        };
        let gauntlet = settings.gauntlet.as_ref().map(find).transpose()?;

        let mut notes = Vec::new();
        if settings.games % 2 == 1 {
            settings.games = settings.games.saturating_add(1);
            notes.push(format!(
                "Each opening is played from both sides, so a pairing has {} games.",
                settings.games
            ));
        }
        let mut opening_plies = settings.opening_plies.unwrap_or(Openings::default_plies(settings.variant));
        let stdio = entrants.iter().position(|entrant| matches!(entrant.kind, PlayerKind::Stdio(_)));
        if let Some(index) = stdio.filter(|_| opening_plies > 0) {
            opening_plies = 0;
            notes.push(format!(
                "This run uses no openings: the CodinGame protocol cannot set up a position for {}.",
                names[index]
            ));
        }
        let mut plan =
            Self { settings, entrants, names, opening_plies, run_name: String::new(), notes, gauntlet };
        plan.run_name = plan.run_name_for(spellings);
        Ok(plan)
    }

    /// A plan that rates `player`: its other entrants are the levels, weakest first.
    pub fn against_levels(player: Entrant, settings: Settings) -> Result<Self> {
        // The levels get their names outright, so that a level that is itself being rated gets another.
        let level = |level: &Level| {
            let mut entrant: Entrant = level.spec().to_string().parse()?;
            entrant.name = level.spec().to_string().parse().ok();
            Ok(entrant)
        };
        Self::new(
            [Ok(player)].into_iter().chain(Level::ALL.iter().map(level)).collect::<Result<_>>()?,
            settings,
        )
    }

    /// Takes `stored` as the name of the run if it names this plan with the players' names in another Unicode
    /// spelling, so that its games count as played.
    pub(crate) fn adopt_run_name(&mut self, stored: &str) {
        let composed = self.names.iter().map(Name::to_string).collect();
        let decomposed = self.names.iter().map(|name| name.as_str().nfd().collect()).collect();
        if [composed, decomposed].into_iter().any(|spellings| self.run_name_for(spellings) == stored) {
            self.run_name = stored.to_owned();
        }
    }

    /// The format and a hash of everything that must be equal for two runs to be the same run.
    fn run_name_for(&self, spellings: Vec<String>) -> String {
        let Settings { variant, games, time_control, seed, sprt, codingame, memory_mb, .. } = &self.settings;
        let TimeControl { move_ms, first_move_ms, margin_ms, bank_ms, increment_ms, .. } = *time_control;
        // A run without these must keep the name that it has in releases that lack them.
        let bank = if bank_ms > 0 { format!(" {bank_ms}+{increment_ms}") } else { String::new() };
        let shuffled = if *codingame { " shuffled" } else { "" };
        let memory = memory_mb.map(|limit| format!(" {limit}MB")).unwrap_or_default();
        // The interval is left out, so that a finished rating can be narrowed.
        let rating = if self.settings.rating_interval.is_some() { " rating" } else { "" };
        let mut parts = vec![
            format!(
                "{variant} {games} {move_ms} {first_move_ms} {margin_ms} {} {seed}{bank}{shuffled}{memory}{rating}",
                self.opening_plies
            ),
            self.gauntlet.map(|index| index.to_string()).unwrap_or_default(),
            sprt.map(|sprt| sprt.to_string()).unwrap_or_default(),
        ];
        for (entrant, spelling) in self.entrants.iter().zip(spellings) {
            let folder = entrant.folder.as_ref().map(|folder| folder.display().to_string());
            parts.extend([spelling, entrant.kind.to_string(), folder.unwrap_or_default()]);
        }
        format!("{FORMAT}-{:016x}", stable_hash(parts))
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn entrants(&self) -> &[Entrant] {
        &self.entrants
    }

    /// The entrants' names, in the same order.
    pub(crate) fn names(&self) -> &[Name] {
        &self.names
    }

    pub(crate) fn opening_plies(&self) -> u32 {
        self.opening_plies
    }

    pub(crate) fn openings(&self) -> Result<Openings> {
        let Settings { variant, seed, .. } = self.settings;
        let plies = self.opening_plies;
        Openings::new(variant, plies, seed).ok_or_else(|| {
            Error::Usage(format!("--opening-plies: games of {variant} are over before {plies} random moves"))
        })
    }

    /// The name of the run in its records.
    pub(crate) fn run_name(&self) -> &str {
        &self.run_name
    }

    /// How the plan differs from what was asked for.
    pub(crate) fn notes(&self) -> &[String] {
        &self.notes
    }

    /// A rating has the pairs of a match, but its levels are chosen as it goes.
    pub(crate) fn schedule(&self) -> Schedule {
        let entrants = if self.settings.rating_interval.is_some() { 2 } else { self.entrants.len() };
        Schedule::new(entrants, self.gauntlet, self.settings.games)
    }

    /// The id of a game's record.
    pub(crate) fn game_id(&self, game: &ScheduledGame) -> String {
        format!("{}-{}-{}", self.run_name, game.pair, game.leg)
    }

    /// The seed of a built-in player, or of a CodinGame bot's shuffled moves. It depends on nothing that was played before.
    pub(crate) fn player_seed(&self, game: &ScheduledGame, entrant: usize) -> u64 {
        stable_hash([self.settings.seed, game.pair, game.leg.into(), entrant as u64].map(u64::to_le_bytes))
    }
}
