//! `ways`: one move deep, by the change in each side's ways to win.

use std::cmp::Reverse;

use uttt_core::{Board, Cell, Game, Player, Position, Ultimate};

use crate::{
    Bot, Budget, bitboard,
    state::{SearchState, grid::GridState},
};

/// What a move changes. Slot `n` counts the lines that have no enemy mark and need `n` more marks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ways {
    /// The change in the mover's lines.
    pub win: Vec<i32>,
    /// The change in the opponent's lines.
    pub lose: Vec<i32>,
}

impl Ways {
    /// The change from `before` to `after`, each of which counts a player's lines by the marks still needed.
    fn between<A: AsRef<[i32]>>(
        me: Player,
        before: impl Fn(Player) -> A,
        after: impl Fn(Player) -> A,
    ) -> Self {
        let change =
            |player| after(player).as_ref().iter().zip(before(player).as_ref()).map(|(a, b)| a - b).collect();
        Self { win: change(me), lose: change(me.opponent()) }
    }
}

/// A move as `ways` sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MoveWays {
    /// The move.
    pub cell: Cell,
    /// In lines of cells. In the ultimate variants, those of the small board played in.
    pub cells: Ways,
    /// In lines of small boards, in the ultimate variants. These count first.
    pub boards: Option<Ways>,
}

impl MoveWays {
    /// Sorts the best move first: slot by slot, fewer ways to lose and then more ways to win.
    fn order(&self) -> Vec<(i32, Reverse<i32>)> {
        let slots = self.boards.iter().chain([&self.cells]).flat_map(|ways| ways.lose.iter().zip(&ways.win));
        slots.map(|(&lose, &win)| (lose, Reverse(win))).collect()
    }
}

/// Every legal move as `ways` sees it, by `y` and then by `x`.
pub fn ways(position: &Position) -> Vec<MoveWays> {
    let me = position.to_move();
    let flat = |cell, cells| MoveWays { cell, cells, boards: None };
    match position {
        Position::Ultimate(game) => game.moves().map(|cell| ultimate_ways(game, cell)).collect(),
        Position::Grid(game) => {
            let before = GridState::new(*game);
            let mut state = before.clone();
            let change = |after: &mut GridState| {
                Ways::between(me, |player| before.ways(player), |player| after.ways(player))
            };
            game.moves().map(|cell| flat(cell, state.with_move(cell, change))).collect()
        }
        Position::OddsEvens(_) => {
            let slots = |game: Position| {
                move |player: Player| {
                    bitboard::ways(bitboard::marks(&game, player), bitboard::marks(&game, player.opponent()))
                }
            };
            position
                .moves()
                .map(|cell| flat(cell, Ways::between(me, slots(*position), slots(position.after(cell)))))
                .collect()
        }
    }
}

fn ultimate_ways(before: &Ultimate, cell: Cell) -> MoveWays {
    let me = before.to_move();
    let after = before.after(cell);
    let board = Board::containing(cell);
    let cells = |game: Ultimate| {
        move |player: Player| bitboard::ways(game.marks(player, board), game.marks(player.opponent(), board))
    };
    let boards = |game: Ultimate| {
        move |player| bitboard::ways(game.won_boards(player), game.closed_boards() & !game.won_boards(player))
    };
    MoveWays {
        cell,
        cells: Ways::between(me, cells(*before), cells(after)),
        boards: Some(Ways::between(me, boards(*before), boards(after))),
    }
}

pub(crate) struct WaysPlayer;

impl Bot for WaysPlayer {
    fn choose(&mut self, position: &Position, _: &Budget) -> Option<Cell> {
        ways(position).into_iter().min_by_key(MoveWays::order).map(|best| best.cell)
    }
}
