//! Conversions between Elo, log-odds and the expected score.

/// How many standard errors reach from the middle of a 95% interval to its end.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;

/// Elo points in one unit of natural log-odds.
pub(crate) const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

pub(crate) fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

pub(crate) fn score_of_elo(elo: f64) -> f64 {
    logistic(elo / ELO_PER_LOGIT)
}

pub(crate) fn elo_of_score(score: f64) -> f64 {
    ELO_PER_LOGIT * (score / (1.0 - score)).ln()
}
