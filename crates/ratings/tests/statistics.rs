//! Known values, degenerate results, and whether the intervals hold what they promise.

use proptest::{prelude::*, test_runner::RngSeed};
use ratings::*;
use uttt_core::Wdl;

fn two_places(value: f64) -> String {
    format!("{value:.2}")
}

/// A seeded stream of numbers from 0 to 1.
fn rng(mut state: u64) -> impl FnMut() -> f64 {
    move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 11) as f64 / (1_u64 << 53) as f64
    }
}

fn expected(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

/// Fastchess gives a normal interval, which ours approaches from above.
#[test]
fn fastchess_values() {
    for (estimate, elo, error) in [
        (
            Estimate::with_repeats(
                Trials::independent(Wdl { wins: 136, draws: 111, losses: 96 }.into()),
                Trial::Game,
            ),
            "40.70",
            30.43,
        ),
        (Estimate::of_pairs(Pairs([34, 54, 63, 64, 75])), "55.58", 27.65),
        (Estimate::of_pairs(Pairs([332, 433, 498, 333, 334])), "-8.64", 10.33),
    ] {
        assert_eq!(two_places(estimate.elo), elo);
        assert!((1.0..1.04).contains(&(estimate.error() / error)), "{estimate:?}");
    }

    let sprt = "0.5,2.5".parse::<Sprt>().unwrap();
    let pairs = Pairs([223, 9863, 21279, 10037, 246]);
    assert_eq!(two_places(sprt.llr(pairs)), "-3.07");
    assert_eq!(format!("{:.3}", Sprt::bound()), "2.944");
    assert_eq!(sprt.decide(pairs), Some(Decision::H0));
}

#[test]
fn the_games_said_to_be_needed_are_the_fewest_that_decide() {
    let few = Estimate::of_pairs(Pairs([2, 1, 3, 1, 3]));
    let many = Estimate::of_pairs(Pairs([20, 10, 30, 10, 30]));
    assert!(!few.is_decisive() && !many.is_decisive());
    assert_eq!(many.trials_to_show(many.elo).div_ceil(10), 23);
    assert!(Estimate::of_pairs(Pairs([2, 1, 3, 1, 3].map(|count| count * 23))).is_decisive());
    assert!(!Estimate::of_pairs(Pairs([2, 1, 3, 1, 3].map(|count| count * 21))).is_decisive());
}

#[test]
fn a_clean_sweep_has_the_interval_of_as_many_coin_flips() {
    let sweep = Estimate::of_pairs(Pairs([0, 0, 0, 0, 5]));
    assert_eq!(two_places(expected(sweep.elo) * 6.0), "5.50");
    // Wilson's interval for 10 heads in 10, with the continuity correction, starts at 0.6555.
    assert_eq!(format!("{:.4}", expected(sweep.low)), "0.6555");
    assert!(sweep.is_decisive() && sweep.open_ended);
}

#[test]
fn all_draws_leave_room_for_a_small_lead() {
    let draws = Estimate::of_pairs(Pairs([0, 0, 50, 0, 0]));
    assert_eq!((draws.elo, draws.los, draws.high.round()), (0.0, 0.5, 13.0));
}

#[test]
fn repeats_are_no_evidence() {
    let all = Pairs([0, 0, 0, 0, 50]);
    let distinct = Pairs([0, 0, 0, 0, 1]);
    assert_eq!(Estimate::with_repeats(Trials { all, distinct }, Trial::Pair), Estimate::of_pairs(distinct));
    let rated = bradley_terry(2, &[Pairing { a: 0, b: 1, trials: Trials { all, distinct } }], Trial::Pair);
    assert!(rated[0].low < 0.0 && rated[0].rating > 0.0, "{rated:?}");
}

#[test]
fn bad_hypotheses_are_refused() {
    for text in ["", "5", "5,0", "1,1", "0,nan", "0,inf", "0,1,2"] {
        assert_eq!(text.parse::<Sprt>(), Err(SprtError), "{text}");
    }
}

#[test]
fn groups_are_the_players_that_games_connect() {
    assert_eq!(groups(6, [(4, 1), (3, 0), (5, 4), (1, 4)]), [vec![0, 3], vec![1, 4, 5], vec![2]]);
}

#[test]
fn rating_intervals_hold_the_truth_95_times_in_100() {
    let truth = [-200.0, -60.0, 0.0, 20.0, 90.0, 150.0];
    let mut roll = rng(2);
    let mut held = 0;
    for _ in 0..300 {
        let mut tallies = Vec::new();
        for (a, b) in (0..6).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let mut tally = Wdl::default();
            for _ in 0..40 {
                match roll() - expected(truth[a] - truth[b]) {
                    ..-0.1 => tally.wins += 1,
                    ..0.1 => tally.draws += 1,
                    _ => tally.losses += 1,
                }
            }
            tallies.push(Pairing::of_games(a, b, tally));
        }
        let ratings = bradley_terry(6, &tallies, Trial::Game);
        held += ratings.iter().zip(truth).filter(|(r, elo)| (r.low..r.high).contains(elo)).count();
    }
    assert!((1675..1750).contains(&held), "{held} of 1800");
}

