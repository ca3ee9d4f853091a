//! Finding a puzzle in a game of self-play. Every search is bounded by nodes, so a seed always gives the same one.

use uttt_core::{Cell, Game, Position, Scoresheet, stable_hash};

use super::puzzle::{Puzzle, empty_sheet};
use crate::{Bot, Budget, Level, Limits, Scope, Value, solver::Solver};

/// Wins of this many moves and more count as one length.
pub const MAX_LENGTH_CLASS: usize = 8;

/// Who plays the games: strong enough for natural positions, and weak enough to leave wins in them.
const PLAYER: Level = Level::ALL[3];

/// With fewer moves to choose from at the start, guessing is too easy.
const MIN_CHOICES: usize = 4;

/// A proof may take no more nodes than this, so that the page's analysis finds it at once.
const MAX_NODES: u64 = 20_000;
const MEMORY_BYTES: usize = 4 << 20;

/// How often a level must solve a puzzle to give it its grade.
const TRIES: u64 = 3;

/// Plays the game that `seed` decides, and returns the longest puzzle in it whose length `is_wanted`.
pub fn mine_game(seed: u64, is_wanted: impl Fn(usize) -> bool) -> Option<Puzzle> {
    let mut sheet = self_play(seed);
    let mut prover = LineProver(Solver::new(MEMORY_BYTES));
    let mut longest: Option<Puzzle> = None;
    // From the end, for as long as the solver can tell. Any move that loses sets a puzzle, played or not.
    while sheet.undo().is_some()
        && let Some(moves) = prover.moves(sheet.position())
    {
        for (mistake, value) in moves {
            let Value::Loss { plies: Some(plies) } = value else { continue };
            let win_in = plies as usize / 2;
            let position = sheet.position().after(mistake);
            if position.moves().len() >= MIN_CHOICES
                && is_wanted(win_in)
                && longest.as_ref().is_none_or(|puzzle| puzzle.win_in() < win_in)
                && let Some(solution) = prover.only_win(&position)
            {
                let mut sheet = sheet.clone();
                sheet.play(mistake).expect("the solver's moves are legal");
                longest = Some(Puzzle { sheet, solution, grade: 0 });
            }
        }
    }
    longest.map(|puzzle| Puzzle { grade: grade(&puzzle), ..puzzle })
}

fn player(level: Level, seed: u64) -> Box<dyn Bot> {
    level.spec().build(Puzzle::VARIANT, seed, Limits::default()).expect("a level plays every variant")
}

fn self_play(seed: u64) -> Scoresheet {
    let mut bot = player(PLAYER, seed);
    let mut sheet = empty_sheet();
    while let Some(cell) = bot.choose(sheet.position(), &Budget::default()) {
        sheet.play(cell).expect("a level's moves are legal");
    }
    sheet
}

fn grade(puzzle: &Puzzle) -> u8 {
    let solves = |level: Level, attempt: u64| {
        let mut bot = player(level, stable_hash([puzzle.id()]).wrapping_add(attempt));
        puzzle.steps().all(|(position, cell)| bot.choose(&position, &Budget::default()) == Some(cell))
    };
    // Level 1 plays at random, so its successes mean nothing.
    let mut levels = (1..).zip(Level::ALL).skip(1);
    let weakest = levels.find(|&(_, level)| (0..TRIES).all(|attempt| solves(level, attempt)));
    weakest.map_or(Puzzle::MAX_GRADE, |(number, _)| number)
}

struct LineProver(Solver);

impl LineProver {
    /// The value of every move, if all are proven.
    fn moves(&mut self, position: &Position) -> Option<Vec<(Cell, Value)>> {
        let solution =
            self.0.solve_within(position, Scope::EveryMove, MAX_NODES, &Budget::default(), &mut |_| {});
        solution.moves.into_iter().map(|(cell, value)| Some((cell, value?))).collect()
    }

    /// A line to the end of the game in which the side to move always has exactly one winning move, and each
    /// reply is proven to hold out longest.
    fn only_win(&mut self, position: &Position) -> Option<Vec<Cell>> {
        let mut wins = self.moves(position)?;
        wins.retain(|(_, value)| matches!(value, Value::Win { .. }));
        let [(cell, Value::Win { plies: Some(plies) })] = wins[..] else { return None };
        if plies == 1 {
            return Some(vec![cell]);
        }
        let after = position.after(cell);
        let mut replies = self.moves(&after)?;
        replies.retain(|(_, value)| *value == Value::Loss { plies: Some(plies - 1) });
        replies
            .into_iter()
            .find_map(|(reply, _)| Some([vec![cell, reply], self.only_win(&after.after(reply))?].concat()))
    }
}
