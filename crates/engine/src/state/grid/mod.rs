//! Grids for a search, by ways to win: the windows of K cells that hold no enemy mark.

mod geometry;

use std::sync::Arc;

use geometry::Geometry;
use uttt_core::{Cell, Game, Grid, Outcome, Player};

use super::traits::{MAX_EVALUATION, MoveFilter, NEVER, ScoredMove, SearchState};
use crate::rng::Rng;

const MAX_SIDE: usize = 19;

/// On a board with more cells, a search looks only near the marks.
const MAX_FULL_SEARCH_CELLS: usize = 36;

/// The value of a way to win, by the marks that it still needs.
const WAY_VALUES: [i32; MAX_SIDE + 1] = [4000, 700, 150, 30, 5, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1];

#[derive(Clone)]
pub(crate) struct GridState {
    game: Grid,
    geometry: Arc<Geometry>,
    /// Each player's marks in each window.
    counts: Vec<[u8; 2]>,
    /// Each player's ways to win, by the marks that they still need.
    ways: [[i32; MAX_SIDE + 1]; 2],
    /// The marked cells of each row, as bits.
    rows: [u32; MAX_SIDE],
    vacant: u16,
    /// The key of each mirror image.
    keys: [u64; 8],
}

impl GridState {
    pub(crate) fn new(game: Grid) -> Self {
        let geometry = Geometry::new(&game);
        let mut ways = [0; MAX_SIDE + 1];
        ways[usize::from(geometry.k)] = geometry.windows.len() as i32;
        let mut state = Self {
            game,
            counts: vec![[0; 2]; geometry.windows.len()],
            ways: [ways; 2],
            rows: [0; MAX_SIDE],
            vacant: geometry.area() as u16,
            keys: [geometry.key(); 8],
            geometry: Arc::new(geometry),
        };
        for cell in state.geometry.all_cells() {
            if let Some(player) = game.mark(cell) {
                state.toggle::<true>(player, cell);
            }
        }
        state
    }

    /// `player`'s ways to win that need 0, 1, … K more marks.
    #[inline]
    pub(crate) fn ways(&self, player: Player) -> &[i32] {
        &self.ways[player.index()][..=usize::from(self.geometry.k)]
    }

    /// Adds or removes a mark in everything but `game`.
    #[inline]
    fn toggle<const ADD: bool>(&mut self, player: Player, cell: Cell) {
        let me = player.index();
        let them = player.opponent().index();
        let k = self.geometry.k;
        let change = if ADD { 1 } else { -1 };
        for window in self.geometry.windows_through(cell) {
            let counts = &mut self.counts[window];
            let without = counts[me] - u8::from(!ADD);
            counts[me] = without + u8::from(ADD);
            if counts[them] == 0 {
                self.ways[me][usize::from(k - without)] -= change;
                self.ways[me][usize::from(k - without - 1)] += change;
            }
            if without == 0 {
                self.ways[them][usize::from(k - counts[them])] -= change;
            }
        }
        self.rows[usize::from(cell.y)] ^= 1 << cell.x;
        self.vacant = self.vacant.wrapping_add_signed(-change as i16);
        self.keys.iter_mut().zip(self.geometry.mark_keys(player, cell)).for_each(|(key, mark)| *key ^= mark);
    }

    /// A cell that completes a line of `player`'s.
    #[inline]
    fn completion(&self, player: Player) -> Option<Cell> {
        if self.ways(player)[1] == 0 {
            return None;
        }
        let mut wanted = [0; 2];
        wanted[player.index()] = self.geometry.k - 1;
        let window = self.geometry.windows[self.counts.iter().position(|counts| *counts == wanted)?];
        self.geometry.cells(window).find(|&cell| self.game.mark(cell).is_none())
    }

    /// The vacant cells of row `y` within two steps of a mark, as bits.
    fn near(&self, y: usize) -> u32 {
        let band = self.rows[y.saturating_sub(2)..MAX_SIDE.min(y + 3)].iter().fold(0, |band, row| band | row);
        (band | band << 1 | band << 2 | band >> 1 | band >> 2) & !self.rows[y]
    }

    /// Scores a mark on `cell` by the ways to win that it extends and blocks. It is 0 only if no way to win passes through the cell.
    #[inline]
    fn move_score(&self, cell: Cell) -> i32 {
        let me = self.game.to_move().index();
        let k = self.geometry.k;
        let value = |marks: u8| WAY_VALUES[usize::from(k - marks - 1)] + i32::from(marks);
        let gain = |window: usize| {
            let mine = self.counts[window][me];
            let theirs = self.counts[window][1 - me];
            5 * i32::from(theirs == 0) * value(mine) + 4 * i32::from(mine == 0) * value(theirs)
        };
        self.geometry.windows_through(cell).map(gain).sum()
    }

