//! One game: seating two players, and finding out what the loser did wrong.

use std::{cell::RefCell, time::Duration};

use server::{FinishedGame, GameSpec, HostError, Refused};
use tokio::time::sleep;
use uttt_core::{Outcome, Player, Reason, Record, Scoresheet, Seats, TimeControl};

use crate::{
    embedded_server::EmbeddedServer,
    error::{Error, Result},
    played_game::{Evidence, PlayedGame},
    players::{BotInstance, BotPool, LaunchError, StartFailure},
    process::describe_exit,
    reproduce,
    stop::Stop,
    text::truncate,
};

/// How often a game is set up before a bot that keeps dropping out loses it.
const MAX_ATTEMPTS: u32 = 3;

/// Why a game was not played.
pub(crate) enum GameError {
    /// The player in this seat was not there for it.
    Absent(Player, StartFailure),
    /// The arena is to blame, and the run ends.
    Arena(Error),
}

impl GameError {
    fn left_early(seat: Player) -> Self {
        Self::Absent(seat, StartFailure { why: "left before the game began".into(), output: None })
    }
}

impl From<Error> for GameError {
    fn from(error: Error) -> Self {
        Self::Arena(error)
    }
}

/// A game to be played.
pub(crate) struct PendingGame<'a> {
    pub id: String,
    /// Concurrent games have different tables.
    pub table: usize,
    pub opening: Scoresheet,
    pub time_control: TimeControl,
    pub pools: Seats<&'a BotPool<'a>>,
    pub seeds: Seats<u64>,
}

