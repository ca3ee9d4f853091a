//! The CPU time that a search has had, which on a busy machine is less than the time that has passed.

use std::{marker::PhantomData, time::Duration};

/// Measures the CPU time of the thread that started it.
pub struct CpuClock {
    start: Duration,
    /// On another thread it would read that thread's time.
    _not_send: PhantomData<*const ()>,
}

impl CpuClock {
    /// A clock that stands at 0.
    pub fn start() -> Self {
        Self { start: thread_time(), _not_send: PhantomData }
    }

    /// The CPU time that this thread has used since.
    pub fn elapsed(&self) -> Duration {
        thread_time().saturating_sub(self.start)
    }
}

#[cfg(unix)]
fn thread_time() -> Duration {
    use rustix::time::{ClockId, clock_gettime};

    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "Windows gives a thread's time only through its C interface")]
fn thread_time() -> Duration {
    use windows_sys::Win32::{
        Foundation::FILETIME,
        System::Threading::{GetCurrentThread, GetThreadTimes},
    };

    let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: The current thread's handle is always valid, and each pointer is to a local that outlives the call.
    unsafe {
        GetThreadTimes(GetCurrentThread(), &raw mut created, &raw mut exited, &raw mut kernel, &raw mut user)
    };
    let ticks = |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    Duration::from_nanos(100 * (ticks(kernel) + ticks(user)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_counts_work_and_not_sleep() {
        let clock = CpuClock::start();
        std::thread::sleep(Duration::from_millis(100));
        let asleep = clock.elapsed();
        assert!(asleep < Duration::from_millis(50), "{asleep:?}");
        assert!((0..100_000_000).any(|_| clock.elapsed() > asleep));
    }
}
