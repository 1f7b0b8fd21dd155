//! Huge pages, prefetching and vector instructions, which safe Rust cannot ask for.
//! `docs/engine.md` has what each one gains.
#![allow(unsafe_code)]

use std::alloc::{Layout, handle_alloc_error};

use memmap2::{MmapMut, MmapRaw};

use super::table::Bucket;
use super::{Node, Search, Stopped};

/// Zeroed memory that the system hands over page by page as it is touched.
pub struct Memory(MmapRaw);

impl Memory {
    /// At least 1 MiB. Where the system refuses `mib`, less: a smaller table is only slower.
    pub fn zeroed(mib: usize) -> Self {
        let mut sizes = std::iter::successors(Some(mib.max(1)), |&mib| (mib > 1).then_some(mib / 2));
        let Some(map) = sizes.find_map(|mib| MmapMut::map_anon(mib.checked_mul(1 << 20)?).ok()) else {
            handle_alloc_error(Layout::new::<[u8; 1 << 20]>())
        };
        // Only advice: without huge pages nearly every probe also misses the TLB.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Self(map.into())
    }

    #[inline(always)]
    pub fn buckets(&self) -> &[Bucket] {
        // SAFETY: the mapping is private, page-aligned, writable and alive as long as `self`. Any bytes are valid
        // atomics, and nothing reaches them but this slice.
        unsafe { std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), self.0.len() / size_of::<Bucket>()) }
    }
}

#[inline(always)]
pub fn prefetch(bucket: &Bucket) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing that a program can see.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(bucket.as_ptr().cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = bucket;
}

/// [`Search::expand`], compiled for an instruction set that this processor has.
#[derive(Clone, Copy)]
pub struct Kernel {
    pub name: &'static str,
    expand: unsafe fn(&mut Search, Node, i32) -> Result<bool, Stopped>,
}

/// The kernel for x86-64 `$feature`s, if the processor has them all. `$wide` is for 256 bits or more.
#[cfg(target_arch = "x86_64")]
macro_rules! kernel {
    ($name:literal, wide: $wide:literal, $($feature:tt),*) => {{
        $(#[target_feature(enable = $feature)])*
        fn expand(search: &mut Search, node: Node, goal: i32) -> Result<bool, Stopped> {
            search.expand::<$wide>(node, goal)
        }
        ($(is_x86_feature_detected!($feature))&&*).then_some(Kernel { name: $name, expand })
    }};
}

impl Kernel {
    const PORTABLE: Self = Self { name: "portable", expand: |search, node, goal| search.expand::<false>(node, goal) };

    /// The kernels that this processor can run, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let special = [
            kernel!("avx512", wide: true, "avx512f", "avx512bw", "avx512dq", "avx512vl", "avx512vpopcntdq", "bmi1", "bmi2", "lzcnt", "popcnt"),
            kernel!("avx2", wide: true, "avx2", "bmi1", "bmi2", "lzcnt", "popcnt"),
            kernel!("popcnt", wide: false, "popcnt", "sse4.2"),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let special: [Option<Self>; 0] = [];
        special.into_iter().flatten().chain([Self::PORTABLE])
    }

    pub fn fastest() -> Self {
        Self::available().next().unwrap_or(Self::PORTABLE)
    }

    #[inline(always)]
    pub(super) fn run(self, search: &mut Search, node: Node, goal: i32) -> Result<bool, Stopped> {
        // SAFETY: the function is unsafe only for its target features, and `available` has detected each of them.
        unsafe { (self.expand)(search, node, goal) }
    }
}
