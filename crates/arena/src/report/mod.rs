//! From files of records to `standings.csv` and `report.html`.

mod html;
mod page;
mod replays;
mod tables;

use std::{
    fs::{self, File},
    io::{self, BufReader, BufWriter, Write},
    path::{Path, PathBuf},
};

pub(crate) use page::live_page;
use replays::Replays;

use crate::{
    Entry, Error, Standings, counted, csv_text,
    entry::Reader,
    error::Result,
    folder::{Folder, GAMES},
    standings::Ledger,
};

/// The name of the report in a folder.
pub const REPORT: &str = "report.html";

/// The standings of all the records in `paths`, each counted once. With `out`, that folder gets the
/// merged records and their report.
pub fn report(paths: &[PathBuf], out: Option<&Path>) -> Result<Standings> {
    let files = paths.iter().map(|path| files_in(path)).collect::<Result<Vec<_>>>()?.concat();
    let (mut ledger, mut notes) = (Ledger::new([], None)?, Vec::new());
    let mut merger = out.map(|out| Merger::new(out, &files)).transpose()?;
    for file in &files {
        let is_torn = read(file, |entry, text| match (ledger.add(&entry)?, &mut merger) {
            (true, Some(merger)) => merger.add(&entry, text),
            _ => Ok(()),
        })?;
        if is_torn {
            notes.push(format!("The last line of {} was cut off, and did not count.", file.display()));
        }
    }
    let mut standings = ledger.standings();
    if let missing @ 1.. = ledger.missing() {
        let games = counted(missing, "game");
        notes.push(format!(
            "The schedule has at least {games} more: a run is unfinished, or a shard is missing."
        ));
    }
    standings.notes.extend(notes);
    if standings.games == 0 {
        let paths = paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
        return Err(Error::Failed(format!(
            "{paths}: no finished games between two players. {}",
            standings.notes.join(" ")
        )));
    }
    merger.map_or(Ok(()), |merger| merger.finish(&ledger, &standings))?;
    Ok(standings)
}

/// Writes the report of a run's folder.
pub(crate) fn refresh(out: &Path, standings: &Standings) -> Result<()> {
    let mut replays = Replays::new(out)?;
    read(&out.join(GAMES), |entry, _| replays.add(&entry).map_err(Error::at(out)))?;
    publish(out, standings, replays)
}

/// A file, a folder's games, or those of the folders in it.
fn files_in(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    } else if path.join(GAMES).exists() {
        return Ok(vec![path.join(GAMES)]);
    }
    let folders = fs::read_dir(path).map_err(Error::at(path))?.flatten();
    let mut files: Vec<PathBuf> =
        folders.map(|folder| folder.path().join(GAMES)).filter(|file| file.exists()).collect();
    files.sort();
    if files.is_empty() {
        return Err(Error::Failed(format!("{} holds no {GAMES}", path.display())));
    }
    Ok(files)
}

/// Hands each record and its text to `take`, and says whether the file ended in half a record.
fn read(path: &Path, mut take: impl FnMut(Entry, &[u8]) -> Result<()>) -> Result<bool> {
    // PowerShell's `>` writes UTF-16.
    let mut reader =
        Reader::new(BufReader::new(terminal::decode_stream(File::open(path).map_err(Error::at(path))?)));
    while let Some(entry) =
        reader.next_entry().map_err(|why| Error::Failed(format!("{}: {why}", path.display())))?
    {
        take(entry, reader.text())?;
    }
    Ok(reader.is_torn)
}

/// A file that takes the place of another only once it is whole.
struct Draft {
    path: PathBuf,
    file: BufWriter<tempfile::NamedTempFile>,
}

impl Draft {
    fn new(folder: &Path, name: &str) -> Result<Self> {
        // Made as any other file is, where a temporary one would be private.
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
    games: Option<(Draft, Folder)>,
}

impl<'a> Merger<'a> {
    fn new(out: &'a Path, files: &[PathBuf]) -> Result<Self> {
        let own = out.join(GAMES).canonicalize().ok();
        let games = if own.is_some() && files.iter().all(|file| file.canonicalize().ok() == own) {
            None
        } else {
            let folder = Folder::lock(out)?;
            Some((Draft::new(out, GAMES)?, folder))
        };
        Ok(Self { out, replays: Replays::new(out)?, games })
    }

    fn add(&mut self, entry: &Entry, text: &[u8]) -> Result<()> {
        let copy = |(draft, _): &mut (Draft, Folder)| draft.file.write_all(&[text, b"\n"].concat());
        self.games
            .as_mut()
            .map_or(Ok(()), copy)
            .and_then(|()| self.replays.add(entry))
            .map_err(Error::at(self.out))
    }

    fn finish(self, ledger: &Ledger, standings: &Standings) -> Result<()> {
        if let Some((draft, _lock)) = self.games {
            read(&draft.path, |entry, _| {
                ledger.has_same(&entry)?.then_some(()).ok_or_else(|| {
                    let path = draft.path.display();
                    Error::WrongCall(format!(
                        "{path} holds other games, which would be lost: choose another --out"
                    ))
                })
            })?;
            draft.finish(|_| Ok(()))?;
        }
        publish(self.out, standings, self.replays)
    }
}

fn publish(out: &Path, standings: &Standings, replays: Replays) -> Result<()> {
    Draft::new(out, "standings.csv")?.finish(|file| write_csv(file, standings))?;
    Draft::new(out, REPORT)?.finish(|file| page::write_report(file, standings, replays))
}

fn write_csv(file: &mut dyn Write, standings: &Standings) -> io::Result<()> {
    // Without the mark, Excel reads accented names in the wrong encoding.
    if standings.players.iter().any(|player| !player.name.is_ascii()) {
        file.write_all("\u{feff}".as_bytes())?;
    }
    let mut csv = csv::Writer::from_writer(file);
    let titles = [
        "rank",
        "name",
        "games",
        "wins",
        "draws",
        "losses",
        "faults",
        "score_percent",
        "rating",
        "rating_low",
        "rating_high",
    ];
    csv.write_record(titles)?;
    for (rank, player) in (1_u64..).zip(&standings.players) {
        let (results, rating) = (player.results, player.rating);
        let counts = [results.games(), results.wins, results.draws, results.losses, player.faults]
            .map(|count| count.to_string());
        let figures = [results.percent(), rating.rating, rating.low, rating.high]
            .map(|figure| format!("{:.1}", (figure * 10.0).round() / 10.0 + 0.0));
        csv.write_record([rank.to_string(), csv_text(&player.name)].iter().chain(&counts).chain(&figures))?;
    }
    csv.flush()
}
