//! The log on standard error.

use std::{
    io::{self, BufWriter, IsTerminal, Stderr, Write},
    sync::mpsc,
    time::Duration,
};

use tracing::subscriber::set_global_default;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::{EnvFilter, filter::LevelFilter};

const MAX_WAITING_LINES: usize = 16_384;
/// The least time between two writes. Lines that come meanwhile wake no thread, and are written together.
const GATHER: Duration = Duration::from_millis(25);
const FLUSH_TIMEOUT: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum LogFormat {
    #[default]
    Text,
    Json,
}

/// Standard error for the log's thread, which flushes whenever it has run out of lines.
struct Gathering(BufWriter<Stderr>);

impl Write for Gathering {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.0.write(line)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()?;
        std::thread::sleep(GATHER);
        Ok(())
    }
}

/// Logs from a thread of its own, which drops lines rather than let a blocked terminal stop the games.
pub struct Log(WorkerGuard);

impl Log {
    pub fn start(format: LogFormat) -> Self {
        let (writer, guard) = NonBlockingBuilder::default()
            .buffered_lines_limit(MAX_WAITING_LINES)
            .finish(Gathering(BufWriter::new(io::stderr())));
        let wanted = std::env::var("RUST_LOG").unwrap_or_default();
        // RUST_LOG only amends the default. Alone, a mistyped level would be read as a module, and hide all others.
        let filter = EnvFilter::builder().parse_lossy(format!("info,{wanted}"));
        let colour =
            io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let log = tracing_subscriber::fmt().with_env_filter(filter).with_target(false).with_writer(writer);
        // Not `init`, which would take in tungstenite's log too: at trace level that has every message, tokens and all.
        let _ = match format {
            LogFormat::Text => set_global_default(log.with_ansi(colour).finish()),
            LogFormat::Json => set_global_default(log.json().flatten_event(true).finish()),
        };
        if wanted.parse::<LevelFilter>().is_err()
            && !wanted.contains(['=', ','])
            && !["server", "store"].iter().any(|target| wanted.starts_with(target))
        {
            tracing::warn!(RUST_LOG = wanted, "that is not a level: use error, warn, info, debug or trace");
        }
        Self(guard)
    }

    /// Writes the waiting lines, unless whoever reads standard error takes too long.
    pub fn flush(self) {
        let (flushed, wait) = mpsc::channel();
        let _ = std::thread::Builder::new().spawn(move || {
            drop(self.0);
            flushed.send(())
        });
        let _ = wait.recv_timeout(FLUSH_TIMEOUT);
    }
}
