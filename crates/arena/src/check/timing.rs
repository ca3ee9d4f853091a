//! What a check says about a bot's use of time.

use std::time::{Duration, Instant};

use server::Presence;
use uttt_core::{Player, TimeControl};

use super::finding::Finding;
use crate::{played_game::PlayedGame, players::BotInstance, standings::MoveTimes};

/// How long a late answer is awaited, to tell a slow bot from a silent one.
const LATE_MOVE_TIMEOUT: Duration = Duration::from_secs(5);

/// A busy machine can hold up a move for this long.
const MIN_SAFE_BANK_MS: u32 = 50;

/// The times of a bot's moves in the games that it finished.
pub(super) struct Timing {
    control: TimeControl,
    times: MoveTimes,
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

    pub fn moves(&self) -> u64 {
        self.times.count()
    }

    pub fn findings(&self) -> Vec<Finding> {
        let Self { slowest_later_move, lowest_bank, .. } = *self;
        let TimeControl { move_ms, bank_ms, .. } = self.control;
        let mut findings = vec![Finding::Good(format!(
            "A move took {:.0} ms on average, and at most {} ms.",
            self.times.mean(),
            self.times.longest()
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

/// Whether the bank, and not `move_ms`, limited the move that `seat` was to make at the end of `game`.
pub(super) fn is_bank_the_limit(game: &PlayedGame, seat: Player, control: TimeControl) -> bool {
    let left = Duration::from_millis(game.bank_ms_at(seat, game.record.moves.len()).into());
    control.bank_ms > 0 && control.time_left(Some(left), !game.has_moved(seat)) == Some(left)
}

/// Waits for the late answer, to say whether the bot is slow or silent.
pub(super) async fn describe_timeout(
    bot: &BotInstance,
    fault: &str,
    ended: Instant,
    is_bank_spent: bool,
) -> String {
    let if_slow = match (is_bank_spent, bot.is_local()) {
        (false, _) => "Think for less long, or give it more with --move-ms.",
        (true, true) => "Think for less long, or give it more with --bank-ms or --increment-ms.",
        (true, false) => {
            "Spend only a share of banks_ms on each move, or give it more with --bank-ms or --increment-ms."
        }
    };
    let if_silent = if bot.is_local() {
        "End each answer with a line break and flush it, and read no further than the listed moves."
    } else {
        "Answer every state whose current_turn is the player_id of the latest setup."
    };
    match bot.wait_for_late_move(LATE_MOVE_TIMEOUT).await {
        Presence::Ready => format!(
            "It is too slow: {fault}. Its answer came {} ms after it had lost on time. {if_slow}",
            ended.elapsed().as_millis()
        ),
        Presence::Absent => format!("It is silent: {fault}, and then it left with no answer."),
        _ => format!(
            "It is silent: {fault}, and no answer in {} s more. {if_silent}",
            LATE_MOVE_TIMEOUT.as_secs()
        ),
    }
}
