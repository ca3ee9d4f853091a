//! The system's programs, and interpreters that are installed outside its folders: pyenv's, conda's, nvm's
//! or a virtual environment's.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// Where the system keeps programs, and what they read to find the number of cores.
const SYSTEM: [&str; 10] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/opt",
    "/nix/store",
    "/snap",
    "/sys/devices/system/cpu",
];

/// How the names start of what runtimes need from `/etc`. The rest of it may hold secrets.
const SETTINGS: [&str; 18] = [
    "alternatives",
    "crypto-policies",
    "dotnet",
    "group",
    "hosts",
    "java",
    "ld.so",
    "localtime",
    "lua",
    "mono",
    "nsswitch.conf",
    "os-release",
    "passwd",
    "perl",
    "php",
    "python",
    "R",
    "ruby",
];

/// The interpreters that any bot may start, as from a shell script.
const INTERPRETERS: [&str; 4] = ["python3", "python", "node", "java"];

/// What runs of an installation. Its other folders may be a user's own, as in `~/.local`.
const INSTALLED: [&str; 6] = ["bin", "lib", "lib64", "libexec", "conf", "pyvenv.cfg"];

/// A chain of symbolic links is followed this far.
const MAX_LINKS: usize = 8;

/// What every bot sees.
pub(super) fn shared() -> Vec<PathBuf> {
    let is_needed = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        // `passwd-` and `group-` are backups.
        SETTINGS.iter().any(|start| name.starts_with(start)) && !name.ends_with('-')
    };
    let settings =
        fs::read_dir("/etc").into_iter().flatten().flatten().filter(is_needed).map(|entry| entry.path());
    let interpreters = INTERPRETERS.into_iter().flat_map(|name| installation(Path::new(name)));
    SYSTEM.into_iter().map(PathBuf::from).chain(settings).chain(interpreters).collect()
}

/// The files that `program` needs to run, if it is on the `PATH` or has an absolute path.
pub(super) fn installation(program: &Path) -> Vec<PathBuf> {
    let is_bare = program.components().count() == 1;
    let first = if is_bare { which::which(program).ok() } else { Some(program.to_owned()) };
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(first.filter(|path| path.is_absolute()), follow).take(MAX_LINKS);
    chain
        .filter(|file| !SYSTEM.iter().any(|system| file.starts_with(system)))
        .flat_map(|file| around(&file))
        .collect()
}

fn around(file: &Path) -> Vec<PathBuf> {
    // A version manager's shim needs all the versions, and an interpreter its library.
    match file
        .ancestors()
        .nth(2)
        .filter(|prefix| std::env::home_dir().is_none_or(|home| !home.starts_with(prefix)))
    {
        Some(prefix) if is_in(file, "shims") => vec![prefix.to_owned()],
        Some(prefix) if is_in(file, "bin") => INSTALLED.map(|part| prefix.join(part)).into(),
        _ => vec![file.to_owned()],
    }
}

/// Whether `program` is named or placed as installed programs are, and a bot's own file is not.
pub(super) fn is_installed(program: &Path) -> bool {
    program.components().count() == 1 || is_in(program, "bin") || is_in(program, "shims")
}

fn is_in(file: &Path, folder: &str) -> bool {
    file.parent().is_some_and(|parent| parent.ends_with(folder))
}
