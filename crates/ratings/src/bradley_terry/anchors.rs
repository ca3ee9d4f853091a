//! A fit in which some ratings are pinned.

use super::fit::{Evidence, FixedMatchup, Matchup};
use crate::elo::ELO_PER_LOGIT;

/// Strengths are fitted as leads over the middle of the levels, at which a player with no games stays.
pub(super) const CENTRE: f64 = 920.0 / ELO_PER_LOGIT;

/// Just enough to place players whom no chain of games ties to an anchor.
const DRAWS_AT_THE_CENTRE: f64 = 0.01;

/// How a player takes part in the fit.
#[derive(Clone, Copy)]
pub(super) enum Role {
    /// With this rating.
    Pinned(f64),
    /// With this index among the fitted strengths.
    Fitted(usize),
}

pub(super) fn roles(pinned: &[Option<f64>]) -> Vec<Role> {
    let mut indexes = 0..;
    let role =
        |pinned: &Option<f64>| pinned.map_or_else(|| Role::Fitted(indexes.next().unwrap_or(0)), Role::Pinned);
    pinned.iter().map(role).collect()
}

/// Each player's imagined draw is shared among its own opponents. Against one fixed player, the draws of a
/// whole league would pull together and shrink the scale.
pub(super) fn evidence(roles: &[Role], matchups: Vec<Matchup>) -> Evidence {
    let mut games = vec![0.0; roles.len()];
    for matchup in &matchups {
        games[matchup.a] += matchup.games;
        games[matchup.b] += matchup.games;
    }
    let is_fitted = |player: &usize| matches!(roles[*player], Role::Fitted(_));
    let mut evidence =
        Evidence::with_prior((0..roles.len()).filter(is_fitted).count(), Vec::new(), DRAWS_AT_THE_CENTRE);
    for Matchup { a, b, games: played, score, dispersion } in matchups {
        let draws =
            [a, b].into_iter().filter(is_fitted).map(|player| played / games[player]).fold(0.0, f64::max);
        let games = played + draws;
        let score = (score * played + draws / 2.0) / games;
        let fixed = |player, rating: f64, score| FixedMatchup {
            player,
            opponent_strength: rating / ELO_PER_LOGIT - CENTRE,
            games,
            score,
            dispersion,
        };
        match [roles[a], roles[b]] {
            [Role::Fitted(a), Role::Fitted(b)] => {
                evidence.matchups.push(Matchup { a, b, games, score, dispersion })
            }
            [Role::Fitted(a), Role::Pinned(rating)] => evidence.fixed.push(fixed(a, rating, score)),
            [Role::Pinned(rating), Role::Fitted(b)] => evidence.fixed.push(fixed(b, rating, 1.0 - score)),
            [Role::Pinned(_), Role::Pinned(_)] => {}
        }
    }
    evidence
}
