//! What the net sees of a small board.
//!
//! It sees no marks, only what they leave each player: what a mark on each vacant cell would do, and how near
//! the board is to being won. Boards that agree in all of that are one *class*, and the net cannot tell them apart.

use std::{collections::HashMap, sync::LazyLock};

use crate::bitboard::{self, FULL, LINES};

/// What a mark on a cell does for a player: nothing, opens a line, threatens the board, or wins it.
const EFFECTS: u16 = 4;

/// How near a player is to a board: never, three marks, two, one, or one in several ways.
const DISTANCES: u16 = 5;

/// What a move in the forced board does: a threat or not and a block or not, or else it wins the board.
const MOVE_KINDS: u16 = 5;

// Where each group of a board's inputs begins.
const CELL: u16 = 0;
const DISTANCE: u16 = CELL + 9 * EFFECTS * EFFECTS;
const CLOSED: u16 = DISTANCE + DISTANCES * DISTANCES;
const FORCED_CELL: u16 = CLOSED + 3;
const FORCED_DISTANCE: u16 = FORCED_CELL + 9 * MOVE_KINDS;
const PER_BOARD: usize = (FORCED_DISTANCE + DISTANCES * DISTANCES) as usize;

/// The input that is on when the move is free.
pub const FREE_MOVE: usize = 9 * PER_BOARD;

/// How many inputs the net has. About 60 are on at once.
pub const INPUTS: usize = FREE_MOVE + 1;

/// The layers after the first have other weights in each phase of the game.
pub const PHASES: usize = 8;

/// The phase of a position with this many vacant cells in its open boards. The last phase is the opening.
#[inline]
pub fn phase(vacant: u8) -> usize {
    usize::from(vacant.saturating_sub(8) / 8).min(PHASES - 1)
}

/// A class of small boards, as the side to move sees them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct BoardClass {
    always: Vec<u16>,
    /// Empty for a closed board.
    when_forced: Vec<u16>,
}

impl BoardClass {
    /// How many of its cells can be played.
    pub fn vacant(&self) -> u8 {
        self.always.len() as u8 - 1
    }

    /// The inputs that it turns on as board number `board`.
    pub fn inputs(&self, board: usize) -> impl Iterator<Item = usize> {
        self.always.iter().map(move |&input| board * PER_BOARD + usize::from(input))
    }

    /// The further inputs that it turns on when the last move sent the player there.
    pub fn inputs_as_target(&self, board: usize) -> impl Iterator<Item = usize> {
        let forced = self.when_forced.iter().map(move |&input| board * PER_BOARD + usize::from(input));
        forced.chain(self.when_forced.is_empty().then_some(FREE_MOVE))
    }

    fn of(mine: u16, theirs: u16) -> Self {
        let vacant = FULL & !(mine | theirs);
        let has_line = |marks| bitboard::ways(marks, 0)[0] > 0;
        if let Some(end) = [has_line(mine), has_line(theirs), vacant == 0].iter().position(|&is| is) {
            return Self { always: vec![CLOSED + end as u16], when_forced: Vec::new() };
        }
        let [mine, theirs] = [effects(mine, theirs), effects(theirs, mine)];
        let distances = DISTANCES * distance(mine) + distance(theirs);
        let mut class =
            Self { always: vec![DISTANCE + distances], when_forced: vec![FORCED_DISTANCE + distances] };
        for &cell in bitboard::squares(vacant) {
            let mine = mine[usize::from(cell)];
            let theirs = theirs[usize::from(cell)];
            let cell = u16::from(cell);
            class.always.push(CELL + (cell * EFFECTS + mine) * EFFECTS + theirs);
            let kind = if mine == 3 { 4 } else { 2 * u16::from(mine == 2) + u16::from(theirs == 3) };
            class.when_forced.push(FORCED_CELL + cell * MOVE_KINDS + kind);
        }
        class
    }
}

/// The effect of one more of `marks` on each cell.
fn effects(marks: u16, enemy: u16) -> [u16; 9] {
    let wins = bitboard::completions(marks) & !(marks | enemy);
    let mut effects = std::array::from_fn(|cell| 3 * (wins >> cell & 1));
    // A line through a cell that wins at once adds no way to win.
    for line in LINES.map(bitboard::mask).into_iter().filter(|line| line & (enemy | wins) == 0) {
        for &cell in bitboard::squares(line & !marks) {
            let effect = &mut effects[usize::from(cell)];
            *effect = (*effect).max(1 + u16::from(line & marks != 0));
        }
    }
    effects
}

fn distance(effects: [u16; 9]) -> u16 {
    let several = effects.iter().filter(|&&effect| effect == 3).count() > 1;
    effects.into_iter().fold(0, u16::max) + u16::from(several)
}

/// Every class, and the class of every arrangement of marks.
pub struct BoardClasses {
    /// By number.
    pub all: Vec<BoardClass>,
    numbers: Vec<u16>,
}

/// Computed on first use.
pub static CLASSES: LazyLock<BoardClasses> = LazyLock::new(|| {
    let mut classes = BoardClasses { all: Vec::new(), numbers: vec![0; bitboard::TERNARY_INDICES] };
    let mut known = HashMap::new();
    for mine in 0..=FULL {
        for theirs in (0..=FULL).filter(|theirs| theirs & mine == 0) {
            let number = known.entry(BoardClass::of(mine, theirs)).or_insert_with_key(|class| {
                classes.all.push(class.clone());
                classes.all.len() as u16 - 1
            });
            classes.numbers[bitboard::ternary_index(mine, theirs)] = *number;
        }
    }
    classes
});

impl BoardClasses {
    /// The number of the class in which the side to move has the marks `mine`.
    #[inline]
    pub fn number(&self, mine: u16, theirs: u16) -> u16 {
        self.numbers[bitboard::ternary_index(mine, theirs)]
    }
}
