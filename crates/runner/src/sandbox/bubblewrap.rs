//! The `bwrap` command of each entrant.

use std::{
    env,
    ffi::OsString,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use super::mounts::Mounts;
use crate::error::Error;

/// The hidden subcommand of `uttt` that is the first process in a sandbox: `in-sandbox [--link] -- PROGRAM ARGS…`.
pub const SANDBOX_COMMAND: &str = "in-sandbox";

/// The one port that a plain agent knows. Every sandbox has its own.
pub(crate) const PORT: u16 = 8765;

/// Where a sandbox has `uttt` itself.
const UTTT: &str = "/run/uttt";

/// The one folder that a bot can write to, besides `/dev/shm`. Both are in memory, and end with the bot.
pub(super) const SCRATCH: &str = "/tmp";
const SCRATCH_BYTES: u32 = 128 << 20;

/// With a session of its own, a bot cannot type into the user's terminal.
const ISOLATION: &str = "--unshare-all --unshare-user --disable-userns --cap-drop ALL --new-session --die-with-parent \
                         --as-pid-1 --proc /proc --dev /dev";

/// The variables that reach a bot, besides those of the locale. Others may hold secrets.
const VARIABLES: [&str; 6] = ["PATH", "LANG", "TZ", "JAVA_HOME", "PYTHONPATH", "PYENV_VERSION"];

/// How to start one entrant's program in its sandbox.
pub(crate) struct Sandbox {
    /// `bwrap`, and the arguments that are the same at every start.
    words: Vec<OsString>,
}

impl Sandbox {
    /// How many processes stand between a bot's supervisor and the bot: `bwrap`, and `uttt` inside.
    pub const HELPERS: u32 = 2;

    /// The words to put before a bot's command. `file` is one more for it to see.
    pub fn command_prefix(&self, has_link: bool, file: Option<&Path>) -> Vec<OsString> {
        let mut words = self.words.clone();
        words.extend(file.into_iter().flat_map(|file| ["--ro-bind".into(), file.into(), file.into()]));
        words
            .extend(["--remount-ro", "/dev", "--remount-ro", "/", UTTT, SANDBOX_COMMAND].map(OsString::from));
        words.extend(has_link.then_some("--link").into_iter().chain(["--"]).map(OsString::from));
        words
    }

    /// All the variables that a bot starts with.
    pub fn environment() -> impl Iterator<Item = (OsString, OsString)> {
        let is_passed = |name: &str| VARIABLES.contains(&name) || name.starts_with("LC_");
        let passed = env::vars_os().filter(move |(name, _)| name.to_str().is_some_and(is_passed));
        passed.chain(["HOME", "TMPDIR"].map(|name| (name.into(), SCRATCH.into())))
    }
}

/// The two programs that make a sandbox.
pub(super) struct Bubblewrap {
    bwrap: PathBuf,
    uttt: PathBuf,
}

impl Bubblewrap {
    /// Finds them, and tries a sandbox with the view `system`, to see that this machine allows one.
    pub fn find(system: &Mounts, uttt: Option<PathBuf>) -> Result<Self, Error> {
        let unavailable = |why: &str| Error::NoSandbox(why.into());
        if !cfg!(target_os = "linux") {
            return Err(unavailable("it takes Linux"));
        }
        let missing = "bwrap is not on the PATH. Install bubblewrap, as with `apt install bubblewrap`";
        let found = Self {
            bwrap: which::which("bwrap").map_err(|_| unavailable(missing))?,
            uttt: uttt.map_or_else(env::current_exe, Ok).map_err(|error| unavailable(&error.to_string()))?,
        };
        let words = found.sandbox(system, Path::new(SCRATCH)).command_prefix(false, None);
        let why = match Command::new(&words[0])
            .args(&words[1..])
            .args([UTTT, "--version"])
            .stdin(Stdio::null())
            .output()
        {
            Ok(output) if output.status.success() => return Ok(found),
            Ok(output) => String::from_utf8_lossy(&output.stderr).trim().to_owned(),
            Err(error) => error.to_string(),
        };
        Err(unavailable(&format!(
            "it takes bubblewrap 0.8 or later, and a system that allows user namespaces, as most containers do not ({why})"
        )))
    }

    /// A sandbox whose program sees `view`, and starts in `directory`.
    pub fn sandbox(&self, view: &Mounts, directory: &Path) -> Sandbox {
        let mut words = vec![OsString::from(&self.bwrap)];
        words.extend(ISOLATION.split_whitespace().map(OsString::from));
        for folder in [SCRATCH, "/dev/shm"] {
            words.extend(["--size", &SCRATCH_BYTES.to_string(), "--tmpfs", folder].map(OsString::from));
        }
        words.extend(["--dir".into(), directory.into()]);
        words.extend(view.arguments());
        words.extend([
            "--ro-bind".into(),
            (&self.uttt).into(),
            UTTT.into(),
            "--chdir".into(),
            directory.into(),
        ]);
        Sandbox { words }
    }
}
