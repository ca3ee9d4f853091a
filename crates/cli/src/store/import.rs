//! `uttt import`: adding games from files.

use std::{
    fmt::Display,
    fs::File,
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use arena::pluralize;
use serde_json::Value;
use server::{DbArgs, GameRow, Imported, Importer, StoreError};
use terminal::printable;
use uttt_core::names;

/// Many times a whole page of `/api/games`.
const MAX_LINE_BYTES: u64 = 16 << 20;
/// How many faults of one file are named, since a file of another kind has one on every line.
const MAX_NAMED_FAULTS: u64 = 20;

#[derive(clap::Args)]
pub struct Import {
    /// A file of records, an arena's folder or another database; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    db: DbArgs,
}

impl Import {
    pub fn run(self) -> anyhow::Result<()> {
        let in_folder = |path: PathBuf| if path.is_dir() { path.join("games.jsonl") } else { path };
        let files: Vec<_> = self.files.into_iter().map(in_folder).collect();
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
        if is_stdin(file) {
            return self.read_text(io::stdin().lock());
        }
        // Looking into a pipe would use up its start.
        match file.is_file().then(|| server::stored_games(file)) {
            None | Some(Err(StoreError::NotOurs(_))) => self.read_text(File::open(file)?),
            Some(games) => (1..).zip(games?).try_for_each(|(number, json)| match json {
                Err(missing @ StoreError::Unreadable(_)) => {
                    self.fault("damaged", missing);
                    Ok(())
                }
                json => self.add(format!("game {number}"), serde_json::from_str(&json?)?),
            }),
        }
    }

    fn read_text(&mut self, input: impl Read) -> anyhow::Result<()> {
        let mut input = BufReader::new(terminal::decode_stream(input));
        let mut is_first = true;
        for number in 1_u64.. {
            let mut line = Vec::new();
            let length = input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
            ensure!(
                (length as u64) < MAX_LINE_BYTES,
                "line {number} is over 16 MB. Write one record to a line"
            );
            let place = format!("line {number}");
            // Files that were joined keep their byte-order marks.
            match line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii() {
                _ if length == 0 => break,
                b"" => continue,
                start @ (b"{" | b"[") if is_first => {
                    return self.read_indented(start.chain(&b"\n"[..]).chain(input));
                }
                text @ [b'{' | b'[', ..] => {
                    for value in serde_json::Deserializer::from_slice(text).into_iter() {
                        match value {
                            Ok(value) => self.add_all(&place, value)?,
                            Err(error) => self.fault(&place, line_fault(text, error)),
                        }
                    }
                }
                text => {
                    self.fault(&place, line_fault(text, "the file must hold one JSON object on each line"))
                }
            }
            is_first = false;
        }
        Ok(())
    }

    /// Reads JSON that is spread over lines, as `jq` writes it. There is no telling where it goes on after a fault.
    fn read_indented(&mut self, input: impl Read) -> anyhow::Result<()> {
        for (number, value) in (1..).zip(serde_json::Deserializer::from_reader(input).into_iter()) {
            self.add_all(&format!("value {number}"), value.context("the rest of it is not JSON")?)?;
        }
        Ok(())
    }

    /// Adds a record, a list of them, or a page of `/api/games`, which has the newest first.
    fn add_all(&mut self, place: &str, mut value: Value) -> anyhow::Result<()> {
        let is_page = value.get("id").is_none() && value["games"].is_array();
        let list = if is_page { &mut value["games"] } else { &mut value };
        let Some(list) = list.as_array_mut() else { return self.add(place.into(), value) };
        let mut records: Vec<_> = (1..).zip(list.drain(..)).collect();
        if is_page {
            records.reverse();
        }
        records
            .into_iter()
            .try_for_each(|(number, record)| self.add(format!("{place}, record {number}"), record))
    }

    fn add(&mut self, place: String, record: Value) -> anyhow::Result<()> {
        match checked(record) {
            Ok(game) => {
                self.batch.push(game);
                self.places.push(place);
            }
            Err(fault) => self.fault(&place, format!("{fault:#}")),
        }
        if self.batch.len() < Importer::BATCH { Ok(()) } else { self.commit() }
    }

    fn commit(&mut self) -> anyhow::Result<()> {
        let batch = std::mem::take(&mut self.batch);
        let places = std::mem::take(&mut self.places);
        for (place, outcome) in places.iter().zip(self.importer.add(&batch)?) {
            match outcome {
                Imported::Added => self.added += 1,
                Imported::Known => self.known += 1,
                Imported::IdTaken => self.fault(place, "a different game with this id is stored already"),
            }
        }
        Ok(())
    }

    fn fault(&mut self, place: &str, fault: impl Display) {
        self.faults += 1;
        self.source_faults += 1;
        if self.source_faults <= MAX_NAMED_FAULTS {
            let _ = writeln!(io::stderr(), "{}", printable(&format!("{}, {place}: {fault}", self.source)));
        }
    }
}

fn line_fault(line: &[u8], cause: impl Display) -> String {
    if str::from_utf8(line).is_err() || line.contains(&0) {
        return "this is not UTF-8 text. Save the file as UTF-8".into();
    }
    format!("this is not a whole record: {cause}").replace(" at line 1 column", " at column")
}

/// The game, if it could have been played.
fn checked(record: Value) -> anyhow::Result<GameRow> {
    let Value::Object(fields) = record else {
        anyhow::bail!("this is not a game record, which is a JSON object")
    };
    let game = GameRow::from_json(fields).context("this is not a game record")?;
    let record = game.record();
    ensure!(!record.id.trim().is_empty(), "the game's id is empty");
    // A filter would never find these.
    for (_, name) in record.players.iter() {
        ensure!(names::player(name)? == *name, "the name {name:?} has spaces around it");
    }
    if let Ok(room) = names::room(&record.room) {
        ensure!(room == record.room, "the room {:?} must be written {room:?}", record.room);
    }
    record.replay()?;
    Ok(game)
}
