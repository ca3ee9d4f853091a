//! From games to positions with targets, and from those to the net's inputs.

use std::{array::from_fn, path::PathBuf};

use anyhow::{Context, Result, ensure};
use engine::net::inputs::{CLASSES, FREE_MOVE, phase};
use uttt_core::{Board, Game, Ultimate};

use crate::games::Games;

/// One game in this many is kept out of training, to measure the loss on.
const HOLDOUT_INTERVAL: usize = 200;

/// Where each symmetry of the square takes each of the nine squares.
const SQUARE_SYMMETRIES: [[u8; 9]; 8] = {
    let mut squares = [[0; 9]; 8];
    let mut i = 0;
    while i < 72 {
        let symmetry = i / 9;
        let x = i % 3;
        let y = i % 9 / 3;
        let x = if symmetry & 1 == 0 { x } else { 2 - x };
        let y = if symmetry & 2 == 0 { y } else { 2 - y };
        squares[symmetry][i % 9] = if symmetry & 4 == 0 { 3 * y + x } else { 3 * x + y } as u8;
        i += 1;
    }
    squares
};

static BITBOARD_SYMMETRIES: [[u16; 512]; 8] = {
    let mut images = [[0; 512]; 8];
    let mut i = 0;
    while i < 8 * 512 {
        let symmetry = i / 512;
        let set = i % 512;
        if set > 0 {
            images[symmetry][set] = images[symmetry][set & (set - 1)]
                | 1 << SQUARE_SYMMETRIES[symmetry][set.trailing_zeros() as usize];
        }
        i += 1;
    }
    images
};

#[derive(Clone, Copy)]
pub(crate) struct Sample {
    /// For each board, the marks of the side to move and then the other's.
    marks: [[u16; 2]; 9],
    forced: Option<Board>,
    pub(crate) phase: u8,
    /// The expected result for the side to move.
    pub(crate) target: f32,
}

impl Sample {
    pub(crate) fn new(game: &Ultimate, target: f32) -> Self {
        let sides = [game.to_move(), game.to_move().opponent()];
        let marks = from_fn(|board| sides.map(|side| game.marks(side, Board::ALL[board])));
        let vacant = marks
            .iter()
            .map(|&[mine, theirs]| CLASSES.all[usize::from(CLASSES.number(mine, theirs))].vacant())
            .sum();
        Self { marks, forced: game.forced_board(), phase: phase(vacant) as u8, target }
    }

    /// Appends the inputs that are on in its image under `symmetry`, which is below 8.
    pub(crate) fn inputs(&self, symmetry: usize, inputs: &mut Vec<u16>) {
        let classes = &*CLASSES;
        for (board, marks) in Board::ALL.into_iter().zip(self.marks) {
            let [mine, theirs] = marks.map(|marks| BITBOARD_SYMMETRIES[symmetry][usize::from(marks)]);
            let class = &classes.all[usize::from(classes.number(mine, theirs))];
            let square = usize::from(SQUARE_SYMMETRIES[symmetry][board.index()]);
            inputs.extend(class.inputs(square).map(|input| input as u16));
            if self.forced == Some(board) {
                inputs.extend(class.inputs_as_target(square).map(|input| input as u16));
            }
        }
        inputs.extend(self.forced.is_none().then_some(FREE_MOVE as u16));
    }
}

/// The positions of the games in `paths`: those to train on, and those held out.
///
/// A target is the search's value, moved by `lookahead` of the way to the next position's target wherever the search's own move was played.
pub(crate) fn load(paths: &[PathBuf], lookahead: f32) -> Result<[Vec<Sample>; 2]> {
    let mut sets = [Vec::new(), Vec::new()];
    let mut variant = None;
    for path in paths {
        let games = Games::read(path)?;
        let first = *variant.get_or_insert(games.variant);
        ensure!(
            games.variant == first,
            "{path:?} holds games of {}, but the files before it {first}",
            games.variant
        );
        for (number, game) in games.replay().enumerate() {
            let mut next: Option<f32> = None;
            for (position, ply) in
                game.with_context(|| format!("cannot read the games {path:?}"))?.iter().rev()
            {
                let later = next.filter(|_| !ply.is_explored && ply.value.abs() < 1.0);
                let target = later.map_or(ply.value, |later| ply.value + lookahead * (-later - ply.value));
                // The search never asks the net about a position with a win in one.
                if next.is_some() || ply.value < 1.0 {
                    sets[usize::from(number % HOLDOUT_INTERVAL == 0)].push(Sample::new(position, target));
                }
                next = Some(target);
            }
        }
    }
    Ok(sets)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use uttt_core::{Cell, Variant};

    use super::*;
    use crate::games;

    #[test]
    fn the_eight_images_are_those_of_the_mirrored_games() {
        let inputs = |moves: &[Cell], symmetry| {
            let game = moves.iter().fold(games::start(Variant::Ultimate), |game, &cell| game.after(cell));
            let mut inputs = Vec::new();
            Sample::new(&game, 0.0).inputs(symmetry, &mut inputs);
            BTreeSet::from_iter(inputs)
        };
        let mut moves = Cell::parse_list("1,0 3,0 0,0 0,1 0,3 1,1 3,3 2,1 6,4").unwrap();
        let images: BTreeSet<_> = (0..8).map(|symmetry| inputs(&moves, symmetry)).collect();
        // Swapping and flipping in turn goes through all eight.
        let mirrored = (0..8).map(|turn| {
            moves.iter_mut().for_each(|cell| {
                *cell = if turn % 2 == 0 { Cell::new(cell.y, cell.x) } else { Cell::new(8 - cell.x, cell.y) }
            });
            inputs(&moves, 0)
        });
        assert_eq!((images.len(), images), (8, mirrored.collect()));
    }
}
