//! Alpha-beta bots of the kind that contest players write, which repeat themselves more or less.

use uttt_core::{Board, Cell, Game, Outcome, Player, Position, StableRng, Ultimate};

const WIN: i32 = 10_000;

/// Why a bot does not always make the same move in a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Noise {
    None,
    /// It plays anything once it sees that it has lost.
    WhenLost,
    /// One move in 50 is random.
    Slips,
    /// One search in ten is a ply shorter, as under a clock.
    Clock,
    /// Of equal moves it takes the first in a shuffled list.
    Ties,
    /// A third of its moves are random.
    Free,
}

#[derive(Clone, Copy, Debug)]
pub struct Bot {
    pub depth: u32,
    /// What the centre, a corner and an edge are worth as a small board, and then as a cell.
    pub weights: [i32; 6],
    pub noise: Noise,
}

impl Bot {
    pub fn choose(&self, position: &Position, rng: &mut StableRng) -> Cell {
        let game = position.as_ultimate().expect("these bots play on nine boards");
        let mut moves: Vec<Cell> = game.moves().collect();
        let any = moves[rng.below(moves.len())];
        let mut depth = self.depth;
        match self.noise {
            Noise::Slips if rng.below(50) == 0 => return any,
            Noise::Free if rng.below(3) == 0 => return any,
            Noise::Clock if rng.below(10) == 0 => depth = (depth - 1).max(1),
            Noise::Ties => moves.sort_by_cached_key(|_| rng.below(usize::MAX)),
            _ => {}
        }
        let mut best = (-2 * WIN, any);
        for cell in moves {
            let value = -self.search(&game.after(cell), depth - 1, -2 * WIN, -best.0);
            if value > best.0 {
                best = (value, cell);
            }
        }
        if self.noise == Noise::WhenLost && best.0 == -WIN { any } else { best.1 }
    }

    fn search(&self, game: &Ultimate, depth: u32, mut alpha: i32, beta: i32) -> i32 {
        let side = game.to_move();
        match game.outcome() {
            Some(Outcome::Draw) => return 0,
            Some(Outcome::Win(winner)) => return if winner == side { WIN } else { -WIN },
            None if depth == 0 => return self.worth(game, side) - self.worth(game, side.opponent()),
            None => {}
        }
        for cell in game.moves() {
            alpha = alpha.max(-self.search(&game.after(cell), depth - 1, -beta, -alpha));
            if alpha >= beta {
                break;
            }
        }
        alpha
    }

    fn worth(&self, game: &Ultimate, side: Player) -> i32 {
        let weigh = |marks: u16, weights: &[i32]| -> i32 {
            [0o020, 0o505, 0o252]
                .iter()
                .zip(weights)
                .map(|(kind, weight)| (marks & kind).count_ones() as i32 * weight)
                .sum()
        };
        let open = Board::ALL.into_iter().filter(|&board| game.board_outcome(board).is_none());
        let cells: i32 = open.map(|board| weigh(game.marks(side, board), &self.weights[3..])).sum();
        weigh(game.won_boards(side), &self.weights[..3]) + cells
    }
}
