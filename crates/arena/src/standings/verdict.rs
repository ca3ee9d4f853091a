//! The standings in a few words, which claim no more than the games show.

use std::ops::Range;

use ratings::{Decision, Estimate, Lead, Sprt};
use uttt_core::text::{pluralize, signed};

use super::table::{Participant, SprtStatus, Standings};

/// A lead smaller than this is not worth the games that it would take to show.
const MIN_LEAD: f64 = 10.0;

/// The most groups, and the most broken players, that a verdict names.
const MAX_NAMED: usize = 4;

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

/// How many more games between the players in places `a` and `b` would show a lead of `elo`.
fn more_games(standings: &Standings, a: usize, b: usize, elo: f64) -> u64 {
    let pairing = standings.pairing(a, b);
    let needed = standings.lead(a, b).trials_to_show(elo.max(MIN_LEAD));
    let missing = needed.saturating_sub(pairing.trials(standings.trial).distinct.count()).max(1);
    round_up(missing.saturating_mul(standings.trial as u64))
}

/// Who is stronger and by how much, or what it would take to tell.
pub fn verdict(standings: &Standings) -> String {
    let comparison = match (standings.active_groups(), standings.test) {
        ([], _) => return "No games have been played.".into(),
        ([_], Some(SprtStatus { sprt, decision: Some(decision), .. })) => {
            sprt_verdict(standings, sprt, decision)
        }
        ([group], Some(SprtStatus { sprt, .. })) => {
            format!("{} The SPRT of {sprt} is undecided.", group_verdict(standings, group))
        }
        ([group], None) => group_verdict(standings, group),
        (groups, _) => separate_verdicts(standings, groups),
    };
    broken_sentence(standings).map(|broken| format!("{broken} {comparison}")).unwrap_or(comparison)
}

fn broken_sentence(standings: &Standings) -> Option<String> {
    let broken: Vec<&Participant> =
        standings.players.iter().filter(|player| player.details.is_broken).collect();
    let (last, others) = broken.split_last()?;
    if others.is_empty() {
        let games = pluralize(last.results.games(), "game");
        return Some(format!(
            "{} is broken: faults ended {} of its {games}.",
            last.name, last.details.faults
        ));
    }
    let named: Vec<&str> = others.iter().take(MAX_NAMED - 1).map(|player| player.name.as_str()).collect();
    let rest = match broken.len() - named.len() {
        1 => last.name.clone(),
        more => format!("{more} more"),
    };
    Some(format!("{} and {rest} are broken: faults ended most of their games.", named.join(", ")))
}

fn separate_verdicts(standings: &Standings, groups: &[Range<usize>]) -> String {
    let mut verdict =
        format!("These are {} groups that never met, so their ratings do not compare.", groups.len());
    if groups.len() <= MAX_NAMED {
        for (number, group) in (1..).zip(groups) {
            verdict += &format!(" Group {number}: {}", group_verdict(standings, group));
        }
    }
    verdict
}

fn group_verdict(standings: &Standings, group: &Range<usize>) -> String {
    match group.len() {
        2 => match_verdict(standings, group.start, group.start + 1),
        _ => tournament_verdict(standings, group),
    }
}

fn sprt_verdict(standings: &Standings, sprt: Sprt, decision: Decision) -> String {
    let a = standings.entered[0];
    let b = standings.entered[1];
    let name = &standings.players[a].name;
    let other = &standings.players[b].name;
    let estimate = standings.lead(a, b);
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
    let (a, b) = if standings.lead(a, b).elo < 0.0 { (b, a) } else { (a, b) };
    let name = &standings.players[a].name;
    let other = &standings.players[b].name;
    let estimate = standings.lead(a, b);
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
    if is_either_broken(standings, a, b) {
        return format!("These games do not show whether {name} or {other} plays better{faults}.");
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
    let more = more_games(standings, a, b, estimate.elo);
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

fn is_either_broken(standings: &Standings, a: usize, b: usize) -> bool {
    standings.players[a].details.is_broken || standings.players[b].details.is_broken
}

/// Mentions any faults, since a lead that comes from crashes says little about play.
fn fault_clause(standings: &Standings, a: usize, b: usize) -> String {
    let at_fault =
        [a, b].map(|place| &standings.players[place]).into_iter().filter(|player| player.details.faults > 0);
    at_fault
        .map(|player| {
            format!("; {} lost {} by a fault", player.name, pluralize(player.details.faults, "game"))
        })
        .collect()
}

fn tournament_verdict(standings: &Standings, group: &Range<usize>) -> String {
    let a = group.start;
    let b = a + 1;
    let [first, second] = [a, b].map(|place| &standings.players[place]);
    let opening = format!("{} is first of {}", first.name, group.len());
    let direct = standings.lead(a, b);
    let faults = fault_clause(standings, a, b);
    let gap = first.rating.rating - second.rating.rating;
    let runner_up = &second.name;
    let repeats = (standings.games >= 2 * standings.distinct_games.max(1))
        .then(|| too_many_repeats(standings.games, standings.distinct_games));
    if let equals @ 1.. =
        standings.players[b..group.end].iter().take_while(|it| it.rank == first.rank).count()
    {
        let others = if equals == 1 { runner_up.clone() } else { format!("{equals} others") };
        let why = repeats.map(|why| format!(": {why}")).unwrap_or_default();
        return format!("{} and {others} share first place of {}{why}{faults}.", first.name, group.len());
    }
    if direct.high < 0.0 {
        return format!("{opening}, but the runner-up {runner_up} is ahead in their own games{faults}.");
    }
    if let Some(lead) = Lead::of(first.rating, second.rating, &direct) {
        let size = match lead {
            Lead::ByRating => {
                format!("{gap:.0} Elo (at least {:.0})", (first.rating.low - second.rating.high).ceil())
            }
            Lead::HeadToHead => format!("{:.0} Elo in their own games ({})", direct.elo, interval(&direct)),
        };
        return format!("{opening}, and stronger than the runner-up {runner_up} by {size}{faults}.");
    }
    if is_either_broken(standings, a, b) {
        return format!(
            "{opening}, but these games do not show whether it plays better than {runner_up}{faults}."
        );
    }
    let remedy = repeats.unwrap_or_else(|| {
        format!("it would take about {} more games between the two", more_games(standings, a, b, gap))
    });
    format!(
        "{opening}, but its lead of {gap:.0} Elo over {runner_up} is too close to call: {remedy}{faults}."
    )
}
