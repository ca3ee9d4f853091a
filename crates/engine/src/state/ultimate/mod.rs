//! The ultimate variants for a search.

pub(crate) mod evaluation;
mod patterns;
pub(crate) mod playout;

use patterns::{HOPELESS, PATTERNS, Pattern, Patterns};
use uttt_core::{Board, Cell, Game, Outcome, Player, Ultimate, Variant};

use super::{Breadth, MOST_EVALUATION, NEVER, Ranked, State};
use crate::{
    dice::{Dice, mix},
    three::{self, FULL, LINES},
};

#[derive(Clone)]
pub(crate) struct UltimateState {
    game: Ultimate,
    patterns: &'static Patterns,
    boards: [&'static Pattern; 9],
    /// The sum of the boards' keys, each times its board's own odd number.
    boards_key: u64,
}

static BOARD_FACTORS: [u64; 9] = {
    let (mut factors, mut board) = ([0; 9], 0);
    while board < 9 {
        factors[board] = mix(board as u64) | 1;
        board += 1;
    }
    factors
};

pub(crate) fn boards(set: u16) -> impl ExactSizeIterator<Item = Board> {
    three::squares(set).iter().map(|&index| Board::ALL[usize::from(index)])
}

/// The boards that the next action may be in.
#[inline]
pub(crate) fn playable(game: &Ultimate) -> u16 {
    game.forced_board().map_or(FULL & !game.closed_boards(), |board| 1 << board.index())
}

#[inline]
pub(crate) fn vacant(game: &Ultimate, board: Board) -> u16 {
    FULL & !(game.marks(Player::X, board) | game.marks(Player::O, board))
}

#[inline]
pub(crate) fn winning_move(game: &Ultimate) -> Option<Cell> {
    let me = game.to_move();
    let deciding = three::completions(game.won_boards(me)) & playable(game);
    if deciding == 0 || game.is_picking() {
        return None;
    }
    boards(deciding).find_map(|board| {
        let cells = three::completions(game.marks(me, board)) & vacant(game, board);
        three::squares(cells).first().map(|&index| board.cell(index))
    })
}

impl UltimateState {
    pub(crate) fn new(game: Ultimate) -> Self {
        let patterns: &Patterns = &PATTERNS;
        let mut state = Self { game, patterns, boards: [patterns.get([0, 0]); 9], boards_key: 0 };
        Board::ALL.into_iter().for_each(|board| state.refresh(board));
        state
    }

    #[inline]
    fn refresh(&mut self, board: Board) {
        self.set(board, self.patterns.get(Player::BOTH.map(|player| self.game.marks(player, board))));
    }

    #[inline]
    fn set(&mut self, board: Board, pattern: &'static Pattern) {
        let change = pattern.key.wrapping_sub(self.boards[board.index()].key);
        self.boards_key = self.boards_key.wrapping_add(change.wrapping_mul(BOARD_FACTORS[board.index()]));
        self.boards[board.index()] = pattern;
    }

    #[inline]
    fn playable(&self) -> u16 {
        playable(&self.game)
    }

    fn vacant_cells(&self) -> u16 {
        self.boards.iter().map(|board| three::count(board.vacant) as u16).sum()
    }

