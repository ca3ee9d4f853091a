//! Who plays in a run and under what conditions, settled before any bot starts.

mod settings;

use engine::Openings;
use protocol::Name;
use ratings::Sprt;
use runner::{CAN_INSPECT, Entrant, assign_names};
pub use settings::{
    CODINGAME_TIME_CONTROL, CODINGAME_VARIANT, DEFAULT_TIME_CONTROL, MAX_FLAG_MS, Settings, default_move_ms,
};
use unicode_normalization::UnicodeNormalization;
use uttt_core::{TimeControl, stable_hash};

use crate::error::{Result, UsageError};

/// The version of a folder: how its run is named, and how its schedule and openings follow from the
/// settings. It starts every run's name. A release that changes any of these must keep the old way too.
pub(crate) const FORMAT: u32 = 1;

/// What sets a way of scheduling apart in a run's name. A round robin has the default.
#[derive(Clone, Default)]
pub struct Method {
    /// Words of its own, each with a space in front.
    pub tag: String,
    /// The index of the entrant that meets all others.
    pub tested: Option<usize>,
    /// The sequential test, which the records and the standings tell of too.
    pub sprt: Option<Sprt>,
}

/// Checked settings and players.
pub struct Plan {
    pub(crate) settings: Settings,
    pub(crate) entrants: Vec<Entrant>,
    /// The entrants' names, in the same order.
    pub(crate) names: Vec<Name>,
    pub(crate) opening_plies: u32,
    /// How the plan differs from what was asked for.
    pub(crate) notes: Vec<String>,
    spellings: Vec<String>,
}

impl Plan {
    /// Checks that these players can play under these settings.
    pub fn new(entrants: Vec<Entrant>, mut settings: Settings) -> Result<Self> {
        let (names, spellings): (Vec<Name>, Vec<String>) =
            assign_names(&entrants)?.into_iter().map(|named| (named.name, named.spelling)).unzip();
        if names.len() < 2 {
            return Err(UsageError::TooFewPlayers.into());
        }
        if settings.time_control.increment_ms > 0 && settings.time_control.bank_ms == 0 {
            return Err(UsageError::IncrementWithoutBank.into());
        }
        if settings.memory_mb.is_some() && !CAN_INSPECT {
            return Err(UsageError::NoMeter.into());
        }
        for (entrant, name) in entrants.iter().zip(&names) {
            entrant.kind.check(settings.variant).map_err(|why| UsageError::Unfit(name.clone(), why))?;
        }

        let mut notes = Vec::new();
        if settings.games % 2 == 1 {
            settings.games = settings.games.saturating_add(1);
            notes.push(format!(
                "Each opening is played from both sides, so a pairing has {} games.",
                settings.games
            ));
        }
        let mut opening_plies = settings.opening_plies.unwrap_or(Openings::default_plies(settings.variant));
        let stdio = entrants.iter().position(Entrant::is_stdio);
        if let Some(index) = stdio.filter(|_| opening_plies > 0) {
            opening_plies = 0;
            notes.push(format!(
                "This run uses no openings: the CodinGame protocol cannot set up a position for {}.",
                names[index]
            ));
        }
        Ok(Self { settings, entrants, names, opening_plies, notes, spellings })
    }

    /// The name of the run in its records, and then those that it has with the players' names in another Unicode
    /// spelling. A folder that has any of them holds this run.
    pub(crate) fn run_names(&self, method: &Method) -> [String; 3] {
        let composed = self.names.iter().map(Name::to_string).collect();
        let decomposed = self.names.iter().map(|name| name.as_str().nfd().collect()).collect();
        [self.spellings.clone(), composed, decomposed].map(|spellings| self.run_name(method, spellings))
    }

    /// The format and a hash of everything that must be equal for two runs to be the same run.
    fn run_name(&self, Method { tag, tested, sprt }: &Method, spellings: Vec<String>) -> String {
        let Settings { variant, games, time_control, seed, codingame, memory_mb, .. } = &self.settings;
        let TimeControl { move_ms, first_move_ms, margin_ms, bank_ms, increment_ms, .. } = *time_control;
        // A run without these must keep the name that it has in releases that lack them.
        let bank = if bank_ms > 0 { format!(" {bank_ms}+{increment_ms}") } else { String::new() };
        let shuffled = if *codingame { " shuffled" } else { "" };
        let memory = memory_mb.map(|limit| format!(" {limit}MB")).unwrap_or_default();
        let mut parts = vec![
            format!(
                "{variant} {games} {move_ms} {first_move_ms} {margin_ms} {} {seed}{bank}{shuffled}{memory}{tag}",
                self.opening_plies
            ),
            tested.map(|index| index.to_string()).unwrap_or_default(),
            sprt.map(|sprt| sprt.to_string()).unwrap_or_default(),
        ];
        for (entrant, spelling) in self.entrants.iter().zip(spellings) {
            let folder = entrant.folder.as_ref().map(|folder| folder.display().to_string());
            parts.extend([spelling, entrant.kind.to_string(), folder.unwrap_or_default()]);
        }
        format!("{FORMAT}-{:016x}", stable_hash(parts))
    }

    pub(crate) fn openings(&self) -> Result<Openings, UsageError> {
        let Settings { variant, seed, .. } = self.settings;
        Openings::new(variant, self.opening_plies, seed)
            .ok_or(UsageError::LongOpening(variant, self.opening_plies))
    }

    /// How many pairs of games each pairing has.
    pub(crate) fn rounds(&self) -> u64 {
        u64::from(self.settings.games / 2)
    }
}
