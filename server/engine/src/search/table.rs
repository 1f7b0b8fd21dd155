//! The transposition table: proven bounds on scores, shared between threads without locks.

use std::hint::select_unpredictable;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::cpu::{self, Bucket, Memory};
use crate::bounds::Bounds;
use crate::cancel::{Cancel, Cancelled};
use crate::position::Position;

const KEY_BITS: u32 = 49;
/// A slot keeps this much of the hash. Its bucket implies the rest, so a match is never a false one.
const TAG_BITS: u32 = 40;
/// As a fraction of 2^49. It is odd, so multiplying by it loses nothing.
const GOLDEN_RATIO: u64 = (0x9e37_79b9_7f4a_7c15 >> (64 - KEY_BITS)) | 1;
const BUCKETS_IN_A_HUGE_PAGE: usize = (2 << 20) / size_of::<Bucket>();
/// Positions with more discs are most of a search, and cheaper to search again than to fetch from main memory. So they
/// have a part of the table to themselves, which is small enough to stay in the processor's cache.
const EARLY_DISCS: i32 = 20;
const LATE_BUCKETS: usize = (1 << 20) / size_of::<Bucket>();

/// A bucket's first slot keeps the costliest entry, and its second the latest.
pub struct Table {
    mib: usize,
    memory: OnceLock<Memory>,
    touched_pages: AtomicUsize,
}

/// A key, spread evenly over the top 49 bits. No two keys share a hash.
#[inline(always)]
pub fn hash(key: u64) -> u64 {
    key.wrapping_mul(GOLDEN_RATIO << (64 - KEY_BITS))
}

/// From the top: the tag, the logarithm of the work, and a byte for each bound, which is zero where none is known.
#[derive(Clone, Copy)]
struct Slot(u64);

impl Slot {
    const BIAS: i32 = Bounds::UNKNOWN.upper;

    #[inline(always)]
    fn new(hash: u64, bounds: Bounds, work: u32) -> Self {
        let (lower, upper) = ((Self::BIAS + bounds.lower) as u64, (Self::BIAS - bounds.upper) as u64);
        Self(hash << (KEY_BITS - TAG_BITS) | u64::from(work) << 16 | lower << 8 | upper)
    }

    #[inline(always)]
    fn holds(self, hash: u64) -> bool {
        (self.0 ^ hash << (KEY_BITS - TAG_BITS)) >> (64 - TAG_BITS) == 0
    }

    #[inline(always)]
    fn bounds(self) -> Bounds {
        Bounds { lower: i32::from((self.0 >> 8) as u8) - Self::BIAS, upper: Self::BIAS - i32::from(self.0 as u8) }
    }

    #[inline(always)]
    fn work(self) -> u32 {
        u32::from((self.0 >> 16) as u8)
    }
}

impl Table {
    pub fn new(mib: usize) -> Self {
        Self { mib, memory: OnceLock::new(), touched_pages: AtomicUsize::new(0) }
    }

    pub fn is_allocated(&self) -> bool {
        self.memory.get().is_some()
    }

    pub fn clear(&mut self) {
        self.buckets().iter().flatten().for_each(|slot| slot.store(0, Relaxed));
    }

    /// What the table holds on a position, and about how many nodes the longest search of it took.
    pub fn proven(&self, position: Position) -> (Bounds, u64) {
        let slot = self.slots().part(position.discs()).probe(hash(position.key())).slot();
        (slot.bounds(), 1 << slot.work())
    }

    /// The first touch of a huge page can take milliseconds, and one node of a search may touch seven. Here a cancel
    /// waits for only one.
    pub(crate) fn slots_for_search(&self, cancel: &Cancel) -> Result<Slots<'_>, Cancelled> {
        while let Some([first, _]) = self.buckets().get(self.touched_pages.load(Relaxed) * BUCKETS_IN_A_HUGE_PAGE) {
            cancel.check()?;
            first.store(0, Relaxed);
            self.touched_pages.fetch_add(1, Relaxed);
        }
        Ok(self.slots())
    }

    fn slots(&self) -> Slots<'_> {
        let buckets = self.buckets();
        let (late, early) = buckets.split_at(LATE_BUCKETS.min(buckets.len() / 2));
        Slots { early: Part(early), late: Part(late) }
    }

    /// Allocates the table on first use.
    fn buckets(&self) -> &[Bucket] {
        self.memory.get_or_init(|| Memory::zeroed(self.mib)).buckets()
    }
}

