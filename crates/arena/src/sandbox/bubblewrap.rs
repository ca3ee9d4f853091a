//! The `bwrap` command of each entrant.

use std::{
    env,
    ffi::OsString,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use super::{toolchain, view::View};
use crate::{
    command_line::{CommandLine, expand_home},
    entrant::Entrant,
    error::{Error, Result},
    plan::Plan,
};

/// The hidden subcommand of `uttt` that is the first process in a sandbox: `in-sandbox [--link] -- PROGRAM ARGS…`.
pub const SANDBOX_COMMAND: &str = "in-sandbox";

/// Where a sandbox has `uttt` itself.
const UTTT: &str = "/run/uttt";

/// The one folder that a bot can write to, besides `/dev/shm`. Both are in memory, and end with the bot.
const SCRATCH: &str = "/tmp";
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

    fn new(bwrap: &Path, uttt: &Path, view: &View, directory: &Path) -> Self {
        let mut words = vec![OsString::from(bwrap)];
        words.extend(ISOLATION.split_whitespace().map(OsString::from));
        for folder in [SCRATCH, "/dev/shm"] {
            words.extend(["--size", &SCRATCH_BYTES.to_string(), "--tmpfs", folder].map(OsString::from));
        }
        words.extend(["--dir".into(), directory.into()]);
        words.extend(view.arguments());
        words.extend(["--ro-bind".into(), uttt.into(), UTTT.into(), "--chdir".into(), directory.into()]);
        Self { words }
    }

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

    /// Runs a program that does nothing, to see that this machine allows sandboxes.
    fn try_out(&self) -> Result<()> {
        let words = self.command_prefix(false, None);
        let tried =
            Command::new(&words[0]).args(&words[1..]).args([UTTT, "--version"]).stdin(Stdio::null()).output();
        let why = match tried {
            Ok(output) if output.status.success() => return Ok(()),
            Ok(output) => String::from_utf8_lossy(&output.stderr).trim().to_owned(),
            Err(error) => error.to_string(),
        };
        Err(unavailable(&format!(
            "it takes bubblewrap 0.8 or later, and a system that allows user namespaces, as most containers do not ({why})"
        )))
    }
}

fn unavailable(why: &str) -> Error {
    Error::Failed(format!("--sandbox: no sandbox can be made here, so no bot was started: {why}"))
}

/// The sandboxes of a run.
#[derive(Default)]
pub(crate) struct Sandboxes {
    /// By entrant. One that runs no program has none.
    sandboxes: Vec<Option<Sandbox>>,
    notices: Vec<String>,
}

impl Sandboxes {
    /// None if `plan` asks for none. `out` is the folder of the results.
    pub fn new(plan: &Plan, out: Option<&Path>) -> Result<Self> {
        let Some(readable) = &plan.settings().sandbox else { return Ok(Self::default()) };
        if !cfg!(target_os = "linux") {
            return Err(unavailable("it takes Linux"));
        }
        let bwrap = which::which("bwrap").map_err(|_| {
            unavailable("bwrap is not on the PATH. Install bubblewrap, as with `apt install bubblewrap`")
        })?;
        let uttt = env::current_exe().map_err(|error| unavailable(&error.to_string()))?;
        let current = env::current_dir().map_err(|error| unavailable(&error.to_string()))?;

        let mut shared = View::default();
        toolchain::shared().iter().for_each(|path| shared.show(path));
        Sandbox::new(&bwrap, &uttt, &shared, Path::new(SCRATCH)).try_out()?;
        for path in readable {
            path.metadata()
                .map_err(|error| Error::Usage(format!("--sandbox-read {}: {error}", path.display())))?;
            shared.show(&current.join(path));
        }
        let folders: Vec<Option<PathBuf>> =
            plan.entrants().iter().map(|entrant| own_folder(entrant, &current)).collect();
        let rosters = plan
            .entrants()
            .iter()
            .filter(|entrant| entrant.folder.is_some())
            .map(|entrant| current.join(&entrant.base));
        let private = folders
            .iter()
            .flatten()
            .cloned()
            .chain(rosters)
            .chain(out.map(Path::to_owned))
            .chain(env::home_dir());
        private.for_each(|path| shared.hide(&path));

        let mut sandboxes = Vec::new();
        for ((entrant, name), folder) in plan.entrants().iter().zip(plan.names()).zip(&folders) {
            let Some(command) = entrant.kind.command() else {
                sandboxes.push(None);
                continue;
            };
            let mut view = shared.clone();
            if let Some(folder) = folder {
                check_is_own(folder, out).map_err(|why| {
                    Error::Usage(format!("--sandbox: the folder of {name}, {}, {why}", folder.display()))
                })?;
                view.show(folder);
            }
            // What a bot's own files link to is the bot's choice, and must not decide what it sees.
            let program = expand_home(command.program());
            if !program
                .parent()
                .and_then(|parent| parent.canonicalize().ok())
                .zip(folder.as_ref())
                .is_some_and(|(parent, own)| parent.starts_with(own))
            {
                toolchain::installation(&program).iter().for_each(|path| view.show(path));
            }
            let directory = entrant.directory().and(folder.as_ref()).unwrap_or(&current);
            sandboxes.push(Some(Sandbox::new(&bwrap, &uttt, &view, directory)));
        }
        Ok(Self { sandboxes, notices: sharing_notices(plan, &folders) })
    }

    pub fn of(&self, entrant: usize) -> Option<&Sandbox> {
        self.sandboxes.get(entrant)?.as_ref()
    }

    /// What the sandboxes do not keep apart.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }
}

/// The real path of the folder that an entrant sees: the roster's, or else that of the file that it runs.
fn own_folder(entrant: &Entrant, current: &Path) -> Option<PathBuf> {
    let command = entrant.kind.command()?;
    current
        .join(entrant.directory().or_else(|| folder_of_main_file(command)).unwrap_or_default())
        .canonicalize()
        .ok()
}

fn folder_of_main_file(command: &CommandLine) -> Option<PathBuf> {
    let program = expand_home(command.program());
    let file = if toolchain::is_installed(&program) { expand_home(command.operand()?) } else { program };
    if file.is_dir() { Some(file) } else { file.parent().filter(|_| file.exists()).map(Path::to_owned) }
}

/// Refuses a folder that holds what no bot may see, and cannot be told from the bot's own files.
fn check_is_own(folder: &Path, out: Option<&Path>) -> Result<(), &'static str> {
    let real = |path: &Path| path.canonicalize().ok();
    if env::home_dir().and_then(|home| real(&home)).is_some_and(|home| home.starts_with(folder)) {
        Err("holds all your files: move the bot into a folder of its own")
    } else if Path::new(SCRATCH).starts_with(folder) {
        Err("holds other programs' files: move the bot into a folder of its own")
    } else if out.and_then(real).is_some_and(|out| out == folder) {
        Err("would hold the results too: choose another --out")
    } else {
        Ok(())
    }
}

fn sharing_notices(plan: &Plan, folders: &[Option<PathBuf>]) -> Vec<String> {
    let mut users = std::collections::BTreeMap::<&Path, Vec<&str>>::new();
    for (name, folder) in plan.names().iter().zip(folders) {
        if let Some(folder) = folder {
            users.entry(folder).or_default().push(name.as_str());
        }
    }
    let notice = |(folder, names): (&Path, Vec<&str>)| {
        format!(
            "{} share the folder {}, so the sandbox does not hide their files from each other.",
            names.join(", "),
            folder.display()
        )
    };
    users.into_iter().filter(|(_, names)| names.len() > 1).map(notice).collect()
}
