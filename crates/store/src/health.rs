//! What the operator is told about the store.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::error::{Result, StoreError};

const SLOW_COMMIT: Duration = Duration::from_secs(1);
/// How long health fails after an incident that was mended at once, so that a periodic probe sees it.
const INCIDENT_HOLD: Duration = Duration::from_secs(60);

/// What is known of the open file's soundness.
#[derive(Clone, Default, PartialEq, Eq)]
enum Integrity {
    #[default]
    Unchecked,
    Sound,
    Damaged(String),
}

#[derive(Default)]
struct Findings {
    last_failure: Option<String>,
    committing_since: Option<Instant>,
    integrity: Integrity,
    incident: Option<(String, Instant)>,
    size_warning: Option<String>,
    has_unsaved_file: bool,
}

#[derive(Default)]
pub(crate) struct Health(Mutex<Findings>);

impl Health {
    pub fn trouble(&self, now: Instant) -> Option<String> {
        let state = self.0.lock();
        let incident = state.incident.as_ref().filter(|(_, at)| now < *at + INCIDENT_HOLD);
        let is_stuck = state.committing_since.is_some_and(|since| now > since + SLOW_COMMIT);
        let failure = match &state.integrity {
            Integrity::Damaged(damage) => Some(StoreError::Damaged(damage.clone()).to_string()),
            _ => {
                state.last_failure.clone().or_else(|| is_stuck.then(|| "a commit has taken over 1 s".into()))
            }
        };
        joined(incident.map(|(what, _)| what), failure.as_ref())
    }

    pub fn warning(&self) -> Option<String> {
        let state = self.0.lock();
        joined(state.incident.as_ref().map(|(what, _)| what), state.size_warning.as_ref())
    }

    /// Runs one attempt to commit, and notes how it went.
    pub fn commit(&self, attempt: impl FnOnce() -> Result<()>) -> Result<()> {
        let started = Instant::now();
        self.0.lock().committing_since = Some(started);
        let result = self.note_damage(attempt());
        let failure = match &result {
            Err(error) => Some(error.to_string()),
            Ok(()) => (started.elapsed() > SLOW_COMMIT).then(|| "a commit took over 1 s".into()),
        };
        let mut state = self.0.lock();
        match &failure {
            _ if failure == state.last_failure => {}
            Some(cause) => tracing::error!(cause, "games are not being stored"),
            None => tracing::info!("games are being stored again"),
        }
        state.last_failure = failure;
        state.committing_since = None;
        result
    }

    /// Passes `result` on, and remembers if it shows damage.
    pub fn note_damage<T>(&self, result: Result<T>) -> Result<T> {
        if let Err(StoreError::Damaged(damage)) = &result {
            let integrity = &mut self.0.lock().integrity;
            if !matches!(integrity, Integrity::Damaged(_)) {
                *integrity = Integrity::Damaged(damage.clone());
            }
        }
        result
    }

    pub fn note_sound(&self) {
        let integrity = &mut self.0.lock().integrity;
        if *integrity == Integrity::Unchecked {
            *integrity = Integrity::Sound;
        }
    }

    pub fn note_new_file(&self) {
        self.0.lock().integrity = Integrity::Unchecked;
    }

    pub fn is_sound(&self) -> bool {
        self.0.lock().integrity == Integrity::Sound
    }

    pub fn ensure_undamaged(&self) -> Result<()> {
        match &self.0.lock().integrity {
            Integrity::Damaged(damage) => Err(StoreError::Damaged(damage.clone())),
            _ => Ok(()),
        }
    }

    /// Fails health for a while, and stays as a warning.
    pub fn note_incident(&self, what: String) {
        self.0.lock().incident = Some((what, Instant::now()));
    }

    /// The games of a displaced file are safe.
    pub fn note_saved(&self) {
        let mut state = self.0.lock();
        state.has_unsaved_file = false;
        if let Some((what, at)) = &mut state.incident {
            what.push_str(", which has saved the games that it held");
            *at = Instant::now();
        }
    }

    pub fn set_size_warning(&self, warning: Option<String>) {
        let mut state = self.0.lock();
        if let (None, Some(warning)) = (&state.size_warning, &warning) {
            tracing::warn!("{warning}");
        }
        state.size_warning = warning;
    }

    /// Whether stored games are only in a file that has no name, and would go with the process.
    pub fn has_unsaved_file(&self) -> bool {
        self.0.lock().has_unsaved_file
    }

    pub fn set_unsaved_file(&self, is_unsaved: bool) {
        self.0.lock().has_unsaved_file = is_unsaved;
    }
}

fn joined(first: Option<&String>, second: Option<&String>) -> Option<String> {
    first.into_iter().chain(second).cloned().reduce(|first, second| format!("{first}; {second}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_incident_fails_health_for_a_minute_and_stays_as_a_warning() {
        let health = Health::default();
        let before = Instant::now();
        health.note_incident("it was moved".into());
        assert_eq!(health.trouble(before + INCIDENT_HOLD / 2).as_deref(), Some("it was moved"));
        assert_eq!(health.trouble(Instant::now() + INCIDENT_HOLD), None);
        assert_eq!(health.warning().as_deref(), Some("it was moved"));
    }
}
