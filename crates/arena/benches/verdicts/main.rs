//! How often a verdict has the wrong sign, in real games between bots that repeat themselves.
//!
//! Each pairing plays from openings, for its true lead, and then a match from the empty board, for the verdict.
//! `cargo bench -p arena --bench verdicts -- FOLDER` keeps the records of those matches there.

mod bots;

use std::{env, fs, path::Path};

use bots::{Bot, Noise};
use engine::Openings;
use ratings::{Decision, Estimate, Pairs};
use rayon::prelude::*;
use records::{Evidence, PlayedGame};
use uttt_core::{Game, Player, Position, Record, Schedule, Scoresheet, Seats, StableRng, Variant};

const VARIANT: Variant = Variant::UltimateCount;
const NAMES: [&str; 2] = ["a", "b"];
const PAIRINGS_OF_A_KIND: u64 = 100;
const PAIRS_FROM_OPENINGS: u64 = 300;
const PAIRS_IN_A_MATCH: u64 = 50;
const PAIRS_IN_A_TEST: u64 = 250;

/// The two bots' noise in each kind of pairing.
const KINDS: [[Noise; 2]; 8] = [
    [Noise::None, Noise::None],
    [Noise::WhenLost, Noise::WhenLost],
    [Noise::Slips, Noise::None],
    [Noise::Slips, Noise::Slips],
    [Noise::Clock, Noise::Clock],
    [Noise::Ties, Noise::None],
    [Noise::Ties, Noise::Ties],
    [Noise::Free, Noise::Free],
];

/// What is true of a pairing, and who was called stronger by its match and by its sequential test.
struct Trial {
    truth: Estimate,
    verdicts: [Option<bool>; 2],
}

/// Both games from `opening`. The first bot begins the first.
fn play_pair(bots: [Bot; 2], opening: &Scoresheet, rng: &mut StableRng) -> [Record; 2] {
    [0, 1].map(|leg| {
        let mut sheet = opening.clone();
        while sheet.result().is_none() {
            let bot = bots[sheet.position().to_move().index() ^ leg];
            sheet.play(bot.choose(sheet.position(), rng)).expect("a bot's move is legal");
        }
        Record::new(String::new(), Seats::from_fn(|seat| NAMES[seat.index() ^ leg].into()), &sheet)
    })
}

fn true_lead(bots: [Bot; 2], openings: &[Scoresheet], rng: &mut StableRng) -> Estimate {
    let mut pairs = Pairs::default();
    for opening in openings {
        let games = play_pair(bots, opening, rng);
        let results = games.iter().zip(Player::BOTH).filter_map(|(game, seat)| game.result_for(seat));
        pairs.0[results.map(|result| result.half_points()).sum::<usize>()] += 1;
    }
    Estimate::of_pairs(pairs)
}

/// The lines of a `games.jsonl`, from the empty board.
fn sequential_test(bots: [Bot; 2], rng: &mut StableRng) -> Vec<String> {
    let empty = Scoresheet::new(Position::new(VARIANT, Player::X));
    let games = (0..PAIRS_IN_A_TEST).flat_map(|_| play_pair(bots, &empty, rng));
    let line = |(number, mut record): (u64, Record)| {
        record.id = number.to_string();
        record.opening_plies = Some(0);
        record.schedule = Some(Schedule { pair: number / 2, leg: (number % 2) as u8, ..Schedule::default() });
        let evidence = Evidence { sprt: Some("0,50".into()), ..Evidence::default() };
        serde_json::to_string(&PlayedGame { record, evidence, sheet: empty.clone() }).expect("plain data")
    };
    (0..).zip(games).map(line).collect()
}

fn trial(noise: [Noise; 2], seed: u64, openings: &[Scoresheet], folder: &Path) -> Trial {
    let rng = &mut StableRng::new(seed);
    let bots = noise.map(|noise| Bot {
        depth: 1 + rng.below(4) as u32,
        weights: [60, 50, 40, 6, 4, 3].map(|most| rng.below(most + 1) as i32),
        noise,
    });
    let truth = true_lead(bots, openings, rng);
    let games = sequential_test(bots, rng);
    let report = |pairs: u64| {
        let file =
            folder.join(format!("{:?}-{:?}-{seed}-{:+.0}-{pairs}.jsonl", noise[0], noise[1], truth.elo));
        fs::write(&file, games[..2 * pairs as usize].join("\n")).expect("the folder can be written");
        arena::report(&[file], None).expect("the records are sound")
    };
    let played = report(PAIRS_IN_A_MATCH);
    let lead = played.lead(played.entered[0], played.entered[1]);
    let decision = report(PAIRS_IN_A_TEST).test.and_then(|test| test.decision);
    // H0 says that the lead is below 50, which is no claim about its sign unless the lead is above that.
    let tested = decision.filter(|&it| it == Decision::H1 || !(0.0..50.0).contains(&truth.elo));
    Trial {
        truth,
        verdicts: [lead.is_decisive().then_some(lead.elo > 0.0), tested.map(|it| it == Decision::H1)],
    }
}

fn print_row(title: &str, trials: &[&Trial]) {
    let count = |kind: usize| {
        let verdicts =
            || trials.iter().filter_map(|trial| Some(trial.verdicts[kind]? == (trial.truth.elo > 0.0)));
        format!("{:>8} {:>5}", verdicts().count(), verdicts().filter(|is_right| !is_right).count())
    };
    let large = || trials.iter().filter(|trial| trial.truth.elo.abs() >= 200.0);
    let found = large().filter(|trial| trial.verdicts[0] == Some(trial.truth.elo > 0.0)).count();
    println!("{title:<22} {:>8} {} {} {found:>10} of {}", trials.len(), count(0), count(1), large().count());
}

fn main() {
    let scratch = tempfile::tempdir().expect("a temporary folder");
    let kept = env::args().skip(1).find(|word| !word.starts_with('-'));
    let folder = kept.as_ref().map_or(scratch.path(), Path::new);
    let mut openings = Openings::new(VARIANT, 4, 1).expect("there are openings");
    let openings: Vec<_> = (0..PAIRS_FROM_OPENINGS).map(|round| openings.get(round)).collect();

    println!("Noise of the two bots  Pairings Verdicts Wrong    SPRTs Wrong  Leads of 200 found");
    let mut repeating = Vec::new();
    for (kind, noise) in (0..).zip(KINDS) {
        let seeds = (kind * PAIRINGS_OF_A_KIND..(kind + 1) * PAIRINGS_OF_A_KIND).into_par_iter();
        let mut trials: Vec<_> = seeds.map(|seed| trial(noise, seed, &openings, folder)).collect();
        // Only where the openings show who is stronger can a verdict be called wrong.
        trials.retain(|trial| trial.truth.is_decisive());
        print_row(&format!("{:?}, {:?}", noise[0], noise[1]), &trials.iter().collect::<Vec<_>>());
        repeating.extend(trials.into_iter().filter(|_| noise[0] != Noise::Free));
    }
    print_row("All but Free", &repeating.iter().collect::<Vec<_>>());
}
