//! Failures of the server's own tasks and threads, for `/healthz`.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// How long a failure that the server has survived is reported, so that no probe misses it.
const REPORTED_FOR: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Health(Mutex<Failures>);

#[derive(Default)]
struct Failures {
    fatal: Option<String>,
    latest: Option<(String, Instant)>,
}

impl Health {
    /// Logs a failure that cost one game or request.
    pub fn report(&self, cause: String) {
        tracing::error!("{cause}");
        self.0.lock().latest = Some((cause, Instant::now()));
    }

    /// Logs a failure after which no game can be played.
    pub fn report_fatal(&self, cause: String) {
        tracing::error!("{cause}");
        self.0.lock().fatal.get_or_insert(cause);
    }

    pub fn trouble(&self) -> Option<String> {
        let failures = self.0.lock();
        let recent = failures.latest.as_ref().filter(|(_, at)| at.elapsed() < REPORTED_FOR);
        failures.fatal.as_ref().or(recent.map(|(cause, _)| cause)).cloned()
    }
}
