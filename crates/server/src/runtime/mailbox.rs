//! What is waiting to be written to one client. Posting never waits, and the backlog is bounded.

use std::collections::VecDeque;

use parking_lot::Mutex;
use tokio::sync::Notify;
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
pub struct Mailbox {
    contents: Mutex<Contents>,
    arrived: Notify,
}

#[derive(Default)]
struct Contents {
    queue: VecDeque<Utf8Bytes>,
    /// Only the newest is worth sending.
    update: Option<Utf8Bytes>,
    close: Option<Close>,
}

impl Mailbox {
    fn change(&self, change: impl FnOnce(&mut Contents)) {
        let mut contents = self.contents.lock();
        if contents.close.is_none() {
            change(&mut contents);
        }
        drop(contents);
        self.arrived.notify_one();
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

    /// The next text, if one is waiting.
    pub fn take_text(&self) -> Option<Utf8Bytes> {
        let mut contents = self.contents.lock();
        contents.queue.pop_front().or_else(|| contents.update.take())
    }

    /// Waits for mail. It loses nothing if cancelled, and a close is reported again and again.
    pub async fn next(&self) -> Mail {
        loop {
            // Read first: nothing is posted after a close, so no text can slip in behind it.
            let close = self.contents.lock().close;
            if let Some(mail) = self.take_text().map(Mail::Text).or(close.map(Mail::Close)) {
                return mail;
            }
            self.arrived.notified().await;
        }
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
        (0..=CAPACITY).for_each(|_| mailbox.post("state".into()));
        assert_eq!(mailbox.next().await, Mail::Close(Close::NotReading));
    }
}
