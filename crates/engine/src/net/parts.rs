//! A position as ten parts: its nine boards, and the board that the player is sent to.
//!
//! The first layer is a sum over the parts, so it can be summed once for each part and kept. Mirror images are one
//! part seen through different views.

use std::{array::from_fn, sync::LazyLock};

use uttt_core::{Board, Game, Player, Ultimate};

use super::{
    inputs::{BoardClass, phase},
    views::{self, PRODUCTS, SOURCES, VIEWS, View},
};
use crate::bitboard::{self, FULL, TERNARY_INDICES};

/// A shape makes a part on each board, and another as the target there.
pub const PARTS_PER_SHAPE: usize = 2 * 9;

/// Which of its shape's parts the part at `place` is seen as, through `view`.
#[inline]
pub const fn place_in_view(place: usize, view: usize) -> usize {
    2 * views::square(view, place / 2) + place % 2
}

/// A small board as the side to move sees it: a shape, and the view that turns the shape into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Arrangement(u16);

impl Arrangement {
    /// The first shape is that of a won board.
    pub(super) const CLOSED: Self = Self(0);

    #[inline]
    fn shape(self) -> usize {
        usize::from(self.0) / VIEWS
    }

    #[inline]
    fn part(self, board: usize, is_target: bool) -> Part {
        let view = usize::from(self.0) % VIEWS;
        let place = 2 * usize::from(SOURCES[view][board]) + usize::from(is_target);
        Part { shape: self.shape(), place, views: &PRODUCTS[view] }
    }

    #[inline]
    pub(super) fn on(self, board: usize) -> Part {
        self.part(board, false)
    }

    #[inline]
    pub(super) fn as_target(self, board: usize) -> Part {
        self.part(board, true)
    }
}

/// One of the parts of a position.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub(super) shape: usize,
    /// Which of the shape's parts it is.
    pub(super) place: usize,
    /// For each view of the position, the view of this part that it shows.
    pub views: &'static [View; VIEWS],
}

impl Part {
    /// Its index in [`Shapes::inputs_by_part`].
    #[inline]
    pub fn number(self) -> usize {
        self.shape * PARTS_PER_SHAPE + self.place
    }
}

/// All that the net sees of a position, in few bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    pub(super) boards: [Arrangement; 9],
    forced: Option<Board>,
    pub(super) vacant: u8,
}

impl Encoding {
    /// The position as the side to move sees it.
    #[inline]
    pub fn of(game: &Ultimate) -> Self {
        SHAPES.encode(game, game.to_move())
    }

    /// The nine boards, and then the target.
    #[inline]
    pub fn parts(&self) -> [Part; 10] {
        let target = self.forced.map(Board::index).map(|board| self.boards[board].as_target(board));
        let target = target.unwrap_or(Arrangement::CLOSED.as_target(0));
        from_fn(|board| self.boards.get(board).map_or(target, |marks| marks.on(board)))
    }

    /// Which weights the layers after the first use.
    #[inline]
    pub fn phase(&self) -> usize {
        phase(self.vacant)
    }
}

/// The small boards that differ by more than a symmetry, or than the marks in a closed board.
pub struct Shapes {
    /// By ternary index.
    arrangements: Vec<Arrangement>,
    /// By shape: the marks of the side to move and of the other.
    marks: Vec<[u16; 2]>,
    vacant: Vec<u8>,
    /// Those of the open boards, in order.
    censuses: Vec<u64>,
}

/// Computed on first use.
pub static SHAPES: LazyLock<Shapes> = LazyLock::new(|| {
    const UNKNOWN: Arrangement = Arrangement(u16::MAX);
    let mut arrangements = vec![UNKNOWN; TERNARY_INDICES];
    // A won board, a lost one and a full one.
    let mut marks = vec![[0o007, 0], [0, 0o007], [0o615, 0o162]];
    for mine in 0..=FULL {
        for theirs in (0..=FULL).filter(|theirs| theirs & mine == 0) {
            let index = bitboard::ternary_index(mine, theirs);
            if arrangements[index] != UNKNOWN {
                continue;
            }
            if let Some(ending) = BoardClass::ending([mine, theirs]) {
                arrangements[index] = Arrangement((ending * VIEWS) as u16);
                continue;
            }
            for view in (0..VIEWS).rev() {
                let image = bitboard::ternary_index(views::squares(view, mine), views::squares(view, theirs));
                arrangements[image] = Arrangement((marks.len() * VIEWS + view) as u16);
            }
            marks.push([mine, theirs]);
        }
    }
    let classes: Vec<_> = marks.iter().copied().map(BoardClass::of).collect();
    let mut censuses: Vec<_> = classes.iter().map(BoardClass::census).filter(|&census| census != 0).collect();
    censuses.sort_unstable();
    censuses.dedup();
    Shapes {
        arrangements,
        marks,
        vacant: classes.iter().map(|class| class.cells().len() as u8).collect(),
        censuses,
    }
});