    /// What it costs the side to move to send the opponent to each board.
    #[inline]
    fn sending_cost(&self, target: usize, deciding: u16) -> i32 {
        let pattern = self.boards[target];
        if pattern.vacant == 0 {
            if self.game.variant() == Variant::UltimateSender { -1000 } else { 3000 }
        } else if pattern.threats[self.game.to_move().opponent().index()] == 0 {
            0
        } else if deciding & 1 << target != 0 {
            100_000
        } else {
            2500
        }
    }
}

impl State for UltimateState {
    type Game = Ultimate;
    type Undo = (Ultimate, Board, &'static Pattern);

    #[inline]
    fn game(&self) -> &Ultimate {
        &self.game
    }

    #[inline]
    fn play(&mut self, cell: Cell) -> Self::Undo {
        let board = Board::containing(cell);
        let undo = (self.game, board, self.boards[board.index()]);
        self.game.play_unchecked(cell);
        self.refresh(board);
        undo
    }

    #[inline]
    fn undo(&mut self, (game, board, pattern): Self::Undo) {
        self.game = game;
        self.set(board, pattern);
    }

    #[inline]
    fn key(&self) -> u64 {
        let variant = self.game.variant();
        let flags = [
            self.game.to_move() == Player::O,
            self.game.is_picking(),
            variant == Variant::UltimateCount,
            variant == Variant::UltimateSender,
        ];
        let rest =
            flags.into_iter().fold(u64::from(self.playable()), |rest, flag| rest << 1 | u64::from(flag));
        mix(self.boards_key ^ mix(rest))
    }

    #[inline]
    fn evaluate(&self) -> i32 {
        let weights = evaluation::weights(self.game.variant());
        let sum: f32 = self.features().iter().zip(weights).map(|(feature, weight)| feature * weight).sum();
        (sum as i32).clamp(-MOST_EVALUATION, MOST_EVALUATION)
    }

    #[inline]
    fn winning_move(&self) -> Option<Cell> {
        winning_move(&self.game)
    }

    #[inline]
    fn moves(&self, breadth: Breadth, out: &mut Vec<Ranked>) {
        let (me, them) = (self.game.to_move(), self.game.to_move().opponent());
        let deciding = three::completions(self.game.won_boards(them));
        for board in boards(self.playable()) {
            if self.game.is_picking() {
                if breadth != Breadth::Noisy {
                    out.push(Ranked {
                        cell: board.centre(),
                        rank: -self.sending_cost(board.index(), deciding),
                    });
                }
                continue;
            }
            let pattern = self.boards[board.index()];
            let (takes, blocks) = (pattern.threats[me.index()], pattern.threats[them.index()]);
            let marks = self.game.marks(me, board);
            for &index in three::squares(if breadth == Breadth::Noisy { takes } else { pattern.vacant }) {
                let bit = 1 << index;
                let threatens = three::completions(marks | bit) & pattern.vacant & !bit & !takes != 0;
                let gain = if takes & bit != 0 {
                    3500
                } else {
                    1000 * (i32::from(blocks & bit != 0) + i32::from(threatens))
                };
                out.push(Ranked {
                    cell: board.cell(index),
                    rank: gain - self.sending_cost(index.into(), deciding),
                });
            }
        }
    }

    fn plies_left(&self) -> u16 {
        let marks = self.vacant_cells();
        if self.game.variant() == Variant::UltimateSender { 2 * marks + 1 } else { marks }
    }

    #[inline]
    fn soonest_win(&self, player: Player) -> u16 {
        let needs = self.boards.map(|board| board.needs[player.index()]);
        let mut marks = LINES.iter().map(|&[a, b, c]| needs[a] + needs[b] + needs[c]).fold(HOPELESS, u8::min);
        let mut plies = (2 * u16::from(marks)).saturating_sub(u16::from(self.game.to_move() == player));
        if self.game.variant() == Variant::UltimateCount {
            let within_reach = needs.iter().filter(|&&needs| needs < HOPELESS).count();
            if within_reach > three::count(self.game.won_boards(player.opponent())) {
                // A win on count must wait for every board to close.
                (marks, plies) = (0, plies.min(three::count(!self.game.closed_boards()) as u16));
            }
        }
        if marks < HOPELESS { plies } else { NEVER }
    }

    #[inline]
    fn promise(&self, attacker: Player) -> i32 {
        let sign = if self.game.to_move() == attacker { 1.0 } else { -1.0 };
        let choices: usize =
            boards(self.playable()).map(|board| three::count(self.boards[board.index()].vacant)).sum();
        let own = self.expected_lines(attacker).sqrt();
        (sign * (self.evaluate() as f32 + 200.0 * (choices as f32).sqrt()) + 1000.0 * own) as i32
    }

    fn is_ending(&self) -> bool {
        self.vacant_cells() <= 40
    }

    fn rollout(&self, dice: &mut Dice) -> Outcome {
        playout::playout::<true>(&mut { self.game }, dice)
    }
}
