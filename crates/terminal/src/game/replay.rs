//! How far each mark has got through a logged game.

use records::{LoggedGame, MoveLine};
use uttt_core::{Cell, Game, Player, Position};

pub(super) struct Replay {
    lines: Vec<(usize, MoveLine)>,
    /// For each line taken, the ply that it was played at and its index.
    taken: Vec<(usize, usize)>,
}

impl Replay {
    pub(super) fn new(game: LoggedGame) -> Self {
        Self { lines: game.lines, taken: Vec::new() }
    }

    /// The lines of `mark` after the last that it took, each with its index and its number in the file.
    fn left(&self, mark: Player) -> impl Iterator<Item = (usize, usize, MoveLine)> {
        let last = self.taken.iter().rev().find(|(_, index)| self.lines[*index].1.mark == mark);
        let lines = self.lines.iter().enumerate().skip(last.map_or(0, |(_, index)| index + 1));
        lines
            .map(|(index, (number, line))| (index, *number, *line))
            .filter(move |(.., line)| line.mark == mark)
    }

    /// The line that `mark` would try next, with its number.
    pub(super) fn upcoming(&self, mark: Player) -> Option<(usize, MoveLine)> {
        self.left(mark).next().map(|(_, number, line)| (number, line))
    }

    /// The next legal line of the side to move: its number and its move.
    pub(super) fn take(&mut self, position: &Position, ply: usize) -> Option<(usize, Cell)> {
        let legal =
            |(index, number, line): (usize, usize, MoveLine)| Some((index, number, line.move_in(position)?));
        let (index, number, cell) = self.left(position.to_move()).find_map(legal)?;
        self.taken.push((ply, index));
        Some((number, cell))
    }

    /// Makes the lines played at `ply` and later available again.
    pub(super) fn rewind(&mut self, ply: usize) {
        self.taken.retain(|(played_at, _)| *played_at < ply);
    }
}
