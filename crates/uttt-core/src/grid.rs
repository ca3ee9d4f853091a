//! K in a row on a rectangle, `classic` included.

use std::fmt;

use crate::{
    Cell, Game, GridSize, IllegalMove, NotationError, Outcome, Player, Variant,
    cell_set::CellSet,
    game::check_move,
    illegal::IllegalMoveKind,
    notation::{self, Fields, bail},
};

const DIRECTIONS: [(i8, i8); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];

/// A position of `classic` or of a `grid:…` variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    marks: [CellSet; 2],
    vacant: u16,
    size: GridSize,
    classic: bool,
    side: Player,
    outcome: Option<Outcome>,
}

impl Grid {
    pub(crate) fn new(size: GridSize, starter: Player) -> Self {
        let vacant = u16::from(size.width) * u16::from(size.height);
        let marks = [CellSet::empty(size.width); 2];
        Self { marks, vacant, size, classic: false, side: starter, outcome: None }
    }

    pub(crate) fn classic(starter: Player) -> Self {
        Self { classic: true, ..Self::new(GridSize::CLASSIC, starter) }
    }

    /// How many marks in a row win.
    #[inline]
    pub fn k(&self) -> u8 {
        self.size.k()
    }

    /// Whether a mark of `player`'s on `cell`, which must be on the board, is or would be part of a winning line.
    #[inline]
    pub fn completes_line(&self, player: Player, cell: Cell) -> bool {
        self.winning_direction(player, cell).is_some()
    }

    #[inline]
    fn has_mark(&self, player: Player, cell: Cell) -> bool {
        cell.x < self.size.width && cell.y < self.size.height && self.marks[player.index()].contains(cell)
    }

    /// `player`'s unbroken marks from `cell` outwards, without `cell`.
    #[inline]
    fn ray(&self, player: Player, mut cell: Cell, (dx, dy): (i8, i8)) -> impl Iterator<Item = Cell> {
        std::iter::from_fn(move || {
            cell = Cell::new(cell.x.wrapping_add_signed(dx), cell.y.wrapping_add_signed(dy));
            self.has_mark(player, cell).then_some(cell)
        })
    }

    #[inline]
    fn winning_direction(&self, player: Player, cell: Cell) -> Option<(i8, i8)> {
        DIRECTIONS.into_iter().find(|&(dx, dy)| {
            let beside =
                self.ray(player, cell, (dx, dy)).count() + self.ray(player, cell, (-dx, -dy)).count();
            beside + 1 >= usize::from(self.k())
        })
    }

    fn has_line(&self, player: Player) -> bool {
        self.marks[player.index()].into_iter().any(|cell| self.completes_line(player, cell))
    }

    pub(crate) fn move_set(&self) -> CellSet {
        let area = usize::from(self.size.width) * usize::from(self.size.height);
        CellSet::vacant_of(&self.marks, if self.outcome.is_some() { 0 } else { area })
    }

    /// Fills this empty grid from notation.
    pub(crate) fn parse(mut self, fields: &Fields<'_>) -> Result<Self, NotationError> {
        fields.forbid_board(self.variant())?;
        let marks = fields.marks(self.variant())?;
        for &(cell, player) in &marks {
            self.marks[player.index()].toggle(cell);
            self.vacant -= 1;
        }
        let has_line = Player::BOTH.map(|player| self.has_line(player));
        self.side = notation::next_to_mark(&marks, fields.side, fields.starter, has_line)?;
        let mover = self.side.opponent();
        if has_line[mover.index()] {
            let could_be_last = |cell| {
                let mut before = self;
                before.marks[mover.index()].toggle(cell);
                !before.has_line(mover)
            };
            if !self.line_of(mover).into_iter().any(could_be_last) {
                bail!("play went on after {mover} had won");
            }
            self.outcome = Some(Outcome::Win(mover));
        } else if self.vacant == 0 {
            self.outcome = Some(Outcome::Draw);
        }
        Ok(self)
    }

    fn line_of(&self, player: Player) -> Vec<Cell> {
        // In reading order, the first mark of any line is one of its ends.
        let line = self.marks[player.index()].into_iter().find_map(|end| {
            let direction = self.winning_direction(player, end)?;
            Some(std::iter::once(end).chain(self.ray(player, end, direction)).collect())
        });
        line.unwrap_or_default()
    }
}

impl Game for Grid {
    #[inline]
    fn variant(&self) -> Variant {
        if self.classic { Variant::Classic } else { Variant::Grid(self.size) }
    }

    #[inline]
    fn to_move(&self) -> Player {
        self.side
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    #[inline]
    fn moves(&self) -> impl ExactSizeIterator<Item = Cell> + Clone + use<> {
        self.move_set()
    }

    #[inline]
    fn mark(&self, cell: Cell) -> Option<Player> {
        Player::BOTH.into_iter().find(|player| self.has_mark(*player, cell))
    }

    fn line(&self) -> Vec<Cell> {
        self.outcome.and_then(Outcome::winner).map(|winner| self.line_of(winner)).unwrap_or_default()
    }

    fn mirrored(&self, image: usize) -> Self {
        let GridSize { width, height, .. } = self.size;
        let marks = self.marks.map(|cells| {
            let mut mirrored = CellSet::empty(width);
            for cell in cells {
                mirrored.toggle(cell.mirrored(width, height, image));
            }
            mirrored
        });
        Self { marks, ..*self }
    }

    fn check(&self, cell: Cell) -> Result<(), IllegalMove> {
        check_move(self, cell, |cell| self.mark(cell).map(|_| IllegalMoveKind::Taken))
    }

    #[inline]
    fn play_unchecked(&mut self, cell: Cell) {
        let mover = self.side;
        self.side = mover.opponent();
        self.marks[mover.index()].toggle(cell);
        self.vacant -= 1;
        if self.completes_line(mover, cell) {
            self.outcome = Some(Outcome::Win(mover));
        } else if self.vacant == 0 {
            self.outcome = Some(Outcome::Draw);
        }
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        notation::write_marks(self, f)
    }
}
