//! What a check says about a bot that plays here, but may not elsewhere or may harm others.

use std::time::Duration;

use records::PlayedGame;
use runner::{BotInstance, Quirk};
use uttt_core::{
    Player,
    text::{printable, truncate},
};

use super::finding::Finding;
use crate::standings::TotalUsage;

/// CodinGame's time for a first move, which a start-up may have to fit into.
const MAX_SAFE_STARTUP: Duration = Duration::from_secs(1);

/// What a bot did, besides its moves, in the games that it finished.
#[derive(Default)]
pub(super) struct Conduct {
    usage: Option<TotalUsage>,
    dropped_line: Option<String>,
    quirk: Option<Quirk>,
    slowest_startup: Duration,
}

impl Conduct {
    pub fn add(&mut self, game: &PlayedGame, seat: Player, bot: &BotInstance) {
        if let Some(usage) = game.evidence.usage.and_then(|usage| usage[seat]) {
            self.usage.get_or_insert_default().add(usage, game.thinking_ms(seat.opponent()));
        }
        let mut dialogue = bot.dialogue();
        self.dropped_line = self.dropped_line.take().or(dialogue.first_dropped.take());
        self.quirk = self.quirk.take().or(dialogue.quirk.take());
        self.slowest_startup = self.slowest_startup.max(bot.startup);
    }

    pub fn findings(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        if let Some(usage) = self.usage {
            let [cpu, _, peak] = usage.cells();
            findings.push(Finding::Good(format!("It used {cpu} s of CPU, and at most {peak} MB of memory.")));
        }
        let mut warn = |text: String| findings.push(Finding::Warning(printable(&text)));
        if let Some(line) = &self.dropped_line {
            warn(format!(
                "It wrote the extra line {:?} before it was asked for a move. That is dropped here, but CodinGame \
                 would take it for the answer: send all but the move to standard error.",
                truncate(line, 60)
            ));
        }
        if let Some(quirk) = &self.quirk {
            warn(format!("It wrote {quirk}. That passes here, but CodinGame would refuse it."));
        }
        if self.slowest_startup > MAX_SAFE_STARTUP {
            warn(format!(
                "It took {:.1} s to start. That is off the clock here, but other referees may count it in the first move.",
                self.slowest_startup.as_secs_f64()
            ));
        }
        findings
    }
}
