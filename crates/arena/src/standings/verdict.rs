//! The standings in one sentence, which claims no more than the games show.

use ratings::{Decision, Estimate, Sprt};

use super::{Standings, Test, trials};
use crate::{counted, signed};

/// A lead smaller than this is not worth the games that it would take to show.
const SMALLEST_LEAD: f64 = 10.0;

fn interval(estimate: &Estimate) -> String {
    match (estimate.open_ended, estimate.is_decisive()) {
        (false, _) => format!("95% interval {} to {}", signed(estimate.low), signed(estimate.high)),
        (true, true) if estimate.elo > 0.0 => format!("95% interval {} or more", signed(estimate.low)),
        (true, true) => format!("95% interval {} or less", signed(estimate.high)),
        (true, false) => "on too little evidence for an interval".into(),
    }
}

/// What to say in place of a number of games, where most of those played were repeats.
fn monotony(games: u64, distinct: u64) -> String {
    let distinct = counted(distinct, "distinct game");
    format!("the {games} games hold only {distinct}, so it would take more varied openings, not more games")
}

/// Rounded up to two digits, as befits a guess.
fn roughly(games: u64) -> u64 {
    let step = 10_u64.pow(games.max(10).ilog10() - 1).max(2);
    games.max(2).div_ceil(step).saturating_mul(step)
}

impl Standings {
    /// Who is stronger and by how much, or what it would take to tell.
    pub fn verdict(&self) -> String {
        match (self.players.len(), self.test) {
            (players, _) if players < 2 || self.games == 0 => "No games have been played.".into(),
            (2, Some(Test { sprt, decision: Some(decision), .. })) => self.tested(sprt, decision),
            (2, Some(Test { sprt, .. })) => format!("{} The SPRT of {sprt} is undecided.", self.of_two(0, 1)),
            (2, None) => self.of_two(0, 1),
            _ => self.of_many(),
        }
    }

    fn tested(&self, sprt: Sprt, decision: Decision) -> String {
        let (a, b) = (self.entered[0], self.entered[1]);
        let (name, other, estimate) =
            (&self.players[a].name, &self.players[b].name, self.duel(a, b).estimate);
        let claim = match decision {
            Decision::H1 if sprt.elo0() == 0.0 => format!("H1: {name} is stronger than {other}"),
            Decision::H1 => format!("H1: the lead of {name} over {other} is above {} Elo", sprt.elo0()),
            Decision::H0 => format!("H0: the lead of {name} over {other} is below {} Elo", sprt.elo1()),
        };
        let faults = self.faults(a, b);
        format!(
            "The SPRT accepts {claim} (measured {} Elo, {}){faults}.",
            signed(estimate.elo),
            interval(&estimate)
        )
    }

    fn of_two(&self, a: usize, b: usize) -> String {
        let (a, b) = if self.duel(a, b).estimate.elo < 0.0 { (b, a) } else { (a, b) };
        let (name, other, estimate) =
            (&self.players[a].name, &self.players[b].name, self.duel(a, b).estimate);
        let faults = self.faults(a, b);
        if estimate.is_decisive() && estimate.open_ended {
            let least = estimate.low.ceil();
            return format!(
                "{name} is stronger than {other}, by at least {least} Elo (95% confidence){faults}."
            );
        }
        if estimate.is_decisive() {
            return format!(
                "{name} is stronger than {other} by {:.0} Elo ({}){faults}.",
                estimate.elo,
                interval(&estimate)
            );
        }
        let pairing = self.pairing(a, b);
        let (played, known) =
            (trials(&pairing, self.trial).all.count(), trials(&pairing, self.trial).distinct.count());
        let opening = format!("Too close to call between {name} and {other}");
        if played >= 2 * known.max(1) {
            return format!(
                "{opening}: {}{faults}.",
                monotony(pairing.games.all.count(), pairing.games.distinct.count())
            );
        }
        let missing = estimate.trials_to_show(estimate.elo.max(SMALLEST_LEAD)).saturating_sub(known).max(1);
        let more = roughly(missing.saturating_mul(self.trial as u64));
        let lead = if estimate.elo < SMALLEST_LEAD {
            format!("a lead of {SMALLEST_LEAD} Elo")
        } else {
            "a lead of that size".into()
        };
        format!(
            "{opening} ({} Elo for {name}, {}): about {more} more games would show {lead}{faults}.",
            signed(estimate.elo),
            interval(&estimate)
        )
    }

    /// A lead that comes from crashes says little about play.
    fn faults(&self, a: usize, b: usize) -> String {
        let at_fault =
            [a, b].map(|place| &self.players[place]).into_iter().filter(|player| player.faults > 0);
        at_fault
            .map(|player| format!("; {} lost {} by a fault", player.name, counted(player.faults, "game")))
            .collect()
    }

    fn of_many(&self) -> String {
        let [first, second] = [0, 1].map(|place| &self.players[place]);
        let opening = format!("{} is first of {}", first.name, self.players.len());
        let (direct, faults) = (self.duel(0, 1).estimate, self.faults(0, 1));
        let (gap, runner_up) = (first.rating.rating - second.rating.rating, &second.name);
        if first.rating.low > second.rating.high {
            let lead =
                format!("{gap:.0} Elo (at least {:.0})", (first.rating.low - second.rating.high).ceil());
            return format!("{opening}, and stronger than the runner-up {runner_up} by {lead}{faults}.");
        }
        // Two players far above the rest have wide intervals, however clear their own games are.
        if direct.low > 0.0 {
            let lead = format!("{:.0} Elo in their own games ({})", direct.elo, interval(&direct));
            return format!("{opening}, and stronger than the runner-up {runner_up} by {lead}{faults}.");
        }
        let remedy = if self.games >= 2 * self.distinct_games.max(1) {
            monotony(self.games, self.distinct_games)
        } else {
            let trials = direct.trials_to_show(gap.max(SMALLEST_LEAD));
            let more = roughly(trials.saturating_mul(self.trial as u64));
            format!("it would take about {more} more games between the two")
        };
        format!(
            "{opening}, but its lead of {gap:.0} Elo over {runner_up} is too close to call: {remedy}{faults}."
        )
    }
}
