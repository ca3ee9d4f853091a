//! What a run will play, settled before any bot starts.

mod openings;
mod schedule;

pub(crate) use openings::Openings;
use protocol::Name;
use ratings::Sprt;
pub use schedule::Shard;
pub(crate) use schedule::Slot;
use uttt_core::Variant;

use crate::{
    Entrant, Error, codingame,
    entrant::{self, Kind},
    error::Result,
    stable,
};

/// The version of a folder: how its run is named, and how its schedule and openings follow from the
/// settings. It starts every run's name. A release that changes any of these must keep the old way too.
pub(crate) const FORMAT: u32 = 1;

/// The time that a bot has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    /// For each move; 0 is no clock.
    pub move_ms: u32,
    /// For its first move of a game.
    pub first_move_ms: u32,
    /// How late it may be without losing.
    pub margin_ms: u32,
}

impl Default for Clock {
    fn default() -> Self {
        Self { move_ms: 1000, first_move_ms: 5000, margin_ms: 50 }
    }
}

/// Everything but the players that decides which games are played.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The rules.
    pub variant: Variant,
    /// The games of each pairing.
    pub games: u32,
    /// The time limits.
    pub clock: Clock,
    /// The random moves that start each game, or `None` for the variant's default.
    pub opening_plies: Option<u32>,
    /// Decides the openings and the built-in players' choices.
    pub seed: u64,
    /// The one player that all others meet, in place of a round robin.
    pub gauntlet: Option<String>,
    /// Ends a match once it accepts a hypothesis.
    pub sprt: Option<Sprt>,
}

/// Checked settings and players.
pub struct Plan {
    pub(crate) settings: Settings,
    pub(crate) entrants: Vec<Entrant>,
    pub(crate) names: Vec<Name>,
    pub(crate) opening_plies: u32,
    /// Names the run in its records.
    pub(crate) run: String,
    /// How the plan differs from what was asked for.
    pub(crate) notes: Vec<String>,
    gauntlet: Option<usize>,
}

impl Plan {
    /// Refuses what cannot be played.
    pub fn new(entrants: Vec<Entrant>, mut settings: Settings) -> Result<Self> {
        let names = entrant::names(&entrants)?;
        if names.len() < 2 {
            return Err(Error::WrongCall(
                "it takes two players or more: list them, or give --roster FILE".into(),
            ));
        }
        for (entrant, name) in entrants.iter().zip(&names) {
            let fits = match &entrant.kind {
                Kind::BuiltIn(spec) => spec.check(settings.variant).map_err(|error| error.to_string()),
                Kind::Stdio(_) => codingame::check(settings.variant),
                _ => Ok(()),
            };
            fits.map_err(|why| Error::WrongCall(format!("{name}: {why}")))?;
        }
        let find = |wanted: &String| {
            names.iter().position(|name| name.as_str() == wanted.trim()).ok_or_else(|| {
                let known = names.iter().map(Name::as_str).collect::<Vec<_>>().join(", ");
                Error::WrongCall(format!("--gauntlet: no player is named {wanted}. There are {known}"))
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
        let mut opening_plies = settings.opening_plies.unwrap_or(openings::default_plies(settings.variant));
        let stdio = entrants.iter().position(|entrant| matches!(entrant.kind, Kind::Stdio(_)));
        if let Some(index) = stdio.filter(|_| opening_plies > 0) {
            opening_plies = 0;
            notes.push(format!(
                "This run uses no openings: the CodinGame protocol cannot set up a position for {}.",
                names[index]
            ));
        }
        let mut plan = Self { settings, entrants, names, opening_plies, run: String::new(), notes, gauntlet };
        plan.run = format!("{FORMAT}-{:016x}", stable::hash(plan.identity()));
        Ok(plan)
    }

    /// All that makes two runs the same run.
    fn identity(&self) -> Vec<String> {
        let Settings { variant, games, clock, seed, sprt, .. } = &self.settings;
        let Clock { move_ms, first_move_ms, margin_ms } = clock;
        let mut parts = vec![
            format!("{variant} {games} {move_ms} {first_move_ms} {margin_ms} {} {seed}", self.opening_plies),
            self.gauntlet.map(|index| index.to_string()).unwrap_or_default(),
            sprt.map(|sprt| sprt.to_string()).unwrap_or_default(),
        ];
        for (entrant, name) in self.entrants.iter().zip(&self.names) {
            let folder = entrant.folder.as_ref().map(|folder| folder.display().to_string());
            parts.extend([name.to_string(), entrant.kind.to_string(), folder.unwrap_or_default()]);
        }
        parts
    }

    /// The id of a game's record.
    pub(crate) fn id(&self, slot: &Slot) -> String {
        format!("{}-{}-{}", self.run, slot.pair, slot.leg)
    }

    /// A built-in player's seed, which depends on nothing that was played before.
    pub(crate) fn seed(&self, slot: &Slot, entrant: usize) -> u64 {
        stable::hash([self.settings.seed, slot.pair, slot.leg.into(), entrant as u64].map(u64::to_le_bytes))
    }
}
