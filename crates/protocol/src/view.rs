//! A position as the messages spell it out, so that no client needs the rules.

use std::fmt::Write;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uttt_core::{Board, Cell, Game, NotationError, Outcome, Player, Position, Variant};

/// What the next action does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// It marks a cell.
    #[default]
    Move,
    /// It picks the opponent's board by its centre cell, in `ultimate-sender`.
    Send,
}

impl Phase {
    fn is_move(&self) -> bool {
        *self == Self::Move
    }
}

/// The fields that describe a position to a player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct View {
    /// Who acts next.
    #[schemars(with = "u8")]
    pub current_turn: Player,
    /// `board[y][x]` is 0 for an empty cell, or a player's number.
    pub board: Vec<Vec<u8>>,
    /// `macro_board[row][col]` is 0 (open), 1, 2 or 3 (drawn). Null where the variant has no small boards.
    pub macro_board: Option<[[u8; 3]; 3]>,
    /// The forced board as `[row, col]`, the other way round from an action. Null for a free move.
    pub active_macro: Option<[u8; 2]>,
    /// The legal actions as `[x, y]`, by `y` and then by `x`.
    #[serde(default)]
    #[schemars(with = "Vec<[u8; 2]>")]
    pub valid_actions: Vec<Cell>,
    /// The game being played.
    #[serde(default)]
    #[schemars(with = "String")]
    pub variant: Variant,
    /// The action that led here.
    #[schemars(with = "Option<[u8; 2]>")]
    pub last_move: Option<Cell>,
    /// `"send"` during an `ultimate-sender` pick, and otherwise left out.
    #[serde(default, skip_serializing_if = "Phase::is_move")]
    pub phase: Phase,
    /// In `odds-evens`, `numbers[y][x]` is the number on a square, or 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub numbers: Option<[[u32; 3]; 3]>,
}

fn row_and_column(board: Board) -> [u8; 2] {
    [board.row(), board.column()]
}

pub(crate) fn board_of(position: &Position) -> Vec<Vec<u8>> {
    fn rows(game: &impl Game) -> Vec<Vec<u8>> {
        let variant = game.variant();
        let row =
            |y| (0..variant.width()).map(|x| game.mark(Cell::new(x, y)).map_or(0, Player::number)).collect();
        (0..variant.height()).map(row).collect()
    }
    position.as_ultimate().map_or_else(|| rows(position), rows)
}

pub(crate) fn macro_board_of(position: &Position) -> Option<[[u8; 3]; 3]> {
    let game = position.as_ultimate()?;
    Some([0, 3, 6].map(|row| {
        [0, 1, 2].map(|column| match game.board_outcome(Board::ALL[row + column]) {
            None => 0,
            Some(Outcome::Win(player)) => player.number(),
            Some(Outcome::Draw) => 3,
        })
    }))
}

pub(crate) fn numbers_of(position: &Position) -> Option<[[u32; 3]; 3]> {
    let game = position.as_odds_evens()?;
    Some([0, 1, 2].map(|y| [0, 1, 2].map(|x| game.number(Cell::new(x, y)).unwrap_or(0))))
}

impl View {
    /// Describes `position`, which `last_move` led to.
    pub fn new(position: &Position, last_move: Option<Cell>) -> Self {
        let (active_macro, phase) = match position {
            Position::Ultimate(game) if game.is_picking() => (None, Phase::Send),
            Position::Ultimate(game) => (game.forced_board().map(row_and_column), Phase::Move),
            Position::Grid(_) | Position::OddsEvens(_) => (None, Phase::Move),
        };
        Self {
            current_turn: position.to_move(),
            board: board_of(position),
            macro_board: macro_board_of(position),
            active_macro,
            valid_actions: position.moves().collect(),
            variant: position.variant(),
            last_move,
            phase,
            numbers: numbers_of(position),
        }
    }

    /// The position described. The plain fields are enough for `ultimate`.
    pub fn to_position(&self) -> Result<Position, NotationError> {
        let mut notation = String::with_capacity(96);
        for (y, row) in self.board.iter().enumerate() {
            notation.push_str(if y == 0 { "" } else { "/" });
            match self.numbers.as_ref().and_then(|numbers| numbers.get(y)) {
                Some(row) => {
                    notation += &row.map(|n| if n == 0 { ".".into() } else { n.to_string() }).join(",")
                }
                None => {
                    notation.extend(row.iter().map(|mark| ['.', 'X', 'O', '?'][usize::from(*mark).min(3)]))
                }
            }
        }
        // Writing to a string cannot fail.
        let _ = match (self.phase, self.active_macro.map(|board| board.map(u32::from))) {
            (Phase::Send, _) => write!(notation, ";{};?", self.current_turn),
            (Phase::Move, Some([row, column])) => {
                write!(notation, ";{};{}", self.current_turn, row * 3 + column + 1)
            }
            (Phase::Move, None) => write!(notation, ";{}", self.current_turn),
        };
        Position::parse(self.variant, &notation)
    }
}

/// A [`View`] with everything else that drawing the position takes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Snapshot {
    /// What a player is told.
    #[serde(flatten)]
    pub view: View,
    /// The position's notation.
    #[serde(default)]
    pub position: String,
    /// For each of `valid_actions`, the board it sends the opponent to as `[row, col]`. Null where that
    /// is a free move or a pick, or the game ends. Empty where the variant has no small boards.
    #[serde(default)]
    pub sends_to: Vec<Option<[u8; 2]>>,
    /// In `odds-evens`, the square whose number vanishes after the next move.
    #[schemars(with = "Option<[u8; 2]>")]
    pub vanishing: Option<Cell>,
    /// 1, 2, or 0 for a draw, once the game is over.
    #[schemars(with = "Option<u8>")]
    pub winner: Option<Outcome>,
    /// The winning line from end to end. On the ultimate variants it joins the centres of three small boards.
    #[schemars(with = "Option<Vec<[u8; 2]>>")]
    pub line: Option<Vec<Cell>>,
}

pub(crate) fn line_of(position: &Position) -> Option<Vec<Cell>> {
    Some(position.line()).filter(|line| !line.is_empty())
}

impl Snapshot {
    /// Describes `position`, which `last_move` led to.
    pub fn new(position: &Position, last_move: Option<Cell>) -> Self {
        let (sends_to, vanishing) = match position {
            Position::Ultimate(game) => {
                let target = |cell| game.after(cell).forced_board().map(row_and_column);
                (game.moves().map(target).collect(), None)
            }
            Position::Grid(_) => (Vec::new(), None),
            Position::OddsEvens(game) => (Vec::new(), game.vanishing()),
        };
        Self {
            view: View::new(position, last_move),
            position: position.to_string(),
            sends_to,
            vanishing,
            winner: position.outcome(),
            line: line_of(position),
        }
    }

    /// Takes the moves away, for a position in which nobody may play now.
    pub fn freeze(&mut self) {
        self.view.valid_actions.clear();
        self.sends_to.clear();
    }
}
