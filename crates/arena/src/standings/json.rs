//! What `--json` prints.

use ratings::{Decision, Sprt};
use serde::Serialize;

use super::{Results, Standing, Standings, Test};

/// Rounded, and never `-0`.
fn rounded(value: f64, places: i32) -> f64 {
    let scale = 10_f64.powi(places);
    (value * scale).round() / scale + 0.0
}

#[derive(Serialize)]
struct Summary<'a, R, L> {
    games: u64,
    distinct_games: u64,
    players: Vec<Player<'a, R>>,
    #[serde(flatten)]
    lead: L,
    verdict: String,
}

#[derive(Serialize)]
struct Player<'a, R> {
    name: &'a str,
    #[serde(flatten)]
    results: Results,
    faults: u64,
    #[serde(flatten)]
    rating: R,
}

#[derive(Serialize)]
struct Rated {
    rating: f64,
    rating_low: f64,
    rating_high: f64,
}

#[derive(Serialize)]
struct Lead {
    elo: f64,
    elo_low: f64,
    elo_high: f64,
    los: f64,
    pairs: [u64; 5],
    #[serde(skip_serializing_if = "Option::is_none")]
    sprt: Option<Tested>,
}

#[derive(Serialize)]
struct Tested {
    elo0: f64,
    elo1: f64,
    llr: f64,
    bound: f64,
    result: &'static str,
}

fn player<R>(standing: &Standing, rating: R) -> Player<'_, R> {
    Player { name: &standing.name, results: standing.results, faults: standing.faults, rating }
}

fn tested(Test { sprt, llr, decision }: Test) -> Tested {
    let result = match decision {
        Some(Decision::H0) => "H0",
        Some(Decision::H1) => "H1",
        None => "undecided",
    };
    Tested {
        elo0: sprt.elo0(),
        elo1: sprt.elo1(),
        llr: rounded(llr, 3),
        bound: rounded(Sprt::bound(), 3),
        result,
    }
}

impl Standings {
    fn summary<'a, R, L>(&self, players: Vec<Player<'a, R>>, lead: L) -> Summary<'a, R, L> {
        Summary {
            games: self.games,
            distinct_games: self.distinct_games,
            players,
            lead,
            verdict: self.verdict(),
        }
    }

    /// As `uttt tournament` and `uttt report` give them.
    pub fn as_tournament(&self) -> impl Serialize {
        let rated = self.players.iter().map(|standing| {
            let ratings::Rating { rating, low, high } = standing.rating;
            player(
                standing,
                Rated {
                    rating: rounded(rating, 2),
                    rating_low: rounded(low, 2),
                    rating_high: rounded(high, 2),
                },
            )
        });
        self.summary(rated.collect(), ())
    }

    /// As `uttt match` gives them, for the first two players entered.
    pub fn as_match(&self) -> impl Serialize {
        let places = [self.entered[0], self.entered[1]];
        let duel = self.duel(places[0], places[1]);
        let [elo, elo_low, elo_high] =
            [duel.estimate.elo, duel.estimate.low, duel.estimate.high].map(|elo| rounded(elo, 2));
        let (los, sprt) = (rounded(duel.estimate.los, 4), self.test.map(tested));
        let players = places.map(|place| player(&self.players[place], ()));
        self.summary(players.into(), Lead { elo, elo_low, elo_high, los, pairs: duel.pairs.0, sprt })
    }
}
