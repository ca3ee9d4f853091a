//! The file of self-play games.
//!
//! A line `uttt-games 1 VARIANT` comes first. A game is a byte for its length and three bytes for each ply: the
//! cell as `9y + x`, plus 128 if it was not the search's choice, and the search's value before it as a
//! little-endian `i16`. X always starts.

use std::{
    fs::{self, File, OpenOptions},
    io::{Read, Write},
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use uttt_core::{Cell, Game, Player, Position, Ultimate, Variant};

const HEADER: &str = "uttt-games 1 ";
const VALUE_SCALE: f32 = 32_000.0;
const EXPLORED: u8 = 128;

pub(crate) const BYTES_PER_POSITION: u64 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ply {
    pub(crate) cell: Cell,
    /// The search's value of the position before the move, for the mover.
    pub(crate) value: f32,
    /// The move was not the search's choice, so the rest of the game says nothing of that value.
    pub(crate) is_explored: bool,
}

/// Parses the name of a variant that the net plays.
pub(crate) fn variant(name: &str) -> Result<Variant> {
    match name.parse() {
        Ok(variant @ (Variant::Ultimate | Variant::UltimateCount)) => Ok(variant),
        _ => bail!("the net plays ultimate and ultimate-count, not {name:?}"),
    }
}

pub(crate) fn start(variant: Variant) -> Ultimate {
    *Position::new(variant, Player::X).as_ultimate().expect("the net plays only ultimate variants")
}

pub(crate) struct Count {
    pub(crate) games: u64,
    pub(crate) positions: u64,
}

/// A file's contents.
pub(crate) struct Games {
    pub(crate) variant: Variant,
    bytes: Vec<u8>,
    header: usize,
}

impl Games {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let read = || Self::parse(fs::read(path)?);
        read().with_context(|| format!("cannot read the games {path:?}"))
    }

    fn parse(bytes: Vec<u8>) -> Result<Self> {
        let line = bytes.iter().position(|&byte| byte == b'\n').map(|end| &bytes[..end]);
        let name = line.and_then(|line| line.strip_prefix(HEADER.as_bytes()));
        let name = name.context("it is not a file of self-play games of format 1")?;
        let variant = variant(&String::from_utf8_lossy(name))?;
        let header = HEADER.len() + name.len() + 1;
        Ok(Self { variant, bytes, header })
    }

    /// Each whole game. One that a stopped run cut short is left out.
    fn encoded(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = &self.bytes[self.header..];
        std::iter::from_fn(move || {
            let (&plies, after) = rest.split_first()?;
            let (game, later) = after.split_at_checked(3 * usize::from(plies))?;
            rest = later;
            Some(game)
        })
    }

    /// How much it holds, if no game is damaged.
    pub(crate) fn count(&self) -> Result<Count> {
        self.replay().try_fold(Count { games: 0, positions: 0 }, |count, game| {
            Ok(Count { games: count.games + 1, positions: count.positions + game?.len() as u64 })
        })
    }

    /// Each game, as its plies with the positions before them.
    pub(crate) fn replay(&self) -> impl Iterator<Item = Result<Vec<(Ultimate, Ply)>>> {
        self.encoded().zip(1..).map(|(encoded, number): (_, u64)| {
            let mut game = start(self.variant);
            let decode = |&[code, low, high]: &[u8; 3]| {
                let index = code & !EXPLORED;
                let before = game;
                let cell = Cell::new(index % 9, index / 9);
                game.play(cell).with_context(|| format!("game {number} is damaged"))?;
                let value = f32::from(i16::from_le_bytes([low, high])) / VALUE_SCALE;
                Ok((before, Ply { cell, value, is_explored: code & EXPLORED != 0 }))
            };
            let plies = encoded.as_chunks().0.iter().map(decode).collect::<Result<_>>()?;
            ensure!(game.outcome().is_some(), "game {number} is damaged: it has no end");
            Ok(plies)
        })
    }
}

/// A file that games are added to.
pub(crate) struct Writer(File);

impl Writer {
    /// Opens or creates the file, and counts its games.
    pub(crate) fn open(path: &Path, variant: Variant) -> Result<(Self, u64)> {
        let mut file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
        file.try_lock().context("another run is writing to it")?;
        let mut bytes = Vec::new();
        if file.read_to_end(&mut bytes)? == 0 {
            file.write_all(header(variant).as_bytes())?;
            return Ok((Self(file), 0));
        }
        let games = Games::parse(bytes)?;
        ensure!(games.variant == variant, "it holds games of {}, not of {variant}", games.variant);
        let count = games.count()?.games;
        file.set_len((games.header + games.encoded().map(|game| 1 + game.len()).sum::<usize>()) as u64)?;
        Ok((Self(file), count))
    }

    pub(crate) fn add(&mut self, games: &[Vec<Ply>]) -> Result<()> {
        Ok(self.0.write_all(&encode(games))?)
    }
}

fn header(variant: Variant) -> String {
    format!("{HEADER}{variant}\n")
}

fn encode(games: &[Vec<Ply>]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for game in games {
        bytes.push(game.len() as u8);
        for ply in game {
            bytes.push(9 * ply.cell.y + ply.cell.x + EXPLORED * u8::from(ply.is_explored));
            bytes.extend(((ply.value * VALUE_SCALE).round() as i16).to_le_bytes());
        }
    }
    bytes
}

/// A whole file of `games`.
pub(crate) fn to_file(variant: Variant, games: &[Vec<Ply>]) -> Vec<u8> {
    [header(variant).into_bytes(), encode(games)].concat()
}
