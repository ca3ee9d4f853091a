//! What is waiting to be written to one client. Posting never waits, and the backlog is bounded.

use std::{
    collections::VecDeque,
    future::poll_fn,
    task::{Context, Poll, Waker},
};

use parking_lot::Mutex;
use tokio_tungstenite::tungstenite::Utf8Bytes;

use crate::lobby::Close;

/// Above the two answers that each of a flood's 100 messages can get.
const CAPACITY: usize = 256;

#[derive(Debug, PartialEq, Eq)]
pub enum Mail {
    Text(Utf8Bytes),
    Close(Close),
}

#[derive(Default)]
pub struct Mailbox(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    queue: VecDeque<Utf8Bytes>,
    /// Only the newest is worth sending.
    update: Option<Utf8Bytes>,
    close: Option<Close>,
    /// The reader, while it waits.
    waker: Option<Waker>,
}

impl Contents {
    /// A close is reported again and again.
    fn take(&mut self) -> Option<Mail> {
        self.queue.pop_front().or_else(|| self.update.take()).map(Mail::Text).or(self.close.map(Mail::Close))
    }
}

impl Mailbox {
    fn change(&self, change: impl FnOnce(&mut Contents)) {
        let mut contents = self.0.lock();
        let waker = contents.waker.take();
        if contents.close.is_none() {
            change(&mut contents);
        }
        drop(contents);
        if let Some(waker) = waker {
            waker.wake();
        }
    }

    pub fn post(&self, text: Utf8Bytes) {
        self.change(|contents| match contents.queue.len() {
            CAPACITY => *contents = Contents { close: Some(Close::NotReading), ..Contents::default() },
            _ => contents.queue.push_back(text),
        });
    }

    pub fn post_update(&self, text: Utf8Bytes) {
        self.change(|contents| contents.update = Some(text));
    }

    /// What is already posted is delivered first.
    pub fn close(&self, why: Close) {
        self.change(|contents| contents.close = Some(why));
    }

    /// The next mail, if any. The reader is then taken to be awake, so what it posts to itself wakes nobody.
    pub fn try_next(&self) -> Option<Mail> {
        let mut contents = self.0.lock();
        contents.waker = None;
        contents.take()
    }

    pub fn poll_next(&self, context: &Context<'_>) -> Poll<Mail> {
        let mut contents = self.0.lock();
        let mail = contents.take();
        contents.waker = mail.is_none().then(|| context.waker().clone());
        mail.map_or(Poll::Pending, Poll::Ready)
    }

    /// Waits for mail. It loses nothing if cancelled.
    pub async fn next(&self) -> Mail {
        poll_fn(|context| self.poll_next(context)).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn messages_keep_their_order_and_updates_merge() {
        let mailbox = Mailbox::default();
        mailbox.post_update("old".into());
        mailbox.post("a".into());
        mailbox.post_update("new".into());
        mailbox.post("b".into());
        mailbox.close(Close::Shutdown);
        mailbox.post("too late".into());
        for text in ["a", "b", "new"] {
            assert_eq!(mailbox.next().await, Mail::Text(text.into()));
        }
        assert_eq!(mailbox.next().await, Mail::Close(Close::Shutdown));
    }

    #[tokio::test]
    async fn a_client_that_never_reads_is_closed_and_its_backlog_freed() {
        let mailbox = Mailbox::default();
        for _ in 0..=CAPACITY {
            mailbox.post("state".into());
        }
        assert_eq!(mailbox.next().await, Mail::Close(Close::NotReading));
    }
}
