//! The sets of players that games connect. Ratings compare players within one set only.

/// Splits the indices below `players` into the sets that `meetings` connect. Each set is in ascending order,
/// and so are their first members.
pub fn groups(players: usize, meetings: impl IntoIterator<Item = (usize, usize)>) -> Vec<Vec<usize>> {
    let mut opponents = vec![Vec::new(); players];
    for (a, b) in meetings {
        opponents[a].push(b);
        opponents[b].push(a);
    }
    let mut is_placed = vec![false; players];
    let mut groups = Vec::new();
    for first in 0..players {
        let mut group = Vec::new();
        let mut reached = vec![first];
        while let Some(player) = reached.pop() {
            if !std::mem::replace(&mut is_placed[player], true) {
                group.push(player);
                reached.append(&mut opponents[player]);
            }
        }
        group.sort_unstable();
        groups.extend(Some(group).filter(|group| !group.is_empty()));
    }
    groups
}
