//! Moves that are mirror images of one another.

use uttt_core::{Cell, Game, Ultimate};

/// The images of `cell` under each symmetry that leaves `game` as it is. They are equally good moves.
pub(crate) fn symmetric_moves(game: &Ultimate, cell: Cell) -> Vec<Cell> {
    (0..8).filter(|&image| game.mirrored(image) == *game).map(|image| cell.mirrored(9, 9, image)).collect()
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
            symmetric_moves(&game, cell)
                .into_iter()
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
