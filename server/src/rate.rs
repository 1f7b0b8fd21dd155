//! Rate limits on a clock that the caller supplies.

use std::time::Duration;

/// One event every `interval` in the long run, and up to `burst` at once.
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    pub interval: Duration,
    pub burst: u32,
}

impl Rate {
    pub const fn per_minute(count: u32) -> Self {
        Self { interval: Duration::from_millis(60_000 / count as u64), burst: count }
    }
}

/// What one sender has used of a [`Rate`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Allowance {
    restored_at: Duration,
}

impl Allowance {
    pub fn has_room(&self, rate: Rate, now: Duration) -> bool {
        self.restored_at.saturating_sub(now) + rate.interval <= rate.interval * rate.burst
    }

    /// Counts one event, if there is room for it.
    pub fn take(&mut self, rate: Rate, now: Duration) -> bool {
        let room = self.has_room(rate, now);
        if room {
            self.restored_at = self.restored_at.max(now) + rate.interval;
        }
        room
    }

    pub fn is_unused(&self, now: Duration) -> bool {
        self.restored_at <= now
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_passes_and_then_the_steady_rate() {
        let (rate, mut allowance) = (Rate::per_minute(30), Allowance::default());
        let mut passed = |seconds| (0..100).filter(|_| allowance.take(rate, Duration::from_secs(seconds))).count();
        assert_eq!([passed(0), passed(1), passed(2), passed(12), passed(1000)], [30, 0, 1, 5, 30]);
    }
}