impl Shapes {
    pub(super) fn count(&self) -> usize {
        self.marks.len()
    }

    /// The inputs that each part turns on in each of its views.
    pub fn inputs_by_part(&self) -> impl Iterator<Item = [Vec<usize>; VIEWS]> {
        (0..self.count()).flat_map(|shape| self.inputs(shape))
    }

    /// The encoder's inputs that each shape turns on in each view.
    pub fn encoder_inputs_by_shape(&self) -> impl Iterator<Item = [Vec<usize>; VIEWS]> {
        (0..self.count()).map(|shape| self.classes(shape).map(|class| class.encoder_inputs()))
    }

    /// A shape in each view.
    pub(super) fn classes(&self, shape: usize) -> [BoardClass; VIEWS] {
        from_fn(|view| BoardClass::of(self.marks[shape].map(|marks| views::squares(view, marks))))
    }

    /// The inputs that each part of one shape turns on in each of its views.
    pub(super) fn inputs(&self, shape: usize) -> [[Vec<usize>; VIEWS]; PARTS_PER_SHAPE] {
        let classes = self.classes(shape);
        let census = classes[0].census();
        let census = self.censuses.partition_point(|&other| other < census);
        from_fn(|place| {
            from_fn(|view| {
                let class = &classes[view];
                let board = views::square(view, place / 2);
                if place % 2 == 0 { class.inputs(board, census) } else { class.inputs_as_target(board) }
            })
        })
    }

    #[inline]
    pub(super) fn arrangement(&self, mine: u16, theirs: u16) -> Arrangement {
        self.arrangements[bitboard::ternary_index(mine, theirs)]
    }

    /// How many of its cells can be played.
    #[inline]
    pub(super) fn vacant(&self, board: Arrangement) -> u8 {
        self.vacant[board.shape()]
    }

    #[inline(always)]
    pub(super) fn encode(&self, game: &Ultimate, viewer: Player) -> Encoding {
        let mut boards = [Arrangement::CLOSED; 9];
        let mut vacant = 0;
        for (arrangement, board) in boards.iter_mut().zip(Board::ALL) {
            *arrangement = self.arrangement(game.marks(viewer, board), game.marks(viewer.opponent(), board));
            vacant += self.vacant(*arrangement);
        }
        Encoding { boards, forced: game.forced_board(), vacant }
    }
}

#[cfg(test)]
mod tests {
    use super::{super::inputs::CENSUSES, *};

    #[test]
    fn each_view_of_a_part_has_the_inputs_of_the_mirrored_board() {
        assert_eq!(SHAPES.censuses.len(), CENSUSES);
        let inputs: Vec<_> = SHAPES.inputs_by_part().collect();
        let all = (0..=FULL).flat_map(|mine| (0..=FULL).map(move |theirs| [mine, theirs]));
        for (marks, board) in all.filter(|[mine, theirs]| mine & theirs == 0).zip((0..9).cycle()) {
            let arrangement = SHAPES.arrangement(marks[0], marks[1]);
            for view in 0..VIEWS {
                let seen = |part: Part| inputs[part.number()][part.views[view] as usize].clone();
                let class = BoardClass::of(marks.map(|marks| views::squares(view, marks)));
                let census = SHAPES.censuses.binary_search(&class.census()).unwrap_or(0);
                assert_eq!(seen(arrangement.on(board)), class.inputs(views::square(view, board), census));
                assert_eq!(
                    seen(arrangement.as_target(board)),
                    class.inputs_as_target(views::square(view, board))
                );
            }
        }
    }
}
