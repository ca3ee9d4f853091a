//! The small values that every variant shares.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::text::quoted;

/// One of the two sides. In JSON it is the number 1 or 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
pub enum Player {
    /// Player 1.
    X,
    /// Player 2.
    O,
}

impl Player {
    /// Player 1, then player 2.
    pub const BOTH: [Self; 2] = [Self::X, Self::O];

    /// The other side.
    #[must_use]
    pub const fn opponent(self) -> Self {
        match self {
            Self::X => Self::O,
            Self::O => Self::X,
        }
    }

    /// 0 for X and 1 for O, to index a pair.
    pub const fn index(self) -> usize {
        self as usize
    }

    /// 1 for X and 2 for O, as in the protocol.
    pub const fn number(self) -> u8 {
        self as u8 + 1
    }
}

impl From<Player> for u8 {
    fn from(player: Player) -> Self {
        player.number()
    }
}

impl TryFrom<u8> for Player {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        match number {
            1 => Ok(Self::X),
            2 => Ok(Self::O),
            _ => Err("a player is 1 or 2"),
        }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["X", "O"][self.index()])
    }
}

/// A place on the board, and so an action. In JSON it is `[x, y]`; as text, `x,y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "[u8; 2]", from = "[u8; 2]")]
pub struct Cell {
    /// The column, from 0 at the left.
    pub x: u8,
    /// The row, from 0 at the top.
    pub y: u8,
}

impl Cell {
    /// The cell in column `x` and row `y`.
    pub const fn new(x: u8, y: u8) -> Self {
        Self { x, y }
    }

    /// How many different mirror images a board of this size has.
    pub const fn images(width: u8, height: u8) -> usize {
        if width == height { 8 } else { 4 }
    }

    /// Its mirror image number 0 to 7 on a board of this size. Number 0 is the cell itself, and a board that is not
    /// square repeats 0 to 3.
    #[inline]
    #[must_use]
    pub const fn mirrored(self, width: u8, height: u8, image: usize) -> Self {
        let x = if image & 1 == 0 { self.x } else { (width - 1).wrapping_sub(self.x) };
        let y = if image & 2 == 0 { self.y } else { (height - 1).wrapping_sub(self.y) };
        if image & 4 != 0 && width == height { Self::new(y, x) } else { Self::new(x, y) }
    }

    /// The cell that [`mirrored`](Self::mirrored) turns into this one.
    #[must_use]
    pub const fn unmirrored(self, width: u8, height: u8, image: usize) -> Self {
        self.mirrored(width, height, image & 4).mirrored(width, height, image & 3)
    }

    /// Reads cells written `x,y` and separated by white space, as in `4,4 3,3`.
    pub fn parse_list(text: &str) -> Result<Vec<Self>, ParseCellError> {
        let compact = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
        compact.split_whitespace().map(str::parse).collect()
    }
}

impl From<[u8; 2]> for Cell {
    fn from([x, y]: [u8; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Cell> for [u8; 2] {
    fn from(cell: Cell) -> Self {
        [cell.x, cell.y]
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// Text that is not a cell.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a cell: write the column and the row from 0, as in 4,3")]
pub struct ParseCellError(String);

impl FromStr for Cell {
    type Err = ParseCellError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let cell = || {
            let (x, y) = text.split_once(',')?;
            Some(Self::new(x.trim().parse().ok()?, y.trim().parse().ok()?))
        };
        cell().ok_or_else(|| ParseCellError(quoted(text)))
    }
}

/// How a game or a small board ended. In JSON it is the winner's number, or 0 for a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
pub enum Outcome {
    /// This player won.
    Win(Player),
    /// Nobody won.
    Draw,
}

impl Outcome {
    /// The winner, unless it is a draw.
    pub const fn winner(self) -> Option<Player> {
        match self {
            Self::Win(player) => Some(player),
            Self::Draw => None,
        }
    }
}

impl From<Outcome> for u8 {
    fn from(outcome: Outcome) -> Self {
        outcome.winner().map_or(0, Player::number)
    }
}

impl TryFrom<u8> for Outcome {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        match number {
            0 => Ok(Self::Draw),
            _ => Player::try_from(number).map(Self::Win).or(Err("a winner is 1, 2, or 0 for a draw")),
        }
    }
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// The winner made a line.
    Line,
    /// No move is left and nobody has won; in `ultimate-count`, both have as many boards.
    Full,
    /// No move is left and the winner has more small boards.
    Count,
    /// The game reached [`Variant::move_limit`](crate::Variant::move_limit).
    MoveLimit,
    /// The loser ran out of time.
    Timeout,
    /// The loser gave too many answers that were not legal moves.
    IllegalMoves,
    /// The loser left.
    Disconnect,
    /// The loser gave up.
    Resign,
    /// The game was cut short and has no result.
    Aborted,
}

impl Reason {
    /// The name used in records and messages, such as `illegal_moves`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Line => "line",
            Self::Full => "full",
            Self::Count => "count",
            Self::MoveLimit => "move_limit",
            Self::Timeout => "timeout",
            Self::IllegalMoves => "illegal_moves",
            Self::Disconnect => "disconnect",
            Self::Resign => "resign",
            Self::Aborted => "aborted",
        }
    }

    /// Whether the moves alone ended the game, with no forfeit or interruption.
    pub const fn is_on_the_board(self) -> bool {
        matches!(self, Self::Line | Self::Full | Self::Count | Self::MoveLimit)
    }

    /// Whether the loser was at fault: on time, by illegal moves or by leaving. Resigning is no fault.
    pub const fn is_fault(self) -> bool {
        matches!(self, Self::Timeout | Self::IllegalMoves | Self::Disconnect)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