#[test]
fn two_ratings_agree_with_the_match_estimate() {
    let pairs = Pairs([34, 54, 63, 64, 75]);
    let rated = bradley_terry(2, &[Pairing { a: 0, b: 1, trials: Trials::independent(pairs) }], Trial::Pair);
    assert!((rated[0].rating - rated[1].rating - 55.58).abs() < 0.1, "{rated:?}");
    assert!((rated[0].high - rated[0].low - 27.65).abs() < 0.1, "{rated:?}");
}

#[test]
fn thousands_of_sparse_players_keep_their_order() {
    let tally = |a: usize| Pairing::of_games(a, a + 1, Wdl { wins: 90, draws: 0, losses: 10 });
    let ratings =
        bradley_terry(5000, &(0..4999).filter(|a| a % 5 != 4).map(tally).collect::<Vec<_>>(), Trial::Game);
    for group in ratings.chunks(5) {
        assert!(group.is_sorted_by(|a, b| a.rating > b.rating + 300.0), "{group:?}");
        // Nothing says how one group compares with another.
        assert!(group.iter().all(|rated| rated.high - rated.low > 400.0), "{group:?}");
    }
}

fn count() -> impl Strategy<Value = u64> {
    prop_oneof![Just(0), 0..4_u64, 0..1_000_000_u64]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn estimates_are_finite_ordered_and_symmetric(counts in prop::array::uniform5(count()), repeats in 1..50_u64) {
        let distinct = Pairs(counts);
        let mut all = Pairs(counts);
        all.0[3] *= repeats;
        let estimate = Estimate::with_repeats(Trials { all, distinct }, Trial::Pair);
        prop_assert!(estimate.error().is_finite() && estimate.low < estimate.elo && estimate.elo < estimate.high);
        prop_assert_eq!(estimate.is_decisive(), (estimate.los - 0.5).abs() > 0.475);
        prop_assert!(distinct.count() >= 5 || !estimate.is_decisive());
        let mirrored = Estimate::with_repeats(Trials { all, distinct }.reversed(), Trial::Pair);
        prop_assert!((estimate.low + mirrored.high).abs() < 1e-3);
        prop_assert!("-5,10".parse::<Sprt>().unwrap().llr(all).is_finite());
    }

    #[test]
    fn ratings_are_finite_centred_and_blind_to_order(
        results in prop::collection::vec((0..9_usize, 0..9_usize, count(), count(), count()), 0..20),
    ) {
        let tallies = results.iter().map(|&(a, b, wins, draws, losses)| Pairing::of_games(a, b, Wdl { wins, draws, losses }));
        let ratings = bradley_terry(8, &tallies.clone().collect::<Vec<_>>(), Trial::Game);
        prop_assert!(ratings.iter().all(|r| r.low < r.rating && r.rating < r.high && r.high - r.low < 1e5));
        prop_assert!(ratings.iter().map(|r| r.rating).sum::<f64>().abs() < 1e-6);
        let turned = tallies.rev().map(|t| Pairing { a: t.b, b: t.a, trials: t.trials.reversed() });
        prop_assert_eq!(ratings, bradley_terry(8, &turned.collect::<Vec<_>>(), Trial::Game));
    }
}
