//! One round: gather games, fit a net, duel it, and promote it if it wins.

use std::{path::PathBuf, time::Duration};

use anyhow::Result;
use engine::CpuClock;
use ratings::{Decision, Sprt};

use super::{
    folder::{Folder, GamesFile, NEW_SHARE, total_bytes},
    history::{History, Round},
    players::Players,
};
use crate::{
    duel::{Duel, Lead},
    files::{self, StoredNet},
    fit::{self, DEFAULT_DECAY, DEFAULT_LOOKAHEAD, UnusableCheckpoint},
    games::{BYTES_PER_POSITION, Games},
    progress::Progress,
    trainer::BATCH_SIZE,
};

/// How a round goes.
#[derive(clap::Args)]
pub(super) struct Settings {
    /// New positions to wait for before each fit
    #[arg(long, default_value_t = 5_000_000, value_parser = clap::value_parser!(u64).range(200..1 << 40))]
    pub(super) positions: u64,
    /// How many positions a fit learns from, for each new one
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..1000))]
    passes: u64,
    /// The learning rate at the start of each fit. A higher one suits a weak net, but undoes what earlier rounds learnt
    #[arg(long, default_value_t = 0.0004, value_parser = fit::fraction)]
    rate: f32,
    /// Iterations of search for each move of a duel
    #[arg(long, default_value_t = 400)]
    duel_iterations: u64,
    /// The most games in a duel. A promoted net plays half as many against the starting one
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u64).range(4..1 << 30))]
    duel_games: u64,
    /// The two leads that a duel chooses between
    #[arg(long, value_name = "ELO0,ELO1", default_value = "0,15", allow_hyphen_values = true)]
    sprt: Sprt,
}

/// The round that follows those of `history`.
pub(super) struct NextRound<'a> {
    pub(super) folder: &'a Folder,
    pub(super) history: &'a History,
    pub(super) settings: &'a Settings,
    pub(super) must_stop: &'a dyn Fn() -> bool,
}

impl NextRound<'_> {
    fn number(&self) -> usize {
        self.history.rounds.len() + 1
    }

    /// Goes on from where an earlier run left this round. There is no result if it must stop first.
    pub(super) fn play(&self, players: &Players<'_>) -> Result<Option<Round>> {
        let number = self.number();
        let Some(taken) = self.gather(players)? else { return Ok(None) };
        let clock = CpuClock::start();
        let count = |file: &GamesFile| Ok(Games::read(&file.path)?.count()?.positions);
        let positions = taken.iter().map(count).sum::<Result<u64>>()?;
        if !self.folder.net(number).exists() {
            eprintln!("round {number}: fitting, with {positions} new positions");
            let max_bytes = (self.history.max_mb << 20) / NEW_SHARE * (NEW_SHARE - 1);
            self.fit(self.folder.keep_latest(number, max_bytes)?, positions)?;
        }
        let Some((duel, over_start)) = self.judge()? else { return Ok(None) };
        let cpu_time = taken.iter().map(GamesFile::cpu_time).sum::<Duration>() + clock.elapsed();
        Ok(Some(Round { core_hours: cpu_time.as_secs_f64() / 3600.0, positions, duel, over_start }))
    }

    /// Joins the players until there are enough new games, and takes them.
    fn gather(&self, players: &Players<'_>) -> Result<Option<Vec<GamesFile>>> {
        let number = self.number();
        let wanted = self.settings.positions * BYTES_PER_POSITION;
        let mut progress = None;
        while !(self.must_stop)() {
            let taken = self.folder.taken_games(number)?;
            let missing = wanted.saturating_sub(total_bytes(&taken));
            if missing == 0 || self.folder.net(number).exists() {
                return Ok(Some(taken));
            }
            let new = total_bytes(&self.folder.new_games()?);
            if new >= missing {
                self.folder.take_new_games(number, self.history.variant)?;
                continue;
            }
            let done = (wanted - missing + new) / BYTES_PER_POSITION;
            let progress =
                progress.get_or_insert_with(|| Progress::new("positions", done, self.settings.positions));
            if progress.is_due(done) {
                progress.show(done, &format!("self-play for round {number}"));
            }
            let games = players.play(self.must_stop)?;
            if !players.try_to_add(&games)? {
                self.folder.take_new_games(number, self.history.variant)?;
                players.try_to_add(&games)?;
            }
        }
        Ok(None)
    }

    /// Each net goes on from the last, promoted or not, so that small gains add up.
    fn fit(&self, games: Vec<PathBuf>, new_positions: u64) -> Result<()> {
        let args = fit::Args {
            games,
            out: self.folder.net(self.number()),
            net: Some(self.folder.net(self.number() - 1)),
            steps: (new_positions * self.settings.passes).div_ceil(BATCH_SIZE as u64),
            rate: self.settings.rate,
            decay: DEFAULT_DECAY,
            lookahead: DEFAULT_LOOKAHEAD,
        };
        match fit::run(&args, self.must_stop) {
            Err(error) if error.is::<UnusableCheckpoint>() => {
                eprintln!("the fit starts again, since its checkpoint does not suit this run");
                files::remove(&args.checkpoint())?;
                fit::run(&args, self.must_stop)
            }
            done => done,
        }
    }

    /// The new net's lead over the best and, if it is promoted, over the starting net.
    fn judge(&self) -> Result<Option<(Lead, Option<Lead>)>> {
        if (self.must_stop)() {
            return Ok(None);
        }
        let number = self.number();
        let &Settings { duel_iterations: iterations, duel_games: games, sprt, .. } = self.settings;
        let read = |round| StoredNet::read(&self.folder.net(round)).map(StoredNet::evaluator);
        let new = read(number)?;
        let first_opening = (number as u64) << 32;
        let duel = Duel { variant: self.history.variant, iterations, games, sprt: Some(sprt), first_opening };
        eprintln!("round {number}: a duel with the best net");
        let against_best = duel.play([&*new, &*read(self.history.best())?], self.must_stop);
        // A duel that stops on a lead overstates it, so the curve has games of its own.
        let against_start = if sprt.decide(against_best) == Some(Decision::H1) {
            eprintln!("round {number}: won; measuring the lead over the starting net");
            let measure = Duel { games: games / 2, sprt: None, first_opening: first_opening + games, ..duel };
            Some(measure.play([&*new, &*read(0)?], self.must_stop))
        } else {
            None
        };
        Ok((!(self.must_stop)()).then(|| (Lead::of(against_best), against_start.map(Lead::of))))
    }
}
