//! Which games a bot plays next, and when it has played enough.

use std::collections::BTreeMap;

use engine::Level;
use ratings::{Placement, Rung};
use records::PlayedGame;
use uttt_core::{Player, Seats, Variant, Wdl};

use super::{
    ladder,
    level_rating::{LevelRating, LevelResults},
};
use crate::plan::{Plan, ScheduledGame};

/// A ladder that has to be measured starts with this many levels, and grows as the bot climbs it.
const MIN_LEVELS: usize = 4;

/// The games of the first entrant of a plan, whose other entrants are the levels.
pub(crate) struct Rater {
    player: String,
    variant: Variant,
    width: f64,
    max_pairs: u64,
    /// Weakest first. It may stop short of the upper levels.
    ladder: Vec<Rung>,
    results: [Wdl; 8],
    /// For each pair that has begun, the index of its level and how many of its games are played.
    pairs: BTreeMap<u64, (usize, u8)>,
    faults: u64,
    is_settled: bool,
}

impl Rater {
    /// `None` unless `plan` is that of a rating.
    pub fn new(plan: &Plan) -> Option<Self> {
        let settings = plan.settings();
        Some(Self {
            player: plan.names()[0].to_string(),
            variant: settings.variant,
            width: settings.rating_interval?.into(),
            max_pairs: u64::from(settings.games / 2),
            ladder: ladder::published(settings.variant),
            results: Default::default(),
            pairs: BTreeMap::new(),
            faults: 0,
            is_settled: false,
        })
    }

    pub fn add(&mut self, game: &PlayedGame) {
        let record = &game.record;
        let seat = if record.players[Player::X] == self.player { Player::X } else { Player::O };
        let level = Level::named(&record.players[seat.opponent()]);
        let index = Level::ALL.iter().position(|&each| Some(each) == level);
        let (Some(index), Some(schedule)) = (index, &record.schedule) else { return };
        let (_, played) = self.pairs.entry(schedule.pair).or_insert((index, 0));
        *played = played.saturating_add(1);
        if let Some(result) = record.result_for(seat) {
            self.results[index] += result;
        }
        self.faults += u64::from(game.record.seat_at_fault() == Some(seat));
    }

    fn placement(&self) -> Placement {
        let rung = |(rung, results): (&Rung, &Wdl)| Rung {
            points: results.points(),
            games: results.games() as f64,
            ..*rung
        };
        Placement::new(self.ladder.iter().zip(&self.results).map(rung).collect())
    }

    /// Takes stock, which must be done while no game runs. `notify` is told before a level is measured.
    pub fn update(&mut self, notify: impl Fn(&str)) {
        while let index @ ..8 = self.ladder.len()
            && let top = self.ladder[index - 1]
            && (index < MIN_LEVELS
                || self.results[index].games() > 0
                || self.placement().rating().rating > top.rating)
        {
            notify(&format!(
                "Measuring level {} against level {index}: {} has no published ratings.",
                index + 1,
                self.variant
            ));
            self.ladder.push(ladder::measure(self.variant, index, top));
        }
        self.is_settled =
            self.pairs.values().all(|&(_, played)| played >= 2) && self.placement().is_settled(self.width);
    }

    /// Whether the games were enough at the last [`update`](Self::update).
    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    /// The pairs to play next: enough for `concurrency` games at once.
    pub fn next_games(&self, concurrency: usize) -> Vec<ScheduledGame> {
        let nearest = self.placement().nearest_rung();
        let unfinished = (0..self.max_pairs).filter_map(|pair| match self.pairs.get(&pair) {
            Some(&(index, played)) => (played < 2).then_some((pair, index)),
            None => Some((pair, nearest)),
        });
        let legs = |(pair, index): (u64, usize)| {
            let seats = [Seats::new(0, index + 1), Seats::new(index + 1, 0)];
            (0..).zip(seats).map(move |(leg, seats)| ScheduledGame { round: pair, pair, leg, seats })
        };
        unfinished.take(concurrency.div_ceil(2)).flat_map(legs).collect()
    }

    pub fn rating(&self) -> LevelRating {
        let placement = self.placement();
        let level = |(level, (rung, &results)): (u8, (&Rung, &Wdl))| LevelResults {
            level,
            rating: rung.rating.round(),
            results,
        };
        LevelRating {
            player: self.player.clone(),
            rating: placement.rating(),
            level: placement.nearest_rung() as u8 + 1,
            off_scale: placement.off_ladder(),
            levels: (1..).zip(self.ladder.iter().zip(&self.results)).map(level).collect(),
            faults: self.faults,
            is_settled: self.is_settled,
        }
    }
}
