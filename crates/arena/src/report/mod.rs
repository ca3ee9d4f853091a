//! From files of records to `standings.csv` and `report.html`.

mod columns;
mod html;
mod modules;
mod page;
mod replays;
mod tables;

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

pub(crate) use page::live_page;
use records::{FoundGame, GAMES_FILE, Reader, csv};
use replays::Replays;
pub(crate) use replays::packed_games;
use store::READER;
use uttt_core::text::pluralize;

use crate::{
    error::{Error, Result, UsageError},
    folder::FolderLock,
    standings::{Scorebook, Standings},
};

/// The name of the report in a folder.
pub const REPORT_FILE: &str = "report.html";

/// The standings of all the records in `paths`, each counted once. With `out`, that folder gets the
/// merged records and their report.
pub fn report(paths: &[PathBuf], out: Option<&Path>) -> Result<Standings> {
    let mut files = Reader::files(paths)?;
    files.extend(paths.iter().flat_map(|path| READER.merged_runs(path)));
    let mut scorebook = Scorebook::new([], None)?;
    let mut merger = out.map(|out| Merger::new(out, &files)).transpose()?;
    let mut notes = READER.visit(&files, |found| match (scorebook.add(&found.game)?, &mut merger) {
        (true, Some(merger)) => merger.add(&found),
        _ => Ok(()),
    })?;
    let mut standings = scorebook.standings();
    if let missing @ 1.. = scorebook.missing_games() {
        let games = pluralize(missing, "game");
        notes.push(format!(
            "The schedule has at least {games} more: a run is unfinished, or a shard is missing."
        ));
    }
    standings.notes.extend(notes);
    if standings.games == 0 {
        let places = paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
        return Err(Error::NoResults { places, notes: standings.notes });
    }
    merger.map_or(Ok(()), |merger| merger.finish(&scorebook, &standings))?;
    Ok(standings)
}

/// Writes the report of a run's folder.
pub(crate) fn write_folder_report(out: &Path, standings: &Standings) -> Result<()> {
    let mut replays = Replays::new(out)?;
    READER.visit(&[out.join(GAMES_FILE)], |found| replays.add(&found.game).map_err(Error::at(out)))?;
    write_files(out, standings, replays)
}

/// A file that takes the place of another only once it is whole.
struct AtomicFile {
    path: PathBuf,
    file: BufWriter<tempfile::NamedTempFile>,
}

impl AtomicFile {
    fn new(folder: &Path, name: &str) -> Result<Self> {
        // A temporary file would be private to its owner, so this one is created in the usual way.
        let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path));
        Ok(Self { path: folder.join(name), file: BufWriter::new(file.map_err(Error::at(folder))?) })
    }

    fn finish(mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let failed = Error::at(&self.path);
        write(&mut self.file).map_err(&failed)?;
        let file = self.file.into_inner().map_err(|error| failed(error.into_error()))?;
        file.as_file().sync_data().map_err(&failed)?;
        file.persist(&self.path).map(drop).map_err(|error| failed(error.error))
    }
}

/// The folder that a report goes to.
struct Merger<'a> {
    out: &'a Path,
    replays: Replays,
    /// `None` when the folder's own games are all that is read, which is safe while a run adds to them.
    games: Option<(AtomicFile, FolderLock)>,
}

impl<'a> Merger<'a> {
    fn new(out: &'a Path, files: &[PathBuf]) -> Result<Self> {
        let own = out.join(GAMES_FILE).canonicalize().ok();
        let games = if own.is_some() && files.iter().all(|file| file.canonicalize().ok() == own) {
            None
        } else {
            let lock = FolderLock::acquire(out)?;
            Some((AtomicFile::new(out, GAMES_FILE)?, lock))
        };
        Ok(Self { out, replays: Replays::new(out)?, games })
    }

    fn add(&mut self, FoundGame { game, text }: &FoundGame) -> Result<()> {
        let copy = |(merged, _): &mut (AtomicFile, FolderLock)| writeln!(merged.file, "{}", text.one_line());
        self.games
            .as_mut()
            .map_or(Ok(()), copy)
            .and_then(|()| self.replays.add(game))
            .map_err(Error::at(self.out))
    }

    fn finish(self, scorebook: &Scorebook, standings: &Standings) -> Result<()> {
        if let Some((merged, _lock)) = self.games {
            let keep = |found: FoundGame| {
                let is_kept = scorebook.contains_record(&found.game)?;
                if is_kept { Ok(()) } else { Err(Error::Usage(UsageError::OtherGames(merged.path.clone()))) }
            };
            if merged.path.exists() {
                READER.visit(std::slice::from_ref(&merged.path), keep)?;
            }
            merged.finish(|_| Ok(()))?;
        }
        write_files(self.out, standings, self.replays)
    }
}

fn write_files(out: &Path, standings: &Standings, replays: Replays) -> Result<()> {
    AtomicFile::new(out, "standings.csv")?
        .finish(|file| csv::write(file, &columns::COLUMNS, &standings.players))?;
    AtomicFile::new(out, REPORT_FILE)?.finish(|file| page::write_report(file, standings, replays))
}
