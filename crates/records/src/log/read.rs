//! Reading a log, however an editor has saved it.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use uttt_core::{
    Board, Cell, Player, Position, Variant,
    text::{printable_line, quoted, trim},
};

use super::line::{Action, FORMAT, MoveLine};
use crate::encoding::decode;

/// How a database starts.
pub(crate) const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";

/// The largest log in a file.
pub(crate) const MAX_MB: u64 = 64;

/// A log that cannot be replayed.
#[derive(Debug, thiserror::Error)]
pub enum LogError {
    /// The file cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The line with this number, from 1, cannot be read.
    #[error("line {0}: {1}")]
    Line(usize, String),
    /// The file is over this many megabytes.
    #[error("a log is read up to {0} MB here, and this is larger")]
    TooLarge(u64),
    /// The file holds records, or is a database.
    #[error("it holds records, and is no log")]
    NotALog,
}

/// The games of a log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Log {
    /// The rules of all its games.
    pub variant: Variant,
    /// Its games, of which there is at least one, though that may have no moves.
    pub games: Vec<LoggedGame>,
}

/// One game of a log.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LoggedGame {
    /// Its `# position:` header.
    pub position: Option<Position>,
    /// Its moves, each with the number of its line.
    pub lines: Vec<(usize, MoveLine)>,
}

impl LoggedGame {
    /// Where it began, if it tells: at its position, or on the empty board with the first line's mark.
    pub fn start(&self, variant: Variant) -> Option<Position> {
        self.position.or(self.lines.first().map(|(_, line)| Position::new(variant, line.mark)))
    }
}

impl Log {
    /// Reads the file at `path`, as [`parse`](Self::parse) does.
    pub fn open(path: &Path, variant: Option<Variant>) -> Result<Self, LogError> {
        let mut input = BufReader::new(File::open(path)?);
        let head = input.fill_buf()?;
        if head.starts_with(SQLITE_MAGIC) || trim(&decode(head)).starts_with(['{', '[']) {
            return Err(LogError::NotALog);
        }
        Self::read(input, variant, MAX_MB)
    }

    /// Whether a file that starts with `head` is a log: it has a log's header or a move before anything else.
    pub(crate) fn is_start(head: &[u8]) -> bool {
        let text = decode(head);
        let is_ours =
            |line| header(line).is_some_and(|(key, _)| matches!(&*key, "format" | "variant" | "position"));
        let mut lines = text.split(['\n', '\r']).map(trim).filter(|line| !line.is_empty());
        let first = lines.find(|line| !line.starts_with('#') || is_ours(line));
        first.is_some_and(|line| {
            line.starts_with('#') || line.split_once(':').is_some_and(|(mark, _)| read_mark(mark).is_some())
        })
    }

    pub(crate) fn read(input: impl Read, variant: Option<Variant>, max_mb: u64) -> Result<Self, LogError> {
        let mut bytes = Vec::new();
        if input.take((max_mb << 20) + 1).read_to_end(&mut bytes)? as u64 > max_mb << 20 {
            return Err(LogError::TooLarge(max_mb));
        }
        Self::parse(&bytes, variant)
    }

    /// Reads a log. One with no `# variant:` header is of `variant`, or else of `ultimate-sender`.
    pub fn parse(bytes: &[u8], variant: Option<Variant>) -> Result<Self, LogError> {
        let text = decode(bytes).replace("\r\n", "\n");
        let lines = || (1..).zip(text.split(['\n', '\r']).map(trim)).filter(|(_, line)| !line.is_empty());
        // The format and the variant decide how the other lines are read, so a first pass finds them.
        let mut named = None;
        for (number, line) in lines() {
            read_file_header(line, &mut named).map_err(|why| LogError::Line(number, why))?;
        }
        let variant = named.or(variant).unwrap_or(Variant::UltimateSender);
        let mut games = Vec::new();
        let mut game = LoggedGame::default();
        for (number, line) in lines() {
            let at_line = |why: String| LogError::Line(number, why);
            match header(line) {
                // `format` starts a game where logs have been joined end to end.
                Some((key, _)) if matches!(&*key, "game" | "format") && !game.lines.is_empty() => {
                    games.push(std::mem::take(&mut game));
                }
                Some((key, _)) if key == "position" && !game.lines.is_empty() => {
                    return Err(at_line(
                        "a position must come before its game's moves: put # game above it".into(),
                    ));
                }
                Some((key, notation)) if key == "position" => {
                    let position = Position::parse(variant, notation);
                    game.position =
                        Some(position.map_err(|error| at_line(printable_line(&error.to_string())))?);
                }
                _ if line.starts_with('#') => {}
                _ => game.lines.push((
                    number,
                    read_move(line, variant).ok_or_else(|| at_line(move_syntax_error(line, variant)))?,
                )),
            }
        }
        if games.is_empty() || !game.lines.is_empty() {
            games.push(game);
        }
        Ok(Self { variant, games })
    }
}

