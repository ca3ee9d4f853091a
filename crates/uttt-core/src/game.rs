//! The trait that every variant implements.

use std::{fmt, hash::Hash};

use crate::{Cell, IllegalMove, Outcome, Player, Variant, illegal::IllegalMoveKind};

/// A valid position of some variant, and the rules that lead on from it.
///
/// `Display` writes the position's notation, which [`Position::parse`](crate::Position::parse) reads back.
///
/// ```
/// use uttt_core::{Cell, Game, Outcome, Position, Variant};
///
/// fn winning_move<G: Game>(game: &G) -> Option<Cell> {
///     game.moves().find(|&cell| game.after(cell).outcome() == Some(Outcome::Win(game.to_move())))
/// }
///
/// let position = Position::parse(Variant::Classic, "XX./OO./...")?;
/// assert_eq!(winning_move(&position), Some(Cell::new(2, 0)));
/// # Ok::<(), uttt_core::NotationError>(())
/// ```
pub trait Game: Copy + Eq + Hash + fmt::Debug + fmt::Display + Send + Sync + 'static {
    /// The rules in force.
    fn variant(&self) -> Variant;

    /// Who acts next. Ask after every move: in `ultimate-sender` a player can act twice in a row.
    /// Once the game is over, it is the opponent of whoever moved last.
    fn to_move(&self) -> Player;

    /// The result, once the rules have ended the game.
    fn outcome(&self) -> Option<Outcome>;

    /// The legal actions, by `y` and then by `x`. There are none exactly when the game is over.
    fn moves(&self) -> impl ExactSizeIterator<Item = Cell> + Clone + use<Self>;

    /// Whose mark is on `cell`. A cell off the board has none.
    fn mark(&self, cell: Cell) -> Option<Player>;

    /// The winning line from end to end, or nothing. On the ultimate variants it joins the centre
    /// cells of three small boards.
    fn line(&self) -> Vec<Cell>;

    /// Its [mirror image](Cell::mirrored) number 0 to 7, in which the mirrored moves lead to the same results.
    #[must_use]
    fn mirrored(&self, image: usize) -> Self;

    /// Says why `cell` cannot be played, if it cannot.
    fn check(&self, cell: Cell) -> Result<(), IllegalMove>;

    /// Plays a move taken from [`moves`](Self::moves). Any other cell may panic or leave a position
    /// that makes no sense.
    fn play_unchecked(&mut self, cell: Cell);

    /// Plays `cell` if it is legal, and otherwise changes nothing.
    fn play(&mut self, cell: Cell) -> Result<(), IllegalMove> {
        self.check(cell)?;
        self.play_unchecked(cell);
        Ok(())
    }

    /// The position after a move taken from [`moves`](Self::moves).
    #[must_use]
    #[inline]
    fn after(&self, cell: Cell) -> Self {
        let mut next = *self;
        next.play_unchecked(cell);
        next
    }
}

/// Applies the checks that all variants share, then `variant_check`, which sees only cells on the board.
#[inline]
pub(crate) fn check_move<G: Game>(
    game: &G,
    cell: Cell,
    variant_check: impl Fn(Cell) -> Option<IllegalMoveKind>,
) -> Result<(), IllegalMove> {
    let width = game.variant().width();
    let height = game.variant().height();
    let kind = |cell: Cell| {
        if game.outcome().is_some() {
            Some(IllegalMoveKind::GameOver)
        } else if cell.x >= width || cell.y >= height {
            Some(IllegalMoveKind::OffBoard { width, height })
        } else {
            variant_check(cell)
        }
    };
    let Some(found) = kind(cell) else { return Ok(()) };
    Err(IllegalMove { cell, kind: found, legal_if_swapped: kind(Cell::new(cell.y, cell.x)).is_none() })
}
