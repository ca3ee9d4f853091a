//! How often a verdict is wrong, in seeded simulations. With `--nocapture` they print the tables of
//! `docs/statistics.md`.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus as Rng};
use ratings::*;
use uttt_core::Wdl;

/// A kind of game, by what the first mover makes of it against an equal.
#[derive(Clone, Copy)]
struct Game {
    name: &'static str,
    wins: f64,
    losses: f64,
}

const GAMES: [Game; 5] = [
    Game { name: "No draws", wins: 0.5, losses: 0.5 },
    Game { name: "22% draws", wins: 0.41, losses: 0.37 },
    Game { name: "80% draws", wins: 0.12, losses: 0.08 },
    Game { name: "First mover wins 85%", wins: 0.85, losses: 0.15 },
    Game { name: "First mover wins 60%, loses 5%", wins: 0.6, losses: 0.05 },
];

fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

/// A player's chances to win and to lose a game, moving first and moving second.
struct Chances([(f64, f64); 2]);

impl Chances {
    /// Shifts the log-odds of `game` until the player's expected score is that of a lead of `elo`.
    fn new(game: Game, elo: f64) -> Self {
        let shifted = |chance: f64, shift: f64| logistic((chance / (1.0 - chance)).ln() + shift);
        let at = |shift: f64| {
            let sides = [(game.wins, game.losses), (game.losses, game.wins)];
            Self(sides.map(|(wins, losses)| (shifted(wins, shift), shifted(losses, -shift))))
        };
        let wanted = logistic(elo * std::f64::consts::LN_10 / 400.0);
        let mut range = -20.0..20.0;
        for _ in 0..50 {
            let shift = f64::midpoint(range.start, range.end);
            let score = 0.5 + at(shift).0.iter().map(|(wins, losses)| (wins - losses) / 4.0).sum::<f64>();
            *(if score < wanted { &mut range.start } else { &mut range.end }) = shift;
        }
        at(range.start)
    }

    fn half_points(&self, side: usize, rng: &mut Rng) -> usize {
        let (wins, losses) = self.0[side];
        let roll: f64 = rng.random();
        usize::from(roll < wins) + usize::from(roll < 1.0 - losses)
    }

    fn play_pair(&self, pairs: &mut Pairs, rng: &mut Rng) {
        pairs.0[self.half_points(0, rng) + self.half_points(1, rng)] += 1;
    }

    fn play(&self, games: u32, rng: &mut Rng) -> Pairs {
        let mut pairs = Pairs::default();
        (0..games / 2).for_each(|_| self.play_pair(&mut pairs, rng));
        pairs
    }
}

/// In how many of a hundred `runs` the `event` happens.
fn percent(runs: u32, mut event: impl FnMut(&mut Rng) -> bool) -> f64 {
    let mut rng = Rng::seed_from_u64(1);
    100.0 * (0..runs).filter(|_| event(&mut rng)).count() as f64 / f64::from(runs)
}

fn print_row(title: &str, rates: &[f64]) {
    println!("| {title} |{}", rates.iter().map(|rate| format!(" {rate:.1} |")).collect::<String>());
}

#[test]
fn equal_players_get_a_verdict_at_most_5_times_in_100_and_200_elo_is_found() {
    for game in GAMES {
        let equal = Chances::new(game, 0.0);
        let rate = |games| percent(20_000, |rng| Estimate::of_pairs(equal.play(games, rng)).is_decisive());
        let worst = (2..=100).step_by(2).map(rate).fold(0.0, f64::max);
        let ahead = Chances::new(game, 200.0);
        let power = percent(20_000, |rng| Estimate::of_pairs(ahead.play(100, rng)).low > 0.0);
        let rates = [rate(10), rate(20), rate(100), worst, rate(1000)];
        print_row(game.name, &[&rates[..], &[power]].concat());
        assert!(rates.iter().all(|&rate| rate <= 5.0) && power >= 95.0, "{}", game.name);
    }
}

#[test]
fn so_do_equal_players_in_games_that_belong_to_no_pair() {
    for game in GAMES {
        let equal = Chances::new(game, 0.0);
        for games in 1..=60 {
            let rate = percent(10_000, |rng| {
                let mut results = [0; 3];
                (0..games).for_each(|_| results[equal.half_points(rng.random_range(0..2), rng)] += 1);
                let results = Wdl { wins: results[2], draws: results[1], losses: results[0] };
                Estimate::with_repeats(Trials::independent(results.into()), Trial::Game).is_decisive()
            });
            assert!(rate <= 5.0, "{rate}% in {games} games: {}", game.name);
        }
    }
}

#[test]
fn the_interval_holds_any_true_lead() {
    for (game, elo) in GAMES.into_iter().flat_map(|game| [50.0, 200.0, 500.0].map(|elo| (game, elo))) {
        let chances = Chances::new(game, elo);
        for games in [4, 10, 20, 100] {
            let held = percent(10_000, |rng| {
                let estimate = Estimate::of_pairs(chances.play(games, rng));
                (estimate.low..estimate.high).contains(&elo)
            });
            assert!(held >= 95.0, "{held}% of {elo} Elo in {games} games: {}", game.name);
        }
    }
}

