//! What the net sees of a small board.
//!
//! It sees no marks, only what they leave each player: what a mark on each vacant cell would do, and how near
//! the board is to being won.

use crate::bitboard::{self, FULL, LINES, has_line};

/// What a mark on a cell does for a player: nothing, opens a line, threatens the board, or wins it.
const EFFECTS: usize = 4;

/// How near a player is to a board: never, three marks, two, one, or one in several ways.
const DISTANCES: usize = 5;

/// What a move in the forced board does: a threat or not and a block or not, or else it wins the board.
const MOVE_KINDS: usize = 5;

// Where each group of a board's inputs begins.
const CELL: usize = 0;
const DISTANCE: usize = CELL + 9 * EFFECTS * EFFECTS;
const CLOSED: usize = DISTANCE + DISTANCES * DISTANCES;
const FORCED_CELL: usize = CLOSED + 3;
const FORCED_DISTANCE: usize = FORCED_CELL + 9 * MOVE_KINDS;
const PER_BOARD: usize = FORCED_DISTANCE + DISTANCES * DISTANCES;

/// The input that is on when the move is free. Those for the boards' censuses follow it.
pub const FREE_MOVE: usize = 9 * PER_BOARD;

/// How many values [`BoardClass::census`] takes.
pub(super) const CENSUSES: usize = 442;

/// How many inputs the net has. About 70 are on at once.
pub const INPUTS: usize = FREE_MOVE + 1 + 9 * CENSUSES;

/// How many inputs the encoder has: a board's cells and distances as above, and then one for each marked cell.
pub const ENCODER_INPUTS: usize = CLOSED + 9;

/// The layers after the first have other weights in each phase of the game.
pub const PHASES: usize = 8;

/// The phase of a position with this many vacant cells in its open boards. The last phase is the opening.
#[inline]
pub fn phase(vacant: u8) -> usize {
    usize::from(vacant.saturating_sub(8) / 8).min(PHASES - 1)
}

/// A small board as the side to move sees it. Each pair is for that side and then the other.
pub(super) enum BoardClass {
    /// Won, lost or full, as 0, 1 or 2.
    Closed(usize),
    Open {
        vacant: u16,
        effects: [[usize; 9]; 2],
    },
}

impl BoardClass {
    pub(super) fn of([mine, theirs]: [u16; 2]) -> Self {
        Self::ending([mine, theirs]).map_or_else(
            || Self::Open {
                vacant: FULL & !(mine | theirs),
                effects: [effects(mine, theirs), effects(theirs, mine)],
            },
            Self::Closed,
        )
    }

    /// What [`Self::Closed`] holds, if the board is closed.
    pub(super) fn ending([mine, theirs]: [u16; 2]) -> Option<usize> {
        [has_line(mine), has_line(theirs), mine | theirs == FULL].iter().position(|&is| is)
    }

    /// Each cell that can be played, with its effects.
    pub(super) fn cells(&self) -> impl ExactSizeIterator<Item = (usize, [usize; 2])> + use<> {
        let (vacant, effects) = match *self {
            Self::Closed(_) => Default::default(),
            Self::Open { vacant, effects } => (vacant, effects),
        };
        let cells = bitboard::squares(vacant).iter().map(|&cell| usize::from(cell));
        cells.map(move |cell| (cell, [effects[0][cell], effects[1][cell]]))
    }

    /// How many cells have each pair of effects, in four bits each. It says what the board is worth wherever its
    /// cells lie, which no sum over them can.
    pub(super) fn census(&self) -> u64 {
        self.cells().map(|(_, [mine, theirs])| 1 << (4 * (mine * EFFECTS + theirs))).sum()
    }

    /// The inputs that it turns on as board number `board`. `census` is the rank of its own among all.
    pub(super) fn inputs(&self, board: usize, census: usize) -> Vec<usize> {
        let first = board * PER_BOARD;
        match *self {
            Self::Closed(ending) => vec![first + CLOSED + ending],
            Self::Open { effects, .. } => self
                .open_inputs(effects)
                .map(|input| first + input)
                .chain([FREE_MOVE + 1 + 9 * census + board])
                .collect(),
        }
    }

    /// The encoder's inputs that it turns on, wherever it lies. A closed board has none.
    pub(super) fn encoder_inputs(&self) -> Vec<usize> {
        let Self::Open { vacant, effects } = *self else { return Vec::new() };
        let marked = bitboard::squares(FULL & !vacant).iter().map(|&cell| CLOSED + usize::from(cell));
        self.open_inputs(effects).chain(marked).collect()
    }

    fn open_inputs(&self, effects: [[usize; 9]; 2]) -> impl Iterator<Item = usize> + use<> {
        let cells =
            self.cells().map(|(cell, [mine, theirs])| CELL + (cell * EFFECTS + mine) * EFFECTS + theirs);
        cells.chain([DISTANCE + distances(effects)])
    }

    /// The further inputs that it turns on when the last move sent the player there.
    pub(super) fn inputs_as_target(&self, board: usize) -> Vec<usize> {
        let first = board * PER_BOARD;
        let kind = |[mine, theirs]: [usize; 2]| {
            if mine == 3 { 4 } else { 2 * usize::from(mine == 2) + usize::from(theirs == 3) }
        };
        match *self {
            Self::Closed(_) => vec![FREE_MOVE],
            Self::Open { effects, .. } => self
                .cells()
                .map(|(cell, effects)| first + FORCED_CELL + cell * MOVE_KINDS + kind(effects))
                .chain([first + FORCED_DISTANCE + distances(effects)])
                .collect(),
        }
    }
}

/// The effect of one more of `marks` on each cell.
fn effects(marks: u16, enemy: u16) -> [usize; 9] {
    let wins = bitboard::completions(marks) & !(marks | enemy);
    let mut effects = std::array::from_fn(|cell| 3 * usize::from(wins >> cell & 1));
    // A line through a cell that wins at once adds no way to win.
    for line in LINES.map(bitboard::mask).into_iter().filter(|line| line & (enemy | wins) == 0) {
        for &cell in bitboard::squares(line & !marks) {
            let effect = &mut effects[usize::from(cell)];
            *effect = (*effect).max(1 + usize::from(line & marks != 0));
        }
    }
    effects
}

fn distances(effects: [[usize; 9]; 2]) -> usize {
    let [mine, theirs] = effects.map(|effects| {
        let several = effects.iter().filter(|&&effect| effect == 3).count() > 1;
        effects.into_iter().fold(0, usize::max) + usize::from(several)
    });
    DISTANCES * mine + theirs
}
