//! The rules of the ultimate variants, on bitboards.

use crate::{
    Board, Cell, Game, IllegalMove, Outcome, Player, Variant,
    bitboard::{self, FULL},
    cell_set::CellSet81,
    game::check_move,
    illegal::IllegalMoveKind,
};

/// A position of `ultimate`, `ultimate-count` or `ultimate-sender`.
///
/// The methods that return a `u16` give nine bits in reading order, bit 0 at the top left, ready to
/// index a table of 512 entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ultimate {
    pub(super) marks: [[u16; 9]; 2],
    pub(super) won: [u16; 2],
    pub(super) closed: u16,
    /// Set only while `next` is `Mark`. It is a field of its own so that a playout's common case needs no jump table.
    pub(super) forced: Option<Board>,
    pub(super) next: Next,
    pub(super) side: Player,
    pub(super) rule: Rule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Next {
    Mark,
    Pick,
    Over(Outcome),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Rule {
    Plain,
    Count,
    Sender,
}

/// Moves a small board's nine bits to its place among the 81.
#[inline]
fn to_full_board(board: Board, mask: u16) -> u128 {
    let mask = u32::from(mask);
    let rows = mask & 0o7 | (mask & 0o70) << 6 | (mask & 0o700) << 12;
    u128::from(rows) << (27 * board.row() + 3 * board.column())
}

impl Ultimate {
    pub(crate) fn new(rule: Rule, starter: Player) -> Self {
        Self {
            marks: [[0; 9]; 2],
            won: [0; 2],
            closed: 0,
            forced: None,
            next: Next::Mark,
            side: starter,
            rule,
        }
    }

    /// The board that must be played in, or `None` for a free move, a pick or a finished game.
    #[inline]
    pub fn forced_board(&self) -> Option<Board> {
        self.forced
    }

    /// Whether the next action picks the opponent's board, in `ultimate-sender`.
    #[inline]
    pub fn is_picking(&self) -> bool {
        self.next == Next::Pick
    }

    /// How a small board ended, or `None` while it is open.
    pub fn board_outcome(&self, board: Board) -> Option<Outcome> {
        let bit = 1 << board.index();
        let winner = Player::BOTH.into_iter().find(|player| self.won_boards(*player) & bit != 0);
        (self.closed & bit != 0).then(|| winner.map_or(Outcome::Draw, Outcome::Win))
    }

    /// The cells of `board` that `player` has marked.
    #[inline]
    pub fn marks(&self, player: Player, board: Board) -> u16 {
        self.marks[player.index()][board.index()]
    }

    /// The boards that `player` has won.
    #[inline]
    pub fn won_boards(&self, player: Player) -> u16 {
        self.won[player.index()]
    }

    /// The boards that are won or full.
    #[inline]
    pub fn closed_boards(&self) -> u16 {
        self.closed
    }

    /// As [`Game::play_unchecked`], for a search that holds its moves as a board and a cell of it. The cell is
    /// named by the board that it sends to, which has the same index.
    ///
    /// ```
    /// use uttt_core::{Board, Cell, Game, Player, Position, Variant};
    ///
    /// let start = *Position::new(Variant::Ultimate, Player::X).as_ultimate().unwrap();
    /// let mut game = start;
    /// game.play_in_unchecked(Board::ALL[2], Board::ALL[1]);
    /// assert_eq!(game, start.after(Cell::new(7, 0)));
    /// ```
    #[inline]
    pub fn play_in_unchecked(&mut self, board: Board, target: Board) {
        let mover = self.side;
        self.side = mover.opponent();
        if self.next == Next::Pick {
            self.next = Next::Mark;
            self.forced = Some(board);
            return;
        }
        self.marks[mover.index()][board.index()] |= 1 << target.index();
        if self.close_if_decided(board, mover)
            && let Some(outcome) = self.game_outcome(mover)
        {
            self.next = Next::Over(outcome);
            self.forced = None;
            return;
        }
        self.forced = (!self.is_closed(target)).then_some(target);
        if self.rule == Rule::Sender && self.forced.is_none() {
            self.next = Next::Pick;
            self.side = mover;
        }
    }

    #[inline]
    fn vacant(&self, board: Board) -> u16 {
        FULL & !(self.marks(Player::X, board) | self.marks(Player::O, board))
    }

    #[inline]
    pub(super) fn is_closed(&self, board: Board) -> bool {
        self.closed & 1 << board.index() != 0
    }

    #[inline]
    pub(crate) fn move_bits(&self) -> u128 {
        let open = bitboard::squares(FULL & !self.closed).map(|index| Board::ALL[usize::from(index)]);
        match (self.next, self.forced) {
            (_, Some(board)) => to_full_board(board, self.vacant(board)),
            (Next::Mark, _) => open.fold(0, |bits, board| bits | to_full_board(board, self.vacant(board))),
            (Next::Pick, _) => open.fold(0, |bits, board| bits | to_full_board(board, 1 << 4)),
            (Next::Over(_), _) => 0,
        }
    }

    /// Closes `board` if `player`'s marks win or fill it, and says whether they did.
    #[inline]
    pub(super) fn close_if_decided(&mut self, board: Board, player: Player) -> bool {
        let won = bitboard::has_line(self.marks(player, board));
        if !won && self.vacant(board) != 0 {
            return false;
        }
        self.won[player.index()] |= u16::from(won) << board.index();
        self.closed |= 1 << board.index();
        true
    }

    /// The result that the small boards give, where `mover` made the last mark.
    #[inline]
    pub(super) fn game_outcome(&self, mover: Player) -> Option<Outcome> {
        if bitboard::has_line(self.won_boards(mover)) {
            return Some(Outcome::Win(mover));
        }
        (self.closed == FULL).then(|| match self.won.map(u16::count_ones) {
            [x, o] if self.rule == Rule::Count && x > o => Outcome::Win(Player::X),
            [x, o] if self.rule == Rule::Count && o > x => Outcome::Win(Player::O),
            _ => Outcome::Draw,
        })
    }
}

impl Game for Ultimate {
    #[inline]
    fn variant(&self) -> Variant {
        match self.rule {
            Rule::Plain => Variant::Ultimate,
            Rule::Count => Variant::UltimateCount,
            Rule::Sender => Variant::UltimateSender,
        }
    }

    #[inline]
    fn to_move(&self) -> Player {
        self.side
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        match self.next {
            Next::Over(outcome) => Some(outcome),
            _ => None,
        }
    }

    #[inline]
    fn moves(&self) -> impl ExactSizeIterator<Item = Cell> + Clone + use<> {
        CellSet81(self.move_bits())
    }

    #[inline]
    fn mark(&self, cell: Cell) -> Option<Player> {
        let board = Board::containing(cell);
        let bit = 1 << Board::target_of(cell).index();
        let on_board = cell.x < 9 && cell.y < 9;
        Player::BOTH.into_iter().find(|player| on_board && self.marks(*player, board) & bit != 0)
    }

    fn line(&self) -> Vec<Cell> {
        self.won
            .into_iter()
            .flat_map(bitboard::line)
            .map(|index| Board::ALL[usize::from(index)].centre())
            .collect()
    }

    fn mirrored(&self, image: usize) -> Self {
        let mask = |mask| bitboard::mirrored(mask, image);
        let place = |board: Board| usize::from(bitboard::mirrored_square(board.index() as u8, image));
        let mut marks = [[0; 9]; 2];
        for player in Player::BOTH {
            for board in Board::ALL {
                marks[player.index()][place(board)] = mask(self.marks(player, board));
            }
        }
        let forced = self.forced.map(|board| Board::ALL[place(board)]);
        Self { marks, won: self.won.map(mask), closed: mask(self.closed), forced, ..*self }
    }

    fn check(&self, cell: Cell) -> Result<(), IllegalMove> {
        check_move(self, cell, |cell| {
            let board = Board::containing(cell);
            match self.forced {
                Some(forced) if forced != board => {
                    Some(IllegalMoveKind::WrongBoard { from: forced.cell(0), to: forced.cell(8) })
                }
                _ if self.is_closed(board) => Some(IllegalMoveKind::ClosedBoard),
                _ if self.is_picking() => (cell != board.centre()).then_some(IllegalMoveKind::NotAPick),
                _ => self.mark(cell).map(|_| IllegalMoveKind::Taken),
            }
        })
    }

    #[inline]
    fn play_unchecked(&mut self, cell: Cell) {
        self.play_in_unchecked(Board::containing(cell), Board::target_of(cell));
    }
}
