//! `uttt puzzles`.

use std::{
    collections::HashSet,
    io::{self, Write},
};

use engine::puzzles::{MAX_LENGTH_CLASS, Puzzle, mine_game, write_puzzles};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use uttt_core::stable_hash;

/// The games that are mined at once. It is fixed, so that the set does not depend on the cores.
const BATCH_GAMES: u64 = 128;

#[derive(clap::Args)]
pub struct Args {
    /// How many puzzles of each length
    #[arg(long, value_name = "N", default_value_t = 150, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    each: u32,
    /// The longest win, in the winner's moves; 8 stands for 8 or more
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u8).range(1..=8))]
    longest: u8,
    /// Decides the games
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} puzzles, from {msg} games")?;
        let bar = ProgressBar::new(u64::from(self.each) * u64::from(self.longest)).with_style(style);
        let class = |win_in: usize| win_in.min(MAX_LENGTH_CLASS) - 1;
        let mut lacking = [0; MAX_LENGTH_CLASS];
        lacking[..self.longest.into()].fill(self.each);
        let mut ids = HashSet::new();
        let mut puzzles: Vec<Puzzle> = Vec::new();
        let mut games = 0;
        while lacking.iter().any(|&count| count > 0) {
            let mine = |game: u64| {
                let seed = stable_hash([self.seed.to_le_bytes(), game.to_le_bytes()]);
                mine_game(seed, |win_in| lacking[class(win_in)] > 0)
            };
            let found: Vec<Puzzle> = (games..games + BATCH_GAMES).into_par_iter().filter_map(mine).collect();
            games += BATCH_GAMES;
            for puzzle in found {
                let lacking = &mut lacking[class(puzzle.win_in())];
                if *lacking > 0 && ids.insert(puzzle.id()) {
                    *lacking -= 1;
                    puzzles.push(puzzle);
                }
            }
            bar.set_position(puzzles.len() as u64);
            bar.set_message(games.to_string());
        }
        bar.finish_and_clear();
        puzzles.sort_by_key(|puzzle| (puzzle.win_in(), puzzle.grade()));
        io::stdout().write_all(write_puzzles(&puzzles).as_bytes())?;
        Ok(writeln!(io::stderr(), "{} puzzles from {games} games", puzzles.len())?)
    }
}
