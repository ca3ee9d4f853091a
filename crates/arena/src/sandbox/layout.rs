//! Which folder is whose, and so what each entrant's sandbox shows and hides.

use std::{
    collections::BTreeMap,
    env,
    path::{Path, PathBuf},
};

use super::{
    bubblewrap::{Bubblewrap, SCRATCH, Sandbox},
    toolchain,
    view::View,
};
use crate::{
    command_line::{CommandLine, expand_home},
    entrant::Entrant,
    error::{Error, Result},
    plan::Plan,
};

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
        let mut shared = View::default();
        toolchain::shared().iter().for_each(|path| shared.show(path));
        let bubblewrap = Bubblewrap::find(&shared)?;
        let current = env::current_dir().map_err(Error::at(Path::new(".")))?;
        for path in readable {
            path.metadata()
                .map_err(|error| Error::Usage(format!("--sandbox-read {}: {error}", path.display())))?;
            shared.show(&current.join(path));
        }

        let folders: Vec<_> = plan.entrants().iter().map(|entrant| own_folder(entrant, &current)).collect();
        for (name, folder) in plan.names().iter().zip(&folders) {
            let Some(folder) = folder else { continue };
            let refusal = |why| format!("--sandbox: the folder of {name}, {}, {why}", folder.display());
            check_is_own(folder, out).map_err(refusal).map_err(Error::Usage)?;
            shared.hide(folder);
        }
        // A roster's folder may also hold submissions that are not in it.
        for entrant in plan.entrants().iter().filter(|entrant| entrant.folder.is_some()) {
            shared.hide(&current.join(&entrant.base));
        }
        out.into_iter().chain(env::home_dir().as_deref()).for_each(|path| shared.hide(path));

        let sandbox = |(entrant, folder): (&Entrant, &Option<PathBuf>)| {
            let view = own_view(shared.clone(), entrant.kind.command()?, folder.as_deref());
            let directory = entrant.directory().and(folder.as_ref()).unwrap_or(&current);
            Some(bubblewrap.sandbox(&view, directory))
        };
        let sandboxes = plan.entrants().iter().zip(&folders).map(sandbox).collect();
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

/// Adds a bot's own folder and its interpreter to what all bots see.
fn own_view(mut view: View, command: &CommandLine, folder: Option<&Path>) -> View {
    folder.into_iter().for_each(|folder| view.show(folder));
    // Where a bot's own files link to is the bot's choice, and must not decide what it sees.
    let program = expand_home(command.program());
    let is_own_folder = |above: &Path| above.canonicalize().is_ok_and(|real| Some(&*real) == folder);
    if !program.ancestors().any(is_own_folder) {
        toolchain::installation(&program).iter().for_each(|path| view.show(path));
    }
    view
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
    let mut users = BTreeMap::<&Path, Vec<&str>>::new();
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
