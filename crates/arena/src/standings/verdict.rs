//! The standings in a few words, which claim no more than the games show.

use std::ops::Range;

use ratings::{Decision, Estimate, Lead, Sprt, Trial, Trials};
use uttt_core::text::{pluralize, signed};

use super::{
    encounter::Start,
    table::{Participant, SprtStatus, Standings},
};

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

/// If the players in places `a` and `b` mostly repeated their games: that, and what would make them vary.
fn too_many_repeats(standings: &Standings, a: usize, b: usize) -> Option<String> {
    let pairing = standings.pairing(a, b);
    let trials = Some(pairing.trials(standings.trial)).filter(Trials::mostly_repeat)?;
    let distinct = pluralize(pairing.distinct.games(), "distinct game");
    let pairs = match trials.distinct.count() {
        pairs if standings.trial == Trial::Pair && 2 * pairs < pairing.distinct.games() => {
            format!(", which make {}", pluralize(pairs, "pair"))
        }
        _ => String::new(),
    };
    let unled =
        [a, b].map(|place| &standings.players[place]).into_iter().filter(|it| it.details.unled_games > 0);
    let unled: Vec<&str> = unled.map(|player| player.name.as_str()).collect();
    let remedy = match pairing.start {
        _ if !unled.is_empty() => {
            format!(
                "For openings, make {} play the listed move whenever only one is listed",
                unled.join(" and ")
            )
        }
        Start::Unscheduled => "Play them with `uttt match`, which gives them openings".into(),
        Start::Empty => "For openings, leave out --opening-plies 0".into(),
        Start::EmptyInOldFolder => {
            "This folder began without openings: for those, choose another --out".into()
        }
        Start::Listed => "Give --openings a file with more lines".into(),
        Start::Random => "For more openings, raise --opening-plies".into(),
    };
    let games = pairing.results.games();
    Some(format!("their {games} games hold only {distinct}{pairs}, so more games would add little. {remedy}"))
}

/// If faults ended too many of the games between the players in places `a` and `b` to compare their play: that, and
/// what to do. A broken player is simply weaker than one with no faults.
fn too_many_faults(standings: &Standings, a: usize, b: usize) -> Option<String> {
    let pairing = standings.pairing(a, b);
    let [one, other] = [a, b].map(|place| &standings.players[place].name);
    let [own, others] = pairing.faults;
    let whose = match pairing.faults {
        _ if !pairing.is_about_faults() => return None,
        [0, _] | [_, 0] if is_either_broken(standings, a, b) => return None,
        [_, 0] => format!("all by {one}"),
        [0, _] => format!("all by {other}"),
        _ => format!("{own} by {one} and {others} by {other}"),
    };
    Some(format!(
        "faults ended {} of their {}, {whose}. Mend those first, with `uttt check`. If sound bots are late, raise \
         --move-ms or lower --concurrency",
        own + others,
        pluralize(pairing.results.games(), "game")
    ))
}

/// Rounds an estimated number of games up to two digits.
fn round_up(games: u64) -> u64 {
    let step = 10_u64.pow(games.max(10).ilog10() - 1).max(2);
    games.max(2).div_ceil(step).saturating_mul(step)
}

/// How many more games between the players in places `a` and `b` would show a lead of `elo`.
fn more_games(standings: &Standings, a: usize, b: usize, elo: f64) -> u64 {
    let pairing = standings.pairing(a, b);
    let Trials { all, distinct } = pairing.trials(standings.trial);
    // The distinct games have to show the lead too, and further games will repeat as often as these did.
    let shown =
        if all == distinct { elo } else { Estimate::with_repeats(distinct.into(), standings.trial).elo };
    let needed = standings.lead(a, b).trials_to_show(elo.min(shown).max(MIN_LEAD));
    let missing = needed.saturating_sub(distinct.count()).max(1);
    let missing = missing.saturating_mul(all.count().max(1)).div_ceil(distinct.count().max(1));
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
    if let Some(why) = too_many_faults(standings, a, b) {
        return format!("No verdict between {name} and {other}: {why}.");
    }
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
    if let Some(why) = too_many_repeats(standings, a, b) {
        return format!("No verdict between {name} and {other}{faults}: {why}.");
    }
    let more = more_games(standings, a, b, estimate.elo);
    let lead = if estimate.elo < MIN_LEAD {
        format!("a lead of {MIN_LEAD} Elo")
    } else {
        "a lead of that size".into()
    };
    format!(
        "Too close to call between {name} and {other} ({} Elo for {name}, {}): about {more} more games would \
         show {lead}{faults}.",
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
    let repeats = too_many_repeats(standings, a, b);
    if let Some(why) = too_many_faults(standings, a, b) {
        return format!("{opening}, but there is no verdict between it and {runner_up}: {why}.");
    }
    if let equals @ 1.. =
        standings.players[b..group.end].iter().take_while(|it| it.rank == first.rank).count()
    {
        let others = if equals == 1 { runner_up.clone() } else { format!("{equals} others") };
        let why =
            repeats.map(|why| format!(". Between {} and {runner_up}, {why}", first.name)).unwrap_or_default();
        return format!("{} and {others} share first place of {}{faults}{why}.", first.name, group.len());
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
    if let Some(why) = repeats {
        return format!("{opening}, but there is no verdict between it and {runner_up}{faults}: {why}.");
    }
    format!(
        "{opening}, but its lead of {gap:.0} Elo over {runner_up} is too close to call: it would take about {} more \
         games between the two{faults}.",
        more_games(standings, a, b, gap)
    )
}
