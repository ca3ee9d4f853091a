//! What `--json` prints.

use std::ops::Range;

use ratings::{Decision, Sprt};
use serde::Serialize;
use serde_json::json;
use uttt_core::{Wdl, text::rounded};

use super::{
    table::{Participant, SprtStatus, Standings},
    verdict::verdict,
};

#[derive(Serialize)]
struct SummaryJson<'a, R, L> {
    games: u64,
    distinct_games: u64,
    players: Vec<PlayerJson<'a, R>>,
    #[serde(flatten)]
    comparison: L,
    verdict: String,
}

#[derive(Serialize)]
struct PlayerJson<'a, R> {
    name: &'a str,
    digest: Option<&'a str>,
    #[serde(flatten)]
    results: Wdl,
    faults: u64,
    broken: bool,
    cpu_s: Option<f64>,
    cpu_off_turn_s: Option<f64>,
    peak_mb: Option<f64>,
    #[serde(flatten)]
    rating: R,
}

#[derive(Serialize)]
struct RatingJson {
    rank: Option<usize>,
    rating: Option<f64>,
    rating_low: Option<f64>,
    rating_high: Option<f64>,
}

#[derive(Serialize)]
struct LeadJson {
    elo: f64,
    elo_low: f64,
    elo_high: f64,
    los: f64,
    pairs: [u64; 5],
    #[serde(skip_serializing_if = "Option::is_none")]
    sprt: Option<SprtJson>,
}

#[derive(Serialize)]
struct SprtJson {
    elo0: f64,
    elo1: f64,
    llr: f64,
    bound: f64,
    result: &'static str,
}

fn player<R>(standing: &Participant, rating: R) -> PlayerJson<'_, R> {
    PlayerJson {
        name: &standing.name,
        digest: standing.details.digest.as_deref(),
        results: standing.results,
        faults: standing.details.faults,
        broken: standing.details.is_broken,
        cpu_s: standing.details.usage.map(|usage| rounded(usage.cpu_s(), 3)),
        cpu_off_turn_s: standing.details.usage.map(|usage| rounded(usage.cpu_off_turn_s(), 3)),
        peak_mb: standing.details.usage.map(|usage| rounded(usage.peak_mb(), 1)),
        rating,
    }
}

fn sprt_json(SprtStatus { sprt, llr, decision }: SprtStatus) -> SprtJson {
    let result = match decision {
        Some(Decision::H0) => "H0",
        Some(Decision::H1) => "H1",
        None => "undecided",
    };
    SprtJson {
        elo0: sprt.elo0(),
        elo1: sprt.elo1(),
        llr: rounded(llr, 3),
        bound: rounded(Sprt::bound(), 3),
        result,
    }
}

fn summary<'a, R, L>(
    standings: &Standings,
    players: Vec<PlayerJson<'a, R>>,
    comparison: L,
) -> SummaryJson<'a, R, L> {
    SummaryJson {
        games: standings.games,
        distinct_games: standings.distinct_games,
        players,
        comparison,
        verdict: verdict(standings),
    }
}

/// The standings as `uttt tournament` and `uttt report` give them.
pub fn tournament_json(standings: &Standings) -> impl Serialize {
    let rated = standings.players.iter().map(|standing| {
        let ratings::Rating { rating, low, high } = standing.rating;
        let [rating, rating_low, rating_high] =
            [rating, low, high].map(|elo| standing.rated().map(|_| rounded(elo, 2)));
        player(standing, RatingJson { rank: standing.rank, rating, rating_low, rating_high })
    });
    let names = |places: &Range<usize>| -> Vec<&str> {
        standings.players[places.clone()].iter().map(|player| player.name.as_str()).collect()
    };
    let groups: Vec<_> = standings.groups.iter().map(names).collect();
    summary(
        standings,
        rated.collect(),
        json!({ "groups": groups, "level_scale": standings.is_on_level_scale }),
    )
}

/// The standings as `uttt match` gives them, for the first two players entered.
pub fn match_json(standings: &Standings) -> impl Serialize {
    let places = [standings.entered[0], standings.entered[1]];
    let lead = standings.lead(places[0], places[1]);
    let [elo, elo_low, elo_high] = [lead.elo, lead.low, lead.high].map(|elo| rounded(elo, 2));
    let los = rounded(lead.los, 4);
    let pairs = standings.distinct_pairs(places[0], places[1]).0;
    let sprt = standings.test.map(sprt_json);
    let players = places.map(|place| player(&standings.players[place], ()));
    summary(standings, players.into(), LeadJson { elo, elo_low, elo_high, los, pairs, sprt })
}
