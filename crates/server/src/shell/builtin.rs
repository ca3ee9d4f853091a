//! A built-in player in a seat: a task that answers prompts as a protocol 2 agent would.

use std::{
    sync::{Arc, Weak},
    time::{Duration, Instant},
};

use engine::{Bot, Spec};
use parking_lot::Mutex;
use protocol::Action;
use tokio::{runtime::Handle, sync::watch};
use uttt_core::{Cell, Game};

use super::{Hub, Pool};
use crate::context::{Close, ConnId, Prompt};

const LONGEST_THOUGHT: Duration = Duration::from_secs(10);
const PACE: Duration = Duration::from_millis(400);

/// The player runs until this is dropped.
pub struct Builtin(watch::Sender<Option<(Prompt, Instant)>>);

impl Builtin {
    pub fn spawn(conn: ConnId, spec: Spec, seed: u64, hub: Weak<Hub>, runtime: &Handle) -> Self {
        let (sender, prompts) = watch::channel(None);
        runtime.spawn(async move {
            let Some(hub) = hub.upgrade() else { return };
            Player { conn, spec, seed, bot: Arc::default() }.play(&hub, prompts).await;
            hub.with(|lobby| lobby.disconnect(conn, Some(Close::Done("dismissed"))));
        });
        Self(sender)
    }

    /// Asks for a move, in place of any that it is still thinking about.
    pub fn think(&self, prompt: Prompt) {
        self.0.send_replace(Some((prompt, Instant::now())));
    }
}

struct Player {
    conn: ConnId,
    spec: Spec,
    seed: u64,
    bot: Arc<Mutex<Option<Box<dyn Bot>>>>,
}

impl Player {
    async fn play(&self, hub: &Hub, mut prompts: watch::Receiver<Option<(Prompt, Instant)>>) {
        while prompts.changed().await.is_ok() {
            let Some((prompt, asked_at)) = *prompts.borrow_and_update() else { continue };
            tokio::select! {
                cell = self.choose(hub, prompt, asked_at) => {
                    let Some(cell) = cell else {
                        return tracing::error!(player = %self.spec, position = %prompt.position, "a built-in player failed");
                    };
                    hub.with(|lobby| lobby.receive(self.conn, Ok(Action::play(cell, Some(prompt.turn))), &[]));
                }
                changed = prompts.changed() => match changed {
                    Ok(()) => prompts.mark_changed(),
                    Err(_) => return,
                },
            }
        }
    }

    async fn choose(&self, hub: &Hub, prompt: Prompt, asked_at: Instant) -> Option<Cell> {
        // What is left over is for a busy machine to get round to it.
        let spendable = |left: Duration| (left / 2).max(left.saturating_sub(Duration::from_millis(250)));
        let time = prompt.time_left.map_or(LONGEST_THOUGHT, spendable).min(LONGEST_THOUGHT);
        let (bot, spec, seed) = (self.bot.clone(), self.spec.clone(), self.seed);
        let is_built = bot.try_lock().is_some_and(|bot| bot.is_some());
        let search = hub.pool.run(asked_at + time, move |budget| {
            let mut bot = bot.lock();
            if bot.is_none() {
                *bot = spec.build(prompt.position.variant(), seed, Pool::LIMITS).ok();
            }
            bot.as_mut()?.choose(&prompt.position, budget)
        });
        let cell = match prompt.time_left.filter(|_| !is_built) {
            // The first `best` of a process waits for its net. On a very short clock, any move beats a loss on time.
            Some(left) => match tokio::time::timeout_at(
                (asked_at + left - left.saturating_sub(time) / 4).into(),
                search,
            )
            .await
            {
                Ok(cell) => cell?,
                Err(_) => prompt.position.moves().next(),
            },
            None => search.await?,
        };
        if prompt.paced {
            tokio::time::sleep_until((asked_at + PACE.min(time)).into()).await;
        }
        cell
    }
}
