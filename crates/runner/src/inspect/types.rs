//! What can be known of a process.

/// One thread of a process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Thread {
    pub process: u32,
    pub id: u32,
}

/// What the threads of some processes are doing at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Activity {
    /// Whether one computes, or waits for the disk.
    pub is_running: bool,
    /// Whether one sleeps for a set time.
    pub is_sleeping: bool,
    /// One that waits for the pipe in question.
    pub reader: Option<Thread>,
}

/// A process's resident memory. Address space that it has only reserved does not count.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Memory {
    pub now_kb: u64,
    pub peak_kb: u64,
}