/// Whether a tournament calls its leader stronger than the runner-up.
fn names_a_leader(players: usize, pairings: &[(usize, usize, Chances)], games: u32, rng: &mut Rng) -> bool {
    let play = |(a, b, chances): &(usize, usize, Chances)| {
        let pairs = chances.play(games, rng);
        Pairing { a: *a, b: *b, trials: Trials::independent(pairs) }
    };
    let tallies: Vec<Pairing> = pairings.iter().map(play).collect();
    let ratings = bradley_terry(players, &tallies, Trial::Pair);
    let mut ranking: Vec<usize> = (0..players).collect();
    ranking.sort_by(|&a, &b| ratings[b].rating.total_cmp(&ratings[a].rating));
    let met = |a, b| tallies.iter().find(|tally| (tally.a, tally.b) == (a, b)).map(|tally| tally.trials.all);
    let direct = met(ranking[0], ranking[1]).or(met(ranking[1], ranking[0]).map(Pairs::reversed));
    Lead::of(ratings[ranking[0]], ratings[ranking[1]], &Estimate::of_pairs(direct.unwrap_or_default()))
        .is_some()
}

#[test]
fn a_tournament_names_one_of_equal_leaders_at_most_5_times_in_100() {
    let fields: [(&str, &[f64], bool); 4] = [
        ("3 equal players", &[0.0; 3], false),
        ("8 equal players", &[0.0; 8], false),
        ("2 equal players, 400 Elo above 2 others", &[400.0, 400.0, 0.0, 0.0], false),
        ("A gauntlet of 6 equal players", &[0.0; 6], true),
    ];
    for (name, strengths, is_gauntlet) in fields {
        let players = strengths.len();
        let rate = |game: Game, games: u32| {
            let meetings = (0..players).flat_map(|b| (0..b).map(move |a| (a, b)));
            let pairings: Vec<_> = meetings
                .filter(|&(a, _)| a == 0 || !is_gauntlet)
                .map(|(a, b)| (a, b, Chances::new(game, strengths[a] - strengths[b])))
                .collect();
            percent(4000, |rng| names_a_leader(players, &pairings, games, rng))
        };
        let worst = [2, 4, 10, 20, 100]
            .map(|games| GAMES.map(|game| rate(game, games)).into_iter().fold(0.0, f64::max));
        print_row(name, &worst);
        assert!(worst.iter().all(|&rate| rate <= 5.0), "{name}");
    }
}

#[test]
fn a_sequential_test_errs_at_most_5_times_in_100() {
    for (hypotheses, runs) in [("0,50", 10_000), ("0,100", 10_000), ("0,200", 10_000), ("-100,100", 10_000)] {
        let sprt: Sprt = hypotheses.parse().unwrap();
        let rate = |game: Game, elo: f64, wrong: Decision| {
            let chances = Chances::new(game, elo);
            let mut decisions = std::collections::HashMap::new();
            percent(runs, |rng| {
                let mut pairs = Pairs::default();
                loop {
                    chances.play_pair(&mut pairs, rng);
                    if let Some(decision) = *decisions.entry(pairs.0).or_insert_with(|| sprt.decide(pairs)) {
                        return decision == wrong;
                    }
                }
            })
        };
        let worst = [(sprt.elo0(), Decision::H1), (sprt.elo1(), Decision::H0)]
            .map(|(elo, wrong)| GAMES.map(|game| rate(game, elo, wrong)).into_iter().fold(0.0, f64::max));
        print_row(hypotheses, &worst);
        assert!(worst.iter().all(|&rate| rate <= 5.0), "{hypotheses}");
    }
}

/// The levels of `ultimate`.
const LADDER: [f64; 8] = [0.0, 310.0, 610.0, 920.0, 1250.0, 1530.0, 1790.0, 2060.0];

/// Plays a pair at a time against the nearest rung, as `uttt rate` does. Returns the games too.
fn place(game: Game, truth: f64, rng: &mut Rng) -> (Placement, f64) {
    let mut rungs = LADDER.map(|rating| Rung { rating, ..Rung::default() });
    let chances = LADDER.map(|rating| Chances::new(game, truth - rating));
    loop {
        let placement = Placement::new(rungs.to_vec());
        if placement.is_settled(300.0) {
            return (placement, rungs.iter().map(|rung| rung.games).sum());
        }
        let next = placement.nearest_rung();
        rungs[next].points +=
            (chances[next].half_points(0, rng) + chances[next].half_points(1, rng)) as f64 / 2.0;
        rungs[next].games += 2.0;
    }
}

#[test]
fn a_rating_against_the_levels_covers_the_truth_in_few_games() {
    const RUNS: u32 = 2000;
    for game in [GAMES[0], GAMES[1], GAMES[3]] {
        let mut games = Vec::new();
        let covered = percent(RUNS, |rng| {
            let truth = rng.random_range(LADDER[0]..LADDER[7]);
            let (placement, played) = place(game, truth, rng);
            let Rating { low, high, .. } = placement.rating();
            assert!(high - low < 300.0 || placement.off_ladder().is_some());
            games.push(played);
            (low..=high).contains(&truth)
        });
        let mean = games.iter().sum::<f64>() / f64::from(RUNS);
        print_row(game.name, &[covered, mean, games.into_iter().fold(0.0, f64::max)]);
        // A true 95% shows as 94% or more in 49 of 50 such simulations.
        assert!(covered >= 94.0 && mean < 32.0, "{}", game.name);
    }
}

#[test]
fn a_player_far_past_an_end_of_the_levels_is_said_to_be_so() {
    for (truth, end) in [(-500.0, OffLadder::Below), (2560.0, OffLadder::Above)] {
        let said = percent(200, |rng| place(GAMES[1], truth, rng).0.off_ladder() == Some(end));
        assert!(said >= 99.0, "{said}% at {truth}");
    }
}
