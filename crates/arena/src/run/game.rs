//! One game: seating two players, and finding out what the loser did wrong.

use std::time::Duration;

use server::{FinishedGame, GameSpec, HostError, Refused};
use tokio::time::{sleep, timeout};
use uttt_core::{Outcome, Player, Reason, Record, Scoresheet, Seats};

use super::{Stop, Venue};
use crate::{
    Entry, Error,
    entrant::Kind,
    entry::Evidence,
    error::Result,
    fault,
    players::{Bench, Contender, NoShow},
    process,
    text::shortened,
};

/// How often a game is set up before a bot that keeps dropping out loses it.
const ATTEMPTS: u32 = 3;

/// A game to be played.
pub(crate) struct Assignment<'a> {
    pub id: String,
    /// Games at the same time have different tables.
    pub table: usize,
    pub opening: Scoresheet,
    pub benches: Seats<&'a Bench<'a>>,
    pub seeds: Seats<u64>,
}

impl Assignment<'_> {
    /// `None` if the run was stopped before the game began.
    pub async fn play(&self, venue: &Venue<'_>, stop: &Stop) -> Result<Option<Entry>> {
        // Turns are taken in one order, so that two games never wait for each other.
        let mut order = Player::BOTH;
        order.sort_by_key(|&seat| self.benches[seat].name);
        let turns = async { (self.benches[order[0]].turn().await, self.benches[order[1]].turn().await) };
        let Some(_turns) = stop.unless_stopped(turns).await else { return Ok(None) };

        let mut attempts = 0;
        loop {
            attempts += 1;
            let Some(seated) = stop.unless_stopped(self.seat()).await else { return Ok(None) };
            let (absent, no_show) = match seated? {
                Ok(mut contenders) => {
                    let played = self.attempt(venue, &mut contenders).await?;
                    self.benches
                        .iter()
                        .zip(contenders)
                        .for_each(|((_, bench), contender)| bench.give_back(contender));
                    match played {
                        Ok(entry) => return Ok(Some(entry)),
                        Err(seat) => {
                            (seat, NoShow { why: "left before the game began".into(), output: None })
                        }
                    }
                }
                Err(no_show) => no_show,
            };
            if attempts == ATTEMPTS {
                return Ok(Some(self.walkover(venue, absent, no_show)));
            }
        }
    }

    async fn seat(&self) -> Result<Result<[Contender; 2], (Player, NoShow)>> {
        let take = |seat| self.benches[seat].take(self.seeds[seat]);
        let (x, o) = tokio::try_join!(take(Player::X), take(Player::O))?;
        let give_back = |seat, contender| self.benches[seat].give_back(contender);
        Ok(match (x, o) {
            (Ok(x), Ok(o)) => Ok([x, o]),
            (Err(no_show), o) => {
                o.into_iter().for_each(|o| give_back(Player::O, o));
                Err((Player::X, no_show))
            }
            (Ok(x), Err(no_show)) => {
                give_back(Player::X, x);
                Err((Player::O, no_show))
            }
        })
    }

    /// The game, or who was not there for it after all.
    async fn attempt(
        &self,
        venue: &Venue<'_>,
        contenders: &mut [Contender; 2],
    ) -> Result<Result<Entry, Player>> {
        let hosted = match self.host(venue, contenders.each_ref()).await? {
            Ok(hosted) => hosted,
            Err(seat) => return Ok(Err(seat)),
        };
        let entry = self.write_up(venue, hosted, contenders.each_ref()).await?;
        if let Some(seat) = entry.culprit().filter(|_| entry.record.reason == Reason::Disconnect) {
            // A bot that plays one game and exits can be handed a second on its way out.
            let leaver = &contenders[seat.index()];
            let had_finished = leaver.games == 1 && entry.times().all(|(mover, _)| mover != seat);
            if had_finished && exit_of(leaver).await.is_some_and(|status| status.success()) {
                return Ok(Err(seat));
            }
        }
        contenders.iter_mut().for_each(|contender| contender.games += 1);
        Ok(Ok(entry))
    }

    pub async fn host(
        &self,
        venue: &Venue<'_>,
        [x, o]: [&Contender; 2],
    ) -> Result<Result<FinishedGame, Player>> {
        let fixture = GameSpec {
            id: self.id.clone(),
            room: format!("table-{}", self.table + 1).parse().expect("a plain name"),
            sheet: self.opening.clone(),
            time_control: uttt_core::TimeControl::per_move(venue.clock.move_ms)
                .with_first_move(venue.clock.first_move_ms)
                .with_margin(venue.clock.margin_ms),
        };
        match venue.server.host(fixture, Seats::new(&x.ticket, &o.ticket)).await {
            Ok(hosted) if hosted.record.winner.is_some() => Ok(Ok(hosted)),
            Ok(_) => Err(Error::Failed("the referee stopped in the middle of a game".into())),
            Err(HostError::NotReady(seat)) => Ok(Err(seat)),
            Err(error) => Err(Error::Failed(error.to_string())),
        }
    }

    /// The record, with the evidence of any fault.
    pub async fn write_up(
        &self,
        venue: &Venue<'_>,
        hosted: FinishedGame,
        contenders: [&Contender; 2],
    ) -> Result<Entry> {
        let FinishedGame { record, refusals } = hosted;
        let sheet = record.replay().map_err(|error| Error::Failed(format!("game {}: {error}", record.id)))?;
        let count = |seat| refusals.iter().filter(|refused| refused.player == seat).count() as u32;
        let refused = (!refusals.is_empty()).then(|| Seats::from_fn(count));
        let mut entry = Entry { record, evidence: Evidence { refused, ..Evidence::default() }, sheet };
        if let Some(seat) = entry.culprit() {
            let (contender, ply) = (contenders[seat.index()], entry.record.moves.len());
            let refused = refusals.iter().find(|refused| (refused.player, refused.ply) == (seat, ply));
            entry.record.fault = Some(explain(&entry.record, contender, refused).await);
            if contender.process.is_some() {
                // What it wrote just before may still be in the pipe.
                sleep(Duration::from_millis(10)).await;
            }
            entry.evidence.fault_output = contender.output();
            entry.evidence.fault_command = Some(self.reproduction(venue, &entry, seat));
        }
        Ok(entry)
    }

    /// A command that puts the player in `seat` where `entry` ended.
    pub fn reproduction(&self, venue: &Venue<'_>, entry: &Entry, seat: Player) -> String {
        let (entrant, mut clock) = (self.benches[seat].entrant, venue.clock);
        // The late move will be the bot's first, except for a CodinGame bot, which starts the game over.
        let was_late_later =
            entry.record.reason == Reason::Timeout && entry.times().any(|(mover, _)| mover == seat);
        if was_late_later && !matches!(entrant.kind, Kind::Stdio(_)) {
            clock.first_move_ms = clock.move_ms;
        }
        fault::command(entrant, &entry.sheet, seat, clock)
    }

    /// The game that `seat` loses by not coming to it.
    fn walkover(&self, venue: &Venue<'_>, seat: Player, no_show: NoShow) -> Entry {
        let sheet = self.opening.clone();
        let mut record =
            Record::new(self.id.clone(), Seats::from_fn(|seat| self.benches[seat].name.to_string()), &sheet);
        (record.winner, record.reason) = (Some(Outcome::Win(seat.opponent())), Reason::Disconnect);
        (record.rated, record.move_ms) = (true, venue.clock.move_ms);
        record.started_at = format!("{:.0}", jiff::Timestamp::now());
        record.opening_plies = Some(sheet.moves().len() as u32);
        record.fault = Some(format!("could not be started again: it {}", no_show.why));
        let fault_command = Some(fault::command(self.benches[seat].entrant, &sheet, seat, venue.clock));
        Entry {
            record,
            evidence: Evidence { fault_output: no_show.output, fault_command, refused: None },
            sheet,
        }
    }
}

/// How a contender's program ended, if it does so soon.
async fn exit_of(contender: &Contender) -> Option<std::process::ExitStatus> {
    timeout(Duration::from_secs(2), contender.process.as_ref()?.exited()).await.ok()?
}

pub(crate) fn refusal(refused: &Refused) -> String {
    let Refused { sent, refusal, .. } = refused;
    format!("sent {}, which was refused ({}): {}", shortened(sent, 100), refusal.code, refusal.message)
}

async fn explain(record: &Record, contender: &Contender, refused: Option<&Refused>) -> String {
    let by_referee = record.fault.clone().unwrap_or_else(|| record.reason.to_string());
    match (record.reason, contender.remark(), refused) {
        (Reason::IllegalMoves, Some(remark), _) => remark.to_owned(),
        (Reason::IllegalMoves, None, Some(refused)) => refusal(refused),
        (Reason::Timeout, _, Some(refused)) => format!("{by_referee}, after it {}", refusal(refused)),
        (Reason::Disconnect, ..) => match exit_of(contender).await {
            Some(status) => format!("{} in the middle of the game", process::ending(Some(status))),
            None => by_referee,
        },
        _ => by_referee,
    }
}
