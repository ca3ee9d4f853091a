//! The evidence for a fit in which some ratings are pinned.

use super::fit::{Evidence, FixedMatchup, Matchup};
use crate::{elo::ELO_PER_LOGIT, skill::Skill};

/// Strengths are fitted as leads over this one, at which a player with no games stays.
pub(super) const CENTRE: f64 = Skill::NEW.rating / ELO_PER_LOGIT;

/// Just enough to place players whom no chain of games ties to an anchor.
const DRAWS_AT_THE_CENTRE: f64 = 0.01;

/// Each player's imagined draw is shared among its own opponents. Against one fixed player, the draws of a
/// whole league would pull together and shrink the scale.
pub(super) fn evidence(pinned: &[Option<f64>], matchups: Vec<Matchup>) -> Evidence {
    let mut games = vec![0.0; pinned.len()];
    for matchup in &matchups {
        games[matchup.a] += matchup.games;
        games[matchup.b] += matchup.games;
    }
    let mut evidence = Evidence::with_prior(pinned.len(), Vec::new(), DRAWS_AT_THE_CENTRE);
    for Matchup { a, b, games: played, score, dispersion } in matchups {
        let share = |player: usize| if pinned[player].is_some() { 0.0 } else { played / games[player] };
        let draws = share(a).max(share(b));
        let games = played + draws;
        let score = (score * played + draws / 2.0) / games;
        let fixed = |player, rating: f64, score| FixedMatchup {
            player,
            opponent_strength: rating / ELO_PER_LOGIT - CENTRE,
            games,
            score,
            dispersion,
        };
        match [pinned[a], pinned[b]] {
            [None, None] => evidence.matchups.push(Matchup { a, b, games, score, dispersion }),
            [None, Some(rating)] => evidence.fixed.push(fixed(a, rating, score)),
            [Some(rating), None] => evidence.fixed.push(fixed(b, rating, 1.0 - score)),
            [Some(_), Some(_)] => {}
        }
    }
    evidence
}
