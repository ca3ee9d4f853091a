//! The opening explorer: what was played in a position, and how those games ended.
//!
//! It keeps only the moves of each game, in memory, and looks through them all for each question. A game counts if it
//! reached the position or a mirror image of it, by any order of moves, with either player beginning.

mod continuations;
mod line;
mod target;
#[cfg(test)]
mod tests;

pub use continuations::{Continuations, ExplorerReport};
pub use line::GameLine;
use line::{bytes_per_move, decode};
use rustc_hash::FxHashMap;
use target::{Arrival, Target};
use uttt_core::{Cell, GameResult, Player, Scoresheet, Variant, Wdl};

/// A position, and which games to look for it in. Names must be spelt as they are stored.
#[derive(Clone, Debug)]
pub struct Question {
    /// The position is this game's last.
    pub sheet: Scoresheet,
    /// Who must be the side to move there.
    pub player: Option<String>,
    /// Who must be the other side.
    pub opponent: Option<String>,
}

impl Question {
    /// How many moves lead to the position from the empty board.
    pub fn plies(&self) -> usize {
        target::plies(&self.sheet)
    }
}

/// Names, each kept once.
#[derive(Default)]
struct Names(FxHashMap<Box<str>, u32>);

impl Names {
    fn number(&mut self, name: &str) -> u32 {
        let next = self.0.len() as u32;
        self.0.get(name).copied().unwrap_or_else(|| *self.0.entry(name.into()).or_insert(next))
    }

    /// A name that no game has gets a number that none has.
    fn find(&self, name: &str) -> u32 {
        self.0.get(name).copied().unwrap_or(u32::MAX)
    }
}

struct Entry {
    number: i64,
    /// Where its moves begin in the shelf's, and their length in bytes.
    start: usize,
    length: u16,
    result: GameResult,
    league: u32,
    players: [u32; 2],
}

/// The games of one variant, oldest first.
#[derive(Default)]
struct Shelf {
    entries: Vec<Entry>,
    moves: Vec<u8>,
}

/// The games that can be explored.
#[derive(Default)]
pub struct Explorer {
    shelves: FxHashMap<Variant, Shelf>,
    players: Names,
    /// The empty name stands for no league.
    leagues: Names,
}

/// A game that reached the target.
struct Visit<'a> {
    number: i64,
    arrival: Arrival,
    /// For the side to move there.
    result: GameResult,
    /// Its moves from there on.
    rest: &'a [u8],
}

impl Explorer {
    /// Adds a game, whose `number` must be higher than those before it.
    pub fn add(&mut self, number: i64, variant: Variant, line: &GameLine<'_>) {
        let shelf = self.shelves.entry(variant).or_default();
        let length = u16::try_from(line.moves.len()).unwrap_or(u16::MAX);
        shelf.entries.push(Entry {
            number,
            start: shelf.moves.len(),
            length,
            result: line.result,
            league: self.leagues.number(line.league.unwrap_or_default()),
            players: line.players.map(|name| self.players.number(name)),
        });
        shelf.moves.extend_from_slice(&line.moves[..length.into()]);
    }

    /// The games that reached the position, newest first. `shows` says which leagues count, and is asked of no league too.
    fn visits<'a>(
        &'a self,
        question: &Question,
        target: &'a Target,
        shows: impl Fn(Option<&str>) -> bool,
    ) -> impl Iterator<Item = Visit<'a>> {
        let mut is_shown = vec![false; self.leagues.0.len()];
        for (league, &number) in &self.leagues.0 {
            is_shown[number as usize] = shows(Some(&**league).filter(|name| !name.is_empty()));
        }
        let [player, opponent] = [&question.player, &question.opponent]
            .map(|name| name.as_deref().map(|name| self.players.find(name)));
        let has_seats = move |entry: &Entry, mover: usize| {
            player.is_none_or(|player| entry.players[mover] == player)
                && opponent.is_none_or(|opponent| entry.players[1 - mover] == opponent)
        };
        let length = target.plies * bytes_per_move(target.variant);
        let mut arrivals: FxHashMap<&[u8], Option<Arrival>> = FxHashMap::default();
        let shelf = self.shelves.get(&target.variant);
        let (entries, moves) = shelf.map(|shelf| (&shelf.entries[..], &shelf.moves[..])).unwrap_or_default();
        entries.iter().rev().filter_map(move |entry| {
            if !is_shown[entry.league as usize] || !(has_seats(entry, 0) || has_seats(entry, 1)) {
                return None;
            }
            let (line, rest) = moves[entry.start..][..entry.length.into()].split_at_checked(length)?;
            if !target.may_be_reached_by(line) {
                return None;
            }
            let arrival = (*arrivals.entry(line).or_insert_with(|| target.arrival(line)))?;
            let result = entry.result.outcome(Player::X).result_for(Player::BOTH[arrival.mover]);
            has_seats(entry, arrival.mover).then_some(Visit { number: entry.number, arrival, result, rest })
        })
    }

    /// What was played in the position. `shows` says which leagues' games count, and is asked of no league too.
    pub fn continuations(&self, question: &Question, shows: impl Fn(Option<&str>) -> bool) -> Continuations {
        let target = Target::new(&question.sheet);
        let mut by_action = vec![[Wdl::default(); 8]; target.cells.len()];
        for Visit { arrival, result, rest, .. } in self.visits(question, &target, shows) {
            let action = rest.get(..bytes_per_move(target.variant)).map(decode);
            if let Some(by_image) = action.and_then(|action| by_action.get_mut(action)) {
                by_image[arrival.image] += result;
            }
        }
        let mut by_move: FxHashMap<Cell, Wdl> = FxHashMap::default();
        for (action, by_image) in by_action.into_iter().enumerate() {
            for (image, results) in
                by_image.into_iter().enumerate().filter(|(_, results)| results.games() > 0)
            {
                if let Some(cell) = target.move_for(image, action) {
                    *by_move.entry(cell).or_default() += results;
                }
            }
        }
        let mut moves: Vec<_> = by_move.into_iter().collect();
        moves.sort_by_key(|(cell, results)| (std::cmp::Reverse(results.games()), cell.y, cell.x));
        Continuations(moves)
    }

    /// The numbers of up to `limit` games that reached the position, newest first. `wanted` is given each one's number
    /// and its result for the side to move there.
    pub fn games(
        &self,
        question: &Question,
        shows: impl Fn(Option<&str>) -> bool,
        wanted: impl Fn(i64, GameResult) -> bool,
        limit: usize,
    ) -> Vec<i64> {
        let target = Target::new(&question.sheet);
        let visits = self.visits(question, &target, shows).filter(|visit| wanted(visit.number, visit.result));
        visits.map(|visit| visit.number).take(limit).collect()
    }
}
