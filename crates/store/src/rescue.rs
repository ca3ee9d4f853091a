//! Rescue files: games that the database could not take, as JSON Lines. Each is written once and whole.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, BufWriter, Write},
    path::{Path, PathBuf},
};

use crate::{
    error::{Result, StoreError},
    files::{self, Draft},
    rows::GameRow,
};

const INFIX: &str = ".rescue-";
const EXTENSION: &str = ".jsonl";

/// Writes records to a new file beside the database, or else in the temporary folder.
pub(crate) fn write(database: &Path, records: &[String]) -> Result<PathBuf> {
    let beside = files::with_suffix(database, &format!("{INFIX}{}{EXTENSION}", files::timestamp()));
    let model = fs::metadata(database).ok().filter(fs::Metadata::is_file);
    let write = |path: &Path| -> io::Result<()> {
        let draft = Draft::of(path)?;
        let mut file = BufWriter::new(File::create_new(draft.path())?);
        for record in records {
            writeln!(file, "{record}")?;
        }
        file.flush()?;
        draft.finish(model.as_ref())?;
        draft.publish()
    };
    let games = records.len();
    let Err(error) = write(&beside) else {
        let path = beside.display();
        tracing::warn!(games, %path, "saved games in a rescue file, which the server takes in when it can");
        return Ok(beside);
    };
    let temporary = std::env::temp_dir().join(beside.file_name().unwrap_or_default());
    write(&temporary).map_err(|_| StoreError::writing(&beside)(error))?;
    let path = temporary.display();
    tracing::error!(games, %path, "saved games in a rescue file in the temporary folder; give it to `uttt import`");
    Ok(temporary)
}

/// The rescue files beside the database, oldest first.
pub(crate) fn find(database: &Path) -> Vec<PathBuf> {
    let prefix = format!("{}{INFIX}", database.file_name().unwrap_or_default().display());
    let is_rescue = |name: &str| name.starts_with(&prefix) && name.ends_with(EXTENSION);
    let entries = fs::read_dir(files::folder_of(database)).into_iter().flatten().flatten();
    let entries = entries.filter(|entry| is_rescue(&entry.file_name().to_string_lossy()));
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub(crate) fn read(path: &Path) -> io::Result<Vec<GameRow>> {
    let lines = BufReader::new(File::open(path)?).lines();
    lines.map(|line| Ok(GameRow::from_json(&line?)?)).collect()
}
