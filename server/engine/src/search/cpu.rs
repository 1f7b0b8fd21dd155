//! Huge pages, prefetching and vector instructions, which safe Rust cannot ask for.
//! `docs/engine.md` has what each one gains.
#![allow(unsafe_code)]

use std::alloc::{Layout, handle_alloc_error};
use std::sync::atomic::AtomicU64;

use memmap2::{MmapMut, MmapRaw};

use super::Node;

/// Two slots of the table, which share a cache line.
pub type Bucket = [AtomicU64; 2];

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

/// The search's inner step, which is compiled once for each instruction set.
pub trait Expand {
    type Answer;

    /// `WIDE` is for vectors of 256 bits or more. Mark it `#[inline(always)]`, or it misses the instruction set.
    fn expand<const WIDE: bool>(&mut self, node: Node, goal: i32) -> Self::Answer;
}

/// An instruction set that this processor has.
#[derive(Clone, Copy)]
pub struct Kernel {
    pub name: &'static str,
    instructions: Instructions,
}

/// [`Expand::expand`], compiled for one [`Kernel`].
pub struct Compiled<S: Expand>(unsafe fn(&mut S, Node, i32) -> S::Answer);

impl<S: Expand> Clone for Compiled<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Expand> Copy for Compiled<S> {}

impl<S: Expand> Compiled<S> {
    #[inline(always)]
    pub fn run(self, search: &mut S, node: Node, goal: i32) -> S::Answer {
        // SAFETY: the function is unsafe only for its target features, and `Kernel::available` has detected them.
        unsafe { (self.0)(search, node, goal) }
    }
}

/// Each x86-64 kernel lists its features once, so that what is detected is what is compiled for.
macro_rules! kernels {
    ($($variant:ident: $name:literal, wide: $wide:literal, [$($feature:tt),*];)*) => {
        #[derive(Clone, Copy)]
        enum Instructions {
            $(#[cfg(target_arch = "x86_64")] $variant,)*
            Portable,
        }

        impl Kernel {
            /// The kernels that this processor can run, the fastest first.
            pub fn available() -> impl Iterator<Item = Self> {
                let kernels = [
                    $(
                        #[cfg(target_arch = "x86_64")]
                        ($(is_x86_feature_detected!($feature))&&*)
                            .then_some(Self { name: $name, instructions: Instructions::$variant }),
                    )*
                    Some(Self::PORTABLE),
                ];
                kernels.into_iter().flatten()
            }

            pub(super) fn compile<S: Expand>(self) -> Compiled<S> {
                match self.instructions {
                    $(
                        #[cfg(target_arch = "x86_64")]
                        Instructions::$variant => {
                            $(#[target_feature(enable = $feature)])*
                            fn expand<S: Expand>(search: &mut S, node: Node, goal: i32) -> S::Answer {
                                search.expand::<$wide>(node, goal)
                            }
                            Compiled(expand::<S>)
                        }
                    )*
                    Instructions::Portable => Compiled(S::expand::<false>),
                }
            }
        }
    };
}

kernels! {
    Avx512: "avx512", wide: true,
        ["avx512f", "avx512bw", "avx512dq", "avx512vl", "avx512vpopcntdq", "bmi1", "bmi2", "lzcnt", "popcnt"];
    Avx2: "avx2", wide: true, ["avx2", "bmi1", "bmi2", "lzcnt", "popcnt"];
    Popcnt: "popcnt", wide: false, ["popcnt", "sse4.2"];
}

impl Kernel {
    const PORTABLE: Self = Self { name: "portable", instructions: Instructions::Portable };

    pub fn fastest() -> Self {
        Self::available().next().unwrap_or(Self::PORTABLE)
    }
}
