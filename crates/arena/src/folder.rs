//! A run's folder. `games.jsonl` is its only state: a game has been played once its line is there.

use std::{
    fs::{self, File, TryLockError},
    io::{BufReader, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use records::{FileError, GAMES_FILE, JsonRecords, PlayedGame, ReadError};
use uttt_core::Record;

use crate::{
    error::{Error, Result, UsageError},
    plan::{FORMAT, Plan},
};

/// An empty file. Windows and SMB shares keep readers out of a locked file, so the games cannot be the lock.
const LOCK_FILE: &str = ".lock";

/// While this is held, no other process of ours writes to the folder's games.
pub(crate) struct FolderLock {
    _file: File,
}

impl FolderLock {
    /// Makes the folder if there is none.
    pub fn acquire(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder).map_err(Error::at(folder))?;
        let file = open(&folder.join(LOCK_FILE))?;
        // Some network file systems have no locks, which is no reason not to play.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::FolderInUse(folder.to_owned()));
        }
        Ok(Self { _file: file })
    }
}

fn open(path: &Path) -> Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path).map_err(Error::at(path))
}

/// A folder's `games.jsonl`, open for a run to add to.
pub(crate) struct RunFolder {
    path: PathBuf,
    file: File,
    /// Whether the file stays even if it is empty. A shard may have no games.
    is_kept: bool,
    _lock: FolderLock,
}

impl RunFolder {
    pub fn lock(folder: &Path) -> Result<Self> {
        let lock = FolderLock::acquire(folder)?;
        let path = folder.join(GAMES_FILE);
        Ok(Self { file: open(&path)?, path, is_kept: false, _lock: lock })
    }

    /// Reads the games so far, hands each to `take`, and drops a last line that was cut off. A file that belongs
    /// to another run is left as it is. Returns which of `run_names` the games have, or else the first.
    pub fn resume(
        &mut self,
        plan: &Plan,
        run_names: &[String],
        mut take: impl FnMut(&PlayedGame) -> Result<()>,
    ) -> Result<usize> {
        let mut reader = JsonRecords::new(BufReader::new(&self.file));
        let mut adopted = None;
        for text in reader.by_ref().take_while(|text| !matches!(text, Err(ReadError::CutOff(_)))) {
            let game = text.and_then(|text| text.parse()).map_err(FileError::at(&self.path))?;
            let stored = game.record.schedule.as_ref().map(|schedule| &schedule.run);
            adopted = adopted.or_else(|| run_names.iter().position(|name| Some(name) == stored));
            if adopted.is_none_or(|index| Some(&run_names[index]) != stored) {
                return Err(UsageError::OtherRun(self.path.clone(), difference(plan, &game.record)).into());
            }
            take(&game)?;
        }
        let end = reader.valid_bytes();
        let truncate = |mut file: &File| {
            file.seek(SeekFrom::Start(end))?;
            file.write_all(if end == 0 { b"" } else { b"\n" })?;
            file.set_len(file.stream_position()?)
        };
        truncate(&self.file).map_err(Error::at(&self.path))?;
        Ok(adopted.unwrap_or(0))
    }

    pub fn append(&mut self, game: &PlayedGame) -> Result<()> {
        let mut write = || {
            let mut line = serde_json::to_vec(game)?;
            line.push(b'\n');
            self.file.write_all(&line)
        };
        write().map_err(Error::at(&self.path))
    }

    /// Waits until the games are on the disk. Lines lost to a power cut before then are simply played again.
    pub fn commit(&mut self) -> Result<()> {
        self.is_kept = true;
        self.file.sync_data().map_err(Error::at(&self.path))
    }
}

impl Drop for RunFolder {
    fn drop(&mut self) {
        // A run that never began leaves nothing that looks like results.
        if !self.is_kept && fs::metadata(&self.path).is_ok_and(|file| file.is_file() && file.len() == 0) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// How the run of `record` differs from `plan`, as far as a record shows.
fn difference(plan: &Plan, record: &Record) -> String {
    let Some(schedule) = &record.schedule else { return "its games are not an arena's".into() };
    let format = schedule.run.split_once('-').and_then(|(format, _)| format.parse::<u32>().ok());
    let unknown =
        record.players.iter().find(|(_, name)| plan.names.iter().all(|known| known.as_str() != *name));
    let control = plan.settings.time_control;
    if let Some(format) = format.filter(|&format| format > FORMAT) {
        format!("a later version of uttt wrote it, in format {format}")
    } else if let Some((_, name)) = unknown {
        format!("it has a player named {name}")
    } else if record.variant != plan.settings.variant {
        format!("it has --variant {}", record.variant)
    } else if record.bank_ms != control.bank_ms {
        format!("it has --bank-ms {}", record.bank_ms)
    } else if record.increment_ms != control.increment_ms {
        format!("it has --increment-ms {}", record.increment_ms)
    } else if record.move_ms != control.move_ms {
        format!("it has --move-ms {}", record.move_ms)
    } else if let Some(plies) = record.opening_plies.filter(|&plies| plies != plan.opening_plies) {
        format!("it has --opening-plies {plies}")
    } else {
        "the players, their order or commands, --games, --seed, \
         --first-move-ms, --margin-ms, --codingame, --memory-mb, --gauntlet or --sprt differ"
            .into()
    }
}
