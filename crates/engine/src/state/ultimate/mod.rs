//! The ultimate variants for a search.

pub(crate) mod evaluation;
pub(crate) mod moves;
pub(crate) mod patterns;
pub(crate) mod playout;

use moves::{boards, playable, winning_move};
use patterns::{PATTERNS, Pattern, Patterns, UNWINNABLE};
use uttt_core::{Board, Cell, Game, Outcome, Player, Ultimate, Variant};

use super::traits::{MAX_EVALUATION, MoveFilter, NEVER, ScoredMove, SearchState};
use crate::{
    bitboard::{self, LINES},
    rng::{Rng, splitmix64},
};

#[derive(Clone)]
pub(crate) struct UltimateState {
    game: Ultimate,
    patterns: &'static Patterns,
    boards: [&'static Pattern; 9],
    /// The sum of the boards' keys, each times its board's own odd number.
    boards_key: u64,
}

pub(crate) static BOARD_FACTORS: [u64; 9] = {
    let mut factors = [0; 9];
    let mut board = 0;
    while board < 9 {
        factors[board] = splitmix64(board as u64) | 1;
        board += 1;
    }
    factors
};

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

    pub(crate) fn vacant_cells(&self) -> u16 {
        self.boards.iter().map(|board| bitboard::count(board.vacant) as u16).sum()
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

impl SearchState for UltimateState {
    type Game = Ultimate;
    type Undo = (Ultimate, Board, &'static Pattern);

    const IS_CHEAP_TO_COPY: bool = true;

    #[inline]
    fn game(&self) -> &Ultimate {
        &self.game
    }

    #[inline(always)]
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
        splitmix64(self.boards_key ^ splitmix64(rest))
    }

    #[inline]
    fn evaluate(&self) -> i32 {
        let weights = evaluation::weights(self.game.variant());
        let sum: f32 = evaluation::compute_features(&self.game, &self.boards)
            .iter()
            .zip(weights)
            .map(|(feature, weight)| feature * weight)
            .sum();
        (sum as i32).clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }

    #[inline]
    fn winning_move(&self) -> Option<Cell> {
        winning_move(&self.game)
    }

    #[inline]
    fn moves(&self, filter: MoveFilter, out: &mut Vec<ScoredMove>) {
        let me = self.game.to_move();
        let them = self.game.to_move().opponent();
        let deciding = bitboard::completions(self.game.won_boards(them));
        for board in boards(self.playable()) {
            if self.game.is_picking() {
                if filter != MoveFilter::Noisy {
                    out.push(ScoredMove {
                        cell: board.centre(),
                        score: -self.sending_cost(board.index(), deciding),
                    });
                }
                continue;
            }
            let pattern = self.boards[board.index()];
            let takes = pattern.threats[me.index()];
            let blocks = pattern.threats[them.index()];
            let marks = self.game.marks(me, board);
            for &index in bitboard::squares(if filter == MoveFilter::Noisy { takes } else { pattern.vacant })
            {
                let bit = 1 << index;
                let threatens = bitboard::completions(marks | bit) & pattern.vacant & !bit & !takes != 0;
                let gain = if takes & bit != 0 {
                    3500
                } else {
                    1000 * (i32::from(blocks & bit != 0) + i32::from(threatens))
                };
                out.push(ScoredMove {
                    cell: board.cell(index),
                    score: gain - self.sending_cost(index.into(), deciding),
                });
            }
        }
    }

    fn max_plies_left(&self) -> u16 {
        let marks = self.vacant_cells();
        if self.game.variant() == Variant::UltimateSender { 2 * marks + 1 } else { marks }
    }

    #[inline]
    fn min_plies_to_win(&self, player: Player) -> u16 {
        let needs = self.boards.map(|board| board.needs[player.index()]);
        let mut marks =
            LINES.iter().map(|&[a, b, c]| needs[a] + needs[b] + needs[c]).fold(UNWINNABLE, u8::min);
        let mut plies = (2 * u16::from(marks)).saturating_sub(u16::from(self.game.to_move() == player));
        if self.game.variant() == Variant::UltimateCount {
            let winnable_boards = needs.iter().filter(|&&needs| needs < UNWINNABLE).count();
            if winnable_boards > bitboard::count(self.game.won_boards(player.opponent())) {
                // A win on count must wait for every board to close.
                marks = 0;
                plies = plies.min(bitboard::count(!self.game.closed_boards()) as u16);
            }
        }
        if marks < UNWINNABLE { plies } else { NEVER }
    }

    #[inline]
    fn proof_score(&self, attacker: Player) -> i32 {
        let sign = if self.game.to_move() == attacker { 1.0 } else { -1.0 };
        let choices: usize =
            boards(self.playable()).map(|board| bitboard::count(self.boards[board.index()].vacant)).sum();
        let own = evaluation::expected_lines(&self.boards, attacker).sqrt();
        (sign * (self.evaluate() as f32 + 200.0 * (choices as f32).sqrt()) + 1000.0 * own) as i32
    }

    fn is_endgame(&self) -> bool {
        self.vacant_cells() <= 40
    }

    fn rollout(&self, rng: &mut Rng) -> Outcome {
        playout::playout::<true>(&self.game, rng)
    }
}

/// Every position of some seeded random games, but for their ends.
#[cfg(test)]
pub(crate) fn random_positions(variant: uttt_core::Variant, games: usize) -> Vec<Ultimate> {
    let start = *uttt_core::Position::new(variant, Player::X).as_ultimate().unwrap();
    let mut rng = Rng::new(1);
    let mut next =
        |game: &Ultimate| Some(game.after(rng.pick(game.moves())?)).filter(|next| next.outcome().is_none());
    (0..games).flat_map(|_| std::iter::successors(Some(start), &mut next).collect::<Vec<_>>()).collect()
}
