//! A transposition table that starts empty, grows with the search, and can be shared by threads.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use crate::Budget;

const PAYLOAD_BITS: u32 = 48;
const MIN_BUCKETS: usize = 64;

/// The key is stored XORed with the data, so that an entry torn by two writers matches no key.
#[derive(Default)]
struct TtEntry {
    check: AtomicU64,
    /// From the top: 8 bits of age, 8 of priority, and the payload.
    data: AtomicU64,
}

impl TtEntry {
    #[inline]
    fn read(&self) -> (u64, u64) {
        let data = self.data.load(Relaxed);
        (self.check.load(Relaxed) ^ data, data)
    }

    #[inline]
    fn write(&self, key: u64, data: u64) {
        self.check.store(key ^ data, Relaxed);
        self.data.store(data, Relaxed);
    }
}

/// One cache line.
#[derive(Default)]
#[repr(align(64))]
struct Bucket([TtEntry; 4]);

/// Maps 64-bit keys to 48-bit payloads, and when full replaces old entries first, then those of low priority.
pub(crate) struct TranspositionTable {
    /// Empty, or a power of two.
    buckets: Vec<Bucket>,
    max_buckets: usize,
    age: u8,
}

impl TranspositionTable {
    /// A table that never holds more than `bytes`, even while it grows.
    pub(crate) fn new(bytes: usize) -> Self {
        let fitting = bytes / 3 * 2 / size_of::<Bucket>();
        Self { buckets: Vec::new(), max_buckets: 1 << fitting.max(MIN_BUCKETS).ilog2(), age: 0 }
    }

    /// Ages every entry, so that it is replaced before those of the new search.
    pub(crate) fn new_search(&mut self) {
        self.age = self.age.wrapping_add(1);
    }

    /// Grows towards room for `entries`, unless that would take much of the time left.
    pub(crate) fn reserve(&mut self, entries: u64, budget: &Budget) {
        let wanted = (entries / 4).min(self.max_buckets as u64) as usize;
        let size = wanted.next_power_of_two().max(MIN_BUCKETS);
        // Fresh memory costs up to a nanosecond a byte.
        let min_time_left = Duration::from_nanos(4 * (size * size_of::<Bucket>()) as u64);
        let mut grown = Vec::new();
        if size <= self.buckets.len()
            || budget.time_left().is_some_and(|left| left < min_time_left)
            || grown.try_reserve_exact(size).is_err()
        {
            return;
        }
        for index in 0..size {
            if index % 1024 == 0 && budget.is_spent() {
                return;
            }
            let bucket = Bucket::default();
            let old = self.bucket(index as u64).iter().map(TtEntry::read);
            let moving = old.filter(|(key, _)| *key as usize & (size - 1) == index);
            bucket.0.iter().zip(moving).for_each(|(entry, (key, data))| entry.write(key, data));
            grown.push(bucket);
        }
        self.buckets = grown;
    }

    #[inline]
    fn bucket(&self, key: u64) -> &[TtEntry] {
        self.buckets.get(key as usize & self.buckets.len().wrapping_sub(1)).map_or(&[], |bucket| &bucket.0)
    }

    #[inline]
    pub(crate) fn probe(&self, key: u64) -> Option<u64> {
        let (_, data) = self.bucket(key).iter().map(TtEntry::read).find(|(stored, _)| *stored == key)?;
        Some(data & ((1 << PAYLOAD_BITS) - 1))
    }

    /// Stores `payload`. Of the entries of one age, the one of least `priority` is replaced first.
    #[inline]
    pub(crate) fn store(&self, key: u64, payload: u64, priority: u8) {
        let keep_priority = |entry: &&TtEntry| match entry.read() {
            (stored, _) if stored == key => 0,
            (_, 0) => 1,
            (_, data) => 2 + (data >> PAYLOAD_BITS & 0xff) + 256 * u64::from((data >> 56) as u8 == self.age),
        };
        if let Some(entry) = self.bucket(key).iter().min_by_key(keep_priority) {
            entry.write(key, u64::from(self.age) << 56 | u64::from(priority) << PAYLOAD_BITS | payload);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::splitmix64;

    #[test]
    fn growing_keeps_every_entry_and_stops_at_the_cap() {
        let mut table = TranspositionTable::new(1 << 20);
        table.reserve(4096, &Budget::default());
        (0..200).for_each(|n| table.store(splitmix64(n), n, 1));
        table.reserve(u64::MAX, &Budget::default());
        assert_eq!(table.buckets.len() * size_of::<Bucket>(), 1 << 19);
        assert!((0..200).all(|n| table.probe(splitmix64(n)) == Some(n)));
        assert_eq!(table.probe(splitmix64(200)), None);
    }
}