    /// Appends the cells among `row(y)` that lie in a way to win. An extra mark never hurts, so the others are no better.
    #[inline]
    fn live_moves(&self, row: impl Fn(usize) -> u32, out: &mut Vec<ScoredMove>) {
        for y in 0..self.geometry.height {
            let mut bits = row(y.into()) & ((1 << self.geometry.width) - 1);
            while bits != 0 {
                let cell = Cell::new(bits.trailing_zeros() as u8, y);
                bits &= bits - 1;
                out.extend(
                    Some(ScoredMove { cell, score: self.move_score(cell) }).filter(|scored| scored.score > 0),
                );
            }
        }
    }
}

impl SearchState for GridState {
    type Game = Grid;
    type Undo = (Grid, Cell);

    #[inline]
    fn game(&self) -> &Grid {
        &self.game
    }

    #[inline]
    fn play(&mut self, cell: Cell) -> Self::Undo {
        let before = self.game;
        self.toggle::<true>(before.to_move(), cell);
        self.game.play_unchecked(cell);
        (before, cell)
    }

    #[inline]
    fn undo(&mut self, (before, cell): Self::Undo) {
        self.game = before;
        self.toggle::<false>(before.to_move(), cell);
    }

    #[inline]
    fn key(&self) -> u64 {
        self.keys[0] ^ self.game.to_move().index() as u64
    }

    #[inline]
    fn symmetric_key(&self) -> u64 {
        crate::rng::splitmix64(
            self.keys.into_iter().fold(u64::MAX, u64::min) ^ self.game.to_move().index() as u64,
        )
    }

    #[inline]
    fn evaluate(&self) -> i32 {
        let value =
            |player| self.ways(player).iter().zip(WAY_VALUES).map(|(ways, value)| ways * value).sum::<i32>();
        let me = self.game.to_move();
        // The side to move gets to use its ways first.
        (value(me) - value(me.opponent()) * 3 / 4).clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }

    #[inline]
    fn winning_move(&self) -> Option<Cell> {
        self.completion(self.game.to_move())
    }

    fn moves(&self, filter: MoveFilter, out: &mut Vec<ScoredMove>) {
        if let Some(cell) = self.winning_move().or_else(|| self.completion(self.game.to_move().opponent())) {
            return out.push(ScoredMove { cell, score: 0 });
        }
        if filter == MoveFilter::Noisy {
            return;
        }
        let before = out.len();
        if filter == MoveFilter::Near && self.is_large() {
            if usize::from(self.vacant) == self.geometry.area() {
                return out.push(ScoredMove {
                    cell: Cell::new(self.geometry.width / 2, self.geometry.height / 2),
                    score: 0,
                });
            }
            self.live_moves(|y| self.near(y), out);
        }
        if out.len() == before {
            self.live_moves(|y| !self.rows[y], out);
        }
        if out.len() == before {
            out.extend(self.game.moves().next().map(|cell| ScoredMove { cell, score: 0 }));
        }
    }

    fn is_large(&self) -> bool {
        self.geometry.area() > MAX_FULL_SEARCH_CELLS
    }

    #[inline]
    fn is_threatened(&self) -> bool {
        self.ways(self.game.to_move().opponent())[1] > 0
    }

    fn max_plies_left(&self) -> u16 {
        self.vacant
    }

    #[inline]
    fn min_plies_to_win(&self, player: Player) -> u16 {
        let ways = self.ways(player);
        let moves_first = self.game.to_move() == player;
        // Erdős and Selfridge: a blocker who is to move stops every line if the sum of 2^-needed is under 1,
        // and under 1/2 if the other side is to move.
        let potential: i64 = ways.iter().fold(0, |sum, &ways| 2 * sum + i64::from(ways));
        if potential << u32::from(moves_first) < 1 << self.geometry.k {
            return NEVER;
        }
        let marks = ways.iter().position(|&ways| ways > 0).unwrap_or(0) as u16;
        let plies = (2 * marks).saturating_sub(moves_first.into());
        if plies > self.vacant { NEVER } else { plies }
    }

    fn is_endgame(&self) -> bool {
        self.vacant <= 25
    }

    fn rollout(&self, rng: &mut Rng) -> Outcome {
        playout(self.game, rng)
    }
}

/// The result of uniformly random moves.
pub(crate) fn playout(mut game: Grid, rng: &mut Rng) -> Outcome {
    let mut vacant: Vec<Cell> = game.moves().collect();
    loop {
        if let Some(outcome) = game.outcome() {
            return outcome;
        }
        game.play_unchecked(vacant.swap_remove(rng.below(vacant.len())));
    }
}
