//! Notation for the ultimate variants. BOARD is 1-9, `-`, or `?` while SIDE has a board to pick.

use std::fmt;

use super::rules::{Next, Rule, Ultimate};
use crate::{
    Board, Game, NotationError, Player, bitboard,
    notation::{self, Fields, bail},
};

impl Ultimate {
    /// Fills this empty board from notation.
    pub(crate) fn parse(self, fields: &Fields<'_>) -> Result<Self, NotationError> {
        let mut game = self;
        let marks = fields.marks(game.variant())?;
        for &(cell, player) in &marks {
            game.marks[player.index()][Board::containing(cell).index()] |=
                1 << Board::target_of(cell).index();
        }
        for board in Board::ALL {
            let number = board.index() + 1;
            let sides = Player::BOTH.map(|player| game.marks(player, board));
            if sides.into_iter().all(bitboard::has_line) {
                bail!("both X and O have a line in board {number}, but a board closes at the first");
            }
            if sides.into_iter().any(bitboard::has_marks_after_win) {
                bail!("board {number} was played in after it was won");
            }
            for player in Player::BOTH {
                game.close_if_decided(board, player);
            }
        }

        // A player who picks has just marked, so the next mark is the other's.
        let picking = fields.board == "?";
        let other_if_picking = |player: Player| if picking { player.opponent() } else { player };
        let marker = notation::next_to_mark(
            &marks,
            fields.side.map(other_if_picking),
            fields.starter,
            game.won.map(bitboard::has_line),
        )?;
        if game.won.into_iter().any(bitboard::has_marks_after_win) {
            bail!("play went on after the game was won");
        }
        game.side = other_if_picking(marker);
        (game.next, game.forced) = match game.game_outcome(marker.opponent()) {
            Some(outcome) if fields.board.is_empty() => (Next::Over(outcome), None),
            Some(_) => bail!("the game is over, so no board is next: write - for the forced board"),
            None => game.next_from(fields.board)?,
        };
        Ok(game)
    }

    fn next_from(&self, text: &str) -> Result<(Next, Option<Board>), NotationError> {
        Ok(match text.as_bytes() {
            [] => (Next::Mark, None),
            [b'?'] if self.rule != Rule::Sender => bail!("only ultimate-sender has a board to pick (?)"),
            [b'?'] if self.closed == 0 => bail!("no board is closed, so there is no board to pick (?)"),
            [b'?'] => (Next::Pick, None),
            [digit @ b'1'..=b'9'] => match Board::ALL[usize::from(digit - b'1')] {
                board if self.is_closed(board) => {
                    bail!("the forced board {text} is closed: name an open one, or - for a free move")
                }
                board => (Next::Mark, Some(board)),
            },
            _ => bail!("the forced board must be 1-9, or - for a free move, not {text:?}"),
        })
    }
}

impl fmt::Display for Ultimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        notation::write_marks(self, f)?;
        match self.forced {
            Some(board) => write!(f, ";{}", board.index() + 1),
            None if self.is_picking() => f.write_str(";?"),
            None => f.write_str(";-"),
        }
    }
}
