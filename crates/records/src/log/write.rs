//! Writing the log after every move, so that nothing is lost to Ctrl-C.

use std::{
    fs::{File, OpenOptions},
    io::{self, Seek, SeekFrom, Write},
    path::Path,
};

use uttt_core::{Cell, Game, Position, Variant};

use super::line::{FORMAT, MoveLine};

/// A log being written. What the file held stays until the first move.
#[derive(Debug)]
pub struct LogFile {
    file: File,
    text: String,
    /// The length of `text` before each move of the current game.
    before_move: Vec<usize>,
    /// The current game's headers, which are written with its first move.
    headers: String,
    /// How much of `text` is in the file, and the file's length then. `None` before the first save.
    saved: Option<(usize, u64)>,
    games: usize,
}

impl LogFile {
    /// Opens or creates the file at `path`.
    pub fn open(path: &Path, variant: Variant) -> io::Result<Self> {
        let is_new = !path.exists();
        let file = OpenOptions::new().write(true).create(true).truncate(false).open(path)?;
        let text = format!("# format: {FORMAT}\n# variant: {variant}\n");
        let mut log =
            Self { file, text, before_move: Vec::new(), headers: String::new(), saved: None, games: 0 };
        if is_new {
            log.save()?;
        }
        Ok(log)
    }

    /// Starts another game.
    pub fn begin_game(&mut self, start: &Position) {
        self.before_move.clear();
        self.headers = if self.games > 0 { "# game\n".into() } else { String::new() };
        // On the empty board, the first move's mark tells who started.
        if *start != Position::new(start.variant(), start.to_move()) {
            self.headers += &format!("# position: {start}\n");
        }
        if self.games == 0 {
            self.text += &std::mem::take(&mut self.headers);
        }
        self.games += 1;
    }

    /// Notes the move `cell`, made in `position`.
    pub fn add(&mut self, position: &Position, cell: Cell) {
        self.before_move.push(self.text.len());
        if self.before_move.len() == 1 {
            self.text += &self.headers;
        }
        self.text += &format!("{}\n", MoveLine::new(position, cell));
    }

    /// Forgets the last move.
    pub fn take_back(&mut self) {
        if let Some(length) = self.before_move.pop() {
            self.text.truncate(length);
            self.saved = self.saved.map(|(saved, file_length)| (saved.min(length), file_length));
        }
    }

    /// Brings the file up to date.
    pub fn save(&mut self) -> io::Result<()> {
        let metadata = self.file.metadata()?;
        // If another game has written to the same file, this one replaces it whole.
        let intact = self.saved.take().filter(|(_, length)| !metadata.is_file() || *length == metadata.len());
        let keep = intact.map_or(0, |(saved, _)| saved);
        if metadata.is_file() {
            if metadata.len() != keep as u64 {
                self.file.set_len(keep as u64)?;
            }
            self.file.seek(SeekFrom::Start(keep as u64))?;
        }
        self.file.write_all(&self.text.as_bytes()[keep..])?;
        self.saved = Some((self.text.len(), self.text.len() as u64));
        Ok(())
    }
}
