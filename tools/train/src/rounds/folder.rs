//! The files of a training folder.
//!
//! | Path | Holds |
//! |---|---|
//! | `history.json` | The format's version, the settings and the finished rounds |
//! | `best.net` | The net that self-play uses |
//! | `nets/N.net` | The nets of the start (0), of the best round and of the latest |
//! | `new/` | Games that no round has taken. Any machine adds whole files here, and writes nowhere else |
//! | `games/N/` | The games that round N took |
//!
//! Every file appears whole or not at all, and a round ends when `history.json` says so.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use uttt_core::Variant;

use super::history::{FORMAT, History};
use crate::{
    files::{remove, replace},
    games::Games,
};

/// `new/` gets one part in this many of the size limit, and `games/` the rest.
pub(super) const NEW_SHARE: u64 = 4;

pub(super) struct Folder(PathBuf);

pub(super) struct GamesFile {
    pub(super) path: PathBuf,
    pub(super) bytes: u64,
}

impl GamesFile {
    /// What it took to play, which its name holds. A file from `train play` does not say.
    pub(super) fn cpu_time(&self) -> Duration {
        let ms =
            || self.path.file_name()?.to_str()?.strip_suffix("ms.games")?.rsplit_once('-')?.1.parse().ok();
        Duration::from_millis(ms().unwrap_or(0))
    }
}

pub(super) fn total_bytes(files: &[GamesFile]) -> u64 {
    files.iter().map(|file| file.bytes).sum()
}

/// The files of games in `folder`, by name. One that another process moves away meanwhile is left out.
fn list(folder: &Path) -> Result<Vec<GamesFile>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.with_context(|| format!("cannot list {folder:?}"))?,
    };
    let file =
        |entry: fs::DirEntry| Some(GamesFile { bytes: entry.metadata().ok()?.len(), path: entry.path() });
    let mut files: Vec<_> = entries.flatten().filter_map(file).collect();
    files.retain(|file| file.path.extension().is_some_and(|extension| extension == "games"));
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(files)
}

fn create(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {folder:?}"))
}

impl Folder {
    /// The path is made absolute, so that a checkpoint names the same files from any working directory.
    pub(super) fn new(path: &Path) -> Result<Self> {
        Ok(Self(std::path::absolute(path).with_context(|| format!("cannot use the folder {path:?}"))?))
    }

    pub(super) fn best_net(&self) -> PathBuf {
        self.0.join("best.net")
    }

    pub(super) fn net(&self, round: usize) -> PathBuf {
        self.0.join("nets").join(format!("{round}.net"))
    }

    fn games_of(&self, round: usize) -> PathBuf {
        self.0.join("games").join(round.to_string())
    }

    /// Makes this the one process that fits and promotes here, until the file is dropped.
    pub(super) fn lock(&self) -> Result<File> {
        let path = self.0.join("loop.lock");
        let is_ours = path.exists() || self.0.join("history.json").exists();
        let has_files = fs::read_dir(&self.0).is_ok_and(|mut entries| entries.next().is_some());
        ensure!(
            is_ours || !has_files,
            "{:?} has other files, and is no training folder: name a new one",
            self.0
        );
        create(&self.0)?;
        let file = File::create(&path).with_context(|| format!("cannot write {path:?}"))?;
        match file.try_lock() {
            Err(fs::TryLockError::WouldBlock) => {
                bail!("another train loop is running in {:?}: add --play-only to help it", self.0)
            }
            locked => locked.with_context(|| format!("cannot lock {path:?}"))?,
        }
        ["new", "nets"].into_iter().try_for_each(|name| create(&self.0.join(name)))?;
        Ok(file)
    }

    /// There is none in a new folder.
    pub(super) fn history(&self) -> Result<Option<History>> {
        #[derive(serde::Deserialize)]
        struct Version {
            format: u32,
        }
        let path = self.0.join("history.json");
        let read = || {
            let bytes = fs::read(&path)?;
            let Version { format } = serde_json::from_slice(&bytes)?;
            ensure!(format == FORMAT, "it has format {format}, and this train reads format {FORMAT}");
            Ok(serde_json::from_slice(&bytes)?)
        };
        path.exists().then(read).transpose().with_context(|| format!("cannot read {path:?}"))
    }

    /// Saves `history`, publishes its best net, and removes the nets that it no longer needs.
    pub(super) fn commit(&self, history: &History) -> Result<()> {
        let best = self.net(history.best());
        let net = fs::read(&best).with_context(|| format!("cannot read the net {best:?}"))?;
        replace(&self.0.join("history.json"), &serde_json::to_vec_pretty(history)?)?;
        replace(&self.best_net(), &net)?;
        let old = (1..history.rounds.len()).map(|round| self.net(round));
        old.filter(|path| *path != best && path.exists()).try_for_each(|path| remove(&path))
    }

    pub(super) fn new_games(&self) -> Result<Vec<GamesFile>> {
        list(&self.0.join("new"))
    }

    pub(super) fn add_games(&self, seed: u64, cpu_time: Duration, bytes: &[u8]) -> Result<()> {
        replace(&self.0.join("new").join(format!("{seed:016x}-{}ms.games", cpu_time.as_millis())), bytes)
    }

    pub(super) fn taken_games(&self, round: usize) -> Result<Vec<GamesFile>> {
        list(&self.games_of(round))
    }

    /// Moves the new games to `round`. A file that cannot be used is set aside, since it need not end a long run.
    pub(super) fn take_new_games(&self, round: usize, variant: Variant) -> Result<()> {
        let folder = self.games_of(round);
        create(&folder)?;
        for GamesFile { path, .. } in self.new_games()? {
            let check = |games: Games| {
                ensure!(games.variant == variant, "it holds games of {}, not of {variant}", games.variant);
                games.count()
            };
            let to = match Games::read(&path).and_then(check) {
                Ok(_) => folder.join(path.file_name().unwrap_or_default()),
                Err(error) => {
                    eprintln!("warning: {path:?} is set aside: {}", error.root_cause());
                    path.with_added_extension("refused")
                }
            };
            fs::rename(&path, &to).with_context(|| format!("cannot move {path:?} to {to:?}"))?;
        }
        Ok(())
    }

    /// The latest games of the rounds up to `round` that fit in `max_bytes`. The others are removed.
    pub(super) fn keep_latest(&self, round: usize, max_bytes: u64) -> Result<Vec<PathBuf>> {
        let mut kept = Vec::new();
        let mut total = 0;
        for round in (1..=round).rev() {
            for file in self.taken_games(round)? {
                total += file.bytes;
                if total <= max_bytes || kept.is_empty() { kept.push(file.path) } else { remove(&file.path)? }
            }
            // This succeeds only once it is empty.
            let _ = fs::remove_dir(self.games_of(round));
        }
        Ok(kept)
    }
}
