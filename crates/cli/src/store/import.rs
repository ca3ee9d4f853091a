//! `uttt import`: adding games from files.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use arena::pluralize;
use server::{DbArgs, GameRow, Imported, Importer};
use terminal::{ReadError, printable};
use uttt_core::names;

/// How many faults of one file are named, since a file of another kind has one on every line.
const MAX_NAMED_FAULTS: u64 = 20;

#[derive(clap::Args)]
pub struct Import {
    /// A file of records, an arena's folder, a terminal log or another database; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    db: DbArgs,
}

impl Import {
    pub fn run(self) -> anyhow::Result<()> {
        let files =
            self.files.iter().map(|path| arena::game_files(path)).collect::<Result<Vec<_>, _>>()?.concat();
        for file in files.iter().filter(|file| !is_stdin(file)) {
            file.metadata().with_context(|| format!("cannot read {}", file.display()))?;
        }
        let path = self.db.path()?;
        let mut session = Session::new(Importer::open(&path)?);
        let result = files.iter().try_for_each(|file| session.import(file));
        let Session { added, known, faults, .. } = session;
        let added = pluralize(added, "game");
        let _ = writeln!(io::stdout(), "Added {added} to {}; it had {known} already.", path.display());
        result?;
        ensure!(faults == 0, "{} could not be imported", pluralize(faults, "record"));
        Ok(())
    }
}

fn is_stdin(file: &Path) -> bool {
    file.as_os_str() == "-"
}

struct Session {
    importer: Importer,
    /// The name of the file that is being read.
    source: String,
    source_faults: u64,
    batch: Vec<GameRow>,
    /// Where in the file each game of the batch is.
    places: Vec<String>,
    added: u64,
    known: u64,
    faults: u64,
}

impl Session {
    fn new(importer: Importer) -> Self {
        Self {
            importer,
            source: String::new(),
            source_faults: 0,
            batch: Vec::new(),
            places: Vec::new(),
            added: 0,
            known: 0,
            faults: 0,
        }
    }

    fn import(&mut self, file: &Path) -> anyhow::Result<()> {
        self.source = if is_stdin(file) { "standard input".into() } else { file.display().to_string() };
        self.source_faults = 0;
        let result = self.read(file);
        self.commit()?;
        if let unnamed @ 1.. = self.source_faults.saturating_sub(MAX_NAMED_FAULTS) {
            let _ = writeln!(io::stderr(), "{}: and {unnamed} more", printable(&self.source));
        }
        result.with_context(|| format!("cannot import {}", self.source))
    }

    fn read(&mut self, file: &Path) -> anyhow::Result<()> {
        for text in arena::open_records(file, None)? {
            match text.and_then(|text| {
                Ok((checked(&text.json).map_err(|why| text.refusal(format!("{why:#}")))?, text.place))
            }) {
                Ok((game, place)) => {
                    self.batch.push(game);
                    self.places.push(place);
                }
                Err(ReadError::File(why)) => bail!(why),
                Err(fault) => self.fault(fault),
            }
            if self.batch.len() == Importer::BATCH {
                self.commit()?;
            }
        }
        Ok(())
    }

    fn commit(&mut self) -> anyhow::Result<()> {
        let batch = std::mem::take(&mut self.batch);
        let places = std::mem::take(&mut self.places);
        for (place, outcome) in places.into_iter().zip(self.importer.add(&batch)?) {
            match outcome {
                Imported::Added => self.added += 1,
                Imported::Known => self.known += 1,
                Imported::IdTaken => self.fault(ReadError::Record {
                    place,
                    why: "a different game with this id is stored already".into(),
                }),
            }
        }
        Ok(())
    }

    fn fault(&mut self, fault: ReadError) {
        self.faults += 1;
        self.source_faults += 1;
        if self.source_faults <= MAX_NAMED_FAULTS {
            let _ = writeln!(io::stderr(), "{}", printable(&format!("{}, {fault}", self.source)));
        }
    }
}

/// The game, if it could have been played.
fn checked(json: &str) -> anyhow::Result<GameRow> {
    let game =
        serde_json::from_str(json).and_then(GameRow::from_json).context("this is not a game record")?;
    let record = game.record();
    ensure!(!record.id.trim().is_empty(), "the game's id is empty");
    // A filter would never find these.
    for (_, name) in record.players.iter() {
        names::player(name)?;
    }
    if let Ok(room) = names::room(&record.room) {
        ensure!(room == record.room, "the room {:?} must be written {room:?}", record.room);
    }
    record.replay()?;
    Ok(game)
}
