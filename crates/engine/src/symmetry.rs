//! Moves that are mirror images of one another.

use uttt_core::{Cell, Game};

/// `cell` in mirror image number `image` of `game`'s board.
pub(crate) fn mirrored(game: &impl Game, cell: Cell, image: usize) -> Cell {
    cell.mirrored(game.variant().width(), game.variant().height(), image)
}

/// The move in `game` that [`mirrored`] turns into `cell`.
pub(crate) fn unmirrored(game: &impl Game, cell: Cell, image: usize) -> Cell {
    cell.unmirrored(game.variant().width(), game.variant().height(), image)
}

/// The symmetries that leave a position as it is. A move's images under them are equally good moves.
pub(crate) struct Symmetries<G> {
    game: G,
    images: Vec<usize>,
}

impl<G: Game + PartialEq> Symmetries<G> {
    pub(crate) fn of(game: &G) -> Self {
        Self { game: *game, images: (0..8).filter(|&image| game.mirrored(image) == *game).collect() }
    }

    pub(crate) fn images_of(&self, cell: Cell) -> impl ExactSizeIterator<Item = Cell> {
        self.images.iter().map(move |&image| mirrored(&self.game, cell, image))
    }

    /// The one that stands for all the images of `cell`: the first in reading order.
    pub(crate) fn first_image(&self, cell: Cell) -> Cell {
        self.images_of(cell).min_by_key(|cell| (cell.y, cell.x)).unwrap_or(cell)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use uttt_core::{Player, Position, Variant};

    use super::*;

    #[test]
    fn only_a_symmetric_position_has_equivalent_moves() {
        let count = |moves: &str, cell| {
            let start = *Position::new(Variant::Ultimate, Player::X).as_ultimate().unwrap();
            let game =
                Cell::parse_list(moves).unwrap().into_iter().fold(start, |game, cell| game.after(cell));
            Symmetries::of(&game)
                .images_of(cell)
                .inspect(|&twin| game.check(twin).unwrap())
                .collect::<HashSet<_>>()
                .len()
        };
        assert_eq!([count("", Cell::new(0, 1)), count("", Cell::new(4, 4))], [8, 1]);
        assert_eq!(count("4,4", Cell::new(3, 3)), 4);
        assert_eq!(count("4,4 3,3", Cell::new(1, 0)), 2);
        assert_eq!(count("4,4 3,3 1,0", Cell::new(3, 0)), 1);
    }
}
