//! Plays each built-in player against the next, in one process, and prints the scores.
//!
//! `cargo run --release -p engine --example duel -- ultimate 200 random minimax:ms=20`
//!
//! Each opening of random moves (four in the ultimate variants, none elsewhere) is played from both sides.

use std::{
    collections::HashSet,
    error::Error,
    time::{Duration, Instant},
};

use engine::{Budget, Limits, Spec};
use uttt_core::{Game, Player, Position, Scoresheet, Variant};

fn duel(variant: Variant, games: u64, specs: [&Spec; 2]) -> Result<(), Box<dyn Error>> {
    let mut wins = [0_u32; 2];
    let mut slowest = [Duration::ZERO; 2];
    let mut distinct = HashSet::new();
    for game in 0..games {
        let build = |spec: &Spec, seed| spec.build(variant, seed, Limits::default());
        let mut opener = build(&"random".parse()?, u64::MAX - game / 2)?;
        let mut bots = [build(specs[0], 2 * game)?, build(specs[1], 2 * game + 1)?];
        let mut sheet = Scoresheet::new(Position::new(variant, Player::BOTH[game as usize % 2]));
        while sheet.result().is_none() {
            let side = sheet.position().to_move().index();
            let bot =
                if variant.is_ultimate() && sheet.moves().len() < 4 { &mut opener } else { &mut bots[side] };
            let start = Instant::now();
            let cell = bot.choose(sheet.position(), &Budget::default()).ok_or("no move")?;
            slowest[side] = slowest[side].max(start.elapsed());
            sheet.play(cell)?;
        }
        if let Some(winner) = sheet.result().and_then(|(outcome, _)| outcome.winner()) {
            wins[winner.index()] += 1;
        }
        distinct.insert((game % 2, sheet.moves().to_vec()));
    }
    let [lost, won] = wins;
    let drawn = games - u64::from(won + lost);
    let score = (f64::from(won) + drawn as f64 / 2.0) / games as f64;
    println!(
        "{} against {}: +{won} ={drawn} -{lost}, {:.1}%, {:+.0} Elo; {} distinct games; slowest move {:.1?}",
        specs[1],
        specs[0],
        100.0 * score,
        400.0 * (score / (1.0 - score)).log10(),
        distinct.len(),
        slowest[1],
    );
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [variant, games, specs @ ..] = &args[..] else {
        return Err("usage: duel VARIANT GAMES SPEC SPEC...".into());
    };
    let specs = specs.iter().map(|spec| spec.parse()).collect::<Result<Vec<Spec>, _>>()?;
    specs.windows(2).try_for_each(|pair| duel(variant.parse()?, games.parse()?, [&pair[0], &pair[1]]))
}
