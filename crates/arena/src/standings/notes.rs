//! What a reader should know before trusting the standings.

use uttt_core::text::pluralize;

use super::table::{Participant, Standings};

/// Records that count in part, or not at all.
#[derive(Clone, Copy, Default)]
pub(super) struct Irregular {
    pub repeats: u64,
    pub unpaired: u64,
    pub copies: u64,
    pub clashes: u64,
    pub replayed: u64,
    pub aborted: u64,
    pub self_play: u64,
}

impl Irregular {
    pub fn notes(self) -> impl Iterator<Item = String> {
        let counts = [
            (
                self.repeats,
                "game",
                "followed the line of another. Such repeats count in the score, but narrow no interval.",
            ),
            (
                self.unpaired,
                "game",
                "had no return game yet. Such games count in the score, but not in the Elo.",
            ),
            (self.copies, "record", "had been read already, and counted once."),
            (
                self.clashes,
                "record",
                "had the id of a different game, and did not count. Give each run its own --seed.",
            ),
            (self.replayed, "game", "had been played in another shard too, and counted once."),
            (self.aborted, "game", "had no result, and did not count."),
            (self.self_play, "game", "had one name on both sides, and did not count."),
        ];
        let note = |(count, noun, rest)| (count > 0).then(|| format!("{} {rest}", pluralize(count, noun)));
        counts.into_iter().filter_map(note)
    }
}

impl Standings {
    /// Those of the notes that are about what a player did.
    pub fn player_notes(&self) -> Vec<String> {
        self.players.iter().flat_map(player_notes).collect()
    }
}

/// What `player` did that cost it no game, but may have changed some.
pub(super) fn player_notes(player: &Participant) -> Vec<String> {
    let name = &player.name;
    let mut notes = Vec::new();
    if player.details.unled_games > 0 {
        let games = pluralize(player.details.unled_games, "game");
        notes.push(format!(
            "{name} could not be led through openings, and played {games} from the empty board."
        ));
    }
    if player.details.retries > 0 {
        let answers = pluralize(player.details.retries, "refused answer");
        notes.push(format!("{name} played on after {answers}; `uttt check` explains them."));
    }
    if player.details.dropped_lines > 0 {
        let lines = pluralize(player.details.dropped_lines, "extra line");
        notes.push(format!(
            "{name} wrote {lines} before it was asked for a move. Such lines are dropped: \
             send all but the move to standard error."
        ));
    }
    if let Some(usage) = player.details.usage.filter(|usage| usage.ponders()) {
        notes.push(format!(
            "{name} used {:.1} s of CPU off its turn. That gives it extra time, and on a busy machine it slows \
             the other bots.",
            usage.cpu_off_turn_s()
        ));
    }
    notes
}
