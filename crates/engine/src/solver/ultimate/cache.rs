//! What the depth-first searches remember.

/// The latest answers. It is small, so that it stays in the processor's own cache.
///
/// An entry has the top of the key, the plies that were allowed, and a bit for whether the attacker won.
#[derive(Default)]
pub(super) struct Cache(Vec<u64>);

impl Cache {
    const MIN_ENTRIES: usize = 1 << 6;
    pub(super) const MAX_BYTES: usize = 128 << 10;

    /// Starts again with room for `entries`, if that is more than it has and fits in `bytes`.
    pub(super) fn reserve(&mut self, entries: u64, bytes: usize) {
        let fitting = (bytes / size_of::<u64>()).max(Self::MIN_ENTRIES);
        let size = 1 << entries.clamp(Self::MIN_ENTRIES as u64, fitting as u64).ilog2();
        if size > self.0.len() {
            self.0 = Vec::new();
            self.0 = vec![0; size];
        }
    }

    #[inline(always)]
    pub(super) fn attacker_wins(&self, key: u64, plies: u8) -> Option<bool> {
        let entry = self.0[key as usize & (self.0.len() - 1)];
        let (allowed, won) = (entry as u8 >> 1, entry & 1 == 1);
        (entry >> 8 == key >> 8 && if won { allowed <= plies } else { allowed >= plies }).then_some(won)
    }

    #[inline(always)]
    pub(super) fn store(&mut self, key: u64, plies: u8, won: bool) {
        let index = key as usize & (self.0.len() - 1);
        self.0[index] = key & !0xff | u64::from(plies) << 1 | u64::from(won);
    }
}
