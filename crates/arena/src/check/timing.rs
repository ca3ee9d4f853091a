//! What a check says about a bot's use of time.

use std::time::{Duration, Instant};

use records::PlayedGame;
use runner::{BotInstance, Lateness};
use server::{Presence, V2_LATE_TIMEOUT};
use uttt_core::{Player, TimeControl};

use super::finding::Finding;
use crate::standings::MoveTimes;

/// How long a late answer is awaited, to tell a slow bot from a silent one. The server must still be waiting
/// then: once it gives up, the bot is as ready as one that has answered.
const LATE_MOVE_TIMEOUT: Duration = V2_LATE_TIMEOUT.saturating_sub(Duration::from_secs(1));

/// A busy machine can hold up a move for this long.
const MIN_SAFE_BANK_MS: u32 = 50;

/// The times of a bot's moves in the games that it finished.
pub(super) struct Timing {
    control: TimeControl,
    pub times: MoveTimes,
    /// A game's first move has a limit of its own, and does not count here.
    slowest_later_move: u32,
    lowest_bank: u32,
}

impl Timing {
    pub fn new(control: TimeControl) -> Self {
        Self { control, times: MoveTimes::default(), slowest_later_move: 0, lowest_bank: control.bank_ms }
    }

    pub fn add(&mut self, game: &PlayedGame, seat: Player) {
        for (index, (_, ms)) in game.times().filter(|&(mover, _)| mover == seat).enumerate() {
            self.times.add(ms);
            self.slowest_later_move = self.slowest_later_move.max(if index > 0 { ms } else { 0 });
        }
        let banks = (0..=game.record.moves.len()).map(|plies| game.bank_ms_at(seat, plies));
        self.lowest_bank = banks.fold(self.lowest_bank, u32::min);
    }

    pub fn findings(&self) -> Vec<Finding> {
        let Self { slowest_later_move, lowest_bank, .. } = *self;
        let TimeControl { move_ms, bank_ms, .. } = self.control;
        let mut findings = vec![Finding::Good(format!(
            "A move took {:.0} ms on average, and at most {} ms.",
            self.times.mean(),
            self.times.longest
        ))];
        if move_ms > 0 && slowest_later_move >= move_ms - move_ms / 10 {
            findings.push(Finding::Warning(format!(
                "One move took {slowest_later_move} of the {move_ms} ms allowed. On a busy machine that would be too slow."
            )));
        }
        if lowest_bank < MIN_SAFE_BANK_MS.min(bank_ms / 10) {
            findings.push(Finding::Warning(format!(
                "Its bank fell to {lowest_bank} of {bank_ms} ms. On a busy machine it would run out."
            )));
        } else if bank_ms > 0 {
            findings.push(Finding::Good(format!("Its bank never fell below {lowest_bank} of {bank_ms} ms.")));
        }
        findings
    }
}

/// Waits for the late answer, to say whether the bot is slow or silent. It lost at `ended`, with this `fault`.
pub(super) async fn describe_timeout(bot: &BotInstance, fault: &str, ended: Instant, advice: &str) -> String {
    let waited = LATE_MOVE_TIMEOUT.as_secs();
    match bot.wait_for_late_move(LATE_MOVE_TIMEOUT).await {
        Presence::Ready => format!(
            "It is too slow: {fault}. Its answer came {} ms after it had lost on time. {advice}.",
            ended.elapsed().as_millis()
        ),
        Presence::Absent => format!("It is silent: {fault}, and then it left with no answer."),
        _ => match bot.lateness().await {
            Lateness::Computing => format!(
                "It is too slow, or in an endless loop: {fault}, and it was still computing {waited} s later. {advice}."
            ),
            why if why.may_be_slow() => {
                format!("It is silent: {fault}, and no answer in {waited} s more. {why}. {advice}.")
            }
            why => format!("It is silent: {fault}, and no answer in {waited} s more. {why}."),
        },
    }
}