/// The lower-case key and the value of a line like `# key: value`, or of `# game`.
fn header(line: &str) -> Option<(String, &str)> {
    let rest = line.strip_prefix('#')?.trim();
    let is_game = |key: &str| {
        key.trim_end_matches(|last: char| last.is_ascii_digit()).trim().eq_ignore_ascii_case("game")
    };
    match rest.split_once(':').unwrap_or((rest, "")) {
        (key, "") => is_game(key).then(|| ("game".into(), "")),
        (key, _) if is_game(key) => None,
        (key, value) => Some((key.trim().to_lowercase(), value.trim())),
    }
}

/// Checks a `format` header, or notes a `variant` header.
fn read_file_header(line: &str, named: &mut Option<Variant>) -> Result<(), String> {
    match header(line) {
        Some((key, value)) if key == "format" => match value.parse::<u32>() {
            Ok(1..=FORMAT) => Ok(()),
            Ok(1..) => Err(format!("format {value} is newer than this uttt, which reads up to {FORMAT}")),
            _ => Err(format!("the format must be a number from 1, not {}", quoted(value))),
        },
        Some((key, value)) if key == "variant" => {
            let variant = value.parse::<Variant>().map_err(|error| error.to_string())?;
            match *named.get_or_insert(variant) {
                first if first == variant => Ok(()),
                first => Err(format!("a log holds one variant, but this one has {first} and {variant}")),
            }
        }
        _ => Ok(()),
    }
}

fn read_mark(text: &str) -> Option<Player> {
    match text.trim() {
        "X" | "x" => Some(Player::X),
        "O" | "o" => Some(Player::O),
        _ => None,
    }
}

fn read_move(line: &str, variant: Variant) -> Option<MoveLine> {
    let (mark, rest) = line.split('#').next()?.split_once(':')?;
    let mark = read_mark(mark)?;
    let index = |text: &str| text.trim().parse::<u8>().ok().filter(|index| *index < 9);
    let board = |text: &str| index(text).map(|index| Board::ALL[usize::from(index)]);
    let action = match rest.split_once(['-', '–', '−']) {
        _ if !variant.is_ultimate() => Action::At(
            rest.parse().ok().filter(|cell: &Cell| cell.x < variant.width() && cell.y < variant.height())?,
        ),
        Some((first, second)) => Action::InBoard(board(first)?.cell(index(second)?)),
        None if variant == Variant::UltimateSender => Action::Pick(board(rest)?),
        None => return None,
    };
    Some(MoveLine { mark, action })
}

fn move_syntax_error(line: &str, variant: Variant) -> String {
    let form = match variant {
        Variant::UltimateSender => "O:4-0 (mark, board and cell, each 0-8), or X:8 for a picked board".into(),
        Variant::Ultimate | Variant::UltimateCount => "O:4-0 (mark, board and cell, each 0-8)".into(),
        Variant::Classic | Variant::Grid(_) | Variant::OddsEvens => {
            format!("X:1,2 (mark, x 0-{}, y 0-{})", variant.width() - 1, variant.height() - 1)
        }
    };
    format!("cannot read {}: a move of {variant} is written like {form}", quoted(line))
}