/// An allocated table.
#[derive(Clone, Copy)]
pub struct Slots<'a> {
    early: Part<'a>,
    late: Part<'a>,
}

impl<'a> Slots<'a> {
    /// The part for positions with that many discs.
    #[inline(always)]
    pub fn part(self, discs: i32) -> Part<'a> {
        select_unpredictable(discs <= EARLY_DISCS, self.early, self.late)
    }
}

#[derive(Clone, Copy)]
pub struct Part<'a>(&'a [Bucket]);

impl<'a> Part<'a> {
    #[inline(always)]
    pub fn probe(self, hash: u64) -> Probe<'a> {
        Probe { bucket: &self.0[((u128::from(hash) * self.0.len() as u128) >> 64) as usize], hash }
    }
}

/// Where one position belongs in the table.
#[derive(Clone, Copy)]
pub struct Probe<'a> {
    bucket: &'a Bucket,
    hash: u64,
}

impl Probe<'_> {
    #[inline(always)]
    pub fn prefetch(self) {
        cpu::prefetch(self.bucket);
    }

    #[inline(always)]
    pub fn bounds(self) -> Bounds {
        self.slot().bounds()
    }

    /// Adds what a search of `nodes` nodes has proven. A race may lose an entry, but never tears one.
    #[inline(always)]
    pub fn record(self, proven: Bounds, nodes: u64) {
        let [costly, _] = self.slots();
        let bounds = self.bounds().and(proven);
        let work = (nodes | 1).ilog2();
        if costly.holds(self.hash) {
            self.bucket[0].store(Slot::new(self.hash, bounds, work.max(costly.work())).0, Relaxed);
        } else {
            let new = Slot::new(self.hash, bounds, work);
            let [first, second] = select_unpredictable(work >= costly.work(), [new, costly], [costly, new]);
            self.bucket[0].store(first.0, Relaxed);
            self.bucket[1].store(second.0, Relaxed);
        }
    }

    /// The position's slot, or an empty one.
    #[inline(always)]
    fn slot(self) -> Slot {
        let [costly, latest] = self.slots();
        let other = select_unpredictable(latest.holds(self.hash), latest, Slot(0));
        select_unpredictable(costly.holds(self.hash), costly, other)
    }

    #[inline(always)]
    fn slots(self) -> [Slot; 2] {
        [Slot(self.bucket[0].load(Relaxed)), Slot(self.bucket[1].load(Relaxed))]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_on_one_position_add_up() {
        let table = Table::new(1);
        let probe = table.slots().early.probe(hash(12345));
        assert_eq!(probe.bounds(), Bounds::UNKNOWN);
        probe.record(Bounds::proven(-3, true), 1);
        probe.record(Bounds::proven(5, false), 1);
        assert_eq!(probe.bounds(), Bounds { lower: -3, upper: 4 });
    }

    #[test]
    fn a_flood_of_cheap_entries_neither_evicts_a_costly_one_nor_answers_for_others() {
        let (table, mut chance) = (Table::new(1), fastrand::Rng::with_seed(1));
        let probe = |key| table.slots().early.probe(hash(key));
        probe(1).record(Bounds::proven(7, true), 1000);
        for _ in 0..1_000_000 {
            let key = chance.u64(2..1 << KEY_BITS);
            assert_eq!(probe(key).bounds(), Bounds::UNKNOWN);
            probe(key).record(Bounds::proven(1, true), 10);
            assert_eq!(probe(key).bounds().lower, 1);
            assert_eq!(probe(key ^ 1 << chance.u32(..KEY_BITS)).bounds(), Bounds::UNKNOWN);
        }
        assert_eq!(probe(1).bounds().lower, 7);
    }

    #[test]
    fn setting_up_gives_way_to_a_cancel_and_is_done_once() {
        let (table, never, cancelled) = (Table::new(4), Cancel::default(), Cancel::default());
        cancelled.cancel();
        assert!(table.slots_for_search(&cancelled).is_err());
        // The hash 0 belongs in the first bucket, which setting up writes to.
        table.slots_for_search(&never).unwrap().late.probe(0).record(Bounds::proven(7, true), 1);
        assert_eq!(table.slots_for_search(&never).unwrap().late.probe(0).bounds().lower, 7);
    }

    #[test]
    fn an_impossible_size_gives_a_smaller_table() {
        assert!(!Table::new(usize::MAX).buckets().is_empty());
    }
}
