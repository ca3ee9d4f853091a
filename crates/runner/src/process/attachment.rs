//! Giving a program the user's terminal, so that a debugger works.
//!
//! A CodinGame bot's standard streams carry the game, so `pdb` and `gdb` are each told to use the terminal itself.

use std::{
    env,
    ffi::OsString,
    fs::{self, File},
    io,
    path::Path,
    process::Stdio,
};

use tempfile::TempDir;
use tokio::process::Command;

/// While there is no file of this name beside `sitecustomize.py`, `breakpoint()` does nothing.
const ASKED_FILE: &str = "asked";

/// The user's terminal, lent to a program. Once this is dropped it is as it was, whatever a debugger has done to it.
pub struct Attachment {
    is_stdout_taken: bool,
    python_folder: TempDir,
    /// On Windows each shell sets the console's modes for itself.
    #[cfg(unix)]
    _saved: Option<system::SavedTerminal>,
}

impl Attachment {
    /// If `is_stdout_taken`, all that the program prints goes to standard error.
    pub fn new(is_stdout_taken: bool) -> io::Result<Self> {
        let python_folder = tempfile::Builder::new().prefix("uttt-").tempdir()?;
        fs::write(
            python_folder.path().join("sitecustomize.py"),
            include_bytes!("../../assets/sitecustomize.py"),
        )?;
        Ok(Self {
            is_stdout_taken,
            python_folder,
            #[cfg(unix)]
            _saved: system::SavedTerminal::new(),
        })
    }

    /// Lets `breakpoint()` stop a CodinGame bot from now on.
    pub fn allow_breakpoints(&self) -> io::Result<()> {
        File::create(self.python_folder.path().join(ASKED_FILE)).map(drop)
    }

    pub(super) fn connect(&self, command: &mut Command, plays_on_streams: bool) -> io::Result<()> {
        command.stderr(Stdio::inherit());
        if plays_on_streams {
            let own = env::var_os("PYTHONPATH").unwrap_or_default();
            let own = env::split_paths(&own).filter(|path| !path.as_os_str().is_empty());
            let paths = env::join_paths([self.python_folder.path().to_owned()].into_iter().chain(own));
            command.env("PYTHONPATH", paths.map_err(io::Error::other)?);
        } else {
            let stdout = if self.is_stdout_taken { io::stderr().into() } else { Stdio::inherit() };
            command.stdin(Stdio::inherit()).stdout(stdout);
        }
        Ok(())
    }
}

/// If `words` start `gdb`, makes them hand it the terminal and the standard streams to the program that it runs.
pub(super) fn redirect_gdb(words: &mut Vec<OsString>) {
    let is_gdb = Path::new(&words[0]).file_name().is_some_and(|name| name == "gdb" || name == "rust-gdb");
    if cfg!(target_os = "linux") && is_gdb && File::open("/dev/tty").is_ok() {
        words.splice(1..1, ["-ex", r#"set exec-wrapper sh -c 'exec "$@" <&3 >&4' sh"#].map(OsString::from));
        // The shell stays to take the SIGTERM, at which gdb would print a traceback.
        words.splice(
            ..0,
            ["sh", "-c", r#"trap : INT; "$@" 3<&0 4>&1 </dev/tty >&2; exit"#, "sh"].map(OsString::from),
        );
    }
}

#[cfg(unix)]
mod system {
    use std::fs::File;

    use nix::sys::signal::{SigSet, Signal};
    use rustix::{
        process::getpgrp,
        termios::{OptionalActions, Termios, tcgetattr, tcgetpgrp, tcsetattr, tcsetpgrp},
    };

    pub struct SavedTerminal {
        terminal: File,
        settings: Termios,
    }

    impl SavedTerminal {
        /// `None` unless this process is in a terminal's foreground.
        pub fn new() -> Option<Self> {
            let terminal =
                File::open("/dev/tty").ok().filter(|terminal| tcgetpgrp(terminal) == Ok(getpgrp()))?;
            Some(Self { settings: tcgetattr(&terminal).ok()?, terminal })
        }
    }

    impl Drop for SavedTerminal {
        fn drop(&mut self) {
            // A debugger may have put its program in the foreground, and taking it back raises SIGTTOU.
            let _ = SigSet::from(Signal::SIGTTOU).thread_block();
            let _ = tcsetpgrp(&self.terminal, getpgrp());
            let _ = tcsetattr(&self.terminal, OptionalActions::Now, &self.settings);
        }
    }
}
