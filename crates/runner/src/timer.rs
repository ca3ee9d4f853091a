//! Waiting that does not count the time in which the arena itself was stopped.

use std::time::Duration;

use tokio::{select, time::sleep};

/// A pause of any length, as by Ctrl-Z, uses up one step of a wait at most.
const STEP: Duration = Duration::from_millis(50);

/// The result of `work`, unless the arena has run for `limit` first.
pub async fn timeout<T>(limit: Duration, work: impl Future<Output = T>) -> Option<T> {
    let steps = async {
        let mut left = limit;
        while !left.is_zero() {
            sleep(left.min(STEP)).await;
            left = left.saturating_sub(STEP);
        }
    };
    select! {
        biased;
        result = work => Some(result),
        () = steps => None,
    }
}

#[cfg(test)]
mod tests {
    use std::future::pending;

    use tokio::time::{Instant, advance};

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_pause_is_left_out() {
        let start = Instant::now();
        let pause = advance(Duration::from_secs(3600));
        assert_eq!(tokio::join!(timeout(Duration::from_secs(2), pending::<()>()), pause).0, None);
        assert_eq!(start.elapsed().as_millis(), 3_601_950);
    }
}
