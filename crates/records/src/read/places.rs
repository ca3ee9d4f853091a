//! Wherever games are kept: a run's folder, a file of records, a terminal log, a database or standard input.

use std::{
    fmt,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use uttt_core::{
    Variant,
    text::{pluralize, printable},
};

use super::stream::{self, FoundGame, Games, Texts};
use crate::{played_game::PlayedGame, record_text::ReadError};

/// The file in which a run's folder keeps its games.
pub const GAMES_FILE: &str = "games.jsonl";

const HOW_TO_PICK: &str = "--game takes an id, a number from 1, or last";

/// A file whose games cannot be read.
#[derive(Debug, thiserror::Error)]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: ReadError,
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = if matches!(self.cause, ReadError::Io(_)) { "cannot read " } else { "" };
        f.write_str(&printable(&format!("{start}{}: {}", self.path.display(), self.cause)))
    }
}

impl FileError {
    /// For `map_err`.
    pub fn at<E: Into<ReadError>>(path: &Path) -> impl Fn(E) -> Self {
        move |cause| Self { path: path.into(), cause: cause.into() }
    }

    /// If the file only ends in half a record, as it may while it is being written, a note that says so.
    pub fn into_note(self) -> Result<String, Self> {
        match self.cause {
            ReadError::CutOff(_) => {
                Ok(format!("The last line of {} was cut off, and did not count.", self.path.display()))
            }
            _ => Err(self),
        }
    }
}

/// Why no one game was picked.
#[derive(Debug, thiserror::Error)]
pub enum PickError {
    /// The place has no games.
    #[error("{} holds 0 games", printable(&.0.to_string_lossy()))]
    Empty(PathBuf),
    /// It has this many, and no choice was given.
    #[error("{} holds {}, so pick one: {HOW_TO_PICK}", printable(&.0.to_string_lossy()), pluralize(*.1, "game"))]
    Several(PathBuf, u64),
    /// It has this many, and the choice names none of them.
    #[error("{} holds {}, and none is {}: {HOW_TO_PICK}", printable(&.0.to_string_lossy()), pluralize(*.1, "game"), printable(.2))]
    NoSuchGame(PathBuf, u64, String),
    /// It cannot be read.
    #[error(transparent)]
    File(#[from] FileError),
}

impl PickError {
    /// Whether another `--game` would mend it.
    pub fn is_wrong_choice(&self) -> bool {
        matches!(self, Self::Several(..) | Self::NoSuchGame(..))
    }
}

/// The one reader of games. `store::READER` is the one to use, since the store knows what a database is.
#[derive(Clone, Copy)]
pub struct Reader {
    /// The records in a file, or `None` if it is no database.
    pub open_database: fn(&Path) -> Result<Option<Texts<'static>>, ReadError>,
    /// The variant of a terminal log that names none.
    pub variant: Option<Variant>,
}

impl Reader {
    /// The files that hold the games at `paths`: each itself, a folder's games, or those of the folders in it.
    pub fn files(paths: &[impl AsRef<Path>]) -> Result<Vec<PathBuf>, FileError> {
        let mut files = Vec::new();
        for path in paths.iter().map(AsRef::as_ref) {
            files.extend(files_at(path).map_err(FileError::at(path))?);
        }
        Ok(files)
    }

    /// The files of the runs that lie in `folder`, if its own games were merged from any of them. They may have
    /// grown since, or been joined by others.
    pub fn merged_runs(&self, folder: &Path) -> Vec<PathBuf> {
        let ids =
            |file: &Path| self.open(file).into_iter().flatten().flatten().map(|found| found.game.record.id);
        let runs = runs_in(folder).unwrap_or_default();
        let first_ids: Vec<String> = runs.iter().filter_map(|run| ids(run).next()).collect();
        let is_merged = !runs.is_empty() && ids(&folder.join(GAMES_FILE)).any(|id| first_ids.contains(&id));
        if is_merged { runs } else { Vec::new() }
    }

    /// The games in one file, or on standard input for `-`.
    pub fn open(&self, file: &Path) -> Result<Games<'static>, FileError> {
        self.texts(file).map(Games::new).map_err(FileError::at(file))
    }

    fn texts(&self, file: &Path) -> Result<Texts<'static>, ReadError> {
        if is_stdin(file) {
            return stream::texts(io::stdin(), self.variant);
        }
        // Looking into a pipe would use up its start.
        if file.is_file()
            && let Some(texts) = (self.open_database)(file)?
        {
            return Ok(texts);
        }
        stream::texts(File::open(file)?, self.variant)
    }

    /// Hands each game of `files` to `take`, and stops at the first that is refused. Returns a note for each file
    /// that ends in half a record.
    pub fn visit<E: From<FileError>>(
        &self,
        files: &[PathBuf],
        mut take: impl FnMut(FoundGame) -> Result<(), E>,
    ) -> Result<Vec<String>, E> {
        let mut notes = Vec::new();
        for file in files {
            for found in self.open(file)? {
                match found.map_err(FileError::at(file)) {
                    Ok(found) => take(found)?,
                    Err(error) => notes.push(error.into_note()?),
                }
            }
        }
        Ok(notes)
    }

    /// The game at `path` that `choice` names: by its id, by its number from 1, or as `last`. With no choice there
    /// must be only one. Only that game is played through.
    pub fn pick(&self, path: &Path, choice: Option<&str>) -> Result<PlayedGame, PickError> {
        let choice = choice.map(str::trim);
        let number = choice.and_then(|choice| choice.parse::<u64>().ok());
        let wants_last = choice.is_none_or(|choice| choice.eq_ignore_ascii_case("last"));
        let quoted_id = choice.map(|id| serde_json::Value::from(id).to_string());
        let mut count = 0;
        let mut by_place = None;
        for file in Self::files(&[path])? {
            for text in self.texts(&file).map_err(FileError::at(&file))? {
                if matches!(text, Err(ReadError::CutOff(_))) {
                    break;
                }
                let text = text.map_err(FileError::at(&file))?;
                count += 1;
                if quoted_id.as_ref().is_some_and(|id| text.json.contains(id)) {
                    let game = text.parse().map_err(FileError::at(&file))?;
                    if Some(game.record.id.as_str()) == choice {
                        return Ok(game);
                    }
                }
                if wants_last || number == Some(count) {
                    by_place = Some((text, file.clone()));
                }
            }
        }
        match (by_place, choice) {
            _ if count == 0 => Err(PickError::Empty(path.into())),
            (_, None) if count > 1 => Err(PickError::Several(path.into(), count)),
            (Some((text, file)), _) => Ok(text.parse().map_err(FileError::at(&file))?),
            (None, choice) => {
                Err(PickError::NoSuchGame(path.into(), count, choice.unwrap_or_default().into()))
            }
        }
    }
}

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn files_at(path: &Path) -> Result<Vec<PathBuf>, ReadError> {
    if is_stdin(path) || !path.metadata()?.is_dir() {
        return Ok(vec![path.to_owned()]);
    } else if path.join(GAMES_FILE).exists() {
        return Ok(vec![path.join(GAMES_FILE)]);
    }
    let files = runs_in(path)?;
    if files.is_empty() {
        return Err(ReadError::File(format!("this folder holds no {GAMES_FILE}")));
    }
    Ok(files)
}

fn runs_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.flatten();
    let mut files: Vec<PathBuf> =
        entries.map(|entry| entry.path().join(GAMES_FILE)).filter(|file| file.exists()).collect();
    files.sort();
    Ok(files)
}
