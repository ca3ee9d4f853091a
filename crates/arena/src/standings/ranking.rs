//! Rating the players, each group that games connect by itself, and putting them in order.

use std::{cmp::Reverse, collections::BTreeMap};

use ratings::{PairTally, Rating, Trial};

use super::{
    results::{Pairing, Trials},
    table::Standing,
};

/// A player's index, and its rating within its group.
pub(super) type Rated = (usize, Rating);

/// The groups, largest first, each with its strongest player first. The keys of `pairings` are indices into
/// `players`, the lower first.
pub(super) fn rank(
    players: &[Standing],
    pairings: &BTreeMap<(usize, usize), Pairing>,
    trial: Trial,
) -> Vec<Vec<Rated>> {
    let ranked = |members: Vec<usize>| {
        let mut group: Vec<Rated> = members.iter().copied().zip(rate(&members, pairings, trial)).collect();
        // Ratings are rounded, so that equal players stand in the same order however their games were read.
        group.sort_by_key(|&(index, rating)| (-(rating.rating * 100.0).round() as i64, &players[index].name));
        group
    };
    let mut groups: Vec<_> =
        ratings::groups(players.len(), pairings.keys().copied()).into_iter().map(ranked).collect();
    groups.sort_by_cached_key(|group| {
        (Reverse(group.len()), group.iter().map(|&(index, _)| &players[index].name).min())
    });
    groups
}

/// The ratings of `members`, which are in ascending order.
fn rate(members: &[usize], pairings: &BTreeMap<(usize, usize), Pairing>, trial: Trial) -> Vec<Rating> {
    // Two players share the lead that a match would report, so that their ratings agree with its verdict.
    // One who has no games gets the widest interval.
    if let &[a, b] | &[a @ b] = members {
        let lead = pairings.get(&(a, b)).copied().unwrap_or_default().estimate(trial);
        let both = [
            Rating { rating: lead.elo / 2.0, low: lead.low / 2.0, high: lead.high / 2.0 },
            Rating { rating: -lead.elo / 2.0, low: -lead.high / 2.0, high: -lead.low / 2.0 },
        ];
        return both[..members.len()].to_vec();
    }
    let place = |index: usize| members.partition_point(|&member| member < index);
    let tally = |(&(a, b), pairing): (_, &Pairing)| {
        let Trials { all, distinct } = pairing.trials(trial);
        PairTally { a: place(a), b: place(b), all, distinct }
    };
    let own = members.iter().flat_map(|&member| pairings.range((member, 0)..(member + 1, 0)));
    ratings::bradley_terry_with_repeats(members.len(), &own.map(tally).collect::<Vec<_>>(), trial)
}
