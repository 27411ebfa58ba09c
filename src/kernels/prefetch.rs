//! Asks for memory ahead of its use.
//!
//! A large scene does not fit in the processor's cache, and a loop over it would wait for each ball
//! in turn. `docs/performance.md` has what this saves.

use super::body::Body;

/// How many items ahead a loop asks.
pub const AHEAD: usize = 16;

/// Starts fetching the cache line in which a value begins.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    line_at(std::ptr::from_ref(value).cast());
}

/// Likewise for an item of a slice. The index need not be checked, since any address will do.
#[inline(always)]
pub fn prefetch_at<T>(items: &[T], index: usize) {
    line_at(items.as_ptr().wrapping_add(index).cast());
}

impl Body {
    /// Prefetches the fields that place it on its parabola.
    #[inline(always)]
    pub fn prefetch_flight(&self) {
        prefetch(&self.motion);
        prefetch(&self.acceleration);
    }

    #[inline(always)]
    pub fn prefetch_all(&self) {
        self.prefetch_flight();
        prefetch(&self.pull);
        prefetch(&self.normal_impulse);
    }
}

#[inline(always)]
fn line_at(_address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    // SAFETY: every x86-64 has this instruction. It is only a hint, which takes any address, reads
    // nothing into the program and never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address);
    }
}
