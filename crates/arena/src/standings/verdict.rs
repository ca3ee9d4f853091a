//! The standings in one sentence, which claims no more than the games show.

use ratings::{Decision, Estimate, Sprt};

use super::table::{SprtStatus, Standings};
use crate::text::{pluralize, signed};

/// A lead smaller than this is not worth the games that it would take to show.
const MIN_LEAD: f64 = 10.0;

fn interval(estimate: &Estimate) -> String {
    match (estimate.open_ended, estimate.is_decisive()) {
        (false, _) => format!("95% interval {} to {}", signed(estimate.low), signed(estimate.high)),
        (true, true) if estimate.elo > 0.0 => format!("95% interval {} or more", signed(estimate.low)),
        (true, true) => format!("95% interval {} or less", signed(estimate.high)),
        (true, false) => "on too little evidence for an interval".into(),
    }
}

/// What to say in place of a number of games, where most of those played were repeats.
fn too_many_repeats(games: u64, distinct: u64) -> String {
    let distinct = pluralize(distinct, "distinct game");
    format!("the {games} games hold only {distinct}, so it would take more varied openings, not more games")
}

/// Rounds an estimated number of games up to two digits.
fn round_up(games: u64) -> u64 {
    let step = 10_u64.pow(games.max(10).ilog10() - 1).max(2);
    games.max(2).div_ceil(step).saturating_mul(step)
}

/// Who is stronger and by how much, or what it would take to tell.
pub fn verdict(standings: &Standings) -> String {
    match (standings.players.len(), standings.test) {
        (players, _) if players < 2 || standings.games == 0 => "No games have been played.".into(),
        (2, Some(SprtStatus { sprt, decision: Some(decision), .. })) => {
            sprt_verdict(standings, sprt, decision)
        }
        (2, Some(SprtStatus { sprt, .. })) => {
            format!("{} The SPRT of {sprt} is undecided.", match_verdict(standings, 0, 1))
        }
        (2, None) => match_verdict(standings, 0, 1),
        _ => tournament_verdict(standings),
    }
}

fn sprt_verdict(standings: &Standings, sprt: Sprt, decision: Decision) -> String {
    let a = standings.entered[0];
    let b = standings.entered[1];
    let name = &standings.players[a].name;
    let other = &standings.players[b].name;
    let estimate = standings.head_to_head(a, b).estimate;
    let claim = match decision {
        Decision::H1 if sprt.elo0() == 0.0 => format!("H1: {name} is stronger than {other}"),
        Decision::H1 => format!("H1: the lead of {name} over {other} is above {} Elo", sprt.elo0()),
        Decision::H0 => format!("H0: the lead of {name} over {other} is below {} Elo", sprt.elo1()),
    };
    let faults = fault_clause(standings, a, b);
    format!(
        "The SPRT accepts {claim} (measured {} Elo, {}){faults}.",
        signed(estimate.elo),
        interval(&estimate)
    )
}

fn match_verdict(standings: &Standings, a: usize, b: usize) -> String {
    let (a, b) = if standings.head_to_head(a, b).estimate.elo < 0.0 { (b, a) } else { (a, b) };
    let name = &standings.players[a].name;
    let other = &standings.players[b].name;
    let estimate = standings.head_to_head(a, b).estimate;
    let faults = fault_clause(standings, a, b);
    if estimate.is_decisive() && estimate.open_ended {
        let least = estimate.low.ceil();
        return format!("{name} is stronger than {other}, by at least {least} Elo (95% confidence){faults}.");
    }
    if estimate.is_decisive() {
        return format!(
            "{name} is stronger than {other} by {:.0} Elo ({}){faults}.",
            estimate.elo,
            interval(&estimate)
        );
    }
    let pairing = standings.pairing(a, b);
    let played = pairing.trials(standings.trial).all.count();
    let known = pairing.trials(standings.trial).distinct.count();
    let opening = format!("Too close to call between {name} and {other}");
    if played >= 2 * known.max(1) {
        return format!(
            "{opening}: {}{faults}.",
            too_many_repeats(pairing.games.all.count(), pairing.games.distinct.count())
        );
    }
    let missing = estimate.trials_to_show(estimate.elo.max(MIN_LEAD)).saturating_sub(known).max(1);
    let more = round_up(missing.saturating_mul(standings.trial as u64));
    let lead = if estimate.elo < MIN_LEAD {
        format!("a lead of {MIN_LEAD} Elo")
    } else {
        "a lead of that size".into()
    };
    format!(
        "{opening} ({} Elo for {name}, {}): about {more} more games would show {lead}{faults}.",
        signed(estimate.elo),
        interval(&estimate)
    )
}

/// Mentions any faults, since a lead that comes from crashes says little about play.
fn fault_clause(standings: &Standings, a: usize, b: usize) -> String {
    let at_fault =
        [a, b].map(|place| &standings.players[place]).into_iter().filter(|player| player.faults > 0);
    at_fault
        .map(|player| format!("; {} lost {} by a fault", player.name, pluralize(player.faults, "game")))
        .collect()
}

fn tournament_verdict(standings: &Standings) -> String {
    let [first, second] = [0, 1].map(|place| &standings.players[place]);
    let opening = format!("{} is first of {}", first.name, standings.players.len());
    let direct = standings.head_to_head(0, 1).estimate;
    let faults = fault_clause(standings, 0, 1);
    let gap = first.rating.rating - second.rating.rating;
    let runner_up = &second.name;
    if first.rating.low > second.rating.high {
        let lead = format!("{gap:.0} Elo (at least {:.0})", (first.rating.low - second.rating.high).ceil());
        return format!("{opening}, and stronger than the runner-up {runner_up} by {lead}{faults}.");
    }
    // Two players far above the rest have wide intervals, however clear their own games are.
    if direct.low > 0.0 {
        let lead = format!("{:.0} Elo in their own games ({})", direct.elo, interval(&direct));
        return format!("{opening}, and stronger than the runner-up {runner_up} by {lead}{faults}.");
    }
    let remedy = if standings.games >= 2 * standings.distinct_games.max(1) {
        too_many_repeats(standings.games, standings.distinct_games)
    } else {
        let trials = direct.trials_to_show(gap.max(MIN_LEAD));
        let more = round_up(trials.saturating_mul(standings.trial as u64));
        format!("it would take about {more} more games between the two")
    };
    format!(
        "{opening}, but its lead of {gap:.0} Elo over {runner_up} is too close to call: {remedy}{faults}."
    )
}