impl PendingGame<'_> {
    /// Returns `None` if the run was stopped before the game began.
    pub async fn play(&self, server: &EmbeddedServer, stop: &Stop) -> Result<Option<PlayedGame>> {
        // Locks are taken in one order, so that two games never wait for each other.
        let mut order = Player::BOTH;
        order.sort_by_key(|&seat| self.pools[seat].name());
        let [first, second] = order.map(|seat| self.pools[seat]);
        let locks = async { (first.lock_if_remote().await, second.lock_if_remote().await) };
        let Some(_locks) = stop.unless_requested(locks).await else { return Ok(None) };

        let mut attempts = 0;
        loop {
            attempts += 1;
            match self.attempt(server, stop).await {
                Ok(game) => return Ok(game),
                Err(GameError::Arena(error)) => return Err(error),
                Err(GameError::Absent(seat, failure)) if attempts == MAX_ATTEMPTS => {
                    return Ok(Some(self.forfeit(seat, failure)));
                }
                Err(GameError::Absent(..)) => {}
            }
        }
    }

    async fn attempt(&self, server: &EmbeddedServer, stop: &Stop) -> Result<Option<PlayedGame>, GameError> {
        let Some(bots) = stop.unless_requested(self.acquire_bots()).await else { return Ok(None) };
        let mut bots = bots?;
        let game = self.play_with(server, &mut bots).await;
        for (seat, bot) in Player::BOTH.into_iter().zip(bots) {
            self.pools[seat].release(bot);
        }
        game.map(Some)
    }

    async fn acquire_bots(&self) -> Result<[BotInstance; 2], GameError> {
        // One bot's failure must not cancel the wait for the other, which would drop that instance.
        let failures = RefCell::new(Vec::new());
        let acquire = async |seat: Player| match self.pools[seat].acquire(self.seeds[seat]).await {
            Ok(bot) => Ok(Some(bot)),
            Err(LaunchError::Bot(failure)) => {
                failures.borrow_mut().push((seat, failure));
                Ok(None)
            }
            Err(LaunchError::Arena(error)) => Err(error),
        };
        match tokio::try_join!(acquire(Player::X), acquire(Player::O))? {
            (Some(x), Some(o)) => return Ok([x, o]),
            (Some(x), None) => self.pools[Player::X].release(x),
            (None, Some(o)) => self.pools[Player::O].release(o),
            (None, None) => {}
        }
        let first = failures.take().into_iter().min_by_key(|(seat, _)| seat.index());
        let (seat, failure) = first.expect("a missing bot has left its failure");
        Err(GameError::Absent(seat, failure))
    }

    async fn play_with(
        &self,
        server: &EmbeddedServer,
        bots: &mut [BotInstance; 2],
    ) -> Result<PlayedGame, GameError> {
        let finished = self.host(server, bots.each_ref()).await?;
        for (seat, pool) in self.pools.iter() {
            if finished.starved[seat] {
                pool.notice_once("had too little CPU time to play its best; a lower --concurrency may help");
            } else if finished.hit_deadline[seat] && self.time_control.bank_ms == 0 {
                pool.notice_once("was stopped by the clock; a longer --move-ms may let it play better");
            }
        }
        let game = self.add_evidence(finished, bots.each_ref()).await?;
        if let Some(seat) = game.seat_at_fault().filter(|_| game.record.reason == Reason::Disconnect) {
            // A bot that plays one game and exits can be handed a second on its way out.
            let bot = &bots[seat.index()];
            let was_done = bot.games_finished() == 1 && !game.has_moved(seat);
            if was_done && bot.exit_status().await.is_some_and(|status| status.success()) {
                return Err(GameError::left_early(seat));
            }
        }
        bots.iter_mut().for_each(BotInstance::count_finished_game);
        Ok(game)
    }

    /// Has the server referee the game between these instances.
    pub async fn host(
        &self,
        server: &EmbeddedServer,
        [x, o]: [&BotInstance; 2],
    ) -> Result<FinishedGame, GameError> {
        let spec = GameSpec {
            id: self.id.clone(),
            room: format!("table-{}", self.table + 1).parse().expect("a plain name"),
            sheet: self.opening.clone(),
            time_control: self.time_control,
        };
        match server.host(spec, Seats::new(x.ticket(), o.ticket())).await {
            Ok(finished) if finished.record.winner.is_some() => Ok(finished),
            Ok(_) => Err(Error::Failed("the referee stopped in the middle of a game".into()).into()),
            Err(HostError::NotReady(seat)) if [x, o][seat.index()].is_built_in() => {
                Err(Error::Failed(format!("no thread could be started for {}", self.pools[seat].name()))
                    .into())
            }
            Err(HostError::NotReady(seat)) => Err(GameError::left_early(seat)),
            Err(error) => Err(Error::Failed(error.to_string()).into()),
        }
    }

    /// The record, with the evidence of any fault.
    pub async fn add_evidence(&self, finished: FinishedGame, bots: [&BotInstance; 2]) -> Result<PlayedGame> {
        let FinishedGame { record, refusals, .. } = finished;
        let sheet = record.replay().map_err(|error| Error::Failed(format!("game {}: {error}", record.id)))?;
        let count = |seat| refusals.iter().filter(|refused| refused.player == seat).count() as u32;
        let refused = (!refusals.is_empty()).then(|| Seats::from_fn(count));
        let mut game = PlayedGame { record, evidence: Evidence { refused, ..Evidence::default() }, sheet };
        if let Some(seat) = game.seat_at_fault() {
            let bot = bots[seat.index()];
            let ply = game.record.moves.len();
            let refused = refusals.iter().find(|refused| refused.player == seat && refused.ply == ply);
            game.record.fault = Some(describe_fault(&game.record, bot, refused).await);
            if bot.process().is_some() {
                // What it wrote just before may still be in the pipe.
                sleep(Duration::from_millis(10)).await;
            }
            game.evidence.fault_output = bot.last_output();
            game.evidence.fault_command = Some(self.reproduction(&game, seat));
        }
        Ok(game)
    }

    /// A command that puts the player in `seat` where `game` ended.
    pub fn reproduction(&self, game: &PlayedGame, seat: Player) -> String {
        reproduce::command(self.pools[seat].entrant(), game, seat, self.time_control)
    }

    /// The game that `seat` loses by not coming to it.
    fn forfeit(&self, seat: Player, failure: StartFailure) -> PlayedGame {
        let sheet = self.opening.clone();
        let names = Seats::from_fn(|seat| self.pools[seat].name().to_string());
        let mut record = Record::new(self.id.clone(), names, &sheet);
        record.winner = Some(Outcome::Win(seat.opponent()));
        record.reason = Reason::Disconnect;
        record.rated = true;
        record.set_time_control(self.time_control);
        record.started_at = format!("{:.0}", jiff::Timestamp::now());
        record.opening_plies = Some(sheet.moves().len() as u32);
        record.fault = Some(format!("could not be started again: it {}", failure.why));
        let evidence = Evidence { fault_output: failure.output, ..Evidence::default() };
        let mut game = PlayedGame { record, evidence, sheet };
        game.evidence.fault_command = Some(self.reproduction(&game, seat));
        game
    }
}

pub(crate) fn describe_refusal(refused: &Refused) -> String {
    let Refused { sent, refusal, .. } = refused;
    format!("sent {}, which was refused ({}): {}", truncate(sent, 100), refusal.code, refusal.message)
}

async fn describe_fault(record: &Record, bot: &BotInstance, refused: Option<&Refused>) -> String {
    let by_referee = record.fault.clone().unwrap_or_else(|| record.reason.to_string());
    match (record.reason, bot.remark(), refused) {
        (Reason::IllegalMoves, Some(remark), _) => remark.to_owned(),
        (Reason::IllegalMoves, None, Some(refused)) => describe_refusal(refused),
        (Reason::Timeout, _, Some(refused)) => {
            format!("{by_referee}, after it {}", describe_refusal(refused))
        }
        (Reason::Disconnect, ..) => match bot.exit_status().await {
            Some(status) => format!("{} in the middle of the game", describe_exit(Some(status))),
            None => by_referee,
        },
        _ => by_referee,
    }
}
