//! Self-play into a training folder, with whichever net is its best.

use std::{
    fs,
    sync::{Arc, Mutex, PoisonError},
    thread,
    time::Duration,
};

use anyhow::{Context, Result};
use engine::{CpuClock, net::Evaluator};
use uttt_core::Variant;

use super::folder::{Folder, NEW_SHARE, total_bytes};
use crate::{files::StoredNet, games, selfplay};

/// A few seconds' play, which is all that a kill loses.
pub(super) const MAX_GAMES_PER_FILE: u64 = 500;

const WAIT_FOR_ROOM: Duration = Duration::from_millis(500);

/// A net, with the file that it was read from.
struct LoadedNet {
    bytes: Vec<u8>,
    net: Arc<dyn Evaluator>,
}

/// What the threads that play share.
pub(super) struct Players<'a> {
    folder: &'a Folder,
    variant: Variant,
    iterations: u64,
    games_per_file: u64,
    best: Mutex<Option<LoadedNet>>,
    /// Held from finding room for a file to writing it.
    writing: Mutex<()>,
}

impl<'a> Players<'a> {
    pub(super) fn new(folder: &'a Folder, variant: Variant, iterations: u64, games_per_file: u64) -> Self {
        Self {
            folder,
            variant,
            iterations,
            games_per_file,
            best: Mutex::default(),
            writing: Mutex::default(),
        }
    }

    fn best_net(&self) -> Result<Arc<dyn Evaluator>> {
        let path = self.folder.best_net();
        let mut best = self.best.lock().unwrap_or_else(PoisonError::into_inner);
        let mut read = || {
            let bytes = fs::read(&path)?;
            let loaded = match best.take() {
                Some(loaded) if loaded.bytes == bytes => loaded,
                _ => LoadedNet { net: StoredNet::from_bytes(&bytes)?.evaluator().into(), bytes },
            };
            anyhow::Ok(best.insert(loaded).net.clone())
        };
        read().with_context(|| format!("cannot read the net {path:?}"))
    }

    /// Plays one file of games, or fewer if `must_stop` says so.
    pub(super) fn play(&self, must_stop: &dyn Fn() -> bool) -> Result<PlayedGames> {
        let clock = CpuClock::start();
        let seed: u64 = rand::random();
        let seeds =
            (0..self.games_per_file).map(|number| seed.wrapping_add(number)).take_while(|_| !must_stop());
        let games = selfplay::play(&*self.best_net()?, self.variant, self.iterations, seeds);
        let bytes = (!games.is_empty()).then(|| games::to_file(self.variant, &games));
        Ok(PlayedGames { seed, cpu_time: clock.elapsed(), bytes })
    }

    /// Adds the games to the folder, and says whether it had room.
    pub(super) fn try_to_add(&self, games: &PlayedGames) -> Result<bool> {
        let Some(bytes) = &games.bytes else { return Ok(true) };
        let _writing = self.writing.lock();
        let max_mb = self.folder.history()?.context("the folder's history.json is gone")?.max_mb;
        let has_room =
            total_bytes(&self.folder.new_games()?) + bytes.len() as u64 <= (max_mb << 20) / NEW_SHARE;
        has_room.then(|| self.folder.add_games(games.seed, games.cpu_time, bytes)).transpose()?;
        Ok(has_room)
    }

    /// Plays until `must_stop` says so, and waits whenever the folder is full.
    pub(super) fn keep_playing(&self, must_stop: &dyn Fn() -> bool) -> Result<()> {
        while !must_stop() {
            let games = self.play(must_stop)?;
            let mut is_waiting = false;
            while !self.try_to_add(&games)? && !must_stop() {
                if !std::mem::replace(&mut is_waiting, true) {
                    eprintln!("the folder is full of new games: waiting for a round to take them");
                }
                thread::sleep(WAIT_FOR_ROOM);
            }
        }
        Ok(())
    }
}

pub(super) struct PlayedGames {
    seed: u64,
    cpu_time: Duration,
    /// Their file, if there are any.
    bytes: Option<Vec<u8>>,
}
